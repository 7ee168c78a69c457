package write

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// Text writes a summary for a terminal.
func (o Outline) Text(w io.Writer) error {
	t := terminal{Printer: o.Words}
	t.paragraph("", bold, o.Subject)
	if o.Score != nil && o.Score.Address != o.Subject {
		t.paragraph("", faint, t.Say(message.New("write.redirects-to", "redirects to {address}").Text("address", o.Score.Address)))
	}
	t.blank()
	t.headline(o)
	for _, note := range o.Caveats {
		t.paragraph(yellow.Render("! "), plain, note)
	}
	t.verdicts(o.Verdicts)
	if o.Site != nil {
		t.site(o)
	}
	t.losses(o)
	t.answers(o.Answers)
	t.findings(o.Findings)
	for _, brief := range o.tables(15) {
		if brief.Brief {
			t.table(brief)
		}
	}
	if len(o.Digest) > 0 {
		t.blank()
	}
	for _, fact := range o.Digest {
		t.paragraph(bold.Render(fact.Name+":")+" ", plain, fact.Value)
	}
	if len(o.Small) > 0 {
		t.blank()
		t.paragraph("", faint, Sentences(o.Words, o.Small...))
	}
	return t.flush(w)
}

func (t *terminal) headline(o Outline) {
	const barWidth = 20
	style := styles[o.Tone]
	if o.Score == nil || o.Score.Value == nil || o.Score.IsSecondary {
		t.paragraph("", style, o.Headline)
		if o.Meaning != "" {
			t.paragraph("", plain, o.Meaning)
		}
		return
	}
	filled := *o.Score.Value * barWidth / 100
	score := t.Say(message.New("write.score", "Survival {score}").Text("score", o.Score.Label))
	fmt.Fprintf(t, "%s  %s%s\n", style.Render(score),
		style.Render(strings.Repeat("█", filled)), faint.Render(strings.Repeat("░", barWidth-filled)))
	t.paragraph("", plain, Sentences(o.Words, closed(o.Words, o.Headline), o.Meaning))
}

func (t *terminal) verdicts(verdicts Verdicts) {
	if len(verdicts.Groups) == 0 || verdicts.RepeatHeadline {
		return
	}
	t.heading(t.Say(enginesTitle))
	for _, group := range verdicts.Groups {
		t.paragraph(t.toneLabel(group.Tone), plain, strings.Join(group.Names, ", "))
		t.paragraph(t.indent(), faint, Sentences(t.Printer, group.Reasons...))
	}
	if verdicts.Note != "" {
		t.paragraph("  ", faint, verdicts.Note)
	}
}

func (t *terminal) site(o Outline) {
	if o.Urgent != nil && len(o.Urgent.Findings) > 0 {
		t.heading(t.Say(urgentTitle))
		for i, f := range o.Urgent.Findings {
			t.paragraph(fmt.Sprintf("  %d. ", i+1), plain, f.Title)
		}
	}
	if len(o.Site.Gaps) > 0 {
		t.heading(t.Say(gapsTitle))
	}
	for _, gap := range o.Site.Gaps {
		t.paragraph(yellow.Render("  ! "), plain, gap)
	}
}

func (t *terminal) pages(pages []Link) {
	const shown = 100
	t.paragraph(t.indent(), faint, Sentences(t.Printer, t.Say(pagesLabel), Names(pages[:min(len(pages), shown)])))
	if len(pages) > shown {
		note := message.New("write.first-pages", "These are the first {n} of {total}. The other formats list them all.")
		t.paragraph(t.indent(), faint, t.Say(note.Int("n", shown).Int("total", len(pages))))
	}
}

func (t *terminal) losses(o Outline) {
	const shown = 6
	if len(o.Losses) == 0 {
		return
	}
	t.heading(t.Say(message.New("write.not-served-count", "Not in the served HTML: {n|# passage|# passages}").Int("n", len(o.Losses))))
	for _, loss := range o.gravestLosses(shown) {
		if loss.Served == "" {
			t.paragraph(red.Render("  + "), plain, phrase.Excerpt(loss.Text))
		} else {
			t.paragraph(yellow.Render("  ~ "), plain, phrase.Excerpt(loss.Text))
			t.paragraph("    ", faint, t.Say(message.New("write.served-as", "served as: {text}").Text("text", phrase.Excerpt(loss.Served))))
		}
		if place := strings.Trim(loss.Line+", "+loss.Place, ", "); place != "" {
			t.paragraph("    ", faint, place)
		}
	}
	if more := len(o.Losses) - shown; more > 0 {
		t.paragraph("    ", faint, t.Say(message.New("write.more-losses", "and {n} more, which --format html shows").Int("n", more)))
	}
}

func (t *terminal) findings(findings []Finding) {
	if len(findings) > 0 {
		t.heading(t.Say(findingsTitle))
	}
	for i, f := range findings {
		title := f.Title
		if !t.OnWeb {
			title += " [" + f.ID + "]"
		}
		t.paragraph(t.toneLabel(f.Severity), plain, title)
		if !f.RepeatsLosses {
			for _, evidence := range f.Evidence[:min(len(f.Evidence), 2)] {
				t.paragraph(t.indent(), faint, evidence)
			}
		}
		if !slices.ContainsFunc(findings[:i], func(earlier Finding) bool { return earlier.Fix == f.Fix }) {
			t.paragraph(t.indent(), plain, Sentences(t.Printer, t.Say(fixLabel), f.Fix))
		}
		if f.Line != "" {
			t.paragraph(t.indent(), plain, t.Say(lineToChange.Text("line", f.Line)))
		}
		if len(f.Pages) > 2 { // the evidence names two
			t.pages(f.Pages)
		}
	}
}

func (t *terminal) table(brief Table) {
	const longestLabel = 24
	t.heading(brief.Title)
	width := 0
	for _, row := range brief.Rows {
		width = max(width, ansi.StringWidth(phrase.Printable(row[0])))
	}
	for i, row := range brief.Rows {
		lead := "  - "
		if width <= longestLabel && len(row) > 1 {
			style := bold
			if tone, isTagged := brief.tags[[2]int{i, 0}]; isTagged {
				style = styles[tone]
			}
			lead, row = "  "+style.Width(width+2).Render(phrase.Printable(row[0])), row[1:]
		}
		t.paragraph(lead, plain, strings.Join(slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return cell == "" }), " · "))
	}
	if brief.Note != "" {
		t.paragraph("  ", faint, brief.Note)
	}
}
