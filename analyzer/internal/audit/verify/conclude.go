package verify

import (
	"slices"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/rank"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// conclude sums up what has been read and looked up.
func (r *logReader) conclude(now time.Time) *report.AccessLog {
	result := &report.AccessLog{
		Files: r.files, Formats: r.formatsRead(), Lines: r.lines, Unparsed: r.unparsed, Skipped: r.skipped, First: r.first, Last: r.last,
		Days: r.days.inOrder(), NotFound: r.notFound.busiest(),
	}
	doubt := r.doubtOfAddresses()
	var crowded []string
	for _, t := range busiestFirst(r.tallies) {
		if !doubt.IsZero() {
			t.doubtImpostors(r.Say(message.New("verify.maybe-proxy", "it may be a proxy's: {reason}").Part("reason", doubt)))
		}
		if t.moreAddresses {
			crowded = append(crowded, t.crawler.Token)
		}
		result.Crawlers = append(result.Crawlers, t.summary())
		result.Findings = append(result.Findings, t.findings(r.Book)...)
	}
	rank.Findings(result.Findings)

	gaps := slices.Clip(r.cutShort)
	if r.LookupTime <= 0 {
		gaps = append(gaps, message.New("verify.out-of-time", "the time for lookups ran out, so some visits are unknown; --timeout gives more"))
	} else if skipped := r.dns.skipped.Load(); skipped != nil {
		gaps = append(gaps, message.OfError(*skipped))
	}
	for _, why := range gaps {
		result.Incomplete = true
		result.Caveats = append(result.Caveats, r.Say(message.New("verify.incomplete", "Incomplete: {reason}").Part("reason", why)))
	}
	const month = 30 * 24 * time.Hour
	_, impostor, _ := result.Visits()
	caveat := func(applies bool, note message.Message) {
		if applies {
			result.Caveats = append(result.Caveats, r.Say(note))
		}
	}
	caveat(result.Unparsed > 0, message.New("verify.unparsed", "{n} of {all} lines could not be read, first {first}").
		Int("n", result.Unparsed).Int("all", result.Lines).Part("first", r.firstUnparsed))
	caveat(crowded != nil, message.New("verify.crowded", "the busiest addresses of {crawlers} are chosen from the first {n} with "+
		"each answer. All visits are counted").Part("crawlers", message.Commas(message.Each(crowded)...)).Int("n", maxAddresses))
	caveat(r.viaProxy > 0, message.New("verify.via-proxy", "a proxy's address hides the visitor's in {n} of the visits. Have the "+
		"server log the visitor's (real_ip in nginx, mod_remoteip in Apache), or use --forwarded-for if the lines end with X-Forwarded-For").
		Int("n", r.viaProxy))
	caveat(r.viaPossibleProxy > 0, message.New("verify.via-balancer", "in {n} of the visits another address stands before the one "+
		"that reached the server. If the last is your load balancer's, name it with --behind, and the one before it is checked").
		Int("n", r.viaPossibleProxy))
	caveat(r.notFound.hasMore,
		message.New("verify.many-missing", "the addresses that answer 404 are chosen from the first {n}").Int("n", maxPages))
	caveat(r.serverLines() > 0 && r.serverLines() < r.requests(),
		message.New("verify.counted-twice", "these are logs of a CDN and of a server, so a request that passed through both is counted twice"))
	caveat(!doubt.IsZero(), message.New("verify.no-impostors", "nobody is called an impostor: {reason}. If the site is behind a "+
		"CDN, name its addresses with --behind, and use --forwarded-for or have the server log the visitor's address").Part("reason", doubt))
	caveat(impostor > 0 && now.Sub(result.First) > month,
		message.New("verify.old-log", "the log goes back over a month and the vendors' lists are today's, so an address that one has "+
			"given up counts as an impostor's"))
	if r.site != nil {
		r.site.conclude(r.Book, result, !doubt.IsZero())
	}
	return result
}

func (r *logReader) formatsRead() []report.LogFormat {
	return top(r.formats, len(r.formats), func(f *report.LogFormat) (int, string) { return f.Requests, f.Name })
}

func (r *logReader) requests() int { return r.lines - r.unparsed - r.skipped }

// serverLines counts the requests that are not from a CDN's log.
func (r *logReader) serverLines() (total int) {
	for _, format := range r.formats {
		if !format.IsCDN {
			total += format.Requests
		}
	}
	return total
}

// doubtOfAddresses says why the addresses that failed their check may be those of a CDN that nobody declared, or says nothing.
func (r *logReader) doubtOfAddresses() message.Message {
	var verified, impostor int
	for _, t := range r.tallies {
		verified, impostor = verified+t.visits[report.Genuine].Visits, impostor+t.visits[report.Impostor].Visits
	}
	switch {
	case impostor == 0 || r.serverLines() == 0:
		return message.Message{}
	case 2*r.viaUnknownProxy > r.serverLines():
		return message.New("verify.mostly-forwarded", "most lines were forwarded for another address, as by a CDN")
	case verified == 0 && !r.isDeclared:
		return message.New("verify.none-real", "not one visit came from a crawler's own address, as happens behind a CDN")
	}
	return message.Message{}
}
