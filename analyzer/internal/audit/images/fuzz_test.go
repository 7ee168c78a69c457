package images

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzReadSrcset(f *testing.F) {
	for _, seed := range []string{"a.png 1x, b,1.png 2x", " a,, b 100w,c", ",", "data:image/gif;base64,R0lG 1w"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, srcset string) {
		references := readSrcset(srcset)
		for _, reference := range references {
			if reference == "" || reference != strings.Trim(reference, ",") || strings.ContainsAny(reference, " \t\n") || !strings.Contains(srcset, reference) {
				t.Errorf("%q is no address in it", reference)
			}
		}
		if again := readSrcset(strings.Join(references, " 2x,")); !slices.Equal(again, references) {
			t.Errorf("%q, written out again, gave %q", references, again)
		}
	})
}

func FuzzReadCSS(f *testing.F) {
	for _, seed := range []string{`@import "a.css"; p { background: url( 'b.png' ) }`, `/* url(a) */ url(\2f b\))`, `image-set("a" 1x) @font-face { src: url(b`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, css string) {
		pictures, imports := readCSS(css)
		for _, reference := range slices.Concat(pictures, imports) {
			if !strings.Contains(css, `\`) && !strings.Contains(css, reference) {
				t.Errorf("%q is not in it", reference)
			}
		}
		if pictures, imports := readCSS("/* " + strings.ReplaceAll(css, "*/", "* /") + " */url(a)"); fmt.Sprint(pictures, imports) != "[a] []" {
			t.Errorf("in a comment it gave %q and %q", pictures, imports)
		}

		if css == "" || !utf8.ValidString(css) || noPicture.MatchString(css) {
			return
		}
		var escaped strings.Builder
		for _, r := range css {
			fmt.Fprintf(&escaped, `\%x `, r)
		}
		if pictures, _ := readCSS("url(" + escaped.String() + ")"); !slices.Equal(pictures, []string{css}) {
			t.Errorf("as an escaped address it gave %q", pictures)
		}
	})
}
