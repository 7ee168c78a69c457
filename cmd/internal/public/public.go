// Package public is the bot's public face: its key directory, and the page that tells site owners about it.
package public

import (
	"bytes"
	_ "embed" // for the page
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"maps"
	"math"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/cmd/internal/files"
	"github.com/unscripted-project/unscripted/signer"
)

//go:embed bot.html
var botHTML string

// A Bot is what site owners are told.
type Bot struct {
	UserAgent string
	// URL is the origin that serves the page and the directory. It is empty if the bot has none.
	URL string
	// Contact is an e-mail address or a URL.
	Contact string
	// Keys are published. The first is the one that signs.
	Keys []*signer.Key
	// Retention is how long a report is kept. 0 means until its owner deletes it.
	Retention time.Duration
	// IsService is false for a bot that is only ever run as a command, and stores nothing.
	IsService bool
	// UsesModel reports that a shop's pages may be sent to a language model.
	UsesModel bool
	// UsesLookups reports that outside services are asked about a card's domain.
	UsesLookups bool
	// HasMonitors reports that the operator has sites of their own, whose pages may be read on a schedule.
	HasMonitors bool
}

// Name returns the bot's product token.
func (b Bot) Name() string {
	name, _, _ := strings.Cut(b.UserAgent, "/")
	return name
}

// Page returns the HTML of /bot, with a link to the service's home page if that is served beside it.
func (b Bot) Page(language message.Language, hasHome bool) ([]byte, error) {
	view := struct {
		Bot
		ContactLink, DirectoryPath string
		Kept                       message.Message
		HasHome                    bool
	}{Bot: b, ContactLink: b.Contact, Kept: b.kept(), DirectoryPath: signer.DirectoryPath, HasHome: hasHome}
	if !strings.Contains(b.Contact, "://") {
		view.ContactLink = "mailto:" + b.Contact
	}
	words := message.Printer{Language: language, OnWeb: true}
	functions := template.FuncMap{"say": words.InTemplate, "tell": words.Say, "lang": words.Lang}
	var page bytes.Buffer
	err := template.Must(template.New("").Funcs(functions).Parse(botHTML)).Execute(&page, view)
	return page.Bytes(), err
}

func (b Bot) kept() message.Message {
	switch hours := b.Retention.Hours(); {
	case hours == 0:
		return message.New("bot.kept-until-deleted", "It is kept until that user deletes it.")
	case hours < 48:
		return message.New("bot.kept-hours", "It is kept for {n|# hour|# hours} at most.").Int("n", int(math.Ceil(hours)))
	default:
		return message.New("bot.kept-days", "It is kept for {n|# day|# days} at most.").Int("n", int(math.Ceil(hours/24)))
	}
}

// ServeDirectory signs the directory afresh for the host that was asked, which the caller must have checked.
func (b Bot) ServeDirectory(w http.ResponseWriter, r *http.Request) {
	header, body, err := signer.Directory(&url.URL{Scheme: "https", Host: r.Host}, 24*time.Hour, b.Keys...)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	maps.Copy(w.Header(), header)
	_, _ = w.Write(body)
}

// WriteSite writes the directory and the page for a static host. The directory's headers go
// into _headers, in the form that Netlify and Cloudflare Pages read.
func (b Bot) WriteSite(dir string, lifetime time.Duration) error {
	origin, err := url.Parse(b.URL)
	if err != nil {
		return err
	}
	header, directory, err := signer.Directory(origin, lifetime, b.Keys...)
	if err != nil {
		return err
	}
	page, err := b.Page(message.English, false)
	if err != nil {
		return err
	}
	headers := []byte(signer.DirectoryPath + "\n")
	for _, name := range slices.Sorted(maps.Keys(header)) {
		headers = fmt.Appendf(headers, "  %s: %s\n", name, header.Get(name))
	}
	// The folder may be a site's, with pages and rules of its own.
	pageFile := filepath.Join(dir, "bot", "index.html")
	if earlier, err := os.ReadFile(pageFile); err == nil && !bytes.Contains(earlier, []byte(signer.DirectoryPath)) {
		return fmt.Errorf("%s exists and is not the bot's page; move it, or choose another folder", pageFile)
	}
	others, err := os.ReadFile(filepath.Join(dir, "_headers"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	ours := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(signer.DirectoryPath) + `\r?\n(?:[ \t].*\n?)*`)
	headers = append(headers, ours.ReplaceAll(bytes.TrimPrefix(others, []byte("\ufeff")), nil)...)

	for name, content := range map[string][]byte{signer.DirectoryPath: directory, "bot/index.html": page, "_headers": headers} {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), files.Replace(name, content)); err != nil {
			return err
		}
	}
	return nil
}
