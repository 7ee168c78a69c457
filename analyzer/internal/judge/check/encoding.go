package check

import (
	"slices"
	"unicode/utf8"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var charsetWrong = Check{
	ID: "charset-wrong", Grade: report.Measured, needs: servedHTML,
	Doc: "The served text has bytes that are no characters in the encoding that the page declares, or in UTF-8 if it declares none; " +
		"or it is UTF-8 and declares another. Critical, and without a score, if they are a quarter of it.",
	run: func(f *facts) []draft {
		garbling := f.Raw.Garbling()
		texts, unreadable := garbling.Texts, garbling.IsUnreadable()
		// Valid UTF-8 has replacement characters only on purpose, and a cut can fall inside a character.
		isExcused := utf8.Valid(f.Response.Body) && !f.Raw.IsMislabelled || f.Response.Truncated
		if len(texts) == 0 || isExcused && !unreadable {
			return nil
		}
		finding := draft{
			Severity: report.Warning,
			Title:    message.New("check.charset-wrong.title", "The page's bytes do not match its encoding"),
			Consequence: message.New("check.charset-wrong.why", "Some of the page's characters reach a crawler garbled: {reason}.").
				Part("reason", f.Raw.GarblingCause()),
			Fix: message.New("check.charset-wrong.fix",
				"Save the page as UTF-8, and name that encoding in <meta charset> and in the Content-Type header."),
		}
		if unreadable {
			finding.Severity = report.Critical
		}
		var evidence []message.Message
		for _, text := range texts {
			evidence = append(evidence, phrase.Quoted(text))
		}
		return withEvidence(evidence, finding)
	},
}

var charsetUndeclared = Check{
	ID: "charset-undeclared", Grade: report.Advice, needs: servedHTML,
	Doc: "Neither the `Content-Type` header nor the first 1,024 bytes name the encoding. A warning if the page has more than ASCII.",
	run: func(f *facts) []draft {
		contentType := f.Response.Header.Get("Content-Type")
		if page.DeclaredEncoding(f.Response.Body[:min(len(f.Response.Body), 1024)], contentType) != "" {
			return nil
		}
		finding := draft{
			Severity:    report.Info,
			Title:       message.New("check.charset-undeclared.title", "The page does not declare its encoding in time"),
			Consequence: message.New("check.charset-undeclared.why", "A crawler must guess, and a wrong guess garbles every letter outside ASCII."),
			Fix: message.New("check.charset-undeclared.fix",
				`Put <meta charset="utf-8"> (or the encoding in use) first in <head>, or add the charset to the Content-Type header.`),
		}
		evidence := message.New("check.charset-undeclared.evidence",
			"The first 1,024 bytes name no charset, nor does the header Content-Type: {value}").Text("value", contentType)
		if f.IsOnDisk() {
			evidence = message.New("check.charset-undeclared.on-disk",
				"The first 1,024 bytes name no charset. A server's header may, but a file has none.")
		} else if slices.ContainsFunc(f.Response.Body, func(b byte) bool { return b >= utf8.RuneSelf }) {
			finding.Severity = report.Warning
		}
		return withLine(evidence, finding)
	},
}
