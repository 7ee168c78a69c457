package links

import (
	"context"
	"crypto/sha256"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/wall"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

const madeUpName = "unscripted-nonexistent-page"

var (
	// serial matches what differs between two answers of one error page: a time, a request's id.
	serial    = regexp.MustCompile(`[\w:.-]*\d[\w:.-]*`)
	indexName = regexp.MustCompile(`(?i)/(?:(?:index|default|home|top)(?:\.\w+)?/?)?$`)
)

// A likeness is as much of a page as it takes to recognise an error page.
type likeness struct {
	final *url.URL
	// text is a digest of the title and the main text.
	text [sha256.Size]byte
	// isBlank reports that the served HTML has too little text to tell pages apart.
	isBlank bool
	// apology is the title or heading, if it says that the page was not found.
	apology string
}

func likenessOf(asked *url.URL, document *page.Document) *likeness {
	text := document.Title + "\n" + strings.Join(document.Texts(page.Main), "\n")
	// An error page may repeat the address.
	text = strings.NewReplacer(asked.RequestURI(), "", asked.EscapedPath(), "", asked.Path, "").Replace(text)
	return &likeness{
		final: document.URL, text: sha256.Sum256([]byte(serial.ReplaceAllString(text, ""))),
		isBlank: document.IsShell() || document.MainLength() == 0, apology: wall.Apology(document),
	}
}

// A probe is what a directory answered for a made-up address.
type probe struct {
	// answered reports that the answer was the site's own, and no bot wall.
	answered bool
	// opened is nil unless it was a page.
	opened *likeness
}

// directoryOf takes /shoes/red/ to be in /shoes/, like /shoes/red.
func directoryOf(u *url.URL) *url.URL {
	parent, _ := path.Split(strings.TrimSuffix(u.Path, "/"))
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: "/" + strings.TrimPrefix(parent, "/")}
}

// place is the same for /shop, /shop/ and /shop/index.html.
func place(u *url.URL) string { return indexName.ReplaceAllString(u.Path, "") }

// mayBeSoft leaves out the home page, which many sites show for whatever they cannot find.
func (c *Checker) mayBeSoft(to *target) bool {
	if to.opened == nil || place(to.url) != "" && place(to.url) != place(c.tour.Start) {
		return to.opened != nil
	}
	// Some shops serve every page from the home page's path, as /?pid=1.
	home := c.target(c.tour.Start).opened
	return to.url.RawQuery != "" && home != nil && home.text != to.opened.text
}

// directories returns those in which a link opened, the one with the most first.
func (c *Checker) directories() (directories []*url.URL) {
	counts := map[string]int{}
	for _, to := range c.linked {
		if !c.mayBeSoft(to) {
			continue
		}
		directory := directoryOf(to.url)
		counts[directory.String()]++
		if counts[directory.String()] == 1 {
			directories = append(directories, directory)
		}
	}
	slices.SortStableFunc(directories, func(a, b *url.URL) int { return counts[b.String()] - counts[a.String()] })
	return directories
}

func (c *Checker) probeDirectories(ctx context.Context) error {
	for _, directory := range c.directories() {
		u := *directory
		u.Path += madeUpName
		if c.reads >= maxReads || !reasonToSkip(page.Link{URL: &u}).IsZero() {
			continue
		}
		c.reads++
		p, err := c.get(ctx, &u, ownBytes)
		if err != nil {
			return err
		}
		status, _ := judge(p.Response, p.Err, true)
		found := probe{answered: status != report.LinkUnverified}
		if p.Document != nil {
			found.opened = likenessOf(&u, p.Document)
		}
		c.probes[directory.String()] = found
	}
	return nil
}

// unmask returns a status for a link that opened but may lead nowhere, and else "".
func (c *Checker) unmask(to *target) (_ report.LinkStatus, reason message.Message) {
	if !c.mayBeSoft(to) {
		return "", message.Message{}
	}
	got, madeUp := to.opened, c.probes[directoryOf(to.url).String()].opened
	switch {
	case got.apology != "":
		return report.LinkSoft404, message.New("links.apologises", "it opens, but says {quote}").Part("quote", phrase.Quoted(got.apology))
	case madeUp == nil || place(to.url) == place(madeUp.final):
		// A page to which made-up addresses are sent exists.
		return "", message.Message{}
	case Key(got.final) == Key(madeUp.final):
		return report.LinkSoft404,
			message.New("links.redirects-alike", "it redirects to {address}, as a made-up address does").Text("address", Key(got.final))
	case got.text != madeUp.text:
		return "", message.Message{}
	case got.isBlank:
		return report.LinkUnverified, message.New("links.blank-alike",
			"a made-up address gets the same page without text, and only a browser could tell them apart")
	}
	return report.LinkSoft404, message.New("links.page-alike", "it shows the same page as a made-up address does")
}
