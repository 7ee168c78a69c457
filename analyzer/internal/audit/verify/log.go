package verify

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/verify/accesslog"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// batchSize is how many visits wait for their lookups, which can then be made side by side.
const batchSize = 20_000

// LogOptions are the choices in reading logs.
type LogOptions struct {
	// ForwardedFor believes the X-Forwarded-For field of the lines that come from a proxy.
	ForwardedFor bool
	// Crawl may be nil.
	Crawl *report.Crawl
	// LookupTime is how long all lookups may take. The logs are read to their end even so.
	LookupTime time.Duration
	// Progress is told how many lines have been read, before each round of lookups.
	Progress func(lines int)
}

// A visit is a line that names a crawler.
type visit struct {
	claim
	at           time.Time
	host, target string
	status       int
	// isRead is false for the likes of a POST, which fetches no page.
	isRead, isAnsweredByCDN bool
	// mayBeProxy reports that the address may be that of a balancer that nobody declared.
	mayBeProxy bool
}

type logReader struct {
	*Verifier
	LogOptions
	files   []string
	formats map[*accesslog.Format]*report.LogFormat
	// lines leaves out blank ones. unparsed of them are in no format, and skipped are no requests.
	lines, unparsed, skipped int
	first, last              time.Time
	// cutShort says why a file was not read to its end.
	cutShort []message.Message
	waiting  []visit
	tallies  map[*crawler]*tally
	days     days
	notFound missingPages
	// site is nil without a crawl.
	site *site
	// firstUnparsed says where the first such line is, and what is wrong with it.
	firstUnparsed              message.Message
	viaProxy, viaPossibleProxy int
	// viaUnknownProxy counts the lines that say they were forwarded, by an address that is not known as a proxy's.
	viaUnknownProxy int
	// isDeclared reports that some line came from a proxy that the user named, or has had its visitor taken from X-Forwarded-For.
	isDeclared bool
}

// Logs reads the files, by name, as one log. When ctx ends it reports on what it has read.
func (v *Verifier) Logs(ctx context.Context, files iter.Seq2[string, io.Reader], options LogOptions) (*report.AccessLog, error) {
	r := &logReader{
		Verifier: v, LogOptions: options, formats: map[*accesslog.Format]*report.LogFormat{},
		tallies: map[*crawler]*tally{}, days: days{}, notFound: missingPages{byPath: map[string]*report.MissingPage{}},
	}
	if options.Crawl != nil {
		r.Add(options.Crawl.Messages)
		var err error
		r.site, err = newSite(options.Crawl)
		if err != nil {
			return nil, err
		}
	}
	reader := accesslog.NewReader()
	for name, file := range files {
		r.files = append(r.files, name)
		err := reader.Read(file, func(line accesslog.Line) bool {
			r.takeLine(name, line)
			if len(r.waiting) == batchSize {
				r.settle(ctx)
			}
			return ctx.Err() == nil
		})
		if ctx.Err() != nil {
			break
		} else if err != nil {
			r.cutShort = append(r.cutShort, message.New("verify.cut-short", "{file} could not be read to its end ({problem})").
				Text("file", name).Part("problem", message.OfError(err)))
		}
	}
	if r.requests() == 0 {
		return nil, r.whyNothing()
	}
	r.settle(ctx)
	if ctx.Err() != nil {
		r.cutShort = append(r.cutShort, message.New("verify.interrupted", "it was interrupted"))
	}
	return r.conclude(time.Now()), nil
}

func (r *logReader) whyNothing() error {
	switch {
	case r.unparsed > 0:
		return fmt.Errorf("no line is in the combined log format, or in another that is known (%w)", r.firstUnparsed)
	case len(r.cutShort) > 0:
		return r.cutShort[0]
	case r.skipped > 0:
		return errors.New("the log has a server's messages, but no request; Caddy logs requests only for a site with the log directive")
	}
	return errors.New("the log is empty")
}

func (r *logReader) takeLine(file string, line accesslog.Line) {
	r.lines++
	switch {
	case line.Problem == nil:
		r.take(line.Entry)
	case errors.Is(line.Problem, accesslog.ErrNoRequest):
		r.skipped++
	default:
		r.unparsed++
		if r.firstUnparsed.IsZero() {
			r.firstUnparsed = message.New("verify.line-problem", "{place} of {file}: {problem}").Part("place", line.Place()).Text("file", file).
				Part("problem", message.OfError(line.Problem))
		}
	}
}

