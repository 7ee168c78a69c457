package report

import (
	"slices"
)

// A Shop says whether a shop shows what buyers must be told, and which of its links are broken.
type Shop struct {
	Audit
	// Rules is the set that was applied: "japan", "general", or "" if there is none for the shop's language.
	Rules       string       `json:"rules"`
	Disclaimer  string       `json:"disclaimer"`
	Disclosures []Disclosure `json:"disclosures"`
	// Pages were chosen to be searched for the disclosures.
	Pages    []ShopPage `json:"pages"`
	Sitemaps []Sitemap  `json:"sitemaps"`
	Links    []ShopLink `json:"links"`
	// Review is nil unless one was asked for.
	Review *Review `json:"review,omitempty"`
}

// The grades that only a shop's findings have.
const (
	// DisclosureRule is a rule about what buyers must be told, matched against the page's wording.
	DisclosureRule Grade = "disclosure_rule"
	// ModelJudged is a language model's opinion of a passage that is on the page.
	ModelJudged Grade = "model_judged"
)

// A Disclosure is one thing that buyers must be told.
type Disclosure struct {
	Item   string           `json:"item"`
	Name   string           `json:"name"`
	Status DisclosureStatus `json:"status"`
	// Evidence quotes the page at URL. Without a URL, it says what was searched or could not be.
	Evidence string `json:"evidence"`
	URL      string `json:"url,omitempty"`
	// Reason says why the quotation is not enough, or why the item does not apply.
	Reason string `json:"reason,omitempty"`
	// Fix is empty for what is present or does not apply.
	Fix string `json:"fix"`
}

// A DisclosureStatus is how well a shop tells something.
type DisclosureStatus string

// The statuses of a disclosure.
const (
	DisclosurePresent    DisclosureStatus = "present"
	DisclosureUnclear    DisclosureStatus = "unclear"
	DisclosureMissing    DisclosureStatus = "missing"
	DisclosureNotChecked DisclosureStatus = "not_checked"
	// DisclosureNotApplicable is not asked of this shop, as shipping is not of one that ships nothing.
	DisclosureNotApplicable DisclosureStatus = "not_applicable"
)

// A ShopPage is a page that was chosen for what it seemed to be about.
type ShopPage struct {
	URL   string `json:"url"`
	Topic string `json:"topic"`
	// Problem says why it was not read, or not whole.
	Problem string `json:"problem,omitempty"`
}

// A ShopLink is an address that the site links to.
type ShopLink struct {
	URL    string     `json:"url"`
	Status LinkStatus `json:"status"`
	// Reason explains any status but ok.
	Reason string `json:"reason,omitempty"`
	// Text is what the first link to it says.
	Text string `json:"text,omitempty"`
	// FoundOn holds the pages that have the link.
	FoundOn []string `json:"found_on"`
}

// A LinkStatus is what came of a link.
type LinkStatus string

// The statuses of a link.
const (
	LinkOK     LinkStatus = "ok"
	LinkBroken LinkStatus = "broken"
	// LinkSoft404 opens, but only what the site shows for an address that does not exist.
	LinkSoft404 LinkStatus = "soft_404"
	// LinkUnverified may well work for a visitor: the bot was kept out, or got no clear answer.
	LinkUnverified LinkStatus = "unverified"
	// LinkSkipped was left alone by the audit's own rules.
	LinkSkipped LinkStatus = "skipped"
)

// A Review is what came of asking a language model. Its findings have the grade [ModelJudged].
type Review struct {
	Model string `json:"model"`
	// Dropped counts the remarks that were left out, mostly because their quotation is not on the page.
	Dropped int `json:"dropped"`
	// Problem says why there is no review.
	Problem string `json:"problem,omitempty"`
}

func (s LinkStatus) rank() int {
	return slices.Index([]LinkStatus{LinkBroken, LinkSoft404, LinkUnverified, LinkSkipped, LinkOK}, s)
}

func (s *Shop) count(status DisclosureStatus) (n int) {
	for _, d := range s.Disclosures {
		if d.Status == status {
			n++
		}
	}
	return n
}
