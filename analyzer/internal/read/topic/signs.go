package topic

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

const (
	// A label outweighs an address. A weak phrase weighs half.
	labelWeight, addressWeight = 4, 3
	// longestLabel is the length in characters beyond which a text is a headline.
	longestLabel = 50
)

// signs holds what a link's text and address say.
type signs struct {
	label   []meaning
	address meaning
	private bool
}

func (s signs) weigh(t Topic) (weight int) {
	for _, m := range s.label {
		weight = max(weight, m.weigh(t, labelWeight))
	}
	return weight + s.address.weigh(t, addressWeight)
}

func read(link page.Link, site string) (s signs) {
	words := vocabulary()
	siteName, _, _ := strings.Cut(site, ".")
	siteName = fold(siteName)
	names, isAction := route(link.URL, site)

	s.label = words.readLabel(link.Text, siteName)
	s.private = isAction
	var within Topic
	namesWare := false
	for i, name := range names {
		key, isLast := fold(name), i == len(names)-1
		s.address = words.lookUpNamed(key, siteName)
		if isLast && s.address.topic == "" && len(name) <= longestLabel {
			if parts := words.readParts(name); len(parts) > 1 {
				s.address = parts[0]
			}
		}
		// /help/account/closing is an article, but /blog/search is a search.
		isArticle := within == articles && !isLast
		isWare := within == shelf && words.wares[key]
		s.private = s.private || s.address.topic == private && !isArticle && !isWare
		namesWare = namesWare || isWare
		switch folder := words.folders[key]; {
		case isLast:
		case folder != "":
			within = folder
		case isYear(name):
			within = articles
		}
	}
	hasPrivateLabel := slices.ContainsFunc(s.label, func(m meaning) bool { return m.topic == private })
	isWaresName := namesWare && words.wares[fold(link.Text)]
	s.private = s.private || hasPrivateLabel && !isWaresName

	switch within {
	case shelf:
		s.label, s.address = nil, meaning{topic: Product}
		if name := names[len(names)-1]; name == "list" || name == "all" {
			s.address.topic = Listing
		}
	case group:
		s.label, s.address = nil, meaning{topic: Listing}
	case index:
		s.label, s.address = nil, meaning{}
	case articles:
		// A blog may keep its own contact page here, but then the link says so.
		if len(s.label) == 0 {
			s.address = meaning{}
		}
	}
	return s
}

// readLabel reads a link's text or a page's title, in which the site's name may follow after a bar or a dash.
func (l *lexicon) readLabel(text, siteName string) (meanings []meaning) {
	if len(text) > 4*longestLabel {
		return nil
	}
	for _, dash := range []string{"｜", " - ", " – ", " — ", " :: "} {
		text = strings.ReplaceAll(text, dash, "|")
	}
	for piece := range strings.SplitSeq(text, "|") {
		if utf8.RuneCountInString(piece) > longestLabel {
			return nil
		}
		if parts := l.readParts(piece); len(parts) > 1 {
			meanings = append(meanings, parts...)
		} else if m := l.lookUpLabel(fold(piece), siteName); m.topic != "" {
			meanings = append(meanings, m)
		}
	}
	return meanings
}

// readParts reads "Shipping & returns". Every part must be known, since "Privacy and power" is a headline.
func (l *lexicon) readParts(text string) (meanings []meaning) {
	var key string
	for _, word := range append(strings.FieldsFunc(l.joiners.Replace(text), isWordBreak), "&") {
		if folded := fold(word); word != "&" && l.lookUp(folded).topic != and {
			key += folded
			continue
		}
		m := l.lookUpLabel(key, "")
		if m.topic == "" {
			return nil
		}
		meanings, key = append(meanings, m), ""
	}
	return meanings
}

func isWordBreak(r rune) bool { return unicode.IsSpace(r) || r == '-' || r == '_' }
