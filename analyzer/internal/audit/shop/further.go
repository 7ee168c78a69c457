package shop

import (
	"context"
	"net/url"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/links"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// maxFurther pages are opened in search of what the best page of each topic does not state.
const maxFurther = 20

// telling are the topics of which a second page may say more than the first.
var telling = slices.Concat(termsOfSale, []topic.Topic{topic.Terms, topic.Contact, topic.About, topic.Pricing})

// readFurther looks on more pages before the shop is faulted, and keeps those that have something to add.
// The link check would read them anyway.
func (s *site) readFurther(ctx context.Context) error {
	set, open := rulesFor(s.pages), s.unsettled()
	for range maxFurther {
		link, found := s.nextFurther()
		if set == nil || len(open) == 0 || !found || s.countRead() >= maxPages {
			return nil
		}
		s.tour.Progress("Reading "+links.Key(link.URL), s.countRead(), maxPages)
		got, err := s.checker.ReadMore(ctx, link.URL)
		if err != nil {
			return err
		}
		p := s.pageOf(link.URL, got, topicOf(link, got.Document))
		if p.document != nil {
			p.readWith(set)
		}
		if p.Topic == "" {
			t := p.topicByContent(s.pages[0])
			p.Topic, p.topics = string(t), []topic.Topic{t}
		}
		if s.adds(open, p) {
			s.pages = append(s.pages, p)
			open = s.unsettled()
		}
	}
	return nil
}

// unsettled returns the items that the pages so far leave open.
func (s *Found) unsettled() (items []string) {
	for _, d := range s.judge().disclosures {
		if d.Status != report.DisclosurePresent && d.Status != report.DisclosureNotApplicable {
			items = append(items, d.Item)
		}
	}
	return items
}

func (s *Found) countRead() (n int) {
	for _, p := range s.pages {
		if p.document != nil {
			n++
		}
	}
	return n
}

// nextFurther returns a link whose name is telling, or else one whose name says nothing. Of those the footer's come first.
func (s *site) nextFurther() (page.Link, bool) {
	unread := slices.DeleteFunc(slices.Clone(s.candidates), func(l page.Link) bool {
		return s.checker.Settled(l.URL) || topic.IsFile(l.URL) || s.has(l.URL)
	})
	if link, _, found := topic.Best(unread, s.tour.Start, telling...); found {
		return link, true
	}
	unnamed := map[string]bool{}
	for _, link := range unread {
		_, isNamed := topic.Of(link)
		unnamed[links.Key(link.URL)] = !isNamed
	}
	for _, p := range s.pages {
		if p.document == nil {
			continue
		}
		for _, link := range slices.Backward(p.document.Links) {
			if unnamed[links.Key(link.URL)] {
				return link, true
			}
		}
	}
	return page.Link{}, false
}

// topicOf goes by a page's link, then by its title, and then by its first heading. It returns "" if none of them tells.
func topicOf(link page.Link, document *page.Document) topic.Topic {
	names := []page.Link{link}
	if document != nil {
		nowhere := &url.URL{Path: "/"}
		heading := page.Find(document.Root, "h1").First().Text()
		names = append(names, page.Link{URL: nowhere, Text: document.Title}, page.Link{URL: nowhere, Text: page.Collapse(heading)})
	}
	for _, name := range names {
		if t, found := topic.Of(name); found {
			return t
		}
	}
	return ""
}

// adds reports whether a page changes what is known: it is the first of a telling topic, or settles an open item.
func (s *Found) adds(open []string, p *chosen) bool {
	if !p.is(telling...) || p.isBroken {
		return false
	}
	if !slices.ContainsFunc(s.pages, func(known *chosen) bool { return known.is(p.topics...) }) {
		return true
	}
	return p.document != nil && slices.ContainsFunc(open, func(item string) bool {
		return slices.ContainsFunc(p.wording.statements(p.wording.rule(item), p), statement.settles)
	})
}

// topicByContent tells a guide with any name from an article that touches on shipping: it has several sections on the terms of sale.
func (p *chosen) topicByContent(front *chosen) topic.Topic {
	const fewestSections = 2
	if p.holdsNotice {
		return topic.Notice
	}
	labels := map[string]bool{}
	for _, l := range p.lines {
		isOnTerms := slices.ContainsFunc(p.wording.rules, func(r *rule) bool {
			return r.isTermOfSale() && (r.label.heads(l.label) || l.isQuestion() && r.cue.in(l.text))
		})
		if isOnTerms && !slices.ContainsFunc(front.lines, func(shared line) bool { return shared.text == l.text }) {
			labels[l.text] = true
		}
	}
	if len(labels) < fewestSections {
		return ""
	}
	return topic.Guide
}
