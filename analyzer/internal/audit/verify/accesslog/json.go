package accesslog

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"io"
	"regexp"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// lenient lets through what a visitor sent, which nginx copies byte for byte.
var lenient = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}

var errBrokenJSON = message.New("verify.log-broken-json", "its JSON is broken or cut short; nginx needs escape=json in its log_format")

// documentStart begins an array of objects, or an object that is spread over lines.
var documentStart = regexp.MustCompile(`^\s*(\[\s*[{\]]|\{[ \t]*[\r\n])`)

// parseObject reads the JSON object with which a line begins.
func (r *Reader) parseObject(line []byte) (Entry, error) {
	r.object = *bytes.NewBuffer(line)
	r.decoder.Reset(&r.object, lenient...)
	clear(r.record)
	if err := r.record.readValue(&r.decoder, &known().top); err != nil {
		return Entry{}, errBrokenJSON
	}
	if rest := bytes.TrimLeft(line[r.decoder.InputOffset():], ", \t"); bytes.HasPrefix(rest, []byte("{")) {
		r.nextObject = rest
	}
	return r.entry()
}

// readValue keeps the value that comes next as that of the field. Of an array, such as a header's values, it keeps the last.
func (r record) readValue(decoder *jsontext.Decoder, f *field) error {
	token, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	var text string
	switch token.Kind() {
	case '{':
		err = r.readMembers(decoder, f)
	case '[':
		text, err = lastString(decoder)
	case 'n':
	default:
		text = token.String()
	}
	if f.name != "" {
		r[f.slot] = value{text, true}
	}
	return err
}

func (r record) readMembers(decoder *jsontext.Decoder, parent *field) error {
	for decoder.PeekKind() != '}' {
		quoted, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		if member := parent.members[string(quoted[1:len(quoted)-1])]; member != nil {
			err = r.readValue(decoder, member)
		} else {
			_, err = decoder.ReadValue()
		}
		if err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}

func lastString(decoder *jsontext.Decoder) (last string, _ error) {
	for depth := decoder.StackDepth(); decoder.StackDepth() >= depth; {
		token, err := decoder.ReadToken()
		if err != nil {
			return "", err
		}
		if token.Kind() == '"' {
			last = token.String()
		}
	}
	return last, nil
}

// readDocuments reads arrays of objects, or objects alone, however they are spread over lines.
func (r *Reader) readDocuments(text io.Reader, take func(Line) bool) error {
	limited := &io.LimitedReader{R: text}
	decoder := jsontext.NewDecoder(limited, lenient...)
	for number := 1; ; {
		limited.N = MaxLineBytes
		var object jsontext.Value
		var err error
		if kind := decoder.PeekKind(); kind == ']' || kind == '[' && decoder.StackDepth() == 0 {
			_, err = decoder.ReadToken()
		} else {
			object, err = decoder.ReadValue()
		}
		switch {
		case err != nil && limited.N == 0:
			return message.New("verify.log-large-entry", "entry {n} is larger than 1 MiB").Int("n", number)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return message.New("verify.log-breaks-off", "its JSON breaks off at entry {n}").Int("n", number)
		case object == nil:
			continue
		}
		e, problem := r.parseObject(object)
		if !take(Line{Entry: e, Problem: problem, number: number, isEntry: true}) {
			return nil
		}
		number++
	}
}
