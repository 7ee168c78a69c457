package page

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"
)

func TestTooManyNodesAreRefused(t *testing.T) {
	const implied = 3 // html, head and body
	for breaks, want := range map[int]error{maxNodes - implied: nil, maxNodes - implied + 1: errTooManyNodes} {
		if _, err := parse(t, []byte(strings.Repeat("<br>", breaks)), "text/html"); !errors.Is(err, want) {
			t.Errorf("%d elements: error = %v, want %v", breaks+implied, err, want)
		}
	}
}

// Read to its end, this page would take 50 million nodes.
func TestATreeIsMeasuredWhileItGrows(t *testing.T) {
	var page strings.Builder
	page.WriteString("<p>")
	for i := range 500 {
		fmt.Fprintf(&page, "<b id=%d>", i)
	}
	page.WriteString(strings.Repeat("<p>x", 100_000))
	if _, err := parse(t, []byte(page.String()), "text/html"); !errors.Is(err, errTooManyNodes) {
		t.Errorf("error = %v", err)
	}
}

func TestAParseEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := ReadServed(ctx, []byte("<p>Tea"), "text/html", &url.URL{}); !errors.Is(err, errOutOfTime) {
		t.Errorf("error = %v", err)
	}
}
