package analyzer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"slices"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/render"
)

// DefaultTimeout bounds an analysis whose Options name no other time.
const DefaultTimeout = 30 * time.Second

// folderURL is what Options.From is served as when no URL is given.
const folderURL = "http://localhost/"

// Options adjust one analysis or audit. The zero value works.
type Options struct {
	// Timeout bounds the whole analysis, not counting the wait for the site's turn, or else the whole audit,
	// each of which has its own default. A report is still returned.
	Timeout time.Duration
	Device  render.Device
	// NoRender reads only the served HTML, which gives no score.
	NoRender bool

	// Screenshot adds a picture of the rendered page, with the places of the lost passages.
	Screenshot bool
	// Expect holds texts of which the report says whether they are served.
	Expect []string

	// Owner states that the site is the caller's. The URL's origin may then be on a private
	// address, and only a robots.txt group that names the bot binds it.
	Owner bool
	// Header is sent to the URL's origin and nowhere else. It needs Owner.
	Header http.Header
	// From is a build folder or a saved page that is served as the URL. Nothing is sent to the network.
	From string

	// FileRead, if set, is told of each file of From that is served. It may be called from several goroutines.
	FileRead func(fs.FileInfo)
	// Progress, if set, is told of each step as it begins.
	Progress func(Step)

	// actsForOwner is set by the audit of images alone.
	actsForOwner bool
}

// A Step is what an analysis or an audit is doing.
type Step struct {
	Doing string
	// Done of Total says how far an audit has come. Total may grow, and is 0 when it is not known.
	Done, Total int
}

// reservedHeaders are those that say who the bot is, or that frame the request.
var reservedHeaders = []string{
	"User-Agent", "Signature", "Signature-Input", "Signature-Agent",
	"Host", "Accept-Encoding", "Connection", "Content-Length", "Transfer-Encoding",
}

// Check finds the mistakes that need no URL to be seen. An analysis does so too.
func (o Options) Check() error {
	switch {
	case o.Timeout < 0:
		return errors.New("the time limit is negative")
	case o.Device != "" && o.Device != render.Mobile && o.Device != render.Desktop:
		return fmt.Errorf("unknown device %q", o.Device)
	case o.Screenshot && o.NoRender:
		return errors.New("there is no screenshot without a render")
	case slices.ContainsFunc(o.Expect, func(text string) bool { return page.Measure(text) == 0 }):
		return errors.New("a text to expect must have a letter or a digit")
	case len(o.Header) > 0 && !o.Owner:
		return errors.New("--header is for a site of your own, and needs --owner")
	}
	return nil
}

// open reads the URL, and returns what the options grant there.
func (o Options) open(address string) (*url.URL, fetch.Access, error) {
	if address == "" && o.From != "" {
		address = folderURL
	}
	u, err := weburl.Parse(address)
	if err != nil {
		return nil, fetch.Access{}, err
	}
	access, err := o.access(u)
	return u, access, err
}

func (o Options) access(u *url.URL) (fetch.Access, error) {
	var access fetch.Access
	if err := o.Check(); err != nil {
		return access, err
	}
	access.Header = http.Header{}
	for name, values := range o.Header {
		// Neither is quoted in these errors, since a slip can put the secret in the name.
		if !httpguts.ValidHeaderFieldName(name) || slices.ContainsFunc(values, func(v string) bool {
			return !httpguts.ValidHeaderFieldValue(v)
		}) {
			return access, errors.New("a --header has a character that HTTP does not allow")
		}
		name = http.CanonicalHeaderKey(name)
		if slices.Contains(reservedHeaders, name) {
			return access, fmt.Errorf("--header cannot set %s", name)
		}
		access.Header[name] = values
	}
	if o.Owner || o.From != "" {
		access.Owned = u
	}
	if o.actsForOwner {
		access.ActsFor = u
	}
	if o.From == "" {
		return access, nil
	}
	folder, err := fetch.OpenFolder(o.From, u)
	if err != nil {
		return access, fmt.Errorf("--from: %w", err)
	}
	folder.Opened, access.Folder = o.FileRead, folder
	return access, nil
}

func (o Options) announce(step Step) {
	if o.Progress != nil {
		o.Progress(step)
	}
}

func (o Options) timeout() time.Duration { return cmp.Or(o.Timeout, DefaultTimeout) }
