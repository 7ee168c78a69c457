package verify

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

var (
	requestLine = regexp.MustCompile(`^([A-Z]+)\s+(\S+)\s+HTTP/[\d.]+$`)
	headerLine  = regexp.MustCompile(`^(:?[\w.-]+)\s*:\s*(.*)$`)
)

// parseRequest reads headers as people paste them: with or without the request's first line,
// with HTTP/2's pseudo-headers, folded, indented, or marked with ">" by curl -v.
func parseRequest(text string) (*http.Request, error) {
	req := &http.Request{Header: http.Header{}}
	var last []string
	ended := false
	for number, raw := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		line := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(raw), ">"))
		first, header := requestLine.FindStringSubmatch(line), headerLine.FindStringSubmatch(line)
		switch {
		case line == "":
			ended = last != nil
		case first != nil && req.Method != "":
			return nil, fmt.Errorf("line %d begins a second request; give one at a time", number+1)
		case first != nil:
			req.Method, req.RequestURI = first[1], first[2]
		case header != nil:
			req.Header.Add(header[1], header[2])
			last = req.Header.Values(header[1])
		case last == nil || ended || strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "<"):
			// A title, the body, or the rest of what curl prints.
		case raw[0] == ' ' || raw[0] == '\t':
			last[len(last)-1] += " " + line
		default:
			return nil, fmt.Errorf("line %d is not 'Name: value'; if a long header was broken there, join it again", number+1)
		}
	}
	if last == nil {
		return nil, errors.New("no line is a header, 'Name: value'")
	}
	req.Host = req.Header.Get("Host")
	for name, field := range map[string]*string{
		":method": &req.Method, ":path": &req.RequestURI, ":authority": &req.Host, ":scheme": new(string),
	} {
		if value := req.Header.Get(name); value != "" {
			*field = value
		}
		req.Header.Del(name)
	}
	// Without a URL, only a signature that covers the path cannot be checked.
	req.URL, _ = url.ParseRequestURI(req.RequestURI)
	return req, nil
}
