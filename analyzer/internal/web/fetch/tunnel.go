package fetch

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"

	"golang.org/x/net/proxy"
)

// tunnel opens a connection through the proxy. net/http does so only for its own requests.
func (c *Client) tunnel(ctx context.Context, address string) (net.Conn, error) {
	var dialer proxy.ContextDialer = &net.Dialer{}
	switch c.Proxy.Scheme {
	case "socks5":
		socks, err := proxy.FromURL(c.Proxy, proxy.Direct)
		if err != nil {
			return nil, err
		}
		return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", address)
	case "https":
		dialer = &tls.Dialer{Config: &tls.Config{RootCAs: c.RootCAs}}
	}
	conn, err := dialer.DialContext(ctx, "tcp", hostPort(c.Proxy))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err := c.requestTunnel(conn, address); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func (c *Client) requestTunnel(conn net.Conn, address string) error {
	req := &http.Request{
		Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{"User-Agent": {c.UserAgent}},
	}
	if user := c.Proxy.User; user != nil {
		password, _ := user.Password()
		req.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := req.Write(conn); err != nil {
		return err
	}
	// The buffer swallows nothing, since in TLS and WHOIS the client speaks first.
	resp, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, maxHeaderBytes)), req) //nolint:bodyclose // the body is the tunnel
	if err == nil && resp.StatusCode != http.StatusOK {
		err = errors.New("it answered " + resp.Status)
	}
	return err
}
