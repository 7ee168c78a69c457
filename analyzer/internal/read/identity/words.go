package identity

import (
	_ "embed" // for the word lists
	"slices"
	"strings"
	"sync"
	"unicode"
)

//go:embed words.txt
var wordLists string

// A list is a kind of phrase. words.txt explains each.
type list string

const (
	vat             list = "vat"
	inn             list = "inn"
	kpp             list = "kpp"
	ogrn            list = "ogrn"
	corporateNumber list = "jp_corporate_number"
	britishNumber   list = "gb_company_number"
	germanRegister  list = "handelsregister"
	frenchRegister  list = "fr_register"
	siren           list = "siren"
	siret           list = "siret"
	kvk             list = "kvk"
	rea             list = "rea"
	swissUID        list = "ch_uid"
	ico             list = "ico"
	unp             list = "unp"
	phoneLabel      list = "phone"
	faxLabel        list = "fax"
	addressLabel    list = "address"
	nameLabel       list = "name"
	otherLabel      list = "other"
	rights          list = "rights"
	filler          list = "filler"
	phoneFiller     list = "phone-filler"
	aside           list = "aside"
	invoiceNumber   list = "jp_invoice_number"
	operator        list = "operator"
	publisher       list = "publisher"
	proprietor      list = "proprietor"
	stranger        list = "stranger"
	bank            list = "bank"
	bankTitle       list = "bank-title"
	bankCode        list = "bank-code"
	formAfter       list = "form-after"
	formBefore      list = "form-before"
	formEither      list = "form-either"
)

func (l list) isForm() bool { return l == formAfter || l == formBefore || l == formEither }

func (l list) namesOperator() bool { return l == operator || l == publisher }

func (l list) isFiller() bool { return l == filler || l == phoneFiller || l == aside }

type meaning struct {
	list     list
	language string
}

// A lexicon holds words.txt.
type lexicon struct {
	// phrases has every phrase by its letters in lower case, and with no meaning the beginnings of each.
	phrases map[string]meaning
	// forms has the spellings of legal forms, in which case counts.
	forms map[string]bool
	// plain has the lists that are not looked for as phrases, as written.
	plain map[string][]string
	// countries has the country that a language suggests.
	countries map[string]string
	// places has the country of each place, by its folded name.
	places map[string]string
}

var vocabulary = sync.OnceValue(func() *lexicon {
	l := &lexicon{map[string]meaning{}, map[string]bool{}, map[string][]string{}, map[string]string{}, map[string]string{}}
	for row := range strings.Lines(wordLists) {
		title, phrases, found := strings.Cut(row, ":")
		if !found || row[0] == '#' {
			continue
		}
		name, language, _ := strings.Cut(title, " ")
		for phrase := range strings.SplitSeq(phrases, ",") {
			phrase = strings.TrimSpace(phrase)
			switch {
			case name == "country":
				l.countries[language] = phrase
			case name == "place":
				l.places[fold(phrase)] = language
			case name[0] == '+':
				l.plain[name[1:]] = append(l.plain[name[1:]], phrase)
			default:
				l.add(normalize(phrase), meaning{list(name), language})
				if language == "fr" || language == "es" {
					l.addWithoutAccents(phrase, meaning{list(name), language})
				}
			}
		}
	}
	return l
})

func (l *lexicon) add(phrase string, m meaning) {
	letters := only(phrase, unicode.IsLetter)
	key := strings.ToLower(letters)
	for i := range key {
		if _, known := l.phrases[key[:i]]; !known {
			l.phrases[key[:i]] = meaning{}
		}
	}
	l.phrases[key] = m
	if m.list.isForm() {
		l.forms[letters], l.forms[strings.ToUpper(letters)] = true, true
	}
}

// addWithoutAccents adds the spelling that pages often use, unless it is a phrase already.
func (l *lexicon) addWithoutAccents(phrase string, m meaning) {
	if plain := fold(phrase); !m.list.isForm() && l.phrases[plain].list == "" {
		l.add(plain, m)
	}
}

func isListed(name, word string) bool { return slices.Contains(vocabulary().plain[name], word) }

// A mark is a known phrase at text[start:end].
type mark struct {
	meaning
	start, end int
}

// findMarks returns the phrases in text. Of those that overlap it takes the first and longest.
func findMarks(text string) (marks []mark) {
	words := vocabulary()
	for start, end := nextWord(text, 0); start < end; start, end = nextWord(text, end) {
		if m := words.longestAt(text, start, end); m.list != "" && !m.isInitial(text) {
			marks, end = append(marks, m), m.end
		}
	}
	return marks
}

// isInitial reports whether m is a lone letter that is no label, unlike those in "T: 012" and "F +44".
func (m mark) isInitial(text string) bool {
	next := firstRune(strings.TrimLeft(head(text[m.end:], 4), ". "))
	return m.end-m.start == 1 && !m.list.isFiller() && next != ':' && next != '+'
}

func (l *lexicon) longestAt(text string, start, end int) (longest mark) {
	const widestGap = 3 // bytes between two words of a phrase
	for key := strings.ToLower(text[start:end]); ; {
		m, known := l.phrases[key]
		if !known {
			return longest
		}
		if m.list != "" && (!m.list.isForm() || l.forms[only(text[start:end], unicode.IsLetter)]) {
			longest = mark{m, start, end}
		}
		from, to := nextWord(text, end)
		if from == to || from-end > widestGap || strings.ContainsAny(text[end:from], "0123456789:,|@") {
			return longest
		}
		key, end = key+strings.ToLower(text[from:to]), to
	}
}

// nextWord finds the next run of letters. In a script without spaces each letter is a word.
func nextWord(text string, from int) (start, end int) {
	i := strings.IndexFunc(text[from:], unicode.IsLetter)
	if i < 0 {
		return len(text), len(text)
	}
	start = from + i
	if r := firstRune(text[start:]); isUnspaced(r) {
		return start, start + len(string(r))
	}
	length := strings.IndexFunc(text[start:], func(r rune) bool { return !unicode.IsLetter(r) || isUnspaced(r) })
	if length < 0 {
		return start, len(text)
	}
	return start, start + length
}
