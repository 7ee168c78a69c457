package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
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

func (s *Shop) outline(words message.Printer) write.Outline {
	o := s.begin(words, "Shop audit", s.headline(), strings.TrimSpace(s.linkSummary()+" "+s.Disclaimer))
	o.Sheet.Head = []string{"type", "subject", "status", "evidence", "page", "fix"}

	disclosures := write.Table{
		Title: "Disclosures", Head: []string{"Item", "Status", "Evidence", "Page"}, Brief: true, Note: ruleNotes[s.Rules],
	}
	for _, d := range s.Disclosures {
		evidence, where := d.Evidence, ""
		if d.URL != "" {
			evidence, where = phrase.Quote(evidence), s.short(d.URL)
		} else if d.Status == DisclosureMissing {
			evidence = "" // its finding lists the pages
		}
		disclosures.Add(d.Name, spaced(d.Status), strings.TrimSpace(evidence+" "+d.Reason), where)
		o.Sheet.Add("disclosure", d.Item, string(d.Status), strings.TrimSpace(d.Evidence+" "+d.Reason), d.URL, d.Fix)
	}
	pages := write.Table{Title: "Pages chosen", Head: []string{"Topic", "Page", "Problem"}, Brief: true}
	for _, p := range s.Pages {
		pages.Add(p.Topic, s.short(p.URL), p.Problem)
	}
	links := write.Table{Title: "Links that are not known to work", Head: []string{"Status", "Link", "Why", "Found on"}}
	for _, l := range slices.SortedStableFunc(slices.Values(s.Links), func(a, b ShopLink) int { return a.Status.rank() - b.Status.rank() }) {
		if l.Status != LinkOK {
			var foundOn []string
			for _, address := range l.FoundOn {
				foundOn = append(foundOn, s.short(address))
			}
			links.Add(spaced(l.Status), s.short(l.URL), l.Reason, strings.Join(foundOn, ", "))
		}
		o.Sheet.Add("link", l.URL, string(l.Status), l.Reason, strings.Join(l.FoundOn, " "), "")
	}
	for _, f := range s.Findings {
		if f.Grade == ModelJudged {
			o.Sheet.Add("review", f.Subject, string(f.Grade), f.Consequence+" "+strings.Join(f.Evidence, " "), "", f.Fix)
		}
	}
	if s.Outcome == Analyzed {
		o.Tables = []write.Table{disclosures, pages, links}
	}
	if s.count(DisclosureNotChecked) > 0 {
		o.Tone = cmp.Or(o.Tone, write.Warning)
	}
	if r := s.Review; r != nil && r.Problem == "" {
		o.Small = append(o.Small,
			fmt.Sprintf("The model %s reviewed excerpts; %s dropped as unproven.", r.Model, phrase.Plural(r.Dropped, "remark")))
	}
	return o
}

var ruleNotes = map[string]string{
	"japan":   "By Japan's rules for mail order (特定商取引法, article 11).",
	"general": "By a general set for shops in English, which is no one country's law.",
}

func spaced[Status ~string](status Status) string {
	return strings.ReplaceAll(string(status), "_", " ")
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

func (s *Shop) headline() string {
	if s.count(DisclosureNotChecked) == len(s.Disclosures) {
		return "The disclosures could not be checked"
	}
	asked := len(s.Disclosures) - s.count(DisclosureNotApplicable)
	parts := []string{fmt.Sprintf("%d of %d disclosures are present", s.count(DisclosurePresent), asked)}
	for _, status := range []DisclosureStatus{DisclosureMissing, DisclosureUnclear, DisclosureNotChecked} {
		if n := s.count(status); n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", spaced(status)))
		}
	}
	return strings.Join(parts, ", ")
}

func (s *Shop) linkSummary() string {
	counts := map[LinkStatus]int{}
	for _, l := range s.Links {
		counts[l.Status]++
	}
	var parts []string
	for _, status := range []LinkStatus{LinkOK, LinkBroken, LinkSoft404, LinkUnverified, LinkSkipped} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprint(counts[status], " ", spaced(status)))
		}
	}
	if parts == nil {
		return "No links were found."
	}
	return fmt.Sprintf("%s: %s.", phrase.Plural(len(s.Links), "link"), strings.Join(parts, ", "))
}
