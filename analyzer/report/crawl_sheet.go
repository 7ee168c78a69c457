package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// sheet has a row for each page. Programs read it by position too, so a new column goes after the others.
func (c *Crawl) sheet(words message.Printer) write.Table {
	engines := c.engineIDs()
	head := strings.Fields("url final_url http_status outcome reason score render title findings in_sitemap only_by_script found_on " +
		"cause verdict_reason caveats")
	t := write.Table{Head: append(head, engines...)}
	for _, p := range c.Pages {
		var status, score string
		if p.HTTPStatus != 0 {
			status = strconv.Itoa(p.HTTPStatus)
		}
		if p.Survival.Score != nil {
			score = strconv.Itoa(*p.Survival.Score)
		}
		verdicts := make([]string, len(engines))
		for i, id := range engines {
			verdicts[i] = string(p.Engines[id])
		}
		t.Add(slices.Concat([]string{
			p.URL, p.FinalURL, status, string(p.Outcome), words.Of(p.Reason), score, string(p.Render.Status), p.Title,
			strings.Join(p.Findings, " "), strconv.FormatBool(p.InSitemap), strconv.FormatBool(p.OnlyByScript), p.FoundOn,
			p.causes(words), words.Of(p.worstReason(engines)), write.Sentences(words, words.OfAll(p.Caveats)...),
		}, verdicts)...)
	}
	return t
}

// causes names what brings the page's lost text, the largest first.
func (p CrawledPage) causes(words message.Printer) string {
	if losesText(p) && len(p.Lost) == 0 {
		return words.Say(message.New("crawl.not-recorded", "not recorded"))
	}
	var names []string
	page, missing := p.asPage(), map[string]int{}
	for _, lost := range p.Lost {
		if lost.Cause == nil {
			continue
		}
		name := words.Say(page.describe(lost.Cause.withoutQuery()))
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		missing[name] += lost.MissingChars
	}
	slices.SortStableFunc(names, func(a, b string) int { return missing[b] - missing[a] })
	return strings.Join(names, " | ")
}

// worstReason says why the page has its worst verdict. It is empty if all engines can read it.
func (p CrawledPage) worstReason(engines []string) (reason string) {
	worst := Eligible
	for _, id := range engines {
		if verdict, isJudged := p.Engines[id]; isJudged && verdict.rank() < worst.rank() {
			worst, reason = verdict, cmp.Or(p.reasonsOf(id)...)
		}
	}
	return reason
}
