package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/write"
)

// An AccessLog is the report on the crawlers in a server's log.
type AccessLog struct {
	SchemaVersion int       `json:"schema_version"`
	Version       string    `json:"version"`
	Kind          string    `json:"kind"`
	AnalyzedAt    time.Time `json:"analyzed_at"`
	Files         []string  `json:"files"`
	// Lines leaves out blank ones. Unparsed of them were not in the combined format.
	Lines    int `json:"lines"`
	Unparsed int `json:"unparsed"`
	// First and Last are the earliest and the latest time in the log.
	First time.Time `json:"first,omitzero"`
	Last  time.Time `json:"last,omitzero"`
	// Incomplete reports that a file was not read to its end, or that lookups were left undone. Caveats say which.
	Incomplete bool            `json:"incomplete"`
	Caveats    []string        `json:"caveats"`
	Crawlers   []LoggedCrawler `json:"crawlers"`
	Findings   []Finding       `json:"findings"`
}

// A LoggedCrawler is the visits that were made under one crawler's name.
type LoggedCrawler struct {
	Token    string       `json:"token"`
	Verified LoggedVisits `json:"verified"`
	Impostor LoggedVisits `json:"impostor"`
	Unknown  LoggedVisits `json:"unknown"`
	// UnknownTurnedAway counts the unknown visits that were refused or answered 5xx, of a crawler that an engine's answers need.
	UnknownTurnedAway int `json:"unknown_turned_away,omitzero"`
	// Pages is how many paths the real crawler asked for. MorePages reports that counting stopped there.
	Pages     int  `json:"pages"`
	MorePages bool `json:"more_pages,omitzero"`
	// TopPages and TopAddresses are the busiest, the latter for each answer.
	TopPages     []LoggedPage    `json:"top_pages"`
	TopAddresses []LoggedAddress `json:"top_addresses"`
}

// LoggedVisits counts requests, in all and by the status that they were answered with.
type LoggedVisits struct {
	Visits   int         `json:"visits"`
	Statuses map[int]int `json:"statuses"`
}

// A LoggedPage is the real crawler's requests for one path.
type LoggedPage struct {
	Path string `json:"path"`
	LoggedVisits
}

// A LoggedAddress is one address that used a crawler's name.
type LoggedAddress struct {
	Address string `json:"address"`
	Visits  int    `json:"visits"`
	Proof
}

// Visits adds up the crawlers.
func (l *AccessLog) Visits() (verified, impostor, unknown int) {
	for _, c := range l.Crawlers {
		verified, impostor, unknown = verified+c.Verified.Visits, impostor+c.Impostor.Visits, unknown+c.Unknown.Visits
	}
	return verified, impostor, unknown
}

// String lists the statuses, as in "200 ×31, 403 ×2".
func (v LoggedVisits) String() string {
	var parts []string
	for _, status := range slices.Sorted(maps.Keys(v.Statuses)) {
		parts = append(parts, fmt.Sprintf("%d ×%d", status, v.Statuses[status]))
	}
	return strings.Join(parts, ", ")
}

func (l *AccessLog) outline() write.Outline {
	o := write.Outline{Name: "Crawlers in a log", Subject: listSome(l.Files, 3), At: l.AnalyzedAt, Findings: outlineFindings(l.Findings)}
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
		"crawler", "verified", "impostor", "unknown", "pages", "verified_statuses", "impostor_statuses", "unknown_statuses",
	}
	for _, c := range l.Crawlers {
		crawlers.Add(c.Token, fmt.Sprintf("%d real, %d impostor, %d unknown", c.Verified.Visits, c.Impostor.Visits, c.Unknown.Visits),
			c.Verified.String(), c.pageCount())
		o.Sheet.Add(c.Token, strconv.Itoa(c.Verified.Visits), strconv.Itoa(c.Impostor.Visits),
			strconv.Itoa(c.Unknown.Visits), strconv.Itoa(c.Pages),
			c.Verified.String(), c.Impostor.String(), c.Unknown.String())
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
	o.Tables = []write.Table{crawlers, unknown, impostors, pages}
	o.Small = []string{fmt.Sprintf("%s, from %s to %s UTC.", phrase.Plural(l.Lines, "line"),
		l.First.Format(time.DateTime), l.Last.Format(time.DateTime)),
		"A request that a CDN or a firewall stops before it reaches this server is not in its log."}
	return o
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
