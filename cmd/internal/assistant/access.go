package assistant

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/cmd/internal/gate"
	"github.com/unscripted-project/unscripted/render"
)

// A subject is what both a page's analysis and a crawl are asked about.
type subject struct {
	URL     string `json:"url,omitempty" jsonschema:"the address; together with from, the one that the files are served as"`
	From    string `json:"from,omitempty" jsonschema:"a build folder in the project; for one page also a saved page or a .har file"`
	Desktop bool   `json:"desktop,omitempty" jsonschema:"render for a desktop screen instead of a phone's"`
	Gates   string `json:"gates,omitempty" jsonschema:"a gates file, relative to the project; the answer then says whether the gates pass"`
}

// optionsFor grants what the user's set-up allows for the subject, and reads its gates.
func (a Access) optionsFor(s subject) (options analyzer.Options, gates gate.Set, err error) {
	if s.URL == "" && s.From == "" {
		return options, gates, errors.New("give url, from, or both")
	}
	options.Owner = a.OwnSites.Has(s.URL)
	if s.Desktop {
		options.Device = render.Desktop
	}
	if s.From != "" {
		options.From, err = a.locate(s.From)
	}
	if s.Gates != "" && err == nil {
		gates, err = a.readGates(s.Gates)
		options.ExpectOn = gates.ExpectOn
	}
	return options, gates, err
}

func (a Access) readGates(name string) (gate.Set, error) {
	file, err := a.locate(name)
	if err != nil {
		return gate.Set{}, err
	}
	gates, err := gate.Read(file, name)
	return gate.New(gate.Settings{}, gates), err
}

// locate returns the path of a file or folder under the root. No link may lead out of it.
func (a Access) locate(name string) (string, error) {
	if a.Root == "" {
		return "", errors.New("this server was set up without a project folder, so it reads no files; " +
			"the user can give it one, as in docs/fix.md")
	}
	root, err := os.OpenRoot(a.Root)
	if err != nil {
		return "", err
	}
	defer root.Close()
	relative := filepath.Clean(name)
	if filepath.IsAbs(name) {
		absolute, _ := filepath.Abs(a.Root)
		relative, _ = filepath.Rel(absolute, name)
	}
	info, err := root.Stat(relative)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return "", fmt.Errorf("the project has no %s", name)
	case err != nil:
		return "", fmt.Errorf("%s is not within the project's folder, or cannot be read", name)
	case !info.IsDir() && !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is neither a file nor a folder", name)
	}
	return filepath.Join(a.Root, relative), nil
}
