package analyzer

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"slices"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/render"
)

// DefaultTimeout bounds an analysis whose Options name no other time.
const DefaultTimeout = 30 * time.Second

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
	// ExpectOn, if set, adds such texts for one page, given the URL that was asked for and the one at which its redirects ended.
	ExpectOn func(asked, final string) []string

	// Owner states that the site is the caller's. The URL's origin may then be on a private
	// address, and only a robots.txt group that names the bot binds it.
	Owner bool
	// Header is sent to the URL's origin and nowhere else. It needs Owner.
	Header http.Header
	// OnlyOn, if set, says whether a page or a sitemap at an address may be requested, whatever link, redirect or script
	// leads there. What an allowed page loads is not asked about.
	OnlyOn func(address string) bool
	// From is a build folder or a saved page that is served as the URL, or a recording (.har) of one page.
	// Nothing is sent to the network, and the URL may be empty.
	From string
	// PreviewOf is the address at which the URL is judged to stand. It needs Owner.
	PreviewOf string
	// Record, if set, gets every exchange of a page's analysis as a HAR file, without Header's values or cookies.
	Record io.Writer

	// FileRead, if set, is told of each file of From that is served. It may be called from several goroutines.
	FileRead func(fs.FileInfo)
	// CrawlDelayRead, if set, is told of each origin whose Crawl-delay binds the bot. It may be called from several goroutines.
	CrawlDelayRead func(origin string)
	// Progress, if set, is told of each step as it begins.
	Progress func(Step)

	// start is set by the audits.
	start fetch.Start
	// actsForOwner is set by the audit of images alone.
	actsForOwner bool
}

// A Step is what an analysis or an audit is doing.
type Step struct {
	Doing string
	// Done of Total says how far an audit has come. Total may grow, and is 0 when it is not known.
	Done, Total int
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
	case o.PreviewOf != "" && o.From != "":
		return errors.New("--from takes the production address as the command's argument, and needs no --preview-of")
	case o.PreviewOf != "" && !o.Owner:
		return errors.New("--preview-of is for a site of your own, and needs --owner")
	}
	return nil
}

func (o Options) announce(step Step) {
	if o.Progress != nil {
		o.Progress(step)
	}
}

func (o Options) timeout() time.Duration { return cmp.Or(o.Timeout, DefaultTimeout) }

// expected returns the texts to look for on a page.
func (o Options) expected(p *evidence.Page) []string {
	if o.ExpectOn == nil {
		return o.Expect
	}
	return slices.Concat(o.Expect, o.ExpectOn(p.URL.String(), p.Response.URL.String()))
}
