package markup

import (
	"fmt"
	"strings"
	"testing"
)

func TestJSONLD(t *testing.T) {
	const context = `"@context":"https://schema.org"`
	checkReadings(t, JSONLD, []reading{
		{"an array", inScript(`[{` + context + `,"@type":"Book"},null,{` + context + `,"@type":["Book","Product"]}]`), "Book{} Book+Product{}"},
		{"attributes and parameters", `<script id=a type=" Application/LD+JSON; charset=utf-8">{` + context + `,"@type":"Book"}</script>`,
			"Book{}"},
		{"nothing to read",
			inScript(" ") + inScript("null") + inScript("[]") + inScript("{}") + `<script type="application/json">{"@type":"Book"}</script>`, ""},
		{"a named graph, and one on a typed node", ld(`'@id':'#g','@graph':{'@type':'WebPage','@graph':[{'@type':'Book'}]}`), "WebPage{} Book{}"},
		{"graphs a thousand deep", ld(strings.Repeat(`'@graph':[{`, 1000) + `'@type':'Book'` + strings.Repeat(`}]`, 1000)), "Book{}"},
		{"the context comes last", inScript(`{"type":"Book","id":"#b",` + context + `}`), "Book<#b>{}"},
		{"prefixes and terms",
			inScript(`{"@context":["https://x.example/c",{"s":"http://schema.org/","title":{"@id":"s:name"},"x":"https://x.example/"}],` +
				`"@type":["s:Book","x:Tome"],"title":"A","x:size":1}`), "Book+x:Tome{name=A x:size=1}"},
		{"full addresses need no context", inScript(`{"@type":"http://www.schema.org/Book","https://schema.org/name":"A"}`), "Book{name=A}"},
		{"another vocabulary ends with its object", ld(`'@context':{'@vocab':'https://x.example/'},'@type':'Article'`, `'@type':'Article'`),
			"https://x.example/Article{} Article{}"},
		{"value objects", ld(`'a':{'@language':'en','@value':'x'},'b':{'@list':[1,[2]]},'c':{'@set':[{'@type':'Book'}]}`),
			"{a=x b=1 b=2 c=Book{}}"},
		{"scalars as written", ld(`'a':19.90,'b':12345678901234567890,'c':false,'d':null,'e':' ','f':{},'g':-1e3`),
			"{a=19.90 b=12345678901234567890 c=false g=-1e3}"},
		{"escapes and entities", ld(`'a':'\u00e9\/\ud83c\udf50\n&amp;&#8217;','b':'?a&copy=1 // /* <!-- ,]'`),
			"{a=é/🍐 &’ b=?a&copy=1 // /* <!-- ,]}"},
		{"a reference to a later script",
			ld(`'@type':'Book','author':{'@id':'#a'}`) + ld(`'@type':'Person','@id':'https://a.example/p#a','name':'Ann'`),
			"Book{author=Person<#a>{name=Ann}} Person<#a>{name=Ann}"},
		{"a reference to a nested node", ld(`'a':{'@id':'_:x'},'b':{'@id':'_:x','name':'X'}`), "{a=<_:x>{name=X} b=<_:x>{name=X}}"},
		{"nodes merge, and keep what they say", ld(`'@id':'#a','@type':'Book','name':'A'`, `'@id':'#a','name':'B','size':1`),
			"Book<#a>{name=A size=1} Book<#a>{name=B size=1}"},
		{"a circle", ld(`'@id':'#a','to':{'@id':'#b'}`, `'@id':'#b','to':{'@id':'#a'}`), "<#a>{to=<#b>{to=<#a>{}}} <#b>{to=<#a>{to=<#b>{}}}"},
	})
}

func TestSlips(t *testing.T) {
	const (
		open = `{"@context":"https://schema.org","@type":"Book"`
		book = open + `}`
	)
	for _, c := range []struct {
		json, want string
		kind       ProblemKind
		message    string
	}{
		{"<!--\n" + book + "\n-->", "Book{}", Repaired, "HTML comments"},
		{"<!-- a {note} -->" + book, "Book{}", Repaired, "HTML comments"},
		{"<![CDATA[" + book + "]]>", "Book{}", Repaired, "CDATA"},
		{"//<![CDATA[\n" + book + "\n//]]>", "Book{}", Repaired, "no comments"},
		{"/*<![CDATA[*/" + book + "/*]]>*/", "Book{}", Repaired, "no comments"},
		{open + `,"a":[1,,2,],}`, "Book{a=1 a=2}", Repaired, "comma too many"},
		{book + ";", "Book{}", Repaired, "stray ';'"},
		{book + "}", "Book{}", Repaired, "stray '}'"},
		{book + book, "Book{} Book{}", Repaired, "several values"},
		{"\ufeff" + book, "Book{}", Repaired, "byte order mark"},
		{open + ",\"a\":\"x\n\ty\"}", "Book{a=x y}", Repaired, "line break"},
		{open + `,"a":"it\'s"}`, "Book{a=it's}", Repaired, "backslash"},
		{open + `,"a":1,"a":2}`, "Book{a=2}", Repaired, "twice"},
		{strings.ReplaceAll(book, `"`, "&quot;"), "Book{}", Repaired, "escaped as HTML"},
		{`{"@type":"Book"}`, "Book{}", Repaired, "@context"},
		{open, "", Unreadable, "ends before"},
		{open + `,"a":"x`, "", Unreadable, "ends before"},
		{open + `,"a":}`, "", Unreadable, "value is missing"},
		{open + `,"a":undefined}`, "", Unreadable, "value is missing"},
		{open + `,"a":"a "good" one"}`, "", Unreadable, "not escaped"},
		{open + `,"a" 1}`, "", Unreadable, "colon"},
		{`{'@type':'Book'}`, "", Unreadable, "double quotation marks"},
		{book + open, "Book{}", Unreadable, "ends before"},
	} {
		items, problems := read(t, inScript(c.json))
		if got := sketch(items...); got != c.want || len(problems) != 1 || problems[0].Kind != c.kind || !strings.Contains(problems[0].Message.String(), c.message) {
			t.Errorf("%s: got %s %+v, want %s and a problem (%s) with %q", c.json, got, problems, c.want, c.kind, c.message)
		}
	}
}

func TestAProblemNamesItsPlace(t *testing.T) {
	items, problems := read(t, ld(`'@type':'Book'`)+inScript("{\n\"имя\": Груша}"))
	if len(items) != 1 || len(problems) != 1 {
		t.Fatalf("got %v and %v, want one of each", items, problems)
	}
	if p := problems[0]; p.Script != 2 || p.Line != 2 || p.Column != 8 || p.Excerpt != `{ "имя": Груша}` {
		t.Errorf("got %+v", p)
	}
}

func TestATangleOfReferencesStaysSmallAndNearOnesComeFirst(t *testing.T) {
	var references, nodes []string
	for i := range 25 {
		references = append(references, fmt.Sprintf(`{'@id':'#%d'}`, i))
	}
	for i := range references {
		nodes = append(nodes, fmt.Sprintf(`'@id':'#%d','to':[%s]`, i, strings.Join(references, ",")))
	}
	items, _ := read(t, ld(nodes...)+ld(`'@id':'#ann','name':'Ann'`, `'author':{'@id':'#ann'}`))
	if size, author := sizeOf(items), items[len(items)-1].Text("author"); size > 2*maxBorrowed || author != "Ann" {
		t.Errorf("got %d bytes and the author %q", size, author)
	}
}
