package main

import (
	"bytes"
	"encoding/json/v2"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/unscripted-project/unscripted/cmd/internal/server"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
	"github.com/unscripted-project/unscripted/fixtures"
)

func program(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], args...)
	cmd.Env = append(os.Environ(), asProgram+"=1", "UNSCRIPTED_ALLOW_NET=127.0.0.1,::1", "TMPDIR="+t.TempDir())
	return cmd
}

// A process is a running serve or worker, and a client of it.
type process struct {
	*exec.Cmd
	t   *testing.T
	url string
	// temporary is its TMPDIR.
	temporary string
	// key is sent with each request, if it is set.
	key string
}

// start runs serve or worker until the test ends, and waits until it is ready.
func start(t *testing.T, command, database string, flags ...string) *process {
	t.Helper()
	address, listen := fixtures.FreeAddress(t), map[string]string{"serve": "--listen", "worker": "--probes"}[command]
	p := &process{Cmd: program(t, append([]string{command, listen, address, "--database", database, "--grace", "1s"}, flags...)...), t: t, url: "http://" + address}
	p.temporary = strings.TrimPrefix(p.Env[len(p.Env)-1], "TMPDIR=")
	var log bytes.Buffer
	p.Stderr = &log
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = p.stop(syscall.SIGTERM)
		if t.Failed() {
			t.Logf("%s said:\n%s", command, log.Bytes()[max(0, log.Len()-20_000):])
		}
	})
	until(t, command+" to be ready", func() bool {
		resp, err := http.Get(p.url + "/readyz")
		return err == nil && resp.Body.Close() == nil && resp.StatusCode == http.StatusOK
	})
	return p
}

func (p *process) stop(signal syscall.Signal) error {
	_ = p.Process.Signal(signal)
	return p.Wait()
}

func (p process) as(key string) *process {
	p.key = key
	return &p
}

// serveAt serves on another loopback address, which makes it a site of its own, and returns its origin.
func serveAt(t *testing.T, ip string, handler http.Handler) string {
	t.Helper()
	listener, err := net.Listen("tcp", ip+":0")
	if err != nil {
		t.Fatal(err)
	}
	site := &http.Server{Handler: handler}
	go func() { _ = site.Serve(listener) }()
	t.Cleanup(func() { site.Close() })
	return "http://" + listener.Addr().String()
}

// until fails only after a time in which the slowest machine would have been done.
func until(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

type answer struct {
	t      *testing.T
	status int
	header http.Header
	body   string
}

// call sends a request like "GET /path", with headers given as name and value in turn.
func (p *process) call(route, body string, headers ...string) answer {
	p.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	req, _ := http.NewRequest(method, p.url+path, strings.NewReader(body))
	req.Header.Set("Content-Type", "application/json")
	if p.key != "" {
		req.Header.Set("Authorization", "Bearer "+p.key)
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		p.t.Fatal(err)
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(resp.Body)
	return answer{p.t, resp.StatusCode, resp.Header, string(text)}
}

func (a answer) want(status int, words ...string) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Errorf("status %d, want %d: %.300s", a.status, status, a.body)
	}
	for _, word := range words {
		if !strings.Contains(fmt.Sprint(a.header)+a.body, word) {
			a.t.Errorf("the answer lacks %q: %v %.300s", word, a.header, a.body)
		}
	}
	return a
}

func decode[T any](a answer) (value T) {
	a.t.Helper()
	if err := json.Unmarshal([]byte(a.body), &value); err != nil {
		a.t.Fatalf("%v: %.300s", err, a.body)
	}
	return value
}

func urlBody(url string) string { return fmt.Sprintf(`{"url": %q}`, url) }

func (p *process) submit(body string) string {
	p.t.Helper()
	return decode[server.Analysis](p.call("POST /v1/analyses", body).want(http.StatusAccepted)).ID
}

func (p *process) await(id string) server.Analysis {
	p.t.Helper()
	return decode[server.Analysis](p.call("GET /v1/analyses/"+id, "", "Prefer", "wait=120").want(http.StatusOK))
}

func (p *process) wantFullScore(id string) {
	p.t.Helper()
	if a := p.await(id); a.State != store.Done || a.Score == nil || *a.Score != 100 {
		p.t.Errorf("the analysis is %+v, want it done with the score 100", a)
	}
}

func (p *process) watch(id string) server.WatchWithHistory {
	return decode[server.WatchWithHistory](p.call("GET /v1/watches/"+id, "").want(http.StatusOK))
}
