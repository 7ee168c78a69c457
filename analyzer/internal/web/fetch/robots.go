package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/robots"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

const (
	robotsTimeout   = 5 * time.Second
	robotsRedirects = 5
)

// A binding is a set of rules that the bot obeys, and the name under which it does.
type binding struct {
	robots.Rules
	name string
}

type pendingRobots struct {
	done chan struct{}
	evidence.Robots
	ours []binding
	err  error
}

// Robots returns the robots.txt of u's origin.
func (v *Visit) Robots(ctx context.Context, u *url.URL) (*robots.File, error) {
	entry, err := v.awaitRobots(ctx, u)
	if err != nil {
		return nil, err
	}
	return entry.File, nil
}

// KnownRobots returns, by origin, the answers that have come so far.
func (v *Visit) KnownRobots() map[string]evidence.Robots {
	known := map[string]evidence.Robots{}
	for origin, entry := range v.answered() {
		known[origin] = entry.Robots
	}
	return known
}

func (v *Visit) answered() map[string]*pendingRobots {
	v.mu.Lock()
	defer v.mu.Unlock()
	answered := map[string]*pendingRobots{}
	for origin, entry := range v.robots {
		select {
		case <-entry.done:
			answered[origin] = entry
		default:
		}
	}
	return answered
}

// CrawlDelay returns the longest pause between pages that any origin of u's site has asked of the bot so far.
func (v *Visit) CrawlDelay(u *url.URL) (delay time.Duration) {
	for origin, entry := range v.answered() {
		for _, rules := range entry.ours {
			if weburl.OnSite(u, origin) {
				delay = max(delay, rules.Delay)
			}
		}
	}
	return delay
}

// Permit returns the error with which robots.txt would refuse a request for u.
func (v *Visit) Permit(ctx context.Context, u *url.URL) error {
	entry, err := v.awaitRobots(ctx, u)
	if err != nil {
		return err
	}
	for _, rules := range entry.ours {
		if verdict := rules.Check(u); !verdict.Allowed {
			reason := message.New("fetch.disallowed", "{file} disallows {path} on line {line} ({rule}); if the site is yours, use --owner")
			if rules.Named {
				reason = message.New("fetch.disallowed-by-name",
					"{file} disallows {path} on line {line} ({rule}); the rule names {bot}, so no flag overrides it").Text("bot", rules.name)
			}
			return NewError(Disallowed, reason.Text("file", weburl.Origin(u)+"/robots.txt").Text("path", u.RequestURI()).
				Int("line", verdict.Line).Text("rule", verdict.Rule))
		}
	}
	return nil
}

// HasRefused reports whether a robots.txt that has been read refuses u. It waits for none.
func (v *Visit) HasRefused(u *url.URL) bool {
	entry := v.answered()[weburl.Origin(u)]
	return entry != nil && slices.ContainsFunc(entry.ours, func(rules binding) bool { return !rules.Check(u).Allowed })
}

func (v *Visit) awaitRobots(ctx context.Context, u *url.URL) (*pendingRobots, error) {
	v.mu.Lock()
	entry, started := v.robots[weburl.Origin(u)]
	if !started {
		entry = &pendingRobots{done: make(chan struct{})}
		v.robots[weburl.Origin(u)] = entry
	}
	v.mu.Unlock()
	if !started {
		go func() {
			defer close(entry.done)
			entry.Robots, entry.err = v.readRobots(&url.URL{Scheme: u.Scheme, Host: u.Host, Path: "/robots.txt"})
			if kind := KindOf(entry.err); (kind == RobotsUnavailable || kind == Unreachable) && sameSite(v.access.ActsFor, u) {
				entry.File, entry.err = &robots.File{}, nil
			}
			if entry.err == nil {
				entry.ours = v.bindings(entry.File, u)
			}
			if v.access.CrawlDelayRead != nil && slices.ContainsFunc(entry.ours, func(rules binding) bool { return rules.Delay > 0 }) {
				v.access.CrawlDelayRead(weburl.Origin(u))
			}
		}()
	}
	select {
	case <-entry.done:
		return entry, entry.err
	case <-ctx.Done():
		return nil, NewError(RobotsUnavailable, message.New("fetch.robots-timeout", "{file} did not answer in time").
			Text("file", weburl.Origin(u)+"/robots.txt"))
	}
}

// bindings returns every group that names the bot, or else the one for everyone, which an owner may waive.
func (v *Visit) bindings(file *robots.File, u *url.URL) (named []binding) {
	for _, name := range v.client.Names {
		if rules := file.For(name); rules.Named {
			named = append(named, binding{rules, name})
		}
	}
	if named != nil || sameSite(v.ownedSite(), u) || sameSite(v.access.ActsFor, u) {
		return named
	}
	return []binding{{Rules: file.For("")}}
}

func sameSite(granted, u *url.URL) bool {
	return granted != nil && weburl.Site(granted) == weburl.Site(u)
}

// readRobots follows RFC 9309, 2.3.1: a 4xx means no rules, and no answer means keep out.
func (v *Visit) readRobots(u *url.URL) (evidence.Robots, error) {
	ctx, cancel := context.WithTimeout(v.ctx, robotsTimeout)
	defer cancel()
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})

	resp, err := follow(ctx, v.send, u, Request{
		Accept: "text/plain,*/*", MaxBytes: cmp.Or(v.access.RobotsBytes, robots.MaxSize+1), MaxRedirects: robotsRedirects,
	})
	failed, _ := errors.AsType[*Error](err)
	switch {
	case failed != nil && failed.Kind == NotRecorded:
		return evidence.Robots{File: &robots.File{}, IsUnseen: true}, nil
	case failed != nil && failed.Kind == BadRedirect:
		return evidence.Robots{File: &robots.File{}, Status: resp.Status}, nil
	case failed != nil && (!connected.Load() || slices.Contains([]Kind{ProxyFailed, Disallowed, Overloaded}, failed.Kind)):
		return evidence.Robots{}, failed
	case err != nil:
		return evidence.Robots{}, NewError(RobotsUnavailable, message.New("fetch.robots-unreadable",
			"{file} could not be read ({reason}), and until it can, nothing on that host may be").
			Text("file", u.String()).Part("reason", message.OfError(err)))
	case resp.Status >= http.StatusInternalServerError || resp.Status == http.StatusTooManyRequests:
		return evidence.Robots{Status: resp.Status}, NewError(RobotsUnavailable, message.New("fetch.robots-error",
			"{file} answered {status}, which tells crawlers to read nothing on that host").
			Text("file", u.String()).Text("status", resp.StatusText()))
	case resp.Status >= http.StatusMultipleChoices:
		return evidence.Robots{File: &robots.File{}, Status: resp.Status, Other: resp}, nil
	}
	if resp.Truncated && v.access.RobotsBytes > 0 {
		resp.Body = resp.Body[:bytes.LastIndexAny(resp.Body, "\r\n")+1] // half a rule would match more than its author meant
	}
	answer := evidence.Robots{File: robots.Parse(resp.Body), Status: resp.Status}
	if answer.HTML || strings.Contains(resp.Header.Get("Content-Type"), "html") {
		answer.Other = resp
	}
	return answer, nil
}
