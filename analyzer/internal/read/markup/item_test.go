package markup

import (
	"slices"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

func first(t *testing.T, source string) *Item {
	t.Helper()
	items, _ := read(t, source)
	if len(items) == 0 {
		t.Fatalf("no item in %s", source)
	}
	return &items[0]
}

func TestIs(t *testing.T) {
	for _, c := range []struct {
		own, other string
		want       bool
	}{
		{"NewsArticle", "Article", true}, {"LiveBlogPosting", "CreativeWork", true}, {"Restaurant", "LocalBusiness", true},
		{"Restaurant", "Organization", true}, {"Restaurant", "Place", true}, {"MusicEvent", "Event", true}, {"product", "Product", true},
		{"Article", "NewsArticle", false}, {"Corporation", "LocalBusiness", false}, {"x:Article", "Article", false},
	} {
		if got := (&Item{Types: []string{"Thing", c.own}}).Is("Map", c.other); got != c.want {
			t.Errorf("%s is %s: got %v", c.own, c.other, got)
		}
	}
	if item := first(t, `<meta property="og:type" content=Article>`); item.Is("Article") || !item.Is("article") {
		t.Error("Open Graph's article must be apart from schema.org's")
	}
}

func TestAccessors(t *testing.T) {
	book := first(t, ld(`'name':'B','author':[{'url':'u'},{'name':'Ann','knows':{'name':'Cy'}},'Dee']`))
	var names []string
	for item := range book.All() {
		names = append(names, item.Text("name"))
	}
	if book.Text("author") != "Ann" || len(book.Items("author")) != 2 || !slices.Equal(names, []string{"B", "", "Ann", "Cy"}) {
		t.Errorf("got the author %q, %d of them, and the names %q", book.Text("author"), len(book.Items("author")), names)
	}
}

func TestFingerprint(t *testing.T) {
	pear := ld(`'@type':'Product','@id':'#p','name':'Pear','brand':{'@id':'#b'},'offers':{'price':2}`)
	for _, c := range []struct {
		name, served, rendered string
		same                   bool
	}{
		{"another order", pear, ld(`'offers':{'price':'2'},'brand':{'@id':'#b'},'name':'Pear','@id':'#p','@type':'Product'`), true},
		{"a script adds to it", pear, pear + ld(`'@id':'#p','review':'Good'`, `'@id':'#b','@type':'Brand','name':'Orchard'`), true},
		{"white space", `<p itemscope><b itemprop=a>x<i>y</i></b>`, `<p itemscope><b itemprop=a> x <i>y</i></b>`, true},
		{"another price", pear, strings.Replace(pear, ":2", ":3", 1), false},
		{"another type", pear, strings.Replace(pear, "Product", "Book", 1), false},
		{"another syntax", ld(`'a':1`), `<p itemscope><b itemprop=a>1</b>`, false},
	} {
		if got := first(t, c.served).Fingerprint() == first(t, c.rendered).Fingerprint(); got != c.same {
			t.Errorf("%s: the same: %v", c.name, got)
		}
	}
}

func TestLacks(t *testing.T) {
	for _, c := range []struct{ members, want string }{
		{`'@type':'NewsArticle'`, "headline; author; datePublished"},
		{`'@type':'BlogPosting','author':{'@type':'Person','name':''},'datePublished':'2031'`, "headline; author.name"},
		{`'@type':'Article','headline':'A','author':'Ann','datePublished':'2031'`, ""},
		{`'@type':'Article','headline':'A','author':{'@id':'/ann'},'datePublished':'2031'`, ""},
		{`'@type':'DiscussionForumPosting','author':'Ann','datePublished':'2031'`, "text, image or video"},
		{`'@type':'DiscussionForumPosting','author':'Ann','datePublished':'2031','image':'/a.png'`, ""},
		{`'@type':['Product','Car']`, "name; offers, review or aggregateRating"},
		{`'@type':'Product','name':'A','review':{'name':'Good'}`, ""},
		{`'@type':'Product','name':'A','offers':[{'price':0,'priceCurrency':'EUR'},{'price':1}]`, "offers.priceCurrency"},
		{`'@type':'Product','name':'A','offers':{'@type':'Offer','priceCurrency':'EUR'}`, "offers.price"},
		{`'@type':'Product','name':'A','offers':[{'priceSpecification':{'price':1,'priceCurrency':'EUR'}},{'lowPrice':1,'priceCurrency':'EUR'}]`, ""},
		{`'@type':'Product','@id':'#p','name':'A'},{'@id':'#p','aggregateRating':{'ratingValue':4}`, ""},
		{`'@type':'ProductGroup','name':'A'`, ""},
		{`'@type':'Product','@id':'/elsewhere'`, ""},
		{`'@type':'Organization','name':'A'`, ""},
		{`'@type':'Dentist','url':'/'`, "name; address"},
		{`'@type':'MusicEvent','name':'A'`, "startDate; location"},
		{`'@type':'Event','name':'A','startDate':'2031','location':{'name':'Barn'}`, "location.address"},
		{`'@type':'Event','name':'A','startDate':'2031','location':{'@type':'VirtualLocation','url':'/live'}`, "location.address"},
		{`'@type':'Event','name':'A','startDate':'2031','location':[{'@type':'VirtualLocation','url':'/live'},{'address':'Quay 1'}]`, ""},
		{`'@type':'BroadcastEvent'`, ""},
		{`'@type':'Recipe','name':'A'`, "image"},
		{`'@type':'BreadcrumbList'`, "itemListElement"},
		{`'@type':'BreadcrumbList','itemListElement':[{'position':1,'item':{'@id':'/','name':'A'}},{'position':2,'name':'B'}]`, ""},
		{`'@type':'BreadcrumbList','itemListElement':[{'position':1},{'name':'B'}]`,
			"itemListElement.position; itemListElement.name; itemListElement.item"},
		{`'@type':'WebSite'`, ""},
	} {
		if got := message.Clauses(Lacks(first(t, ld(c.members)))...).String(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.members, got, c.want)
		}
	}
	if got := Lacks(first(t, `<meta property="og:type" content=product>`)); got != nil {
		t.Errorf("Open Graph lacks %q", got)
	}
}
