package analyzer

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/crawl"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render"
)

// The defaults of a crawl.
const (
	DefaultMaxPages = 100
	DefaultDelay    = 2 * time.Second
)

// CrawlOptions adjust a crawl. The zero value works. Screenshot and Expect do not apply.
type CrawlOptions struct {
	Options
	// MaxPages 0 means all of URLs or of From, and else [DefaultMaxPages].
	MaxPages int
	// Delay is the least pause between two pages. Crawl-delay makes it longer, as does a server that slows.
	Delay time.Duration
	// BothDevices also renders each page for a desktop, and reports what the mobile page lacks.
	BothDevices bool
	// URLs, if set, are the pages to read, and no link or sitemap is followed. A path is one on the crawl's URL.
	URLs []string
}

// Crawl analyzes the pages of a site, found through its links and sitemaps. With options.URLs the address may be empty.
// A crawl that ctx ends still returns its report, marked incomplete.
func (a *Analyzer) Crawl(ctx context.Context, address string, options CrawlOptions) (*report.Crawl, error) {
	if options.MaxPages < 0 || options.Delay < 0 || options.BothDevices && (options.NoRender || options.Device == render.Desktop) {
		return nil, errors.New("the limit on pages and the delay cannot be negative, and both devices need the mobile render")
	}
	if address == "" && options.From == "" && len(options.URLs) > 0 {
		address = options.URLs[0]
		if err := options.checkWhoseSite(); err != nil {
			return nil, err
		}
	}
	maxPages := options.MaxPages
	switch {
	case maxPages > 0:
	case len(options.URLs) > 0 || options.From != "":
		maxPages = crawl.MaxAddresses
	default:
		maxPages = DefaultMaxPages
	}
	conduct := tour.Conduct{MaxPages: maxPages, Pause: cmp.Or(options.Delay, DefaultDelay), SlowsDown: true}
	conduct.Limit = time.Duration(min(maxPages, 1_000_000)+20) * (min(conduct.Pause, time.Hour) + DefaultTimeout)
	result := &report.Crawl{Kind: "crawl"}
	err := a.audit(ctx, &result.Audit, address, options.Options, conduct, func(ctx context.Context, t *tour.Tour) error {
		assets := crawl.NewAssets(t.Visit)
		defer assets.Close()
		plan := crawl.Plan{Analyze: func(ctx context.Context, u *url.URL, request fetch.Request) (crawl.Analysis, error) {
			return a.analyzeInCrawl(ctx, t.Visit, assets, u, request, options)
		}}
		if options.MaxPages == 0 && options.From != "" {
			plan.MaxBeyondFiles = 1000
		}
		for _, typed := range options.URLs {
			u, err := locateOn(t.Start, typed)
			if err != nil {
				return err
			}
			plan.Only = append(plan.Only, u)
		}
		return crawl.Run(ctx, t, plan, result)
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// checkWhoseSite keeps what is meant for the user's own site from the one that a list happens to begin with.
func (o CrawlOptions) checkWhoseSite() error {
	origins, sites := map[string]bool{}, map[string]bool{}
	for _, typed := range o.URLs {
		if u, err := weburl.Parse(typed); err == nil {
			origins[weburl.Origin(u)], sites[weburl.Site(u)] = true, true
		}
	}
	const remedy = "give your own site's URL as the command's argument"
	switch {
	case len(o.Header) > 0 && len(origins) > 1:
		return errors.New("the list has several origins, so it does not say which may get --header; " + remedy)
	case o.Owner && len(sites) > 1:
		return errors.New("the list has several sites, so it does not say which --owner means; " + remedy)
	}
	return nil
}

func locateOn(site *url.URL, typed string) (*url.URL, error) {
	if strings.HasPrefix(typed, "/") {
		return weburl.Resolve(site, typed)
	}
	return weburl.Parse(typed)
}

func (a *Analyzer) analyzeInCrawl(ctx context.Context, visit *fetch.Visit, assets http.RoundTripper, u *url.URL, request fetch.Request, options CrawlOptions) (crawl.Analysis, error) {
	facts := &gathered{url: u, bot: a.Bot(), options: Options{Device: options.Device, NoRender: options.NoRender, From: options.From}}
	limited, cancel := context.WithTimeout(ctx, DefaultTimeout)
	defer cancel()
	if err := a.gatherPage(limited, visit, assets, request, facts); err != nil {
		return crawl.Analysis{}, err
	}
	facts.robots = visit.KnownRobots()
	analysis := crawl.Analysis{Report: judge(limited, facts), Response: facts.page, FetchErr: facts.fetchErr, Took: facts.fetchTook, Raw: facts.raw, Rendered: facts.rendered}
	if options.BothDevices && facts.rendered != nil {
		analysis.Desktop = a.renderForDesktop(ctx, assets, *facts)
	}
	return analysis, nil
}

// renderForDesktop shows the bytes that were fetched once more. It returns nil if that fails.
func (a *Analyzer) renderForDesktop(ctx context.Context, transport http.RoundTripper, facts gathered) *page.Document {
	ctx, cancel := context.WithTimeout(ctx, DefaultTimeout)
	defer cancel()
	tab, err := a.openTab(render.Desktop)
	if err != nil {
		return nil
	}
	defer tab.Close()
	facts.render(ctx, transport, tab)
	facts.readRendered()
	return facts.rendered
}
