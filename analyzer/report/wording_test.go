package report

import (
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

func TestAnAddressIsShownInItsOwnLetters(t *testing.T) {
	for address, want := range map[string]string{
		"/%E4%BC%9A%E7%A4%BE/a%20b?q=%2F": "/会社/a%20b?q=%2F",
		"/%89%EF":                         "/%89%EF",
		"/%E2%80%AEevil":                  "/%E2%80%AEevil",
		"100% cotton":                     "100% cotton",
	} {
		if got := legible(address); got != want {
			t.Errorf("%s is shown as %s", address, got)
		}
	}
}

func TestAHostThatIsDownIsNotBlamedOnRobots(t *testing.T) {
	for status, want := range map[int]string{0: "could not be reached", 503: "is down", 429: "robots.txt could not be read"} {
		if got := written(t, Text, &Page{Outcome: RobotsUnavailable, Robots: Robots{Status: status}}); !strings.Contains(got, want) {
			t.Errorf("with status %d:\n%s", status, got)
		}
	}
}

func TestADiffSaysThatAReportWithoutMessagesStaysInEnglish(t *testing.T) {
	worded := &Page{Outcome: Analyzed, Messages: message.Messages{}}
	for older, wantsNote := range map[*Page]bool{{Outcome: Analyzed}: true, worded: false} {
		diff, _ := Compare(older, worded)
		var out strings.Builder
		err := Markdown.WriteFor(Reader{Language: message.Italian}, &out, diff)
		if err != nil || strings.Contains(out.String(), "resta in inglese") != wantsNote {
			t.Errorf("with the messages %v (%v):\n%s", older.Messages, err, &out)
		}
	}
}

func TestADiffWordsTheSentencesOfBothReports(t *testing.T) {
	with := func(id string, title message.Message) *Page {
		return &Page{
			Outcome: Analyzed, Render: Render{Status: Complete}, Findings: []Finding{{ID: id, Severity: Warning, Title: title.String()}},
			Messages: message.Messages{title.String(): title},
		}
	}
	diff, _ := Compare(with("noindex", titleField), with("noarchive", pricesField))
	var out strings.Builder
	err := Text.WriteFor(Reader{Language: message.Russian}, &out, diff)
	if got := out.String(); err != nil || !strings.Contains(got, "Исправлено: Заголовок") || !strings.Contains(got, "Новое (важно): Цены") {
		t.Errorf("%v:\n%s", err, got)
	}
	if diff.Worse[0].Text != "New (warning): Prices" || diff.Messages[diff.Worse[0].Text].ID != "diff.new" {
		t.Errorf("%+v has the messages %v", diff.Worse, diff.Messages)
	}
}

func TestAnswersAreGreenOnlyIfAllAreFound(t *testing.T) {
	for status, want := range map[AnswerStatus]write.Tone{Found: "", Weak: write.Info, NoMatch: write.Info} {
		answers := &Answers{Outcome: Analyzed, Questions: []Answer{{Status: status, Passages: []FoundPassage{{}}}}}
		if got := answers.outline(message.Printer{}).Tone; got != want {
			t.Errorf("%s: the tone is %q", status, got)
		}
	}
}
