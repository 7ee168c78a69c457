package lookup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/png"
	"net/http"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// MaxIconBytes bounds an icon from any source.
const MaxIconBytes = 100_000

// IconRequest returns how an icon is fetched.
func IconRequest(redirects int) fetch.Request {
	return fetch.Request{Accept: "image/*", MaxBytes: MaxIconBytes, MaxRedirects: redirects}
}

// IconIn returns the icon that a fetch brought, or says why it is none.
func IconIn(resp *fetch.Response, err error) (*report.Icon, error) {
	icon := &report.Icon{URL: resp.URL.String(), Data: resp.Body}
	switch {
	case err != nil:
		return nil, err
	case resp.Status != http.StatusOK:
		return nil, fmt.Errorf("%s answered %s", icon.URL, resp.StatusText())
	case resp.Truncated:
		return nil, fmt.Errorf("%s is larger than 100 KB", icon.URL)
	case icon.MediaType() == "":
		return nil, fmt.Errorf("%s is not an image", icon.URL)
	}
	return icon, nil
}

// FillIcon asks the icon service, for a card whose site gave none.
// For a domain that [NeedsAddresses], it must follow [Services.Fill].
func (s *Services) FillIcon(ctx context.Context, c *report.Card) {
	reason := notKnownToBePublic
	if !mayBeInternal(c) {
		c.Icon, reason = run(ctx, s, c.Domain, s.icon)
	}
	if c.Icon != nil {
		c.Unknown.Icon = ""
	} else {
		c.Unknown.Icon += "; from the icon service: " + reason
	}
}

func (s *Services) icon(ctx context.Context, visit *fetch.Visit, domain string) (*report.Icon, error) {
	u, err := weburl.Parse(expand(s.at.Icons, domain))
	if err != nil {
		return nil, err
	}
	icon, err := IconIn(visit.GetWithoutRobots(ctx, u, IconRequest(3)))
	if err != nil {
		return nil, err
	}
	// Yandex answers for a site that it does not know with one blank pixel.
	if size, err := png.DecodeConfig(bytes.NewReader(icon.Data)); err == nil && size.Width == 1 {
		return nil, errors.New("it has none")
	}
	icon.FromService = true
	return icon, nil
}
