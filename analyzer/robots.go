package analyzer

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/engine"
	"github.com/unscripted-project/unscripted/analyzer/internal/robots"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// Robots is a robots.txt that can be asked about any crawler.
type Robots struct {
	file *robots.File
	// origin is nil for a file that did not come from a site.
	origin *url.URL
	// unavailable says why the site gave no usable answer, which closes it to all.
	unavailable message.Message
	// blocked says how the site turned our bot away, which by the standard leaves it without rules.
	blocked message.Message
}

// A RobotsVerdict says whether a crawler may read a URL.
type RobotsVerdict struct {
	Allowed bool
	// Line is the number of the deciding line, counted from 1, or 0 if no line decided.
	Line int
	// Reason is that line's text, or else what decided.
	Reason string
}

// String returns the likes of "disallowed (line 2: Disallow: /)".
func (v RobotsVerdict) String() string {
	word, reason := "allowed", report.Printable(v.Reason)
	if !v.Allowed {
		word = "disallowed"
	}
	if v.Line > 0 {
		reason = fmt.Sprintf("line %d: %s", v.Line, reason)
	}
	return word + " (" + reason + ")"
}

// ParseRobots reads the first 500 KiB of a robots.txt.
func ParseRobots(data []byte) *Robots { return &Robots{file: robots.Parse(data)} }

// PathPattern returns a test of whether a URL's path and query match a pattern, which is written as in robots.txt.
func PathPattern(pattern string) func(*url.URL) bool { return robots.Pattern(pattern) }

// FetchRobots reads the robots.txt of a URL's origin. Of the options, Owner and Header apply.
func (a *Analyzer) FetchRobots(ctx context.Context, address string, options Options) (*Robots, error) {
	site, err := options.open(address)
	if err != nil {
		return nil, err
	}
	u, visit := site.url, a.client.Visit(ctx, site.access)
	defer visit.Close()
	file, err := visit.Robots(ctx, u)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if fetch.KindOf(err) == fetch.RobotsUnavailable {
		return &Robots{origin: u, unavailable: message.OfError(err)}, nil
	} else if err != nil {
		return nil, err
	}
	result := &Robots{file: file, origin: u}
	if other := visit.KnownRobots()[weburl.Origin(u)].Other; other != nil {
		if what, reason := outcome.Explain(other, nil); what == report.Blocked {
			result.blocked = reason
		}
	}
	return result, nil
}

// CrawlDelay reads the robots.txt of a URL's origin, and returns the pause that it asks of our bot. It fails if that is unknown.
func (a *Analyzer) CrawlDelay(ctx context.Context, address string) (time.Duration, error) {
	site, err := Options{}.open(address)
	if err != nil {
		return 0, err
	}
	visit := a.client.Visit(ctx, site.access)
	defer visit.Close()
	_, err = visit.Robots(ctx, site.url)
	return visit.CrawlDelay(site.url), err
}

// Crawlers returns what the file tells each known crawler about a target, which is a URL or a path. It fails if
// the site did not show its robots.txt to our bot, since other crawlers may be shown rules that we were not.
func (r *Robots) Crawlers(target string) ([]report.Crawler, error) {
	u, err := r.locate(strings.TrimSpace(target))
	switch {
	case err != nil:
		return nil, err
	case !r.unavailable.IsZero():
		return nil, r.unavailable
	case !r.blocked.IsZero():
		return nil, r.blocked
	}
	return engine.Crawlers(r.file, u), nil
}

// IsOtherText reports that a web page or a notice stands in place of the file. Crawlers find no rules in it.
func (r *Robots) IsOtherText() bool { return r.file != nil && r.file.IsOtherText() }

var errRulesNotShown = errors.New("the rules are unknown")

var crawlerName = regexp.MustCompile(`^(\*|[\w.-]+(/\S*)?)$`)

// Check judges a target, which is a URL or a path, for the crawler with the given product token.
// It fails if the site turned our bot away from its robots.txt.
func (r *Robots) Check(agent, target string) (RobotsVerdict, error) {
	if !crawlerName.MatchString(agent) {
		return RobotsVerdict{}, fmt.Errorf("the agent %q must be a crawler's name alone, such as GPTBot", agent)
	}
	u, err := r.locate(strings.TrimSpace(target))
	if err != nil {
		return RobotsVerdict{}, err
	}
	if !r.unavailable.IsZero() {
		return RobotsVerdict{Reason: r.unavailable.String()}, nil
	}
	if !r.blocked.IsZero() {
		return RobotsVerdict{}, fmt.Errorf("%w: %w", errRulesNotShown, r.blocked)
	}
	verdict := r.file.For(agent).Check(u)
	reason := verdict.Rule
	switch {
	case r.file.HTML:
		reason = "the file is a web page, which holds no rules"
	case verdict.Line == 0 && r.file.NotPlain:
		reason = "no rule matches, and the file is not plain text; save it as plain UTF-8"
	case verdict.Line == 0 && r.file.Truncated:
		reason = "no rule matches in the first 500 KiB, which is all that crawlers read"
	case verdict.Line == 0:
		reason = "no rule matches"
	}
	return RobotsVerdict{verdict.Allowed, verdict.Line, reason}, nil
}

func (r *Robots) locate(target string) (*url.URL, error) {
	if strings.HasPrefix(target, "/") {
		return weburl.Parse("http://localhost" + target)
	}
	u, err := weburl.Parse(target)
	if err == nil && !strings.Contains(target, "://") && (u.Path == "/" || !strings.Contains(u.Host, ".")) {
		err = fmt.Errorf("the target %q is unclear: begin a path with /, and a URL with https://", target)
	}
	if err == nil && r.origin != nil && u.Host != r.origin.Host {
		err = fmt.Errorf("%s is not on %s, and has a robots.txt of its own", u, r.origin.Host)
	}
	return u, err
}

// IsSiteFailure reports whether an error of [Analyzer.FetchRobots] or [Robots.Check] means that the
// site could not be read, as opposed to a fault in the arguments or the set-up.
func IsSiteFailure(err error) bool {
	kind := fetch.KindOf(err)
	return kind == fetch.Unreachable || kind == fetch.AddressRefused || errors.Is(err, errRulesNotShown)
}
