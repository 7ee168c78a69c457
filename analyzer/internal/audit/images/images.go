// Package images finds the pictures that a site may have no right to use, and prepares their replacements.
package images

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/unscripted-project/unscripted/analyzer/internal/address"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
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

type auditor struct {
	*tour.Tour
	result *report.Images

	queue  []*url.URL
	queued map[string]bool
	// visited holds the keys of the pages that have been requested, or reached by a redirect.
	visited map[string]bool
	traps   *address.Traps
	sheets  map[string]*stylesheet

	files []*file
	byURL map[string]*file
	// downloads bounds the bytes of whole files that are held at once.
	downloads *semaphore.Weighted

	// refusals holds the first few pages that refused the bot, each with its answer.
	refusals []string
	// gaps counts what was left out, by the words that say so.
	gaps map[string]int
}

// Run fills in the result, also when it returns an error.
func Run(ctx context.Context, t *tour.Tour, folders Folders, result *report.Images) error {
	a := &auditor{
		Tour: t, result: result, queued: map[string]bool{}, visited: map[string]bool{}, traps: address.NewTraps(),
		sheets: map[string]*stylesheet{}, byURL: map[string]*file{}, downloads: semaphore.NewWeighted(downloadMemory), gaps: map[string]int{},
	}
	defer a.conclude(folders)

	// A slow site must leave time for the pictures.
	forPages := ctx
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		forPages, cancel = context.WithTimeoutCause(ctx, time.Until(deadline)/3*2, tour.ErrOutOfTime)
		defer cancel()
	}
	err := a.walk(forPages)
	if errors.Is(err, tour.ErrNoMorePages) {
		a.gaps[fmt.Sprintf("pages found and not read, past the limit of %d", t.MaxPages)], err = len(a.queue), nil
	}
	a.inspectAll(ctx)
	if err != nil {
		return err
	}
	return context.Cause(ctx)
}
