package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// Headings that several tables have.
var (
	addressHead = message.New("page.url", "Address")
	kindHead    = message.New("page.kind", "Kind")
	servedHead  = message.New("page.served", "Served")
	markupTitle = message.New("page.markup", "Structured data")
)

var (
	notChecked       = message.New("page.not-checked", "not checked")
	titleField       = message.New("page.title", "Title")
	descriptionField = message.New("page.description", "Description")
	canonicalField   = message.New("page.canonical", "Canonical URL")
	pricesField      = message.New("page.prices", "Prices")
)

func (p *Page) details(words message.Printer) []write.Table {
	tables := []write.Table{
		p.causeTable(words), p.fieldTable(words), p.linkTable(words), p.markupTable(words), p.identityTable(words), p.relatedTable(words),
		p.crawlerTable(words, message.New("page.search-crawlers", "Crawlers for search and answers"), ForSearch, ForUser),
		p.crawlerTable(words, message.New("page.training-crawlers", "Crawlers for training"), ForTraining),
		p.signalTable(words), p.requestTable(words), p.errorTable(words),
	}
	for i, t := range tables {
		tables[i] = t.First(words, write.MaxRows)
	}
	return tables
}

func (p *Page) causeTable(words message.Printer) write.Table {
	t := write.NewTable(words, message.New("page.causes", "Where the lost text comes from"),
		message.New("page.source", "Source"), message.New("page.share", "Share of the main text"),
		message.New("page.passages", "Passages"))
	for _, loss := range p.Causes {
		share := message.New("page.percent", "{n}%").Number("n", math.Round(10*loss.Share)/10)
		t.Add(words.Say(p.describe(loss.Cause)), words.Say(share), strconv.Itoa(loss.Passages))
	}
	return t
}

var fieldRows = []struct {
	name   message.Message
	values func(*Fields) []string
}{
	{titleField, func(f *Fields) []string { return []string{f.Title} }},
	{descriptionField, func(f *Fields) []string { return []string{f.Description} }},
	{canonicalField, func(f *Fields) []string { return []string{legible(f.Canonical)} }},
	{message.New("page.robots-rules", "Robots rules"), func(f *Fields) []string { return []string{strings.Join(f.Robots, "; ")} }},
	{message.New("page.h1", "H1"), func(f *Fields) []string { return []string{f.H1} }},
	{message.New("page.outline", "Outline"), func(f *Fields) []string {
		return textsOf(f.Outline, func(h Heading) string { return fmt.Sprintf("H%d %s", h.Level, phrase.Quote(h.Text)) })
	}},
	{message.New("page.language", "Language"), func(f *Fields) []string { return []string{f.Lang} }},
	{message.New("page.hreflang", "hreflang"), func(f *Fields) []string {
		return textsOf(f.Hreflang, func(a Alternate) string { return a.Lang })
	}},
	{message.New("page.links", "Links"), func(f *Fields) []string { return []string{strconv.Itoa(f.Links)} }},
	{pricesField, func(f *Fields) []string { return f.Prices }},
}

func textsOf[T any](items []T, text func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return texts
}

func (p *Page) fieldTable(words message.Printer) write.Table {
	t := write.NewTable(words, message.New("page.fields", "Served against rendered"),
		message.New("page.field", "Field"), servedHead, message.New("page.rendered", "Rendered"))
	if p.Raw == nil {
		return t
	}
	for _, field := range fieldRows {
		raw, rendered := or(firstOf(field.values(p.Raw), 12), noValue), notChecked
		if p.Rendered != nil {
			rendered = or(firstOf(field.values(p.Rendered), 12), noValue)
		}
		if rendered.String() == raw.String() {
			rendered = message.New("page.same", "the same")
		}
		t.Add(words.Say(field.name), words.Say(raw), words.Say(rendered))
	}
	return t
}

func (p *Page) linkTable(words message.Printer) write.Table {
	t := write.NewTable(words, message.New("page.scripted-links", "Links that need JavaScript"), addressHead,
		message.New("page.link-text", "Text"))
	for _, link := range p.ScriptedLinks {
		t.Add(p.short(link.URL), phrase.Excerpt(link.Text))
	}
	return t
}

func (p *Page) markupTable(words message.Printer) write.Table {
	t := write.NewTable(words, markupTitle, message.New("page.type", "Type"), message.New("page.syntax", "Syntax"), servedHead,
		message.New("page.properties", "Properties"))
	for _, item := range p.StructuredData {
		served := message.New("page.is-served", "yes")
		if !item.Served {
			served = message.New("page.added-by-script", "no, added by a script")
		}
		types := cmp.Or(strings.Join(item.Types, ", "), words.Say(message.New("page.no-type", "no type")))
		t.Add(types, item.Syntax, words.Say(served), words.Say(firstOf(slices.Sorted(maps.Keys(item.Properties)), 12)))
	}
	return t
}

