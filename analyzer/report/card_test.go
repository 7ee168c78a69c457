package report

import (
	"strings"
	"testing"
)

func inFormat(t *testing.T, format Format, document Document) string {
	t.Helper()
	var out strings.Builder
	if err := format.Write(&out, document); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestACardThatEndedEarlyDoesNotCallTheSiteDown(t *testing.T) {
	up := &Card{Outcome: Analyzed, Reachable: true}
	cut := &Card{Outcome: Unreachable, Reason: "out of time", Incomplete: true}
	if diff, _ := Compare(up, cut); diff.Regression {
		t.Errorf("%+v", diff.Worse)
	}
	if sheet := inFormat(t, CSV, cut); !strings.Contains(sheet, "Reachable,unknown") || !strings.Contains(sheet, "Out of time") {
		t.Error(sheet)
	}
	if text := inFormat(t, Text, up); !strings.Contains(text, "took 0.1 s") {
		t.Error(text)
	}
}

func TestPicturesAreNamedInTheirOwnLetters(t *testing.T) {
	r := &Images{URL: "https://site.example/", Outcome: Analyzed}
	r.Images = []Image{{URL: "https://site.example/%D1%8F%1B.jpg", Risk: RiskHigh, Pages: []string{"https://site.example/%FF"}}}
	for _, format := range []Format{Text, Markdown, HTML} {
		if text := inFormat(t, format, r); !strings.Contains(text, "/я\ufffd.jpg") || !strings.Contains(text, "on /%FF") {
			t.Error(text)
		}
	}
}
