package fetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"net/url"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A Chain is the certificates that a server presents, its own first.
type Chain struct {
	Certificates []*x509.Certificate
	// Invalid says why they are not to be trusted for that server.
	Invalid error
}

// Certificates makes one TLS handshake with the host of an https URL, and sends no request.
func (v *Visit) Certificates(ctx context.Context, u *url.URL) (chain Chain, _ error) {
	err := v.converse(ctx, u, func(conn net.Conn) error {
		// An invalid certificate is to be described too, so it is verified afterwards.
		client := tls.Client(conn, &tls.Config{ServerName: u.Hostname(), InsecureSkipVerify: true})
		defer client.Close()
		err := client.HandshakeContext(ctx)
		chain.Certificates = client.ConnectionState().PeerCertificates
		return err
	})
	if err != nil {
		return Chain{}, err
	}
	options := x509.VerifyOptions{DNSName: u.Hostname(), Roots: v.client.RootCAs, Intermediates: x509.NewCertPool()}
	for _, intermediate := range chain.Certificates[1:] {
		options.Intermediates.AddCert(intermediate)
	}
	_, chain.Invalid = chain.Certificates[0].Verify(options)
	return chain, nil
}

// Ask sends one line to a host and port, and reads until the server closes, as WHOIS has it (RFC 3912).
func (v *Visit) Ask(ctx context.Context, server, line string, maxBytes int64) (answer []byte, _ error) {
	err := v.converse(ctx, &url.URL{Host: server}, func(conn net.Conn) (err error) {
		_, err = io.WriteString(conn, line+"\r\n")
		if err == nil {
			answer, err = io.ReadAll(io.LimitReader(conn, maxBytes))
		}
		return err
	})
	return answer, err
}

// converse lends talk a connection to u's host until ctx ends, and a second if the first is dropped.
func (v *Visit) converse(ctx context.Context, u *url.URL, talk func(net.Conn) error) error {
	try := func() error {
		conn, err := v.dial(ctx, u)
		if err != nil {
			return err
		}
		defer conn.Close()
		defer context.AfterFunc(ctx, func() { conn.Close() })()
		return talk(conn)
	}
	err := try()
	if dropped(err) {
		err = try()
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return explain(u, ctx.Err())
	}
	return explain(u, err)
}

// dial keeps to all that a request does: the deny list, the address guard and the proxy.
func (v *Visit) dial(ctx context.Context, u *url.URL) (net.Conn, error) {
	if err := v.client.checkDenied(u); err != nil {
		return nil, err
	}
	switch {
	case v.access.Folder != nil || v.client.Wire != nil:
		return nil, NewError(AddressRefused, message.New("fetch.no-network", "no network is used"))
	case v.client.Proxy == nil:
		return v.network.guard.dial(ctx, "tcp", hostPort(u))
	}
	if err := v.network.guard.checkName(ctx, u); err != nil {
		return nil, err
	}
	conn, err := v.client.tunnel(ctx, hostPort(u))
	if err != nil {
		return nil, NewError(ProxyFailed, message.New("fetch.no-tunnel", "the proxy {proxy} did not connect to {host}: {detail}").
			Text("proxy", v.client.Proxy.Host).Text("host", hostPort(u)).Text("detail", err.Error()))
	}
	return conn, nil
}

// Resolver returns one that asks the server at an IP address and port, or else the system's.
func (v *Visit) Resolver(server string) *net.Resolver {
	if server == "" {
		return net.DefaultResolver
	}
	return &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return v.network.guard.dial(ctx, network, server)
	}}
}
