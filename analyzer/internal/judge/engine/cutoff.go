package engine

import (
	"context"
	"math"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/cause"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/survival"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

func (a *assessor) checkPageSize(ctx context.Context) {
	limit, body := a.readsBytes(), a.Response.Body
	if limit == 0 || len(body) <= limit || a.Raw == nil {
		return
	}
	lost, known := a.cutOffs[limit]
	if !known {
		start, err := page.ReadServed(ctx, body[:limit], a.Response.Header.Get("Content-Type"), a.Response.URL)
		if err != nil {
			a.add(Unseen, report.Unknown, message.New("engine.out-of-time.start",
				"The time limit was reached before the start of this long page could be checked."))
			return
		}
		lost = a.lossPast(start)
		a.cutOffs[limit] = lost
	}
	a.miss(PageCutOff, lost.texts)
	if lost.length > 0 {
		a.add(PageCutOff, lost.verdict(), message.New("engine.page-cut",
			"{crawler} reads the first {limit} MB of the page's {size} MB, and misses {loss}.").
			Text("crawler", a.Search[0]).Int("limit", a.ReadsMB).Number("size", math.Round(10*float64(len(body))/(1<<20))/10).
			Part("loss", lost.message()))
	}
}

// lossPast returns the main text that is not in the first bytes of the page, or that needs a script or data after them.
func (s *shared) lossPast(start *page.Document) (l loss) {
	if s.Rendered != nil {
		l = s.scriptedLossPast(start)
	} else {
		l.total = s.Raw.MainLength()
	}
	read := map[string]int{}
	for _, passage := range start.Passages {
		read[passage.Text]++
	}
	for _, text := range s.Raw.Texts(page.Main) {
		read[text]--
		if read[text] < 0 {
			l.length, l.texts = l.length+page.Measure(text), append(l.texts, text)
		}
	}
	l.total = max(l.total, l.length)
	return l
}

func (s *shared) scriptedLossPast(start *page.Document) loss {
	all, read := s.Raw.Scripts(), start.Scripts()
	if last := len(read) - 1; last >= 0 && (last >= len(all) || page.CodeOf(read[last]) != page.CodeOf(all[last])) {
		read = read[:last] // the cut goes through it
	}
	base := page.Base(s.Raw.Root, s.Response.URL)
	late := map[string]bool{}
	for _, script := range all[min(len(read), len(all)):] {
		if u, err := weburl.Resolve(base, page.Attr(script, "src")); err == nil {
			late[u.String()] = true
		}
	}
	withheld := s.withholding(read, func(e snapshot.Exchange) bool { return e.Kind == snapshot.Script && late[e.URL] })

	dataIsCut := s.embeddedPast(start)
	return s.lossOf(func(passage cause.Passage) bool {
		noScriptRuns := len(read) == 0 && passage.Cause.Kind != report.FromFrame
		return noScriptRuns || dataIsCut[passage.Text] || withheld.blame(passage.Cause) != ""
	})
}

// embeddedPast returns the texts that come from data in the HTML, but not from the data in its start.
func (s *shared) embeddedPast(start *page.Document) map[string]bool {
	var embedded []survival.Match
	for _, passage := range s.Passages {
		if passage.Cause.Kind == report.FromEmbedded {
			embedded = append(embedded, passage.Match)
		}
	}
	texts := map[string]bool{}
	for _, passage := range cause.Trace(embedded, start, &snapshot.Snapshot{}) {
		texts[passage.Text] = passage.Cause.Kind != report.FromEmbedded
	}
	return texts
}
