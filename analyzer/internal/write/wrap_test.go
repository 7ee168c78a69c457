package write

import "testing"

func TestLinesBreakWhereReadersExpect(t *testing.T) {
	for text, want := range map[string]string{
		"see https://example.com/a/long/path now": "see\nhttps://example.com/a/long/path\nnow",
		"HTML にない文章です。":                           "HTML にない文\n章です。",
		"あいうえおかき。く":                               "あいうえおか\nき。く",
		"あいうえおか「きく」":                              "あいうえおか\n「きく」",
		"あいうえおJavaScriptです":                       "あいうえお\nJavaScriptです",
		"часть текста не видна":                   "часть текста\nне видна",
	} {
		if got := wrap(text, 14); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
