package check

import (
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/cause"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/compare"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/platform"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var scriptedText = Check{
	ID: "scripted-text", Grade: report.Measured, needs: samePage, readsText: true,
	Doc: "Main text is not in the served HTML. There is one finding for each of the five largest causes, " +
		"from 1% of the text (10% if next to nothing is served). " +
		"The largest is critical when half of the text is lost in all.",
	run: func(f *facts) (findings []draft) {
		const most = 5
		if f.Survival.Score == nil || *f.Survival.Score >= 99 {
			return nil
		}
		for i, loss := range f.Losses {
			isMinor := loss.Share < 1 || loss.Share < 10 && f.isShell()
			if i == most || i > 0 && isMinor {
				break
			}
			group := cause.Group(loss.Cause)
			var evidence []message.Message
			length, inPanels := 0, 0
			for _, passage := range f.Passages {
				if passage.IsLost() && cause.Group(passage.Cause) == group {
					evidence, length = append(evidence, withSource(passage)), length+passage.Missing
					if passage.Needs == report.NeedsClick {
						inPanels += passage.Missing
					}
				}
			}
			fix := f.fixFor(loss.Cause)
			if 2*inPanels > length && loss.Kind != report.FromAPI {
				fix = f.fixForNeed(report.NeedsClick) // rendering on the server would leave the panels as empty as they are
			}
			findings = append(findings, draft{
				Subject: f.subjectOf(group), Share: loss.Share, Severity: severityOf(loss, i == 0, *f.Survival.Score),
				Title: message.New("check.scripted-text.title", "{share}% of the text comes from {cause}").
					Int("share", compare.Share(length, f.Survival.MainChars)).Part("cause", f.Describe(loss.Cause)),
				Consequence: message.New("check.scripted-text.why",
					"Crawlers that run no JavaScript, such as those of ChatGPT and Perplexity, do not get this text."),
				Evidence: evidence, Fix: fix, Source: loss.Source, Carrier: f.carrierOf(group),
			})
		}
		return findings
	},
}

func severityOf(loss report.Loss, largest bool, score int) report.Severity {
	switch {
	case largest && score <= 50:
		return report.Critical
	case largest && score < 90 || loss.Share > 10:
		return report.Warning
	}
	return report.Info
}

// subjectOf leaves out a script's name, which changes with every build.
func (f *facts) subjectOf(source report.Cause) string {
	if source.Kind == report.FromAPI || source.Kind == report.FromFrame {
		return source.Method + " " + f.Short(source.URL)
	}
	return string(source.Kind)
}

func (f *facts) carrierOf(group report.Cause) string {
	if group.Kind == report.FromScript {
		return f.Short(group.URL)
	}
	if f.isShell() {
		return "" // the whole page is filled
	}
	for _, passage := range f.Passages {
		if passage.IsLost() && cause.Group(passage.Cause) == group && strings.HasPrefix(passage.Selector, "#") {
			id, _, _ := strings.Cut(passage.Selector, " ")
			return id
		}
	}
	return ""
}

func quoteLoss(passage cause.Passage) message.Message {
	if passage.Original == "" {
		return phrase.Quoted(passage.Text)
	}
	return message.New("check.served-as", "“{text}” is served as “{served}”").
		Text("text", phrase.Excerpt(passage.Text)).Text("served", phrase.Excerpt(passage.Original))
}

func withSource(passage cause.Passage) message.Message {
	if source := passage.Cause.Source.String(); source != "" {
		return message.New("check.with-source", "{quote} ({source})").Part("quote", quoteLoss(passage)).Text("source", phrase.Excerpt(source))
	}
	return quoteLoss(passage)
}

var scriptedHeadline = Check{
	ID: "scripted-headline", Grade: report.Measured, needs: samePage, readsText: true,
	Doc: "The first H1 of the main text is not in the served HTML. Left out when next to nothing is served.",
	run: func(f *facts) []draft {
		headline, lost := f.LostHeadline()
		if !lost || f.isShell() {
			return nil
		}
		return withLine(f.withCause(headline), draft{
			Severity: report.Warning,
			Title:    message.New("check.scripted-headline.title", "The headline needs JavaScript"),
			Consequence: message.New("check.scripted-headline.why",
				"A crawler without JavaScript misses the line that says what the page is about."),
			Fix: message.New("check.scripted-headline.fix", "Write the H1 into the served HTML."), Source: headline.Cause.Source,
		})
	},
}

// isShell reports whether so little is served that single losses are not worth a finding.
func (f *facts) isShell() bool {
	return f.Survival.Score != nil && *f.Survival.Score < 10
}

func (f *facts) withCause(passage cause.Passage) message.Message {
	if passage.Cause.Kind == report.FromUnknown {
		return quoteLoss(passage)
	}
	return message.New("check.with-cause", "{quote} (from {cause})").Part("quote", quoteLoss(passage)).Part("cause", f.Describe(passage.Cause))
}

var scriptedPrice = Check{
	ID: "scripted-price", Grade: report.Measured, needs: samePage, readsText: true,
	Doc: "A price in a short passage of the main text is nowhere in the served text. Critical if another price is served in its place.",
	run: func(f *facts) []draft {
		prices := f.LostPrices
		if len(prices) == 0 {
			return nil
		}
		finding := draft{
			Severity:    report.Warning,
			Title:       message.New("check.scripted-price.title", "The price {price} needs JavaScript").Text("price", prices[0].Price),
			Consequence: message.New("check.scripted-price.why", "A crawler without JavaScript cannot tell a buyer what this costs."),
			Fix: f.withAdvice(platform.Text, message.New("check.scripted-price.fix",
				"Write the current price into the served HTML, and let scripts only update it.")),
			Source: prices[0].Passage.Cause.Source,
		}
		if len(prices) > 1 {
			finding.Title = message.New("check.scripted-price.many", "{n} prices need JavaScript").Int("n", len(prices))
		}
		var evidence []message.Message
		for _, lost := range prices {
			passage := lost.Passage
			evidence = append(evidence, f.withCause(passage))
			if len(page.Prices(passage.Original)) > 0 {
				finding.Severity, finding.Consequence = report.Critical,
					message.New("check.scripted-price.other", "A crawler without JavaScript reads another price than a buyer sees, and may quote it.")
			}
		}
		return withEvidence(evidence, finding)
	},
}
