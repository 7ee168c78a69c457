package links

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/challenge"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var (
	// shareAddress matches a host and path that post something, or open a message or a call.
	shareAddress = regexp.MustCompile(`(?i)^(?:[^/]+\.)?(?:(?:twitter|x|threads|bsky)\.(?:com|net|` +
		`app)/(?:intent/|share\b)|facebook\.com/(?:sharer|share\.php|dialog/)|` +
		`linkedin\.com/(?:share|sharing/|cws/share)|pinterest\.[a-z.]+/pin/create|line\.me/(?:r/(?:msg|share)|` +
		`lineit/)|line\.naver\.jp/r/msg|b\.hatena\.ne\.jp/(?:add|entry)|` +
		`getpocket\.com/(?:edit|save)|reddit\.com/submit|tumblr\.com/(?:share|widgets/share)|(?:t|telegram)\.me/share|` +
		`wa\.me/|whatsapp\.com/send|vk\.com/share|addtoany\.com/|addthis\.com/)`)
	// shareQuery matches the forms that any site may have: WordPress's buttons, and /share?url=.
	shareQuery = regexp.MustCompile(`(?i)[?&]share=[a-z-]+(?:&|$)|/(?:share|sharer|tweet)(?:\.php)?/?\?(?:.*&)?(?:u|url|text)=`)

	errLeftAlone = message.New("links.left-alone", "it redirects to a page that is never requested, {address}")
)

func reasonToSkip(link page.Link) message.Message {
	switch {
	case shareAddress.MatchString(link.URL.Hostname()+link.URL.Path) || shareQuery.MatchString(link.URL.RequestURI()):
		return message.New("links.share", "share links are never followed")
	case topic.IsPrivate(link):
		return message.New("links.private", "cart, checkout, login, account, order and search pages are never requested")
	}
	return message.Message{}
}

func request(u *url.URL, maxBytes int64) fetch.Request {
	r := outcome.PageRequest(u)
	refuseSignIn := r.CheckRedirect
	r.MaxBytes, r.CheckRedirect = maxBytes, func(to *url.URL) error {
		if err := refuseSignIn(to); err != nil || reasonToSkip(page.Link{URL: to}).IsZero() {
			return err
		}
		return errLeftAlone.Text("address", to.Host+to.EscapedPath())
	}
	return r
}

// IsBroken reports whether a page of the site fails for a visitor as it did for the bot.
func IsBroken(resp *evidence.Response, err error) bool {
	status, _ := judge(resp, err, true)
	return status == report.LinkBroken
}

// judge calls a link broken only on an answer that a visitor would get too. Other sites turn bots away
// with server errors and with redirects that wait for a cookie, so those count only on the site itself.
func judge(resp *evidence.Response, err error, onSite bool) (_ report.LinkStatus, reason message.Message) {
	switch {
	case errors.Is(err, errLeftAlone) || errors.Is(err, outcome.ErrSignIn):
		return report.LinkSkipped, message.OfError(err)
	case onSite && fetch.KindOf(err) == fetch.BadRedirect:
		return report.LinkBroken, message.OfError(err)
	case !onSite && fetch.KindOf(err) == fetch.Disallowed:
		return report.LinkUnverified, message.New("links.disallowed", "that site does not let our bot request it")
	case err != nil:
		return report.LinkUnverified, message.OfError(err)
	}
	if check := challenge.Describe(resp.Header, resp.Body); !check.IsZero() {
		return report.LinkUnverified, message.New("links.challenged", "it answers our bot with {check}").Part("check", check)
	}
	switch status := resp.Status; {
	case status >= http.StatusOK && status < http.StatusMultipleChoices:
		return report.LinkOK, message.Message{}
	case status == http.StatusNotFound || status == http.StatusGone || onSite && status == http.StatusInternalServerError:
		if len(resp.Redirects) > 0 {
			return report.LinkBroken, message.New("links.redirect-answers", "it redirects to {address}, which answers {status}").
				Text("address", resp.URL.String()).Text("status", resp.StatusText())
		}
		return report.LinkBroken, message.New("links.answers", "it answers {status}").Text("status", resp.StatusText())
	}
	return report.LinkUnverified, message.New("links.answers-bot", "it answers our bot with {status}").Text("status", resp.StatusText())
}
