package page

import (
	"errors"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func TestEncodingsThatBrowsersDoNotReadAreNamed(t *testing.T) {
	for saved, want := range map[encoding.Encoding]error{
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM):    nil,
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM): errWideEncoding,
		unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM):    errWideEncoding,
		utf32.UTF32(utf32.LittleEndian, utf32.UseBOM):          errWideEncoding,
		utf32.UTF32(utf32.BigEndian, utf32.UseBOM):             errWideEncoding,
	} {
		body, _ := saved.NewEncoder().Bytes([]byte("<p>Паром отходит от северного причала каждый час</p>"))
		if _, err := parse(t, body, "text/html"); !errors.Is(err, want) {
			t.Errorf("%v gave %v, want %v", saved, err, want)
		}
	}
}

func TestTheDeclaredEncodingIsFoundWhereBrowsersFindIt(t *testing.T) {
	filler := "<script>/*" + strings.Repeat(" ", 2000) + "*/</script>"
	for _, test := range []struct{ name, contentType, body, want string }{
		{"nothing", "text/html", "<p>Tea", ""},
		{"a late meta", "text/html", filler + `<meta charset="Shift_JIS">`, "shift_jis"},
		{"a meta in the body", "", `<body><p>Tea<META HTTP-EQUIV=Content-Type CONTENT="text/html; charset=koi8-r">`, "koi8-r"},
		{"the header first", "text/html; charset=euc-jp", `<meta charset="utf-8">`, "euc-jp"},
		{"a byte order mark before that", "text/html; charset=euc-jp", "\ufeff<p>", "utf-8"},
		{"the first that is known", "text/html; charset=none", `<meta charset="bogus"><meta charset="latin1">`, "windows-1252"},
		{"UTF-16 that is not", "", `<meta charset="utf-16">`, "utf-8"},
		{"XML", "application/xhtml+xml", `<?xml version="1.0" encoding="ISO-8859-2"?><html/>`, "iso-8859-2"},
		{"a comment", "", `<!-- <meta charset="koi8-r"> -->`, ""},
		{"a script", "", `<script>write('<meta charset="koi8-r">')</script>`, ""},
		{"a description", "", `<meta name="description" content="Use charset=koi8-r">`, ""},
	} {
		if got := DeclaredEncoding([]byte(test.body), test.contentType); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestGarblingMayHideFacts(t *testing.T) {
	prose := strings.Repeat("We ship every kettle within two days. ", 10)
	for body, want := range map[string]bool{
		prose + "Café, 送料":                           false,
		prose + "\xa9 Kettles":                       false,
		prose + "\xa35":                              true,
		"\x91\x97\x97\xbf\x91\x53\x8d\x91":           true,
		`<meta charset="latin1">送料は全国一律です`:           true,
		`<meta charset="latin1">Caf` + "\xe9, \xa35": false,
	} {
		document, err := ReadServed(t.Context(), []byte(body), "text/html", &url.URL{})
		if err != nil {
			t.Fatal(err)
		}
		if got := document.Garbling().MayHideFacts(); got != want {
			t.Errorf("%q: got %v", strings.TrimPrefix(body, prose), got)
		}
	}
}
