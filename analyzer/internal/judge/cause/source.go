package cause

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/sourcemap"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

// Scripts returns those whose source maps could say where the lost text is written or asked for, the likeliest first.
func Scripts(passages []Passage, shown *snapshot.Snapshot) (scripts []snapshot.Exchange) {
	var addresses []string
	seen := map[*snapshot.Exchange]bool{nil: true}
	for _, p := range passages {
		if !p.IsLost() || seen[p.carrier] {
			continue
		}
		seen[p.carrier] = true
		if p.carrier.Kind == snapshot.Script {
			addresses = append(addresses, p.carrier.URL)
		}
		for _, caller := range p.carrier.Callers {
			addresses = append(addresses, caller.URL)
		}
	}
	byURL := map[string]snapshot.Exchange{}
	for _, e := range shown.Exchanges {
		if e.Kind == snapshot.Script && len(e.Body) > 0 {
			byURL[e.URL] = e
		}
	}
	for _, address := range addresses {
		if script, found := byURL[address]; found {
			scripts = append(scripts, script)
			delete(byURL, address)
		}
	}
	return scripts
}

// Locate gives the lost passages their lines of source. The maps are by their scripts' URLs.
func Locate(passages []Passage, maps map[string]*sourcemap.Map, pageEncoding string) {
	const mostSearches = 500
	requests, searches, searched := map[*snapshot.Exchange]report.Source{}, map[*snapshot.Exchange]sourcemap.Search{}, 0
	for i, p := range passages {
		switch e := p.carrier; {
		case !p.IsLost() || e == nil:
		case e.Kind == snapshot.Data:
			if _, known := requests[e]; !known {
				requests[e] = requester(e, maps)
			}
			passages[i].Cause.Source = requests[e]
		case maps[e.URL] != nil && searched < mostSearches:
			if _, known := searches[e]; !known {
				searches[e] = maps[e.URL].In(decode(*e, pageEncoding))
			}
			passages[i].Cause.Source, searched = holder(p, searches[e]), searched+1
		}
	}
}

// requester returns the innermost of the site's own lines that led to a request. A library that sends it later, from a
// queue of its own, leaves none; the line that spells out its path is then the one.
func requester(request *snapshot.Exchange, maps map[string]*sourcemap.Map) report.Source {
	var mapped []*sourcemap.Map
	for _, caller := range request.Callers {
		m := maps[caller.URL]
		if m == nil {
			continue
		}
		if source := m.At(caller.Line, caller.Column); source.File != "" {
			return source
		}
		if !slices.Contains(mapped, m) {
			mapped = append(mapped, m)
		}
	}
	var source report.Source
	if u, err := url.Parse(request.URL); err == nil && len(u.Path) > 1 {
		for _, m := range mapped {
			source = cmp.Or(source, m.Mention(u.Path))
		}
	}
	return source
}

// holder looks for the passage's longest text, since markup or a variable may stand between two of them.
func holder(p Passage, search sourcemap.Search) report.Source {
	var longest string
	for i := range p.Edges {
		if piece := p.Piece(i); len(piece) > len(longest) {
			longest = piece
		}
	}
	// A text may also have a variable within it.
	const part = 40
	letters := []rune(longest)
	source := search.Holder(longest)
	if source.File == "" && len(letters) > part {
		source = cmp.Or(search.Holder(string(letters[:part])), search.Holder(string(letters[len(letters)-part:])))
	}
	return source
}

// commonSource returns the line of the largest passage, if nearly all of the text is due to its file. One script holds many files.
func commonSource(passages []Passage) report.Source {
	byFile, total := map[string]int{}, 0
	for _, p := range passages {
		byFile[p.Cause.Source.File] += p.Missing
		total += p.Missing
	}
	var largest Passage
	for _, p := range passages {
		if 5*byFile[p.Cause.Source.File] >= 4*total && p.Missing > largest.Missing {
			largest = p
		}
	}
	return largest.Cause.Source
}
