// Package challenge recognises the bot checks that firewalls answer with.
package challenge

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// headers are sent only with a challenge, whatever its status.
var headers = []struct{ name, what string }{
	{"Cf-Mitigated", "a Cloudflare challenge"},
	{"X-Amzn-Waf-Action", "an AWS WAF challenge"},
	{"X-Vercel-Mitigated", "a Vercel challenge"},
	{"Sg-Captcha", "a SiteGround challenge"},
	{"Crawler-Price", "a demand to pay per crawl"},
}

// marks count only on a page with next to no text, since an article may quote them.
var marks = []struct{ mark, what string }{
	{"window._cf_chl_opt", "a Cloudflare challenge"},
	{"captcha-delivery.com", "a DataDome challenge"},
	{"Incapsula incident ID", "an Imperva challenge"},
	{"px-captcha", "a HUMAN challenge"},
	{"anubis_challenge", "an Anubis challenge"},
	{"sucuri_cloudproxy_js", "a Sucuri challenge"},
	{"/.well-known/ddos-guard/js-challenge", "a DDoS-Guard challenge"},
}

// In describes the bot check that a response is, or returns "".
func In(header http.Header, body []byte) string {
	for _, sign := range headers {
		if header.Get(sign.name) != "" {
			return sign.what
		}
	}
	for _, sign := range marks {
		if bytes.Contains(body, []byte(sign.mark)) && hasLittleText(header, body) {
			return sign.what
		}
	}
	return ""
}

func hasLittleText(header http.Header, body []byte) bool {
	const little = 1200
	// A challenge is small, so what takes long to read is none.
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	document, err := page.ReadServed(ctx, body, header.Get("Content-Type"), &url.URL{})
	if err != nil {
		return false
	}
	length := 0
	for _, passage := range document.Passages {
		length += len(passage.Text)
	}
	return length < little
}
