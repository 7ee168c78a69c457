package identity

import (
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
)

// A document is a source, less what it says of other parties.
type document struct {
	Source
	address, site, language string
	// home is the country that the page alone suggests, or "".
	home              string
	isBritish         bool
	isHome, readsBody bool
	layout            *layout
	addressees        []addressee
	lines             []line
	fields            []field
	anchors           []anchor
	owners            []*markup.Item
	addresses         []Fact
	clues             clues
	// hasSample reports that the page gives a template's address.
	hasSample bool
	// withStrangers holds the whole text of the lines from which something was dropped.
	withStrangers []string
}

// An anchor is a link, or Cloudflare's stand-in for an e-mail address.
type anchor struct {
	node *html.Node
	href string
	setting
}

func newDocument(source Source) *document {
	d := &document{Source: source, address: source.URL.String(), site: weburl.Site(source.URL)}
	if t, _ := topic.Of(page.Link{URL: d.URL}); d.Topic == "" && (t == topic.Contact || t == topic.Notice) {
		d.Topic = t
	}
	d.isHome = homePath().MatchString(d.URL.Path)
	d.layout = d.readLayout()
	d.read()
	return d
}

// withBody reads a home page again, with the short passages that stand outside its frame and its contact section.
func (d *document) withBody() *document {
	whole := &document{Source: d.Source, address: d.address, site: d.site, isHome: d.isHome, layout: d.layout, readsBody: true}
	whole.read()
	return whole
}

func (d *document) read() {
	blocks := d.readLines()
	d.fields = readFields(d.lines)
	d.owners = d.findOwners()
	if d.Root != nil {
		d.readElements(d.Root, setting{}, blocks)
	}
	var locations []location
	d.addresses, locations = d.readAddresses()
	d.clues = d.readClues(locations)
	d.home = d.country(d.clues)
	d.isBritish = d.speaksFromBritain()
}

// readElements collects the anchors. What a block's text tells holds for all that is in it.
func (d *document) readElements(parent *html.Node, outer setting, blocks map[*html.Node]setting) {
	for n := range parent.ChildNodes() {
		if n.Type != html.ElementNode || page.IsInert(n) {
			continue
		}
		if n.DataAtom == atom.Html && d.language == "" {
			d.language = page.Attr(n, "lang")
		}
		told := outer
		// Text that stands directly in the body says nothing of the blocks around it.
		if block, found := blocks[n]; found && n.DataAtom != atom.Body {
			told = block
		}
		if href := strings.TrimSpace(page.Attr(n, "href")); n.DataAtom == atom.A && href != "" || page.HasAttr(n, "data-cfemail") {
			s := d.settingOf(n)
			s.withStranger, s.inArticle = told.withStranger, s.inArticle || told.inArticle && !s.inFrame
			d.anchors = append(d.anchors, anchor{n, href, s})
		}
		d.readElements(n, told, blocks)
	}
}

func (d *document) origin() *url.URL { return &url.URL{Scheme: d.URL.Scheme, Host: d.URL.Host} }

func (d *document) isOwnDomain(domain string) bool { return strings.HasSuffix("."+domain, "."+d.site) }

// speaksForSite reports whether a link to write or call is the site's own.
func (d *document) speaksForSite(a anchor) bool {
	return !a.withStranger && (d.Topic != "" || !a.inArticle)
}

// isPublic reports whether the page is served under a name that its markup would use, unlike a local preview.
func (d *document) isPublic() bool {
	_, err := netip.ParseAddr(d.site)
	return err != nil && strings.Contains(d.site, ".")
}

// resemblesSite reports whether a name or a handle is much like the site's domain.
func (d *document) resemblesSite(name string) bool {
	const shortest = 4
	label, _, _ := strings.Cut(d.site, ".")
	label, name = fold(label), fold(name)
	holdsLabel := label != "" && strings.HasPrefix(name, label) || len(label) >= shortest && strings.Contains(name, label)
	return holdsLabel || len(name) >= shortest && strings.HasPrefix(label, name)
}

func (d *document) fact(value, evidence string) Fact {
	return Fact{value, d.address, page.Collapse(head(evidence, maxEvidence))}
}