func (r *logReader) take(e accesslog.Entry) {
	const longestHost, longestTarget = 260, 2000
	at := e.At.UTC()
	if r.first.IsZero() || at.Before(r.first) {
		r.first = at
	}
	if at.After(r.last) {
		r.last = at
	}
	r.days.of(at)
	if r.formats[e.Format] == nil {
		r.formats[e.Format] = &report.LogFormat{Name: e.Format.Name, IsCDN: e.Format.IsCDN}
	}
	r.formats[e.Format].Requests++
	if !e.Format.IsCDN && e.WasForwarded() && r.proxyAt(e.Addr).IsZero() {
		r.viaUnknownProxy++
	}
	c := claimedBy(e.UserAgent)
	if c == nil {
		return
	}
	addr := r.origin(e)
	r.waiting = append(r.waiting, visit{
		claim: claim{c, addr}, at: at, host: copyOf(e.Host, longestHost), target: copyOf(e.Target, longestTarget), status: e.Status,
		isRead: e.Method == "" || e.Method == http.MethodGet || e.Method == http.MethodHead, isAnsweredByCDN: e.IsAnsweredByCDN,
		mayBeProxy: e.IsForwardedFirst && addr == e.Addr && len(r.proxies) == 0 && e.WasForwarded(),
	})
}

// copyOf copies the start of a text, so that its line is not kept.
func copyOf(text string, longest int) string { return strings.Clone(text[:min(len(text), longest)]) }

// origin walks back through the proxies. What stands before the first stranger is that stranger's word.
func (r *logReader) origin(e accesslog.Entry) netip.Addr {
	addr := e.Addr
	if r.ForwardedFor || e.IsForwardedFirst {
		for _, text := range slices.Backward(e.ForwardedFor()) {
			earlier, ok := accesslog.ParseAddress(text)
			if !ok || r.proxyAt(addr).IsZero() {
				break
			}
			addr = earlier
		}
	}
	r.isDeclared = r.isDeclared || addr != e.Addr || within(e.Addr, r.proxies)
	if !r.proxyAt(addr).IsZero() {
		r.viaProxy++
	}
	return addr
}

// settle checks the visits that are waiting, and counts them.
func (r *logReader) settle(ctx context.Context) {
	r.Progress(r.lines)
	var claims []claim
	index := map[claim]int{}
	for _, v := range r.waiting {
		if _, seen := index[v.claim]; !seen {
			index[v.claim], claims = len(claims), append(claims, v.claim)
		}
	}
	began := time.Now()
	ctx, cancel := context.WithTimeout(ctx, r.LookupTime)
	defer cancel()
	proofs := r.checkAll(ctx, claims)
	r.LookupTime -= time.Since(began)

	for _, v := range r.waiting {
		r.count(v, proofs[index[v.claim]])
	}
	r.waiting = r.waiting[:0]
}

func (r *logReader) count(v visit, found report.Proof) {
	if v.mayBeProxy && found.Answer == report.Impostor {
		found = r.proof(report.Undecided,
			message.New("verify.maybe-balancer", "the log has another address before this one, which may therefore be a load balancer's"))
		r.viaPossibleProxy++
	}
	if r.tallies[v.crawler] == nil {
		r.tallies[v.crawler] = newTally(v.crawler)
	}
	t := r.tallies[v.crawler]
	t.add(v, found)
	if found.Answer != report.Genuine {
		if r.site != nil {
			r.site.addUnproved(v, found.Answer)
		}
		return
	}
	asked := targetOf(v)
	r.days.add(v)
	switch {
	case r.site == nil:
		r.notFound.add(v, asked, nil)
	case r.site.isOwn(asked):
		page := r.site.add(v, asked)
		asked.isPage = asked.isPage || v.isRead && page != nil && page.Outcome == report.Analyzed
		r.notFound.add(v, asked, page)
	default:
		r.site.addElsewhere(asked)
	}
	t.addReal(v, asked)
}
