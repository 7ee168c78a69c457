package message

import (
	"fmt"
	"time"
)

// InTemplate is for a template's function say, which takes an id, the English, and the arguments as names and values in turn.
// A template has no types, so neither do they.
func (p Printer) InTemplate(id, english string, pairs ...any) string {
	m := Message{ID: id, english: english}
	for ; len(pairs) >= 2; pairs = pairs[2:] {
		name := fmt.Sprint(pairs[0])
		switch value := pairs[1].(type) {
		case int:
			m = m.Int(name, value)
		case time.Time:
			m = m.Day(name, value)
		case Message:
			m = m.Part(name, value)
		default:
			m = m.Text(name, fmt.Sprint(value))
		}
	}
	return p.Say(m)
}
