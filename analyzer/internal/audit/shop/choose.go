package shop

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/links"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

const (
	maxPages    = 12
	maxSitemaps = 3
	// maxTries keeps the broken links of one topic from using up the pages.
	maxTries = 3

	home topic.Topic = "home"
)

// wanted is in the order of reading. A listing comes before a product, since it leads to one.
var wanted = []topic.Topic{
	topic.Notice, topic.Shipping, topic.Returns, topic.Guide, topic.Contact, topic.About,
	topic.Pricing, topic.Listing, topic.Product, topic.Privacy, topic.Terms,
}

// A chosen page is one that may have disclosures.
type chosen struct {
	report.ShopPage
	// topics has more than one for a page such as "Shipping & returns".
	topics []topic.Topic
	// document is nil if the page was not read. isBroken reports that buyers cannot read it either.
	document *page.Document
	isBroken bool
	// wording is the set of rules that read the lines, for a shop that is judged by shopRules.
	wording, shopRules *ruleSet
	lines              []line
	// holdsNotice reports a legal notice within another page, as on a site of one page.
	holdsNotice bool
}

func (p *chosen) isNotice() bool { return p.is(topic.Notice) || p.holdsNotice }

func (p *chosen) is(topics ...topic.Topic) bool {
	return slices.ContainsFunc(p.topics, func(t topic.Topic) bool { return slices.Contains(topics, t) })
}

func (p *chosen) isOnly(topics []topic.Topic) bool {
	return !slices.ContainsFunc(p.topics, func(t topic.Topic) bool { return !slices.Contains(topics, t) })
}

// A site is a shop whose pages are being chosen and read.
type site struct {
	*Found
	tour    *tour.Tour
	checker *links.Checker
	// hosts are those that the home page links to, without www.
	hosts map[string]bool
}

func (s *Found) short(address string) string {
	if u, err := url.Parse(address); err == nil && u.Host == s.start.Host {
		return u.RequestURI()
	}
	return address
}

// readPages reads the home page, the sitemaps, and the best page for each topic.
func (s *site) readPages(ctx context.Context) error {
	first, err := s.read(ctx, s.tour.Start, home)
	if err != nil {
		return err
	}
	s.start, s.outcome, s.reason = s.tour.Start, first.Outcome, first.Reason
	if first.Document == nil {
		if first.Outcome == report.Analyzed {
			s.outcome = report.NotHTML
		}
		return nil
	}
	s.tour.Progress("Reading the sitemaps", 1, maxPages)
	s.sitemaps, err = s.tour.Sitemaps(ctx, s.tour.Start, maxSitemaps, s.fromSitemap())
	if err != nil {
		return err
	}
	for open := slices.Clone(wanted); len(s.pages) < maxPages; {
		link, topics := s.next(open)
		if topics == nil {
			break
		}
		if _, err := s.read(ctx, link.URL, topics...); err != nil {
			return err
		}
		// After a broken link, the next best gets its chance.
		if !s.pages[len(s.pages)-1].isBroken || s.count(topics[0]) >= maxTries {
			open = slices.DeleteFunc(open, func(t topic.Topic) bool { return t == topics[0] })
		}
	}
	s.noteOutOfReach()
	s.noteFurtherNotices()
	s.finished = true
	return nil
}

// fromSitemap keeps a few addresses of each topic, out of what may be very many.
func (s *site) fromSitemap() func(*url.URL) bool {
	const perTopic = 50
	counts := map[topic.Topic]int{}
	return func(u *url.URL) bool {
		if t, found := topic.Of(page.Link{URL: u}); found && counts[t] < perTopic && s.hosts[weburl.WithoutWWW(u.Hostname())] {
			counts[t]++
			s.candidates = append(s.candidates, page.Link{URL: u})
		}
		return true
	}
}

var (
	questions = regexp.MustCompile(`(?i)^(?:faqs?|frequently asked questions|help|q ?& ?a|よくあるご?質問)$`)
	// productQuery is for shops that serve all pages from one script.
	productQuery = regexp.MustCompile(`(?i)(?:^|&)(?:pid|sku|(?:products?|item|goods)_?(?:id|no|code)?)=\w`)
)

// next returns the best link for the first open topic that has one, with all its topics. After those come guesses.
func (s *site) next(open []topic.Topic) (page.Link, []topic.Topic) {
	s.candidates = slices.DeleteFunc(s.candidates, func(l page.Link) bool { return s.checker.Settled(l.URL) })
	if link, best, found := topic.Best(s.candidates, s.tour.Start, open...); found {
		topics := []topic.Topic{best}
		for _, t := range wanted {
			if _, _, also := topic.Best([]page.Link{link}, s.tour.Start, t); also && t != best {
				topics = append(topics, t)
			}
		}
		return link, topics
	}
	lacksPrices := slices.Contains(open, topic.Product) && slices.Contains(open, topic.Pricing)
	for _, link := range s.candidates {
		switch {
		case topic.IsFile(link.URL):
		case lacksPrices && (page.Prices(link.Text) != nil || productQuery.MatchString(link.URL.RawQuery)):
			return link, []topic.Topic{topic.Product}
		case questions.MatchString(link.Text) && s.count(faq) == 0:
			return link, []topic.Topic{faq, topic.Guide}
		case lacksPrices && weburl.WithoutWWW(link.URL.Hostname()) != weburl.WithoutWWW(s.tour.Start.Hostname()) &&
			link.URL.Path == "/" && s.count(service) < maxServices:
			return link, []topic.Topic{service, topic.Listing}
		}
	}
	return page.Link{}, nil
}

