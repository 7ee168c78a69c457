package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/textdiff"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// served returns a paragraph of 200 letters for each letter of names. Equal letters give equal paragraphs.
func served(names string) (passages []Passage) {
	for _, name := range names {
		passages = append(passages, line(strings.Repeat(strings.Repeat(string(name), 5)+" ", 40)))
	}
	return passages
}

func line(text string) Passage { return Passage{Text: text, Region: Main, Status: Served} }

func scripted(names string) []Passage {
	passages := served(names)
	for i := range passages {
		passages[i].Status, passages[i].MissingChars = Scripted, 200
	}
	return passages
}

// pageWith returns a rendered page with the score, verdict, finding and prices that follow from its passages.
func pageWith(parts ...[]Passage) *Page {
	p := &Page{
		URL: "https://shop.example/a", FinalURL: "https://shop.example/a", Version: "v1", Outcome: Analyzed, HTTPStatus: 200,
		Render: Render{Status: Complete}, Raw: &Fields{}, Rendered: &Fields{}, Passages: slices.Concat(parts...),
		Engines: []Engine{{ID: "chatgpt", Name: "ChatGPT", Verdict: Eligible}},
	}
	for _, passage := range p.Passages {
		chars := int(textdiff.Of(passage.Text).Chars)
		p.Survival.MainChars += chars
		p.Survival.ServedChars += chars - passage.MissingChars
		for word := range strings.FieldsSeq(passage.Text) {
			if strings.HasPrefix(word, "£") {
				p.Rendered.Prices = append(p.Rendered.Prices, word)
			}
		}
	}
	score := 100 * p.Survival.ServedChars / p.Survival.MainChars
	p.Survival.Score = &score
	if score < 90 {
		p.Engines[0].Verdict = Limited
		p.Findings = []Finding{{ID: scriptedText, Subject: "GET /api", Severity: Warning}}
	}
	if score <= 50 {
		p.Findings[0].Severity = Critical
	}
	return p
}

func (p *Page) with(changes ...func(*Page)) *Page {
	for _, change := range changes {
		change(p)
	}
	return p
}

func crashing(p *Page) { p.Render.ScriptErrors = []string{"Uncaught ReferenceError"} }

func partial(p *Page) { p.Render.Status = Partial }

func notRendered(p *Page) {
	p.Render.Status, p.Rendered, p.Survival, p.Engines[0].Verdict = Skipped, nil, Survival{}, Unknown
}

func having(id string) func(*Page) {
	return func(p *Page) { p.Findings = append(p.Findings, Finding{ID: id, Severity: Warning}) }
}

func canonical(address string) func(*Page) { return func(p *Page) { p.Raw.Canonical = address } }

func at(address string) func(*Page) { return func(p *Page) { p.URL, p.FinalURL = address, address } }

func redirectedTo(address string) func(*Page) { return func(p *Page) { p.FinalURL = address } }

func marked(kind string, isServed bool) func(*Page) {
	return func(p *Page) { p.StructuredData = []Markup{{Served: isServed, Types: []string{kind}}} }
}

func unread(outcome Outcome, status int) *Page {
	return &Page{
		URL: "https://shop.example/a", FinalURL: "https://shop.example/a", Outcome: outcome, HTTPStatus: status,
		Engines: []Engine{{ID: "chatgpt", Verdict: Unknown}},
	}
}

// wanted holds the subjects of a diff's changes, sorted and without repeats.
type wanted struct {
	worse, better, notChecked string
	isInconclusive            bool
}

func (want wanted) check(t *testing.T, before, after Document) *Diff {
	t.Helper()
	d, err := Compare(before, after)
	if err != nil {
		t.Fatal(err)
	}
	subjects := func(changes []Change) string {
		var all []string
		for _, change := range changes {
			all = append(all, change.What)
		}
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(all))), " ")
	}
	got := wanted{subjects(d.Worse), subjects(d.Better), subjects(d.NotChecked), d.Inconclusive != ""}
	if got != want || d.Regression != (want.worse != "") {
		t.Errorf("got %+v, want %+v\n%+v", got, want, d)
	}
	return d
}

// crawlOf returns a crawl as it is read back from its JSON. Each page but the first was found on the first.
func crawlOf(t *testing.T, pages ...*Page) *Crawl {
	t.Helper()
	c := &Crawl{SchemaVersion: SchemaVersion, Kind: "crawl", URL: pages[0].URL, Outcome: pages[0].Outcome}
	for i, p := range pages {
		entry := p.Gist()
		if i > 0 {
			entry.FoundOn = pages[0].URL
		}
		for _, f := range p.Findings {
			c.AddFinding(&entry, f)
		}
		c.Pages, c.Findings = append(c.Pages, entry), append(c.Findings, p.Findings...)
	}
	var saved bytes.Buffer
	if err := JSON.Write(&saved, c); err != nil {
		t.Fatal(err)
	}
	read, err := Read(&saved)
	if err != nil {
		t.Fatal(err)
	}
	return read.(*Crawl)
}

