// Package images finds the pictures that a site may have no right to use, and prepares their replacements.
package images

import (
	"cmp"
	"context"
	"net/url"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/walk"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

const (
	maxAtOnce = 30
	maxFiles  = 10_000
)

// Conduct returns what the audit promises a site.
func Conduct(maxPages int) tour.Conduct {
	return tour.Conduct{MaxPages: maxPages, Pause: 500 * time.Millisecond, Patience: 10 * time.Second, MaxRefusals: 10, Limit: time.Hour}
}

// Folders are the user's pictures, against which the site's are matched.
type Folders struct{ Licensed, Flagged Folder }

// An auditor gathers the pictures of a site.
type auditor struct {
	*tour.Tour
	sheets map[string]*stylesheet
	files  []*file
	byURL  map[string]*file
	// downloads bounds the bytes of whole files that are held at once.
	downloads *semaphore.Weighted
	// gaps counts the stylesheets and pictures that were left out.
	gaps gaps
}

// Found is what an audit gathered.
type Found struct {
	*message.Book
	walk.Result[visited]
	files []*file
	gaps  gaps
}

// visited is what is kept of a page, besides its pictures.
type visited struct {
	outcome              report.Outcome
	reason               string
	status               int
	wasRead, wasCutShort bool
	mayBeWordPress       bool
	content              content
}

// Gather returns what it has read, also with an error.
func Gather(ctx context.Context, t *tour.Tour) (Found, error) {
	a := &auditor{
		Tour: t, sheets: map[string]*stylesheet{}, byURL: map[string]*file{},
		downloads: semaphore.NewWeighted(downloadMemory), gaps: gaps{},
	}
	// A slow site must leave time for the pictures.
	forPages := ctx
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		forPages, cancel = context.WithTimeoutCause(ctx, time.Until(deadline)/3*2, tour.ErrOutOfTime)
		defer cancel()
	}
	pages, err := walk.Run(forPages, t, walk.Plan[visited]{Visit: a.visit, Lists: a.readLists})
	a.inspectAll(ctx)
	return Found{t.Book, pages, a.files, a.gaps}, cmp.Or(err, context.Cause(ctx))
}

// visit gives the walk no text: pages that say the same may still show other pictures.
func (a *auditor) visit(ctx context.Context, u *url.URL, request fetch.Request) (walk.Visit[visited], error) {
	p, err := a.ReadCounted(ctx, u, request)
	if err != nil {
		return walk.Visit[visited]{}, err
	}
	kept := visited{outcome: p.Outcome, reason: p.Reason, status: p.Status, wasRead: p.Document != nil, wasCutShort: p.Truncated}
	kept.mayBeWordPress = mayBeWordPress(p)
	if p.Document != nil {
		a.collect(ctx, p.Document)
		kept.content = contentOf(p.Document)
	}
	return walk.Visit[visited]{Kept: kept, Response: p.Response, Outcome: p.Outcome, FetchErr: p.Err, Served: p.Document}, nil
}

func (a *auditor) readLists(ctx context.Context, first visited, add func(*url.URL) bool) ([]report.Sitemap, error) {
	if first.outcome == report.AddressRefused || first.outcome == report.RobotsUnavailable {
		return nil, nil
	}
	a.Progress("Reading the sitemaps", 0, 0)
	if !first.mayBeWordPress {
		return a.Sitemaps(ctx, a.Start, walk.MaxSitemaps, add)
	}
	files, err := a.Sitemaps(ctx, a.Start, walk.MaxSitemaps, add, wordPressLists...)
	if err != nil {
		return files, err
	}
	return files, a.readPosts(ctx, add)
}
