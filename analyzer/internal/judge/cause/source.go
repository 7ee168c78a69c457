package cause

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/sourcemap"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

// Scripts returns those whose source maps could say where the lost text is written or asked for, the likeliest first.
func Scripts(passages []Passage, shown *snapshot.Snapshot) (scripts []snapshot.Exchange) {
	const mostPaths = 10
	var addresses, paths []string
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
		if path := pathOf(p.carrier); path != "" && len(paths) < mostPaths {
			paths = append(paths, path)
		}
	}
	byURL := map[string]snapshot.Exchange{}
	for _, e := range shown.Exchanges {
		if e.Kind == snapshot.Script && len(e.Body) > 0 {
			byURL[e.URL] = e
			if slices.ContainsFunc(paths, func(path string) bool { return bytes.Contains(e.Body, []byte(path)) }) {
				addresses = append(addresses, e.URL)
			}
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
func requester(request *snapshot.Exchange, byScript map[string]*sourcemap.Map) report.Source {
	for _, caller := range request.Callers {
		if m := byScript[caller.URL]; m != nil && m.At(caller.Line, caller.Column).File != "" {
			return m.At(caller.Line, caller.Column)
		}
	}
	var only report.Source
	for _, m := range byScript {
		source := m.Mention(pathOf(request))
		if source.File != "" && only.File != "" && source != only {
			return report.Source{}
		}
		only = cmp.Or(source, only)
	}
	return only
}

// pathOf returns that of a request for data, or "" if it is not worth looking for.
func pathOf(request *snapshot.Exchange) string {
	u, err := url.Parse(request.URL)
	if err != nil || request.Kind != snapshot.Data || u.Path == "/" {
		return ""
	}
	return u.Path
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