func (p *Page) identityTable(words message.Printer) write.Table {
	t := write.NewTable(words, message.New("page.identity", "Who is behind the page"), message.New("page.fact", "Fact"),
		message.New("page.value", "Value"), message.New("page.found-on", "Found on"))
	for _, fact := range p.Identity.labelledFacts() {
		t.Add(words.Say(fact.name), words.Say(fact.value), p.short(fact.source))
	}
	return t
}

// kindNames holds those of related pages, and those of requests.
var kindNames = map[string]message.Message{
	"contact":    message.New("page.kind-contact", "contact"),
	"about":      message.New("page.kind-about", "about"),
	"legal":      message.New("page.kind-legal", "legal"),
	"script":     message.New("page.kind-script", "script"),
	"stylesheet": message.New("page.kind-stylesheet", "stylesheet"),
	"data":       message.New("page.kind-data", "data"),
	"frame":      message.New("page.kind-frame", "frame"),
	"document":   message.New("page.kind-document", "document"),
}

var relatedResults = map[RelatedStatus]message.Message{
	RelatedRead:       message.New("page.related-read", "read"),
	RelatedShell:      message.New("page.related-shell", "empty shell"),
	RelatedBroken:     message.New("page.related-broken", "broken"),
	RelatedNotChecked: notChecked,
}

// nameIn words one of a report's enumerated values. One that this version does not know stays as it is.
func nameIn[K ~string](names map[K]message.Message, value K) message.Message {
	return or(names[value], message.Verbatim(string(value)))
}

func (p *Page) relatedTable(words message.Printer) write.Table {
	t := write.NewTable(words, message.New("page.related", "Contact, about and legal pages"), kindHead, addressHead,
		message.New("page.result", "Result"))
	for _, related := range p.Related {
		result := labelledAs(nameIn(relatedResults, related.Status), message.Verbatim(words.Of(related.Reason)))
		t.Add(words.Say(nameIn(kindNames, related.Kind)), p.short(related.URL), words.Say(result))
	}
	return t
}

func (p *Page) crawlerTable(words message.Printer, title message.Message, purposes ...Purpose) write.Table {
	t := write.NewTable(words, title, message.New("page.crawlers", "Crawlers"), message.New("page.access", "Access"),
		message.New("page.deciding-line", "Deciding line"))
	t.Note = words.Say(message.New("page.robots-says", "What {robots} says of this page.").Text("robots", p.Robots.URL))
	for _, crawler := range p.Crawlers {
		if !slices.Contains(purposes, crawler.Purpose) {
			continue
		}
		line := words.Say(crawler.decidingLine())
		if i := slices.IndexFunc(t.Rows, func(row []string) bool { return row[2] == line }); i >= 0 {
			t.Rows[i][0] += ", " + crawler.Token
		} else {
			t.Add(crawler.Token, words.Say(crawler.access()), line)
		}
	}
	return t
}

func (c Crawler) decidingLine() message.Message {
	line := message.New("page.no-rule", "no rule matches")
	if c.Line > 0 {
		line = message.Verbatim(fmt.Sprintf("%d: %s", c.Line, c.Rule))
	}
	if c.At != "" {
		return message.New("page.line-for", "{line}, for {address}").Part("line", line).Text("address", legible(c.At))
	}
	return line
}

func (p *Page) signalTable(words message.Printer) write.Table {
	t := write.NewTable(words, message.New("page.signals", "Content signals"), message.New("page.signal", "Signal"))
	t.Note = words.Say(message.New("page.signals-note", "Wishes stated in robots.txt or a header. They are not judged."))
	for _, signal := range p.Robots.Signals {
		t.Add(signal)
	}
	return t
}

func (p *Page) requestTable(words message.Printer) write.Table {
	t := write.NewTable(words, message.New("page.requests", "Requests that were refused or failed"), addressHead, kindHead,
		message.New("page.reason", "Reason"))
	for _, request := range p.Render.NotLoaded {
		t.Add(p.short(request.URL), words.Say(nameIn(kindNames, request.Kind)), words.Of(request.Reason))
	}
	return t
}

func (p *Page) errorTable(words message.Printer) write.Table {
	t := write.NewTable(words, message.New("page.script-errors", "Script errors"), message.New("page.error", "Error"))
	t.Note = words.Say(message.New("page.script-errors-note", "Some may come from the images, fonts and requests that our bot does without."))
	for _, text := range p.Render.ScriptErrors {
		t.Add(text)
	}
	return t
}

func (p *Page) sheet() write.Table {
	t := write.Table{Head: []string{"text", "region", "status", "served_text", "cause", "cause_url", "needs", "heading", "selector",
		"source"}}
	for _, passage := range p.Passages {
		cause := cmp.Or(passage.Cause, &Cause{})
		t.Add(passage.Text, string(passage.Region), string(passage.Status), passage.ServedText,
			string(cause.Kind), cause.URL, string(passage.Needs), passage.Heading, passage.Selector, cause.Source.String())
	}
	return t
}
