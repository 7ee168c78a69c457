package report

import (
	"cmp"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"slices"
	"strings"
)

func (s *Shop) outline(words message.Printer) write.Outline {
	meaning := message.Sentences(s.linkSummary(), message.Verbatim(words.Of(s.Disclaimer)))
	o := s.begin(words, words.Say(message.New("shop.name", "Shop audit")), words.Say(s.headline()), words.Say(meaning))
	o.Sheet = s.sheet(words)
	if s.Outcome == Analyzed {
		o.Tables = []write.Table{s.disclosureTable(words), s.pageTable(words), s.linkTable(words)}
	}
	if s.count(DisclosureNotChecked) > 0 {
		o.Tone = cmp.Or(o.Tone, write.Warning)
	}
	if r := s.Review; r != nil && r.Problem == "" {
		note := message.New("shop.reviewed", "The model {model} reviewed excerpts; {n|# remark|# remarks} dropped as unproven.")
		o.Small = append(o.Small, words.Say(note.Text("model", r.Model).Int("n", r.Dropped)))
	}
	return o
}

func (s *Shop) disclosureTable(words message.Printer) write.Table {
	t := write.Table{
		Title: words.Say(message.New("shop.disclosures", "Disclosures")), Brief: true,
		Head: []string{words.Say(message.New("shop.item", "Item")), words.Say(message.New("shop.status", "Status")),
			words.Say(message.New("shop.evidence", "Evidence")), words.Say(message.New("shop.page", "Page"))},
	}
	switch s.Rules {
	case "japan":
		t.Note = words.Say(message.New("shop.rules-japan", "By Japan's rules for mail order (特定商取引法, article 11)."))
	case "general":
		t.Note = words.Say(message.New("shop.rules-general", "By a general set for shops in English, which is no one country's law."))
	}
	for _, d := range s.Disclosures {
		evidence, where := words.Of(d.Evidence), ""
		if d.URL != "" {
			evidence, where = words.Say(phrase.Quoted(evidence)), s.short(d.URL)
		} else if d.Status == DisclosureMissing {
			evidence = "" // its finding lists the pages
		}
		status, tone := d.Status.Label(), d.Status.tone()
		t.Add(words.Of(d.Name), words.Say(status), strings.TrimSpace(evidence+" "+words.Of(d.Reason)), where)
		t.Tag(1, tone)
	}
	return t
}

// Label names the status for people.
func (s DisclosureStatus) Label() message.Message {
	switch s {
	case DisclosurePresent:
		return message.New("shop.present", "present")
	case DisclosureMissing:
		return message.New("shop.missing", "missing")
	case DisclosureUnclear:
		return message.New("shop.unclear", "unclear")
	case DisclosureNotApplicable:
		return message.New("shop.not-applicable", "not applicable")
	}
	return message.New("shop.not-checked", "not checked")
}

func (s DisclosureStatus) tone() write.Tone {
	switch s {
	case DisclosurePresent:
		return ""
	case DisclosureMissing:
		return write.Critical
	case DisclosureUnclear:
		return write.Warning
	}
	return write.Info
}

func (s *Shop) pageTable(words message.Printer) write.Table {
	t := write.Table{
		Title: words.Say(message.New("shop.pages", "Pages chosen")), Brief: true,
		Head: []string{words.Say(message.New("shop.topic", "Topic")), words.Say(message.New("shop.page", "Page")),
			words.Say(message.New("shop.problem", "Problem"))},
	}
	topics := map[string]message.Message{
		"home":     message.New("shop.topic-home", "home"),
		"notice":   message.New("shop.topic-notice", "notice"),
		"shipping": message.New("shop.topic-shipping", "shipping"),
		"returns":  message.New("shop.topic-returns", "returns"),
		"guide":    message.New("shop.topic-guide", "guide"),
		"contact":  message.New("shop.topic-contact", "contact"),
		"about":    message.New("shop.topic-about", "about"),
		"pricing":  message.New("shop.topic-pricing", "pricing"),
		"listing":  message.New("shop.topic-listing", "listing"),
		"product":  message.New("shop.topic-product", "product"),
		"privacy":  message.New("shop.topic-privacy", "privacy"),
		"terms":    message.New("shop.topic-terms", "terms"),
		"faq":      message.New("shop.topic-faq", "faq"),
		"service":  message.New("shop.topic-service", "service"),
	}
	for _, p := range s.Pages {
		t.Add(cmp.Or(words.Say(topics[p.Topic]), p.Topic), s.short(p.URL), words.Of(p.Problem))
	}
	return t
}

