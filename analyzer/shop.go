package analyzer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/shop"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/model"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// ShopOptions adjust a shop audit. It starts no browser, so the options for a render do nothing.
type ShopOptions struct {
	Options
	// Review sends excerpts of the shop's pages to the [Config]'s Reviewer.
	Review bool
}

// A Reviewer is a language model behind an OpenAI-compatible API. It is reached through the address
// guard like any host, so a local one needs AllowNets.
type Reviewer struct {
	// BaseURL "" means OpenAI's, which needs an APIKey.
	BaseURL, APIKey string
	// Model "" means gpt-6.1-terra.
	Model string
}

func (r *Reviewer) connect(client *http.Client) (*model.API, error) {
	if r == nil {
		return nil, nil
	}
	if r.BaseURL == "" && r.APIKey == "" {
		return nil, errors.New("a review needs a key in UNSCRIPTED_REVIEW_KEY or OPENAI_API_KEY, or another API in --review-url")
	}
	base, err := url.Parse(cmp.Or(r.BaseURL, "https://api.openai.com/v1"))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "" || base.User != nil {
		return nil, errors.New("--review-url must be an http or https URL without a password, such as https://api.openai.com/v1")
	}
	return &model.API{
		Client: client, Endpoint: base.JoinPath("chat/completions").String(), APIKey: r.APIKey, Model: cmp.Or(r.Model, "gpt-6.1-terra"),
	}, nil
}

// Shop audits whether the shop whose home page is at address shows what buyers must be told, and checks its links.
// What the site does is in the report: an error is one of usage or set-up.
func (a *Analyzer) Shop(ctx context.Context, address string, options ShopOptions) (*report.Shop, error) {
	var reviewer *model.API
	if options.Review {
		reviewer = a.reviewer
		if reviewer == nil {
			return nil, errors.New("a review was asked for, but no model is set up")
		}
	}
	if u, err := weburl.Parse(address); err == nil && topic.IsPrivate(page.Link{URL: u}) {
		return nil, fmt.Errorf("%s looks like a cart, login, account, order or search page, "+
			"which is never requested; give the shop's home page", u)
	}
	return audit(ctx, a, address, options.Options, shop.Conduct, func(ctx context.Context, t *tour.Tour) (*report.Shop, error) {
		found, err := shop.Gather(ctx, t, reviewer)
		return shop.Conclude(found), err
	})
}
