package accesslog

import (
	_ "embed" // for the formats
	"encoding/json/v2"
	"regexp"
	"strings"
	"sync"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

//go:embed formats.json
var formatsJSON []byte

// A Format is how one server or CDN names the parts of a request, in JSON or in a table's header.
type Format struct {
	Name string `json:"name"`
	// IsCDN reports that the log is written where visitors first arrive.
	IsCDN bool `json:"is_cdn"`
	// IsURLEncoded reports that each value has been percent-encoded once more.
	IsURLEncoded bool   `json:"is_url_encoded"`
	Source       string `json:"source"`
	Fields       struct {
		Address      names `json:"address"`
		Time         names `json:"time"`
		Target       names `json:"target"`
		Status       names `json:"status"`
		UserAgent    names `json:"user_agent"`
		Date         names `json:"date"`
		Query        names `json:"query"`
		Method       names `json:"method"`
		Host         names `json:"host"`
		ForwardedFor names `json:"forwarded_for"`
		// RequestID is for a log that gives one request several lines.
		RequestID names `json:"request_id"`
	} `json:"fields"`
	// Columns are the first of a tab-separated row that has lost its header, as to grep.
	Columns       []string   `json:"columns"`
	NoRequest     conditions `json:"no_request"`
	AnsweredByCDN conditions `json:"answered_by_cdn"`
}

// required returns the parts without which a line says nothing of a crawler's visit.
func (f *Format) required() [5]names {
	return [...]names{f.Fields.Address, f.Fields.Time, f.Fields.Target, f.Fields.Status, f.Fields.UserAgent}
}

var requiredParts = [5]message.Message{
	message.New("verify.part-address", "the visitor's address"),
	message.New("verify.part-time", "the time"),
	message.New("verify.part-path", "the path"),
	message.New("verify.part-status", "the status"),
	message.New("verify.part-agent", "the user agent"),
}

// names are the fields that may hold one part of a request, the best first.
type names []*field

// A field is a name that some format uses. A dot in the name leads into a nested object.
type field struct {
	name string
	// slot is its place in a record.
	slot int
	// members are the fields within it, by the last part of their names.
	members map[string]*field
}

// A condition holds if every field of When matches its pattern, and none of Unless does. A field that is absent matches nothing.
type condition struct{ When, Unless []test }

type conditions []condition

type test struct {
	field   *field
	pattern *regexp.Regexp
}

// A catalogue is the formats, with each field that they name.
type catalogue struct {
	formats []*Format
	// fields is by whole name. top holds the outermost.
	fields map[string]*field
	top    field
	slots  int
}

var known = sync.OnceValue(func() *catalogue {
	c := &catalogue{fields: map[string]*field{}, top: field{members: map[string]*field{}}}
	readNames := json.UnmarshalFunc(func(data []byte, into *names) error {
		var texts []string
		err := json.Unmarshal(data, &texts)
		for _, name := range texts {
			*into = append(*into, c.define(name))
		}
		return err
	})
	readTests := json.UnmarshalFunc(func(data []byte, into *[]test) error {
		var patterns map[string]*regexp.Regexp
		err := json.Unmarshal(data, &patterns)
		for name, pattern := range patterns {
			*into = append(*into, test{c.define(name), pattern})
		}
		return err
	})
	err := json.Unmarshal(formatsJSON, &c.formats, json.RejectUnknownMembers(true), json.MatchCaseInsensitiveNames(true),
		json.WithUnmarshalers(json.JoinUnmarshalers(readNames, readTests)))
	if err != nil {
		panic(err)
	}
	return c
})

func (c *catalogue) define(name string) *field {
	if f := c.fields[name]; f != nil {
		return f
	}
	f := &field{name: name, slot: c.slots, members: map[string]*field{}}
	c.fields[name] = f
	c.slots++
	// Some tools flatten nested objects, and keep the dots.
	c.top.members[name] = f
	if parent, member, isNested := strings.CutLast(name, "."); isNested {
		c.define(parent).members[member] = f
	}
	return f
}
