package check

import (
	"net/url"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/platform"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var fixes = map[report.CauseKind]string{
	report.FromAPI:      "Make this request on the server or at build time, and put its text in the HTML.",
	report.FromScript:   "Put the text in the HTML, by rendering the page on the server or at build time.",
	report.FromEmbedded: "The server already has this text, but sends it as data. Have it write the text as HTML too.",
	report.FromFrame:    "Put the text in the page itself. A crawler reads a frame as another page, if at all.",
	report.FromUnknown:  "Put the text in the HTML, by rendering the page on the server or at build time.",
}

func (f *facts) fixFor(source report.Cause) string {
	fix := fixes[source.Kind]
	if u, err := url.Parse(source.URL); err == nil && source.Kind == report.FromAPI && !weburl.OnSite(f.Response.URL, source.URL) {
		fix += " If a widget of " + u.Hostname() + " adds it, look for that service's server-side or SEO option."
	}
	if source.Kind == report.FromFrame {
		return fix
	}
	return f.onlyFix(fix + f.platformFix())
}

func (f *facts) platformFix() string {
	return f.advice(func(p platform.Platform) string { return p.Fix })
}

// onlyFix returns the general fix, unless the page is built by something on which only its own can be followed.
func (f *facts) onlyFix(general string) string {
	if len(f.Platforms) > 0 && f.Platforms[0].BrowserOnly {
		return f.Platforms[0].Fix
	}
	return general
}

// advice returns a sentence to append, from the most specific platform that has one, or "".
func (f *facts) advice(of func(platform.Platform) string) string {
	for _, p := range f.Platforms {
		if sentence := of(p); sentence != "" {
			return " " + sentence
		}
	}
	return ""
}

var needWords = map[report.Need]struct{ when, fix string }{
	report.NeedsInput: {"after a move of the pointer, a key or a touch",
		"Put the text in the HTML, or at least run its script when the page loads. " +
			"In a speed plugin, exclude that script from “delay JavaScript”."},
	report.NeedsScroll: {"after scrolling",
		"Put the text in the HTML. If it must load late, use an IntersectionObserver, not a scroll handler."},
	report.NeedsClick: {"when its tab or fold is opened",
		"Put the text of every panel in the HTML, and hide the closed ones with the hidden attribute or CSS, or use <details>."},
}

func (f *facts) fixForNeed(need report.Need) string {
	if need == report.NeedsClick {
		return f.onlyFix(needWords[need].fix + f.advice(func(p platform.Platform) string { return p.PanelFix }))
	}
	return f.onlyFix(needWords[need].fix)
}
