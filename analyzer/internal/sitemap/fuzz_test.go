package sitemap

import (
	"slices"
	"strings"
	"testing"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"http://a\r\nhttp://b", `<urlset><url><loc>http://a/?x&y</loc></url></urlset>`, `<?xml version="1.0" encoding="Shift_JIS"?><sitemapindex><sitemap><loc>/a</loc>`,
		`<feed><entry><link href="http://a"/></entry></feed>`, `<rss><item><link><![CDATA[http://a]]></link></item></rss>`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		s, err := Parse(t.Context(), []byte(file))
		entries := slices.Concat(s.Pages, s.Sitemaps)
		if len(entries) > maxEntries || slices.ContainsFunc(entries, func(e string) bool { return e == "" || e != strings.TrimSpace(e) }) {
			t.Errorf("entries = %q", entries)
		}
		if strings.HasPrefix(file, "\x1f\x8b") {
			return // packed already
		}
		if packed, packedErr := Parse(t.Context(), []byte(zipped(file))); !slices.Equal(slices.Concat(packed.Pages, packed.Sitemaps), entries) || (err == nil) != (packedErr == nil) {
			t.Errorf("%q (%v), but gzipped %q (%v)", s, err, packed, packedErr)
		}
	})
}
