package markup

import "slices"

const (
	// maxHops references are followed in a row: from a product to its offer, its seller and their address.
	maxHops = 3
	// maxBorrowed bounds the bytes that references add, since each repeats what it points at.
	maxBorrowed = 2 << 20
)

// A linker resolves references by copying, so that the result is a tree.
type linker struct {
	// merged holds, for each ID, the types and properties of the items that bear it. The first to give one wins.
	merged map[string]*Item
	// waiting holds the copies that have an ID, nearest first.
	waiting []*place
}

// A place is a copied item with an ID, below others that have one.
type place struct {
	item  *Item
	above *place
	hops  int
}

// link gives each item with an ID what it leaves out and others with that ID say. It works breadth
// first, so that a tangle of references uses up the allowance only after the near ones are resolved.
func link(written []*Item) (items []Item) {
	l := &linker{merged: map[string]*Item{}}
	copies := make([]*Item, len(written))
	for i, top := range written {
		for item := range top.All() {
			l.merge(item)
		}
		copies[i], _ = l.clone(top, nil, 0)
	}
	for i, size := 0, 0; i < len(l.waiting) && size < maxBorrowed; i++ {
		size += l.borrow(l.waiting[i])
	}
	for _, item := range copies {
		items = append(items, *item)
	}
	return items
}

func (l *linker) merge(item *Item) {
	if item.ID == "" {
		return
	}
	merged := l.merged[item.ID]
	if merged == nil {
		merged = &Item{Properties: map[string][]Value{}}
		l.merged[item.ID] = merged
	}
	if merged.Types == nil {
		merged.Types = item.Types
	}
	for name, values := range item.Properties {
		if merged.Properties[name] == nil {
			merged.Properties[name] = values
		}
	}
}

func (l *linker) clone(from *Item, above *place, hops int) (item *Item, size int) {
	item = &Item{Syntax: from.Syntax, ID: from.ID}
	if item.ID != "" {
		above = &place{item, above, hops}
		if hops < maxHops && !above.closesCycle() {
			l.waiting = append(l.waiting, above)
		}
	}
	return item, len(item.ID) + l.fill(item, from, above, hops, false)
}

func (l *linker) borrow(p *place) (size int) {
	return l.fill(p.item, l.merged[p.item.ID], p, p.hops+1, true)
}

// fill copies the types and properties that item does not have yet.
func (l *linker) fill(item, from *Item, above *place, hops int, borrowed bool) (size int) {
	if item.Types == nil {
		item.Types = slices.Clone(from.Types)
		for _, name := range item.Types {
			size += len(name) + overhead
		}
	}
	for _, name := range from.names() {
		if item.Properties[name] != nil {
			continue
		}
		for _, value := range from.Properties[name] {
			nested := 0
			if value.Item != nil {
				value.Item, nested = l.clone(value.Item, above, hops)
			}
			value.borrowed = borrowed
			item.add(name, value)
			size += len(name) + len(value.Text) + nested + overhead
		}
	}
	return size
}

func (p *place) closesCycle() bool {
	for outer := p.above; outer != nil; outer = outer.above {
		if outer.item.ID == p.item.ID {
			return true
		}
	}
	return false
}
