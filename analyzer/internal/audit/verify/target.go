package verify

import (
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/address"
)

// A target is what a visit asked for.
type target struct {
	// url is without idle parameters and port. Its host is empty if the log has none.
	url *url.URL
	// shown is the path and the query, without what may be secret.
	shown  string
	isPage bool
}

// What a crawler fetches beside the pages. A PDF or a Markdown file counts as a page, since an engine may cite it.
var (
	fileEndings = strings.Fields(".css .js .mjs .map .json .webmanifest .wasm .xml .gz .rss .atom .ico .png .jpg .jpeg .gif .webp .avif " +
		".svg .bmp .woff .woff2 .ttf .otf .eot .mp3 .mp4 .webm")
	filePaths = []string{"/robots.txt", "/ads.txt", "/app-ads.txt", "/llms.txt", "/.well-known/", "/_next/", "/cdn-cgi/", "/wp-json/"}
)

var (
	secretName = regexp.MustCompile(`(?i)token|secret|passw|pwd|session|signature|credential|nonce|mail|` +
		`(^|[_-]|api)(key|auth|sig|code|pass|otp|jwt|hash|state|sid|phone)$`)
	// secretValue is an e-mail address, or a run of letters and digits that is longer than a word.
	secretValue = regexp.MustCompile(`@|%40|[0-9A-Za-z]{24}|[0-9a-f]{8}-[0-9a-f]{4}-`)
)

func targetOf(v visit) target {
	const longest = 200
	u, err := url.ParseRequestURI(normalEscapes(v.target))
	if err != nil || !strings.HasPrefix(u.Path, "/") {
		return target{url: &url.URL{}, shown: "(no path)"}
	}
	if u.Host == "" {
		u.Host = v.host
	}
	u.Host = hostOf(u)
	if strings.ContainsAny(v.target, "?;") {
		u = address.Cleaned(u)
	}
	shown := u.EscapedPath() + withoutSecrets(u.RawQuery)
	isFile := slices.Contains(fileEndings, strings.ToLower(path.Ext(u.Path))) ||
		slices.ContainsFunc(filePaths, func(start string) bool { return strings.HasPrefix(u.Path, start) })
	return target{url: u, shown: strings.ToValidUTF8(copyOf(shown, longest), ""), isPage: v.isRead && !isFile}
}

// hostOf leaves out the port, as some logs do. It is empty for a server's catch-all name.
func hostOf(u *url.URL) string {
	if u.Host == "_" {
		return ""
	}
	return strings.ToLower(strings.TrimSuffix(u.Hostname(), "."))
}

// normalEscapes spells an address as a crawl does, where a crawler sent it unescaped or with escapes in lower case.
func normalEscapes(text string) string {
	isHex := func(i int) bool { return i < len(text) && strings.IndexByte("0123456789abcdefABCDEF", text[i]) >= 0 }
	var escaped strings.Builder
	escaped.Grow(len(text))
	for i := 0; i < len(text); i++ {
		switch octet := text[i]; {
		case octet == '%' && isHex(i+1) && isHex(i+2):
			escaped.WriteString(strings.ToUpper(text[i : i+3]))
			i += 2
		case octet <= ' ' || octet > '~' || octet == '%':
			fmt.Fprintf(&escaped, "%%%02X", octet)
		default:
			escaped.WriteByte(octet)
		}
	}
	return escaped.String()
}

// withoutSecrets returns the query with its question mark, or "". Reports get passed on, and a user may have pasted a private link.
func withoutSecrets(query string) string {
	if query == "" {
		return ""
	}
	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		if secretValue.MatchString(name) {
			pairs[i] = "…"
		} else if secretName.MatchString(name) || secretValue.MatchString(value) {
			pairs[i] = name + "=…"
		}
	}
	slices.Sort(pairs)
	return "?" + strings.Join(pairs, "&")
}
