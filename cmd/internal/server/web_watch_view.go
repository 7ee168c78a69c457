package server

import (
	"net/url"
	"regexp"
	"slices"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// A watchView is a watch in words.
type watchView struct {
	store.Watch
	// CallbackHost leaves out the path, which is a chat tool's secret.
	CallbackHost       string
	KindName, Interval message.Message
	State              message.Message
	Tone               string
	Failure            message.Message
	Problems, Doubts   []message.Message
	Events             []eventView
	Access             []accessView
}

type eventView struct {
	At                 time.Time
	Headline, Delivery message.Message
	Details            []message.Message
}

type accessView struct {
	Name, Purpose, Rule message.Message
	IsAllowed           bool
}

func viewOfWatch(whole WatchWithHistory) watchView {
	w := whole.Watch
	view := watchView{
		Watch: w, KindName: nameOfWatchKind(w.Kind), Interval: jobs.SpanInWords(time.Duration(w.IntervalSeconds) * time.Second),
		Problems: jobs.LinesOf(w.Regressions), Doubts: jobs.LinesOf(w.Unconfirmed),
	}
	if callback, err := url.Parse(w.Callback); err == nil {
		view.CallbackHost = callback.Host
	}
	if w.Error != "" {
		view.Failure = jobs.Failure(w, w.Error, w.Why)
	}
	view.State, view.Tone = stateOf(w)
	for _, e := range whole.History {
		view.Events = append(view.Events, eventView{e.At, jobs.Headline(w, e), deliveryOf(e.CallbackStatus), jobs.Details(e)})
	}
	for _, isAllowed := range []bool{false, true} {
		for _, c := range w.Crawlers {
			access := accessView{Name: jobs.CrawlerName(c), Purpose: jobs.PurposeOf(c.Purpose), IsAllowed: c.Allowed}
			if c.Line > 0 {
				access.Rule = jobs.RuleOf(c)
			}
			if c.Allowed == isAllowed {
				view.Access = append(view.Access, access)
			}
		}
	}
	return view
}

// stateOf is never green for a monitor, which knows only that its page got no worse.
func stateOf(w store.Watch) (_ message.Message, tone string) {
	isRefused := func(c report.Crawler) bool { return !c.Allowed }
	switch {
	case len(w.Regressions) > 0:
		return message.New("watch.state-worse", "got worse"), "bad"
	case w.CheckedAt.IsZero():
		return message.New("watch.state-unchecked", "not checked yet"), ""
	case w.Error != "":
		return message.New("watch.state-unread", "could not be read"), "fair"
	case len(w.Unconfirmed) > 0:
		return message.New("watch.state-doubt", "may have got worse"), "fair"
	case w.IsMonitor() && !w.IsClosed:
		return message.New("watch.state-steady", "nothing got worse"), ""
	case w.IsClosed || slices.ContainsFunc(w.Crawlers, func(c report.Crawler) bool { return isRefused(c) && c.Purpose == report.ForSearch }):
		return message.New("watch.state-closed", "closed to an engine"), "bad"
	case slices.ContainsFunc(w.Crawlers, isRefused):
		return message.New("watch.state-partly", "some crawlers disallowed"), "fair"
	}
	return message.New("watch.state-open", "all crawlers allowed"), "good"
}

func nameOfWatchKind(kind store.WatchKind) message.Message {
	switch kind {
	case store.PageWatch:
		return message.New("watch.kind-page", "The page's content")
	case store.CrawlWatch:
		return message.New("watch.kind-crawl", "The whole site")
	case store.RobotsWatch:
	}
	return message.New("watch.kind-robots", "Only robots.txt")
}

var receiversAnswer = regexp.MustCompile(`the receiver answered (\d+)`)

// deliveryOf words a stored status, which the API shows in English.
func deliveryOf(status string) message.Message {
	answer := receiversAnswer.FindStringSubmatch(status)
	switch {
	case status == "":
		return message.Message{}
	case status == "delivered":
		return message.New("watch.delivered", "The webhook was delivered.")
	case answer != nil:
		return message.New("watch.delivery-refused", "The receiver refused the webhook (HTTP {status}). Check its address under “Edit”.").
			Text("status", answer[1])
	}
	return message.New("watch.not-delivered", "The webhook's receiver could not be reached. Check under “Edit” that its address is public.")
}
