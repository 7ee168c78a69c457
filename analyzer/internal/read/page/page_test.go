package page

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

func mustParse(t *testing.T, source string) *html.Node {
	t.Helper()
	root, err := parse(t, []byte(source), "text/html; charset=utf-8")
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestServedPassages(t *testing.T) {
	for source, want := range map[string]string{
		"":                                  "",
		"\ufeff<title>No</title><p>Yes":     "Yes",
		"<ul><li>One</li><li>Two</li></ul>": "One|Two",
		"<p>Un<b>broken</b>\n  words":       "Unbroken words",
		"<table><tr><td>A</td><td>B</td><tr><td>C</table>":                                                       "A B|C",
		"One<br>line<br><br>Next":                                                                                "One line|Next",
		"<noscript><p>Read</p></noscript><script>no</script><style>no{}</style>":                                 "Read",
		"<template>No</template><div><template shadowrootmode=open>Yes":                                          "Yes",
		"<p><template shadowrootmode=open>A <slot></slot> C <slot name=n>D</slot></template>B<i slot=none>E</i>": "A B C D E",
		"<p hidden>Still read</p><!-- no -->":                                                                    "Still read",
		"<ruby>駅<rt>えき</rt></ruby>前":                                                                             "駅前",
	} {
		var texts []string
		for _, passage := range Served(mustParse(t, source)) {
			texts = append(texts, passage.Text)
		}
		if got := strings.Join(texts, "|"); got != want {
			t.Errorf("%q gives %q, want %q", source, got, want)
		}
	}
}

func TestRegions(t *testing.T) {
	const article = "<h1>Title</h1><p>The harbour office opens at eight and closes when the last boat is in, which in summer can be well after dark.</p>"
	for source, want := range map[string]Region{
		"<nav>X</nav>":                                       Navigation,
		"<footer>X</footer>":                                 Navigation,
		"<article><footer>X</footer></article>":              Main,
		"<div><a href=/a>X</a> <a href=/b>Y</a></div>":       Navigation,
		"<div><a href=/a>X €5</a> <a href=/b>Y €6</a></div>": Main,
		"<div role=dialog>X</div>":                           Overlay,
		"<div hidden>X</div>":                                Hidden,
		"<button>More</button><div hidden>X</div>":           Main,
		"<button>Menu</button><div hidden><a href=/a>X</a>":  Navigation,
		"<div class=menu>X</div>":                            Main,
	} {
		passages := Served(mustParse(t, article+source))
		if i := slices.IndexFunc(passages, func(p Passage) bool { return strings.HasPrefix(p.Text, "X") }); i < 0 || passages[i].Region != want {
			t.Errorf("%s gives %v, want X in %s", source, passages[2:], want)
		}
	}
}

func TestXHTML(t *testing.T) {
	root, err := parse(t, []byte(`<html><head><title/><script src="a.js"/></head><body><p>One<br/>line</p><textarea/><p><![CDATA[1 < 2]]></p></body></html>`),
		"application/xhtml+xml; charset=utf-8")
	if err != nil {
		t.Fatal(err)
	}
	if got := Served(root); len(got) != 2 || got[0].Text != "One line" || got[1].Text != "1 < 2" || got[1].Region != Main {
		t.Errorf("passages = %v", got)
	}
}

func TestPrices(t *testing.T) {
	for _, price := range []string{"€5", "49,90 €", "149,90 TL", "Rp 149.000", "1 299 Ft", "19,- Ft", "35 lei", "Rs. 499", "RM12.50", "AED 80", "120.000đ", "٢٥ ريال", "980円"} {
		if got := Prices("Now " + price + " each"); !slices.Equal(got, []string{price}) {
			t.Errorf("%s is read as %q", price, got)
		}
	}
	if got := Prices("ALL 12 leisure rooms, 3 TLS keys, FORM 7, PHP 8"); got != nil {
		t.Errorf("%q are no prices", got)
	}
}

func TestNestingPastTheLimitIsAnError(t *testing.T) {
	if _, err := parse(t, []byte(strings.Repeat("<div>", 600)), ""); err == nil || !strings.Contains(err.Error(), "512") {
		t.Errorf("error = %v, want it to name the limit", err)
	}
}

func TestLinks(t *testing.T) {
	root := mustParse(t, `<base href="/docs/"><a href="a b">One <b>link</b></a><!-- <a href="/no">No</a> --><a href="mailto:a@shop.example">No</a>
		<a href="/cdn-cgi/l/email-protection#12">No</a><template><a href="/no">No</a></template><a href="//other.example"><img alt="Two"></a>`)
	var got []string
	for _, link := range Links(root, &url.URL{Scheme: "https", Host: "shop.example"}) {
		got = append(got, link.URL.String()+" "+link.Text)
	}
	if want := []string{"https://shop.example/docs/a%20b One link", "https://other.example/ Two"}; !slices.Equal(got, want) {
		t.Errorf("links = %q, want %q", got, want)
	}
}

func parse(t *testing.T, body []byte, contentType string) (*html.Node, error) {
	document, err := ReadServed(t.Context(), body, contentType, &url.URL{})
	if err != nil {
		return nil, err
	}
	return document.Root, nil
}

func TestTheModelFitsTheFeatures(t *testing.T) {
	trees, vocabulary := model()
	if got := len(Examples(mustParse(t, "<p>Text"))[0].Features) + len(vocabulary); got != trees.Features {
		t.Errorf("there are %d features, and the model was trained on %d: run make model", got, trees.Features)
	}
}

func TestTheLastOfManySlidesIsMain(t *testing.T) {
	const slide = "Each picture in this series shows the harbour in another year, and comes with a few words on what had changed by then."
	source := "<h1>Harbour</h1><main><p class=slide>" + slide + strings.Repeat("<p class=slide hidden>"+slide, 30)
	if passages := Served(mustParse(t, source)); passages[len(passages)-1].Region != Main {
		t.Errorf("the last slide is in %v", passages[len(passages)-1].Region)
	}
}
