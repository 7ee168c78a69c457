package survival

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// The vocabularies are small, so that words and phrases recur as they do in a listing.
var languages = []struct{ words, space, encoding string }{
	{"the ferry leaves at noon from north quay and costs 12 49.90 €5 café in stock", " ", "windows-1252"},
	{"паром уходит в полдень от северного причала и стоит 12 1299 рублей", " ", "koi8-r"},
	{"船 は 正午 に 北 の 桟橋 から 出ます 料金 千円 です フェリー", "", "shift_jis"},
	{"เรือ ออก เวลา เที่ยง จาก ท่า เหนือ ราคา บาท", "", "windows-874"},
}

// A writer makes up pages in one language. A paragraph is a list of words.
type writer struct {
	*rand.Rand
	t               *testing.T
	words           []string
	space, encoding string
}

// forManySeeds runs a test with a writer, and the paragraphs of a rendered page.
func forManySeeds(t *testing.T, test func(w writer, shown [][]string)) {
	for seed := range uint64(400) {
		language := languages[seed%uint64(len(languages))]
		w := writer{rand.New(rand.NewPCG(seed, 0)), t, strings.Fields(language.words), language.space, language.encoding}
		shown := make([][]string, 1+w.IntN(20))
		for i := range shown {
			for range 1 + w.IntN(1+w.IntN(30)) {
				shown[i] = append(shown[i], w.words[w.IntN(len(w.words))])
			}
		}
		test(w, shown)
		if t.Failed() {
			t.Fatalf("with the seed %d", seed)
		}
	}
}

func (w writer) shuffled(paragraphs [][]string) [][]string {
	paragraphs = slices.Clone(paragraphs)
	w.Shuffle(len(paragraphs), func(i, j int) { paragraphs[i], paragraphs[j] = paragraphs[j], paragraphs[i] })
	return paragraphs
}

func (w writer) some(paragraphs [][]string) [][]string {
	return slices.DeleteFunc(slices.Clone(paragraphs), func([]string) bool { return w.IntN(3) == 0 })
}

func (w writer) plain(paragraphs [][]string) string {
	var out strings.Builder
	for _, words := range paragraphs {
		fmt.Fprintf(&out, "<p>%s</p>", strings.Join(words, w.space))
	}
	return out.String()
}

// dressed writes the same text with other elements, case, spacing and escapes.
func (w writer) dressed(paragraphs [][]string) string {
	var out strings.Builder
	for _, words := range paragraphs {
		words = slices.Clone(words)
		for i, word := range words {
			first := []rune(word)[0]
			words[i] = []string{
				word, word, strings.ToUpper(word), "<b>" + word + "</b>", "<!-- -->" + word, word + "&shy;",
				fmt.Sprintf("&#%d;%s", first, word[len(string(first)):]),
			}[w.IntN(7)]
		}
		block := []string{"<div>%s</div>", "<ul><li>%s</ul>", "<h2>\n%s\n</h2>", "<table><tr><td>%s</table>", "<p>“%s”</p>"}[w.IntN(5)]
		fmt.Fprintf(&out, block, strings.Join(words, strings.Repeat(w.space, 1+w.IntN(3))))
	}
	return out.String()
}

func (w writer) read(markup, charset string) []page.Passage {
	target, _ := htmlindex.Get(charset)
	body, _ := encoding.HTMLEscapeUnsupported(target.NewEncoder()).String(markup)
	document, err := page.ReadServed(context.Background(), []byte(body), "text/html; charset="+charset, &url.URL{})
	if err != nil {
		w.t.Fatal(err)
	}
	return document.Passages
}

// missing counts the characters of the rendered markup that the served markup lacks.
func (w writer) missing(served, rendered string) int {
	found, total := Tally(Compare(w.read(served, "utf-8"), w.read(rendered, "utf-8")))
	return total - found
}

func TestTheSameTextLosesNothingInAnyMarkupAndOrder(t *testing.T) {
	forManySeeds(t, func(w writer, shown [][]string) {
		for _, served := range []string{w.plain(shown), w.dressed(shown), w.dressed(w.shuffled(shown))} {
			if rendered := w.dressed(shown); w.missing(served, rendered) != 0 {
				t.Errorf("%s\nlacks some of\n%s", served, rendered)
			}
		}
	})
}

func TestTheEncodingDoesNotMatter(t *testing.T) {
	forManySeeds(t, func(w writer, shown [][]string) {
		served, rendered := w.dressed(w.some(shown)), w.read(w.plain(shown), "utf-8")
		want, _ := Tally(Compare(w.read(served, "utf-8"), rendered))
		for _, charset := range []string{w.encoding, "utf-16le", "iso-8859-7"} {
			if got, _ := Tally(Compare(w.read(served, charset), rendered)); got != want {
				t.Errorf("in %s, %d characters are served, want %d", charset, got, want)
			}
		}
	})
}

func TestMarkupAndOrderDoNotChangeALoss(t *testing.T) {
	forManySeeds(t, func(w writer, shown [][]string) {
		// Whether a few words are served or merely recur elsewhere is told by the markup around them.
		shown = slices.DeleteFunc(shown, func(words []string) bool { return len(words) < 6 })
		served := w.some(shown)
		want := w.missing(w.plain(served), w.plain(shown))
		if got := w.missing(w.dressed(served), w.dressed(shown)); got != want {
			t.Errorf("in other markup, %d characters are missing, want %d", got, want)
		}
		if got := w.missing(w.plain(w.shuffled(served)), w.plain(w.shuffled(shown))); got != want {
			t.Errorf("in another order, %d characters are missing, want %d", got, want)
		}
	})
}

func TestServingMoreNeverLosesMore(t *testing.T) {
	forManySeeds(t, func(w writer, shown [][]string) {
		pending, rendered := w.shuffled(shown), w.plain(shown)
		before := w.missing("", rendered)
		for i := range pending {
			after := w.missing(w.plain(pending[:i+1]), rendered)
			if after > before {
				t.Errorf("serving %q raises the loss from %d to %d", pending[i], before, after)
			}
			before = after
		}
	})
}

func FuzzCompare(f *testing.F) {
	f.Add("Weight 4990 g, down to -5 °C\nBring a coat", "Weight 49.90 g, down to 5 °C. Bring a coat\n駅舎は図書館になる")
	f.Fuzz(func(t *testing.T, served, rendered string) {
		for _, m := range Compare(passages(served), passages(rendered)) {
			if m.Missing < 0 || m.Missing > m.Length || m.Status == Served && m.Missing > 0 {
				t.Errorf("got %+v", m)
			}
		}
		if found, total := Tally(Compare(passages(served+"\n"+rendered), passages(rendered))); found != total {
			t.Errorf("%d of %d characters are found, though all are served", found, total)
		}
	})
}
