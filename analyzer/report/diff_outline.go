package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

func (d *Diff) outline(words message.Printer) write.Outline {
	o := write.Outline{Name: "Changes", Subject: d.URL, Sheet: write.Table{Head: []string{"change", "what", "id", "text"}}}
	o.Headline, o.Tone = d.headline()
	if d.Inconclusive != "" {
		o.Meaning = sentence(d.Inconclusive)
	}
	for _, list := range []struct {
		title   string
		changes []Change
	}{{"Worse", d.Worse}, {"Not checked", d.NotChecked}, {"Better", d.Better}, {"Other", d.Other}} {
		o.Tables = append(o.Tables, changeTable(list.title, list.changes))
		for _, change := range list.changes {
			o.Sheet.Add(strings.ToLower(list.title), change.What, change.ID, change.Text)
		}
	}
	for _, warning := range d.Warnings {
		o.Caveats = append(o.Caveats, sentence(warning))
	}
	return o
}

func (d *Diff) headline() (string, write.Tone) {
	switch {
	case d.Regression:
		return "Something got worse", write.Critical
	case d.Inconclusive != "":
		return "Too little could be compared", write.Warning
	case len(d.NotChecked) > 0 && len(d.Better) > 0:
		return "Some of it got better, and some was not checked", write.Warning
	case len(d.NotChecked) > 0:
		return "Nothing got worse in what could be checked", write.Warning
	case len(d.Better) > 0:
		return "It got better", ""
	case len(d.Other) > 0:
		return "Nothing got worse", ""
	}
	return "Nothing changed", ""
}

// changeOrder puts causes before their effects. What it does not name comes first.
var changeOrder = []string{
	outcomeChange, pageChange, renderChange, textChange, priceChange, markupChange, canonicalChange, engineChange, findingChange,
	scoreChange, crawlerChange,
}

// changeTable gives one row to the engines of a page that share a change, and then to the pages that share such a row.
func changeTable(title string, changes []Change) write.Table {
	const mostPages = 5
	changes = slices.SortedStableFunc(slices.Values(changes), func(a, b Change) int {
		return cmp.Compare(slices.Index(changeOrder, a.What), slices.Index(changeOrder, b.What))
	})
	type pageNews struct{ page, news string }
	var engines ordered[pageNews]
	for _, change := range changes {
		engines.add(pageNews{change.page, cmp.Or(change.news, change.Text)}, change.engine)
	}
	var pages ordered[string]
	for _, key := range engines.keys {
		pages.add(labelled(strings.Join(engines.names[key], ", "), key.news), key.page)
	}
	t := write.Table{Title: title, Head: []string{"Change"}, Brief: true}
	for _, news := range pages.keys {
		names := pages.names[news]
		place := listSome(names, mostPages)
		if len(names) > mostPages {
			place = fmt.Sprintf("%d pages (%s, …)", len(names), strings.Join(names[:3], ", "))
		}
		t.Add(labelled(place, news))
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
