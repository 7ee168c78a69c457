package check

import (
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

func (f *facts) relatedWith(status report.RelatedStatus) (evidence []message.Message) {
	for _, related := range f.Related {
		if related.Status == status {
			evidence = append(evidence, message.New("check.related-page", "The {kind} page, {address}: {reason}").
				Part("kind", related.KindName()).Text("address", f.Short(related.URL)).Part("reason", f.Said(related.Reason)))
		}
	}
	return evidence
}

var relatedShell = Check{
	ID: "related-page-shell", Grade: report.Measured,
	Doc: "The linked contact, about or legal page is served with scripts and next to no text.",
	run: func(f *facts) []draft {
		return withEvidence(f.relatedWith(report.RelatedShell), draft{
			Severity: report.Warning,
			Title:    message.New("check.related-page-shell.title", "A page that says who you are is an empty shell"),
			Consequence: message.New("check.related-page-shell.why",
				"A crawler without JavaScript reads nothing there, and its details were not checked."),
			Fix: message.New("check.related-page-shell.fix", "Serve that page's text in its HTML."),
		})
	},
}

var relatedBroken = Check{
	ID: "related-page-broken", Grade: report.Advice,
	Doc: "The linked contact, about or legal page answers 404 or 410.",
	run: func(f *facts) []draft {
		return withEvidence(f.relatedWith(report.RelatedBroken), draft{
			Severity:    report.Warning,
			Title:       message.New("check.related-page-broken.title", "The link to a page that says who you are is broken"),
			Consequence: message.New("check.related-page-broken.why", "A crawler that follows it learns nothing about who is behind the site."),
			Fix:         message.New("check.related-page-broken.fix", "Correct the link, or make its address answer 200."),
		})
	},
}

var identifierInvalid = Check{
	ID: "identifier-invalid", Grade: report.Advice,
	Doc: "A company number fails its checksum.",
	run: func(f *facts) []draft {
		var evidence []message.Message
		for _, id := range f.Identity.Identifiers {
			if !id.Valid {
				evidence = append(evidence, message.New("check.identifier-invalid.evidence", "{number} on {address}: “{text}”").
					Text("number", id.Kind+" "+id.Value).Text("address", f.Short(id.Source)).Text("text", phrase.Excerpt(id.Evidence)))
			}
		}
		return withEvidence(evidence, draft{
			Severity:    report.Warning,
			Title:       message.New("check.identifier-invalid.title", "A company number is mistyped"),
			Consequence: message.New("check.identifier-invalid.why", "It cannot be matched with the company in any register."),
			Fix:         message.New("check.identifier-invalid.fix", "Copy the number again from the registration."),
		})
	},
}

var phoneLinkWrong = Check{
	ID: "phone-link-wrong", Grade: report.Advice,
	Doc: "A link shows one phone number and dials another.",
	run: func(f *facts) []draft {
		var evidence []message.Message
		for _, link := range f.Identity.WrongLinks {
			evidence = append(evidence, message.New("check.phone-link-wrong.evidence", "On {address} a link shows {shown} and dials {dialled}").
				Text("address", f.Short(link.Source)).Text("shown", link.Shown).Text("dialled", link.Dialled))
		}
		return withEvidence(evidence, draft{
			Severity: report.Warning,
			Title:    message.New("check.phone-link-wrong.title", "A phone link dials another number than it shows"),
			Consequence: message.New("check.phone-link-wrong.why",
				"A visitor who taps it calls the other number, and an engine may give out either."),
			Fix: message.New("check.phone-link-wrong.fix", "Put the same number in the link's text and after its tel:."),
		})
	},
}

var publisherMissing = Check{
	ID: "publisher-missing", Grade: report.Advice, needs: rendering, readsText: true,
	Doc: "A completely rendered page names no publisher, gives no contact details, and links to no contact, about or legal page. " +
		"Only for the languages whose link words are known.",
	run: func(f *facts) []draft {
		id := f.Identity
		saysWho := func(link page.Link) bool {
			about, _ := topic.Of(link)
			return slices.Contains(topic.OfPublisher, about)
		}
		canTell := f.Render.Status == report.Complete && !f.IsReplaced && topic.Knows(languageOf(f.Rendered.Lang))
		hasFacts := len(id.Names)+len(id.Addresses)+len(id.Emails)+len(id.Phones)+len(id.Identifiers)+len(f.Related) > 0
		hasCopyright := slices.ContainsFunc(f.Rendered.Passages, func(p page.Passage) bool { return strings.Contains(p.Text, "©") })
		if !canTell || hasFacts || hasCopyright || f.Rendered.Meta("og:site_name") != "" {
			return nil
		}
		if saysWho(page.Link{URL: f.Rendered.URL, Text: f.Rendered.Title}) || slices.ContainsFunc(f.Rendered.Links, saysWho) {
			return nil
		}
		return withLine(message.New("check.publisher-missing.evidence",
			"No publisher in the markup or the footer, and no link to a contact, about or legal page."), draft{
			Severity:    report.Info,
			Title:       message.New("check.publisher-missing.title", "The page does not say who is behind it"),
			Consequence: message.New("check.publisher-missing.why", "An engine cannot tell whose statement it would be quoting."),
			Fix: message.New("check.publisher-missing.fix",
				"Link to an about or contact page, and name the publisher in the footer or in Organization markup."),
		})
	},
}
