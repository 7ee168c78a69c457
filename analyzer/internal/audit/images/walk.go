package images

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/unscripted-project/unscripted/analyzer/internal/address"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

const (
	maxSitemaps = 20
	maxQueued   = 50_000
)

// errElsewhere stops a redirect to a page that has been read, or to another site.
var errElsewhere = errors.New("it redirects to a page that is not read here")

// walk reads the first page, which shows where and what the site is, then its lists of pages, then the pages.
func (a *auditor) walk(ctx context.Context) error {
	first, err := a.visit(ctx, a.Start)
	if err != nil {
		return err
	}
	if first.Outcome == report.AddressRefused || first.Outcome == report.RobotsUnavailable {
		return nil
	}
	if err := a.readLists(ctx, first); err != nil {
		return err
	}
	for ; len(a.queue) > 0; a.queue = a.queue[1:] {
		if next := a.queue[0]; !a.visited[address.Key(next)] {
			if _, err := a.visit(ctx, next); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *auditor) readLists(ctx context.Context, first tour.Page) (err error) {
	a.Progress("Reading the sitemaps", 0, 0)
	var guesses []string
	if mayBeWordPress(first) {
		guesses = wordPressLists
	}
	a.result.Sitemaps, err = a.Sitemaps(ctx, a.Start, maxSitemaps, func(u *url.URL) bool {
		if len(a.queue) >= maxQueued/2 {
			return false
		}
		a.enqueue(u, nil)
		return true
	}, guesses...)
	if err != nil || guesses == nil {
		return err
	}
	return a.readPosts(ctx)
}

// enqueue adds a page of the site, once. from is nil for one that a list names.
func (a *auditor) enqueue(u, from *url.URL) {
	key := address.Key(u)
	if !a.OnSite(u) || topic.IsFile(u) || a.queued[key] || a.visited[key] {
		return
	}
	if len(a.queued) == maxQueued {
		a.gaps[fmt.Sprintf("links past the limit of %d addresses, not followed", maxQueued)]++
		return
	}
	if u = address.Cleaned(u); from != nil && a.traps.Catch(u, from) {
		a.gaps["links into calendars, filters or other endless series, not followed"]++
		return
	}
	a.queued[key], a.queue = true, append(a.queue, u)
}

func (a *auditor) visit(ctx context.Context, u *url.URL) (tour.Page, error) {
	isFirst := len(a.visited) == 0
	a.Progress(u.String(), min(len(a.visited), a.MaxPages), min(len(a.visited)+max(len(a.queue), 1), a.MaxPages))
	request := outcome.PageRequest(u)
	request.CheckRedirect = func(to *url.URL) error {
		if a.visited[address.Key(to)] || !isFirst && !a.OnSite(to) {
			return errElsewhere
		}
		return outcome.RefuseSignIn(u)(to)
	}
	p, err := a.Read(ctx, u, request)
	if err != nil {
		return p, err
	}
	a.visited[address.Key(u)], a.visited[address.Key(p.URL)] = true, true
	if isFirst || p.Outcome == report.Analyzed {
		a.result.Outcome, a.result.Reason = p.Outcome, p.Reason
	}
	if p.Document == nil {
		a.noteUnread(u, p)
		return p, nil
	}
	if isFirst {
		a.Start = p.URL
	}
	a.result.PagesRead++
	if p.Truncated {
		a.gaps["pages of which only the first 15 MB were read"]++
	}
	for _, link := range p.Document.Links {
		if !topic.IsPrivate(link) {
			a.enqueue(link.URL, p.URL)
		}
	}
	a.collect(ctx, p.Document)
	return p, nil
}

func (a *auditor) noteUnread(u *url.URL, p tour.Page) {
	const mostNamed = 5
	switch {
	case errors.Is(p.Err, errElsewhere) || p.Outcome == report.NotHTML:
	case p.Outcome == report.Disallowed:
		a.gaps["pages that robots.txt disallows"]++
	default:
		a.gaps["pages that could not be read"]++
		if (p.Outcome == report.Blocked || p.Outcome == report.Unreachable) && len(a.refusals) < mostNamed {
			a.refusals = append(a.refusals, u.String()+": "+p.Reason)
		}
	}
}
