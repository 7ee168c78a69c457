package accesslog

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json/jsontext"
	"errors"
	"hash/maphash"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// MaxLineBytes leaves room for Vercel's messages, of up to 256 KB.
const MaxLineBytes = 1 << 20

// A Line is a request, or else the Problem that it has.
type Line struct {
	Entry
	Problem error

	isEntry bool
	number  int
}

// Place is the likes of "line 4".
func (l Line) Place() message.Message {
	if l.isEntry {
		return message.New("verify.entry", "entry {n}").Int("n", l.number)
	}
	return message.New("verify.line", "line {n}").Int("n", l.number)
}

// A Reader reads the files of one log. It tells each line's format by itself.
type Reader struct {
	record  record
	cells   []string
	object  bytes.Buffer
	decoder jsontext.Decoder
	// nextObject is the rest of a line with several, as when batches were joined without a line break.
	nextObject []byte
	// header is the last in this file, and usual is for rows that have none.
	header, usual header
	// recent and older hold hashes of the last requests' ids.
	recent, older map[uint64]bool
	seed          maphash.Seed
}

// NewReader returns a Reader that has seen no request.
func NewReader() *Reader {
	return &Reader{
		record: make(record, known().slots), usual: usualHeader(),
		recent: map[uint64]bool{}, older: map[uint64]bool{}, seed: maphash.MakeSeed(),
	}
}

// Read gives take each line that is not blank or a header, until take returns false.
func (r *Reader) Read(file io.Reader, take func(Line) bool) error {
	const usualLine, enoughToTell = 64 << 10, 256
	unpacked, err := unpack(file)
	if err != nil {
		return err
	}
	r.header = nil
	text := bufio.NewReader(transform.NewReader(unpacked, unicode.BOMOverride(transform.Nop)))
	if start, _ := text.Peek(enoughToTell); documentStart.Match(start) {
		return r.readDocuments(text, take)
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, usualLine), MaxLineBytes)
	lines.Split(splitLines)
	for number := 1; lines.Scan(); number++ {
		for rest := lines.Bytes(); len(rest) > 0; rest = r.nextObject {
			r.nextObject = nil
			e, problem := r.parseLine(rest)
			if !errors.Is(problem, errNoContent) && !take(Line{Entry: e, Problem: problem, number: number}) {
				return nil
			}
		}
	}
	return lines.Err()
}

var (
	errNoContent = errors.New("it is blank or a header")
	errWideText  = message.New("verify.log-wide-text", "it is binary, or UTF-16 without a byte order mark; save it as UTF-8")
)

func (r *Reader) parseLine(raw []byte) (Entry, error) {
	// Files that were joined keep their byte order marks. Tabs stay, since a row's first or last cell may be empty.
	trimmed := unquoteCell(bytes.Trim(bytes.TrimPrefix(raw, []byte("\ufeff")), " "))
	switch {
	case len(bytes.TrimLeft(trimmed, separators+"\" \x1a")) == 0 || bytes.HasPrefix(bytes.TrimLeft(trimmed, `"`), []byte("#Version:")):
		return Entry{}, errNoContent
	case trimmed[0] == '{':
		return r.parseObject(trimmed)
	}
	line := string(trimmed)
	e, err := parseCombined(line)
	if !errors.Is(err, errNotCombined) {
		return e, err
	}
	// A container's name or a syslog header may stand before JSON too.
	object := strings.Index(line, `{"`)
	switch {
	case object > 0 && strings.HasSuffix(strings.TrimSpace(line), "}"):
		return r.parseObject(trimmed[object:])
	case r.readHeader(line):
		return e, errNoContent
	case r.header != nil:
		return r.parseRow(r.header, line)
	case strings.Count(line, "\t") >= len(r.usual)-1:
		return r.parseRow(r.usual, line)
	case strings.Contains(line, "\x00"):
		return e, errWideText
	}
	return e, err
}

// unquoteCell undoes what a spreadsheet does to a whole line that it holds in one cell.
func unquoteCell(line []byte) []byte {
	if len(line) < 2 || line[0] != '"' || line[len(line)-1] != '"' {
		return line
	}
	inner := line[1 : len(line)-1]
	if bytes.Count(inner, []byte(`"`)) != 2*bytes.Count(inner, []byte(`""`)) {
		return line
	}
	return bytes.ReplaceAll(inner, []byte(`""`), []byte(`"`))
}

// entry reads the record, and passes over a request that an earlier line has given.
func (r *Reader) entry() (Entry, error) {
	const remembered = 20_000
	e, id, err := r.record.entry()
	if err != nil || id == "" {
		return e, err
	}
	hash := maphash.String(r.seed, id)
	if r.recent[hash] || r.older[hash] {
		return e, ErrNoRequest
	}
	if len(r.recent) == remembered {
		r.older, r.recent = r.recent, r.older
		clear(r.recent)
	}
	r.recent[hash] = true
	return e, nil
}

// splitLines ends a line at LF, CR or both. It cuts up an overlong one, at which a scanner would give up.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, _ error) {
	final := atEOF || len(data) == MaxLineBytes
	switch end := lineEnd(data); {
	case end >= 0 && bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	case end >= 0 && (data[end] == '\n' || end+1 < len(data) || final):
		return end + 1, data[:end], nil
	case final && len(data) > 0:
		return len(data), data, nil
	}
	return 0, nil, nil
}

// lineEnd is bytes.IndexAny for CR and LF, and several times as fast.
func lineEnd(data []byte) int {
	line, _, found := bytes.Cut(data, []byte("\n"))
	if cr := bytes.IndexByte(line, '\r'); cr >= 0 || !found {
		return cr
	}
	return len(line)
}

// unpack goes by the content, since a browser unpacks a download and keeps its name.
func unpack(file io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(file, 64<<10)
	start, _ := buffered.Peek(4)
	for _, magic := range []string{"PK\x03\x04", "BZh", "\xfd7zX", "\x28\xb5\x2f\xfd"} {
		if bytes.HasPrefix(start, []byte(magic)) {
			return nil, message.New("verify.log-packed",
				"it is a workbook, or packed with zip, bzip2, xz or zstd: save it as text, or unpack it first")
		}
	}
	if !bytes.HasPrefix(start, []byte("\x1f\x8b")) {
		return buffered, nil
	}
	return gzip.NewReader(buffered)
}
