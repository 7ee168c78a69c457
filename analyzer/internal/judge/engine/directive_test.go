package engine

import (
	"slices"
	"testing"
)

func FuzzDirectives(f *testing.F) {
	f.Add("googlebot : NONE, max-snippet: 20; unavailable_after: 25 Jun 2030 15:00:00 PST")
	f.Add("*:noarchive nosnippet,,bingbot:nocache")
	f.Fuzz(func(t *testing.T, list string) {
		alone := parseDirectives("", list, "")
		for _, d := range alone {
			if d.Agent != "" && !agentName.MatchString(d.Agent) {
				t.Errorf("%+v addresses no crawler's name", d)
			}
		}
		want := append([]Directive{{Name: "noindex"}}, alone...)
		if got := parseDirectives("", "NoIndex,"+list, ""); !slices.Equal(got, want) {
			t.Errorf("after noindex it reads as %+v, want %+v", got, want)
		}
	})
}
