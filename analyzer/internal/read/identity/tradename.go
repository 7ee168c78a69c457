package identity

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
)

// nameEnd matches what ends a name in a line that goes on.
var nameEnd = pattern(`\n|[|·•,;:(©®™]| [-/] |\.(?:\s|$)| (?:19|20)\d\d\b`)

// readTitles returns, folded, what a page calls itself.
func (d *document) readTitles() (titles []string) {
	if d.Root == nil {
		return nil
	}
	for n := range page.Elements(d.Root) {
		switch {
		case n.DataAtom == atom.Title && n.Namespace == "":
			titles = append(titles, fold(page.Text(n)))
		case n.DataAtom == atom.Meta && page.Attr(n, "property") == "og:site_name":
			titles = append(titles, fold(page.Attr(n, "content")))
		}
	}
	return titles
}

// tradeName finds a name without a legal form: above the address of a legal notice, or else in a copyright line.
// Nothing marks such a name as one, so outside a notice a title, the logo, the domain or an e-mail address must bear it out.
func tradeName(documents []*document, emails []Fact) []Fact {
	var titles []string
	var inNotice, holders, aboveAddress []Fact
	for _, d := range documents {
		titles = append(titles, d.readTitles()...)
		holders = append(holders, d.copyrightHolders()...)
		for _, a := range d.addressees {
			if a.isInNotice {
				inNotice = append(inNotice, a.Fact)
			} else {
				aboveAddress = append(aboveAddress, a.Fact)
			}
		}
	}
	signs := slices.Concat(titles, documents[0].readLogos())
	for _, email := range emails {
		signs = append(signs, fold(email.Value))
	}
	isBorneOut := func(f Fact) bool {
		const shortest = 3
		name := fold(f.Value)
		isRepeated := slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(sign, name) })
		return len(name) >= shortest && (isRepeated || documents[0].isPublic() && documents[0].resemblesSite(name) && isName(f.Value))
	}
	// Any word may stand above an address, and in the middle of a title too.
	signsTitle := func(f Fact) bool {
		name := fold(f.Value)
		return slices.ContainsFunc(titles, func(title string) bool {
			return strings.HasPrefix(title, name) || strings.HasSuffix(title, name)
		})
	}
	isCapitalised := func(f Fact) bool { return isName(f.Value) && unicode.IsUpper(firstRune(f.Value)) }
	// A title in Japanese or Russian cannot bear out the name's Latin spelling.
	isSpeltInLatin := func(f Fact) bool {
		return isCapitalised(f) && !isInOtherScript(f.Value) && slices.ContainsFunc(titles, isInOtherScript)
	}
	// A holder may add a word for its trade to the name that the site goes by.
	isMentioned := func(f Fact) bool {
		name := f.Value
		if strings.Count(name, " ") >= 2 {
			name = name[:strings.LastIndexByte(name, ' ')]
		}
		return slices.ContainsFunc(documents, func(d *document) bool { return d.hasPassage(name) })
	}
	isQuoted := func(f Fact) bool { return quoted().FindString(f.Value) == f.Value }
	for _, rule := range []struct {
		candidates []Fact
		accepts    func(Fact) bool
	}{
		{inNotice, isBorneOut}, {holders, isBorneOut}, {inNotice, isCapitalised}, {aboveAddress, signsTitle},
		{holders, isSpeltInLatin}, {holders, isQuoted}, {holders, isMentioned},
	} {
		if i := slices.IndexFunc(rule.candidates, rule.accepts); i >= 0 {
			return []Fact{rule.candidates[i]}
		}
	}
	return nil
}

func isInOtherScript(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) })
}

func (d *document) copyrightHolders() (facts []Fact) {
	for _, l := range d.lines {
		at := copyright().FindStringIndex(l.text)
		if at == nil || !l.inFrame {
			continue
		}
		// The name may also stand before the sign.
		for _, text := range []string{l.text[at[1]:], l.text[:at[0]]} {
			if name := d.plainName(text); name != "" {
				facts = append(facts, d.fact(name, l.text))
			}
		}
	}
	return facts
}

// hasPassage reports whether a name is a passage by itself, such as a heading.
func (d *document) hasPassage(name string) bool {
	name = fold(name)
	return slices.ContainsFunc(d.Passages, func(p page.Passage) bool {
		return len(p.Text) <= longestLeadIn && fold(p.Text) == name && !copyright().MatchString(p.Text)
	})
}

// An addressee is a line above a page's first address.
type addressee struct {
	Fact
	isInNotice bool
}

// readAddressees takes the text between the i-th line's heading and the address in that line.
func (d *document) readAddressees(i int, street string) (found []addressee) {
	const mostParts = 3
	var parts []string
	for j := i; j >= max(0, i-mostParts) && !d.lines[j].isHeading() && d.lines[j].inFrame == d.lines[i].inFrame; j-- {
		text, _, hasStreet := strings.Cut(d.lines[j].text, street)
		if hasStreet {
			parts = nil
		}
		parts = append(slices.DeleteFunc(strings.Split(text, "\n"), isBlank), parts...)
	}
	parts = parts[max(0, len(parts)-mostParts):]
	for j, part := range parts {
		// What follows an unknown label, such as "Director:", is not the business.
		isLabelled := strings.Contains(part, ":") || j > 0 && announcesOther(parts[j-1])
		if name := d.plainName(part); name != "" && !isLabelled && len(part) <= longestLeadIn {
			found = append(found, addressee{d.fact(name, part+" "+street), d.lines[i].isInNotice})
		}
	}
	return found
}

// announcesOther tells a label such as "Director:" from "Contact:" and from a lead-in that cites a law.
func announcesOther(part string) bool {
	namesOperator := slices.ContainsFunc(findMarks(part), func(m mark) bool { return m.list.namesOperator() })
	return strings.HasSuffix(part, ":") && !hasDigit(part) && !namesOperator
}

// plainName returns the words that text starts with, unless they are a label, a page's title or a sample.
func (d *document) plainName(text string) string {
	text = strings.TrimLeft(head(text, longestValue), " \n")
	for _, at := range nameEnd().FindAllStringIndex(text, -1) {
		if text[at[0]] != '.' || !endsInTitle(text[:at[0]]) {
			text = text[:at[0]]
			break
		}
	}
	for _, m := range findMarks(text) {
		if !m.list.isFiller() && !m.list.isForm() && (m.start == 0 && m.end == len(text) || m.list == rights || m.list.namesOperator()) {
			text = text[:m.start]
			break
		}
	}
	name := strings.Trim(text, " -")
	about, _ := topic.Of(page.Link{URL: d.origin(), Text: name})
	isPlain := len(strings.Fields(name)) <= mostWords && !strings.ContainsAny(name, "@§/。、") && !slices.Contains(topic.OfPublisher, about)
	if !isPlain || !isFitName(name) || countryOfPlace(name) != "" {
		return ""
	}
	return name
}

// endsInTitle reports whether a dot after text belongs to an initial or a title, as in "Dr. med.".
func endsInTitle(text string) bool {
	word := text[strings.LastIndexAny(text, " .-")+1:]
	return len(word) == 1 || isListed("title", strings.ToLower(word))
}
