//go:build soak

package crawl

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/fixtures"
)

func numbered(pattern string, n int) (addresses []string) {
	for i := range n {
		addresses = append(addresses, fmt.Sprintf(pattern, i))
	}
	return addresses
}

// In both tests the first page is one of the addresses.

func TestSoakOneAddressTooMany(t *testing.T) {
	result, _ := crawlInMemory(t, 1, fixtures.Routes{"/": linking(numbered("/p%d", 200_000)...)})
	const want = "addresses that were left out, because of the limit on their number: 1"
	if result.Unread != 200_000 || result.Skipped != 0 || !slices.Contains(result.NotChecked, want) {
		t.Errorf("%d unread, %d skipped, %q", result.Unread, result.Skipped, result.NotChecked)
	}
}

func TestSoakOneAddressTooManyInSitemaps(t *testing.T) {
	listed := numbered("https://example.com/p%d\n", 100_000)
	result, _ := crawlInMemory(t, 1, fixtures.Routes{
		"/": linking(), "/robots.txt": fixtures.File("Sitemap: /a.txt\nSitemap: /b.txt"),
		"/a.txt": fixtures.File(strings.Join(listed[:50_000], "")), "/b.txt": fixtures.File(strings.Join(listed[50_000:], "")),
	})
	if result.Unread != 99_999 || !strings.Contains(fmt.Sprint(result.NotChecked), "/b.txt: its last entries and any further sitemaps were not read") {
		t.Errorf("%d unread, %q", result.Unread, result.NotChecked)
	}
}
