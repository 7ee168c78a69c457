package report

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/textdiff"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// holdsTextOf reports whether a page has nearly all the main text that another had.
func (p *CrawledPage) holdsTextOf(was *CrawledPage) bool {
	if p.Content == nil || was.Content == nil {
		return p.Title == was.Title && was.Survival.MainChars > 0 && p.Survival.MainChars == was.Survival.MainChars
	}
	text := textdiff.Compare(was.passages(), p.passages(), func(uint32) bool { return false })
	return text.Total > 0 && 100*(text.Total-text.Kept) <= lostShare*text.Total
}

// absences says what became of the pages that only the older crawl has.
type absences struct {
	*crawlDiff
	// byOpening finds an arrival by its longer passages, or by its title.
	byOpening map[string]*CrawledPage
	// vacancies counts the arrivals in each list. Each may take the place of one absent page.
	vacancies map[listing]int
	isUnseen  map[*CrawledPage]bool
	// whyNotExhaustive and hostsRead are about the newer crawl.
	whyNotExhaustive message.Message
	hostsRead        ownHosts
}

// A listing is the links from one page into one directory, such as a home page's to its latest news.
type listing struct{ page, directory string }

func (a absences) listingOf(p *CrawledPage) listing {
	address, _, _ := strings.Cut(a.hosts.looseKey(p.FinalURL), "/?")
	directory := path.Dir(address)
	// A date or a number in the path differs from entry to entry.
	if digit := strings.IndexAny(directory, "0123456789"); digit >= 0 {
		directory = directory[:digit] + "0"
	}
	return listing{a.hosts.looseKey(p.FoundOn), directory}
}

func (c *crawlDiff) explainAbsences(absent []*CrawledPage) {
	a := absences{c, map[string]*CrawledPage{}, map[listing]int{}, map[*CrawledPage]bool{}, c.after.whyNotExhaustive(), nil}
	for _, p := range c.after.Pages {
		if p.Outcome == Analyzed && !a.hostsRead.has(p.FinalURL) {
			a.hostsRead = append(a.hostsRead, hostsOf(p.FinalURL)...)
		}
	}
	for _, p := range c.arrivals {
		if p.Outcome == Analyzed {
			a.vacancies[a.listingOf(p)]++
			for _, key := range p.openings() {
				a.byOpening[key] = p
			}
		}
	}
	for _, was := range absent {
		a.explain(was)
	}
}

func (p *CrawledPage) openings() (keys []string) {
	if p.Content != nil {
		for id := range p.Content.Openings {
			keys = append(keys, id)
		}
	}
	slices.Sort(keys)
	return append(keys, p.Title)
}

var notReached = message.New("diff.not-reached", "The page was not reached, since {reason}")

func (a absences) explain(was *CrawledPage) {
	tell := func(way direction, news message.Message) { a.record(way, was, Change{What: pageChange, news: news}) }
	target := cmp.Or(a.later.at(was.FinalURL), a.later.at(was.URL))
	offSite := a.later.moves[a.hosts.looseKey(was.FinalURL)]
	why := a.whyUnseen(was)
	wasRead := was.Outcome == Analyzed
	switch {
	case target != nil && !wasRead:
		isFixed := was.Outcome == HTTPError && target.Outcome == Analyzed
		tell(better.onlyIf(isFixed), message.New("diff.address-redirects", "The address now redirects to {address}").
			Text("address", a.name(target)))
	case target != nil && target.holdsTextOf(was):
		tell(neutral, nowRedirects.Text("address", a.name(target)))
	case target != nil:
		tell(worse, redirectsToLess.Text("address", a.name(target)))
	case offSite != "":
		tell(unchecked, message.New("diff.redirects-unread", "The page now redirects to {address}, which was not read").
			Text("address", phrase.Excerpt(offSite)))
	case !why.IsZero():
		a.isUnseen[was] = true
		tell(unchecked, notReached.Part("reason", why))
	case !wasRead:
		tell(better.onlyIf(was.Outcome == HTTPError && a.isSourceRead(was)),
			message.New("diff.address-unlinked", "No link or sitemap leads to this address any more"))
	default:
		tell(a.ofUnlinked(was))
	}
}

