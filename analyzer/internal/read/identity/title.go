package identity

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

var titleBreak = pattern(` ?[|·•:/] ?| - |, `)

// nameInTitle returns the part of a home page's title that has a legal form, or that the site has elsewhere too:
// as its logo, in its domain or an e-mail address, or in the title of another page.
func nameInTitle(documents []*document, emails []Fact) []Fact {
	i := slices.IndexFunc(documents, func(d *document) bool { return d.isHome && d.Root != nil })
	if i < 0 {
		return nil
	}
	home := documents[i]
	title, logos := home.title(), home.readLogos()
	parts := slices.DeleteFunc(titleBreak().Split(title, -1), func(part string) bool {
		return part == "" || home.plainName(part) != part || isListed("home", strings.ToLower(part))
	})
	var handles []string
	if home.isPublic() {
		handles = append(handles, home.site)
	}
	for _, email := range emails {
		handles = append(handles, strings.Split(email.Value, "@")...)
	}
	isHandle := func(part string) bool {
		return isName(part) && slices.ContainsFunc(handles, func(handle string) bool { return spells(handle, part) })
	}
	isCompany := func(part string) bool { return companyAt(part, true) == part }
	isLogo := func(part string) bool { return slices.Contains(logos, fold(part)) }
	isShared := func(part string) bool {
		return isName(part) && slices.ContainsFunc(documents, func(d *document) bool {
			return d.title() != title && slices.Contains(titleBreak().Split(d.title(), -1), part)
		})
	}
	for _, accepts := range []func(string) bool{isCompany, isHandle, isLogo, isShared} {
		if j := slices.IndexFunc(parts, accepts); j >= 0 {
			return []Fact{home.fact(parts[j], "title: "+title)}
		}
	}
	return nil
}

// spells reports whether a domain or a mailbox, up to its first dot, is a good part of a name.
func spells(handle, name string) bool {
	const shortest = 4
	label, _, _ := strings.Cut(handle, ".")
	label, name = fold(label), fold(name)
	return len(label) >= shortest && strings.Contains(name, label) && len(name) <= 3*len(label) && !isListed("common-mailbox", label)
}

func (d *document) title() string {
	if d.Root == nil {
		return ""
	}
	return page.Collapse(head(normalize(page.Find(d.Root, "title:not(svg title)").First().Text()), longestValue))
}

// readLogos returns, folded, the words of the page's logo: its text, or what describes its picture.
func (d *document) readLogos() (logos []string) {
	if d.Root == nil {
		return nil
	}
	isLogo := func(n *html.Node) bool {
		names := strings.ToLower(page.Attr(n, "id") + " " + page.Attr(n, "class") + " " + page.Attr(n, "src"))
		return strings.Contains(names, "logo") || strings.Contains(names, "brand")
	}
	// Further down come the logos of partners.
	remaining := 4
	for n := range page.Elements(d.Root) {
		isImage := n.DataAtom == atom.Img
		if d.layout.wrappers[n] || !isLogo(n) && (!isImage || !isLogo(n.Parent)) {
			continue
		}
		text := page.Attr(n, "alt")
		if !isImage {
			text = page.Text(n)
		}
		if text != "" && len(text) <= longestLeadIn {
			logos = append(logos, strings.ReplaceAll(fold(text), "logo", ""))
		}
		remaining--
		if remaining == 0 {
			break
		}
	}
	return logos
}
