package analyzer

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"golang.org/x/net/http/httpguts"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/har"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A target is the page that options name, and the way to it.
type target struct {
	url    *url.URL
	access fetch.Access
	// recording is nil unless one answers in place of the site.
	recording *har.Recording
}

// open reads the URL, and returns what the options grant there.
func (o Options) open(address string) (t target, err error) {
	if err := o.Check(); err != nil {
		return t, err
	}
	if address != "" || o.From == "" {
		t.url, err = weburl.Parse(address)
		if err != nil {
			return t, err
		}
	}
	t.access.CrawlDelayRead, t.access.OnlyOn = o.CrawlDelayRead, o.OnlyOn
	t.access.Header, err = o.header()
	if err != nil {
		return t, err
	}
	if err := t.openFrom(o); err != nil {
		return t, fmt.Errorf("--from: %w", err)
	}
	if o.Owner || o.From != "" {
		t.access.Owned = t.url
	}
	if o.actsForOwner {
		t.access.ActsFor = t.url
	}
	if o.PreviewOf != "" {
		production, err := weburl.Parse(o.PreviewOf)
		if err != nil {
			return t, fmt.Errorf("--preview-of: %w", err)
		}
		t.access.Preview = fetch.NewPreview(t.url, production)
		t.url = t.access.Preview.Of
	}
	return t, nil
}

// openFrom opens a folder or a recording, which names its own page if the target has none.
func (t *target) openFrom(o Options) (err error) {
	switch {
	case o.From == "":
	case har.IsRecording(o.From):
		t.recording, err = har.Open(o.From)
		if err != nil {
			return err
		}
		if t.url == nil {
			t.url = t.recording.FirstPage
		} else if !t.recording.Has(t.url) {
			return fmt.Errorf("%s does not hold %s; its first page is %s", o.From, t.url, t.recording.FirstPage)
		}
		t.access.Recording = t.recording
	default:
		t.access.Folder, err = fetch.OpenFolder(o.From, t.url, o.start)
		if err != nil {
			return err
		}
		t.url, t.access.Folder.Opened = t.access.Folder.URL(), o.FileRead
	}
	return nil
}

// reservedHeaders are those that say who the bot is, or that frame the request.
var reservedHeaders = []string{
	"User-Agent", "Signature", "Signature-Input", "Signature-Agent",
	"Host", "Accept-Encoding", "Connection", "Content-Length", "Transfer-Encoding",
}

func (o Options) header() (http.Header, error) {
	header := http.Header{}
	for name, values := range o.Header {
		// Neither is quoted in these errors, since a slip can put the secret in the name.
		isInvalid := func(value string) bool { return !httpguts.ValidHeaderFieldValue(value) }
		if !httpguts.ValidHeaderFieldName(name) || slices.ContainsFunc(values, isInvalid) {
			return nil, errors.New("a --header has a character that HTTP does not allow")
		}
		name = http.CanonicalHeaderKey(name)
		if slices.Contains(reservedHeaders, name) {
			return nil, fmt.Errorf("--header cannot set %s", name)
		}
		header[name] = values
	}
	return header, nil
}

// standIn returns what a report says of a preview or a base path, for its list of what was not checked.
func (t target) standIn(book *message.Book) (notes []string) {
	if t.recording != nil {
		return t.recording.Caveats
	}
	if folder := t.access.Folder; folder != nil && folder.Base() != "" {
		notes = append(notes, book.Say(message.New("read.folder-base",
			"the folder was taken to stand at {base}/, so the site's robots.txt, which is outside it, was not checked").Text("base", folder.Base())))
	}
	if preview := t.access.Preview; preview != nil {
		note := message.New("read.preview",
			"this is the preview at {preview}, judged as if it stood at {site}; production's own headers and robots.txt were not checked").
			Text("preview", weburl.Origin(preview.At)).Text("site", weburl.Origin(preview.Of))
		if rules := preview.PassedOver(); len(rules) > 0 {
			note = message.New("read.preview-rules", "{note}, and the preview's {rules} did not count").
				Part("note", note).Part("rules", message.And(rules...))
		}
		notes = append(notes, book.Say(note))
	}
	return notes
}
