package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// An AccessLog is the report on the crawlers in the log of a server or a CDN.
type AccessLog struct {
	SchemaVersion int       `json:"schema_version"`
	Version       string    `json:"version"`
	Kind          string    `json:"kind"`
	AnalyzedAt    time.Time `json:"analyzed_at"`
	Files         []string  `json:"files"`
	// Formats are those that the files turned out to have.
	Formats []LogFormat `json:"formats"`
	// Lines leaves out blank ones and headers. Unparsed of them could not be read. Skipped are messages, or repeat a request.
	Lines    int `json:"lines"`
	Unparsed int `json:"unparsed"`
	Skipped  int `json:"skipped"`
	// First and Last are the earliest and the latest time in the log.
	First time.Time `json:"first,omitzero"`
	Last  time.Time `json:"last,omitzero"`
	// Incomplete reports that a file was not read to its end, or that lookups were left undone. Caveats say which.
	Incomplete bool            `json:"incomplete"`
	Caveats    []string        `json:"caveats"`
	Crawlers   []LoggedCrawler `json:"crawlers"`
	Findings   []Finding       `json:"findings"`
	// Days holds each day, in UTC, for which the log has a line.
	Days []LoggedDay `json:"days"`
	// NotFound holds the pages that real crawlers ask for most and that answer 404.
	NotFound []MissingPage `json:"not_found"`
	// Crawl and Priorities are left out unless the log was joined to a crawl.
	Crawl *JoinedCrawl `json:"crawl,omitzero"`
	// Priorities are the pages that real crawlers fetch and cannot read, the most fetched first.
	Priorities []Priority `json:"priorities,omitzero"`
	Worded
}

// A LogFormat is one kind of log.
type LogFormat struct {
	Name string `json:"name"`
	// IsCDN reports that it also has the requests that never reached the site's server.
	IsCDN    bool `json:"is_cdn"`
	Requests int  `json:"requests"`
}

// Fetches counts real crawlers' visits, in all and by what they were for. Some crawlers' purpose is not known.
type Fetches struct {
	Visits   int `json:"visits"`
	ForUser  int `json:"for_user"`
	Indexing int `json:"for_search"`
	Training int `json:"for_training"`
}

// Add counts that many more.
func (f *Fetches) Add(purpose Purpose, visits int) {
	f.Visits += visits
	switch purpose {
	case ForUser:
		f.ForUser += visits
	case ForSearch:
		f.Indexing += visits
	case ForTraining:
		f.Training += visits
	}
}

// A LoggedDay is the real crawlers' visits on one day, of which some were refused.
type LoggedDay struct {
	// Day is the likes of 2026-12-01.
	Day string `json:"day"`
	Fetches
	Refused int `json:"refused"`
}

// A MissingPage is an address that answers 404.
type MissingPage struct {
	Path string `json:"path"`
	Fetches
	// LinkedFrom is a page of the crawl that links to it.
	LinkedFrom string `json:"linked_from,omitempty"`
	// IsInCrawl reports that the crawl found a page there all the same.
	IsInCrawl bool `json:"is_in_crawl,omitzero"`
}

// A JoinedCrawl is the crawl to which a log was joined.
type JoinedCrawl struct {
	URL        string    `json:"url"`
	AnalyzedAt time.Time `json:"analyzed_at"`
	// Pages counts the crawl's, and Fetched those of them that a real crawler asked for.
	Pages   int `json:"pages"`
	Fetched int `json:"fetched"`
	// NeverFetched holds the pages that the log's engines could read, and for which no visit that may be real asked.
	NeverFetched []string `json:"never_fetched"`
}

// A Priority is a page with the visits of those crawlers whose engines cannot read it, or not all of it.
type Priority struct {
	URL string `json:"url"`
	Fetches
	// Crawlers holds their tokens, and UnreadBy their engines' ids.
	Crawlers []string `json:"crawlers"`
	UnreadBy []string `json:"unread_by"`
	// Verdict is the worst of those engines', and Reasons are sentences.
	Verdict Verdict  `json:"verdict"`
	Reasons []string `json:"reasons"`
	// Findings holds the ids of the crawl's findings that Fix is for.
	Findings []string `json:"findings"`
	Fix      string   `json:"fix"`
}

// A LoggedCrawler is the visits that were made under one crawler's name.
type LoggedCrawler struct {
	Token string `json:"token"`
	// Purpose is left out if it is not known.
	Purpose  Purpose      `json:"purpose,omitempty"`
	Verified LoggedVisits `json:"verified"`
	Impostor LoggedVisits `json:"impostor"`
	Unknown  LoggedVisits `json:"unknown"`
	// UnknownTurnedAway counts the unknown visits that were refused or answered 5xx, of a crawler that an engine's answers need.
	UnknownTurnedAway int `json:"unknown_turned_away,omitzero"`
	// RefusedByCDN counts the real visits that a CDN's log shows it to have refused by a rule of its own.
	RefusedByCDN int `json:"refused_by_cdn,omitzero"`
	// Pages is how many the real crawler asked for, without robots.txt, stylesheets and the like.
	// MorePages reports that counting stopped there.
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
