package identity

import (
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
)

// onlyCompany returns the company that starts a short line of a contact page, unless another does too.
func onlyCompany(documents []*document) (names []Fact) {
	for _, d := range documents {
		if d.Topic != topic.Contact {
			continue
		}
		for i, l := range d.lines {
			if len(l.text) > longestLeadIn || isAboutBank(d.lines, i) {
				continue
			}
			if name := companyAt(l.text, true); isFitName(name) {
				names = merge(names, d, []Fact{d.fact(name, l.text)}, isSameName)
			}
		}
	}
	if len(names) > 1 {
		return nil
	}
	return names
}

// nameLikeDomain returns a passage that spells the site's domain and nothing else.
func nameLikeDomain(documents []*document) []Fact {
	for _, d := range documents {
		label, _, _ := strings.Cut(d.site, ".")
		for _, p := range d.Passages {
			if d.isPublic() && len(p.Text) <= longestLeadIn && fold(p.Text) == fold(label) && isName(p.Text) && isFitName(p.Text) {
				return []Fact{d.fact(p.Text, p.Text)}
			}
		}
	}
	return nil
}

// proprietorName returns the sole trader that a legal notice names.
func proprietorName(documents []*document) []Fact {
	for _, d := range documents {
		for _, f := range d.fields {
			if !f.has(proprietor) || !f.isRow || !f.isInNotice {
				continue
			}
			if name := d.plainName(f.value); name != "" && isName(name) {
				return []Fact{d.fact(name, f.evidence)}
			}
		}
	}
	return nil
}
