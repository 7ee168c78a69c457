package engine

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A Directive is one rule of a robots meta tag or an X-Robots-Tag header, in lower case.
type Directive struct {
	// Agent is the crawler that it addresses, or "" for all.
	Agent, Name, Value string
	// Source is the tag or the header, as written.
	Source string
	// IsScripted reports that it was read from the rendered page.
	IsScripted bool
}

func (d Directive) origin() message.Message {
	if d.IsScripted {
		return message.New("engine.added-by-script", "{tag}, added by a script").Text("tag", d.Source)
	}
	return message.Verbatim(d.Source)
}

var (
	colon     = regexp.MustCompile(`\s*:\s*`)
	agentName = regexp.MustCompile(`^(?:[a-z][\w-]*|\*)$`)
	// rules can follow a crawler's name. Any other word after a colon is the value of a rule, known or not.
	rules = strings.Fields("all none index noindex follow nofollow nosnippet noarchive nocache noimageindex notranslate noai noimageai " +
		"indexifembedded max-snippet max-image-preview max-video-preview unavailable_after ai-grounding ai-training")
)

// parseDirectives reads a list in which "name:" addresses what follows to one crawler.
func parseDirectives(agent, list, source string) (directives []Directive) {
	list = colon.ReplaceAllString(strings.ToLower(list), ":")
	isSeparator := func(r rune) bool { return r == ',' || r == ';' || r == ' ' || r == '\t' }
	for _, rule := range strings.FieldsFunc(list, isSeparator) {
		name, value, _ := strings.Cut(rule, ":")
		if next, rest, _ := strings.Cut(value, ":"); isAgent(name, next) {
			agent, name, value = name, next, rest
		}
		switch name {
		case "none":
			name = "noindex"
		case "unavailable_after":
			_, value, _ = strings.Cut(list, rule[:len(rule)-len(value)]) // its date may have commas and spaces
		}
		if agent == "robots" || agent == "*" {
			agent = ""
		}
		directives = append(directives, Directive{Agent: agent, Name: name, Value: value, Source: source})
	}
	return directives
}

// isAgent reports whether the word before a colon is a crawler's name, going by the word after it.
func isAgent(name, next string) bool {
	if !agentName.MatchString(name) || slices.Contains(rules, name) {
		return false
	}
	isCrawler := strings.Contains(name, "bot") || name == "*" || slices.ContainsFunc(Engines(), func(v Vendor) bool {
		return v.answersTo(name)
	})
	mayBeValue := next == "none" || next == "all"
	return isCrawler || slices.Contains(rules, next) && !mayBeValue
}

// MetaDirectives returns those of the meta tags that address all crawlers or a known one.
func MetaDirectives(document *page.Document) (directives []Directive) {
	for _, name := range metaNames(document) {
		for _, content := range document.Metas[name] {
			directives = append(directives, parseDirectives(name, content, fmt.Sprintf(`<meta name="%s" content="%s">`, name, content))...)
		}
	}
	return directives
}

// metaNames returns the names of the document's meta tags that address crawlers.
func metaNames(document *page.Document) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(document.Metas)), func(name string) bool {
		return name != "robots" && !slices.ContainsFunc(Engines(), func(v Vendor) bool { return v.answersTo(name) })
	})
}

func headerDirectives(header http.Header) (directives []Directive) {
	for _, value := range header.Values("X-Robots-Tag") {
		directives = append(directives, parseDirectives("", value, "X-Robots-Tag: "+value)...)
	}
	return directives
}

func (v Vendor) answersTo(agent string) bool {
	return strings.EqualFold(agent, cmp.Or(v.MetaName, v.Search[0]))
}

// RobotsRules returns a side's meta tags that address crawlers, as "name: content", and each X-Robots-Tag of the header.
func RobotsRules(document *page.Document, header http.Header) (rules []string) {
	for _, name := range metaNames(document) {
		for _, content := range document.Metas[name] {
			rules = append(rules, name+": "+content)
		}
	}
	for _, value := range header.Values("X-Robots-Tag") {
		rules = append(rules, "X-Robots-Tag: "+value)
	}
	return rules
}
