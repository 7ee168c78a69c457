package page

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var (
	placeholder = compileOnce(`(?i)^\W*(?:(?:still |now )?loading|please wait|one moment|` +
		`fetching|lädt|laden|wird geladen|bitte warten|chargement|` +
		`cargando|caricamento|carregando|a carregar|ładowanie|wczytywanie|laddar|yükleniyor|загрузка|загружа\pL+|идёт загрузка|завантаження)` +
		`(?:\W*$|(?: \pL+){1,4} ?(?:…|\.\.\.)$)|(?:geladen|laden|loading) ?(?:…|\.\.\.)$|` +
		`(?:読み込み中|読込中|ロード中|加载中|載入中|로딩 ?중|불러오는 중)(?:です)?[\s.…。・]*$`)
	// textNames are what an element is called that is there to hold text.
	textNames = strings.Fields("app root review reviews rating ratings testimonials comments disqus products results posts articles " +
		"entries faq faqs answers price prices pricing plans jobs vacancies events listing listings description specs timetable")
)

// IsPlaceholder reports whether a text only says that something is on its way.
func IsPlaceholder(text string) bool {
	const longest = 80
	return len(text) <= longest && placeholder().MatchString(text)
}

// Placeholder returns the first such text of the main region, or "".
func (d *Document) Placeholder() string {
	for _, p := range d.Passages {
		if p.Region == Main && IsPlaceholder(p.Text) && p.heading == nil && !p.IsCode() {
			return p.Text
		}
	}
	return ""
}

// EmptyElements returns the elements of the content that have a name and nothing in them but their like.
func (d *Document) EmptyElements() (empty []*html.Node) {
	var visit func(parent *html.Node) (isEmpty bool)
	visit = func(parent *html.Node) bool {
		isEmpty := true
		for n := range parent.ChildNodes() {
			switch {
			case n.Type == html.TextNode:
				isEmpty = isEmpty && strings.TrimSpace(n.Data) == ""
			case n.Type != html.ElementNode || slices.Contains([]atom.Atom{atom.Script, atom.Style, atom.Template, atom.Noscript}, n.DataAtom):
			case isApartFromContent(n) || !visit(n) || !mayHoldText(n):
				isEmpty = false
			case Attr(n, "id")+Attr(n, "class") != "":
				empty = append(empty, n)
			}
		}
		return isEmpty
	}
	visit(d.Root)
	return empty
}

func isApartFromContent(n *html.Node) bool {
	isHidden := HasAttr(n, "hidden") || Attr(n, "aria-hidden") == "true" || hidingStyle.MatchString(Attr(n, "style"))
	return isHidden || slices.Contains([]atom.Atom{atom.Head, atom.Header, atom.Footer, atom.Nav, atom.Dialog, atom.Form, atom.A}, n.DataAtom)
}

func mayHoldText(n *html.Node) bool {
	boxes := []atom.Atom{atom.Div, atom.Section, atom.Main, atom.Article, atom.P, atom.Ul, atom.Ol, atom.Dl, atom.Table, atom.Tbody}
	return slices.Contains(boxes, n.DataAtom)
}

// IsMeantForText reports whether an empty element is a table, or is named for text. A last word decides: "reviews-icon" is not.
func IsMeantForText(n *html.Node) bool {
	isTable := (n.DataAtom == atom.Table || n.DataAtom == atom.Tbody) && HasAttr(n, "id")
	words := slices.DeleteFunc(wordsOf(firstName(n)), func(word string) bool {
		return slices.Contains([]string{"container", "list", "widget", "wrapper", "section", "thread", "grid"}, word)
	})
	if len(words) == 0 {
		return isTable
	}
	last := words[len(words)-1]
	isMountOfPart := len(words) > 1 && (last == "root" || last == "app") // as in modal-root
	return isTable || slices.Contains(textNames, last) && !isMountOfPart && !slices.Contains(words, "search")
}

// firstName returns an element's id, or else its first class.
func firstName(n *html.Node) string {
	name, _, _ := strings.Cut(strings.TrimSpace(Attr(n, "id")+" "+Attr(n, "class")), " ")
	return name
}

// Describe writes an element's start tag with its name alone.
func Describe(n *html.Node) string {
	if HasAttr(n, "id") {
		return "<" + n.Data + ` id="` + firstName(n) + `">`
	}
	return "<" + n.Data + ` class="` + firstName(n) + `">`
}
