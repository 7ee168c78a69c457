package report

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

func (p *Page) outline(words message.Printer) write.Outline {
	o := write.Outline{
		Name:    words.Say(message.New("page.name", "What AI engines can read")),
		Subject: p.URL, At: p.AnalyzedAt, Tone: p.scoreTone(),
		Score: &write.Score{
			Value: p.Survival.Score, Label: words.Say(p.scoreLabel()), IsUpperBound: p.Render.Status == Partial, Address: legible(p.FinalURL),
		},
		Verdicts: write.Verdicts{Groups: p.engineGroups(words), Note: words.Say(p.trainingOptOuts())},
		Findings: outlineFindings(words, p.Findings), Losses: p.losses(words), Picture: p.picture(), Comparison: p.sideBySide(words),
		Tables: p.details(words), Digest: p.digest(words), Sheet: p.sheet(),
		Disclaimer: words.Say(blindSpots), Version: p.Version,
	}
	for _, sentence := range p.provenance() {
		o.Small = append(o.Small, words.Say(sentence))
	}
	for _, caveat := range p.caveats(func(english string) message.Message { return message.Verbatim(words.Of(english)) }) {
		o.Caveats = append(o.Caveats, words.Say(caveat))
	}
	for _, expected := range p.Expected {
		if !expected.Served && p.Outcome == Analyzed {
			missing := message.New("page.expected-missing", "The served HTML lacks the expected text {text}.")
			o.Caveats = append(o.Caveats, words.Say(missing.Part("text", phrase.Quoted(expected.Text))))
		}
	}
	o.Headline, o.Meaning = p.headline(words)
	_, o.Score.IsSecondary = p.overridingFinding()
	o.Verdicts.RepeatHeadline = len(o.Verdicts.Groups) == 1 && p.Outcome != Analyzed
	if side := cmp.Or(p.Rendered, p.Raw); side != nil {
		o.Score.Title = side.Title
	}
	if urgent := mostUrgent(o.Findings); len(urgent) > 0 || p.Raw != nil {
		o.Urgent = &write.Urgent{Findings: urgent}
	}
	return o
}

// mostUrgent returns up to three findings of different checks, each with a fix of its own.
func mostUrgent(findings []write.Finding) (urgent []write.Finding) {
	for _, f := range findings {
		isRepeat := slices.ContainsFunc(urgent, func(other write.Finding) bool { return other.ID == f.ID || other.Fix == f.Fix })
		if len(urgent) < 3 && f.Severity != write.Info && !isRepeat {
			urgent = append(urgent, f)
		}
	}
	return urgent
}

func (p *Page) picture() *write.Picture {
	shot := p.Screenshot
	if shot == nil || shot.Width <= 0 || shot.Height <= 0 || shot.Height > math.MaxInt32 {
		return nil
	}
	picture := &write.Picture{JPEG: shot.JPEG, Width: shot.Width, Height: shot.Height, HasLosses: len(p.Causes) > 0}
	for _, mark := range shot.Marks {
		picture.Marks = append(picture.Marks, image.Rect(mark.X, mark.Y, mark.X+mark.Width, mark.Y+mark.Height))
	}
	return picture
}

// sideBySide returns the main text, with long stretches that are served cut down to their ends.
func (p *Page) sideBySide(words message.Printer) write.Comparison {
	const mostRows = 150
	if p.Rendered == nil {
		return write.Comparison{}
	}
	rowOf := func(passage Passage) write.ComparedRow {
		return write.ComparedRow{
			Status: string(passage.Status), Text: passage.Text, ServedText: passage.ServedText,
			From: words.Say(p.causeOf(passage)), Place: words.Say(passage.place()),
			IsUncrawled: passage.UncrawledChars > 0, IsPartlyCrawled: 2*passage.UncrawledChars < utf8.RuneCountInString(passage.Text),
		}
	}
	var rows []write.ComparedRow
	main := slices.DeleteFunc(slices.Clone(p.Passages), func(passage Passage) bool { return passage.Region != Main })
	for len(main) > 0 && len(rows) < mostRows {
		served := slices.IndexFunc(main, func(passage Passage) bool { return passage.Status != Served || passage.UncrawledChars > 0 })
		if served < 0 {
			served = len(main)
		}
		if served > 4 {
			rows = append(rows, rowOf(main[0]), rowOf(main[1]), write.ComparedRow{Alike: served - 3})
			main = main[served-1:]
		}
		rows, main = append(rows, rowOf(main[0])), main[1:]
	}
	hasThird := slices.ContainsFunc(rows, func(row write.ComparedRow) bool { return row.IsUncrawled })
	return write.Comparison{Rows: rows, LeftOut: len(main), HasThirdReader: hasThird}
}

func (p *Page) digest(words message.Printer) []write.Fact {
	var types, publisher []string
	for _, item := range p.StructuredData {
		if name := strings.Join(item.Types, "+"); item.Syntax != "opengraph" && name != "" && !slices.Contains(types, name) {
			types = append(types, name)
		}
	}
	for _, facts := range [][]Fact{p.Identity.Names, p.Identity.Emails, p.Identity.Phones} {
		if len(facts) > 0 {
			publisher = append(publisher, facts[0].Value)
		}
	}
	return slices.DeleteFunc([]write.Fact{
		{Name: words.Say(message.New("page.publisher", "Publisher")), Value: words.Say(firstOf(publisher, 6))},
		{Name: words.Say(markupTitle), Value: words.Say(firstOf(types, 6))},
		{Name: words.Say(message.New("page.built-with", "Built with")), Value: words.Say(firstOf(p.Platforms, 6))},
	}, func(fact write.Fact) bool { return fact.Value == "" })
}
