package survival

import "iter"

// An index finds the places of a hash, in order. All share one slice, since a long page has millions.
type index struct {
	ids    map[uint64]int32
	spans  []span
	places []int32
}

// A span is the part of an index's places that one hash has.
type span struct{ from, to int32 }

func (s *span) len() int { return int(s.to - s.from) }

func newIndex(entries iter.Seq2[int, uint64]) *index {
	var places []int32
	var hashes []uint64
	for at, hash := range entries {
		places, hashes = append(places, int32(at)), append(hashes, hash)
	}
	// The id 0, which the map gives for a hash that it lacks, has the empty span.
	x := &index{ids: make(map[uint64]int32, len(hashes)), places: make([]int32, len(places))}
	owners, counts := make([]int32, len(places)), make([]int32, 1, len(places)+1)
	for i, hash := range hashes {
		owners[i] = x.ids[hash]
		if owners[i] == 0 {
			owners[i], counts = int32(len(counts)), append(counts, 0)
			x.ids[hash] = owners[i]
		}
		counts[owners[i]]++
	}
	x.spans = make([]span, len(counts))
	for id := 1; id < len(counts); id++ {
		from := x.spans[id-1].from + counts[id-1]
		x.spans[id] = span{from, from}
	}
	for i, id := range owners {
		x.places[x.spans[id].to] = places[i]
		x.spans[id].to++
	}
	return x
}

func (x *index) find(hash uint64) *span { return &x.spans[x.ids[hash]] }
