package analyzer

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/internal/assemble"
	"github.com/unscripted-project/unscripted/analyzer/internal/gather"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/compare"
	"github.com/unscripted-project/unscripted/analyzer/internal/read"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/fixtures"
	"github.com/unscripted-project/unscripted/render"
)

// longPage is a list of cards. A script fills in the text of every tenth.
func longPage(size int) string {
	random, words := rand.New(rand.NewPCG(1, 1)), strings.Fields("harbour ferry quay tide lantern rope anchor signal cargo pilot beacon channel mooring 12 north")
	sentence := func(length int) (text string) {
		for range length {
			text += words[random.IntN(len(words))] + " "
		}
		return text
	}
	var out strings.Builder
	out.WriteString(`<!doctype html><meta charset="utf-8"><title>Harbour notes</title><main>`)
	for i := 0; out.Len() < size-1000; i++ {
		text := `<p class="card-text">` + sentence(50)
		if i%10 == 0 {
			text = `<p class="card-text" data-late="` + sentence(50) + `">`
		}
		fmt.Fprintf(&out, `<section class="card" data-item="%d"><h2 class="card-title">%s</h2><div class="card-body">%s</p><ul class="card-facts">`+
			`<li class="card-fact"><b>Size</b> %s<li class="card-fact"><a href="/item/%[1]d">%[5]s</a></ul></div></section>`, i, sentence(4), text, sentence(5), sentence(2))
	}
	out.WriteString(`</main><script>for (const p of document.querySelectorAll('[data-late]')) p.textContent = p.dataset.late</script>`)
	return out.String()
}

// BenchmarkJudge times all that follows the render: reading both sides, comparing them, and every check.
func BenchmarkJudge(b *testing.B) {
	a, err := New(Config{AllowNets: fixtures.Loopback, Pool: fixtures.Pool(b, render.AutoClock)})
	if err != nil {
		b.Fatal(err)
	}
	for _, megabytes := range []int{1, 5, 15} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			site := fixtures.Serve(b, fixtures.Routes{"/": fixtures.File(longPage(megabytes * 1_000_000))})
			opened, _ := Options{}.open(site.URL)
			u, visit := opened.url, a.client.Visit(b.Context(), opened.access)
			defer visit.Close()
			gathered, err := gather.Page(b.Context(), a.jobFor(u, visit, Options{}))
			if err != nil || gathered.Shown == nil {
				b.Fatalf("the page was not rendered: %v", err)
			}
			b.SetBytes(int64(len(gathered.Response.Body)))
			b.ReportAllocs()
			for b.Loop() {
				gathered.Served, _ = page.ReadServed(b.Context(), gathered.Response.Body, "text/html", u)
				gathered.Shown = page.Read(gathered.Snapshot.Root, u, page.Rendered(gathered.Snapshot, u))
				assemble.Page(judge.Page(b.Context(), compare.Sides(read.Page(gathered.Page))))
			}
		})
	}
}
