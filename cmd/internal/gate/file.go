package gate

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/files"
)

// A Mistake is a fault in a gates file.
type Mistake struct {
	Place report.Source
	Text  string
}

func (m Mistake) Error() string {
	return fmt.Sprintf("%s, line %d: %s", m.Place.File, m.Place.Line, m.Text)
}

// A fileReader goes by the TOML parser's nodes, since decoding into a struct would lose the line of each value.
type fileReader struct {
	unstable.Parser
	name  string
	gates []Gate
	// header is the line on which the last gate begins, and keys are those that it has so far.
	header report.Source
	keys   []string
	// counted is how much of the text lies before the node that was last asked about, and line is that node's.
	counted, line int
}

// Read reads the gates file at a path, which messages call by the name.
func Read(path, name string) ([]Gate, error) {
	text, err := files.ReadSettings(path)
	if err != nil {
		return nil, fmt.Errorf("the gates file: %w", err)
	}
	return Parse(name, []byte(strings.Join(files.Lines(text), "\n")))
}

// Parse reads the text of a gates file. A fault on one of its lines is a [Mistake].
func Parse(name string, text []byte) ([]Gate, error) {
	r := &fileReader{name: name, line: 1}
	r.Reset(text)
	for r.NextExpression() {
		if err := r.read(r.Expression()); err != nil {
			return nil, err
		}
	}
	if fault, isSyntax := errors.AsType[*unstable.ParserError](r.Error()); isSyntax {
		return nil, r.syntaxMistake(fault)
	}
	if len(r.gates) == 0 {
		return nil, fmt.Errorf("%s has no gate; each begins with the line [[gate]]", name)
	}
	return r.gates, r.endGate()
}

func (r *fileReader) syntaxMistake(fault *unstable.ParserError) error {
	at := len(r.Data())
	if len(fault.Highlight) > 0 {
		at = int(r.Range(fault.Highlight).Offset)
	}
	if !utf8.Valid(r.Data()) {
		return Mistake{r.placeAt(at), "the file is not in UTF-8; save it as that"}
	}
	return Mistake{r.placeAt(at), "this is not TOML (" + fault.Message + `); a setting looks like require = ["google"]`}
}

// placeAt counts on from the last offset, so that a long file takes linear time.
func (r *fileReader) placeAt(offset int) report.Source {
	if offset < r.counted {
		r.counted, r.line = 0, 1
	}
	r.line += strings.Count(string(r.Data()[r.counted:offset]), "\n")
	r.counted = offset
	return report.Source{File: r.name, Line: r.line}
}

func (r *fileReader) read(expression *unstable.Node) error {
	var parts []string
	var place report.Source
	for key := expression.Key(); key.Next(); {
		parts, place = append(parts, string(key.Node().Data)), r.placeAt(int(key.Node().Raw.Offset))
	}
	key := strings.Join(parts, ".")
	switch {
	case expression.Kind == unstable.ArrayTable && key == "gate":
		err := r.endGate()
		r.gates, r.header, r.keys = append(r.gates, Gate{}), place, nil
		return err
	case expression.Kind != unstable.KeyValue:
		return Mistake{place, fmt.Sprintf("the heading %q must be [[gate]], in double brackets", key)}
	case len(r.gates) == 0:
		return Mistake{place, fmt.Sprintf("%q must stand below a line [[gate]]", key)}
	case slices.Contains(r.keys, key):
		return Mistake{place, key + " is given twice; a new gate begins with [[gate]]"}
	}
	r.keys = append(r.keys, key)
	return r.set(&r.gates[len(r.gates)-1], setting{key, place, expression.Value()})
}

func (r *fileReader) endGate() error {
	if len(r.gates) > 0 && !slices.ContainsFunc(r.keys, func(key string) bool { return key != "paths" }) {
		return Mistake{r.header, "this gate sets nothing"}
	}
	return nil
}

type setting struct {
	key   string
	place report.Source
	value *unstable.Node
}

