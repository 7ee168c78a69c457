// Package gate decides whether a report passes the rules that flags and a gates file set.
package gate

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

// Settings are what a gate demands of a page. One that is nil is not named, and stays as an earlier gate set it.
type Settings struct {
	FailUnder    *int
	AllowPartial *bool
	FailOn       *report.Severity
	// Require holds engines' ids, Ignore findings' ids, and Expect texts.
	Require, Ignore, Expect []string
}

// The values by which a file turns a setting off.
var (
	noMinimum  = new(0)
	noSeverity = new(report.Severity("none"))
)

// overriddenBy returns the settings with those that the later ones name in their place.
func (s Settings) overriddenBy(later Settings) Settings {
	list := func(earlier, later []string) []string {
		if later == nil {
			return earlier
		}
		return later
	}
	return Settings{
		FailUnder: cmp.Or(later.FailUnder, s.FailUnder), AllowPartial: cmp.Or(later.AllowPartial, s.AllowPartial),
		FailOn:  cmp.Or(later.FailOn, s.FailOn),
		Require: list(s.Require, later.Require), Ignore: list(s.Ignore, later.Ignore), Expect: list(s.Expect, later.Expect),
	}
}

// needsScore is true for a flag of 0, which still fails on a page without a score.
func (s Settings) needsScore() bool { return s.FailUnder != nil && s.FailUnder != noMinimum }

func (s Settings) judgesFindings() bool { return s.FailOn != nil && s.FailOn != noSeverity }

func (s Settings) allowsPartial() bool { return s.AllowPartial != nil && *s.AllowPartial }

// canFail reports whether the settings demand anything.
func (s Settings) canFail() bool {
	return s.needsScore() || s.judgesFindings() || len(s.Require)+len(s.Expect) > 0
}

// A Gate is settings for some pages.
type Gate struct {
	// patterns is empty for a gate on every page.
	patterns []pattern
	Settings
}

type pattern struct {
	text    string
	place   report.Source
	matches func(*url.URL) bool
}

// A Set is all the gates of one run.
type Set struct{ gates []Gate }

// New joins the flags to the gates of a file. The flags are a first gate on every page, and the file's gates with paths
// override it. Against its gates without paths a flag wins, and a flag's list is added to theirs.
func New(flags Settings, file []Gate) Set {
	add := func(own, flagged []string) []string {
		if own == nil {
			return nil
		}
		return append(slices.Clip(own), flagged...)
	}
	set := Set{[]Gate{{Settings: flags}}}
	for _, g := range file {
		if len(g.patterns) == 0 {
			g.FailUnder, g.AllowPartial = preferred(flags.FailUnder, g.FailUnder), preferred(flags.AllowPartial, g.AllowPartial)
			g.FailOn = preferred(flags.FailOn, g.FailOn)
			g.Require, g.Ignore, g.Expect = add(g.Require, flags.Require), add(g.Ignore, flags.Ignore), add(g.Expect, flags.Expect)
		}
		set.gates = append(set.gates, g)
	}
	return set
}

// preferred returns the flag in place of a setting that the gate names.
func preferred[T any](flag, own *T) *T {
	if own == nil {
		return nil
	}
	return cmp.Or(flag, own)
}

// CanFail reports whether any gate demands anything.
func (s Set) CanFail() bool {
	return slices.ContainsFunc(s.gates, func(g Gate) bool { return g.canFail() })
}

// ExpectOn returns the texts that a page must serve, given the URL that was asked for and the one at which its redirects ended.
func (s Set) ExpectOn(asked, final string) []string { return s.forPage(spellings(asked, final)).Expect }

// forPage returns the settings of a page. Without addresses, they are those of the site as a whole.
func (s Set) forPage(addresses []*url.URL) (settings Settings) {
	for _, g := range s.gates {
		if len(g.patterns) == 0 || g.names(addresses) {
			settings = settings.overriddenBy(g.Settings)
		}
	}
	return settings
}

func (g Gate) names(addresses []*url.URL) bool {
	return slices.ContainsFunc(g.patterns, func(p pattern) bool { return slices.ContainsFunc(addresses, p.matches) })
}

// spellings returns a page's addresses, and for an index.html also that of its folder.
func spellings(addresses ...string) (all []*url.URL) {
	for _, address := range addresses {
		u, err := url.Parse(address)
		if err != nil {
			continue
		}
		all = append(all, u)
		if folder, file := path.Split(u.Path); file == "index.html" {
			all = append(all, &url.URL{Path: folder, RawQuery: u.RawQuery})
		}
	}
	return all
}

// unmatched returns a problem for each pattern that matches none of the addresses.
func (s Set) unmatched(addresses []*url.URL) (problems []Problem) {
	for _, g := range s.gates {
		for _, p := range g.patterns {
			if !slices.ContainsFunc(addresses, p.matches) {
				problems = append(problems, Problem{Text: fmt.Sprintf("the pattern %q matches no page of this run", p.text), Source: p.place})
			}
		}
	}
	return problems
}

// Names reports whether an id is among those that a user typed.
func Names(typed []string, id string) bool {
	return slices.ContainsFunc(typed, func(other string) bool { return strings.EqualFold(strings.TrimSpace(other), strings.TrimSpace(id)) })
}

// ExpectKey changes whenever the answers of [Set.ExpectOn] may.
func (s Set) ExpectKey() string {
	var key strings.Builder
	for _, g := range s.gates {
		if g.Expect == nil {
			continue
		}
		for _, p := range g.patterns {
			fmt.Fprintf(&key, "%q", p.text)
		}
		fmt.Fprintf(&key, "%q", g.Expect)
	}
	return key.String()
}
