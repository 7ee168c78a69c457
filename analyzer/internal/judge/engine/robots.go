package engine

import (
	"fmt"
	"net/url"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/robots"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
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

// denial explains why robots.txt keeps the token from u, or returns "".
func (a *assessor) denial(token string, u *url.URL) string {
	file := a.Robots[weburl.Origin(u)].File
	if file == nil {
		return ""
	}
	group := a.groupFor(file, token)
	verdict := file.For(group).Check(u)
	if verdict.Allowed {
		return ""
	}
	if group != token {
		token += ", which follows " + group + ","
	}
	return fmt.Sprintf("%s disallows %s on line %d (%s)", a.Short(weburl.Origin(u)+"/robots.txt"), token, verdict.Line, verdict.Rule)
}

func (a *assessor) checkRobots() {
	u := a.Response.URL
	if a.Robots[weburl.Origin(u)].IsUnseen {
		a.add(Unseen, report.Unknown, "robots.txt is not in the recording, so its rules were not checked.")
	}
	for _, step := range slices.Backward(a.Hops()) {
		for _, token := range a.Search {
			denial := a.denial(token, step)
			if denial == "" {
				continue
			}
			if step != u {
				denial += fmt.Sprintf(", so the redirect at %s is not followed. The page may be read at its own address", a.Short(step.String()))
			}
			a.obstacles = append(a.obstacles, Obstacle{Kind: Disallowed, Verdict: report.Excluded, Reason: denial + ".", Crawler: token})
			return
		}
	}
	for _, token := range a.MayFollow {
		if denial := a.denial(token, u); denial != "" && !a.Robots[weburl.Origin(u)].For(a.Search[0]).Named {
			a.reach.IsUnknown = true
			a.add(Unseen, report.Unknown,
				fmt.Sprintf("%s. No group names %s, which may then follow the rules for other search crawlers.", denial, a.Search[0]))
			break
		}
	}
	for _, plan := range a.WillFollow {
		file := a.Robots[weburl.Origin(u)].File
		if denial := a.denial(plan.Group, u); denial != "" && file.For(plan.Group).Named && !file.For(plan.Token).Named {
			a.add(Coming, report.Eligible, fmt.Sprintf("%s. From %s, that holds for %s too, which keeps the page out of %s's answers.",
				denial, plan.When, plan.Token, a.Name))
		}
	}
	for _, token := range a.User {
		if denial := a.denial(token, u); denial != "" && a.UserObeys {
			a.note(denial + ", so the page is not opened when a user asks for it.")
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
