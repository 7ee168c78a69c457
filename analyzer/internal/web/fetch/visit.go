// Package fetch is the one way out. Every request, the browser's included, passes in turn
// robots.txt, the bot's identity, a signature and the address guard.
package fetch

import (
	"context"
	"crypto/x509"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"

	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/signer"
)

// A Client holds what all visits share: who the bot is and how it reaches the network.
type Client struct {
	// Names are the product tokens by which robots.txt can address the bot.
	Names     []string
	UserAgent string
	// Signer is copied for each visit, which sets its Base.
	Signer signer.Transport
	// AllowNets lists the non-public addresses that may be dialled.
	AllowNets []netip.Prefix
	Proxy     *url.URL
	// RootCAs nil means the system's.
	RootCAs *x509.CertPool
	// Wire, if set, takes the signed requests in place of the network, for tests on a fake clock.
	Wire http.RoundTripper

	denied map[string]bool
}

// Deny keeps all requests from u's host and its subdomains. A host that begins with "www." stands for its parent.
func (c *Client) Deny(u *url.URL) {
	if c.denied == nil {
		c.denied = map[string]bool{}
	}
	c.denied[weburl.WithoutWWW(strings.TrimSuffix(u.Hostname(), "."))] = true
}

func (c *Client) checkDenied(u *url.URL) error {
	for host, more := strings.ToLower(strings.TrimSuffix(u.Hostname(), ".")), true; more; _, host, more = strings.Cut(host, ".") {
		if c.denied[host] {
			return NewError(Disallowed, message.New("fetch.denied", "{host} has asked not to be visited by this bot").Text("host", host))
		}
	}
	return nil
}

// Direct returns a transport that does all that a visit does, except read robots.txt.
func (c *Client) Direct() http.RoundTripper {
	return sender(c.Visit(context.Background(), Access{}).send)
}

// Access is what a site's owner has granted for one visit, and what it promises. The zero value is a stranger's.
type Access struct {
	// Owned is the URL of a site that the user owns. Its origin may be on a private address,
	// and on its site only a robots.txt group that names the bot binds.
	Owned *url.URL
	// ActsFor is the URL of a site for whose owner the user acts. On that site only a robots.txt group that
	// names the bot binds, and an unreadable robots.txt has no rules. The address guard never looks at it.
	ActsFor *url.URL
	// OnlyOn, if set, says whether a document at an address may be requested.
	OnlyOn func(address string) bool
	// Header is sent to Owned's origin and nowhere else.
	Header http.Header
	// Folder answers every request in place of the network. The visit closes it.
	Folder *Folder
	// Recording does so too.
	Recording http.RoundTripper
	// Preview, which is at Owned, answers for its production site.
	Preview *Preview
	// Record, if set, wraps the transport that sends a request with Header, and decompresses the response.
	Record func(http.RoundTripper) http.RoundTripper
	// CrawlDelayRead, if set, is told of each origin whose Crawl-delay binds the bot.
	CrawlDelayRead func(origin string)
	Pacing
}

// A Visit is the requests of one analysis. It reads each origin's robots.txt once, and
// shares no connection with another visit, whose access may differ.
type Visit struct {
	client  *Client
	access  Access
	network *network
	// A request passes through outer, and ends at next.
	outer, next http.RoundTripper

	// ctx bounds the reading of robots.txt, which outlives the request that first needed it.
	ctx    context.Context
	cancel context.CancelFunc
	mu     sync.Mutex
	robots map[string]*pendingRobots
}

// Visit starts a visit, which lasts until ctx ends or it is closed.
func (c *Client) Visit(ctx context.Context, access Access) *Visit {
	v := &Visit{client: c, access: access, network: newNetwork(c, access), robots: map[string]*pendingRobots{}}
	v.ctx, v.cancel = context.WithCancel(ctx)
	v.next = v.network
	if access.Folder != nil {
		v.next = access.Folder
	} else if access.Recording != nil {
		v.next = access.Recording
	}
	v.outer = sender(v.transmit)
	if access.Preview != nil {
		v.outer = access.Preview.around(v.outer, c.Names)
	}
	if access.Record != nil {
		v.outer = access.Record(v.outer)
	}
	return v
}

// Folder returns what the visit reads in place of the network, or nil.
func (v *Visit) Folder() *Folder { return v.access.Folder }

// Owns reports whether u is the user's: on the owned origin, or on another host of its domain.
func (v *Visit) Owns(u *url.URL) bool {
	owned := v.ownedSite()
	return sameSite(owned, u) && (weburl.Origin(owned) == weburl.Origin(u) || !weburl.IsLocal(u))
}

func (v *Visit) ownedSite() *url.URL {
	if v.access.Preview != nil {
		return v.access.Preview.Of
	}
	return v.access.Owned
}

// Covers reports whether u is within what a folder or a preview stands in for. A visit without one covers everything.
func (v *Visit) Covers(u *url.URL) bool {
	if v.access.Folder != nil {
		return v.access.Folder.covers(u)
	}
	return v.access.Preview == nil || weburl.Origin(u) == weburl.Origin(v.access.Preview.Of)
}

// Close ends the visit and its connections.
func (v *Visit) Close() {
	v.cancel()
	v.network.close()
	if v.access.Folder != nil {
		v.access.Folder.Close()
	}
}

// RoundTrip sends one request if robots.txt allows it, and returns the response with its
// body decompressed. It follows no redirect. Its errors are of type [*Error].
func (v *Visit) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := v.Permit(req.Context(), req.URL); err != nil {
		return nil, err
	}
	return v.send(req)
}

func (v *Visit) send(req *http.Request) (*http.Response, error) {
	if err := v.client.checkDenied(req.URL); err != nil {
		return nil, err
	}
	return v.outer.RoundTrip(req)
}

func (v *Visit) transmit(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	for name := range req.Header {
		// Client hints name the browser. Crawlers ask for no language, so neither side does.
		if strings.HasPrefix(name, "Sec-Ch-Ua") || name == "Accept-Language" {
			delete(req.Header, name)
		}
	}
	if owned := v.access.Owned; owned != nil && weburl.Origin(owned) == weburl.Origin(req.URL) {
		for name, values := range v.access.Header {
			if cookies := req.Header.Get(name); name == "Cookie" && cookies != "" {
				values = []string{strings.Join(values, "; ") + "; " + cookies}
			}
			req.Header[name] = values
		}
	}
	req.Header.Set("User-Agent", v.client.UserAgent)
	req.Header.Set("Accept-Encoding", acceptedEncodings)
	if req.Header.Get("Range") != "" {
		// A part of a compressed body cannot be decompressed.
		req.Header.Set("Accept-Encoding", "identity")
	}
	resp, err := v.next.RoundTrip(req)
	if err != nil {
		return nil, explain(req.URL, err)
	}
	decompress(resp)
	return resp, nil
}