// ofUnlinked judges a page that an exhaustive crawl did not come upon. Unless the site is a folder, nobody asked for it.
func (a absences) ofUnlinked(was *CrawledPage) (direction, message.Message) {
	heir, list := a.heirOf(was), a.listingOf(was)
	isTopLevel := list.directory == "/" || list.directory == path.Dir(a.hosts.key(a.before.URL))
	switch {
	case a.after.From != "" && heir != nil:
		return worse, message.New("diff.gone-moved", "The page is gone. Its text is now at {address}, to which it should redirect").
			Text("address", a.name(heir))
	case a.after.From != "":
		return worse, message.New("diff.page-gone", "The page is gone")
	case heir != nil:
		a.compareHeir(was, heir)
		return unchecked, message.New("diff.whether-redirects", "Whether it redirects to {address}, where its text now is").
			Text("address", a.name(heir))
	case was.FoundOn != "" && !was.InSitemap && !isTopLevel && a.vacancies[list] > 0:
		a.vacancies[list]--
		a.isUnseen[was] = true
		return unchecked, notReached.Part("reason", message.New("diff.link-replaced", "the link to it has given way to a new one"))
	}
	return worse, message.New("diff.page-unlinked", "The page is gone from the site: no link or sitemap leads to it any more")
}

// heirOf returns the new page that has an absent one's text, or nil.
func (a absences) heirOf(was *CrawledPage) *CrawledPage {
	for _, key := range was.openings() {
		if heir := a.byOpening[key]; heir != nil && heir.holdsTextOf(was) {
			return heir
		}
	}
	return nil
}

// compareHeir compares a page with what it has become at another address.
func (a absences) compareHeir(was, heir *CrawledPage) {
	a.arrivals = slices.DeleteFunc(a.arrivals, func(p *CrawledPage) bool { return p == heir })
	moved := *was
	moved.URL, moved.FinalURL = heir.URL, heir.FinalURL
	if was.Content != nil && a.hosts.looseKey(was.Content.Canonical) == a.hosts.looseKey(was.FinalURL) {
		moved.Content = new(*was.Content)
		moved.Content.Canonical = heir.FinalURL
	}
	a.pageDiff(pagePair{&moved, heir}).compare()
}

// isSourceRead reports that what led to a page is still there, so that the link was removed and has not just gone with its page.
func (a absences) isSourceRead(was *CrawledPage) bool {
	source := a.later.at(was.FoundOn)
	return was.FoundOn == "" || source != nil && source.Outcome == Analyzed
}

// whyUnseen says why the newer crawl could have missed a page that is still there, if it could.
func (a absences) whyUnseen(was *CrawledPage) message.Message {
	if !a.whyNotExhaustive.IsZero() {
		return a.whyNotExhaustive
	}
	base, _ := path.Split(a.hosts.key(a.after.URL))
	switch isFolder := a.after.From != ""; {
	case !a.hosts.has(was.FinalURL) && !a.hostsRead.has(was.FinalURL):
		return message.New("diff.host-unread", "the newer crawl read nothing on its host")
	case isFolder && !strings.HasPrefix(a.hosts.looseKey(was.FinalURL), base):
		return message.New("diff.outside-folder", "it is outside the build folder")
	case isFolder && was.Outcome == Analyzed:
		return message.Message{} // every file of a folder is read
	}
	var source sighting
	if p := a.later.at(was.FoundOn); p != nil {
		source = a.after.sighting(*p)
	}
	switch {
	case was.InSitemap && !a.after.readItsSitemaps():
		return message.New("diff.sitemap-unread", "a sitemap could not be read")
	case was.FoundOn == "" && !was.InSitemap:
		return message.New("diff.never-linked", "no link or sitemap led to it before either")
	case was.FoundOn == "":
		return message.Message{}
	case a.isUnseen[a.earlier.at(was.FoundOn)] || source.URL != "" && source.sight() == sawNothing:
		return message.New("diff.linker-unread", "the page that linked to it was not read")
	case was.OnlyByScript && source.URL != "" && source.sight() < sawAll:
		return message.New("diff.linker-unrendered", "only a script linked to it, and that page was not rendered in full")
	}
	return message.Message{}
}
