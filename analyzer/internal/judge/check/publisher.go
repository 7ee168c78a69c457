package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

func (f *facts) relatedWith(status report.RelatedStatus) (evidence []string) {
	for _, related := range f.Related {
		if related.Status == status {
			evidence = append(evidence, fmt.Sprintf("The %s page, %s: %s", related.Kind, f.Short(related.URL), related.Reason))
		}
	}
	return evidence
}

var relatedShell = Check{
	ID: "related-page-shell", Grade: report.Measured,
	Doc: "The linked contact, about or legal page is served with scripts and next to no text.",
	run: func(f *facts) []Finding {
		return withEvidence(f.relatedWith(report.RelatedShell), Finding{
			Severity: report.Warning, Title: "A page that says who you are is an empty shell",
			Consequence: "A crawler without JavaScript reads nothing there, and its details were not checked.",
			Fix:         "Serve that page's text in its HTML.",
		})
	},
}

var relatedBroken = Check{
	ID: "related-page-broken", Grade: report.Advice,
	Doc: "The linked contact, about or legal page answers 404 or 410.",
	run: func(f *facts) []Finding {
		return withEvidence(f.relatedWith(report.RelatedBroken), Finding{
			Severity: report.Warning, Title: "The link to a page that says who you are is broken",
			Consequence: "A crawler that follows it learns nothing about who is behind the site.",
			Fix:         "Correct the link, or make its address answer 200.",
		})
	},
}

var identifierInvalid = Check{
	ID: "identifier-invalid", Grade: report.Advice,
	Doc: "A company number fails its checksum.",
	run: func(f *facts) []Finding {
		var evidence []string
		for _, id := range f.Identity.Identifiers {
			if !id.Valid {
				evidence = append(evidence, fmt.Sprintf("%s %s on %s: %s", id.Kind, id.Value, f.Short(id.Source), phrase.Quote(id.Evidence)))
			}
		}
		return withEvidence(evidence, Finding{
			Severity: report.Warning, Title: "A company number is mistyped",
			Consequence: "It cannot be matched with the company in any register.",
			Fix:         "Copy the number again from the registration.",
		})
	},
}

var phoneLinkWrong = Check{
	ID: "phone-link-wrong", Grade: report.Advice,
	Doc: "A link shows one phone number and dials another.",
	run: func(f *facts) []Finding {
		var evidence []string
		for _, link := range f.Identity.WrongLinks {
			evidence = append(evidence, fmt.Sprintf("On %s a link shows %s and dials %s", f.Short(link.Source), link.Shown, link.Dialled))
		}
		return withEvidence(evidence, Finding{
			Severity: report.Warning, Title: "A phone link dials another number than it shows",
			Consequence: "A visitor who taps it calls the other number, and an engine may give out either.",
			Fix:         "Put the same number in the link's text and after its tel:.",
		})
	},
}

var publisherMissing = Check{
	ID: "publisher-missing", Grade: report.Advice, needs: rendering, readsText: true,
	Doc: "A completely rendered page names no publisher, gives no contact details, and links to no contact, about or legal page. " +
		"Only for the languages whose link words are known.",
	run: func(f *facts) []Finding {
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
		return withEvidence([]string{"No publisher in the markup or the footer, and no link to a contact, about or legal page."}, Finding{
			Severity: report.Info, Title: "The page does not say who is behind it",
			Consequence: "An engine cannot tell whose statement it would be quoting.",
			Fix:         "Link to an about or contact page, and name the publisher in the footer or in Organization markup.",
		})
	},
}
