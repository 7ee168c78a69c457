package engine

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/date"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// directives returns all that bind the engine. What is served holds even if a script removes it.
func (a *assessor) directives() []Directive {
	all := headerDirectives(a.Response.Header)
	if a.Raw != nil {
		all = append(all, MetaDirectives(a.Raw.Document)...)
	}
	if a.Rendered != nil && a.runsScripts() {
		for _, directive := range MetaDirectives(a.Crawled) {
			directive.IsScripted = true
			all = append(all, directive)
		}
	}
	return slices.DeleteFunc(all, func(d Directive) bool { return d.Agent != "" && !a.answersTo(d.Agent) })
}

// checkDirectives judges the page's controls by the rules of the day, and names a later day on which that changes.
func (a *assessor) checkDirectives() {
	directives := a.directives()
	find := func(name string) (Directive, bool) {
		i := slices.IndexFunc(directives, func(d Directive) bool { return d.Name == name })
		if i < 0 {
			return Directive{}, false
		}
		return directives[i], a.obeys(name)
	}
	asksForIndex := slices.ContainsFunc(directives, func(d Directive) bool { return d.Name == "index" || d.Name == "all" })
	switch d, binds := find("noindex"); {
	case binds && a.IndexWins && asksForIndex:
	case binds:
		a.add(NoIndex, report.Excluded, message.New("engine.noindex", "The page asks not to be indexed: {source}.").Part("source", d.origin()))
	case d.Name != "":
		a.note(message.New("engine.noindex-unknown", "The page asks not to be indexed, and the vendor does not say whether it obeys that."))
	}
	if d, binds := find("nocache"); binds {
		a.add(NoQuote, report.Limited, message.New("engine.nocache", "Only the address, the title and a snippet may be used: {source}.").
			Part("source", d.origin()))
		a.noteEnd(d)
	} else if d, binds := find("noarchive"); binds {
		a.add(NoArchive, report.Excluded, message.New("engine.noarchive",
			"The page may not be stored, which keeps it out of answers: {source}.").Part("source", d.origin()))
		a.noteEnd(d)
	}
	if d, binds := find("unavailable_after"); binds {
		a.checkExpiry(d)
	}
	a.checkGrounding(directives)
	if d, binds := find("nosnippet"); binds {
		a.reach.Whole = report.NotQuotable
		a.add(NoQuote, report.Limited, message.New("engine.nosnippet", "None of the text may be quoted: {source}.").Part("source", d.origin()))
	} else if a.Raw != nil {
		a.checkSnippetLength(directives)
		a.checkUnquotableText()
		a.checkPaywall()
	}
}

func (a *assessor) obeys(control string) bool {
	rule, found := a.control(control)
	return found && rule.holdsOn(a.At)
}

func (a *assessor) noteEnd(d Directive) {
	if rule, _ := a.control(d.Name); !rule.Until.IsZero() {
		a.add(Coming, report.Eligible, message.New("engine.rule-ends",
			"From {day}, {engine} no longer obeys {rule}: to stay out of its answers, give {crawler} {instead}.").
			Day("day", rule.Until).Text("engine", a.Name).Text("rule", d.Name).Text("crawler", rule.Instead.Agent).
			Text("instead", rule.Instead.Rule))
	}
}

// checkExpiry goes by the day, whatever the hour and its zone.
func (a *assessor) checkExpiry(d Directive) {
	dates := date.In(d.Value)
	if len(dates) == 0 {
		return
	}
	if last := dates[0].Days[0]; a.At.After(last.AddDate(0, 0, 1)) {
		a.add(Withdrawn, report.Excluded, message.New("engine.expired", "The page asks to be dropped after {day}: {source}.").
			Day("day", last).Part("source", d.origin()))
	} else {
		a.add(Coming, report.Eligible, message.New("engine.expires", "After {day}, unavailable_after takes the page out of answers: {source}.").
			Day("day", last).Part("source", d.origin()))
	}
}

func (a *assessor) checkGrounding(directives []Directive) {
	rule, isKnown := a.control("ai-grounding")
	i := slices.IndexFunc(directives, func(d Directive) bool { return d.Name == "ai-grounding" && d.Value == "disallow" && d.Agent != "" })
	switch {
	case !isKnown || i < 0:
	case rule.holdsOn(a.At):
		a.add(Withdrawn, report.Excluded, message.New("engine.grounding", "The page asks not to be used in answers: {source}.").
			Part("source", directives[i].origin()))
	case a.At.Before(rule.From):
		a.add(Coming, report.Eligible, message.New("engine.grounding-coming",
			"From {day}, ai-grounding keeps the page out of {engine}'s answers: {source}.").
			Day("day", rule.From).Text("engine", a.Name).Part("source", directives[i].origin()))
	}
}

// checkPaywall looks at what the page says of itself, and not of its parts.
func (a *assessor) checkPaywall() {
	isPaid := func(item markup.Item) bool {
		return item.Syntax == markup.JSONLD && strings.EqualFold(path.Base(item.Text("isAccessibleForFree")), "false")
	}
	if a.obeys("isAccessibleForFree") && slices.ContainsFunc(a.Fullest().Items, isPaid) {
		a.reach.Whole = report.NotQuotable
		a.add(NoQuote, report.Limited, message.New("engine.paywall",
			"The markup says isAccessibleForFree: false, so the text is not used in answers."))
	}
}

func (a *assessor) checkSnippetLength(directives []Directive) {
	for _, d := range directives {
		if n, err := strconv.Atoi(d.Value); err == nil && d.Name == "max-snippet" && a.obeys(d.Name) && n >= 0 && n < a.Fullest().MainLength() {
			a.add(NoQuote, report.Limited, message.New("engine.max-snippet", "At most {n|# character|# characters} may be quoted: {source}.").
				Int("n", n).Part("source", d.origin()))
			return
		}
	}
}

func (a *assessor) checkUnquotableText() {
	if !a.obeys("data-nosnippet") {
		return
	}
	side, length := a.Fullest(), 0
	var first string
	for _, passage := range side.Passages {
		if text := unquotable(passage); passage.Region == page.Main && text != "" {
			length += page.Measure(text)
			a.miss(NoQuote, []string{passage.Text})
			if first == "" {
				first = text
			}
		}
	}
	if length > 0 && isMuch(length, side.MainLength()) {
		a.add(NoQuote, report.Limited, message.New("engine.data-nosnippet",
			"data-nosnippet keeps {share}% of the main text from being quoted, beginning with “{text}”.").
			Int("share", min(100, 100*length/side.MainLength())).Text("text", phrase.Excerpt(first)))
	}
}

// unquotable returns the part of a passage that lies in an element marked data-nosnippet. Only three elements can be.
func unquotable(passage page.Passage) string {
	isMarked := func(n *html.Node) bool {
		return (n.DataAtom == atom.Span || n.DataAtom == atom.Div || n.DataAtom == atom.Section) && page.HasAttr(n, "data-nosnippet")
	}
	var text strings.Builder
	for i, node := range passage.Nodes {
		if page.Closest(node, isMarked) != nil {
			text.WriteString(passage.Piece(i))
		}
	}
	return text.String()
}
