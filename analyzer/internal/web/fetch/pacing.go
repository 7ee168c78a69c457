package fetch

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// Pacing is what a visit promises for each of its requests, robots.txt, redirects and retries included.
// The zero value promises nothing, as a page's own requests need.
type Pacing struct {
	// Gap, if set, sends a host one request at a time, and each this long after the one before was answered.
	Gap time.Duration
	// Patience bounds one request with its body, not counting the wait for its turn.
	Patience time.Duration
	// ShunOverloaded sends nothing more to a host that has answered 429 or 503.
	ShunOverloaded bool
	// RobotsBytes, if set, reads less of a robots.txt than the standard asks for.
	RobotsBytes int64
}

// A pacer keeps the pacing of one visit.
type pacer struct {
	Pacing
	mu    sync.Mutex
	hosts map[string]*pacedHost
}

type pacedHost struct {
	// turn is held from before a request until its body is closed. It guards next.
	turn chan struct{}
	next time.Time
	// overloaded is the status with which the host asked for fewer requests, under the pacer's lock.
	overloaded int
}

func (p *pacer) host(name string) (host *pacedHost, overloaded int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.hosts[name] == nil {
		p.hosts[name] = &pacedHost{turn: make(chan struct{}, 1)}
	}
	return p.hosts[name], p.hosts[name].overloaded
}

// pace must stand above the signer, since a signature does not outlast a wait.
func (p *pacer) pace(next http.RoundTripper) http.RoundTripper {
	if p.Pacing == (Pacing{}) {
		return next
	}
	return sender(func(req *http.Request) (*http.Response, error) {
		host, leave, err := p.awaitTurn(req.Context(), req.URL.Hostname())
		if err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(req.Context(), cmp.Or(p.Patience, time.Hour))
		end := sync.OnceFunc(func() {
			cancel()
			leave()
		})
		resp, err := next.RoundTrip(req.WithContext(ctx))
		if p.Gap > 0 {
			host.next = time.Now().Add(p.Gap)
		}
		if err != nil {
			end()
			return nil, err
		}
		if p.ShunOverloaded && IsOverloaded(resp.StatusCode) {
			p.mu.Lock()
			host.overloaded = resp.StatusCode
			p.mu.Unlock()
		}
		resp.Body = closingWith{resp.Body, end}
		return resp, nil
	})
}

func (p *pacer) awaitTurn(ctx context.Context, name string) (host *pacedHost, leave func(), err error) {
	host, _ = p.host(name)
	leave = func() {}
	if p.Gap > 0 {
		select {
		case host.turn <- struct{}{}:
			leave = func() { <-host.turn }
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
	}
	if _, status := p.host(name); status != 0 {
		err = NewError(Overloaded, message.New("fetch.overloaded", "{host} answered {status} earlier, so nothing more was sent to it").
			Text("host", name).Text("status", phrase.Status(status)))
	} else if p.Gap > 0 {
		err = SleepUntil(ctx, host.next)
	}
	if err != nil {
		leave()
	}
	return host, leave, err
}

// IsOverloaded reports whether a status asks for fewer requests.
func IsOverloaded(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable
}

// SleepUntil returns ctx's error if that ends first.
func SleepUntil(ctx context.Context, t time.Time) error {
	select {
	case <-time.After(time.Until(t)):
	case <-ctx.Done():
	}
	return ctx.Err()
}

type closingWith struct {
	io.ReadCloser
	end func()
}

func (c closingWith) Close() error {
	defer c.end()
	return c.ReadCloser.Close()
}
