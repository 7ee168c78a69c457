package hint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/internal/robots"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

func gist(hints []report.RobotsHint) string {
	var parts []string
	for _, h := range hints {
		parts = append(parts, fmt.Sprint(h.Kind, h.Meant))
	}
	return strings.Join(parts, " ")
}

func TestHintsOnALine(t *testing.T) {
	for line, want := range map[string]string{
		"Dissallow: /a": "misspelt_rule[Disallow]", "Disalow: /a": "misspelt_rule[Disallow]", "Disallowed: /a": "misspelt_rule[Disallow]",
		"Alow: /a": "misspelt_rule[Allow]", "Disallow /a": "misspelt_rule[Disallow]", "User_agent: *": "misspelt_rule[User-agent]",
		"Noindex: /a": "ignored_rule[]", "Disallow: a/": "ignored_rule[]", "Disallow: https://site.test/a": "ignored_rule[]",
		"User-agent: OAI-Search-Bot": "misspelt_crawler[OAI-SearchBot]", "User-agent: GTPBot": "misspelt_crawler[GPTBot]",
		"User-agent: Google bot": "misspelt_crawler[Googlebot]", "User-agent: GPTBot, ClaudeBot": "ignored_rule[ClaudeBot]",
		"User-agent: Perplexity": "unknown_crawler[PerplexityBot Perplexity-User]",

		"DISALLOW : /a # Noindex: /a": "", "Disallow:": "", "Disallow: *.pdf$": "", "Host: site.test": "", "Clean-param: a": "",
		"User-agent: gptbot/1.1": "", "User-agent: Googlebot-Image": "", "User-agent: Yandex": "", "User-agent: Pingbot": "",
		"User-agent: SomeOtherBot": "", "User-agent:": "", "User-agent: *": "",
	} {
		hints := ForFile(robots.Parse([]byte("User-agent: *\n" + line)))
		if gist(hints) != want || want != "" && hints[0].Line != 2 {
			t.Errorf("%s: %+v, want %s", line, hints, want)
		}
	}
	if hints := ForFile(robots.Parse([]byte(strings.Repeat("Disallow: /\n", 99)))); len(hints) != mostHints || hints[0].Kind != report.IgnoredRule {
		t.Errorf("rules outside a group: %+v", hints)
	}
}

func TestHintsOnTheAgent(t *testing.T) {
	file := robots.Parse([]byte("User-agent: NamedBot\nUser-agent: ChatGPT\nDisallow: /"))
	for agent, want := range map[string]string{
		"ChatGPT": "unknown_crawler[OAI-SearchBot ChatGPT-User OAI-AdsBot GPTBot]", "Claude-Bot": "misspelt_crawler[ClaudeBot]",
		"NobodysBot": "unknown_crawler[]", "NamedBot": "", "GPTBot/1.1": "", "*": "", "": "",
	} {
		if hints := ForAgent(file, agent); gist(hints) != want {
			t.Errorf("%s: %+v, want %s", agent, hints, want)
		}
	}
}
