package page

import (
	"errors"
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