func (s setting) mustBe(what string) error { return Mistake{s.place, s.key + " must be " + what} }

func (r *fileReader) set(g *Gate, s setting) (err error) {
	switch s.key {
	case "paths":
		g.patterns, err = r.patterns(s)
	case "fail_under":
		g.FailUnder, err = s.score()
	case "allow_partial":
		if s.value.Kind != unstable.Bool {
			return s.mustBe("true or false, without quotation marks")
		}
		g.AllowPartial = new(string(s.value.Data) == "true")
	case "fail_on":
		g.FailOn, err = s.severity()
	case "require":
		g.Require, err = r.list(s, `["google"]`, among("engines", analyzer.EngineIDs()))
	case "ignore":
		g.Ignore, err = r.list(s, `["noindex"]`, among("findings", analyzer.CrawlFindingIDs()))
	case "expect":
		g.Expect, err = r.list(s, `["Free delivery"]`, faultOfText)
	default:
		const keys = "paths, fail_under, allow_partial, require, fail_on, ignore and expect"
		return Mistake{s.place, fmt.Sprintf("%q is not a setting; a gate has %s", s.key, keys)}
	}
	return err
}

func (s setting) score() (*int, error) {
	score, err := strconv.ParseInt(string(s.value.Data), 0, 0)
	switch {
	case s.value.Kind != unstable.Integer || err != nil || score < 0 || score > 100:
		return nil, s.mustBe("a whole number from 0 to 100, without quotation marks")
	case score == 0:
		return noMinimum, nil
	}
	return new(int(score)), nil
}

func (s setting) severity() (*report.Severity, error) {
	severity := report.Severity(strings.ToLower(string(s.value.Data)))
	switch {
	case s.value.Kind != unstable.String:
	case severity == *noSeverity:
		return noSeverity, nil
	case slices.Contains([]report.Severity{report.Critical, report.Warning, report.Info}, severity):
		return &severity, nil
	}
	return nil, s.mustBe(`"critical", "warning", "info" or "none"`)
}

// list is never nil, since an empty list turns a setting off. check says what is wrong with an item, or returns "".
func (r *fileReader) list(s setting, example string, check func(item string, place report.Source) string) ([]string, error) {
	wrongType := s.mustBe("a list of texts, such as " + example)
	if s.value.Kind != unstable.Array {
		return nil, wrongType
	}
	items := []string{}
	for children := s.value.Children(); children.Next(); {
		child := children.Node()
		if child.Kind != unstable.String {
			return nil, wrongType
		}
		item, place := string(child.Data), r.placeAt(int(child.Raw.Offset))
		if fault := check(item, place); fault != "" {
			return nil, Mistake{place, fmt.Sprintf("%q in %s %s", item, s.key, fault)}
		}
		items = append(items, item)
	}
	return items, nil
}

func among(what string, ids []string) func(string, report.Source) string {
	return func(item string, _ report.Source) string {
		if Names(ids, item) {
			return ""
		}
		return "is none of the " + what + ": " + strings.Join(ids, ", ")
	}
}

func faultOfText(text string, _ report.Source) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
		return "has no letter or digit to look for"
	}
	return ""
}

func (r *fileReader) patterns(s setting) (patterns []pattern, err error) {
	_, err = r.list(s, `["/docs/"]`, func(text string, place report.Source) string {
		patterns = append(patterns, pattern{text, place, analyzer.PathPattern(text)})
		return faultOfPattern(text)
	})
	if err == nil && len(patterns) == 0 {
		err = Mistake{s.place, "paths is empty; leave it out for a gate on every page"}
	}
	return patterns, err
}

func faultOfPattern(text string) string {
	switch {
	case !strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "*"):
		return "must begin with / or *: it is a path without the host, as in robots.txt"
	case strings.Contains(strings.TrimSuffix(text, "$"), "$"):
		return "can have $ only at its end"
	case strings.Contains(text, "#"):
		return "has a #, which is in no page's path"
	case text != strings.TrimSpace(text):
		return "ends in a space"
	}
	return ""
}