func TestAPageIsComparedByItsContentAloneAndInACrawl(t *testing.T) {
	half := func() *Page { return pageWith(served("abcd"), scripted("efgh")) }
	plain := func(more ...Passage) *Page { return pageWith(served("abcd"), more) }
	shorter := []Passage{line(strings.Repeat("short ", 20))}
	const own, preview = "https://shop.example/a", "https://preview.test/a"
	for name, c := range map[string]struct {
		before, after *Page
		want          wanted
	}{
		"a fix":                   {half(), pageWith(served("abcdefgh")), wanted{better: "engine finding score text"}},
		"a fix, without a render": {half(), pageWith(served("abcdefgh")).with(notRendered), wanted{better: "finding text", notChecked: "engine text"}},
		"half a fix":              {half(), pageWith(served("abcdef"), scripted("gh")), wanted{better: "finding score text"}},
		"a crash":                 {half(), plain().with(crashing), wanted{worse: "text", notChecked: "finding"}},
		"a crash is mended":       {plain().with(crashing), half(), wanted{}},
		"a page is restored": {pageWith(served("abcd"), scripted("z")).with(having("text-removed"), func(p *Page) {
			for i := range 4 {
				p.Passages[i].Status = Removed
			}
			p.Findings = p.Findings[1:]
		}), plain(), wanted{better: "finding"}},
		"a script taken out":      {half(), plain(), wanted{worse: "text", notChecked: "finding"}},
		"a crash beside new text": {half(), pageWith(served("abcdwxyz")).with(crashing), wanted{worse: "text", notChecked: "finding"}},
		"other text is served":    {half(), pageWith(served("abcdwxyz")), wanted{worse: "text", notChecked: "finding"}},
		"a small widget is gone":  {pageWith(served("abcdefghijklmnop"), scripted("z")), pageWith(served("abcdefghijklmnop")), wanted{worse: "text"}},
		"served text is gone":     {plain(), pageWith(served("ab")), wanted{worse: "text"}},
		"text moves into scripts": {plain(), pageWith(served("ab"), scripted("cd")), wanted{worse: "engine finding score text"}},
		"new text needs scripts":  {plain(), half(), wanted{worse: "engine finding score"}},

		"reordered":               {plain(), pageWith(served("dcba")), wanted{}},
		"a shorter paragraph":     {plain(), pageWith(served("abc"), shorter), wanted{}},
		"all rewritten":           {plain(), pageWith(served("wxyz")), wanted{}},
		"one of ten taken out":    {pageWith(served("abcdefghij")), pageWith(served("abcdefghi")), wanted{}},
		"two paragraphs joined":   {pageWith(served("ab")), pageWith([]Passage{line(served("a")[0].Text + served("b")[0].Text)}), wanted{}},
		"scripted teasers rotate": {half(), pageWith(served("abcd"), scripted("wxyz")), wanted{}},
		"an edit past a severity": {pageWith(served("abcd"), shorter, scripted("efgh")), pageWith(served("abcd"), []Passage{line("Short")}, scripted("efgh")), wanted{}},
		"an edit past a verdict":  {pageWith(served("abcdefghi"), scripted("z")), pageWith(served("abcdefgh"), shorter, scripted("z")), wanted{}},
		"another source":          {half(), half().with(func(p *Page) { p.Findings[0].Subject = "GET /v2" }), wanted{notChecked: "finding"}},

		"a new price":           {plain(line("£64")), plain(line("£70")), wanted{}},
		"a sale ends":           {plain(line("£80 £64")), plain(line("£80")), wanted{}},
		"news with an amount":   {pageWith(served("ab"), []Passage{line("The council has found £5 for the new bridge")}), pageWith(served("xyz")), wanted{}},
		"a price on request":    {plain(line("£64")), plain(line("On request")), wanted{worse: "price"}},
		"markup is gone":        {plain().with(marked("Product", true), having("markup-incomplete")), plain(), wanted{worse: "structured_data", notChecked: "finding"}},
		"markup needs scripts":  {plain().with(marked("Product", true)), plain().with(marked("Product", false)), wanted{worse: "structured_data"}},
		"markup of a like type": {plain().with(marked("Article", true)), plain().with(marked("BlogPosting", true)), wanted{}},
		"markup not rendered":   {plain().with(marked("Product", false)), plain().with(notRendered), wanted{notChecked: "structured_data text"}},

		"canonical off the site":   {plain().with(canonical(own)), plain().with(canonical("https://staging.test/a")), wanted{worse: "canonical"}},
		"canonical to the home":    {plain().with(canonical(own)), plain().with(canonical("https://shop.example/")), wanted{worse: "canonical"}},
		"a build gets a canonical": {plain().with(at("http://localhost/a")), plain().with(at("http://localhost/a"), canonical(own)), wanted{}},
		"a preview names itself":   {plain().with(canonical(own)), plain().with(at(preview), canonical(preview)), wanted{}},
		"a preview names the site": {plain().with(canonical(own)), plain().with(at(preview), canonical(own), having("canonical-elsewhere")), wanted{}},
		"a preview asks the site":  {half(), half().with(at(preview), func(p *Page) { p.Findings[0].Subject = "GET https://shop.example/api" }), wanted{}},
		"moved":                    {plain().with(canonical(own)), plain().with(redirectedTo(own+"2"), canonical(own+"2")), wanted{}},
		"given up for the home":    {plain(), pageWith(served("wxyz")).with(redirectedTo("https://shop.example/")), wanted{worse: "page"}},

		"noindex is gone":    {plain().with(having("noindex")), plain(), wanted{better: "finding"}},
		"noindex is new":     {plain(), plain().with(having("noindex"), notRendered), wanted{worse: "finding", notChecked: "text"}},
		"rendered at last":   {plain().with(notRendered), half(), wanted{}},
		"not rendered":       {half(), plain().with(notRendered), wanted{notChecked: "engine finding text"}},
		"rendered in part":   {half(), plain().with(partial), wanted{worse: "render", notChecked: "engine finding text"}},
		"both in part":       {half().with(partial), plain().with(partial), wanted{notChecked: "finding"}},
		"a crash, in part":   {half().with(partial), plain().with(partial, crashing), wanted{worse: "text", notChecked: "finding"}},
		"down":               {half(), unread(Unreachable, 0), wanted{worse: "outcome", notChecked: "engine finding text", isInconclusive: true}},
		"down both times":    {unread(Unreachable, 0), unread(Unreachable, 0), wanted{isInconclusive: true}},
		"down before":        {unread(Unreachable, 0), half(), wanted{better: "outcome", isInconclusive: true}},
		"403 becomes 500":    {unread(Blocked, 403).with(having("bot-blocked")), unread(HTTPError, 500), wanted{notChecked: "finding", isInconclusive: true}},
		"404 becomes a page": {unread(HTTPError, 404).with(having("page-error")), plain(), wanted{better: "finding outcome"}},
		"404 becomes soft":   {unread(HTTPError, 404).with(having("page-error")), plain().with(having("soft-404")), wanted{worse: "finding", notChecked: "finding", isInconclusive: true}},
	} {
		t.Run(name, func(t *testing.T) {
			c.want.check(t, c.before, c.after)
			c.want.check(t, crawlOf(t, c.before), crawlOf(t, c.after))
			if same, _ := Compare(c.after, c.after); len(slices.Concat(same.Worse, same.Better, same.Other, same.NotChecked)) > 0 {
				t.Errorf("a report differs from itself: %+v", same)
			}
		})
	}
}

