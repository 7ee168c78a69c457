package engine

import (
	"net/url"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/robots"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// Crawlers returns what a robots.txt tells each known crawler about a URL.
func Crawlers(file *robots.File, u *url.URL) (crawlers []report.Crawler) {
	for _, v := range Known().Vendors {
		add := func(purpose report.Purpose, tokens []string) {
			for _, token := range tokens {
				if !slices.ContainsFunc(crawlers, func(c report.Crawler) bool { return c.Token == token }) {
					verdict := file.For(v.groupFor(file, token)).Check(u)
					crawlers = append(crawlers, report.Crawler{
						Token: token, Purpose: purpose, Engine: v.ID, Allowed: verdict.Allowed, Line: verdict.Line, Rule: verdict.Rule,
					})
				}
			}
		}
		add(report.ForSearch, slices.DeleteFunc(slices.Clone(v.Search), func(token string) bool { return slices.Contains(v.Training, token) }))
		add(report.ForTraining, v.Training)
		add(report.ForUser, v.User)
	}
	return crawlers
}

// groupFor returns the name under which robots.txt addresses a token: its own, or that of a group which it follows.
func (v Vendor) groupFor(file *robots.File, token string) string {
	for _, name := range append([]string{token}, v.Follows[token]...) {
		if file.For(name).Named {
			return name
		}
	}
	return token
}

// denial explains why robots.txt keeps the token from u, as a clause. It says nothing if it does not.
func (a *assessor) denial(token string, u *url.URL) message.Message {
	file := a.Robots[weburl.Origin(u)].File
	if file == nil {
		return message.Message{}
	}
	group := a.groupFor(file, token)
	verdict := file.For(group).Check(u)
	if verdict.Allowed {
		return message.Message{}
	}
	denial := message.New("engine.denial", "{file} disallows {crawler} on line {line} ({rule})")
	if group != token {
		denial = message.New("engine.denial-follows", "{file} disallows {crawler}, which follows {group}, on line {line} ({rule})").
			Text("group", group)
	}
	return denial.Text("file", a.Short(weburl.Origin(u)+"/robots.txt")).Text("crawler", token).Int("line", verdict.Line).
		Text("rule", verdict.Rule)
}

func (a *assessor) checkRobots() {
	u := a.Response.URL
	if a.Robots[weburl.Origin(u)].IsUnseen {
		a.add(Unseen, report.Unknown, message.New("engine.robots-unseen", "robots.txt is not in the recording, so its rules were not checked."))
	}
	for _, step := range slices.Backward(a.Hops()) {
		for _, token := range a.Search {
			denial := a.denial(token, step)
			if denial.IsZero() {
				continue
			}
			reason := message.New("engine.denied", "{denial}.")
			if step != u {
				reason = message.New("engine.denied-redirect",
					"{denial}, so the redirect at {address} is not followed. The page may be read at its own address.").
					Text("address", a.Short(step.String()))
			}
			a.obstacles = append(a.obstacles, Obstacle{Kind: Disallowed, Verdict: report.Excluded, Reason: reason.Part("denial", denial),
				Crawler: token})
			return
		}
	}
	for _, token := range a.MayFollow {
		if denial := a.denial(token, u); !denial.IsZero() && !a.Robots[weburl.Origin(u)].For(a.Search[0]).Named {
			a.reach.IsUnknown = true
			a.add(Unseen, report.Unknown, message.New("engine.may-follow",
				"{denial}. No group names {crawler}, which may then follow the rules for other search crawlers.").
				Part("denial", denial).Text("crawler", a.Search[0]))
			break
		}
	}
	for _, plan := range a.WillFollow {
		file := a.Robots[weburl.Origin(u)].File
		if denial := a.denial(plan.Group, u); !denial.IsZero() && file.For(plan.Group).Named && !file.For(plan.Token).Named {
			a.add(Coming, report.Eligible, message.New("engine.will-follow",
				"{denial}. From early {year}, that holds for {crawler} too, which keeps the page out of {engine}'s answers.").
				Part("denial", denial).Int("year", plan.EarlyIn).Text("crawler", plan.Token).Text("engine", a.Name))
		}
	}
	for _, token := range a.User {
		if denial := a.denial(token, u); !denial.IsZero() && a.UserObeys {
			a.note(message.New("engine.denied-user", "{denial}, so the page is not opened when a user asks for it.").Part("denial", denial))
		}
	}
}

// CrawlersOf returns what robots.txt tells each known crawler about a page and the redirects to it. It is empty if the file was not read.
func CrawlersOf(p *evidence.Page) []report.Crawler {
	answer := p.Robots[weburl.Origin(p.Response.URL)]
	if answer.File == nil || answer.IsUnseen {
		return nil
	}
	crawlers := Crawlers(answer.File, p.Response.URL)
	for _, hop := range p.Response.Redirects {
		for _, atHop := range Crawlers(p.Robots[weburl.Origin(hop.URL)].File, hop.URL) {
			i := slices.IndexFunc(crawlers, func(c report.Crawler) bool { return c.Token == atHop.Token })
			if crawlers[i].Allowed && !atHop.Allowed {
				atHop.At = hop.URL.String()
				crawlers[i] = atHop
			}
		}
	}
	return crawlers
}
