package hint

import (
	"slices"
	"strings"
	"sync"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/engine"
	"github.com/unscripted-project/unscripted/analyzer/internal/robots"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// otherCrawlers are real names outside the roster. They must not pass for misspellings, and may be misspelt themselves.
var otherCrawlers = strings.Fields(`UnscriptedBot Googlebot-Image Googlebot-Video Googlebot-News GoogleOther GoogleOther-Image
	GoogleOther-Video Google-InspectionTool Google-CloudVertexBot Storebot-Google AdsBot-Google Mediapartners-Google msnbot adidxbot
	BingPreview DuckDuckBot Baiduspider Slurp YandexImages FacebookBot facebookexternalhit Twitterbot LinkedInBot AhrefsBot SemrushBot`)

// products gives the engine for a name that people take for a crawler's. An engine's own id and name need no row.
var products = map[string]string{
	"openai": "chatgpt", "openaibot": "chatgpt", "chatgptbot": "chatgpt", "gpt": "chatgpt", "searchgpt": "chatgpt",
	"anthropic": "claude", "anthropicbot": "claude", "claudeai": "claude", "perplexityai": "perplexity",
	"bard": "gemini", "googlebard": "gemini", "googlegemini": "gemini", "geminibot": "gemini",
	"bing": "copilot", "microsoft": "copilot", "copilotbot": "copilot", "siri": "apple", "mistralai": "mistral",
}

func tokensOf(v engine.Vendor) (tokens []string) {
	for _, token := range slices.Concat(v.Search, v.User, v.Training) {
		if !slices.Contains(tokens, token) {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// crawlers holds every name that some crawler is known to obey.
var crawlers = sync.OnceValue(func() (names []string) {
	var groups []string
	for _, v := range engine.Known().Vendors {
		names = append(names, tokensOf(v)...)
		for _, followed := range v.Follows {
			groups = append(groups, followed...)
		}
	}
	slices.Sort(groups)
	return slices.Concat(names, otherCrawlers, groups)
})

func isCrawler(name string) bool {
	return slices.ContainsFunc(crawlers(), func(known string) bool { return strings.EqualFold(known, name) })
}

// ForAgent returns a hint if no crawler is known by the name that a user asks about.
func ForAgent(file *robots.File, agent string) []report.RobotsHint {
	name, _, _ := strings.Cut(agent, "/")
	hints := forName(name)
	if hints == nil && name != "" && name != "*" && !isCrawler(name) && !file.For(name).Named {
		hints = one(report.UnknownCrawler, nil, "No crawler that Unscripted knows is named %s, and no group in the file names it. "+
			"The answer is that for any other crawler.", name)
	}
	for i := range hints {
		hints[i].Text = agent
	}
	return hints
}

// forName is silent on a name that is merely unfamiliar: files name thousands of real crawlers that no list here has.
func forName(written string) []report.RobotsHint {
	name, _, _ := strings.Cut(written, "/")
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(" \t,;", r) })
	if len(words) > 0 && isCrawler(words[0]) {
		if others := slices.DeleteFunc(words[1:], func(word string) bool { return !isCrawler(word) }); len(others) > 0 {
			return one(report.IgnoredRule, others, "Only the first name counts. Give each crawler a User-agent line of its own.")
		}
		return nil
	}
	plain := squeeze(name)
	for _, v := range engine.Engines() {
		if plain == v.ID || plain == squeeze(v.Name) || products[plain] == v.ID {
			return one(report.UnknownCrawler, tokensOf(v), "No crawler is named %s. For %s, the names are %s.",
				name, v.Name, strings.Join(tokensOf(v), ", "))
		}
	}
	// Short names lie close together: Bingbot and Pingbot are both real.
	meant, found := nearest(name, crawlers(), func(known string) int { return min(2, len(known)/6) })
	if !found || plain[0] != squeeze(meant)[0] {
		return nil
	}
	return one(report.MisspeltCrawler, []string{meant}, "No known crawler is named %s. Did you mean %s?", name, meant)
}
