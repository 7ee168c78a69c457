package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// firstEngineNames serves the reports of the first release, which hold only ids.
var firstEngineNames = map[string]string{
	"amazon": "Amazon", "apple": "Apple", "chatgpt": "ChatGPT", "claude": "Claude", "copilot": "Copilot", "duckduckgo": "DuckDuckGo",
	"gemini": "Gemini", "google": "Google Search", "meta": "Meta AI", "mistral": "Mistral", "perplexity": "Perplexity", "yandex": "Yandex",
}

func (c *Crawl) engineName(id string) string {
	return cmp.Or(c.EngineNames[id], firstEngineNames[id], id)
}

func (c *Crawl) engineIDs() []string {
	ids := map[string]bool{}
	for _, p := range c.Pages {
		for id := range p.Engines {
			ids[id] = true
		}
	}
	return slices.Sorted(maps.Keys(ids))
}

// IsPage is false of a dead link and a file, which no engine is expected to cite.
func (p CrawledPage) IsPage() bool { return p.Outcome != HTTPError && p.Outcome != NotHTML }

func (p CrawledPage) reasonsOf(engine string) []string {
	for _, shared := range p.Reasons {
		if slices.Contains(shared.Engines, engine) {
			return shared.Sentences
		}
	}
	return nil
}

// A standing is how some engines fare on the whole site.
type standing struct {
	names []string
	pages map[Verdict]int
	worst Verdict
	// example is the first page with the worst verdict, and reason is why the first of the engines has it.
	example, reason string
}

// standings joins the engines that fare alike, and puts the worst first.
func (c *Crawl) standings() (all []standing) {
	for _, id := range c.engineIDs() {
		s := c.standingOf(id)
		isAlike := func(other standing) bool { return maps.Equal(other.pages, s.pages) && other.example == s.example }
		i := slices.IndexFunc(all, isAlike)
		switch {
		case len(s.pages) == 0:
		case i < 0:
			all = append(all, s)
		default:
			all[i].names = append(all[i].names, s.names...)
		}
	}
	slices.SortStableFunc(all, func(a, b standing) int {
		return cmp.Or(cmp.Compare(a.worst.rank(), b.worst.rank()), cmp.Compare(b.pages[b.worst], a.pages[a.worst]))
	})
	return all
}

func (c *Crawl) standingOf(engine string) standing {
	s := standing{names: []string{c.engineName(engine)}, pages: map[Verdict]int{}, worst: Eligible}
	for _, p := range c.Pages {
		verdict, isJudged := p.Engines[engine]
		if !isJudged || !p.IsPage() {
			continue
		}
		s.pages[verdict]++
		if verdict.rank() < s.worst.rank() {
			s.worst, s.example, s.reason = verdict, p.URL, cmp.Or(p.reasonsOf(engine)...)
		}
	}
	return s
}

// standingSentences has one for some of the pages, and one for all.
var standingSentences = map[Verdict]struct{ some, all message.Message }{
	Excluded: {
		message.New("crawl.excluded-some", "Shut out of {n} of {total} pages."),
		message.New("crawl.excluded-all", "Shut out of every page."),
	},
	Limited: {
		message.New("crawl.limited-some", "Can read or quote only a part of {n} of {total} pages."),
		message.New("crawl.limited-all", "Can read or quote only a part of each page."),
	},
	Unknown: {
		message.New("crawl.unknown-some", "No verdict could be given for {n} of {total} pages."),
		message.New("crawl.unknown-all", "No verdict could be given for any page."),
	},
	Eligible: {
		message.New("crawl.eligible-some", "Nothing was found in the way on {n} of {total} pages."),
		message.New("crawl.eligible-all", "Nothing was found in the way on any page."),
	},
}

func (c *Crawl) verdicts(words message.Printer, standings []standing) (verdicts write.Verdicts) {
	total := c.count(CrawledPage.IsPage)
	tally := func(verdict Verdict, n int) string {
		if n == total {
			return words.Say(standingSentences[verdict].all)
		}
		return words.Say(standingSentences[verdict].some.Int("n", n).Int("total", total))
	}
	for _, s := range standings {
		if s.worst.rank() < 0 {
			continue // a verdict that this version does not know
		}
		sentences := []string{tally(s.worst, s.pages[s.worst])}
		if s.reason != "" {
			example := message.New("crawl.example", "On the page {page}, for example, the reason for {engine} is this: {reason}").
				Text("page", c.readable(s.example)).Text("engine", s.names[0]).Text("reason", words.Of(s.reason))
			sentences = append(sentences, words.Say(example))
		}
		for _, verdict := range verdictOrder[s.worst.rank()+1:] {
			if s.pages[verdict] > 0 && verdict != Eligible {
				sentences = append(sentences, tally(verdict, s.pages[verdict]))
			}
		}
		verdicts.Groups = append(verdicts.Groups, write.Verdict{Tone: write.Tone(s.worst), Names: s.names, Reasons: sentences})
	}
	if total < len(c.Pages) {
		verdicts.Note = words.Say(message.New("crawl.not-counted",
			"Addresses that answer with an error, or are no web page, are not counted here."))
	}
	return verdicts
}

// shutOutHeadline names the engines that are shut out of the most pages. It is empty if none is.
func (c *Crawl) shutOutHeadline(standings []standing) message.Message {
	if len(standings) == 0 || standings[0].worst != Excluded {
		return message.Message{}
	}
	most := standings[0].pages[Excluded]
	var names []string
	isEveryEngine := true
	for _, s := range standings {
		if s.pages[Excluded] == most {
			names = append(names, s.names...)
		} else {
			isEveryEngine = false
		}
	}
	headline := message.New("crawl.engines-out", "{engines} are shut out of {n} of {total|# page|# pages}")
	if len(names) == 1 {
		headline = message.New("crawl.engine-out", "{engines} is shut out of {n} of {total|# page|# pages}")
	} else if isEveryEngine {
		headline = message.New("crawl.all-out", "All engines are shut out of {n} of {total|# page|# pages}")
	}
	return headline.Part("engines", message.And(message.Each(names)...)).Int("n", most).Int("total", c.count(CrawledPage.IsPage))
}
