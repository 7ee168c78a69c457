package check

import (
	"net/http"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/engine"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/platform"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var pageError = Check{
	ID: "page-error", Grade: report.VendorRule,
	Doc: "The URL answers with an error status, or its redirects lead nowhere.",
	run: func(f *facts) []draft {
		d := draft{
			Severity:    report.Critical,
			Title:       message.New("check.page-error.title", "The page answers with an error"),
			Consequence: message.New("check.page-error.why", "Engines drop an address that keeps answering with an error."),
			Fix:         message.New("check.page-error.fix", "Make the address answer 200, or redirect it with 301 to the page that replaces it."),
		}
		if f.Response.Status < http.StatusBadRequest && len(f.Response.Redirects) > 0 {
			d.Title = message.New("check.page-error.redirects", "The page's redirects lead nowhere")
			d.Fix = message.New("check.page-error.fix-redirects", "Change the site's redirect rules so that they end at a page that answers 200.")
		}
		return withEvidence(f.reasonIf(report.HTTPError), d)
	},
}

var robotsUnavailable = Check{
	ID: "robots-unavailable", Grade: report.VendorRule,
	Doc: "robots.txt answers 5xx or 429, or does not answer.",
	run: func(f *facts) []draft {
		return withEvidence(f.reasonIf(report.RobotsUnavailable), draft{
			Severity:    report.Critical,
			Title:       message.New("check.robots-unavailable.title", "robots.txt cannot be read"),
			Consequence: message.New("check.robots-unavailable.why", "A crawler that gets the same answer must treat the whole site as closed."),
			Fix:         message.New("check.robots-unavailable.fix", "Make /robots.txt answer 200, or 404 if the site has no rules."),
		})
	},
}

var botBlocked = Check{
	ID: "bot-blocked", Grade: report.Measured,
	Doc: "Our own bot got 401, 403, 429, 451, a challenge or a sign-in page. That is no verdict on other crawlers.",
	run: func(f *facts) []draft {
		return withEvidence(f.reasonIf(report.Blocked), draft{
			Severity: report.Warning,
			Title:    message.New("check.bot-blocked.title", "The site turned our bot away"),
			Consequence: message.New("check.bot-blocked.why",
				"The page could not be analyzed. The same rule may or may not stop the engines' crawlers."),
			Fix: message.New("check.bot-blocked.fix",
				"Look for the engines' crawlers in the firewall's log. To let our bot in, allow the user agent "+
					"{agent}; for a protected preview, use --owner with --header.").Text("agent", f.Bot.UserAgent),
		})
	},
}

func (f *facts) reasonIf(outcome report.Outcome) []message.Message {
	if f.Outcome != outcome {
		return nil
	}
	return []message.Message{f.Said(f.Reason)}
}

// hindered returns the names of the engines that meet an obstacle of the kind, and the reasons.
// One that is too small to limit an engine counts only if minorToo is set.
func (f *facts) hindered(kind engine.Kind, minorToo bool) (names message.Message, reasons []message.Message) {
	var engines []string
	for _, a := range f.assessments {
		for _, obstacle := range a.Obstacles {
			if obstacle.Kind == kind && (minorToo || obstacle.Verdict != report.Eligible) {
				engines, reasons = append(engines, a.Name), append(reasons, obstacle.Reason)
			}
		}
	}
	engines = slices.Compact(engines)
	if len(engines) == len(f.assessments) {
		return message.New("check.every-engine", "every engine"), reasons
	}
	return message.And(message.Each(engines)...), reasons
}

var robotsBlocksSearch = Check{
	ID: "robots-blocks-search", Grade: report.VendorRule,
	Doc: "robots.txt disallows this URL for a crawler that an engine's answers depend on. Refusing a training crawler is no finding, " +
		"except Google-Extended, which also governs Gemini's answers.",
	run: func(f *facts) []draft {
		names, reasons := f.hindered(engine.Disallowed, false)
		finding := draft{
			Severity:    report.Critical,
			Title:       message.New("check.robots-blocks-search.title", "robots.txt keeps the page from {engines}").Part("engines", names),
			Consequence: message.New("check.robots-blocks-search.why", "An engine that may not read the page cannot cite it."),
			Fix: message.New("check.robots-blocks-search.fix",
				"Unless that is intended, remove the rule, or give the crawler a group of its own that allows this path. "+
					"To opt out of training alone, disallow only the training crawlers, such as GPTBot and ClaudeBot."),
		}
		// Refusing it is the usual way to opt out of training, and often meant.
		if f.disallowsOnly("Google-Extended") {
			finding.Severity = report.Info
			finding.Consequence = message.New("check.google-extended.why",
				"Google-Extended governs both Gemini's training and its answers. Google Search is not affected.")
			finding.Fix = message.New("check.google-extended.fix",
				"If being cited by Gemini matters more than staying out of its training, remove the rule.")
		}
		return withEvidence(reasons, finding)
	},
}

// disallowsOnly reports whether robots.txt keeps no engine out but through that crawler.
func (f *facts) disallowsOnly(crawler string) bool {
	isOther := func(o engine.Obstacle) bool { return o.Kind == engine.Disallowed && o.Crawler != crawler }
	return !slices.ContainsFunc(f.assessments, func(a engine.Assessment) bool { return slices.ContainsFunc(a.Obstacles, isOther) })
}

var robotsTooLarge = Check{
	ID: "robots-too-large", Grade: report.VendorRule,
	Doc: "robots.txt is longer than the 500 KiB that crawlers must read.",
	run: func(f *facts) []draft {
		if file := f.Robots[weburl.Origin(f.Response.URL)].File; file == nil || !file.Truncated {
			return nil
		}
		return withLine(message.New("check.robots-too-large.evidence", "{address} goes on past 500 KiB.").Text("address", f.RobotsURL()), draft{
			Severity:    report.Warning,
			Title:       message.New("check.robots-too-large.title", "robots.txt is too long to be read whole"),
			Consequence: message.New("check.robots-too-large.why", "Crawlers ignore the rules after the first 500 KiB."),
			Fix: message.New("check.robots-too-large.fix",
				"Replace lists of single paths with patterns, and put the rules that matter first."),
		})
	},
}

var noindex = Check{
	ID: "noindex", Grade: report.VendorRule,
	Doc: "A robots meta tag or an `X-Robots-Tag` says `noindex` or `none`. A served one holds even if a script removes it.",
	run: func(f *facts) []draft {
		names, reasons := f.hindered(engine.NoIndex, false)
		return withEvidence(reasons, draft{
			Severity:    report.Critical,
			Title:       message.New("check.noindex.title", "noindex keeps the page out of {engines}").Part("engines", names),
			Consequence: message.New("check.noindex.why", "A page that is not indexed is not used in answers."),
			Fix: f.withAdvice(platform.Noindex, message.New("check.noindex.fix",
				"Unless that is intended, remove noindex where the tag or header is written. Removing it by script is too late.")),
		})
	},
}

var noarchive = Check{
	ID: "noarchive", Grade: report.VendorRule,
	Doc: "`noarchive` without `nocache` keeps a page out of Copilot's answers.",
	run: func(f *facts) []draft {
		names, reasons := f.hindered(engine.NoArchive, false)
		return withEvidence(reasons, draft{
			Severity: report.Warning,
			Title:    message.New("check.noarchive.title", "noarchive keeps the page out of {engines}").Part("engines", names),
			Consequence: message.New("check.noarchive.why",
				"The rule once only hid a search result's cached copy. It now also keeps the page out of answers."),
			Fix: message.New("check.noarchive.fix", "Unless that is intended, remove noarchive."),
		})
	},
}

var withdrawn = Check{
	ID: "withdrawn", Grade: report.VendorRule,
	Doc: "`unavailable_after` names a day that has passed, or `ai-grounding:disallow` addresses Bingbot once Bing obeys it.",
	run: func(f *facts) []draft {
		names, reasons := f.hindered(engine.Withdrawn, false)
		return withEvidence(reasons, draft{
			Severity:    report.Critical,
			Title:       message.New("check.withdrawn.title", "A rule of the page keeps it out of {engines}").Part("engines", names),
			Consequence: message.New("check.withdrawn.why", "The page is not used in those answers."),
			Fix:         message.New("check.withdrawn.fix", "Unless that is intended, remove the rule."),
		})
	},
}

var ruleChanges = Check{
	ID: "rule-changes", Grade: report.VendorRule,
	Doc: "A rule that the page gives will start or cease to hold on a later day.",
	run: func(f *facts) []draft {
		names, reasons := f.hindered(engine.Coming, true)
		return withEvidence(reasons, draft{
			Severity:    report.Info,
			Title:       message.New("check.rule-changes.title", "The verdict will change for {engines}").Part("engines", names),
			Consequence: message.New("check.rule-changes.why", "This report goes by the rules of its own day."),
			Fix:         message.New("check.rule-changes.fix", "If that is not what you want, change the rule before then."),
		})
	},
}

var quotingLimited = Check{
	ID: "quoting-limited", Grade: report.VendorRule,
	Doc: "`nosnippet`, `nocache`, a `max-snippet` shorter than the main text, or `data-nosnippet` on more than a tenth of it.",
	run: func(f *facts) []draft {
		names, reasons := f.hindered(engine.NoQuote, false)
		return withEvidence(reasons, draft{
			Severity:    report.Warning,
			Title:       message.New("check.quoting-limited.title", "The page limits what {engines} may quote").Part("engines", names),
			Consequence: message.New("check.quoting-limited.why", "Text that may not be quoted is not used in answers."),
			Fix: message.New("check.quoting-limited.fix",
				"Unless that is intended, remove the rule. max-snippet:-1 sets no limit, and data-nosnippet can guard single passages."),
		})
	},
}

// bySize returns a warning if the obstacle limits an engine, and else a note.
func (f *facts) bySize(kind engine.Kind, finding func(names message.Message) draft) []draft {
	severity := report.Warning
	names, reasons := f.hindered(kind, false)
	if len(reasons) == 0 {
		severity = report.Info
		names, reasons = f.hindered(kind, true)
	}
	found := finding(names)
	found.Severity = severity
	return withEvidence(reasons, found)
}

var pageTooLarge = Check{
	ID: "page-too-large", Grade: report.VendorRule,
	Doc: "Main text lies past the first 2 MB of the HTML, uncompressed, where Googlebot stops.",
	run: func(f *facts) []draft {
		return f.bySize(engine.PageCutOff, func(names message.Message) draft {
			return draft{
				Title:       message.New("check.page-too-large.title", "The page is too long for {engines}").Part("engines", names),
				Consequence: message.New("check.page-too-large.why", "The crawler stops reading before the text ends."),
				Fix: message.New("check.page-too-large.fix", "Move inline scripts, styles, data and images into files of their own, "+
					"or after the main text. If the text itself is that long, split the page."),
			}
		})
	},
}

var resourceTooLarge = Check{
	ID: "resource-too-large", Grade: report.VendorRule,
	Doc: "Main text depends on a script or a response of over 2 MB, uncompressed, where Googlebot stops.",
	run: func(f *facts) []draft {
		return f.bySize(engine.ResourceCutOff, func(names message.Message) draft {
			return draft{
				Title: message.New("check.resource-too-large.title", "A file that the text depends on is too large for {engines}").
					Part("engines", names),
				Consequence: message.New("check.resource-too-large.why",
					"A script that is cut off does not run, so its text is missing even for a crawler that runs JavaScript."),
				Fix: message.New("check.resource-too-large.fix", "Split the file into parts of under 2 MB, or serve the text in the HTML."),
			}
		})
	},
}

var resourceDenied = Check{
	ID: "resource-denied", Grade: report.VendorRule,
	Doc: "robots.txt denies a rendering crawler a script, frame or data request that main text depends on, " +
		"or one of the site's own that our bot could not read either.",
	run: func(f *facts) []draft {
		return f.bySize(engine.ResourceDenied, func(names message.Message) draft {
			return draft{
				Title: message.New("check.resource-denied.title", "robots.txt keeps scripts or data of the page from {engines}").
					Part("engines", names),
				Consequence: message.New("check.resource-denied.why",
					"A crawler that runs JavaScript may not load them, so it misses any text that they bring."),
				Fix: message.New("check.resource-denied.fix",
					"If they bring content, allow their paths in robots.txt, or serve that content in the HTML."),
			}
		})
	},
}