func TestPagesThatOnlyOneCrawlHas(t *testing.T) {
	page := func(path, text string) *Page { return pageWith(served(text)).with(at("https://shop.example" + path)) }
	home, a, b := page("/", "abc"), page("/a", "defg"), page("/b", "hijk")
	broken := unread(HTTPError, 404).with(at("https://shop.example/x"), having("page-error"))
	changed := func(c *Crawl, change func(*Crawl)) *Crawl {
		change(c)
		return c
	}
	moveTo := func(path string) func(*Crawl) {
		return func(c *Crawl) { c.Moved = []Move{{b.URL, "https://shop.example" + path}} }
	}
	inFolder := func(c *Crawl) { c.From = "dist" }
	for name, c := range map[string]struct {
		after *Crawl
		want  wanted
	}{
		"no longer linked":      {crawlOf(t, home, a), wanted{worse: "page"}},
		"past the limit":        {changed(crawlOf(t, home, a), func(c *Crawl) { c.Unread = 1 }), wanted{notChecked: "page"}},
		"not in the list":       {changed(crawlOf(t, home, a), func(c *Crawl) { c.IsList = true }), wanted{notChecked: "page"}},
		"incomplete":            {changed(crawlOf(t, home, a), func(c *Crawl) { c.Incomplete = true }), wanted{notChecked: "page", isInconclusive: true}},
		"another is linked":     {crawlOf(t, home, a, page("/c", "wxyz")), wanted{worse: "page"}},
		"its file is gone":      {changed(crawlOf(t, home, a, page("/c", "wxyz")), inFolder), wanted{worse: "page"}},
		"spelt as a file":       {changed(crawlOf(t, home, a, page("/b.html", "hijk")), inFolder), wanted{}},
		"renamed":               {crawlOf(t, home, a, page("/c", "hijk")), wanted{notChecked: "page"}},
		"redirects to its heir": {changed(crawlOf(t, home, a, page("/c", "hijk")), moveTo("/c")), wanted{}},
		"redirects to the home": {changed(crawlOf(t, home, a), moveTo("/")), wanted{worse: "page"}},
		"merged into another":   {changed(crawlOf(t, home, page("/a", "defghijk")), moveTo("/a")), wanted{}},
		"its text has moved":    {crawlOf(t, home, page("/a", "defgijk"), page("/b", "h")), wanted{}},
		"a new broken link":     {crawlOf(t, home, a, b, broken), wanted{worse: "finding"}},
		"no page in common":     {changed(crawlOf(t, page("/c", "wxyz")), func(c *Crawl) { c.IsList = true }), wanted{notChecked: "page", isInconclusive: true}},
	} {
		t.Run(name, func(t *testing.T) { c.want.check(t, crawlOf(t, home, a, b), c.after) })
	}
	news := crawlOf(t, home, page("/news/2026/fair", "defg"))
	wanted{notChecked: "page"}.check(t, news, crawlOf(t, home, page("/news/2027/prize", "wxyz")))
	wanted{worse: "page"}.check(t, news, crawlOf(t, home, page("/jobs/smith", "wxyz")))
	wanted{better: "page"}.check(t, crawlOf(t, home, broken), crawlOf(t, home))

	docs, sibling := page("/docs/", "mnop"), page("/", "qrst").with(at("https://help.shop.example/"))
	wanted{notChecked: "page"}.check(t, crawlOf(t, home, docs), changed(crawlOf(t, docs), inFolder))
	wanted{notChecked: "page"}.check(t, crawlOf(t, home, sibling), crawlOf(t, home))
}

