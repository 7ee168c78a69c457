package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A proxied transport checks each destination itself, and keeps the proxy's failures apart from the site's.
type proxied struct {
	pool  *http.Transport
	proxy *url.URL
	guard *guard
}

func throughProxy(pool *http.Transport, proxy *url.URL, guard *guard) *proxied {
	p := &proxied{pool, proxy, guard}
	pool.Proxy = http.ProxyURL(proxy)
	pool.DialContext = nil // only the proxy is dialled, and the user chose its address
	pool.OnProxyConnectResponse = func(_ context.Context, _ *url.URL, req *http.Request, resp *http.Response) error {
		if resp.StatusCode != http.StatusOK {
			return p.failure("answered " + resp.Status + " when asked for " + req.Host)
		}
		return nil
	}
	return p
}

func (p *proxied) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := p.guard.checkName(req.Context(), req.URL); err != nil {
		return nil, err
	}
	var through atomic.Bool
	resp, err := p.pool.RoundTrip(req.WithContext(httptrace.WithClientTrace(req.Context(), &httptrace.ClientTrace{
		TLSHandshakeStart: func() { through.Store(true) },
		GotConn:           func(httptrace.GotConnInfo) { through.Store(true) },
	})))
	op, _ := errors.AsType[*net.OpError](err)
	switch {
	case KindOf(err) == ProxyFailed:
		return nil, err
	case err != nil && (!through.Load() || op != nil && op.Op == "proxyconnect"):
		return nil, p.failure("could not be used: " + err.Error())
	case req.URL.Scheme == "https" || p.proxy.Scheme == "socks5":
		return resp, err // inside a tunnel, only the site can answer
	case dropped(err):
		return nil, p.failure("or the site behind it dropped the connection")
	case err == nil && mayComeFromProxy(resp):
		resp.Body.Close()
		return nil, p.failure("answered " + resp.Status + " for " + req.URL.String() + ", which may be its own answer and not the site's")
	}
	return resp, err
}

// mayComeFromProxy recognises what a proxy answers when it refuses or cannot forward a plain HTTP request.
func mayComeFromProxy(resp *http.Response) bool {
	switch resp.StatusCode {
	case http.StatusForbidden, http.StatusProxyAuthRequired, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return false
}

// failure is a fault of the set-up, which ends in no report, and so stays in English.
func (p *proxied) failure(what string) error {
	return NewError(ProxyFailed, message.Verbatim(fmt.Sprintf("the proxy %s %s; check --proxy", p.proxy.Host, what)))
}
