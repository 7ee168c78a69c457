// Package ownsites holds the origins that an operator vouches for.
package ownsites

import (
	"fmt"
	"net/url"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer"
)

// A List holds origins, such as http://localhost:3000.
type List []string

// Parse reads origins as a person would type them.
func Parse(typed []string) (list List, _ error) {
	for _, address := range typed {
		origin, rest, err := split(address)
		if err != nil {
			return nil, err
		}
		if rest != "/" {
			return nil, fmt.Errorf("%s has a path; name the whole origin, %s", address, origin)
		}
		list = append(list, origin)
	}
	return list, nil
}

// Has reports whether an address is on one of the origins.
func (l List) Has(address string) bool {
	origin, _, err := split(address)
	return err == nil && slices.Contains(l, origin)
}

// SameOrigin reports whether two addresses are on one origin.
func SameOrigin(a, b string) bool {
	origin, _, err := split(a)
	return err == nil && List{origin}.Has(b)
}

func split(address string) (origin, rest string, _ error) {
	located, _, err := analyzer.Locate(address)
	if err != nil {
		return "", "", err
	}
	u, err := url.Parse(located)
	if err != nil {
		return "", "", err
	}
	return u.Scheme + "://" + u.Host, u.RequestURI(), nil
}
