package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/write"
)

func (p *Page) details() []write.Table {
	tables := []write.Table{
		p.causeTable(), p.fieldTable(), p.linkTable(), p.markupTable(), p.identityTable(), p.relatedTable(),
		p.crawlerTable("Crawlers for search and answers", ForSearch, ForUser), p.crawlerTable("Crawlers for training", ForTraining),
		p.signalTable(), p.requestTable(), p.errorTable(),
	}
	for i, t := range tables {
		tables[i] = t.First(write.MaxRows)
	}
	return tables
}

func (p *Page) causeTable() write.Table {
	t := write.Table{Title: "Where the lost text comes from", Head: []string{"Source", "Share of the main text", "Passages"}}
	for _, loss := range p.Causes {
		t.Add(p.describe(loss.Cause), fmt.Sprintf("%.1f%%", loss.Share), strconv.Itoa(loss.Passages))
	}
	return t
}

var fieldRows = []struct {
	name  string
	value func(*Fields) string
}{
	{"Title", func(f *Fields) string { return f.Title }},
	{"Description", func(f *Fields) string { return f.Description }},
	{"Canonical URL", func(f *Fields) string { return f.Canonical }},
	{"Robots rules", func(f *Fields) string { return strings.Join(f.Robots, "; ") }},
	{"H1", func(f *Fields) string { return f.H1 }},
	{"Outline", func(f *Fields) string {
		return listEach(f.Outline, func(h Heading) string { return fmt.Sprintf("H%d %s", h.Level, phrase.Quote(h.Text)) })
	}},
	{"Language", func(f *Fields) string { return f.Lang }},
	{"hreflang", func(f *Fields) string { return listEach(f.Hreflang, func(a Alternate) string { return a.Lang }) }},
	{"Links", func(f *Fields) string { return strconv.Itoa(f.Links) }},
	{"Prices", func(f *Fields) string { return listSome(f.Prices, 12) }},
}

func listEach[T any](items []T, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return listSome(texts, 12)
}

func (p *Page) fieldTable() write.Table {
	t := write.Table{Title: "Served against rendered", Head: []string{"Field", "Served", "Rendered"}}
	if p.Raw == nil {
		return t
	}
	for _, field := range fieldRows {
		raw, rendered := cmp.Or(field.value(p.Raw), "none"), "not checked"
		if p.Rendered != nil {
			rendered = cmp.Or(field.value(p.Rendered), "none")
		}
		if rendered == raw {
			rendered = "the same"
		}
		t.Add(field.name, raw, rendered)
	}
	return t
}

func (p *Page) linkTable() write.Table {
	t := write.Table{Title: "Links that need JavaScript", Head: []string{"Address", "Text"}}
	for _, link := range p.ScriptedLinks {
		t.Add(p.short(link.URL), phrase.Excerpt(link.Text))
	}
	return t
}

func (p *Page) markupTable() write.Table {
	t := write.Table{Title: "Structured data", Head: []string{"Type", "Syntax", "Served", "Properties"}}
	for _, item := range p.StructuredData {
		served := "yes"
		if !item.Served {
			served = "no, added by a script"
		}
		t.Add(cmp.Or(strings.Join(item.Types, ", "), "no type"), item.Syntax, served, listSome(slices.Sorted(maps.Keys(item.Properties)), 12))
	}
	return t
}

var identifierNames = map[string]string{
	"vat": "VAT number", "inn": "INN", "kpp": "KPP", "ogrn": "OGRN", "jp_corporate_number": "Corporate number",
	"gb_company_number": "UK company number", "handelsregister": "Handelsregister", "siren": "SIREN", "siret": "SIRET",
	"kvk": "KvK number", "rea": "REA number", "ch_uid": "Swiss UID", "ico": "IČO", "unp": "UNP",
}

func (p *Page) identityTable() write.Table {
	return p.Identity.table("Who is behind the page", p.short)
}

func (who Identity) table(title string, short func(address string) string) write.Table {
	t := write.Table{Title: title, Head: []string{"Fact", "Value", "Found on"}}
	add := func(name string, facts []Fact) {
		for _, fact := range facts {
			t.Add(name, fact.Value, short(fact.Source))
		}
	}
	add("Name", who.Names)
	add("Address", who.Addresses)
	add("E-mail", who.Emails)
	add("Phone", who.Phones)
	add("Profile", who.Profiles)
	for _, id := range who.Identifiers {
		if !id.Valid {
			id.Value += " (fails its checksum)"
		}
		add(cmp.Or(identifierNames[id.Kind], id.Kind), []Fact{id.Fact})
	}
	return t
}

func (p *Page) relatedTable() write.Table {
	t := write.Table{Title: "Contact, about and legal pages", Head: []string{"Kind", "Address", "Result"}}
	for _, related := range p.Related {
		t.Add(related.Kind, p.short(related.URL),
			strings.TrimSuffix(strings.ReplaceAll(string(related.Status), "_", " ")+": "+related.Reason, ": "))
	}
	return t
}

func (p *Page) crawlerTable(title string, purposes ...Purpose) write.Table {
	t := write.Table{Title: title, Note: "What " + p.Robots.URL + " says of this page.", Head: []string{"Crawlers", "Access", "Deciding line"}}
	for _, crawler := range p.Crawlers {
		if !slices.Contains(purposes, crawler.Purpose) {
			continue
		}
		line := "no rule matches"
		if crawler.Line > 0 {
			line = fmt.Sprintf("%d: %s", crawler.Line, crawler.Rule)
		}
		if crawler.At != "" {
			line += ", for " + crawler.At
		}
		if i := slices.IndexFunc(t.Rows, func(row []string) bool { return row[2] == line }); i >= 0 {
			t.Rows[i][0] += ", " + crawler.Token
		} else {
			t.Add(crawler.Token, crawler.access(), line)
		}
	}
	return t
}

func (p *Page) signalTable() write.Table {
	t := write.Table{Title: "Content signals", Note: "Wishes stated in robots.txt or a header. They are not judged.", Head: []string{"Signal"}}
	for _, signal := range p.Robots.Signals {
		t.Add(signal)
	}
	return t
}

func (p *Page) requestTable() write.Table {
	t := write.Table{Title: "Requests that were refused or failed", Head: []string{"Address", "Kind", "Reason"}}
	for _, request := range p.Render.NotLoaded {
		t.Add(p.short(request.URL), request.Kind, request.Reason)
	}
	return t
}

func (p *Page) errorTable() write.Table {
	t := write.Table{
		Title: "Script errors", Note: "Some may come from the images, fonts and requests that our bot does without.", Head: []string{"Error"},
	}
	for _, message := range p.Render.ScriptErrors {
		t.Add(message)
	}
	return t
}

func (p *Page) sheet() write.Table {
	t := write.Table{Head: []string{"text", "region", "status", "served_text", "cause", "cause_url", "needs", "heading", "selector", "source"}}
	for _, passage := range p.Passages {
		cause := cmp.Or(passage.Cause, &Cause{})
		t.Add(passage.Text, string(passage.Region), string(passage.Status), passage.ServedText,
			string(cause.Kind), cause.URL, string(passage.Needs), passage.Heading, passage.Selector, cause.Source.String())
	}
	return t
}
