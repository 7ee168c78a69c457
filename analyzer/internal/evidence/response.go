package evidence

import (
	"net/http"
	"net/url"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/robots"
)

// A Response is where a GET ended.
type Response struct {
	URL       *url.URL
	Redirects []Redirect
	// Status is 0 when URL gave no response.
	Status    int
	Header    http.Header
	Body      []byte
	Truncated bool
	// NeedsCookies reports that the redirects went round in a circle until their cookies were sent back.
	NeedsCookies bool
}

// A Redirect is a response that led on to another URL.
type Redirect struct {
	URL    *url.URL
	Status int
	Header http.Header
}

// StatusText returns the status with its name.
func (r *Response) StatusText() string { return phrase.Status(r.Status) }

// Robots is what an origin answered when asked for its robots.txt.
type Robots struct {
	// File is nil if the answer closes the origin. A site without the file has one with no rules.
	*robots.File
	// Status is 0 if there was no answer.
	Status int
	// IsUnseen reports a recording without the file, so that its rules are not known.
	IsUnseen bool
	// Other is the response if it held no rules but an error or a web page, which may be a challenge.
	Other *Response
}
