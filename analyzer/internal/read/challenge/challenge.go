// Package challenge recognises the bot checks that firewalls answer with.
package challenge

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// headers are sent only with a challenge, whatever its status.
var headers = []struct {
	name string
	what message.Message
}{
	{"Cf-Mitigated", by("Cloudflare")},
	{"X-Amzn-Waf-Action", byAn("AWS WAF")},
	{"X-Vercel-Mitigated", by("Vercel")},
	{"Sg-Captcha", by("SiteGround")},
	{"Crawler-Price", message.New("read.pay-per-crawl", "a demand to pay per crawl")},
}

// marks count only on a page with next to no text, since an article may quote them.
var marks = []struct {
	mark string
	what message.Message
}{
	{"window._cf_chl_opt", by("Cloudflare")},
	{"captcha-delivery.com", by("DataDome")},
	{"Incapsula incident ID", byAn("Imperva")},
	{"px-captcha", by("HUMAN")},
	{"anubis_challenge", byAn("Anubis")},
	{"sucuri_cloudproxy_js", by("Sucuri")},
	{"/.well-known/ddos-guard/js-challenge", by("DDoS-Guard")},
}

func by(vendor string) message.Message {
	return message.New("read.challenge", "a {vendor} challenge").Text("vendor", vendor)
}

// byAn is for a name that begins with a vowel.
func byAn(vendor string) message.Message {
	return message.New("read.challenge-an", "an {vendor} challenge").Text("vendor", vendor)
}

// Describe names the bot check that a response is. It says nothing of any other response.
func Describe(header http.Header, body []byte) message.Message {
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
	return message.Message{}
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
