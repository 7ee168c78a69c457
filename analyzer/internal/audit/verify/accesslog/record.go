package accesslog

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A record holds the known fields of one JSON object or one row, by their slots.
type record []value

type value struct {
	text      string
	isPresent bool
}

// text returns the first of the fields that is not blank.
func (r record) text(fields names) string {
	for _, f := range fields {
		if text := r[f.slot].text; text != "" && text != "-" {
			return text
		}
	}
	return ""
}

func (r record) has(fields names) bool {
	return slices.ContainsFunc(fields, func(f *field) bool { return r[f.slot].isPresent })
}

func (r record) passes(t test) bool {
	return r[t.field.slot].isPresent && t.pattern.MatchString(r[t.field.slot].text)
}

func (r record) meets(anyOf conditions) bool {
	return slices.ContainsFunc(anyOf, func(c condition) bool {
		isPossible := !slices.ContainsFunc(c.When, func(t test) bool { return !r[t.field.slot].isPresent })
		return isPossible && !slices.ContainsFunc(c.Unless, r.passes) && !slices.ContainsFunc(c.When, func(t test) bool { return !r.passes(t) })
	})
}

// closestFormat returns the format of which the record has the most required parts, and how many those are.
func (r record) closestFormat() (closest *Format, most int) {
	for _, format := range known().formats {
		found := 0
		for _, fields := range format.required() {
			if r.has(fields) {
				found++
			}
		}
		// The last format is the one whose names people choose, and so the one to aim for if none is near.
		if found > most || most <= 1 && found == most {
			closest, most = format, found
		}
		if most == len(requiredParts) {
			break
		}
	}
	return closest, most
}

// whatIsLacking names each missing part, with the field that the format has for it.
func (r record) whatIsLacking(format *Format) error {
	var lacking []message.Message
	for i, fields := range format.required() {
		if !r.has(fields) {
			lacking = append(lacking,
				message.New("verify.part-field", "{part} ({field})").Part("part", requiredParts[i]).Text("field", fields[0].name))
		}
	}
	return message.New("verify.log-lacks", "it lacks {parts}, going by the names in a log of {format}").
		Part("parts", message.Commas(lacking...)).Text("format", format.Name)
}

// entry also returns the request's id, if the format repeats requests.
func (r record) entry() (_ Entry, id string, _ error) {
	format, found := r.closestFormat()
	if found < len(requiredParts) {
		if slices.ContainsFunc(known().formats, func(f *Format) bool { return r.meets(f.NoRequest) }) {
			return Entry{}, "", ErrNoRequest
		}
		return Entry{}, "", r.whatIsLacking(format)
	}
	if r.meets(format.NoRequest) {
		return Entry{}, "", ErrNoRequest
	}
	fields := &format.Fields
	e := Entry{
		Format: format, Forwarded: r.text(fields.ForwardedFor), Host: r.text(fields.Host), UserAgent: r.text(fields.UserAgent),
		IsAnsweredByCDN: r.meets(format.AnsweredByCDN),
	}
	e.Method, e.Target = r.request(format)
	if format.IsURLEncoded {
		e.Target, e.Forwarded, e.UserAgent = strings.ReplaceAll(e.Target, "%25", "%"), unescape(e.Forwarded), unescape(e.UserAgent)
	}
	var ok bool
	e.Addr, ok = ParseAddress(r.text(fields.Address))
	if !ok {
		return e, "", errNoAddress
	}
	e.Status, ok = parseStatus(r.text(fields.Status))
	if !ok {
		return e, "", message.New("verify.log-bad-status", "its status, {status}, is not one of HTTP's").
			Text("status", fmt.Sprintf("%.20q", r.text(fields.Status)))
	}
	when := r.text(fields.Time)
	if date := r.text(fields.Date); date != "" && strings.Contains(when, ":") {
		when = date + " " + when
	}
	var err error
	e.At, err = parseTime(when)
	return e, r.text(fields.RequestID), err
}

// request takes a path, a path and a query apart, or a request's whole first line.
func (r record) request(format *Format) (method, target string) {
	target = r.text(format.Fields.Target)
	if !strings.HasPrefix(target, "/") && strings.Contains(target, " ") {
		method, target = splitRequest(target)
	}
	if query := r.text(format.Fields.Query); query != "" && !strings.Contains(target, "?") {
		target += "?" + strings.TrimPrefix(query, "?")
	}
	return cmp.Or(r.text(format.Fields.Method), method), target
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return strings.ReplaceAll(text, "%20", " ")
}
