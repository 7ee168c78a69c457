package fetch

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strconv"

	"golang.org/x/net/publicsuffix"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A Request says how to GET a document.
type Request struct {
	Accept string
	// MaxBytes is how much of the decompressed body is read.
	MaxBytes     int64
	MaxRedirects int
	// Ranged asks the server for no more than MaxBytes, which it may answer with 206.
	Ranged bool
	// CheckRedirect, if set, can refuse a hop before it is requested.
	CheckRedirect func(to *url.URL) error
	// WantBody, if set, says from the header whether the body is worth reading.
	WantBody func(http.Header) bool
}

// Get reads a document, checking each hop against its own robots.txt. Like a crawler, it
// keeps no cookies, unless the redirects go round in a circle without them. With an error too, the response tells how far it got.
func (v *Visit) Get(ctx context.Context, u *url.URL, request Request) (*evidence.Response, error) {
	return follow(ctx, func(req *http.Request) (*http.Response, error) {
		if err := v.CheckBounds(req.URL); err != nil {
			return nil, err
		}
		return v.RoundTrip(req)
	}, u, request)
}

// GetWithoutRobots is Get for a service's API, and for the check whether a site without a readable robots.txt is up.
func (v *Visit) GetWithoutRobots(ctx context.Context, u *url.URL, request Request) (*evidence.Response, error) {
	return follow(ctx, v.send, u, request)
}

type sender func(*http.Request) (*http.Response, error)

func (send sender) RoundTrip(req *http.Request) (*http.Response, error) { return send(req) }

func follow(ctx context.Context, send sender, u *url.URL, request Request) (*evidence.Response, error) {
	var redirects []evidence.Redirect
	needsCookies := false
	for {
		cookies := cookiesForReturn(u, redirects)
		needsCookies = needsCookies || len(cookies) > 0
		resp, cutShort, err := get(ctx, send, u, request, cookies)
		if cutShort {
			resp, _, err = get(ctx, send, u, request, cookies)
		}
		resp.Redirects, resp.NeedsCookies = redirects, needsCookies && err == nil && !isRedirect(resp.Status, resp.Header)
		if err != nil || !isRedirect(resp.Status, resp.Header) {
			return resp, err
		}
		location := resp.Header.Get("Location")
		next, err := weburl.Resolve(u, location)
		if err != nil {
			return resp, NewError(BadRedirect, message.New("fetch.bad-redirect", "{address} redirects to {to}: {reason}").
				Text("address", u.String()).Text("to", strconv.Quote(location)).Part("reason", message.OfError(err)))
		}
		if len(redirects) == request.MaxRedirects {
			return resp, NewError(BadRedirect, message.New("fetch.endless-redirect",
				"still redirected after {n|# hop|# hops}, last from {from} to {to}").
				Int("n", len(redirects)).Text("from", u.String()).Text("to", next.String()))
		}
		if next.Fragment == "" {
			next.Fragment, next.RawFragment = u.Fragment, u.RawFragment
		}
		redirects = append(redirects, evidence.Redirect{URL: u, Status: resp.Status, Header: resp.Header})
		u = next
		if request.CheckRedirect != nil {
			if err := request.CheckRedirect(u); err != nil {
				return &evidence.Response{URL: u, Redirects: redirects}, err
			}
		}
	}
}

// cookiesForReturn returns the cookies that the redirects set for u, if they have led there before.
func cookiesForReturn(u *url.URL, redirects []evidence.Redirect) []*http.Cookie {
	if !slices.ContainsFunc(redirects, func(hop evidence.Redirect) bool { return hop.URL.String() == u.String() }) {
		return nil
	}
	jar, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List})
	for _, hop := range redirects {
		jar.SetCookies(hop.URL, (&http.Response{Header: hop.Header}).Cookies())
	}
	return jar.Cookies(u)
}

// get makes one request. cutShort reports that the connection dropped inside the body,
// which is past the point where the network can retry.
func get(
	ctx context.Context, send sender, u *url.URL, request Request, cookies []*http.Cookie,
) (_ *evidence.Response, cutShort bool, _ error) {
	got := &evidence.Response{URL: u}
	req := &http.Request{Method: http.MethodGet, URL: u, Header: http.Header{"Accept": {request.Accept}}}
	for _, cookie := range cookies {
		req.AddCookie(cookie)
	}
	if request.Ranged {
		req.Header.Set("Range", fmt.Sprintf("bytes=0-%d", request.MaxBytes-1))
	}
	resp, err := send(req.WithContext(ctx))
	if err != nil {
		return got, false, err
	}
	defer resp.Body.Close()
	got.Status, got.Header = resp.StatusCode, resp.Header
	if isRedirect(got.Status, got.Header) || request.WantBody != nil && !request.WantBody(got.Header) {
		return got, false, nil
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, request.MaxBytes+1))
	if err != nil {
		return got, dropped(err), explain(u, err)
	}
	got.Truncated = int64(len(body)) > request.MaxBytes
	got.Body = body[:min(int64(len(body)), request.MaxBytes)]
	return got, false, nil
}

func isRedirect(status int, header http.Header) bool {
	switch status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return header.Get("Location") != ""
	}
	return false
}
