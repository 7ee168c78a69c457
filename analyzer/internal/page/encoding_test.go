package page

import (
	"errors"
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
