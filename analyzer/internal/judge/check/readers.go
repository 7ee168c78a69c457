package check

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/compare"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/platform"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var textNeedsVisitor = Check{
	ID: "text-needs-visitor", Grade: report.Measured, needs: samePage, readsText: true,
	Doc: "Main text appears only after input, scrolling or the opening of a panel, so that no crawler that renders gets it. " +
		"There is one finding for each of the three, from 1% of the text.",
	run: func(f *facts) (findings []draft) {
		for _, need := range slices.Sorted(maps.Keys(needWords)) {
			var evidence []message.Message
			length := 0
			for _, passage := range f.Passages {
				if passage.Region == page.Main && passage.Needs == need {
					evidence, length = append(evidence, phrase.Quoted(passage.Text)), length+passage.Uncrawled
				}
			}
			if length == 0 || 100*length < f.Survival.MainChars {
				continue
			}
			share := compare.Share(length, f.Survival.MainChars)
			finding := draft{
				Subject: string(need), Severity: report.Info, Evidence: evidence, Fix: f.fixForNeed(need),
				Title: needWords[need].title.Int("share", share),
				Consequence: message.New("check.text-needs-visitor.why",
					"Crawlers that run JavaScript, such as Google's, do not scroll, point or click, so they do not get this text."),
			}
			if share > 10 {
				finding.Severity = report.Warning
			}
			if need == report.NeedsScroll && f.Snapshot.HasUnreached {
				finding.Consequence = message.New("check.text-needs-visitor.window",
					"Crawlers that run JavaScript do not scroll. They stretch their window, which may not reach this text.")
			}
			findings = append(findings, finding)
		}
		return findings
	},
}

var textRemoved = Check{
	ID: "text-removed", Grade: report.Measured, needs: bothSides, readsText: true,
	Doc: "Scripts take away more than a tenth of the served main text, beyond what they add. Critical if little is left.",
	run: func(f *facts) []draft {
		share := compare.Share(f.Dropped, f.Dropped+f.Survival.MainChars)
		if f.Dropped == 0 || share <= 10 || f.MayBeOurDoing {
			return nil
		}
		finding := draft{
			Severity: report.Warning,
			Title:    message.New("check.text-removed.title", "A script takes away {share}% of the text").Int("share", share),
			Consequence: message.New("check.text-removed.why",
				"Crawlers that run JavaScript, such as Google's, read the page as it is afterwards. Those that run none keep the text."),
			Fix: message.New("check.text-removed.fix",
				"Leave the served text in the page. To shorten a view, hide text with CSS instead of removing it."),
		}
		var evidence []message.Message
		if f.IsReplaced {
			finding.Severity, finding.Title = report.Critical, message.New("check.text-replaced.title", "A script replaces the page's text")
			finding.Fix = message.New("check.text-replaced.fix",
				"Open the page in a browser, and look in its console for the script or the request that fails. "+
					"Keep the served text in place when one does.")
			evidence = append(evidence, message.New("check.text-replaced.evidence", "Shown instead: {text}").
				Part("text", quoteOrNone(strings.Join(f.Crawled.Texts(page.Main), " "))))
			evidence = append(evidence, message.Each(f.Render.ScriptErrors)...)
		}
		for _, passage := range f.Passages {
			if compare.IsDropped(passage) {
				evidence = append(evidence, message.New("check.text-removed.evidence", "Removed: “{text}”").Text("text", phrase.Excerpt(passage.Text)))
			}
		}
		return withEvidence(evidence, finding)
	},
}

var falseFigure = Check{
	ID: "false-figure", Grade: report.Measured, needs: samePage, readsText: true,
	Doc: "A script replaces a number of the served main text with one that is over a fifth larger or smaller. " +
		"Prices have their own check, and dates and times do not count.",
	run: func(f *facts) []draft {
		var evidence []message.Message
		for _, passage := range f.Passages {
			if passage.IsLost() && !passage.IsCode() && hasFalseFigure(passage.Original, passage.Text) {
				evidence = append(evidence, quoteLoss(passage))
			}
		}
		return withEvidence(evidence, draft{
			Severity: report.Warning,
			Title:    message.New("check.false-figure.title", "The served text gives a false figure"),
			Consequence: message.New("check.false-figure.why",
				"A crawler without JavaScript reads the number that a script would replace, and may quote it as fact."),
			Fix: message.New("check.false-figure.fix",
				"Write the real number into the served HTML. A script that counts up can start from it."),
		})
	},
}

var (
	figure = regexp.MustCompile(`\d+(?:[.,]\d+)*`)
	// passing matches a year, or how long ago something was.
	passing   = regexp.MustCompile(`(?i)\b(?:19|20)\d\d\b|\bago\b|\bvor \d|il y a|назад|[分間日]前`)
	timeOfDay = regexp.MustCompile(`\d:\d\d`)
)

func hasFalseFigure(served, shown string) bool {
	before, after := figure.FindAllString(served, -1), figure.FindAllString(shown, -1)
	if len(before) != len(after) || len(page.Prices(shown)) > 0 || timeOfDay.MatchString(shown) {
		return false
	}
	value := func(figure string) float64 {
		amount, _ := strconv.ParseFloat(markup.Amount(figure), 64)
		return amount
	}
	for i := range before {
		a, b := value(before[i]), value(after[i])
		if 5*math.Abs(a-b) > max(a, b) && (a == 0 || !passing.MatchString(shown)) {
			return true
		}
	}
	return false
}

var streamedHidden = Check{
	ID: "streamed-hidden", Grade: report.Advice, needs: servedHTML, readsText: true,
	Doc: "Over half of the text is served in hidden containers that a script moves into place, as React does when it streams a page.",
	run: func(f *facts) []draft {
		var evidence []message.Message
		hidden, shown := 0, 0
		for _, passage := range f.Raw.Passages {
			if container := page.Closest(passage.Block, page.IsStreamed); container != nil {
				hidden += page.Measure(passage.Text)
				evidence = append(evidence, message.New("check.streamed-hidden.evidence", "“{text}” is served inside a hidden {element}").
					Text("text", phrase.Excerpt(passage.Text)).Text("element", page.Describe(container)))
			} else if passage.Region == page.Main {
				shown += page.Measure(passage.Text)
			}
		}
		if hidden <= shown {
			return nil
		}
		return withEvidence(evidence, draft{
			Severity: report.Warning,
			Title:    message.New("check.streamed-hidden.title", "The main text is served only in a hidden container"),
			Consequence: message.New("check.streamed-hidden.why", "The text is in the HTML, and counts for the score. "+
				"But a crawler that leaves out hidden elements reads only the placeholder."),
			Fix: f.withAdvice(platform.Stream, message.New("check.streamed-hidden.fix",
				"Render the main text before the response begins, and stream only what is secondary.")),
		})
	},
}
