package actions

import (
	"encoding/json/v2"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

func TestAnAnnotationIsOneEscapedLine(t *testing.T) {
	got := Annotation(Error, report.Source{File: "src/a,b:c.jsx", Line: 7}, "Gate failed", "50%\n::warning::x ##[error]")
	if want := "::error file=src/a%2Cb%3Ac.jsx,line=7,title=Gate failed::50%25 ::warning::x ## [error]\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTextNeverOpensACommand(t *testing.T) {
	for text, want := range map[string]string{
		"::error::x":           ": :error::x",
		"a\n \u00a0::stop::x":  "a\n \u00a0: :stop::x",
		"a\r::error::x":        "a\r: :error::x",
		"a ###[add-mask]b":     "a ### [add-mask]b",
		"std::vector at [::1]": "std::vector at [::1]",
	} {
		if got := string(Defuse([]byte(text))); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
	defused := DefuseJSON([]byte(`"##[error]"`))
	var value string
	err := json.Unmarshal(defused, &value)
	if err != nil || value != "##[error]" || strings.Contains(string(defused), "##[") {
		t.Errorf("%s reads as %q, %v", defused, value, err)
	}
}
