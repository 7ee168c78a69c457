package walk

import (
	"context"
	"errors"
	"net/url"
	"sync"

	"github.com/unscripted-project/unscripted/analyzer/internal/address"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// errElsewhere stops a redirect to a page that has been read, or to another site.
var errElsewhere = errors.New("it redirects to a page that is not read here")

// A task is the visit of one page. Its record and error are set when done is closed.
type task[T any] struct {
	node    *Node
	request fetch.Request
	done    chan struct{}
	record  *record[T]
	err     error
}

// readAll visits the queued pages side by side. It takes in their results in the order in which they began,
// so that the same site gives the same walk, however long each page takes.
func (w *walker[T]) readAll(ctx context.Context) (err error) {
	// The window lets the others go on while one page is slow.
	window := 1
	if w.plan.Parallel > 1 {
		window = 4 * w.plan.Parallel
	}
	visiting, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	work := make(chan *task[T], window)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer close(work)
	for range max(1, w.plan.Parallel) {
		workers.Go(func() {
			for t := range work {
				w.perform(visiting, t)
			}
		})
	}
	for begun := []*task[T](nil); ; begun = begun[1:] {
		for err == nil && len(begun) < window {
			n := w.nextPage(ctx, len(begun) == 0)
			if n == nil {
				break
			}
			var t *task[T]
			t, err = w.begin(ctx, n)
			if err == nil {
				begun = append(begun, t)
				work <- t
			}
		}
		if len(begun) == 0 {
			return err
		}
		<-begun[0].done
		if failure := w.finish(begun[0]); failure != nil {
			stop(failure)
			err = context.Cause(visiting)
		}
	}
}

// nextPage returns nil if there is none for now. Links come before a folder's files, so that a file is read at the
// address by which the site knows it.
func (w *walker[T]) nextPage(ctx context.Context, isIdle bool) *Node {
	for {
		n := w.frontier.next()
		if n == nil && (isIdle || w.files.hasBegun) {
			n = w.files.next(w.frontier)
		}
		if n == nil || !w.passOver(ctx, n) {
			return n
		}
		n.taken = true
	}
}

func (w *walker[T]) begin(ctx context.Context, n *Node) (*task[T], error) {
	if err := w.Count(ctx, n.URL); err != nil {
		return nil, err
	}
	n.taken = true
	return &task[T]{node: n, request: w.requestFor(n), done: make(chan struct{})}, nil
}

// perform may run beside the walk, and touches none of its state.
func (w *walker[T]) perform(ctx context.Context, t *task[T]) {
	defer close(t.done)
	t.record = w.plan.Journal.recall(t.node.URL)
	if t.record != nil {
		w.recalled.Add(1)
		return
	}
	t.err = context.Cause(ctx)
	if t.err != nil {
		return
	}
	v, err := w.plan.Visit(ctx, t.node.URL, t.request)
	if err != nil {
		t.err = err
		return
	}
	t.record = recordOf(v)
	w.Add(v.Messages)
	// What may be different next time is asked for again then.
	gotNoAnswer := !t.record.IsElsewhere && (v.Response.Status == 0 || v.Response.Status >= 500 || v.Outcome == report.Unreachable)
	if !gotNoAnswer && !fetch.IsOverloaded(v.Response.Status) {
		t.err = w.plan.Journal.keep(ctx, t.node.URL, t.record, v.Messages)
	}
}

// finish takes in a page that was read. One that was not is left unread.
func (w *walker[T]) finish(t *task[T]) error {
	if t.record == nil {
		t.node.taken = false
		return t.err
	}
	w.takeIn(t.node, t.record)
	known := max(len(w.frontier.nodes), w.files.count)
	w.Progress(t.node.URL.String(), len(w.pages), min(w.MaxPages, known))
	return t.err
}

// requestFor keeps a redirect from fetching a page again, or from leaving the site. The first page may move anywhere.
func (w *walker[T]) requestFor(n *Node) fetch.Request {
	request := outcome.PageRequest(n.URL)
	refuseSignIn := request.CheckRedirect
	staysOnSite := w.plan.Only == nil && len(w.pages) > 0
	request.CheckRedirect = func(to *url.URL) error {
		_, isRead := w.read.Load(address.Key(to))
		if isRead || staysOnSite && (!w.OnSite(to) || !w.Covers(to) || w.CheckBounds(to) != nil) {
			return errElsewhere
		}
		return refuseSignIn(to)
	}
	return request
}
