package images

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

const (
	maxSheets     = 300
	maxSheetBytes = 5_000_000
)

var (
	cssEscape = regexp.MustCompile(`(?is)\\(?:[0-9a-f]{1,6}\s?|.)`)
	noPicture = regexp.MustCompile(`(?i)\.(woff2?|ttf|otf|eot|htc|cur|css)($|[?#])`)
)

// readCSS returns the addresses that style rules name, as they are written.
func readCSS(text string) (pictures, imports []string) {
	lexer := css.NewLexer(parse.NewInputString(text))
	var atRule string
	// functions are those that are open, in lower case.
	var functions []string
	for {
		kind, token := lexer.Next()
		switch kind {
		case css.ErrorToken:
			return pictures, imports
		case css.AtKeywordToken:
			atRule = strings.ToLower(string(token))
		case css.SemicolonToken, css.LeftBraceToken, css.RightBraceToken:
			if atRule != "@font-face" || kind == css.RightBraceToken {
				atRule = ""
			}
		case css.FunctionToken, css.LeftParenthesisToken:
			functions = append(functions, strings.ToLower(string(token)))
		case css.RightParenthesisToken:
			functions = functions[:max(0, len(functions)-1)]
		case css.URLToken, css.StringToken:
			// image-set() is the one place where a picture needs no url().
			isAddress := kind == css.URLToken || len(functions) > 0 && strings.HasSuffix(functions[len(functions)-1], "image-set(")
			reference := valueOf(kind, string(token))
			if atRule == "@import" {
				imports = append(imports, reference)
			} else if isAddress && atRule == "" && reference != "" && !noPicture.MatchString(reference) {
				pictures = append(pictures, reference)
			}
		default:
		}
	}
}

// valueOf takes a string or a url() out of its marks.
func valueOf(kind css.TokenType, token string) string {
	if kind == css.URLToken {
		_, token, _ = strings.Cut(strings.TrimSuffix(token, ")"), "(")
		token = strings.TrimSpace(token)
	}
	if token != "" && (token[0] == '"' || token[0] == '\'') {
		token = strings.TrimSuffix(token[1:], token[:1])
	}
	return cssEscape.ReplaceAllStringFunc(token, unescapeCSS)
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
		a.gaps.add(1, message.New("images.gap-many-sheets", "stylesheets past the limit of {limit}").Int("limit", maxSheets))
		return &stylesheet{}
	}
	resp, err := a.Get(ctx, u, fetch.Request{Accept: "text/css,*/*;q=0.1", MaxBytes: maxSheetBytes, MaxRedirects: maxRedirects})
	if err != nil || resp.Status != http.StatusOK {
		a.gaps.add(1, message.New("images.gap-unread-sheets", "stylesheets that were not read"))
		return &stylesheet{}
	}
	if resp.Truncated {
		a.gaps.add(1, message.New("images.gap-long-sheets", "stylesheets of which only the first 5 MB were read"))
	}
	pictures, imports := readCSS(string(resp.Body))
	return &stylesheet{resolveAll(resp.URL, pictures), resolveAll(resp.URL, imports)}
}