func (s *Shop) linksWorstFirst() []ShopLink {
	return slices.SortedStableFunc(slices.Values(s.Links), func(a, b ShopLink) int { return a.Status.rank() - b.Status.rank() })
}

func (s *Shop) linkTable(words message.Printer) write.Table {
	t := write.Table{
		Title: words.Say(message.New("shop.links", "Links that are not known to work")),
		Head: []string{words.Say(message.New("shop.status", "Status")), words.Say(message.New("shop.link", "Link")),
			words.Say(message.New("shop.why", "Why")), words.Say(message.New("shop.found-on", "Found on"))},
	}
	for _, l := range s.linksWorstFirst() {
		if l.Status == LinkOK {
			continue
		}
		var foundOn []string
		for _, address := range l.FoundOn {
			foundOn = append(foundOn, s.short(address))
		}
		status, tone := l.Status.label()
		t.Add(words.Say(status), s.short(l.URL), words.Of(l.Reason), strings.Join(foundOn, ", "))
		t.Tag(0, tone)
	}
	return t
}

func (s LinkStatus) label() (message.Message, write.Tone) {
	switch s {
	case LinkOK:
		return message.New("shop.link-ok", "ok"), ""
	case LinkBroken:
		return message.New("shop.link-broken", "broken"), write.Critical
	case LinkSoft404:
		return message.New("shop.link-soft", "soft 404"), write.Warning
	case LinkSkipped:
		return message.New("shop.link-skipped", "skipped"), write.Info
	}
	return message.New("shop.link-unverified", "unverified"), write.Info
}

func (s *Shop) sheet(words message.Printer) write.Table {
	t := write.Table{Head: []string{"type", "subject", "status", "evidence", "page", "fix"}}
	for _, d := range s.Disclosures {
		t.Add("disclosure", d.Item, string(d.Status), strings.TrimSpace(words.Of(d.Evidence)+" "+words.Of(d.Reason)), d.URL, words.Of(d.Fix))
	}
	for _, l := range s.linksWorstFirst() {
		t.Add("link", l.URL, string(l.Status), words.Of(l.Reason), strings.Join(l.FoundOn, " "), "")
	}
	for _, f := range s.Findings {
		if f.Grade == ModelJudged {
			evidence := words.Of(f.Consequence) + " " + strings.Join(words.OfAll(f.Evidence), " ")
			t.Add("review", f.Subject, string(f.Grade), evidence, "", words.Of(f.Fix))
		}
	}
	return t
}

func (s *Shop) headline() message.Message {
	if s.count(DisclosureNotChecked) == len(s.Disclosures) {
		return message.New("shop.none-checked", "The disclosures could not be checked")
	}
	asked := len(s.Disclosures) - s.count(DisclosureNotApplicable)
	return message.Commas(
		message.New("shop.n-present", "{n} of {all} disclosures are present").Int("n", s.count(DisclosurePresent)).Int("all", asked),
		ifAny(s.count(DisclosureMissing), message.New("shop.n-missing", "{n} missing")),
		ifAny(s.count(DisclosureUnclear), message.New("shop.n-unclear", "{n} unclear")),
		ifAny(s.count(DisclosureNotChecked), message.New("shop.n-not-checked", "{n} not checked")),
	)
}

// ifAny gives a message its n, or says nothing of none.
func ifAny(n int, m message.Message) message.Message {
	if n <= 0 {
		return message.Message{}
	}
	return m.Int("n", n)
}

func (s *Shop) linkSummary() message.Message {
	if len(s.Links) == 0 {
		return message.New("shop.no-links", "No links were found.")
	}
	counts := map[LinkStatus]int{}
	for _, l := range s.Links {
		counts[l.Status]++
	}
	return message.New("shop.link-summary", "{n|# link|# links}: {counts}.").Int("n", len(s.Links)).Part("counts", message.Commas(
		ifAny(counts[LinkOK], message.New("shop.n-ok", "{n} ok")),
		ifAny(counts[LinkBroken], message.New("shop.n-broken", "{n} broken")),
		ifAny(counts[LinkSoft404], message.New("shop.n-soft", "{n} soft 404")),
		ifAny(counts[LinkUnverified], message.New("shop.n-unverified", "{n} unverified")),
		ifAny(counts[LinkSkipped], message.New("shop.n-skipped", "{n} skipped")),
	))
}
