package markup

import (
	"bytes"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var pageURL = &url.URL{Scheme: "https", Host: "a.example", Path: "/p"}

func read(t *testing.T, source string) ([]Item, []Problem) {
	t.Helper()
	root, err := html.ParseWithOptions(bytes.NewReader([]byte(source)), html.ParseOptionEnableScripting(false))
	if err != nil {
		t.Fatal(err)
	}
	return Read(root, pageURL)
}

func inScript(json string) string { return `<script type="application/ld+json">` + json + `</script>` }

// ld writes a script of objects that have the context and these members, with ' for ".
func ld(objects ...string) string {
	return inScript(strings.ReplaceAll(`{'@context':'https://schema.org','@graph':[{`+strings.Join(objects, "},{")+`}]}`, "'", `"`))
}

// sketch writes items as Type<id>{name=value ...}, without the page's own address.
func sketch(items ...Item) string {
	var all []string
	for _, item := range items {
		var facts []string
		for _, name := range item.names() {
			for _, value := range item.Properties[name] {
				if value.Item != nil {
					value.Text = sketch(*value.Item)
				}
				facts = append(facts, name+"="+value.Text)
			}
		}
		head := strings.Join(item.Types, "+")
		if item.ID != "" {
			head += "<" + strings.TrimPrefix(item.ID, pageURL.String()) + ">"
		}
		all = append(all, head+"{"+strings.Join(facts, " ")+"}")
	}
	return strings.Join(all, " ")
}

type reading struct{ name, source, want string }

func checkReadings(t *testing.T, syntax Syntax, readings []reading) {
	t.Helper()
	for _, c := range readings {
		items, problems := read(t, c.source)
		if got := sketch(items...); got != c.want || problems != nil {
			t.Errorf("%s:\n got %s %v\nwant %s", c.name, got, problems, c.want)
		}
		if slices.ContainsFunc(items, func(item Item) bool { return item.Syntax != syntax }) {
			t.Errorf("%s: not all items are %s", c.name, syntax)
		}
	}
}

func TestMicrodata(t *testing.T) {
	const thing = `itemscope itemtype="https://schema.org/Thing"`
	checkReadings(t, Microdata, []reading{
		{"nested items keep their properties",
			`<div ` + thing + `><b itemprop=name>A</b><p itemprop=about ` + thing + `><b itemprop=name>B</b></div>`,
			"Thing{about=Thing{name=B} name=A}"},
		{"an item inside another that is no property", `<div ` + thing + `><p ` + thing + `><b itemprop=name>B</b></div>`,
			"Thing{} Thing{name=B}"},
		{"a property of nothing", `<p itemprop=blogPost ` + thing + `><b itemprop=name>B</b>`, "Thing{name=B}"},
		{"values by element",
			`<base href="/b/"><div ` + thing + `><a itemprop=a href=x>no</a><img itemprop=b src=" y "><time itemprop=c datetime=2031>no</time>` +
				`<time itemprop=d>noon</time><data itemprop=e value=7>no</data><b itemprop=f content=9.50>no</b><a itemprop=g href="tel:12">no</a>` +
				`<object itemprop=h data=z></object><a itemprop=name href=x>Pear</a><img itemprop=i><meta itemprop=j></div>`,
			"Thing{a=https://a.example/b/x b=https://a.example/b/y c=2031 d=noon e=7 f=9.50 g=tel:12 h=https://a.example/b/z name=Pear}"},
		{"text", `<div ` + thing + `>no<div itemprop=text> Pe<i>ar</i><br>and<script>no</script><p>plum </div>no</div>`,
			"Thing{text=Pear and plum}"},
		{"several names and types",
			`<p itemscope itemid="#x" itemtype="http://www.schema.org/Book https://other.example/Tome"><b itemprop="a http://schema.org/b a">1</b>`,
			"Book+https://other.example/Tome<#x>{a=1 b=1}"},
		{"itemref, in document order and once",
			`<p id=x><b id=y itemprop=n>1</b><div ` + thing + ` itemref="z y x none"><b itemprop=n>2</b></div><b id=z itemprop=n>3</b>`,
			"Thing{n=1 n=2 n=3}"},
		{"itemref in a circle",
			`<p ` + thing + ` itemref=a><p id=a itemprop=a ` + thing + ` itemref=b><p id=b itemprop=b ` + thing + ` itemref=a>`,
			"Thing{a=Thing{b=Thing{}}}"},
		{"an absurd base", `<base href="/` + strings.Repeat("a/", maxText) + `"><p itemscope><a itemprop=a href=x>`, "{a=https://a.example/x}"},
		{"a template is inert", `<div ` + thing + `><template><b itemprop=a>1</b><p ` + thing + `></template></div>`, "Thing{}"},
		{"a bare word is no type", `<p itemscope itemtype=article>`, ""},
	})
}

func TestRDFa(t *testing.T) {
	checkReadings(t, RDFa, []reading{
		{"vocab", `<div vocab="http://schema.org/" typeof=Product resource="#p"><b property=name>Pear</b><img property=image src=/i>` +
			`<p property=offers typeof=Offer><b property=price content=2>two</b></div>`,
			"Product<#p>{image=https://a.example/i name=Pear offers=Offer{price=2}}"},
		{"prefixes",
			`<p prefix="s: https://schema.org/ x: https://x.example/" typeof="s:Book schema:Thing x:Tome"><b property="s:name x:title">A</b>`,
			"Book+Thing+x:Tome{name=A x:title=A}"},
		{"another vocabulary ends with its element",
			`<p vocab="https://x.example/" typeof=Article><b property=a>1</b><p typeof=Article><b property=a>2</b>`,
			"https://x.example/Article{a=1} Article{a=2}"},
		{"a reference", `<p typeof=Book><link property=author resource="#a"><p typeof=Person resource="#a"><b property=name>Ann</b>`,
			"Book{author=Person<#a>{name=Ann}} Person<#a>{name=Ann}"},
		{"a link as an item", `<p typeof=ListItem><a property=item typeof=WebPage href="#w"><b property=name>W</b></a>`,
			"ListItem{item=WebPage<#w>{name=W}}"},
		{"one item under two names", `<p typeof=Book><i property="author editor" typeof=Person resource="#a"><b property=name>Ann</b></i>`,
			"Book{author=Person<#a>{name=Ann} editor=Person<#a>{name=Ann}}"},
		{"rel and about",
			`<p about="#n" typeof="schema:Article"><i rel="schema:author"><a about="#u" typeof="schema:Person" property="schema:name" datatype="" href=/u>Ann</a></i>` +
				`<a rel=nofollow href=/x>no</a><a rel="schema:url" href=/n>no</a>`, "Article<#n>{author=Person<#u>{name=Ann} url=https://a.example/n}"},
		{"nothing is said", `<img typeof="foaf:Image" src=/i><b property="dc:title">A</b>`, ""},
	})
}

func TestOpenGraph(t *testing.T) {
	checkReadings(t, OpenGraph, []reading{
		{"not RDFa too",
			`<html typeof=WebPage><meta property="og:type" content=Article><meta property="article:tag" content=a><meta property="article:tag" content=b>`,
			"article{article:tag=a article:tag=b og:type=Article}"},
		{"by name, and in the body",
			`<p>x<meta name="OG:title" content=" A "><meta property="product:price:amount" name="product:price:amount" content=2>`,
			"website{og:title=A product:price:amount=2}"},
		{"a Twitter card", `<meta property="og:title" name="twitter:title" content=A><meta name="twitter:card" value=summary>`,
			"website{og:title=A} TwitterCard{twitter:card=summary twitter:title=A}"},
		{"nothing about the page",
			`<meta property="fb:app_id" content=1><meta property="og:title" content=""><meta name=description content=A>`, ""},
	})
}

func TestLongTextIsCut(t *testing.T) {
	long := strings.Repeat("梨", 3*maxText)
	items, _ := read(t,
		ld(`'name':'`+long+`'`)+`<meta property="og:title" content=`+long+`><p itemscope typeof=Thing><b itemprop=name property=name>`+long)
	if len(items) != 4 {
		t.Fatalf("got %d items, want one of each syntax", len(items))
	}
	for _, item := range items {
		if got := item.Text("name") + item.Text("og:title"); got != strings.Repeat("梨", maxText) {
			t.Errorf("%s: got %d characters", item.Syntax, utf8.RuneCountInString(got))
		}
	}
}

func sizeOf(items []Item) (size int) {
	for i := range items {
		for item := range items[i].All() {
			for name, values := range item.Properties {
				for _, value := range values {
					size += len(name) + len(value.Text) + overhead
				}
			}
		}
	}
	return size
}

func TestLimits(t *testing.T) {
	var doubling strings.Builder
	for i := range 40 {
		fmt.Fprintf(&doubling, `<p id=n%d itemprop="a b" itemscope itemtype=x:y itemref=n%d>`, i, i+1)
	}
	for name, source := range map[string]string{
		"graphs in graphs": ld(`'@type':'Thing','about':` + strings.Repeat(`{'@graph':[`, 50_000) + `']'` + strings.Repeat(`]}`, 50_000)),
		"items in items":   ld(`'@type':'Thing',` + strings.Repeat(`'about':{`, 500) + strings.Repeat(`}`, 500)),
		"many values":      ld(`'@type':'Thing','size':[` + strings.Repeat(`0,`, 2*maxValues) + `0]`),
		"itemref doubles":  `<p itemscope itemtype=x:y itemref=n0>` + doubling.String(),
		"itemref repeats":  strings.Repeat(`<p itemscope itemtype=x:y itemref=big>`, 3000) + `<p id=big>` + strings.Repeat(`<br>`, 3000),
	} {
		items, problems := read(t, source)
		if len(items) == 0 || sizeOf(items) > maxSize || len(problems) != 1 || problems[0].Kind != Truncated {
			t.Errorf("%s: got %d items of %d bytes, and %v", name, len(items), sizeOf(items), problems)
		}
	}
}

func TestATreeDeeperThanTheParserAllows(t *testing.T) {
	root := &html.Node{Type: html.DocumentNode}
	for i, parent := 0, root; i < 5000; i, parent = i+1, parent.FirstChild {
		parent.AppendChild(&html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div, Attr: []html.Attribute{
			{Key: "itemscope"}, {Key: "itemtype", Val: "x:y"}, {Key: "itemprop", Val: "a b"}, {Key: "typeof", Val: "Thing"}, {Key: "property",
				Val: "a b"},
		}})
	}
	items, problems := Read(root, pageURL)
	if len(items) == 0 || sizeOf(items) > 2*(maxSize+maxBorrowed) || len(problems) != 2 {
		t.Errorf("got %d items of %d bytes, and %v", len(items), sizeOf(items), problems)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(ld(`'@type':'Product','@id':'#a','name':'Pear tree','isSimilarTo':{'@id':'#a'},'offers':{'price':'1.299,00'},'aggregateRating':{'ratingValue':4.5}`) + "<p>1万2 € 3,2/5")
	f.Add(inScript("<!-- /* */ {\"a\":[1,,\"\\u12\n\",],};{&quot;"))
	f.Add(`<p id=a itemscope itemprop=a itemref="a b"><b id=b itemprop="x y" typeof=T property=z resource=#a rel=a:b><meta name=og:title content=1>`)
	f.Fuzz(func(t *testing.T, source string) {
		root, err := html.ParseWithOptions(bytes.NewReader([]byte(source)), html.ParseOptionEnableScripting(false))
		if err != nil {
			return
		}
		items, problems := Read(root, pageURL)
		again, _ := Read(root, pageURL)
		for i := range items {
			if items[i].Fingerprint() != again[i].Fingerprint() || fmt.Sprint(Lacks(&items[i])) != fmt.Sprint(Lacks(&again[i])) {
				t.Errorf("item %d differs when read again", i)
			}
		}
		for _, problem := range problems {
			if problem.Message.IsZero() || !utf8.ValidString(problem.Excerpt) {
				t.Errorf("got %+v", problem)
			}
		}
		for _, c := range Contradictions(items, strings.Split(source, "<")) {
			if c.Markup == "" {
				t.Errorf("got %+v", c)
			}
		}
	})
}
