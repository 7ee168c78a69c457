package images

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/images/picture"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// The fields of the credits that come from a page, and not from a file.
const (
	captionField = "page.caption"
	creditField  = "page.credit"
	licenceField = "page.license"
)

// A caption is what stands beside a picture in its figure.
type caption struct{ text, licence report.Credit }

// onlyDescribes reports whether a text is about what a picture shows, and names no agency.
func onlyDescribes(c report.Credit) bool {
	return (c.Field == captionField || strings.HasSuffix(c.Field, ".description")) && agencyCredited(c.Value) == nil
}

// hasClass finds the figures of WordPress's older editor, which are divs.
func hasClass(n *html.Node, class string) bool {
	return slices.Contains(strings.Fields(page.Attr(n, "class")), class)
}

// captionOf reads each figure once, however many pictures it holds.
func captionOf(n *html.Node, base *url.URL, read map[*html.Node]caption) caption {
	figure := page.Closest(n, func(n *html.Node) bool { return n.Data == "figure" || hasClass(n, "wp-caption") })
	c, found := read[figure]
	if found || figure == nil {
		return c
	}
	for inner := range page.Elements(figure) {
		if inner.Data == "figcaption" || hasClass(inner, "wp-caption-text") {
			if text := picture.NewCredit(captionField, page.Text(inner)); !onlyDescribes(text) {
				c.text = text
			}
		} else if hasRel(inner, "license") {
			for _, u := range resolveAll(base, []string{page.Attr(inner, "href")}) {
				c.licence = picture.NewCredit(licenceField, u.String())
			}
		}
	}
	read[figure] = c
	return c
}

func (f *file) noteCaption(c caption) {
	f.noteStatement(c.text)
	f.noteStatement(c.licence)
}

func (f *file) noteStatement(credit report.Credit) {
	const most = 10
	if credit.Value != "" && len(f.statements) < most && !slices.Contains(f.statements, credit) {
		f.statements = append(f.statements, credit)
	}
}

// collectLicences notes what a page's ImageObject markup says of its pictures.
func (a *auditor) collectLicences(document *page.Document) {
	items, _ := markup.Read(document.Root, document.URL)
	base := page.Base(document.Root, document.URL)
	for _, top := range items {
		for item := range top.All() {
			if !item.Is("ImageObject") {
				continue
			}
			for _, u := range resolveAll(base, []string{cmp.Or(item.Text("contentUrl"), item.Text("url"))}) {
				// url may be that of a page about the picture.
				if a.byURL[u.String()] == nil && item.Text("contentUrl") == "" && !pictureName.MatchString(u.Path) {
					continue
				}
				if f := a.note(u, document.URL.String()); f != nil {
					f.noteStatement(picture.NewCredit(licenceField, cmp.Or(item.Text("license"), item.Text("acquireLicensePage"))))
					for _, property := range []string{"creditText", "copyrightNotice", "copyrightHolder", "creator"} {
						f.noteStatement(picture.NewCredit(creditField, item.Text(property)))
					}
				}
			}
		}
	}
}
