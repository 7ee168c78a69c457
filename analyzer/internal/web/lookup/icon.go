package lookup

import (
	"bytes"
	"context"
	"image/png"
	"net/http"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/icon"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// MaxIconBytes bounds an icon from any source.
const MaxIconBytes = 100_000

// IconRequest returns how an icon is fetched.
func IconRequest(redirects int) fetch.Request {
	return fetch.Request{Accept: "image/*", MaxBytes: MaxIconBytes, MaxRedirects: redirects}
}

// IconIn returns the icon that a fetch brought, or says why it is none.
func IconIn(resp *evidence.Response, err error) (*report.Icon, error) {
	found := &report.Icon{URL: resp.URL.String(), Data: resp.Body}
	switch {
	case err != nil:
		return nil, err
	case resp.Status != http.StatusOK:
		return nil, message.New("card.answered", "{address} answered {status}").Text("address", found.URL).Text("status", resp.StatusText())
	case resp.Truncated:
		return nil, message.New("card.icon-too-large", "{address} is larger than 100 KB").Text("address", found.URL)
	case icon.MediaType(found.Data) == "":
		return nil, message.New("card.no-image", "{address} is not an image").Text("address", found.URL)
	}
	return found, nil
}

// Icon asks the icon service, or says why there is none. addresses returns those that [Services.LookUp] found.
func (s *Services) Icon(ctx context.Context, domain string, addresses func() []string) (_ *report.Icon, reason message.Message) {
	if mayBeInternal(domain, addresses) {
		return nil, notKnownToBePublic
	}
	return run(ctx, s, domain, s.icon)
}

func (s *Services) icon(ctx context.Context, visit *fetch.Visit, domain string) (*report.Icon, error) {
	u, err := weburl.Parse(expand(s.at.Icons, domain))
	if err != nil {
		return nil, err
	}
	found, err := IconIn(s.servers.of(iconService, u.Host).get(ctx, visit, u, IconRequest(3)))
	if err != nil {
		return nil, err
	}
	// Yandex answers for a site that it does not know with one blank pixel.
	if size, err := png.DecodeConfig(bytes.NewReader(found.Data)); err == nil && size.Width == 1 {
		return nil, message.New("card.service-has-none", "it has none")
	}
	found.FromService = true
	return found, nil
}
