package report

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/write"
)

var outcomeTitles = map[Outcome]string{
	Disallowed:        "The site does not let our bot read this page",
	RobotsUnavailable: "robots.txt could not be read, so neither was the page",
	Blocked:           "The site turned our bot away",
	AddressRefused:    "The address is not public",
	Unreachable:       "The site could not be reached",
	HTTPError:         "The page answers with an error",
	NotHTML:           "This is not a web page",
}

// headline returns what the report comes to, and a sentence that explains it. The worst news comes first.
func (p *Page) headline() (title, meaning string) {
	if p.Outcome != Analyzed {
		return cmp.Or(outcomeTitles[p.Outcome], "The page was not analyzed"), sentence(p.Reason)
	}
	if finding, found := p.overridingFinding(); finding.ID == "text-removed" {
		return finding.Title, finding.Consequence // the score is of what is left
	} else if found {
		return finding.Title, strings.TrimSpace(finding.Consequence + " " + p.scoreSentence())
	}
	if p.Survival.Score == nil {
		return "No score", sentence(p.Survival.Reason)
	}
	meaning = p.scoreSentence()
	switch score := *p.Survival.Score; {
	case score == 100 && p.Render.Status == Partial:
		return "No loss was seen, but the page was not seen in full", "All main text that appeared is in the served HTML."
	case score == 100:
		return "Nothing is lost", "A crawler that runs no JavaScript reads all of the main text that a visitor sees."
	case score >= 90:
		return "A little is lost", meaning
	case score >= 50:
		return "Part of the page needs JavaScript", meaning
	case score >= 10:
		return "Most of the page needs JavaScript", meaning
	}
	return "The page is nearly empty without JavaScript", meaning
}

func (p *Page) scoreSentence() string {
	if p.Survival.Score == nil {
		return ""
	}
	atMost := ""
	if p.Render.Status == Partial {
		atMost = "at most "
	}
	return fmt.Sprintf("A crawler that runs no JavaScript reads %s%d%% of the main text that a visitor sees.", atMost, *p.Survival.Score)
}

// barsEngines holds the findings that keep engines from the whole page, and beliesScore those that a good score would hide.
// Each has the gravest first.
var (
	barsEngines = strings.Fields("soft-404 password-wall consent-wall bot-wall needs-cookies hash-route " +
		"robots-blocks-search noindex withdrawn text-removed")
	beliesScore = strings.Fields("noarchive text-removed script-redirect page-too-large resource-denied resource-too-large " +
		"text-needs-visitor quoting-limited scripted-price scripted-headline script-failed false-figure streamed-hidden")
)

// overridingFinding returns the finding that heads the report in place of the score.
func (p *Page) overridingFinding() (Finding, bool) {
	first := func(ids []string, least Severity) (Finding, bool) {
		for _, id := range ids {
			if i := slices.IndexFunc(p.Findings, func(f Finding) bool { return f.ID == id && f.Severity.AtLeast(least) }); i >= 0 {
				return p.Findings[i], true
			}
		}
		return Finding{}, false
	}
	isScoreBad := p.Survival.Score != nil && *p.Survival.Score < 90
	if f, found := first(barsEngines, Critical); found || isScoreBad {
		return f, found
	}
	if f, found := first(beliesScore, Warning); found {
		return f, true
	}
	return first([]string{"robots-blocks-search"}, Info) // only Gemini is kept out
}

// caveats returns what a reader must know in order to trust the report.
func (p *Page) caveats() (notes []string) {
	if p.Render.Status == Partial {
		notes = append(notes, "The render was partial, so a visitor may see more: "+p.Render.Reason+".")
	}
	var hosts []string
	for _, request := range p.Render.NotLoaded {
		mayBringText := !request.SameSite && (request.Kind == "script" || request.Kind == "data")
		if u, err := url.Parse(request.URL); err == nil && mayBringText && !slices.Contains(hosts, u.Host) {
			hosts = append(hosts, u.Host)
		}
	}
	if len(hosts) > 0 {
		notes = append(notes, "Scripts or data from other sites did not load: "+listSome(hosts, 5)+".")
	}
	if p.Render.URL != "" {
		notes = append(notes, "The page moves a browser on to "+p.Render.URL+".")
	}
	for _, part := range p.NotChecked {
		notes = append(notes, sentence(part))
	}
	return notes
}

// losses ranks a changed passage or a price above a longer text that is merely missing, because the crawler reads something else there.
func (p *Page) losses() (losses []write.Loss) {
	const worthALongParagraph = 400
	type weighed struct{ index, weight int }
	var order []weighed
	for _, passage := range p.Passages {
		if !passage.Lost() {
			continue
		}
		weight := passage.MissingChars
		if passage.ServedText != "" || strings.ContainsFunc(passage.Text, isCurrencySign) {
			weight += worthALongParagraph
		}
		order = append(order, weighed{len(losses), weight})
		text, served := fromFirstDifference(passage.Text, passage.ServedText)
		line := cmp.Or(passage.Cause, &Cause{}).Source.String()
		losses = append(losses, write.Loss{Text: text, Served: served, From: p.causeOf(passage), Place: passage.place(), Line: line})
	}
	slices.SortStableFunc(order, func(a, b weighed) int { return cmp.Compare(b.weight, a.weight) })
	for rank, loss := range order {
		losses[loss.index].Rank = rank
	}
	return losses
}

func isCurrencySign(r rune) bool { return unicode.Is(unicode.Sc, r) }

func (p *Page) describe(c Cause) string {
	return phrase.Source(string(c.Kind), c.Method, p.short(c.URL), c.Source.String())
}

func (p *Page) causeOf(passage Passage) string {
	if passage.Cause == nil {
		return ""
	}
	return p.describe(passage.Cause.withoutQuery()) + needWords[passage.Needs]
}

// place says where on the page a lost passage is, or returns "".
func (p Passage) place() string {
	var parts []string
	if p.Heading != "" {
		parts = append(parts, "under "+phrase.Quote(p.Heading))
	}
	if p.Selector != "" {
		parts = append(parts, "in "+p.Selector)
	}
	return strings.Join(parts, ", ")
}

var needWords = map[Need]string{NeedsInput: ", after input", NeedsScroll: ", after scrolling", NeedsClick: ", after a click"}

func (p *Page) short(address string) string { return phrase.Short(address, p.FinalURL) }

func listSome(items []string, n int) string {
	if len(items) <= n {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:n], ", "), len(items)-n)
}

// sentence turns a reason into a sentence. One that begins with an address or a file name keeps its case.
func sentence(reason string) string {
	if first, _, _ := strings.Cut(reason, " "); first != "" && first[0] <= unicode.MaxASCII && !strings.ContainsAny(first, "./:") {
		reason = strings.ToUpper(reason[:1]) + reason[1:]
	}
	return reason + "."
}

// Printable replaces what would let a text steer a terminal or reverse the text after it.
// A report's fields hold a page's text as it came: pass one through this before printing it.
func Printable(text string) string { return phrase.Printable(text) }

// fromFirstDifference drops the long start that two versions of a passage share, so that an excerpt shows where they part.
func fromFirstDifference(a, b string) (string, string) {
	const context = 30
	x, y := []rune(a), []rune(b)
	same := 0
	for same < len(x) && same < len(y) && x[same] == y[same] {
		same++
	}
	if same <= 2*context {
		return a, b
	}
	return "…" + string(x[same-context:]), "…" + string(y[same-context:])
}
