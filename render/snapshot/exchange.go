package snapshot

import "net/http"

// A Kind is what a request is for.
type Kind string

// The kinds of request that are sent.
const (
	// Document is a page to which the first one moved the tab.
	Document   Kind = "document"
	Frame      Kind = "frame"
	Script     Kind = "script"
	Stylesheet Kind = "stylesheet"
	Data       Kind = "data"
)

// An Exchange is a request that the page made, and what came of it.
// Images, fonts and the other requests that can carry no text are left out.
type Exchange struct {
	Kind   Kind
	Method string
	URL    string
	// Sent is the request's body.
	Sent []byte
	// Callers are the places in scripts that led to a request for data, the innermost first. They are set only on demand.
	Callers []Caller
	// Status is 0 when there was no response.
	Status int
	Header http.Header
	Body   []byte
	// Failure is empty if the page got the response.
	Failure Failure
	// Detail is what the caller's Transport or CheckRedirect said, if one of them is the cause.
	Detail string
}

// A Caller is a place in a script. Both numbers count from 1, the column in UTF-16 units.
type Caller struct {
	URL          string
	Line, Column int
}

// A Failure is why the page did not get a response.
type Failure string

// The failures.
const (
	TransportFailed Failure = "transport_failed"
	RedirectRefused Failure = "redirect_refused"
	NoAnswer        Failure = "no_answer"
	StillOpen       Failure = "still_open"
	TooLarge        Failure = "too_large"
	OverBudget      Failure = "over_budget"
	IsStream        Failure = "is_stream"
	ChangesData     Failure = "changes_data"
	NotAPage        Failure = "not_a_page"
)
