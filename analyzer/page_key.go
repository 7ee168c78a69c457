package analyzer

import (
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/address"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
)

// PageKey is equal for the spellings of one page: with either scheme, with or without www, and with any tracking parameters.
// Only a redirect can tell whether /menu is /menu/, so their keys differ.
func PageKey(typed string) string {
	u, err := weburl.Parse(typed)
	if err != nil {
		return typed
	}
	u.Host = strings.TrimSuffix(u.Host, ".")
	if isRoute := strings.HasPrefix(u.Fragment, "/") || strings.HasPrefix(u.Fragment, "!"); isRoute {
		return address.Key(u) + "#" + u.Fragment
	}
	return address.Key(u)
}
