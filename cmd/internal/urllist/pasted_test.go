package urllist

import (
	"slices"
	"testing"
)

func TestAPastedListIsSplitInAnyScript(t *testing.T) {
	got := SplitPasted("a.test、b.test，「c.test」\u3000d.test؛ \"e.test\";\r\n")
	if want := []string{"a.test", "b.test", "c.test", "d.test", "e.test"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestPunctuationInAHost(t *testing.T) {
	for typed, isName := range map[string]bool{
		"a.test、b.test": false, "a.test・b.test": false, "a.test→b.test": false, "「a.test」": false,
		"コーヒー・豆.test": true, "col·legi.test": true, "пример.test": true, "例え。test": true, "my_shop.a-b.test": true,
		"http://[2001:db8::1]:8080": true, "a.test/港、船": true,
	} {
		if err := CheckHost(typed); (err == nil) != isName {
			t.Errorf("%s: %v", typed, err)
		}
	}
}
