package analyzer

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/crawl"
	"github.com/unscripted-project/unscripted/analyzer/internal/audit/walk"
	"github.com/unscripted-project/unscripted/analyzer/internal/gather"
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

// CrawlOptions adjust a crawl. The zero value works. Screenshot does not apply.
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
	// Journal, if set, is gone on from, and gets each further page.
	Journal Journal
}

// Crawl analyzes the pages of a site, found through its links and sitemaps. With options.URLs the address may be empty.
// A crawl that ctx ends still returns its report, marked incomplete.
func (a *Analyzer) Crawl(ctx context.Context, address string, options CrawlOptions) (*report.Crawl, error) {
	lacksMobile := options.NoRender || options.Device == render.Desktop
	if options.MaxPages < 0 || options.Delay < 0 || options.BothDevices && lacksMobile {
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
		maxPages = walk.MaxAddresses
	default:
		maxPages = DefaultMaxPages
	}
	conduct := tour.Conduct{MaxPages: maxPages, Pause: cmp.Or(options.Delay, DefaultDelay), SlowsDown: true}
	conduct.Limit = time.Duration(min(maxPages, 1_000_000)+20) * (min(conduct.Pause, time.Hour) + DefaultTimeout)
	return audit(ctx, a, address, options.Options, conduct, func(ctx context.Context, t *tour.Tour) (*report.Crawl, error) {
		assets, sourceMaps := crawl.NewAssets(t.Visit), gather.NewSourceMaps(t.Visit)
		defer assets.Close()
		plan, err := options.plan(t.Start)
		if err != nil {
			return &report.Crawl{}, err
		}
		plan.Analyze = func(ctx context.Context, u *url.URL, request fetch.Request) (crawl.Analysis, error) {
			job := a.jobFor(u, t.Visit, Options{Device: options.Device, NoRender: options.NoRender, From: options.From})
			job.Request, job.Transport, job.SourceMaps, job.WithRelated = request, assets, sourceMaps, false
			return analyzeInCrawl(ctx, job, options)
		}
		found, err := crawl.Gather(ctx, t, plan)
		concluding, cancel := tour.WithGrace(ctx)
		defer cancel()
		result := crawl.Conclude(concluding, found)
		result.Device = options.device()
		return result, err
	})
}

// CrawlFindingIDs returns the id of every finding that a crawl's report can have.
func CrawlFindingIDs() []string { return append(FindingIDs(), crawl.FindingIDs()...) }

// device names the screens as a report does.
func (o CrawlOptions) device() string {
	switch {
	case o.NoRender:
		return ""
	case o.BothDevices:
		return "both"
	}
	return string(cmp.Or(o.Device, render.Mobile))
}

func (o CrawlOptions) plan(site *url.URL) (plan crawl.Plan, _ error) {
	if o.MaxPages == 0 && o.From != "" && len(o.URLs) == 0 {
		plan.MaxBeyondFiles = 1000
	}
	for _, typed := range o.URLs {
		u, err := locateOn(site, typed)
		if err != nil {
			return plan, err
		}
		plan.Only = append(plan.Only, u)
	}
	return plan, nil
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

func analyzeInCrawl(ctx context.Context, job gather.Job, options CrawlOptions) (crawl.Analysis, error) {
	limited, cancel := context.WithTimeout(ctx, DefaultTimeout)
	defer cancel()
	gathered, err := gather.Page(limited, job)
	if err != nil {
		return crawl.Analysis{}, err
	}
	gathered.Expect = options.expected(gathered.Page)
	analysis := crawl.Analysis{Result: gathered, Verdicts: judgePage(limited, job, gathered)}
	if options.BothDevices && gathered.Shown != nil {
		limited, cancel := context.WithTimeout(ctx, DefaultTimeout)
		defer cancel()
		analysis.Desktop = gather.RenderAgain(limited, job, gathered.Response, string(render.Desktop))
	}
	return analysis, nil
}
