package sitemap

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	w.Close()
	return out.String()
}

func TestEveryForm(t *testing.T) {
	const urlset = `<urlset><url><loc> http://a/?x=1&y=2&amp;z </loc><image:image><image:loc>http://a/i.png</image:loc></image:image></url><url><loc><![CDATA[http://b]]></loc></url></urlset>`
	const both = "[http://a/?x=1&y=2&z http://b] [] <nil>"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + urlset)
	for file, want := range map[string]string{
		urlset: both, zipped(urlset): both, utf16: both, "\ufeff\n<?xml version='1.0' encoding='ISO-8859-1'?>" + urlset: both,
		"# pages\r\nhttp://a/?x=1&y=2&z\r\n\r\n http://b":                                                                       both,
		`<sitemapindex><sitemap><loc>http://a</loc><lastmod>2026</lastmod></sitemap><sitemap>http://b</sitemap></sitemapindex>`: "[] [http://a http://b] <nil>",
		`<rss><channel><link>http://site</link><item><link>http://a</link></item></channel></rss>`:                              "[http://a] [] <nil>",
		`<feed><link href="http://site"/><entry><link rel="edit" href="http://e"/><link href="http://a"/></entry></feed>`:       "[http://a] [] <nil>",
		`<urlset><url><loc>http://a</loc></url><url><loc>http://`:                                                               "[http://a] [] XML syntax error on line 1: unexpected EOF",
		"<!doctype html><html>": "[] [] it is no sitemap or feed, but begins with <html>",
		"":                      "[] [] it holds no address",
	} {
		if s, err := Parse(t.Context(), []byte(file)); fmt.Sprint(s.Pages, s.Sitemaps, err) != want {
			t.Errorf("%.40q gave %v %v, want %s", file, s, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	if s, err := Parse(t.Context(), []byte(strings.Repeat("http://a\n", maxEntries+1))); len(s.Pages) != maxEntries || err == nil {
		t.Errorf("%d entries, error %v", len(s.Pages), err)
	}
	if _, err := Parse(t.Context(), []byte(zipped(strings.Repeat(" ", MaxBytes+1)))); err == nil || !strings.Contains(err.Error(), "larger") {
		t.Errorf("error %v", err)
	}
}

func TestAFileThatIsBuiltToExhaustTheReaderIsRefused(t *testing.T) {
	for file, want := range map[string]string{
		"<urlset>" + strings.Repeat("<a>", 1000):            "nested",
		"<urlset" + strings.Repeat(" a=1", maxTokenBytes/2): "has a tag",
	} {
		if _, err := Parse(t.Context(), []byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s gave %v, want %q", file, err, want)
		}
	}
}