// Pages that are read on a guess. A service is the front page of a subdomain, which may lead to its pricing or terms.
const (
	faq         topic.Topic = "faq"
	service     topic.Topic = "service"
	maxServices             = 2
)

func (s *Found) count(t topic.Topic) (n int) {
	for _, p := range s.pages {
		if p.is(t) {
			n++
		}
	}
	return n
}

func (s *site) read(ctx context.Context, u *url.URL, topics ...topic.Topic) (tour.Page, error) {
	s.tour.Progress("Reading "+links.Key(u), len(s.pages), maxPages)
	got, err := s.checker.Read(ctx, u)
	if err != nil {
		return got, err
	}
	s.pages = append(s.pages, s.pageOf(u, got, topics...))
	return got, nil
}

// pageOf returns what came of reading u, and takes its links as candidates.
func (s *site) pageOf(u *url.URL, got tour.Page, topics ...topic.Topic) *chosen {
	p := &chosen{URL: links.Key(u), Topic: string(topics[0]), topics: topics}
	switch {
	case got.Document == nil:
		p.Problem, p.isBroken = got.Reason, links.IsBroken(got.Response, got.Err)
	case !s.tour.OnSite(got.URL):
		p.Problem = s.Say(message.New("shop.other-site", "it redirects to another site"))
	default:
		p.URL, p.document, p.Problem = links.Key(got.URL), got.Document, s.Say(unreadPart(got, p))
		s.addCandidates(p)
	}
	return p
}

func (s *Found) has(u *url.URL) bool {
	return slices.ContainsFunc(s.pages, func(p *chosen) bool { return p.URL == links.Key(u) })
}

func (s *site) addCandidates(p *chosen) {
	if p.is(home) {
		s.hosts = map[string]bool{weburl.WithoutWWW(p.document.URL.Hostname()): true}
	}
	for _, link := range p.document.Links {
		if p.is(home) && s.tour.OnSite(link.URL) {
			s.hosts[weburl.WithoutWWW(link.URL.Hostname())] = true
		}
		if s.hosts[weburl.WithoutWWW(link.URL.Hostname())] && !topic.IsPrivate(link) {
			s.candidates = append(s.candidates, link)
		}
	}
}

// noteOutOfReach adds the pages that the home page offers buyers, but that were not read: a PDF, a page on a mall's site.
func (s *site) noteOutOfReach() {
	for _, link := range s.pages[0].document.Links {
		t, _ := topic.Of(page.Link{URL: &url.URL{Path: "/"}, Text: link.Text})
		isOfTerms := t == topic.Terms || slices.Contains(termsOfSale, t)
		if !isOfTerms || s.count(t) > 0 {
			continue
		}
		p := &chosen{URL: links.Key(link.URL), Topic: string(t), topics: []topic.Topic{t}}
		switch {
		case s.has(link.URL):
			continue
		case !s.tour.OnSite(link.URL):
			p.Problem = s.Say(message.New("shop.on-other-site", "it is on another site, and was not read"))
		case topic.IsFile(link.URL):
			p.Problem = s.Say(message.New("shop.is-file", "it is a file, and only HTML is read"))
		case topic.IsPrivate(link):
			p.Problem = s.Say(message.New("shop.is-private", "its address is that of a cart, account or order page, which is never requested"))
		case !s.checker.Settled(link.URL):
			p.Problem = s.Say(message.New("shop.page-limit", "it was not read, because of the limit on pages"))
		default:
			continue
		}
		s.pages = append(s.pages, p)
	}
}

// noteFurtherNotices adds a notice on another host to which the shop's own refers buyers for the rest.
func (s *site) noteFurtherNotices() {
	i := slices.IndexFunc(s.pages, func(p *chosen) bool { return p.document != nil && p.is(topic.Notice) })
	if i < 0 {
		return
	}
	notice := s.pages[i].document
	for _, link := range notice.Links {
		t, _ := topic.Of(link)
		isElsewhere := weburl.WithoutWWW(link.URL.Host) != weburl.WithoutWWW(notice.URL.Host)
		// A link to the regulator's site explains the law.
		isOfficial := strings.HasSuffix(link.URL.Hostname(), ".go.jp")
		if t == topic.Notice && isElsewhere && !s.has(link.URL) && !isOfficial {
			problem := s.Say(message.New("shop.further-notice", "it is a further notice on another host, and was not read"))
			s.pages = append(s.pages, &chosen{URL: links.Key(link.URL), Topic: string(t), Problem: problem, topics: []topic.Topic{t}})
			return
		}
	}
}
