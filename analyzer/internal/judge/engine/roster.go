package engine

import (
	_ "embed" // for the roster
	"encoding/json/v2"
	"slices"
	"sync"
	"time"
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
	// Follows gives, for a token, the groups of robots.txt that it takes in turn when none names it.
	Follows map[string][]string `json:"follows"`
	// MayFollow is for a vendor that does not say whose rules its search crawler then takes.
	MayFollow []string `json:"may_follow"`
	// WillFollow is Follows as the vendor has announced it, with no exact day.
	WillFollow []Announcement `json:"will_follow"`
	// MetaName is the name of its own meta tag, if that is not the first search token.
	MetaName string `json:"meta_name"`
	// IndexWins reports that index or all overrides noindex.
	IndexWins bool `json:"index_wins"`
	// Scripts says whether it runs JavaScript: yes, no or unknown.
	Scripts string `json:"scripts"`
	// ReadsMB is where it cuts off a page or a script, if it is known to.
	ReadsMB int `json:"reads_mb"`
	// Obeys lists the page-level controls that the vendor documents.
	Obeys  []Control `json:"obeys"`
	Source string    `json:"source"`
	// Checked says how far the row was confirmed.
	Checked string `json:"checked"`
}

// A Control is a rule that a page can give. It holds from the start of From to the start of Until, where those are set.
type Control struct {
	Name  string    `json:"name"`
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
	// Instead is the rule that takes its place then, and the crawler to give it to.
	Instead struct {
		Agent string `json:"agent"`
		Rule  string `json:"rule"`
	} `json:"instead"`
}

func (c Control) holdsOn(day time.Time) bool {
	return !day.Before(c.From) && (c.Until.IsZero() || day.Before(c.Until))
}

// An Announcement says that a token will take a group's rules when none names it.
type Announcement struct {
	Token string `json:"token"`
	Group string `json:"group"`
	// EarlyIn is the year in whose first months it starts.
	EarlyIn int `json:"early_in"`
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

func (v Vendor) control(name string) (Control, bool) {
	i := slices.IndexFunc(v.Obeys, func(c Control) bool { return c.Name == name })
	if i < 0 {
		return Control{}, false
	}
	return v.Obeys[i], true
}

func (v Vendor) readsBytes() int { return v.ReadsMB << 20 }
