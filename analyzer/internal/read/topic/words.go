package topic

import (
	_ "embed" // for the word lists
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

//go:embed words.txt
var wordLists string

// The lists in words.txt that are not topics.
const (
	private  Topic = "private"
	ware     Topic = "ware"
	and      Topic = "and"
	shelf    Topic = "shelf"
	group    Topic = "group"
	index    Topic = "index"
	articles Topic = "articles"
)

type meaning struct {
	topic Topic
	weak  bool
}

func (m meaning) weigh(t Topic, full int) int {
	switch {
	case m.topic != t || t == "":
		return 0
	case m.weak:
		return full / 2
	}
	return full
}

// A lexicon holds the word lists by their folded phrases.
type lexicon struct {
	phrases  map[string]meaning
	openings []opening
	folders  map[string]Topic
	wares    map[string]bool
	joiners  *strings.Replacer
}

// An opening is a phrase that may go on.
type opening struct {
	key string
	meaning
}

var vocabulary = sync.OnceValue(func() *lexicon {
	l := &lexicon{
		phrases: map[string]meaning{}, folders: map[string]Topic{}, wares: map[string]bool{},
		joiners: strings.NewReplacer("&", " & ", "＆", " & ", "+", " & ", "/", " & ", "／", " & ", ",", " & ", "・", " & "),
	}
	umlauts := strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue")
	for row := range strings.Lines(wordLists) {
		head, phrases, found := strings.Cut(row, ":")
		if !found || row[0] == '#' {
			continue
		}
		list, _, _ := strings.Cut(head, " ")
		for phrase := range strings.SplitSeq(phrases, ",") {
			l.add(Topic(list), strings.TrimSpace(phrase))
			if spelt := umlauts.Replace(phrase); spelt != phrase {
				l.add(Topic(list), strings.TrimSpace(spelt))
			}
		}
	}
	return l
})

func (l *lexicon) add(list Topic, phrase string) {
	key, m := fold(phrase), meaning{list, strings.HasPrefix(phrase, "?")}
	if list == ware {
		l.wares[key] = true
		return
	}
	if list == shelf || list == group || list == index || list == articles {
		l.folders[key] = list
		return
	}
	l.phrases[key] = m
	if strings.HasSuffix(phrase, "*") {
		l.openings = append(l.openings, opening{key, m})
	}
}

func (l *lexicon) lookUp(key string) meaning { return l.phrases[key] }

// lookUpNamed also finds the phrases that hold the site's name.
func (l *lexicon) lookUpNamed(key, siteName string) meaning {
	if m, found := l.phrases[key]; found || siteName == "" {
		return m
	}
	return l.phrases[strings.Replace(key, siteName, "@", 1)]
}

// lookUpLabel also finds the phrases that go on, by a few words at most.
func (l *lexicon) lookUpLabel(key, siteName string) meaning {
	const longestRest = 42 // bytes: some 14 Japanese characters
	if m := l.lookUpNamed(key, siteName); m.topic != "" {
		return m
	}
	for _, o := range l.openings {
		if strings.HasPrefix(key, o.key) && len(key)-len(o.key) <= longestRest {
			return o.meaning
		}
	}
	return meaning{}
}

// fold keeps only the letters, in lower case and without accents, so that "À propos" and "a-propos" are one.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || r == '@' {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
}
