package links

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

const (
	// ownBytes is enough of a page to tell it from an error page, and foreignBytes to recognise a bot wall.
	ownBytes, foreignBytes = 2_000_000, 100_000
	// longestForeignDelay keeps one other site from holding up the report.
	longestForeignDelay = 30 * time.Second
)

// Check reads more of the site's pages for their links, and then checks what is left. After an error, the results so far stand.
func (c *Checker) Check(ctx context.Context) error {
	if err := c.readOn(ctx); err != nil {
		return err
	}
	own, others := c.plan(ctx)

	// Each worker has one request open at a time. The tour is not for concurrent use, so the site itself has one worker.
	var workers sync.WaitGroup
	var err error
	slots := make(chan struct{}, maxHosts)
	start := func(work func()) {
		slots <- struct{}{}
		workers.Go(func() {
			defer func() { <-slots }()
			work()
		})
	}
	start(func() { err = c.checkOwn(ctx, own) })
	for _, targets := range others {
		start(func() { c.checkForeign(ctx, targets) })
	}
	workers.Wait()
	for _, shunned := range c.shunned {
		err = cmp.Or(err, shunned)
	}
	return cmp.Or(err, context.Cause(ctx))
}

// readOn goes breadth first, since c.linked grows as it is read.
func (c *Checker) readOn(ctx context.Context) error {
	for i := 0; i < len(c.linked) && c.more < maxMorePages && c.reads < maxReads; i++ {
		to := c.linked[i]
		if to.Status != "" || !c.tour.OnSite(to.url) || topic.IsFile(to.url) || c.refuse(ctx, to) {
			continue
		}
		c.tour.Progress("Reading "+to.URL, c.more, maxMorePages)
		if _, err := c.ReadMore(ctx, to.url); err != nil {
			return err
		}
	}
	return nil
}

// refuse settles a link of the site that may not be requested, so that it uses up no limit.
func (c *Checker) refuse(ctx context.Context, to *target) bool {
	err := cmp.Or(c.shunned[to.url.Hostname()], c.tour.Permit(ctx, to.url))
	if err == nil || ctx.Err() != nil {
		return false
	}
	c.record(to, nil, err, true)
	return true
}

// plan returns the links that are within the limit: the site's own, and the others by their site.
func (c *Checker) plan(ctx context.Context) (own []*target, others [][]*target) {
	c.done = c.checks
	index := map[string]int{}
	for _, to := range c.linked {
		switch {
		case to.Status != "":
		case c.checks >= maxChecks:
			to.Status, to.Reason = report.LinkSkipped, c.tour.Say(message.New("links.limit", "the limit on links was reached"))
			c.unchecked = true
		case !c.tour.OnSite(to.url):
			site := weburl.Site(to.url)
			if _, known := index[site]; !known {
				index[site], others = len(others), append(others, nil)
			}
			others[index[site]] = append(others[index[site]], to)
			c.checks++
		case !c.refuse(ctx, to):
			own = append(own, to)
			c.checks++
		}
	}
	return own, others
}

func (c *Checker) announce(to *target) {
	c.progress.Lock()
	defer c.progress.Unlock()
	c.tour.Progress("Checking "+to.URL, c.done, c.checks)
	c.done++
}

func (c *Checker) checkOwn(ctx context.Context, targets []*target) error {
	for _, to := range targets {
		c.announce(to)
		p, err := c.get(ctx, to.url, ownBytes)
		if err != nil {
			return err
		}
		c.settle(to, p)
	}
	return c.probeDirectories(ctx)
}

// checkForeign checks the links to one other site, Crawl-delay apart.
func (c *Checker) checkForeign(ctx context.Context, targets []*target) {
	var last time.Time
	for _, to := range targets {
		if ctx.Err() != nil {
			return
		}
		c.announce(to)
		var resp *evidence.Response
		err := c.tour.Permit(ctx, to.url)
		if delay := c.tour.CrawlDelay(to.url); err == nil && delay > longestForeignDelay && !last.IsZero() {
			err = message.New("links.slow-site", "{host} asks for {n|# second|# seconds} between requests, so only one link to it was checked").
				Text("host", to.url.Host).Int("n", int(delay.Seconds()))
		} else if err == nil && fetch.SleepUntil(ctx, last.Add(delay)) == nil {
			resp, err = c.tour.Get(ctx, to.url, request(to.url, foreignBytes))
			last = time.Now()
		}
		if ctx.Err() == nil {
			c.record(to, resp, err, false)
		}
	}
}
