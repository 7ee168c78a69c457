package crawl

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/address"
	"github.com/unscripted-project/unscripted/analyzer/internal/audit/walk"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/check"
	"github.com/unscripted-project/unscripted/analyzer/internal/rank"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

const scriptedTextID = "scripted-text"

// A fault is what the findings of two pages must share to be one finding, which one change repairs.
type fault struct {
	host, id, subject, fix string
	// carrier is the request, script or element that brings lost text. Only scripted-text has one.
	carrier string
	// title tells apart the rules of vendors, since it names the engines.
	title string
	// severity is empty for a request, which is the same fault however much of a page it brings.
	severity report.Severity
}

// A member is one page's finding.
type member struct {
	page    *walk.Page[gist]
	finding *check.Finding
	fault   fault
}

// A group is the pages with one fault, each once and the gravest first.
type group struct {
	fault
	members []member
	// shares holds the percentage of each page's text that the fault costs.
	shares map[*walk.Node]float64
}

// isRequest reports whether the subject of a scripted-text finding is a method and an address, and not just a kind of cause.
func isRequest(subject string) bool { return strings.Contains(subject, " ") }

func faultOf(f *check.Finding, page *url.URL) fault {
	found := fault{host: address.Host(page), id: f.ID, subject: f.Subject, fix: f.Fix, carrier: f.Carrier, severity: f.Severity}
	if f.ID == scriptedTextID && isRequest(f.Subject) {
		found.subject, found.carrier, found.severity = "", f.Subject, ""
	}
	if f.Grade == report.VendorRule {
		found.title = f.Title
	}
	return found
}

// groupFindings groups the findings of all pages, so that a fault in one template is one finding. The largest group is first.
func groupFindings(pages []walk.Page[gist]) (groups []*group) {
	var members []member
	for i := range pages {
		p := &pages[i]
		for j := range p.Kept.PageFindings {
			members = append(members, member{p, &p.Kept.PageFindings[j], faultOf(&p.Kept.PageFindings[j], p.URL)})
		}
	}
	generalize(members)
	byFault := map[fault]*group{}
	for _, m := range members {
		g := byFault[m.fault]
		if g == nil {
			g = &group{fault: m.fault, shares: map[*walk.Node]float64{}}
			byFault[m.fault], groups = g, append(groups, g)
		}
		if _, isMember := g.shares[m.page.Node]; !isMember {
			g.members = append(g.members, m)
		}
		g.shares[m.page.Node] += m.finding.Share
	}
	for _, g := range groups {
		slices.SortStableFunc(g.members, func(a, b member) int {
			return cmp.Or(rank.BySeverity(a.finding.Finding, b.finding.Finding), cmp.Compare(g.shares[b.page.Node], g.shares[a.page.Node]))
		})
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(len(b.members), len(a.members)) })
	return groups
}

// generalize joins the pages that each have a carrier of their own, such as /api/reviews/oak-table, with a * for what differs.
// Two pages are enough if that part names the page. Otherwise it takes several, since /api/plans and /api/team are two faults.
func generalize(members []member) {
	const several = 5
	users := map[fault]int{}
	for _, m := range members {
		users[m.fault]++
	}
	type tally struct{ all, named map[*walk.Node]bool }
	tallies := map[fault]tally{}
	patterns := make([][]pattern, len(members))
	for i, m := range members {
		if m.fault.carrier == "" || users[m.fault] > 1 {
			continue
		}
		patterns[i] = patternsOf(m)
		for _, p := range patterns[i] {
			if tallies[p.fault].all == nil {
				tallies[p.fault] = tally{map[*walk.Node]bool{}, map[*walk.Node]bool{}}
			}
			tallies[p.fault].all[m.page.Node] = true
			if p.namesPage {
				tallies[p.fault].named[m.page.Node] = true
			}
		}
	}
	for i := range members {
		for _, p := range patterns[i] {
			if t := tallies[p.fault]; len(t.all) >= several || p.namesPage && len(t.named) > 1 {
				members[i].fault = p.fault
				break
			}
		}
	}
}

// A pattern is a fault with a * for one part of its carrier.
type pattern struct {
	fault fault
	// namesPage reports that the part has a number, or is in the page's address.
	namesPage bool
}

func patternsOf(m member) (patterns []pattern) {
	parts := strings.Split(m.fault.carrier, "/")
	for i, part := range slices.Backward(parts) {
		if i == 0 && len(parts) > 1 {
			break // the method or the scheme
		}
		general := m.fault
		general.carrier = strings.Join(slices.Replace(slices.Clone(parts), i, i+1, "*"+path.Ext(part)), "/")
		name, _, _ := strings.Cut(part, ".")
		isInAddress := name != "" && strings.Contains(m.page.URL.RequestURI(), name)
		patterns = append(patterns, pattern{general, isInAddress || strings.ContainsAny(name, "0123456789")})
	}
	return patterns
}
