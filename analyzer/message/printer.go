package message

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
)

// A Language is one that messages can be worded in.
type Language string

// The languages. All but English are model-translated.
const (
	English  Language = "en"
	Italian  Language = "it"
	Japanese Language = "ja"
	Russian  Language = "ru"
)

// Languages lists them.
var Languages = []Language{English, Italian, Japanese, Russian}

// Preferred returns the language that an Accept-Language header asks for, or else English.
func Preferred(header string) Language {
	tags, _, _ := language.ParseAcceptLanguage(header)
	for _, tag := range tags {
		if base, _ := tag.Base(); slices.Contains(Languages, Language(base.String())) {
			return Language(base.String())
		}
	}
	return English
}

// pluralForms holds each language's forms in the order in which a wording gives them.
var pluralForms = map[Language][]plural.Form{
	English: {plural.One, plural.Other}, Italian: {plural.One, plural.Other}, Japanese: {plural.Other},
	Russian: {plural.One, plural.Few, plural.Many},
}

// A Printer words messages for one reader. The zero value is for English on the command line.
type Printer struct {
	Language Language
	// OnWeb is for a reader who has no command line: on a web page, in a report that is sent on, or an assistant.
	OnWeb bool
	// Stored holds the messages behind the English sentences of the report that is being written.
	Stored Messages
}

// Lang returns the language, which is English unless it is another.
func (p Printer) Lang() Language { return cmp.Or(p.Language, English) }

// Say words a message. One that the catalogue lacks is in English, or "" if its English is not known either.
func (p Printer) Say(m Message) string {
	if m.isJoin() {
		return p.sayJoined(m)
	}
	if clause, isSentence := m.Clause(); isSentence {
		return p.Sentence(p.Say(clause))
	}
	var text strings.Builder
	for rest := p.wording(m); rest != ""; {
		before, after, _ := strings.Cut(rest, "{")
		inside, after, _ := strings.Cut(after, "}")
		text.WriteString(before + p.fill(inside, m.Args))
		rest = after
	}
	return text.String()
}

// Of words a sentence that a report holds in English. It stays as it is if the report has no message for it that is known here.
func (p Printer) Of(english string) string {
	if m, found := p.Stored[english]; found && (p.OnWeb || p.Lang() != English) && p.knows(m) {
		return p.Say(m)
	}
	return english
}

// OfAll is [Printer.Of] for several.
func (p Printer) OfAll(english []string) (all []string) {
	for _, text := range english {
		all = append(all, p.Of(text))
	}
	return all
}

func (p Printer) knows(m Message) bool {
	isUnknown := func(arg Arg) bool { return arg.Message != nil && !arg.Message.IsZero() && !p.knows(*arg.Message) }
	return p.wording(m) != "" && !slices.ContainsFunc(m.Args, isUnknown)
}

// Sentence turns a clause that has been worded into a sentence. One that begins with an address or a file name keeps its case.
func (p Printer) Sentence(clause string) string {
	first, _, _ := strings.Cut(clause, " ")
	if letter, size := utf8.DecodeRuneInString(clause); size > 0 && !strings.ContainsAny(strings.TrimSuffix(first, ":"), "./:") {
		clause = string(unicode.ToUpper(letter)) + clause[size:]
	}
	return p.Say(New("word.sentence", "{clause}.").Text("clause", clause))
}

func (p Printer) wording(m Message) string {
	if m.ID == "" || p.Lang() == English && !p.OnWeb && m.english != "" {
		return m.english
	}
	return cmp.Or(lookUp(p.Lang(), m.ID, p.OnWeb), m.english, lookUp(English, m.ID, p.OnWeb))
}

// fill words what stands between two braces.
func (p Printer) fill(inside string, args []Arg) string {
	name, choices, isPlural := strings.Cut(inside, "|")
	i := slices.IndexFunc(args, func(arg Arg) bool { return arg.Name == name })
	if i < 0 {
		return ""
	}
	if !isPlural || args[i].Number == nil {
		return p.sayArg(args[i])
	}
	forms, n := strings.Split(choices, "|"), math.Abs(*args[i].Number)
	form := plural.Cardinal.MatchPlural(language.Make(string(p.Lang())), int(math.Mod(n, 1e6)), 0, 0, 0, 0)
	at := slices.Index(pluralForms[p.Lang()], form)
	if at < 0 || at >= len(forms) || n != math.Trunc(n) {
		at = len(forms) - 1
	}
	return strings.ReplaceAll(forms[at], "#", p.sayArg(args[i]))
}

func (p Printer) sayArg(arg Arg) string {
	switch {
	case arg.Message != nil:
		return p.Say(*arg.Message)
	case arg.Number != nil:
		whole, fraction, hasFraction := strings.Cut(strconv.FormatFloat(*arg.Number, 'f', -1, 64), ".")
		if hasFraction {
			return p.Say(New("word.decimal", "{whole}.{fraction}").Text("whole", whole).Text("fraction", fraction))
		}
		return whole
	case !arg.Day.IsZero():
		months := New("word.months", "January February March April May June July August September October November December")
		month := strings.Fields(p.Say(months))[arg.Day.Month()-1]
		return p.Say(New("word.day", "{day} {month} {year}").Int("day", arg.Day.Day()).Text("month", month).Int("year", arg.Day.Year()))
	}
	return arg.Text
}
