package message

import (
	"encoding/json/v2"
	"testing"
	"time"
)

func TestAStoredMessageIsWordedInEachLanguage(t *testing.T) {
	day := time.Date(2026, time.March, 5, 0, 0, 0, 0, time.UTC)
	m := Clauses(And(Each([]string{"A", "{b}", "C"})...), Message{}, New("word.verbatim", "{text}").Day("text", day), New("word.verbatim", "{text}").Number("text", 2.5))
	book := &Book{}
	report := struct{ Reasons []string }{[]string{book.Say(m), "a page's own words"}}
	book.Say(Commas(Each([]string{"not", "used"})...))
	var stored Messages
	text, err := json.Marshal(UsedIn(book, &report))
	if err != nil || json.Unmarshal(text, &stored) != nil || len(stored) != 1 {
		t.Fatalf("stored %s (%v)", text, err)
	}
	for language, want := range map[Language]string{
		English: "A, {b} and C; 5 March 2026; 2.5", Italian: "A, {b} e C; 5 marzo 2026; 2,5",
		Japanese: "A、{b}、C。2026年3月5日。2.5", Russian: "A, {b} и C; 5 марта 2026 г.; 2,5",
	} {
		if got := (Printer{Language: language, Stored: stored}).Of(report.Reasons[0]); got != want {
			t.Errorf("%s: %q, want %q", language, got, want)
		}
	}
	fromLaterVersion := Messages{"New words": {ID: "word.not-yet-known"}}
	if got := (Printer{Language: Japanese, Stored: fromLaterVersion}).Of("New words"); got != "New words" {
		t.Errorf("an unknown message is worded as %q", got)
	}
}

func TestPluralsFollowTheLanguage(t *testing.T) {
	for n, want := range map[int]string{1: "1 страница", 2: "2 страницы", 5: "5 страниц", 11: "11 страниц", 21: "21 страница"} {
		if got := (Printer{Language: Russian}).Say(New("test.pages", "{n|# страница|# страницы|# страниц}").Int("n", n)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
