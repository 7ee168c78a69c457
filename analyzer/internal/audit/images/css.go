package images

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
)

const (
	maxSheets     = 300
	maxSheetBytes = 5_000_000
)

const (
	cssString = `"((?:\\.|[^"\\])*)"?|'((?:\\.|[^'\\])*)'?`
	cssURL    = `url\(\s*(?:` + cssString + `|((?:\\[0-9a-f]{1,6}\s?|\\.|[^\s)])*))\s*\)?`
)

var (
	// cssToken matches comments, fonts and strings too, so that what is in them is passed over.
	// No token needs its closing mark, which keeps the time linear on a broken file.
	cssToken = regexp.MustCompile(`(?is)\\.|/\*.*?(?:\*/|$)|@font-face\s*\{[^}]*|@namespace[^;]*|(@import\s*)?(?:` + cssURL + `|` + cssString + `)`)
	// setOption ends a string in image-set(), the one place where a picture needs no url().
	setOption = regexp.MustCompile(`^\s*(\d[\d.]*(x|dppx)|type\()`)
	cssEscape = regexp.MustCompile(`(?is)\\(?:[0-9a-f]{1,6}\s?|.)`)
	noPicture = regexp.MustCompile(`(?i)\.(woff2?|ttf|otf|eot|htc|cur|css)($|[?#])`)
)

// readCSS returns the addresses that style rules name, as they are written.
func readCSS(css string) (pictures, imports []string) {
	for match := cssToken.FindStringSubmatchIndex(css); match != nil; match = cssToken.FindStringSubmatchIndex(css) {
		group := func(n int) string { return css[max(match[2*n], 0):max(match[2*n+1], 0)] }
		inURL, bare, rest := cmp.Or(group(2), group(3), group(4)), cmp.Or(group(5), group(6)), css[match[1]:]
		switch reference := cssEscape.ReplaceAllStringFunc(cmp.Or(inURL, bare), unescapeCSS); {
		case group(1) != "":
			imports = append(imports, reference)
		case inURL != "" && !noPicture.MatchString(reference), bare != "" && setOption.MatchString(rest):
			pictures = append(pictures, reference)
		}
		css = rest
	}
	return pictures, imports
}

func unescapeCSS(escape string) string {
	if code, err := strconv.ParseUint(strings.TrimSpace(escape[1:]), 16, 24); err == nil {
		return string(rune(code))
	}
	return escape[1:]
}

type stylesheet struct{ pictures, imports []*url.URL }

// collectSheet notes the pictures of a stylesheet and of those it imports. seen holds the sheets that the page has had.
func (a *auditor) collectSheet(ctx context.Context, u *url.URL, page string, seen map[string]bool) {
	key := weburl.WithoutFragment(u).String()
	if seen[key] {
		return
	}
	seen[key] = true
	if a.sheets[key] == nil {
		a.sheets[key] = a.readSheet(ctx, u)
	}
	for _, picture := range a.sheets[key].pictures {
		a.note(picture, page)
	}
	for _, imported := range a.sheets[key].imports {
		a.collectSheet(ctx, imported, page, seen)
	}
}

func (a *auditor) readSheet(ctx context.Context, u *url.URL) *stylesheet {
	if len(a.sheets) >= maxSheets {
		a.gaps[fmt.Sprintf("stylesheets past the limit of %d", maxSheets)]++
		return &stylesheet{}
	}
	resp, err := a.Get(ctx, u, fetch.Request{Accept: "text/css,*/*;q=0.1", MaxBytes: maxSheetBytes, MaxRedirects: maxRedirects})
	if err != nil || resp.Status != http.StatusOK {
		a.gaps["stylesheets that were not read"]++
		return &stylesheet{}
	}
	if resp.Truncated {
		a.gaps["stylesheets of which only the first 5 MB were read"]++
	}
	pictures, imports := readCSS(string(resp.Body))
	return &stylesheet{resolveAll(resp.URL, pictures), resolveAll(resp.URL, imports)}
}