func TestACrawlWithoutContentIsComparedByItsLengths(t *testing.T) {
	released := func(p *Page) *Crawl {
		c := crawlOf(t, p)
		c.Pages[0].Content, c.Pages[0].OwnFindings = nil, nil
		return c
	}
	half := pageWith(served("abcd"), scripted("efgh"))
	wanted{}.check(t, released(half), crawlOf(t, half))
	fixed, swapped := crawlOf(t, pageWith(served("abcdefgh"))), crawlOf(t, pageWith(served("abcdwxyz")))
	wanted{notChecked: "finding"}.check(t, released(half), fixed)
	wanted{notChecked: "finding"}.check(t, released(half), swapped)
	quoting := released(half)
	quoting.Findings[0].Evidence = []string{"/b: " + phrase.Quote(served("w")[0].Text), "/a: " + phrase.Quote(served("e")[0].Text)}
	wanted{better: "engine finding score text"}.check(t, quoting, fixed)
	wanted{worse: "text", notChecked: "finding"}.check(t, quoting, swapped)
	wanted{worse: "text", notChecked: "finding"}.check(t, released(half), released(pageWith(served("abcd"))))
	wanted{worse: "score text"}.check(t, released(half), released(pageWith(served("ab"), scripted("cdefgh"))))
}

func TestLikeChangesShareARow(t *testing.T) {
	var before, after []*Page
	for i := range 7 {
		address := at(fmt.Sprint("https://shop.example/", i))
		engines := func(verdict Verdict) func(*Page) {
			return func(p *Page) {
				p.Engines = []Engine{{ID: "chatgpt", Verdict: verdict}, {ID: "claude", Verdict: verdict}}
			}
		}
		before = append(before, pageWith(served("a")).with(address, engines(Eligible)))
		after = append(after, pageWith(served("a")).with(address, engines(Excluded)))
	}
	d := wanted{worse: "engine"}.check(t, crawlOf(t, before...), crawlOf(t, after...))
	rows := fmt.Sprint(d.outline(message.Printer{}).Tables[0].Rows)
	if want := "[[7 pages (/0, /1, /2, …): ChatGPT, Claude: eligible → excluded]]"; rows != want || len(d.Worse) != 14 {
		t.Errorf("%d changes in the rows %s, want 14 in %s", len(d.Worse), rows, want)
	}
}

func TestDamagedFingerprintsAreRefused(t *testing.T) {
	_, err := Read(strings.NewReader(`{"schema_version": 1, "kind": "crawl", "pages": [{"content": {"passages": "abc:-1"}}]}`))
	if err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
}
