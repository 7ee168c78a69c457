package engine

import (
	_ "embed" // for the roster
	"encoding/json/v2"
	"slices"
	"sync"
)

//go:embed roster.json
var rosterJSON []byte

// A Roster is what the vendors say of their crawlers.
type Roster struct {
	AsOf    string   `json:"as_of"`
	Note    string   `json:"note"`
	Vendors []Vendor `json:"vendors"`
}

// A Vendor runs crawlers, and an engine unless its ID is empty.
type Vendor struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Search holds the tokens that must all be allowed. The first is the crawler that fetches.
	Search   []string `json:"search"`
	Training []string `json:"training"`
	User     []string `json:"user"`
	// UserObeys reports that the vendor promises that its fetches for a user obey robots.txt.
	UserObeys bool `json:"user_obeys"`
	// Follows is whose rules the search crawler takes when none name it. MayFollow is for a vendor that does not say whose.
	Follows   string   `json:"follows"`
	MayFollow []string `json:"may_follow"`
	// Scripts says whether it runs JavaScript: yes, no or unknown.
	Scripts string `json:"scripts"`
	// ReadsMB is where it cuts off a page or a script, if it is known to.
	ReadsMB int `json:"reads_mb"`
	// Obeys lists the page-level controls that the vendor documents.
	Obeys  []string `json:"obeys"`
	Source string   `json:"source"`
}

// Known returns the roster, which must not be changed.
var Known = sync.OnceValue(func() (roster Roster) {
	if err := json.Unmarshal(rosterJSON, &roster, json.RejectUnknownMembers(true)); err != nil {
		panic(err)
	}
	return roster
})

// Engines returns the vendors that have one.
func Engines() []Vendor {
	return slices.DeleteFunc(slices.Clone(Known().Vendors), func(v Vendor) bool { return v.ID == "" })
}

func (v Vendor) runsScripts() bool { return v.Scripts == "yes" }

func (v Vendor) obeys(control string) bool { return slices.Contains(v.Obeys, control) }

func (v Vendor) readsBytes() int { return v.ReadsMB << 20 }
