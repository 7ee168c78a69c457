package verify

import (
	"cmp"
	"maps"
	"net/http"
	"net/netip"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

// What is kept for one crawler. Visits past these are counted, but not listed.
const (
	maxPages = 10_000
	// maxAddresses is for each answer, so that a flood of impostors hides no other.
	maxAddresses = 5_000
	maxListed    = 20
)

// A tally counts the visits under one crawler's name.
type tally struct {
	crawler   *crawler
	total     int
	visits    map[report.Authenticity]*report.LoggedVisits
	addresses map[report.Authenticity]map[netip.Addr]*report.LoggedAddress
	// moreAddresses reports that one found no room.
	moreAddresses bool
	// The rest is of the real crawler alone.
	pages           pageCounts
	morePages       bool
	refused, failed trouble
	refusedByCDN    int
	// notFound are among the pageVisits, which leave out robots.txt, stylesheets and the like.
	pageVisits int
	notFound   trouble
}

// A trouble is the visits that were answered badly in one way.
type trouble struct {
	report.LoggedVisits
	pages  pageCounts
	latest visit
	// latestPath is as it may be shown.
	latestPath string
}

type pageCounts map[string]*report.LoggedPage

func newTally(c *crawler) *tally {
	t := &tally{
		crawler: c, pages: pageCounts{}, refused: trouble{pages: pageCounts{}}, failed: trouble{pages: pageCounts{}},
		notFound: trouble{pages: pageCounts{}},
		visits:   map[report.Authenticity]*report.LoggedVisits{}, addresses: map[report.Authenticity]map[netip.Addr]*report.LoggedAddress{},
	}
	for _, answer := range answers {
		t.visits[answer], t.addresses[answer] = &report.LoggedVisits{}, map[netip.Addr]*report.LoggedAddress{}
	}
	return t
}

var answers = []report.Authenticity{report.Genuine, report.Impostor, report.Undecided}

// refusals are the statuses that turn a visitor away. 444 is nginx closing the connection.
var refusals = []int{401, 402, 403, 429, 444, 451}

func (t *tally) add(v visit, proof report.Proof) {
	t.total++
	count(t.visits[proof.Answer], v.status)
	if addresses := t.addresses[proof.Answer]; addresses[v.addr] != nil {
		addresses[v.addr].Visits++
	} else if len(addresses) < maxAddresses {
		addresses[v.addr] = &report.LoggedAddress{Address: v.addr.String(), Visits: 1, Proof: proof}
	} else {
		t.moreAddresses = true
	}
}

// addReal counts what the real crawler asked for, and how it was answered.
func (t *tally) addReal(v visit, asked target) {
	if asked.isPage {
		t.pageVisits++
		t.morePages = !t.pages.add(asked.shown, v.status) || t.morePages
	}
	switch {
	case v.wasRefused():
		t.refused.add(v, asked.shown)
		if v.isAnsweredByCDN {
			t.refusedByCDN++
		}
	case v.status >= 500:
		t.failed.add(v, asked.shown)
	case v.status == http.StatusNotFound && asked.isPage:
		t.notFound.add(v, asked.shown)
	}
}

func (v visit) wasRefused() bool { return slices.Contains(refusals, v.status) }

// doubtImpostors makes their visits unknown, for a reason that only the whole log could show.
func (t *tally) doubtImpostors(evidence string) {
	unknown := t.visits[report.Undecided]
	for status, visits := range t.visits[report.Impostor].Statuses {
		if unknown.Statuses == nil {
			unknown.Statuses = map[int]int{}
		}
		unknown.Visits, unknown.Statuses[status] = unknown.Visits+visits, unknown.Statuses[status]+visits
	}
	for addr, logged := range t.addresses[report.Impostor] {
		logged.Proof = report.Proof{Answer: report.Undecided, Evidence: append(slices.Clone(logged.Evidence), evidence)}
		t.addresses[report.Undecided][addr] = logged
	}
	t.visits[report.Impostor], t.addresses[report.Impostor] = &report.LoggedVisits{}, nil
}

// unknownTurnedAway counts the visits that would be a finding if they were the real crawler's.
func (t *tally) unknownTurnedAway() (total int) {
	if t.crawler.onlyTrains() || !t.crawler.canBeChecked() {
		return 0
	}
	for status, visits := range t.visits[report.Undecided].Statuses {
		if slices.Contains(refusals, status) || status >= 500 {
			total += visits
		}
	}
	return total
}

func count(visits *report.LoggedVisits, status int) {
	if visits.Statuses == nil {
		visits.Statuses = map[int]int{}
	}
	visits.Visits++
	visits.Statuses[status]++
}

func (t *trouble) add(v visit, path string) {
	count(&t.LoggedVisits, v.status)
	t.pages.add(path, v.status)
	if !v.at.Before(t.latest.at) {
		t.latest, t.latestPath = v, path
	}
}

// add reports whether there was room.
func (p pageCounts) add(path string, status int) bool {
	if p[path] == nil {
		if len(p) == maxPages {
			return false
		}
		p[path] = &report.LoggedPage{Path: path}
	}
	count(&p[path].LoggedVisits, status)
	return true
}

func (p pageCounts) top(n int) []report.LoggedPage {
	return top(p, n, func(page *report.LoggedPage) (int, string) { return page.Visits, page.Path })
}

func (t *tally) topAddresses(answer report.Authenticity, n int) []report.LoggedAddress {
	return top(t.addresses[answer], n, func(a *report.LoggedAddress) (int, string) { return a.Visits, a.Address })
}

func busiestFirst(tallies map[*crawler]*tally) []tally {
	return top(tallies, len(tallies), func(t *tally) (int, string) { return t.total, t.crawler.Token })
}

// top returns the n with the most visits, and equals by name.
func top[K comparable, V any](all map[K]*V, n int, rank func(*V) (visits int, name string)) (first []V) {
	sorted := slices.SortedFunc(maps.Values(all), func(a, b *V) int {
		aVisits, aName := rank(a)
		bVisits, bName := rank(b)
		return cmp.Or(bVisits-aVisits, cmp.Compare(aName, bName))
	})
	for _, value := range sorted[:min(n, len(sorted))] {
		first = append(first, *value)
	}
	return first
}

func (t *tally) summary() report.LoggedCrawler {
	summary := report.LoggedCrawler{
		Token: t.crawler.Token, Verified: *t.visits[report.Genuine], Impostor: *t.visits[report.Impostor], Unknown: *t.visits[report.Undecided],
		UnknownTurnedAway: t.unknownTurnedAway(), Pages: len(t.pages), MorePages: t.morePages, TopPages: t.pages.top(maxListed),
		Purpose: t.crawler.purpose, RefusedByCDN: t.refusedByCDN,
	}
	for _, answer := range answers {
		summary.TopAddresses = append(summary.TopAddresses, t.topAddresses(answer, maxListed)...)
	}
	return summary
}
