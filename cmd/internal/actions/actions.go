// Package actions writes GitHub Actions' workflow commands, and keeps other text from being taken for one.
package actions

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A Level is how grave an annotation is.
type Level string

// The levels.
const (
	Error   Level = "error"
	Warning Level = "warning"
)

var (
	messageEscapes  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotation returns the line that puts a message on the run, and on a line of the source if that is known.
func Annotation(level Level, source report.Source, title, message string) string {
	properties := "title=" + propertyEscapes.Replace(title)
	if source.File != "" {
		properties = fmt.Sprintf("file=%s,line=%d,%s", propertyEscapes.Replace(report.Printable(source.File)), source.Line, properties)
	}
	command := fmt.Sprintf("%s %s::%s\n", level, properties, messageEscapes.Replace(report.Printable(message)))
	return "::" + strings.ReplaceAll(command, oldOpening, "## [")
}

// The runner takes a line for a command if it begins with two colons, after any spaces, or has the older opening anywhere.
const oldOpening = "##["

var opening = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)((?:^|\r)[\s\p{Z}\p{C}]*:)(\p{C}*:)`) })

// Defuse puts a space into whatever would open a command.
func Defuse(text []byte) []byte {
	return bytes.ReplaceAll(opening().ReplaceAll(text, []byte("$1 $2")), []byte(oldOpening), []byte("## ["))
}

// DefuseJSON is [Defuse] for JSON, whose values it leaves as they are. No line of JSON begins with a colon.
func DefuseJSON(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte(oldOpening), []byte(`##\u005b`))
}
