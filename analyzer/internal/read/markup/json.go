package markup

import (
	"encoding/json/jsontext"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// These bound the parser's stack and its memory. Values past them are passed over.
const (
	maxNesting = 10_000
	maxValues  = 250_000
)

type jsonKind int

const (
	jsonNull jsonKind = iota
	jsonScalar
	jsonArray
	jsonObject
)

// A jsonValue keeps its members in order, and numbers as they are written.
type jsonValue struct {
	kind jsonKind
	// key is the value's name in the object around it.
	key, text string
	members   []jsonValue
}

// list returns an array's elements, or else the value alone.
func (v jsonValue) list() []jsonValue {
	if v.kind == jsonArray {
		return v.members
	}
	return []jsonValue{v}
}

func (v jsonValue) get(key string) (member jsonValue, found bool) {
	for _, member := range v.members {
		if member.key == key {
			return member, true
		}
	}
	return jsonValue{}, false
}

// A slip is a place where a script departs from JSON.
type slip struct {
	kind    ProblemKind
	problem message.Message
	offset  int
}

// A parser reads JSON as sites write it. It repairs only what can have one meaning.
type parser struct {
	source string
	at     int
	// values holds those that stand complete before any fault.
	values []jsonValue
	// slips holds the first of each sort.
	slips             []slip
	count             int
	failed, truncated bool
}

func parse(source string) *parser {
	p := &parser{source: source}
	for p.skip(); p.at < len(p.source) && p.hasRoom(); p.skip() {
		if len(p.values) > 0 && strings.IndexByte(";,}]", p.peek()) >= 0 {
			p.repair(message.New("read.json.stray", "a stray '{sign}' follows the data").Text("sign", string(p.peek())), p.at)
			p.at++
			continue
		}
		start := p.at
		value := p.value(0)
		if p.failed {
			break
		}
		p.values = append(p.values, value)
		if len(p.values) == 2 {
			p.repair(message.New("read.json.several", "several values follow each other without an array around them"), start)
		}
	}
	return p
}

func (p *parser) repair(problem message.Message, offset int) {
	if !slices.ContainsFunc(p.slips, func(s slip) bool { return s.problem.ID == problem.ID }) {
		p.slips = append(p.slips, slip{Repaired, problem, offset})
	}
}

var endsEarly = message.New("read.json.ends", "the script ends before a quotation mark or bracket is closed")

// fail ends the parse. Repairs up to here are forgotten: most are echoes of the fault.
func (p *parser) fail(problem message.Message) {
	if p.failed {
		return
	}
	if p.at == len(p.source) {
		problem = endsEarly
	}
	p.slips, p.failed, p.at = []slip{{Unreadable, problem, p.at}}, true, len(p.source)
}

// peek returns 0 at the end.
func (p *parser) peek() byte {
	if p.at < len(p.source) {
		return p.source[p.at]
	}
	return 0
}

func (p *parser) take(b byte) bool {
	p.skip()
	if p.peek() != b {
		return false
	}
	p.at++
	return true
}

// asides are what sites put between tokens. One without a closer is only a marker.
var asides = [...]struct {
	opener, closer string
	problem        message.Message
}{
	{"//", "\n", message.New("read.json.comment", "JSON allows no comments")},
	{"/*", "*/", message.New("read.json.comment", "JSON allows no comments")},
	{"<!--", "-->", message.New("read.json.html-comment", "JSON allows no HTML comments")},
	{"-->", "", message.New("read.json.html-comment", "JSON allows no HTML comments")},
	{"<![CDATA[", "", message.New("read.json.cdata", "JSON allows no CDATA markers")},
	{"]]>", "", message.New("read.json.cdata", "JSON allows no CDATA markers")},
}

// skip passes over all that is not data.
func (p *parser) skip() {
	for p.at < len(p.source) {
		switch r, size := utf8.DecodeRuneInString(p.source[p.at:]); {
		case r == ' ' || r == '\n' || r == '\t' || r == '\r':
			p.at++
		case unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b':
			p.repair(message.New("read.json.invisible",
				"an invisible character, such as a byte order mark or a no-break space, stands outside a string"), p.at)
			p.at += size
		case !p.skipAside():
			return
		}
	}
}

func (p *parser) skipAside() bool {
	for _, aside := range asides {
		rest, found := strings.CutPrefix(p.source[p.at:], aside.opener)
		if !found {
			continue
		}
		p.repair(aside.problem, p.at)
		// An HTML comment may be wrapped around the data itself.
		if aside.opener != "<!--" || !strings.ContainsAny(clip(strings.TrimLeft(rest, " \t\r\n"), 1), "{[/<") {
			_, rest, _ = strings.Cut(rest, aside.closer)
		}
		p.at = len(p.source) - len(rest)
		return true
	}
	return false
}

func (p *parser) value(depth int) jsonValue {
	p.skip()
	switch {
	case p.peek() == '"':
		return jsonValue{kind: jsonScalar, text: p.quoted()}
	case p.peek() != '{' && p.peek() != '[':
		return p.literal()
	case depth == maxNesting:
		p.passOver()
		return jsonValue{}
	case p.take('['):
		return jsonValue{kind: jsonArray, members: p.members(']', func() jsonValue { return p.value(depth + 1) })}
	}
	p.at++
	return p.object(depth)
}

// hasRoom counts a value, and reports whether to keep it.
func (p *parser) hasRoom() bool {
	p.count++
	p.truncated = p.truncated || p.count > maxValues
	return p.count <= maxValues
}

func (p *parser) members(closer byte, next func() jsonValue) (members []jsonValue) {
	for read := 0; !p.failed; read++ {
		commas, last := 0, 0
		for ; p.take(','); commas++ {
			last = p.at - 1
		}
		closed, due := p.take(closer), min(read, 1)
		if closed {
			due = 0
		}
		switch {
		case commas > due:
			p.repair(message.New("read.json.comma", "there is a comma too many"), last)
		case commas < due:
			p.fail(message.New("read.json.no-comma", "a comma or '{sign}' is missing, or a quotation mark inside a string is not escaped").
				Text("sign", string(closer)))
		}
		if closed {
			break
		}
		if keep, member := p.hasRoom(), next(); keep {
			members = append(members, member)
		}
	}
	return members
}

// object lets the last of two equal keys win, as browsers do.
func (p *parser) object(depth int) jsonValue {
	last, count := map[string]int{}, 0
	members := p.members('}', func() jsonValue {
		start := p.at
		if p.peek() != '"' {
			p.fail(message.New("read.json.name", "a property's name must stand in straight double quotation marks"))
		}
		key := p.quoted()
		if !p.take(':') {
			p.fail(message.New("read.json.colon", "a colon is missing after a property's name"))
		}
		if _, repeated := last[key]; repeated {
			p.repair(message.New("read.json.twice", "a property is given twice in one object"), start)
		}
		last[key] = count
		count++
		value := p.value(depth + 1)
		value.key = key
		return value
	})
	kept := members[:0]
	for i, member := range members {
		if last[member.key] == i {
			kept = append(kept, member)
		}
	}
	return jsonValue{kind: jsonObject, members: kept}
}

func (p *parser) literal() jsonValue {
	rest := p.source[p.at:]
	word := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789+-.Eaeflnrstu"))]
	if !jsontext.Value(word).IsValid() {
		p.fail(message.New("read.json.value", "a value is missing, or is not in straight double quotation marks"))
		return jsonValue{}
	}
	p.at += len(word)
	if word == "null" {
		return jsonValue{}
	}
	return jsonValue{kind: jsonScalar, text: word}
}

// quoted reads the string that opens here.
func (p *parser) quoted() string {
	mended := []byte{'"'}
	for p.at++; p.at < len(p.source); p.at++ {
		switch b := p.source[p.at]; {
		case b == '"':
			p.at++
			// The only errors left are lone surrogates and bad UTF-8, which it replaces.
			text, _ := jsontext.AppendUnquote(nil, append(mended, b))
			return string(text)
		case b < ' ':
			p.repair(message.New("read.json.control", "a string holds a line break, a tab or another control character"), p.at)
			mended = append(mended, ' ')
		case b != '\\':
			mended = append(mended, b)
		case isEscape(p.source[p.at+1:]):
			p.at++
			mended = append(mended, b, p.source[p.at])
		default:
			p.repair(message.New("read.json.backslash", "a backslash starts no escape that JSON knows"), p.at)
		}
	}
	p.at = len(p.source)
	p.fail(endsEarly)
	return ""
}

func isEscape(rest string) bool {
	if len(rest) >= 5 && rest[0] == 'u' {
		return strings.Trim(rest[1:5], "0123456789abcdefABCDEF") == ""
	}
	return rest != "" && strings.IndexByte(`"\/bfnrt`, rest[0]) >= 0
}

// passOver skips the array or object that opens here, without recursion.
func (p *parser) passOver() {
	p.truncated = true
	for open := 0; p.at < len(p.source); {
		switch p.peek() {
		case '"':
			p.quoted()
			continue
		case '{', '[':
			open++
		case '}', ']':
			open--
		}
		p.at++
		if open == 0 {
			return
		}
	}
}
