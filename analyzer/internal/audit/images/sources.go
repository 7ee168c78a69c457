package images

import (
	_ "embed"
	"encoding/json/v2"
	"image"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
)

//go:embed sources.json
var sourcesJSON []byte

// sources is what is known of where pictures come from.
type sources struct {
	// Agencies are tried in turn, so a library's paid part stands before the library.
	Agencies []agency `json:"agencies"`
	// Storage holds the hosts on which site builders keep their customers' own uploads.
	Storage hosts `json:"storage"`
	// Thumbnails are applied in turn to a whole URL.
	Thumbnails []struct {
		Of       string         `json:"of"`
		Pattern  *regexp.Regexp `json:"pattern"`
		Original string         `json:"original"`
		// Escaped marks an original that was the value of a parameter.
		Escaped bool `json:"escaped"`
	} `json:"thumbnails"`
}

type agency struct {
	Name string `json:"name"`
	// Free marks a library that gives pictures away, on conditions.
	Free bool `json:"free"`
	// Credit and File are matched against text in lower case. File may be nil.
	Credit *regexp.Regexp `json:"credit"`
	File   *regexp.Regexp `json:"file"`
	Hosts  hosts          `json:"hosts"`
	// Path, if set, is the part of those hosts that is meant.
	Path *regexp.Regexp `json:"path"`
}

// hosts stand for their subdomains too.
type hosts []string

func (h hosts) serve(u *url.URL) bool {
	return slices.ContainsFunc(h, func(host string) bool { return strings.HasSuffix("."+u.Hostname(), "."+host) })
}

var known = sync.OnceValue(func() (s sources) {
	if err := json.Unmarshal(sourcesJSON, &s, json.RejectUnknownMembers(true)); err != nil {
		panic(err)
	}
	return s
})

func findAgency(test func(agency) bool) *agency {
	if i := slices.IndexFunc(known().Agencies, test); i >= 0 {
		return &known().Agencies[i]
	}
	return nil
}

func agencyCredited(text string) *agency {
	text = strings.ToLower(text)
	return findAgency(func(a agency) bool { return a.Credit.MatchString(text) })
}

func agencyNaming(u *url.URL) *agency {
	name := strings.ToLower(path.Base(u.Path))
	return findAgency(func(a agency) bool { return a.File != nil && a.File.MatchString(name) })
}

func agencyHosting(u *url.URL) *agency {
	return findAgency(func(a agency) bool { return a.Hosts.serve(u) && (a.Path == nil || a.Path.MatchString(u.Path)) })
}

// originalOf returns the address from which a thumbnail was made, or nil if u is no thumbnail.
func originalOf(u *url.URL) *url.URL {
	address := u.String()
	for _, rule := range known().Thumbnails {
		if !rule.Pattern.MatchString(address) {
			continue
		}
		address = rule.Pattern.ReplaceAllString(address, rule.Original)
		if rule.Escaped {
			address, _ = url.QueryUnescape(address)
		}
	}
	if original, err := weburl.Resolve(u, address); err == nil && original.String() != u.String() {
		return original
	}
	return nil
}

var sizeSuffix = regexp.MustCompile(`-(\d{1,5})x(\d{1,5})\.\w+$`)

// sizeInName returns the size that WordPress writes into a thumbnail's name, or zero.
func sizeInName(u *url.URL) (size image.Point) {
	if match := sizeSuffix.FindStringSubmatch(u.Path); match != nil {
		size.X, _ = strconv.Atoi(match[1])
		size.Y, _ = strconv.Atoi(match[2])
	}
	return size
}
