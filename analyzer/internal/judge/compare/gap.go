package compare

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/cause"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

// gap looks for a place where text was due and did not come. It matters only where something has failed.
func (p *Page) gap() message.Message {
	hasFailure := slices.ContainsFunc(p.Exchanges(), func(e snapshot.Exchange) bool { return !p.whyNotLoaded(e).IsZero() })
	if !hasFailure && len(p.Snapshot.Errors) == 0 {
		return message.Message{}
	}
	const nextToNothing = 25
	if p.Survival.MainChars < nextToNothing {
		return message.New("render.gap.no-text", "the page has next to no text")
	}
	if text := p.Rendered.Placeholder(); text != "" {
		return message.New("render.gap.placeholder", "the page still says “{text}”").Text("text", phrase.Excerpt(text))
	}
	if text := p.Raw.Placeholder(); text != "" && p.Survival.MainChars-p.Survival.ServedChars < sentence && !p.isFilledIn() {
		return message.New("render.gap.not-replaced", "no text took the place of “{text}”").Text("text", phrase.Excerpt(text))
	}
	for _, n := range p.empty() {
		if page.IsMeantForText(n) {
			return message.New("render.gap.empty", "{element} stayed empty").Text("element", phrase.Excerpt(page.Describe(n)))
		}
	}
	return message.Message{}
}

// isFilledIn reports that some response brought text, however little.
func (p *Page) isFilledIn() bool {
	return slices.ContainsFunc(p.Losses, func(loss report.Loss) bool { return loss.Kind == report.FromAPI })
}

// emptyElements leaves out those that a style hides.
func (p *Page) emptyElements() []*html.Node {
	return slices.DeleteFunc(p.Rendered.EmptyElements(), func(n *html.Node) bool {
		box := p.Snapshot.Boxes[n]
		return box.Visibility != "visible" || box.Position == "fixed" || box.Position == "absolute"
	})
}

// mayHoldBackText reports whether a request failed, and may have kept text from us that a visitor gets.
func (p *Page) mayHoldBackText(e snapshot.Exchange) bool {
	// "Not signed in" and "no such record" are what an API tells every visitor.
	isOrdinary := e.Kind == snapshot.Data && !p.IsOnDisk() &&
		slices.Contains([]int{http.StatusUnauthorized, http.StatusNotFound, http.StatusGone}, e.Status)
	switch {
	case p.whyNotLoaded(e).IsZero() || e.Kind == snapshot.Stylesheet || isOrdinary || cause.IsPrefetch(e, p.Snapshot.URL):
		return false
	case e.Kind == snapshot.Document || weburl.OnSite(p.Response.URL, e.URL):
		return true
	}
	return e.Kind != snapshot.Frame && p.mayBringText(e)
}

var (
	// bringsNoText matches the addresses of counters, adverts, consent tools, chats, maps, fonts and checks for bots.
	bringsNoText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)analytic|googletag|gtag|doubleclick|syndication|adservice|adsystem|adsbygoogle|adserver|advert|adthrive|` +
			`(?:^|[^a-z])(?:ads?|stats?|tags?|pixel|beacon|collect|counter|count|hit|track(?:er|ing)?|` +
			`log|rum|metri[ck][as]|telemetry|chat|maps?)(?:[^a-z]|$)|` +
			`insights|plausible|matomo|umami|fathom|hotjar|clarity\.ms|segment\.|mixpanel|posthog|amplitude|sentry|newrelic|datadog|hs-scripts|` +
			`facebook\.net|criteo|taboola|outbrain|consent|cookie|onetrust|captcha|turnstile|` +
			`intercom|crisp\.|tawk\.|zdassets|font|typekit|translate`)
	})
	namesText = regexp.MustCompile(`(?i)review|rating|comment|product|article|/posts|entries|content|faq|price|jobs|listing|graphql`)
	// WritesText matches code that puts text into a page.
	WritesText = regexp.MustCompile(`innerHTML|textContent|innerText|insertAdjacent|\.append\(|\.html\(|document\.write`)
)

// mayBringText looks for a sign that another site's script or data was to bring text.
func (p *Page) mayBringText(e snapshot.Exchange) bool {
	u, err := url.Parse(e.URL)
	if err != nil || isCounterOrTheLike(u) {
		return false
	}
	if !p.Gap.IsZero() || e.Kind == snapshot.Data && (namesText.MatchString(u.Path) || p.isWrittenOut(u)) {
		return true
	}
	// A widget's place is named for its maker.
	maker, _, _ := strings.Cut(weburl.Site(u), ".")
	return len(maker) > 3 && slices.ContainsFunc(p.empty(), func(n *html.Node) bool { return slices.Contains(page.NameWords(n), maker) })
}

// isCounterOrTheLike goes by the host and the file's name, since a folder or a record may be called anything.
func isCounterOrTheLike(u *url.URL) bool {
	isByName := bringsNoText().MatchString(path.Base(u.Path)) || strings.HasPrefix(u.Path, "/ads/") || strings.Contains(u.Path, "captcha/")
	return bringsNoText().MatchString(u.Host) || isByName && !namesText.MatchString(path.Dir(u.Path))
}

// isWrittenOut reports whether a small script of the page both names the host and writes text.
func (p *Page) isWrittenOut(u *url.URL) bool {
	const small = 20_000
	return slices.ContainsFunc(p.OwnCode(), func(code string) bool {
		return len(code) < small && strings.Contains(code, u.Host) && WritesText.MatchString(code)
	})
}

func (p *Page) ownCode() (code []string) {
	for _, script := range p.Raw.Scripts() {
		code = append(code, page.CodeOf(script))
	}
	for _, e := range p.Exchanges() {
		if e.Kind == snapshot.Script && weburl.OnSite(p.Response.URL, e.URL) {
			code = append(code, string(e.Body))
		}
	}
	return code
}

// AwaitsTimer reports a placeholder that a timer, too late to follow, may yet replace.
func (p *Page) AwaitsTimer() bool { return p.Snapshot.HasLateTimer && p.Rendered.Placeholder() != "" }
