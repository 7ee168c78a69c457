package platform

import (
	"net/http"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A CDN may keep crawlers out by rules that our bot never meets.
type CDN struct {
	Name string
	// Setting is where its owner finds those rules.
	Setting message.Message
}

// cdns are known by a header, or by the start of the Server header. The outermost come first.
var cdns = []struct {
	header, server string
	CDN
}{
	{
		"Cf-Ray", "cloudflare", CDN{
			"Cloudflare", message.New("platform.cdn.cloudflare", "AI Crawl Control, and at its Search, Agent and Training policies. "+
				"Training set to Block also blocks Googlebot, bingbot and Applebot"),
		},
	},
	{"X-Amz-Cf-Id", "cloudfront", CDN{"CloudFront", message.New("platform.cdn.cloudfront", "the Bot Control rule group in AWS WAF")}},
	{"X-Akamai-Transformed", "akamai", CDN{"Akamai", message.New("platform.cdn.akamai", "the bot categories in Bot Manager")}},
	{"X-Fastly-Request-Id", "", CDN{"Fastly", message.New("platform.cdn.fastly", "its bot management rules")}},
	{"X-Azure-Ref", "", CDN{"Azure Front Door", message.New("platform.cdn.azure", "the bot rule set of its WAF policy")}},
	{"X-Iinfo", "", CDN{"Imperva", message.New("platform.cdn.imperva", "its bot access control")}},
	{"X-Sucuri-Id", "sucuri", CDN{"Sucuri", message.New("platform.cdn.sucuri", "the blocked user agents in its access control")}},
	{"X-Vercel-Id", "vercel", CDN{"Vercel", message.New("platform.cdn.vercel", "the managed rulesets for bots in its firewall")}},
	{"X-Nf-Request-Id", "netlify", CDN{"Netlify", message.New("platform.cdn.netlify", "its firewall rules and the User Agent Blocker")}},
}

// CDNOf returns the CDN that a response came through.
func CDNOf(header http.Header) (_ CDN, found bool) {
	server := strings.ToLower(header.Get("Server"))
	for _, cdn := range cdns {
		if header.Get(cdn.header) != "" || cdn.server != "" && strings.HasPrefix(server, cdn.server) {
			return cdn.CDN, true
		}
	}
	return CDN{}, false
}
