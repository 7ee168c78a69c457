package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

func (d *Diff) outline(words message.Printer) write.Outline {
	headline, tone := d.headline()
	o := write.Outline{
		Name: words.Say(message.New("diff.name", "Changes")), Subject: d.URL, Headline: words.Say(headline), Tone: tone,
		Sheet: write.Table{Head: []string{"change", "what", "id", "text"}},
	}
	if d.Inconclusive != "" {
		o.Meaning = words.Sentence(words.Of(d.Inconclusive))
	}
	for _, list := range []struct {
		inSheet string
		title   message.Message
		changes []Change
	}{
		{"worse", message.New("diff.worse", "Worse"), d.Worse},
		{"not checked", message.New("diff.not-checked", "Not checked"), d.NotChecked},
		{"better", message.New("diff.better", "Better"), d.Better},
		{"other", message.New("diff.other", "Other"), d.Other},
	} {
		o.Tables = append(o.Tables, changeTable(words, list.title, list.changes))
		for _, change := range list.changes {
			o.Sheet.Add(list.inSheet, change.What, change.ID, words.Of(change.Text))
		}
	}
	for _, warning := range d.Warnings {
		o.Caveats = append(o.Caveats, legible(words.Sentence(words.Of(warning))))
	}
	if d.quotesEnglish && words.Lang() != message.English {
		o.Small = append(o.Small, words.Say(message.New("diff.quotes-english",
			"An earlier version saved one of the reports, so what is quoted from it stays in English.")))
	}
	return o
}

func (d *Diff) headline() (message.Message, write.Tone) {
	switch {
	case d.Regression:
		return message.New("diff.got-worse", "Something got worse"), write.Critical
	case d.Inconclusive != "":
		return message.New("diff.too-little", "Too little could be compared"), write.Warning
	case len(d.NotChecked) > 0 && len(d.Better) > 0:
		return message.New("diff.partly-better", "Some of it got better, and some was not checked"), write.Warning
	case len(d.NotChecked) > 0:
		return message.New("diff.no-worse-checked", "Nothing got worse in what could be checked"), write.Warning
	case len(d.Better) > 0:
		return message.New("diff.got-better", "It got better"), ""
	case len(d.Other) > 0:
		return message.New("diff.no-worse", "Nothing got worse"), ""
	}
	return message.New("diff.unchanged", "Nothing changed"), ""
}

// changeOrder puts causes before their effects. What it does not name comes first.
var changeOrder = []string{
	outcomeChange, pageChange, renderChange, textChange, priceChange, markupChange, canonicalChange, engineChange, findingChange,
	scoreChange, crawlerChange,
}

// changeTable gives one row to the engines of a page that share a change, and then to the pages that share such a row.
func changeTable(words message.Printer, title message.Message, changes []Change) write.Table {
	const mostPages = 5
	changes = slices.SortedStableFunc(slices.Values(changes), func(a, b Change) int {
		return cmp.Compare(slices.Index(changeOrder, a.What), slices.Index(changeOrder, b.What))
	})
	type pageNews struct{ page, news string }
	var engines ordered[pageNews]
	// Rows are joined by their English, so that every language has the same ones.
	byEnglish := message.Messages{}
	english := func(m message.Message) string {
		text := m.String()
		byEnglish[text] = m
		return text
	}
	for _, change := range changes {
		engines.add(pageNews{change.page, english(or(change.news, words.Stored.Of(change.Text)))}, change.engine)
	}
	var pages ordered[string]
	for _, key := range engines.keys {
		pages.add(english(labelledAs(message.Verbatim(strings.Join(engines.names[key], ", ")), byEnglish[key.news])), key.page)
	}
	t := write.NewTable(words, title, message.New("diff.change", "Change"))
	t.Brief = true
	for _, news := range pages.keys {
		names := pages.names[news]
		place := firstOf(names, mostPages)
		if len(names) > mostPages {
			place = message.New("diff.many-pages", "{n} pages ({names}, …)").Int("n", len(names)).Text("names", strings.Join(names[:3], ", "))
		}
		t.Add(legible(words.Say(labelledAs(place, byEnglish[news]))))
	}
	return t
}

// ordered collects names by key, and keeps the keys in the order in which they came.
type ordered[K comparable] struct {
	keys  []K
	names map[K][]string
}

// add leaves out an empty name, but not its key.
func (o *ordered[K]) add(key K, name string) {
	if o.names == nil {
		o.names = map[K][]string{}
	}
	names, isKnown := o.names[key]
	if !isKnown {
		o.keys = append(o.keys, key)
	}
	if name != "" {
		names = append(names, name)
	}
	o.names[key] = names
}
