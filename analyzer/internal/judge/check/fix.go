package check

import (
	"net/url"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/platform"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var fixes = map[report.CauseKind]message.Message{
	report.FromAPI:    message.New("check.fix.request", "Make this request on the server or at build time, and put its text in the HTML."),
	report.FromScript: message.New("check.fix.script", "Put the text in the HTML, by rendering the page on the server or at build time."),
	report.FromEmbedded: message.New("check.fix.embedded",
		"The server already has this text, but sends it as data. Have it write the text as HTML too."),
	report.FromFrame: message.New("check.fix.frame",
		"Put the text in the page itself. A crawler reads a frame as another page, if at all."),
	report.FromUnknown: message.New("check.fix.script", "Put the text in the HTML, by rendering the page on the server or at build time."),
}

func (f *facts) fixFor(source report.Cause) message.Message {
	fix := fixes[source.Kind]
	if u, err := url.Parse(source.URL); err == nil && source.Kind == report.FromAPI && !weburl.OnSite(f.Response.URL, source.URL) {
		fix = message.Sentences(fix, message.New("check.fix.widget",
			"If a widget of {host} adds it, look for that service's server-side or SEO option.").Text("host", u.Hostname()))
	}
	if source.Kind == report.FromFrame {
		return fix
	}
	return f.onlyFix(f.withAdvice(platform.Text, fix))
}

// onlyFix returns the general fix, unless the page is built by something on which only its own can be followed.
func (f *facts) onlyFix(general message.Message) message.Message {
	if len(f.Platforms) > 0 && f.Platforms[0].BrowserOnly {
		return f.Platforms[0].Fixes[platform.Text]
	}
	return general
}

// withAdvice adds to a fix what the most specific platform has to say of the problem, if any has.
func (f *facts) withAdvice(problem platform.Problem, fix message.Message) message.Message {
	for _, p := range f.Platforms {
		if advice, found := p.Fixes[problem]; found {
			return message.Sentences(fix, advice)
		}
	}
	return fix
}

// needWords holds titles that take the share of the text.
var needWords = map[report.Need]struct{ title, fix message.Message }{
	report.NeedsInput: {
		message.New("check.needs-input.title",
			"{share}% of the text appears only after a move of the pointer, a key or a touch"),
		message.New("check.needs-input.fix", "Put the text in the HTML, or at least run its script when the page loads. "+
			"In a speed plugin, exclude that script from “delay JavaScript”."),
	},
	report.NeedsScroll: {
		message.New("check.needs-scroll.title", "{share}% of the text appears only after scrolling"),
		message.New("check.needs-scroll.fix",
			"Put the text in the HTML. If it must load late, use an IntersectionObserver, not a scroll handler."),
	},
	report.NeedsClick: {
		message.New("check.needs-click.title", "{share}% of the text appears only when its tab or fold is opened"),
		message.New("check.needs-click.fix",
			"Put the text of every panel in the HTML, and hide the closed ones with the hidden attribute or CSS, or use <details>."),
	},
}

func (f *facts) fixForNeed(need report.Need) message.Message {
	if need == report.NeedsClick {
		return f.onlyFix(f.withAdvice(platform.Panel, needWords[need].fix))
	}
	return f.onlyFix(needWords[need].fix)
}
