package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

func (l *AccessLog) outline(words message.Printer) write.Outline {
	o := write.Outline{Name: "Crawlers in a log", Subject: listSome(l.Files, 3), At: l.AnalyzedAt, Findings: l.whatToFix(), Chart: l.chart()}
	o.Headline, o.Meaning, o.Tone = l.headline()
	for _, caveat := range l.Caveats {
		o.Caveats = append(o.Caveats, sentence(caveat))
	}
	crawlers := write.Table{
		Title: "Crawlers", Head: []string{"Crawler", "Visits", "Statuses", "Pages"}, Brief: true,
		Note: "Statuses and pages are those of the real visits.",
	}
	unknown := write.Table{Title: "Why some are unknown", Head: []string{"Crawler", "Statuses", "Busiest address", "Why"}, Brief: true}
	impostors := write.Table{Title: "Impostors", Head: []string{"Address", "Claims to be", "Visits", "Proof"}}
	pages := write.Table{Title: "What the real crawlers ask for most", Head: []string{"Crawler", "Path", "Statuses"}}
	o.Sheet.Head = []string{
		"crawler", "verified", "impostor", "unknown", "pages", "verified_statuses", "impostor_statuses", "unknown_statuses", "purpose",
	}
	for _, c := range l.Crawlers {
		visits := fmt.Sprintf("%d real, %d impostor, %d unknown", c.Verified.Visits, c.Impostor.Visits, c.Unknown.Visits)
		if purpose := purposeNames[c.Purpose]; purpose != "" {
			visits += " (" + purpose + ")"
		}
		crawlers.Add(c.Token, visits, c.Verified.String(), c.pageCount())
		o.Sheet.Add(c.Token, strconv.Itoa(c.Verified.Visits), strconv.Itoa(c.Impostor.Visits),
			strconv.Itoa(c.Unknown.Visits), strconv.Itoa(c.Pages),
			c.Verified.String(), c.Impostor.String(), c.Unknown.String(), string(c.Purpose))
		if i := slices.IndexFunc(c.TopAddresses, func(a LoggedAddress) bool { return a.Answer == Undecided }); i >= 0 {
			unknown.Add(c.Token, c.Unknown.String(), c.TopAddresses[i].Address, c.TopAddresses[i].sentences())
		}
		for _, a := range c.TopAddresses {
			if a.Answer == Impostor {
				impostors.Add(a.Address, c.Token, strconv.Itoa(a.Visits), a.sentences())
			}
		}
		for _, page := range c.TopPages[:min(len(c.TopPages), 5)] {
			pages.Add(c.Token, page.Path, page.String())
		}
	}
	o.Tables = []write.Table{l.priorityTable(), crawlers, l.notFoundTable(), l.neverFetchedTable(), unknown, impostors, pages, l.dayTable()}
	if l.Crawl != nil {
		o.Sheet = l.prioritySheet()
	}
	o.Digest = l.digest()
	o.Small = l.smallPrint()
	return o
}

var purposeNames = map[Purpose]string{ForUser: "for a user", ForSearch: "for indexing", ForTraining: "for training"}

// byPurpose is the likes of "3 for a user, 20 for indexing".
func (f Fetches) byPurpose() string {
	var parts []string
	add := func(visits int, purpose string) {
		if visits > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", visits, purpose))
		}
	}
	add(f.ForUser, purposeNames[ForUser])
	add(f.Indexing, purposeNames[ForSearch])
	add(f.Training, purposeNames[ForTraining])
	add(f.Visits-f.ForUser-f.Indexing-f.Training, "for other purposes")
	return strings.Join(parts, ", ")
}

func (l *AccessLog) digest() []write.Fact {
	var all Fetches
	for _, c := range l.Crawlers {
		all.Add(c.Purpose, c.Verified.Visits)
	}
	// A report of the first release has no purposes.
	if all.ForUser+all.Indexing+all.Training == 0 {
		return nil
	}
	return []write.Fact{{Name: "Real visits", Value: all.byPurpose()}}
}

func (l *AccessLog) notFoundTable() write.Table {
	t := write.Table{Title: "Addresses that real crawlers ask for and that answer 404", Head: []string{"Path", "Visits", "Note"}, Brief: true}
	for _, page := range l.NotFound {
		var note string
		if page.IsInCrawl {
			note = "the crawl found a page here"
		} else if page.LinkedFrom != "" {
			note = "linked from " + page.LinkedFrom
		}
		t.Add(page.Path, page.byPurpose(), note)
	}
	return t
}

func (l *AccessLog) smallPrint() []string {
	lines := phrase.Plural(l.Lines, "line")
	if l.Skipped > 0 {
		lines += fmt.Sprintf(" (%d are messages or repeat a request)", l.Skipped)
	}
	small := []string{fmt.Sprintf("%s, from %s to %s UTC.", lines, l.First.Format(time.DateTime), l.Last.Format(time.DateTime))}
	for _, format := range l.Formats {
		if format.IsCDN {
			small = append(small, format.Name+"'s log has each visitor's own address, and the requests that were refused at its edge.")
		}
	}
	if len(l.Formats) == 0 || slices.ContainsFunc(l.Formats, func(f LogFormat) bool { return !f.IsCDN }) {
		small = append(small, "A server's log cannot show a request that a CDN or a firewall stops before it. Only the CDN's own log can.")
	}
	if l.Crawl != nil {
		small = append(small, fmt.Sprintf("Real crawlers asked for %d of the %s in the crawl of %s, made on %s.",
			l.Crawl.Fetched, phrase.Plural(l.Crawl.Pages, "page"), l.Crawl.URL, l.Crawl.AnalyzedAt.Format(time.DateOnly)))
	}
	return small
}

func (c LoggedCrawler) pageCount() string {
	switch {
	case c.Pages == 0:
		return ""
	case c.MorePages:
		return "over " + phrase.Plural(c.Pages, "page")
	}
	return phrase.Plural(c.Pages, "page")
}

func (l *AccessLog) headline() (title, meaning string, tone write.Tone) {
	verified, impostor, unknown := l.Visits()
	meaning = fmt.Sprintf("Of %s under a crawler's name: %d real, %d by impostors, %d unknown.",
		phrase.Plural(verified+impostor+unknown, "visit"), verified, impostor, unknown)
	if l.Incomplete {
		tone = write.Warning
	}
	switch {
	case len(l.Crawlers) == 0:
		return "No known crawler is in this log", "No user agent in it names a search or AI crawler that can be checked.", write.Warning
	case len(l.Priorities) > 0 && l.criticalFindings() == 0:
		return l.priorityHeadline(), meaning, l.Priorities[0].tone()
	case len(l.Findings) > 0 && l.Findings[0].Severity != Info:
		return l.Findings[0].Title, meaning, write.Tone(l.Findings[0].Severity)
	case verified == 0:
		return "No visit was proved to be a real crawler's", meaning, write.Warning
	case slices.ContainsFunc(l.Crawlers, func(c LoggedCrawler) bool { return c.UnknownTurnedAway > 0 }):
		return "Visits that may be a real crawler's were turned away", meaning, write.Warning
	case unknown > verified:
		return "Many visits could not be checked", meaning, write.Warning
	case slices.ContainsFunc(l.Findings, func(f Finding) bool { return f.ID == "crawler-refused" }):
		return "Of the verified crawlers, only those for training are turned away", meaning, tone
	}
	return "No verified crawler is turned away", meaning, tone
}
