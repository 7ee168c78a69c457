package report

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A pageList is a crawl's pages as people see them, the worst first.
type pageList struct {
	crawl *Crawl
	words message.Printer
	pages []listedPage
	// byURL holds each page's link, which all its findings share.
	byURL map[string]write.Link
}

type listedPage struct {
	*CrawledPage
	// gravest is the severity of its gravest finding, or empty.
	gravest Severity
}

func (c *Crawl) listPages(words message.Printer) pageList {
	list := pageList{crawl: c, words: words, byURL: map[string]write.Link{}}
	for i, p := range c.Pages {
		listed := listedPage{CrawledPage: &c.Pages[i]}
		for _, f := range c.FindingsOf(p) {
			if f.Severity.AtLeast(listed.gravest) {
				listed.gravest = f.Severity
			}
		}
		list.pages = append(list.pages, listed)
		list.byURL[p.URL] = write.Link{Name: c.readable(p.URL), URL: p.URL, Anchor: fmt.Sprint("page-", i+1)}
	}
	score := func(p listedPage) int { return *cmp.Or(p.Survival.Score, new(100)) }
	slices.SortStableFunc(list.pages, func(a, b listedPage) int {
		return cmp.Or(b.gravest.rank()-a.gravest.rank(), score(a)-score(b), len(b.Findings)-len(a.Findings), cmp.Compare(a.URL, b.URL))
	})
	return list
}

func (l pageList) link(address string) write.Link {
	if link, isListed := l.byURL[address]; isListed {
		return link
	}
	return write.Link{Name: l.crawl.readable(address), URL: address}
}

func (l pageList) links(addresses []string) (links []write.Link) {
	for _, address := range addresses {
		links = append(links, l.link(address))
	}
	return links
}

func (l pageList) page(i int) write.Page {
	entry := l.pages[i]
	p := entry.asPage()
	p.Engines = l.crawl.EnginesOf(*entry.CrawledPage)
	shown := write.Page{
		Link: l.link(entry.URL), Title: entry.Title, Gist: l.words.Say(p.scoreSentence()), Caveats: l.words.OfAll(entry.Caveats),
		Verdicts: p.engineGroups(l.words), Losses: p.losses(l.words), Findings: l.findingsOf(entry), LinkedFrom: l.links(entry.LinkedFrom),
	}
	result, tone := entry.result()
	shown.Result, shown.Tone = l.words.Say(result), tone
	if entry.Outcome != Analyzed {
		shown.Gist = l.words.Sentence(l.words.Of(entry.Reason))
	} else if !isScored(*entry.CrawledPage) && entry.Render.Status != Skipped && entry.Survival.Reason != "" {
		shown.Gist = l.words.Sentence(l.words.Of(entry.Survival.Reason))
	}
	if entry.LostCount > len(entry.Lost) {
		note := message.New("crawl.largest-losses", "These are the largest {n} of {total} lost passages.")
		shown.LossNote = l.words.Say(note.Int("n", len(entry.Lost)).Int("total", entry.LostCount))
	}
	return shown
}

// findingsOf leaves out the evidence that the page shows as lost text.
func (l pageList) findingsOf(p listedPage) []write.Finding {
	findings := l.crawl.FindingsOf(*p.CrawledPage)
	shown := outlineFindings(l.words, findings)
	for i, f := range findings {
		shown[i].Line = f.Source.String()
		if shown[i].RepeatsLosses {
			shown[i].Evidence = nil
		}
		if len(p.OwnFindings) == 0 {
			shown[i].Title = cmp.Or(strings.TrimSuffix(f.Consequence, "."), f.Title) // the report holds no title for the page
		}
	}
	return shown
}

var (
	notRead = message.New("crawl.not-read", "not read")
	noScore = message.New("crawl.no-score", "no score")
)

var outcomeLabels = map[Outcome]message.Message{
	Analyzed:          message.New("crawl.analyzed", "analyzed"),
	Disallowed:        message.New("crawl.closed", "closed to our bot"),
	RobotsUnavailable: notRead,
	Blocked:           message.New("crawl.turned-away", "turned our bot away"),
	AddressRefused:    message.New("crawl.not-public", "not public"),
	Unreachable:       message.New("crawl.not-reached", "not reached"),
	HTTPError:         message.New("crawl.error", "error"),
	NotHTML:           message.New("crawl.not-a-page", "not a web page"),
}

// result says in a few words how the page fares. A good score does not hide that engines are kept out.
func (p listedPage) result() (label message.Message, tone write.Tone) {
	isLimited := p.has(Limited) || isPartial(*p.CrawledPage)
	switch {
	case p.gravest == Critical || p.gravest == Warning:
		tone = write.Tone(p.gravest)
	case isLimited || p.has(Excluded):
		tone = write.Warning
	case !isScored(*p.CrawledPage):
		tone = write.Info
	}
	switch {
	case p.Outcome == HTTPError && p.HTTPStatus != 0:
		return message.New("crawl.error-status", "error {status}").Int("status", p.HTTPStatus), tone
	case p.Outcome != Analyzed:
		return or(outcomeLabels[p.Outcome], notRead), tone
	case p.has(Excluded):
		return message.New("crawl.engines-shut-out", "engines shut out"), tone
	}
	return or(p.asPage().scoreLabel(), noScore), tone
}

func (l pageList) specimens() (specimens []write.Specimen) {
	for _, template := range l.crawl.Templates {
		picture := write.Picture{JPEG: template.Picture.JPEG, Width: template.Picture.Width, Height: template.Picture.Height}
		for _, box := range template.Picture.Marks {
			picture.Marks = append(picture.Marks, image.Rect(box.X, box.Y, box.X+box.Width, box.Y+box.Height))
		}
		specimens = append(specimens, write.Specimen{Title: l.words.Of(template.Name), Page: l.link(template.URL), Picture: picture})
	}
	return specimens
}
