package sourcemap

import "testing"

func mustParse(t *testing.T, text string) *Map {
	t.Helper()
	m, err := Parse([]byte(text), "/assets/app.js")
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestSourcesAreNamedAsInTheProject(t *testing.T) {
	for source, want := range map[string]string{
		"../../src/Reviews.jsx":                    "src/Reviews.jsx",
		"webpack://_N_E/./app/page.js?1a2b":        "app/page.js",
		"webpack:///src/main.ts":                   "src/main.ts",
		"turbopack:///[project]/app/[id]/page.tsx": "app/[id]/page.tsx",
		"file:///srv/shop/app/%5Bid%5D/page.tsx":   "/srv/shop/app/[id]/page.tsx",
		"app.js":                                   "assets/app.js",
	} {
		if got := projectPath("", source, "/assets/app.js"); got != want {
			t.Errorf("%s is named %s, want %s", source, got, want)
		}
	}
}

func TestPlacesInSectionsThatShareALine(t *testing.T) {
	m := mustParse(t, `)]}'
	{"version": 3, "sections": [
		{"offset": {"line": 1, "column": 10}, "map": {"version": 3, "sources": ["a.js"], "mappings": "AAIA;;KAEA"}},
		{"offset": {"line": 3, "column": 50}, "map": {"version": 3, "sources": ["b.js"], "mappings": "AAAA"}},
		{"offset": {"line": 3, "column": 70}, "map": {"version": 3, "sources": [], "mappings": ""}},
		{"offset": {"line": 3, "column": 90}, "map": {"version": 3, "sources": ["c.js"], "ignoreList": [0], "mappings": "AAAA"}}]}`)
	for place, want := range map[[2]int]string{
		{1, 1}: "", {2, 12}: "a.js:5", {3, 4}: "", {4, 2}: "", {4, 20}: "a.js:7", {4, 60}: "b.js:1", {4, 80}: "", {4, 95}: "",
	} {
		if got := m.At(place[0], place[1]).String(); got != want {
			t.Errorf("%v is at %q, want %q", place, got, want)
		}
	}
}

func TestATextIsPlacedOnlyWhereThatIsCertain(t *testing.T) {
	withSources := mustParse(t, `{"version": 3, "sources": ["a.jsx"], "mappings": "AAAA",
		"sourcesContent": ["function Fares() {\n<h2>Fares</h2>\n<b>Sold out</b>\n<i>Sold out</i>"]}`).In(`x("Dogs travel free on the open deck")`)
	without := mustParse(t, `{"version": 3, "sources": ["a.js"], "mappings": "AAAA,SAIA"}`).In(`x("😀😀");x("\u81ea\u8ee2\u8eca\u306f\u7121\u6599\u3067\u3059")`)
	for _, test := range []struct {
		search     Search
		text, want string
	}{
		{withSources, "Fares", "a.jsx:2"},
		{withSources, "Sold out", ""},
		{withSources, "Dogs travel free on the open deck", ""},
		{without, "自転車は無料です", "a.js:5"},
	} {
		if got := test.search.Holder(test.text).String(); got != test.want {
			t.Errorf("%q is at %q, want %q", test.text, got, test.want)
		}
	}
}
