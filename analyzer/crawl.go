package analyzer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"runtime"
	"strings"
	"sync"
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

// MaxParallel is the most pages that a crawl reads at once.
const MaxParallel = 64

// DefaultParallel is one more than the machine's cores, since a page also waits for its site, and at most 8.
func DefaultParallel() int { return min(runtime.GOMAXPROCS(0)+1, 8) }

// CrawlOptions adjust a crawl. The zero value works. Screenshot adds a picture of each of the largest templates.
type CrawlOptions struct {
	Options
	// MaxPages 0 means all of URLs or of From, and else [DefaultMaxPages].
	MaxPages int
	// Delay is the least pause between two pages. Crawl-delay makes it longer, as does a server that slows.
	// 0 means none on an owned site, and else [DefaultDelay].
	Delay time.Duration
	// Parallel is how many pages of an owned site or a folder are read at once. 0 means one if there is a Delay
	// of a millisecond or more, and else [DefaultParallel].
	Parallel int
	// PageTimeout bounds the analysis of each page. 0 means [DefaultTimeout].
	PageTimeout time.Duration
	// BothDevices also renders each page for a desktop, and reports what the mobile page lacks.
	BothDevices bool
	// URLs, if set, are the pages to read, and no link or sitemap is followed. A path is one on the crawl's URL.
	URLs []string
	// KeepText keeps every page's text, for [Ask]. Without it, only a crawl with up to 10 MB of text does.
	KeepText bool
	// Journal, if set, is gone on from, and gets each further page.
	Journal Journal
	// ExpectKey stands for ExpectOn in the journal, and must change when its answers do.
	ExpectKey string
}

// Crawl analyzes the pages of a site, found through its links and sitemaps. With options.URLs the address may be empty.
// A crawl that ctx ends still returns its report, marked incomplete.
func (a *Analyzer) Crawl(ctx context.Context, address string, options CrawlOptions) (*report.Crawl, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	if address == "" && options.From == "" && len(options.URLs) > 0 {
		address = options.URLs[0]
		if err := options.checkWhoseSite(); err != nil {
			return nil, err
		}
	}
	return audit(ctx, a, address, options.Options, options.conduct(), func(ctx context.Context, t *tour.Tour) (*report.Crawl, error) {
		plan, err := options.plan(t.Start)
		if err == nil {
			plan.Journal, err = options.openJournal(ctx, t.Start, a.Bot())
		}
		if err != nil {
			return &report.Crawl{}, err
		}
		assets, sourceMaps := crawl.NewAssets(t.Visit), gather.NewSourceMaps(t.Visit)
		defer assets.Close()
		openTab, closeTabs := a.tabSeries(plan.Parallel, options.BothDevices)
		defer closeTabs()
		var sampler crawl.Sampler
		plan.Analyze = func(ctx context.Context, u *url.URL, request fetch.Request) (crawl.Analysis, error) {
			job := a.jobFor(u, t.Visit, Options{Device: options.Device, NoRender: options.NoRender, From: options.From})
			job.Request, job.Transport, job.SourceMaps, job.OpenTab, job.WithRelated = request, assets, sourceMaps, openTab, false
			job.Screenshot = options.Screenshot && sampler.Takes(u)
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

func (o CrawlOptions) check() error {
	lacksMobile := o.NoRender || o.Device == render.Desktop
	switch {
	case o.MaxPages < 0 || o.Delay < 0 || o.PageTimeout < 0:
		return errors.New("the limit on pages, the delay and the time for a page cannot be negative")
	case o.BothDevices && lacksMobile:
		return errors.New("both devices need the mobile render")
	case o.Parallel < 0 || o.Parallel > MaxParallel:
		return fmt.Errorf("--parallel must be from 1 to %d", MaxParallel)
	case o.Parallel > 1 && !o.Owner && o.From == "":
		return errors.New("--parallel is for a site of your own, and needs --owner or --from")
	}
	return nil
}

func (o CrawlOptions) maxPages() int {
	if len(o.URLs) > 0 || o.From != "" {
		return cmp.Or(o.MaxPages, walk.MaxAddresses)
	}
	return cmp.Or(o.MaxPages, DefaultMaxPages)
}

func (o CrawlOptions) parallel() int {
	if o.From == "" && (!o.Owner || o.Delay >= time.Millisecond) {
		return cmp.Or(o.Parallel, 1)
	}
	return cmp.Or(o.Parallel, DefaultParallel())
}

func (o CrawlOptions) pageTimeout() time.Duration { return cmp.Or(o.PageTimeout, DefaultTimeout) }

func (o CrawlOptions) conduct() tour.Conduct {
	conduct := tour.Conduct{
		MaxPages: o.maxPages(), Pause: cmp.Or(o.Delay, DefaultDelay), SlowsDown: true, OwnParallel: o.parallel(), OwnPause: o.Delay,
	}
	conduct.Limit = time.Duration(min(conduct.MaxPages, 1_000_000)+20) * (min(conduct.Pause, time.Hour) + min(o.pageTimeout(), time.Hour))
	return conduct
}

// tabSeries opens the tabs of one crawl. No browser is looked for until one is needed.
func (a *Analyzer) tabSeries(parallel int, bothDevices bool) (open func(device string) (gather.Tab, error), closeAll func()) {
	if bothDevices {
		parallel *= 2
	}
	closeSeries := func() {}
	series := sync.OnceValues(func() (*render.Series, error) {
		pool, err := a.pool()
		if err != nil {
			return nil, err
		}
		started := pool.Series(parallel)
		closeSeries = started.Close
		return started, nil
	})
	open = func(device string) (gather.Tab, error) {
		tabs, err := series()
		if err != nil {
			return nil, err
		}
		return tabs.Open(render.Visitor{Device: render.Device(device), UserAgent: a.client.UserAgent}), nil
	}
	return open, func() { closeSeries() }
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
	plan.Parallel, plan.KeepText = o.parallel(), o.KeepText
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
	limited, cancel := context.WithTimeout(ctx, options.pageTimeout())
	defer cancel()
	gathered, err := gather.Page(limited, job)
	if err != nil {
		return crawl.Analysis{}, err
	}
	gathered.Expect = options.expected(gathered.Page)
	analysis := crawl.Analysis{Result: gathered, Verdicts: judgePage(limited, job, gathered)}
	if options.BothDevices && gathered.Shown != nil {
		limited, cancel := context.WithTimeout(ctx, options.pageTimeout())
		defer cancel()
		analysis.Desktop = gather.RenderAgain(limited, job, gathered.Response, string(render.Desktop))
	}
	return analysis, nil
}
