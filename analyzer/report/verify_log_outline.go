package report

import (
	"slices"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

func (l *AccessLog) outline(words message.Printer) write.Outline {
	o := write.Outline{
		Name: words.Say(message.New("verify.log", "Crawlers in a log")), Subject: words.Say(firstOf(l.Files, 3)), At: l.AnalyzedAt,
		Findings: l.whatToFix(words), Chart: l.chart(words), Digest: l.digest(words), Sheet: l.crawlerSheet(),
	}
	headline, meaning, tone := l.headline(words)
	o.Headline, o.Meaning, o.Tone = words.Say(headline), words.Say(meaning), tone
	for _, caveat := range l.Caveats {
		o.Caveats = append(o.Caveats, words.Sentence(words.Of(caveat)))
	}
	o.Tables = []write.Table{
		l.priorityTable(words), l.crawlerTable(words), l.notFoundTable(words), l.neverFetchedTable(words),
		l.unknownTable(words), l.impostorTable(words), l.pageTable(words), l.dayTable(words),
	}
	if l.Crawl != nil {
		o.Sheet = l.prioritySheet(words)
	}
	for _, line := range l.smallPrint() {
		o.Small = append(o.Small, words.Say(line))
	}
	return o
}

// byPurpose is the likes of "3 for a user, 20 for indexing".
func (f Fetches) byPurpose() message.Message {
	return message.Commas(
		ifAny(f.ForUser, message.New("verify.n-for-user", "{n} for a user")),
		ifAny(f.Indexing, message.New("verify.n-for-search", "{n} for indexing")),
		ifAny(f.Training, message.New("verify.n-for-training", "{n} for training")),
		ifAny(f.Visits-f.ForUser-f.Indexing-f.Training, message.New("verify.n-for-other", "{n} for other purposes")),
	)
}

func (l *AccessLog) digest(words message.Printer) []write.Fact {
	var all Fetches
	for _, c := range l.Crawlers {
		all.Add(c.Purpose, c.Verified.Visits)
	}
	// A report of the first release has no purposes.
	if all.ForUser+all.Indexing+all.Training == 0 {
		return nil
	}
	return []write.Fact{{Name: words.Say(message.New("verify.real-visits", "Real visits")), Value: words.Say(all.byPurpose())}}
}

func (l *AccessLog) smallPrint() []message.Message {
	lines := message.New("verify.lines", "{n|# line|# lines}, from {from} to {to} UTC.")
	if l.Skipped > 0 {
		lines = message.New("verify.lines-skipped",
			"{n|# line|# lines} ({skipped} are messages or repeat a request), from {from} to {to} UTC.").Int("skipped", l.Skipped)
	}
	small := []message.Message{lines.Int("n", l.Lines).Text("from", l.First.Format(time.DateTime)).Text("to", l.Last.Format(time.DateTime))}
	for _, format := range l.Formats {
		if format.IsCDN {
			note := message.New("verify.cdn-log", "{name}'s log has each visitor's own address, and the requests that were refused at its edge.")
			small = append(small, note.Text("name", format.Name))
		}
	}
	if len(l.Formats) == 0 || slices.ContainsFunc(l.Formats, func(f LogFormat) bool { return !f.IsCDN }) {
		small = append(small, message.New("verify.server-log",
			"A server's log cannot show a request that a CDN or a firewall stops before it. Only the CDN's own log can."))
	}
	if c := l.Crawl; c != nil {
		note := message.New("verify.joined",
			"Real crawlers asked for {n} of the {all|# page|# pages} in the crawl of {address}, made on {day}.")
		small = append(small, note.Int("n", c.Fetched).Int("all", c.Pages).Text("address", c.URL).
			Text("day", c.AnalyzedAt.Format(time.DateOnly)))
	}
	return small
}

func (l *AccessLog) headline(words message.Printer) (title, meaning message.Message, tone write.Tone) {
	verified, impostor, unknown := l.Visits()
	meaning = message.New("verify.summary",
		"Of {n|# visit|# visits} under a crawler's name: {real} real, {impostor} by impostors, {unknown} unknown.").
		Int("n", verified+impostor+unknown).Int("real", verified).Int("impostor", impostor).Int("unknown", unknown)
	if l.Incomplete {
		tone = write.Warning
	}
	switch {
	case len(l.Crawlers) == 0:
		return message.New("verify.no-crawlers", "No known crawler is in this log"),
			message.New("verify.no-crawlers-why", "No user agent in it names a search or AI crawler that can be checked."), write.Warning
	case len(l.Priorities) > 0 && l.criticalFindings() == 0:
		return l.priorityHeadline(), meaning, l.Priorities[0].tone()
	case len(l.Findings) > 0 && l.Findings[0].Severity != Info:
		return message.Verbatim(words.Of(l.Findings[0].Title)), meaning, write.Tone(l.Findings[0].Severity)
	case verified == 0:
		return message.New("verify.none-proved", "No visit was proved to be a real crawler's"), meaning, write.Warning
	case slices.ContainsFunc(l.Crawlers, func(c LoggedCrawler) bool { return c.UnknownTurnedAway > 0 }):
		return message.New("verify.maybe-refused", "Visits that may be a real crawler's were turned away"), meaning, write.Warning
	case unknown > verified:
		return message.New("verify.many-unknown", "Many visits could not be checked"), meaning, write.Warning
	case slices.ContainsFunc(l.Findings, func(f Finding) bool { return f.ID == "crawler-refused" }):
		return message.New("verify.training-refused", "Of the verified crawlers, only those for training are turned away"), meaning, tone
	}
	return message.New("verify.none-refused", "No verified crawler is turned away"), meaning, tone
}
