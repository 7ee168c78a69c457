package render

import (
	"context"
	"embed"
	"fmt"
	"net/http"
	"os"
	"sync"
	"sync/atomic"

	"github.com/unscripted-project/unscripted/render/internal/confine"
)

// pagesPerProcess bounds what a browser can leak.
const pagesPerProcess = 100

// Config chooses and sets up the browser. The zero value works.
type Config struct {
	// Chromium is the browser's path. When it is empty, PATH and the usual places are searched.
	Chromium string
	// NoSandbox turns Chromium's sandbox off. It is always off for root, whom it refuses.
	// On Linux the browser is then confined, and the calling process can no longer be traced or dump core.
	NoSandbox bool
	Clock     Clock
	// Size is how many browsers are kept warm between pages. With none, each page has a process of its own.
	Size int
}

// A Pool opens tabs, one at a time in each browser process. It is safe for concurrent use.
// It never makes a caller wait: when no browser is free, it starts another.
type Pool struct {
	chromium string
	sandbox  bool
	// jail takes the sandbox's place. It is nil with the sandbox, and where the system has none.
	jail *confine.Jail
	// allPaces are tried in order, until one does not stall. lacksFrames reports that the browser has turned out not to have the driven one.
	allPaces    []pace
	lacksFrames atomic.Bool
	size        int

	mu sync.Mutex
	// idle holds the browsers whose next tab is open or being opened, the longest waiting first.
	idle   []*browser
	closed bool
}

// New finds the browser. It starts nothing.
func New(config Config) (*Pool, error) {
	chromium, err := findChromium(config.Chromium)
	if err != nil {
		return nil, err
	}
	p := &Pool{size: config.Size, chromium: chromium, sandbox: !config.NoSandbox && os.Geteuid() != 0, allPaces: []pace{skipping, unhurried}}
	if !p.sandbox && confine.Supported {
		p.jail = confine.New(chromium)
	}
	switch config.Clock {
	case RealClock:
	case AutoClock, "":
		if canDrive(chromium) {
			p.allPaces = []pace{driven, skipping, unhurried}
		}
	case DrivenClock:
		if !canDrive(chromium) {
			return nil, fmt.Errorf("the driven clock needs the headless shell on Linux, not %s; use --clock real", chromium)
		}
		p.allPaces = []pace{driven}
	default:
		return nil, fmt.Errorf("unknown clock %q", config.Clock)
	}
	return p, nil
}

func (p *Pool) paces() []pace {
	if p.lacksFrames.Load() {
		return p.allPaces[1:]
	}
	return p.allPaces
}

// Sandboxed reports whether pages run inside Chromium's sandbox.
func (p *Pool) Sandboxed() bool { return p.sandbox }

// Chromium returns the browser's path.
func (p *Pool) Chromium() string { return p.chromium }

// Check renders an empty page, to show that the browser works, and returns the clock that it ran on.
// If the pool keeps browsers, one is warm afterwards.
func (p *Pool) Check(ctx context.Context) (Clock, error) {
	tab := p.Open(Visitor{})
	defer tab.Close()
	result, err := tab.Render(ctx, Page{
		URL: "http://localhost/", Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte("<!doctype html>"),
		Transport: http.NewFileTransportFS(embed.FS{}),
	})
	if err != nil {
		return "", err
	}
	return Clock(result.Clock), nil
}

// Open returns at once. If no browser is warm it starts one in the background, so that the
// caller can fetch the page meanwhile. The tab must be closed.
func (p *Pool) Open(visitor Visitor) *Tab {
	p.mu.Lock()
	defer p.mu.Unlock()
	tab := &Tab{pool: p, visitor: visitor}
	if len(p.idle) > 0 {
		tab.browser, p.idle = p.idle[0], p.idle[1:]
		tab.browser.want()
	} else {
		tab.browser = p.launch(p.paces()[0], visitor)
	}
	return tab
}

// keep opens the next tab in the browser's place, and reports false if the pool has no room for it.
func (p *Pool) keep(used *browser, visitor Visitor) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed || len(p.idle) >= p.size || used.pace != p.paces()[0] {
		return false
	}
	p.idle = append(p.idle, p.succeed(used, visitor))
	return true
}

// Close ends the warm browsers. A tab that is still open ends its own when it is closed.
func (p *Pool) Close() {
	p.mu.Lock()
	idle := p.idle
	p.idle, p.closed = nil, true
	p.mu.Unlock()
	for _, b := range idle {
		b.close()
	}
}
