package lookup

import (
	"context"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

const (
	// A server that refuses without naming a time is left for firstRest, which doubles up to longestRest.
	firstRest, longestRest = time.Minute, time.Hour
	longestRetryAfter      = 24 * time.Hour

	internetArchive = "web.archive.org"
	// archivePause keeps under the archive's 30 searches a minute. It blocks an address that goes on after a 429.
	archivePause = 2500 * time.Millisecond
)

// A service has limits of its own, even on a host that it shares with another.
type service int

const (
	bootstrapService service = iota
	rdapService
	whoisService
	archiveService
	iconService
)

type serverKey struct {
	service service
	host    string
}

// servers remembers, from one card to the next, how much each server will take.
type servers struct {
	mu    sync.Mutex
	known map[serverKey]*server
}

func (all *servers) of(service service, host string) *server {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.known == nil {
		all.known = map[serverKey]*server{}
	}
	key := serverKey{service, host}
	if all.known[key] == nil {
		all.known[key] = &server{host: host, turn: make(chan struct{}, 1)}
		if host == internetArchive {
			all.known[key].pause = archivePause
		}
	}
	return all.known[key]
}

// A server paces the requests to one service at one host.
type server struct {
	host  string
	pause time.Duration
	// turn is held by the request that goes next, and guards lastAsked.
	turn      chan struct{}
	lastAsked time.Time

	mu sync.Mutex
	// isWilling reports an answer since the last refusal.
	isWilling bool
	backOff   time.Duration
	restUntil time.Time
}

// enter waits until a request may go, and fails while the server rests.
// Until the server is known to be willing, the next request waits for leave, so that a burst of cards draws one refusal.
func (s *server) enter(ctx context.Context) (leave func(), _ error) {
	errNoTurn := message.New("card.no-turn", "{host} was not asked, since its turn did not come in time").Text("host", s.host)
	select {
	case s.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, errNoTurn
	}
	leave = sync.OnceFunc(func() { <-s.turn })
	if err := fetch.SleepUntil(ctx, s.lastAsked.Add(s.pause)); err != nil {
		leave()
		return nil, errNoTurn
	}
	isWilling, restUntil := s.state()
	if time.Now().Before(restUntil) {
		leave()
		return nil, message.New("card.rests", "{host} has asked for fewer requests, and gets none until {time} UTC").Text("host", s.host).
			Text("time", restUntil.UTC().Format(time.DateTime))
	}
	s.lastAsked = time.Now()
	if isWilling {
		leave()
	}
	return leave, nil
}

func (s *server) state() (isWilling bool, restUntil time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.isWilling, s.restUntil
}

func (s *server) answered() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !time.Now().Before(s.restUntil) { // or else the request went before the refusal
		s.isWilling, s.backOff = true, 0
	}
}

// refused starts a rest. retryAfter is 0 if the server named no time.
func (s *server) refused(retryAfter time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now, rest := time.Now(), min(retryAfter, longestRetryAfter)
	if rest == 0 && !now.Before(s.restUntil) {
		s.backOff = min(max(2*s.backOff, firstRest), longestRest)
		rest = s.backOff
	}
	s.isWilling = false
	if until := now.Add(rest); until.After(s.restUntil) {
		s.restUntil = until
	}
}

// get is [fetch.Visit.GetWithoutRobots] at the server's pace.
func (s *server) get(ctx context.Context, visit *fetch.Visit, u *url.URL, request fetch.Request) (*evidence.Response, error) {
	leave, err := s.enter(ctx)
	if err != nil {
		return &evidence.Response{URL: u}, err
	}
	defer leave()
	resp, err := visit.GetWithoutRobots(ctx, u, request)
	// A bare 403 may be about one domain, as when its owner has had it taken out of the archive.
	retryAfter := fetch.RetryAfter(resp.Header)
	if fetch.IsOverloaded(resp.Status) || resp.Status >= http.StatusBadRequest && retryAfter > 0 {
		s.refused(retryAfter)
	} else if err == nil {
		s.answered()
	}
	return resp, err
}
