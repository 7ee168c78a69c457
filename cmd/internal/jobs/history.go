package jobs

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"reflect"
	"time"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// List returns the owner's analyses, newest first and with their summaries. With an address, they are the history of its page.
func (q *Queue) List(ctx context.Context, owner, address string, filter store.Filter, limit int) ([]store.Analysis, error) {
	if address != "" {
		url, site, err := analyzer.Locate(address)
		if err != nil {
			return nil, InvalidError{err}
		}
		if err := q.fileEarlierAnalyses(ctx, owner, site); err != nil {
			return nil, err
		}
		filter.Page = analyzer.PageKey(url)
	}
	found, err := q.Analyses(ctx, owner, filter, limit)
	for i := range found {
		if err == nil && found[i].State == store.Done && found[i].Summary == nil {
			err = q.file(ctx, &found[i])
		}
	}
	return found, err
}

// fileEarlierAnalyses puts those that an earlier release stored into their histories: all of the site's, and a batch of the others.
// Reading every report at the upgrade would keep a large service from starting.
func (q *Queue) fileEarlierAnalyses(ctx context.Context, owner, site string) error {
	const batch = 50
	for {
		found, err := q.AnalysesWithoutPage(ctx, owner, site, batch)
		for i := range found {
			if err == nil {
				err = q.file(ctx, &found[i])
			}
		}
		if err != nil || len(found) < batch || found[batch-1].Site != site {
			return err
		}
	}
}

func (q *Queue) file(ctx context.Context, a *store.Analysis) error {
	a.Page = analyzer.PageKey(a.URL)
	if a.State == store.Done {
		stored, err := q.Report(ctx, *a)
		if unlessGone(err) != nil {
			return err
		}
		// A report that cannot be read must not keep the others from being listed.
		if document, err := report.Read(bytes.NewReader(stored)); err == nil {
			summarize(a, document)
		}
	}
	return q.SaveSummary(ctx, *a)
}

// SubmitOnce is [Queue.Submit] for a form, which a double click sends twice. The token is that of one showing of the form, or "".
// It returns an equal analysis that has not ended, or that the same form has just asked for.
func (q *Queue) SubmitOnce(ctx context.Context, owner string, request store.Request, token string) (store.Analysis, error) {
	const longestDoubleClick = 5 * time.Second
	wanted, err := newAnalysis(owner, request)
	if err != nil {
		return wanted, err
	}
	recent, err := q.Analyses(ctx, owner, store.Filter{Page: wanted.Page, Kind: wanted.Kind}, 10)
	if err != nil {
		return wanted, err
	}
	for _, a := range recent {
		if !a.HasEnded() && reflect.DeepEqual(a.Request, wanted.Request) {
			return a, nil
		}
	}
	// Two requests that arrive together make the same key, so the database takes only one.
	asked, _ := json.Marshal(wanted.Request)
	key := "form " + token + string(asked)
	earlier, err := q.AnalysisByKey(ctx, owner, key)
	isDoubleClick := err == nil && time.Since(earlier.CreatedAt) < longestDoubleClick && (token != "" || !earlier.HasEnded())
	if isDoubleClick {
		return earlier, nil
	}
	if err == nil && len(recent) > 0 {
		key += recent[0].ID
	}
	return q.Submit(ctx, owner, request, key)
}
