package images

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/images/picturetest"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

const prose = `<p>We have mended kettles on the quay for many years, and we sell them too.</p>`

func (got audited) wantHeadline(t *testing.T, name, want string) {
	t.Helper()
	var text strings.Builder
	if err := report.Text.Write(&text, &got.Images); err != nil || !strings.Contains(text.String(), want) {
		t.Errorf("%s: want %q in\n%s(%v)", name, want, text.String(), err)
	}
}

func TestPagesThatFailAreNoGoodNews(t *testing.T) {
	for name, c := range map[string]struct {
		answer       http.HandlerFunc
		open, failed int
		headline     string
		isRefusal    bool
	}{
		"refused":         {fixtures.Status(403, ""), 0, 3, "Not checked in full: 3 of 4 pages could not be read", true},
		"broken":          {fixtures.Status(500, ""), 0, 3, "Not checked in full: 3 of 4 pages could not be read", false},
		"dead links":      {fixtures.Status(404, ""), 0, 3, "No sign that a picture", false},
		"a members' area": {fixtures.Status(403, ""), 20, 1, "No sign that a picture", false},
	} {
		routes := fixtures.Routes{"/a.png": serve(picturetest.PNG(1, 200, 200))}
		_, open := numbered(routes, c.open, "/open%d", fixtures.File(prose), `<a href="%s">x</a>`)
		_, failing := numbered(routes, c.failed, "/failing%d", c.answer, `<a href="%s">x</a>`)
		routes["/"] = fixtures.File(`<img src=a.png>` + open + failing)
		got := audit(t, Folders{}, routes)
		got.wantHeadline(t, name, c.headline)
		if slices.ContainsFunc(got.Findings, func(f report.Finding) bool { return f.ID == "bot-refused" }) != c.isRefusal {
			t.Errorf("%s: %+v", name, got.Findings)
		}
	}
}

func TestPagesThatScriptsBuildAreNoGoodNews(t *testing.T) {
	const script, unseen = `<script src=app.js></script>`, "Not checked in full: scripts build 1 of 1 page"
	for name, c := range map[string]struct{ home, headline string }{
		"a shell":                {`<div id=root></div>` + script, unseen},
		"a logo and a spinner":   {`<header><img src=a.png></header><img src=b.png><div id=root></div>` + script, unseen},
		"text and an empty grid": {prose + `<div id=products></div>` + script, unseen},
		"text and a counter":     {prose + script, "No pictures were found"},
		"no script":              {prose + `<div class=clear></div>`, "No pictures were found"},
		"a gallery":              {`<img src=a.png><img src=b.png><div id=lightbox></div>` + script, "No sign that a picture"},
		"an article":             {prose + `<img src=a.png><div id=comments></div>` + script, "No sign that a picture"},
	} {
		audit(t, Folders{}, fixtures.Routes{
			"/": fixtures.File(c.home), "/a.png": serve(picturetest.PNG(1, 200, 200)), "/b.png": serve(picturetest.PNG(2, 200, 200)),
		}).wantHeadline(t, name, c.headline)
	}
}

func TestThePaidPartOfAFreeLibrary(t *testing.T) {
	site, _ := url.Parse("https://blue-kettle.example/")
	for _, c := range []struct {
		address, credit string
		want            report.Risk
	}{
		{"https://plus.unsplash.com/a", "", report.RiskHigh},
		{"https://blue-kettle.example/premium_photo-1700000000000-0a1b2c.jpg", "", report.RiskHigh},
		{"https://blue-kettle.example/a.jpg", "Photo on Unsplash+", report.RiskHigh},
		{"https://img.freepik.com/premium-photo/a.jpg", "", report.RiskHigh},
		{"https://images.unsplash.com/a", "Photo on Unsplash", report.RiskReview},
		{"https://img.freepik.com/free-photo/premium-tea.jpg", "", report.RiskReview},
		{"https://blue-kettle.example/premium_photo-frame.jpg", "", report.RiskLow},
	} {
		f := &file{credits: []report.Credit{{Field: "iptc.credit", Value: c.credit}}}
		f.url, _ = url.Parse(c.address)
		if risk, reasons := judge(site, Folders{}, []*file{f}); risk != c.want {
			t.Errorf("%s is %s: %q", c.address, risk, reasons)
		}
	}
}
