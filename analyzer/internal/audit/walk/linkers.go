package walk

import "slices"

// Linkers returns, for each page that is asked about, all the other pages that link to it.
func (r Result[T]) Linkers(isAsked func(Page[T]) bool) map[*Node][]*Node {
	linkers := map[*Node][]*Node{}
	for _, p := range r.Pages {
		if isAsked(p) {
			linkers[p.Node] = nil
		}
	}
	for _, p := range r.Pages {
		for _, to := range slices.Concat(p.served, p.scripted) {
			from, isWanted := linkers[to]
			if isWanted && to != p.Node && (len(from) == 0 || from[len(from)-1] != p.Node) {
				linkers[to] = append(from, p.Node)
			}
		}
	}
	return linkers
}
