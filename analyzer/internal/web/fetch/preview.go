package fetch

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/robots"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A Preview answers for a production site, as if it stood there. Nothing is sent to production's origin.
type Preview struct {
	// At is the preview's page, and Of the address that it will have.
	At, Of *url.URL
	// The paths of the two differ in how they begin.
	atBase, ofBase string
	// ownAddress matches the preview's address in a text, also with JSON's escapes.
	ownAddress *regexp.Regexp

	hadNoindex, hadDisallow atomic.Bool
	// homeIsOpen reports that the home page has no noindex header. It is known once checkHome is done.
	checkHome  sync.Once
	homeIsOpen bool
}

// NewPreview puts the page at the address. An origin alone keeps the page's path.
func NewPreview(page, address *url.URL) *Preview {
	of := *address
	if of.Path == "/" && of.RawQuery == "" {
		of.Path, of.RawPath, of.RawQuery, of.Fragment = page.Path, page.RawPath, page.RawQuery, page.Fragment
	}
	atBase, ofBase := path.Clean(page.Path), path.Clean(of.Path)
	for atBase != "/" && path.Base(atBase) == path.Base(ofBase) {
		atBase, ofBase = path.Dir(atBase), path.Dir(ofBase)
	}
	p := &Preview{At: page, Of: &of, atBase: strings.TrimSuffix(atBase, "/"), ofBase: strings.TrimSuffix(ofBase, "/")}
	p.ownAddress = regexp.MustCompile(`https?:(\\*/)\\*/` + regexp.QuoteMeta(page.Host) + `([^\w.:-]|$)`)
	return p
}

// PassedOver says what the preview's host has added so far, and was not judged.
func (p *Preview) PassedOver() (rules []message.Message) {
	if p.hadNoindex.Load() {
		rules = append(rules, phrase.Quoted("X-Robots-Tag: noindex"))
	}
	if p.hadDisallow.Load() {
		rules = append(rules, message.New("read.preview-disallow", "“Disallow: / in robots.txt”"))
	}
	return rules
}

// around answers production's requests from the preview. A rule of robots.txt for one of the bot's names stays.
func (p *Preview) around(next http.RoundTripper, botNames []string) http.RoundTripper {
	return sender(func(req *http.Request) (*http.Response, error) {
		if weburl.Origin(req.URL) != weburl.Origin(p.Of) {
			return next.RoundTrip(req)
		}
		resp, err := next.RoundTrip(p.toPreview(req))
		if err != nil {
			return nil, err
		}
		p.mendHeader(resp.Header)
		p.dropBlanketTag(next, req, resp.Header)
		isRobots := req.URL.Path == "/robots.txt"
		if !isRobots && !isText(resp.Header.Get("Content-Type")) {
			return resp, nil
		}
		defer resp.Body.Close()
		body, err := io.ReadAll(io.LimitReader(resp.Body, 2*evidence.MaxPageBytes))
		if err != nil {
			return nil, explain(p.At, err)
		}
		if isRobots {
			body = p.withoutBlanketRule(body, botNames)
		}
		resp.Body, resp.ContentLength = io.NopCloser(bytes.NewReader(p.asProduction(body))), -1
		resp.Header.Del("Content-Length")
		return resp, nil
	})
}

func (p *Preview) toPreview(req *http.Request) *http.Request {
	req = req.Clone(req.Context())
	req.Host, req.URL.Scheme, req.URL.Host = "", p.At.Scheme, p.At.Host
	isBelow := func(base string) bool { return strings.HasPrefix(req.URL.Path+"/", base+"/") }
	isAsOnPreview := len(p.atBase) > len(p.ofBase) && isBelow(p.atBase)
	if p.atBase != p.ofBase && isBelow(p.ofBase) && !isAsOnPreview && req.URL.Path != "/robots.txt" {
		req.URL.Path, req.URL.RawPath = p.atBase+req.URL.Path[len(p.ofBase):], ""
	}
	// A server that checks where a request comes from knows only its own origin.
	for _, name := range []string{"Origin", "Referer"} {
		if rest, found := strings.CutPrefix(req.Header.Get(name), weburl.Origin(p.Of)); found {
			req.Header.Set(name, weburl.Origin(p.At)+rest)
		}
	}
	return req
}

func isText(contentType string) bool {
	isNamed := func(word string) bool { return strings.Contains(strings.ToLower(contentType), word) }
	return slices.ContainsFunc([]string{"html", "xml", "json", "script", "text/plain", "text/x-component"}, isNamed)
}

// asProduction rewrites the links that a site makes from the name of its host.
func (p *Preview) asProduction(text []byte) []byte {
	if !bytes.Contains(text, []byte(p.At.Host)) {
		return text
	}
	return p.ownAddress.ReplaceAll(text, []byte(p.Of.Scheme+":${1}${1}"+p.Of.Host+"${2}"))
}

func (p *Preview) mendHeader(header http.Header) {
	for _, name := range []string{"Location", "Link", "Refresh", "Content-Security-Policy"} {
		for i, value := range header[name] {
			header[name][i] = string(p.asProduction([]byte(value)))
		}
	}
}

// dropBlanketTag leaves a noindex that the home page does not have, which is then the page's own.
func (p *Preview) dropBlanketTag(next http.RoundTripper, req *http.Request, header http.Header) {
	tags := header["X-Robots-Tag"]
	if !slices.ContainsFunc(tags, isBlanketTag) || !strings.Contains(header.Get("Content-Type"), "html") || req.URL.Path == "/robots.txt" {
		return
	}
	p.checkHome.Do(func() {
		if req.URL.Path == p.ofBase+"/" {
			return
		}
		home := &http.Request{Method: http.MethodGet, URL: p.At.ResolveReference(&url.URL{Path: p.atBase + "/"}), Header: http.Header{}}
		if resp, err := next.RoundTrip(home.WithContext(req.Context())); err == nil {
			resp.Body.Close()
			p.homeIsOpen = resp.StatusCode == http.StatusOK && !slices.ContainsFunc(resp.Header["X-Robots-Tag"], isBlanketTag)
		}
	})
	if !p.homeIsOpen {
		header["X-Robots-Tag"] = slices.DeleteFunc(tags, isBlanketTag)
		p.hadNoindex.Store(true)
	}
}

// isBlanketTag leaves out a rule that names a crawler, or does not forbid indexing. No host adds those to a preview.
func isBlanketTag(tag string) bool {
	rules := strings.FieldsFunc(strings.ToLower(tag), func(r rune) bool { return r == ',' || r == ' ' })
	return !strings.Contains(tag, ":") && (slices.Contains(rules, "noindex") || slices.Contains(rules, "none"))
}

// withoutBlanketRule empties the line that closes the whole site to all crawlers. The other lines keep their numbers.
func (p *Preview) withoutBlanketRule(text []byte, botNames []string) []byte {
	file, anyPage := robots.Parse(text), &url.URL{Path: "/\x7f"}
	blanket := file.For("").Check(anyPage)
	bindsUs := func(name string) bool { return file.For(name).Named && file.For(name).Check(anyPage) == blanket }
	lines := bytes.Split(text, []byte("\n"))
	if blanket.Allowed || slices.ContainsFunc(botNames, bindsUs) || blanket.Line > len(lines) {
		return text
	}
	lines[blanket.Line-1] = []byte("Disallow:")
	p.hadDisallow.Store(true)
	return bytes.Join(lines, []byte("\n"))
}
