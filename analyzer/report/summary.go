package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// verdictOrder runs from the worst to the best.
var verdictOrder = []Verdict{Excluded, Limited, Unknown, Eligible}

func (v Verdict) rank() int { return slices.Index(verdictOrder, v) }

// engineGroups joins the engines that have one verdict for the same reasons.
func (p *Page) engineGroups(words message.Printer) (groups []write.Verdict) {
	worstFirst := func(a, b Engine) int { return cmp.Compare(a.Verdict.rank(), b.Verdict.rank()) }
	for _, engine := range slices.SortedStableFunc(slices.Values(p.Engines), worstFirst) {
		group := write.Verdict{Tone: write.Tone(engine.Verdict), Names: []string{engine.Name}, Reasons: engine.Reasons}
		isSame := func(other write.Verdict) bool {
			return other.Tone == group.Tone && slices.Equal(other.Reasons, group.Reasons)
		}
		if i := slices.IndexFunc(groups, isSame); i >= 0 {
			groups[i].Names = append(groups[i].Names, engine.Name)
		} else {
			groups = append(groups, group)
		}
	}
	for i, group := range groups {
		groups[i].Reasons = words.OfAll(group.Reasons)
	}
	return groups
}

// trainingOptOuts returns a sentence about the training crawlers that robots.txt refuses, or nothing.
func (p *Page) trainingOptOuts() message.Message {
	var tokens []string
	for _, crawler := range p.Crawlers {
		if crawler.Purpose == ForTraining && !crawler.Allowed {
			tokens = append(tokens, crawler.Token)
		}
	}
	if len(tokens) == 0 {
		return message.Message{}
	}
	note := message.New("page.opted-out", "Opted out of training: {crawlers}. That costs no verdict.")
	if slices.Contains(tokens, "Google-Extended") {
		note = message.New("page.opted-out-gemini", "Opted out of training: {crawlers}. That costs no verdict but Gemini's.")
	}
	return note.Text("crawlers", strings.Join(tokens, ", "))
}

// scoreLabel returns "69/100", or nothing if there is no score.
func (p *Page) scoreLabel() message.Message {
	switch {
	case p.Survival.Score == nil:
		return message.Message{}
	case p.Render.Status == Partial:
		return message.New("page.at-most", "at most {n}/100").Int("n", *p.Survival.Score)
	}
	return message.Verbatim(fmt.Sprintf("%d/100", *p.Survival.Score))
}

// scoreTone is empty for a score that is good and can be trusted.
func (p *Page) scoreTone() write.Tone {
	finding, isOverridden := p.overridingFinding()
	switch score := p.Survival.Score; {
	case score == nil || *score < 50 || finding.Severity == Critical:
		return write.Critical
	case *score < 90 || p.Render.Status != Complete || isOverridden:
		return write.Warning
	}
	return ""
}

// provenance says how the report came about.
func (p *Page) provenance() (sentences []message.Message) {
	if p.Recorded != nil && !p.Recorded.At.IsZero() {
		sentences = append(sentences, message.New("page.from-recording", "Read from {file}, which was recorded on {day}.").
			Text("file", p.From).Text("day", p.Recorded.At.Format(time.DateOnly)))
	} else if p.From != "" {
		sentences = append(sentences,
			message.New("page.from-file", "Read from {file}, so the real server's headers and robots.txt may differ.").Text("file", p.From))
	}
	if p.Render.Clock != "" {
		rendered := message.New("page.rendered-mobile", "Rendered for mobile, in {seconds} s.")
		if p.Render.Device == "desktop" {
			rendered = message.New("page.rendered-desktop", "Rendered for desktop, in {seconds} s.")
		}
		sentences = append(sentences, rendered.Number("seconds", seconds(p.DurationMS)))
	}
	if p.From == "" && !p.Bot.Verifiable && p.Outcome != AddressRefused {
		sentences = append(sentences,
			message.New("page.unverifiable", "Requests are signed, but sites cannot verify them yet: see --public-url."))
	}
	return sentences
}

var blindSpots = message.New("page.blind-spots",
	"An honest bot cannot see firewall rules or prerendering aimed at other crawlers, or opt-outs set in a vendor's console.")
