package card

import (
	"context"
	"encoding/base64"
	"net/url"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/icon"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/lookup"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// maxIconTries counts requests, so a redirect uses one up.
const maxIconTries = 4

func findIcon(ctx context.Context, t *tour.Tour, home homePage) (*report.Icon, error) {
	if home.robotsDown() || !home.reachable() || fetch.IsOverloaded(home.Status) {
		return nil, message.New("card.icon-not-asked", "the site was not asked for one")
	}
	favicon := &url.URL{Scheme: home.asked.Scheme, Host: home.asked.Host, Path: "/favicon.ico"}
	if home.Status != 0 {
		favicon.Scheme, favicon.Host = home.URL.Scheme, home.URL.Host
	}
	left := maxIconTries
	failed := map[string]error{}
	try := func(u *url.URL, requests int) (*report.Icon, error) {
		if err := failed[u.String()]; err != nil {
			return nil, err
		}
		request := lookup.IconRequest(requests - 1)
		request.CheckRedirect = outcome.RefuseSignIn(u)
		resp, err := t.Get(ctx, u, request)
		left -= 1 + len(resp.Redirects)
		found, err := lookup.IconIn(resp, err)
		failed[u.String()] = err
		return found, err
	}
	for _, reference := range iconReferences(home.Document) {
		if found := inlineIcon(reference); found != nil {
			return found, nil
		}
		// The last try is kept for /favicon.ico.
		if u, err := weburl.Resolve(page.Base(home.Document.Root, home.URL), reference); err == nil && left > 1 {
			if found, err := try(weburl.WithoutFragment(u), left-1); err == nil {
				return found, nil
			}
		}
	}
	return try(favicon, left)
}

func iconReferences(d *page.Document) (references []string) {
	const most = 20
	if d == nil {
		return nil
	}
	for _, selector := range []string{`link[rel~="icon" i]`, `link[rel^="apple-touch-icon" i]`} {
		for _, link := range page.Find(d.Root, selector).Nodes {
			if href := strings.TrimSpace(page.Attr(link, "href")); href != "" && len(references) < most {
				references = append(references, href)
			}
		}
	}
	return references
}

// inlineIcon reads a data URL, or returns nil.
func inlineIcon(reference string) *report.Icon {
	head, text, _ := strings.Cut(reference, ",")
	head = strings.ToLower(head)
	if !strings.HasPrefix(head, "data:") {
		return nil
	}
	if unescaped, err := url.PathUnescape(text); err == nil { // an SVG may have a bare "%"
		text = unescaped
	}
	found := &report.Icon{Data: []byte(text)}
	if strings.HasSuffix(head, ";base64") {
		var err error
		found.Data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
		if err != nil {
			return nil
		}
	}
	if len(found.Data) > lookup.MaxIconBytes || icon.MediaType(found.Data) == "" {
		return nil
	}
	return found
}
