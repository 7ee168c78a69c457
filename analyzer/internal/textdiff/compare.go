package textdiff

import (
	"cmp"
	"slices"
)

// A Result says what became of a page's main text, in letters and digits.
type Result struct {
	// Total is the length of the earlier text, and Scripted that of its passages which needed JavaScript.
	Total, Scripted int
	// Kept is still there word for word.
	Kept int
	// GoneServed and GoneScripted are gone with nothing in their place. Gone holds those passages, the longest first.
	GoneServed, GoneScripted int
	Gone                     []Passage
	// Swapped needed JavaScript and is gone, and other text is served in its place.
	Swapped int
	// MayBeServed reports that what is swapped may be the same text in other words, or only stood in for text that is now back.
	MayBeServed bool
	// Shrinkage is how much shorter the new passages are than those that went, and ScriptedShrinkage the same among the scripted ones.
	Shrinkage, ScriptedShrinkage int
	// ScriptedWent is all the scripted text that is not there word for word, whatever took its place.
	ScriptedWent int
	// NowServed needed JavaScript and no longer does. NowScripted is the reverse.
	NowServed, NowScripted int
	// NewScripted is new, needs JavaScript, and replaces nothing that did.
	NewScripted int
	// ScriptedInstead was served and is gone, and other text that needs JavaScript is in its place.
	ScriptedInstead int
	// Added is all the text that is new.
	Added int
}

// Compare takes no account of order. A served passage for which hasMoved is true is on another page now, and is not gone.
func Compare(before, after []Passage, hasMoved func(hash uint32) bool) (r Result) {
	earlier, later := byHash(before), byHash(after)
	var removed, added sides
	for _, was := range mainText(earlier) {
		r.Total += int(was.Chars)
		if was.IsScripted() {
			r.Scripted += int(was.Chars)
		}
		now, isKept := later[was.Hash]
		switch {
		case isKept:
			r.keep(was, now)
		case was.IsScripted() || !hasMoved(was.Hash):
			removed.add(was)
		}
	}
	for _, now := range mainText(later) {
		was, isKnown := earlier[now.Hash]
		isRestored := was.IsAside && !now.IsScripted() // as when a script no longer puts an error in its place
		if !isKnown || isRestored {
			added.add(now)
			r.Added += int(now.Chars)
			r.MayBeServed = r.MayBeServed || isRestored
		}
	}

	// Like replaces like, and then what is left on one side may replace what is left on the other.
	goneServed, newServed := pair(removed.served, added.served)
	unscripted, newScripted := pair(removed.scripted, added.scripted)
	goneScripted, _ := pair(unscripted, newServed)
	unserved := length(goneServed)
	goneServed, _ = pair(goneServed, newScripted)
	r.ScriptedInstead = unserved - length(goneServed)

	// Passages that were joined or split find no partner, so none of these can exceed the change in length.
	r.Shrinkage = max(0, length(removed.served)+length(removed.scripted)-r.Added)
	scriptedGrowth := length(added.scripted) - length(removed.scripted)
	r.ScriptedWent, r.ScriptedShrinkage = length(removed.scripted), max(0, -scriptedGrowth)
	noLongerScripted := min(length(unscripted), r.ScriptedShrinkage)
	r.GoneScripted = min(length(goneScripted), noLongerScripted, r.Shrinkage)
	r.GoneServed = min(length(goneServed), r.Shrinkage-r.GoneScripted)
	r.Swapped = noLongerScripted - r.GoneScripted
	r.MayBeServed = r.MayBeServed || r.NowServed > 0 || slices.ContainsFunc(removed.scripted, Likeness(added.served))
	r.NewScripted = min(missing(newScripted), max(0, scriptedGrowth))
	r.Gone = slices.SortedStableFunc(slices.Values(slices.Concat(goneScripted, goneServed)), longestFirst)
	return r
}

func (r *Result) keep(was, now Passage) {
	r.Kept += int(was.Chars)
	switch {
	case was.IsScripted() && !now.IsScripted():
		r.NowServed += int(was.Missing)
	case !was.IsScripted() && now.IsScripted():
		r.NowScripted += int(now.Missing)
	}
}

// Counts are the length of a main text, and how much of it is served.
type Counts struct{ Total, Served int }

// Estimate is [Compare] for texts of which only the lengths are known. They cannot show that text is now served, so it is swapped.
func Estimate(before, after Counts) Result {
	const drift = 10 // an edit may change a length by one part in this many
	change := func(was, now int) int {
		if drift*max(now-was, was-now) <= was {
			return 0
		}
		return now - was
	}
	scripted := before.Total - before.Served
	servedGrowth, scriptedGrowth := change(before.Served, after.Served), change(scripted, after.Total-after.Served)
	r := Result{Total: before.Total, Scripted: scripted, MayBeServed: true}
	r.Swapped = max(0, min(servedGrowth, -scriptedGrowth))
	r.NowScripted = max(0, min(-servedGrowth, scriptedGrowth))
	r.GoneServed = max(0, -servedGrowth-r.NowScripted)
	r.NewScripted = max(0, scriptedGrowth-r.NowScripted)
	if unexplained := -scriptedGrowth - r.Swapped; drift*unexplained > scripted {
		r.GoneScripted = unexplained
	}
	r.Kept = r.Total - r.GoneServed - r.GoneScripted
	return r
}

type sides struct{ served, scripted []Passage }

func (s *sides) add(p Passage) {
	if p.IsScripted() {
		s.scripted = append(s.scripted, p)
	} else {
		s.served = append(s.served, p)
	}
}

// byHash makes one passage of its copies. It is main text if any copy is, and served if any copy is.
func byHash(passages []Passage) map[uint32]Passage {
	all := make(map[uint32]Passage, len(passages))
	for _, p := range passages {
		if twin, isCopy := all[p.Hash]; isCopy {
			p.IsAside, p.Missing = p.IsAside && twin.IsAside, min(p.Missing, twin.Missing)
		}
		all[p.Hash] = p
	}
	return all
}

// mainText returns the longest passage first.
func mainText(all map[uint32]Passage) (main []Passage) {
	for _, p := range all {
		if !p.IsAside {
			main = append(main, p)
		}
	}
	slices.SortFunc(main, longestFirst)
	return main
}

func longestFirst(a, b Passage) int {
	return cmp.Or(cmp.Compare(b.Chars, a.Chars), cmp.Compare(a.Hash, b.Hash))
}

// pair lets each added passage replace a removed one of up to three times its length, and returns those that are left.
// Both lists have the longest first.
func pair(removed, added []Passage) (unreplaced, unused []Passage) {
	for _, was := range removed {
		if len(added) > 0 && 3*int(added[0].Chars) >= int(was.Chars) {
			added = added[1:]
		} else {
			unreplaced = append(unreplaced, was)
		}
	}
	return unreplaced, added
}

func length(passages []Passage) (chars int) {
	for _, p := range passages {
		chars += int(p.Chars)
	}
	return chars
}

func missing(passages []Passage) (chars int) {
	for _, p := range passages {
		chars += int(p.Missing)
	}
	return chars
}
