package fetch

import (
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

const maxHeaderBytes = 256 << 10

// A network signs and sends requests, and tries again where that is safe.
// Each try is signed anew.
type network struct {
	guard *guard
	// preferred speaks HTTP/2 where the server does; fallback only HTTP/1.1.
	preferred, fallback http.RoundTripper
	pools               []*http.Transport
}

func newNetwork(c *Client, access Access) *network {
	n := &network{guard: newGuard(c.AllowNets, access.Owned)}
	paced := &pacer{Pacing: access.Pacing, hosts: map[string]*pacedHost{}}
	n.preferred = paced.pace(n.addPool(c, true))
	n.fallback = paced.pace(n.addPool(c, false))
	return n
}

func (n *network) addPool(c *Client, http2 bool) http.RoundTripper {
	pool := &http.Transport{
		DialContext:            n.guard.dial,
		TLSClientConfig:        &tls.Config{RootCAs: c.RootCAs},
		ForceAttemptHTTP2:      http2,
		DisableCompression:     true,
		MaxIdleConnsPerHost:    6,
		IdleConnTimeout:        time.Minute,
		MaxResponseHeaderBytes: maxHeaderBytes,
	}
	n.pools = append(n.pools, pool)
	signed := c.Signer
	signed.Base = pool
	if c.Proxy != nil {
		signed.Base = throughProxy(pool, c.Proxy, n.guard)
	}
	if c.Wire != nil {
		signed.Base = c.Wire
	}
	return &signed
}

func (n *network) close() {
	for _, pool := range n.pools {
		pool.CloseIdleConnections()
	}
}

func (n *network) RoundTrip(req *http.Request) (*http.Response, error) {
	// net/http retries by itself when a kept-alive connection drops. That counts as our one retry.
	var connections atomic.Int32
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connections.Add(1) }}
	resp, err := n.preferred.RoundTrip(req.WithContext(httptrace.WithClientTrace(req.Context(), trace)))
	if dropped(err) && connections.Load() < 2 && (req.Method == http.MethodGet || req.Method == http.MethodHead) {
		resp, err = n.preferred.RoundTrip(req)
	}
	if err != nil || resp.StatusCode != http.StatusMisdirectedRequest || resp.ProtoMajor != 2 {
		return resp, err
	}
	resp.Body.Close()
	if req.GetBody != nil {
		req = req.Clone(req.Context())
		req.Body, err = req.GetBody()
		if err != nil {
			return nil, err
		}
	}
	return n.fallback.RoundTrip(req)
}

// dropped reports whether the other side closed or reset the connection mid-way.
func dropped(err error) bool {
	if err == nil {
		return false
	}
	// net/http exports no types for these three.
	text := err.Error()
	isClosed := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || strings.Contains(text, "server closed idle connection")
	isReset := errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
	return isClosed || isReset || strings.Contains(text, "stream error:") || strings.Contains(text, "GOAWAY")
}
