// Package sitemap reads a sitemap in any of its forms: XML, an index, RSS, Atom or plain text, gzipped or not.
package sitemap

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// The protocol's limits for one file.
const (
	MaxBytes   = 50 << 20
	maxEntries = 50_000
)

// Limits of our own, far past what a real file needs.
const (
	maxDepth      = 32
	maxTokenBytes = 1 << 20
)

// A Sitemap holds addresses as they are written.
type Sitemap struct {
	Pages []string
	// Sitemaps are those that an index names.
	Sitemaps []string
}

// Parse returns the entries up to where a file breaks off or goes past a limit, with an error that says so.
func Parse(ctx context.Context, data []byte) (s Sitemap, err error) {
	var source io.Reader = bytes.NewReader(data)
	if unzipped, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		source = unzipped
	}
	data, err = io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), MaxBytes+1))
	if len(data) > MaxBytes {
		err = message.New("audit.sitemap-large", "it is larger than {n} MiB").Int("n", MaxBytes>>20)
	}
	data = bytes.TrimSpace(data)
	if bytes.HasPrefix(data, []byte("<")) {
		err = cmp.Or(err, s.readXML(ctx, data))
	} else {
		err = cmp.Or(err, s.readText(data))
	}
	return s, err
}

func (s *Sitemap) add(list *[]string, address string) error {
	if len(s.Pages)+len(s.Sitemaps) == maxEntries {
		return message.New("audit.sitemap-many", "it has more than {n} entries").Int("n", maxEntries)
	}
	address = strings.TrimSpace(address)
	if address != "" {
		*list = append(*list, address)
	}
	return nil
}

func (s *Sitemap) readText(data []byte) error {
	for line := range bytes.FieldsFuncSeq(data, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = bytes.TrimSpace(line)
		if bytes.HasPrefix(bytes.ToLower(line), []byte("http")) {
			if err := s.add(&s.Pages, string(line)); err != nil {
				return err
			}
		}
	}
	if len(s.Pages) == 0 {
		return message.New("audit.sitemap-empty", "it holds no address")
	}
	return nil
}

func (s *Sitemap) readXML(ctx context.Context, data []byte) error {
	// The limit is renewed for each token, so that no one tag can gather millions of attributes.
	input := &io.LimitedReader{R: bytes.NewReader(data)}
	decoder := xml.NewDecoder(input)
	decoder.Strict = false // many sitemaps leave & unescaped
	decoder.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return r, nil // its byte order mark has been acted on
		}
		return charset.NewReaderLabel(label, r)
	}
	var path []string
	var text []byte
	for ctx.Err() == nil {
		input.N = maxTokenBytes
		token, err := decoder.Token()
		if input.N == 0 {
			return message.New("audit.sitemap-token", "it has a tag or a text of more than {n} MiB").Int("n", maxTokenBytes>>20)
		}
		if len(path) > maxDepth {
			return message.New("audit.sitemap-deep", "its elements are nested more than {n} deep").Int("n", maxDepth)
		}
		switch token := token.(type) {
		case xml.StartElement:
			path, text = append(path, strings.ToLower(token.Name.Local)), text[:0]
			if !slices.Contains([]string{"urlset", "sitemapindex", "rss", "feed", "rdf"}, path[0]) {
				return message.New("audit.sitemap-other", "it is no sitemap or feed, but begins with {tag}").
					Text("tag", fmt.Sprintf("<%.20s>", path[0]))
			}
			if endsWith(path, "entry", "link") && slices.Contains([]string{"", "alternate"}, attribute(token, "rel")) {
				err = s.add(&s.Pages, attribute(token, "href"))
			}
		case xml.CharData:
			text = append(text, token...)
		case xml.EndElement:
			// Some leave out loc, and write the address straight into its parent.
			if endsWith(path, "sitemap", "loc") || endsWith(path, "sitemapindex", "sitemap") {
				err = s.add(&s.Sitemaps, string(text))
			} else if endsWith(path, "url", "loc") || endsWith(path, "urlset", "url") || endsWith(path, "item", "link") {
				err = s.add(&s.Pages, string(text))
			}
			path, text = path[:len(path)-1], text[:0]
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if syntax, isSyntax := errors.AsType[*xml.SyntaxError](err); isSyntax {
			return message.New("audit.sitemap-syntax", "XML syntax error on line {line}: {detail}").Int("line", syntax.Line).
				Text("detail", syntax.Msg)
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func endsWith(path []string, parent, name string) bool {
	return len(path) >= 2 && path[len(path)-2] == parent && path[len(path)-1] == name
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}
