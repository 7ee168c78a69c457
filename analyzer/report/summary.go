package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/write"
)

// verdictOrder runs from the worst to the best.
var verdictOrder = []Verdict{Excluded, Limited, Unknown, Eligible}

func (v Verdict) rank() int { return slices.Index(verdictOrder, v) }

// engineGroups joins the engines that have one verdict for the same reasons.
func (p *Page) engineGroups() (groups []write.Verdict) {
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
	return groups
}

// trainingOptOuts returns a sentence about the training crawlers that robots.txt refuses, or "".
func (p *Page) trainingOptOuts() string {
	var tokens []string
	for _, crawler := range p.Crawlers {
		if crawler.Purpose == ForTraining && !crawler.Allowed {
			tokens = append(tokens, crawler.Token)
		}
	}
	if len(tokens) == 0 {
		return ""
	}
	cost := "That costs no verdict."
	if slices.Contains(tokens, "Google-Extended") {
		cost = "That costs no verdict but Gemini's."
	}
	return "Opted out of training: " + strings.Join(tokens, ", ") + ". " + cost
}

// scoreLabel returns "69/100", or "" if there is no score.
func (p *Page) scoreLabel() string {
	switch {
	case p.Survival.Score == nil:
		return ""
	case p.Render.Status == Partial:
		return fmt.Sprintf("at most %d/100", *p.Survival.Score)
	}
	return fmt.Sprintf("%d/100", *p.Survival.Score)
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
func (p *Page) provenance() (sentences []string) {
	if p.Recorded != nil && !p.Recorded.At.IsZero() {
		sentences = append(sentences, "Read from "+p.From+", which was recorded on "+day(p.Recorded.At)+".")
	} else if p.From != "" {
		sentences = append(sentences, "Read from "+p.From+", so the real server's headers and robots.txt may differ.")
	}
	if p.Render.Clock != "" {
		sentences = append(sentences,
			fmt.Sprintf("Rendered for %s on the %s clock, in %.1f s.", p.Render.Device, p.Render.Clock, float64(p.DurationMS)/1000))
	}
	if p.From == "" && !p.Bot.Verifiable && p.Outcome != AddressRefused {
		sentences = append(sentences, "Requests are signed, but sites cannot verify them yet: see --public-url.")
	}
	return sentences
}

const blindSpots = "An honest bot cannot see firewall rules or prerendering aimed at other crawlers, or opt-outs set in a vendor's console."
