package jobs

import (
	"slices"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// Headline says in a few words what happened. An alert and the web page share it.
func Headline(w store.Watch, e store.WatchEvent) message.Message {
	switch {
	case e.What == store.Regressed:
		return message.New("watch.regressed", "Something got worse for AI engines")
	case e.What == store.Mended && e.Remaining > 0:
		return message.New("watch.partly-mended", "This is mended, but other problems remain")
	case e.What == store.Mended:
		return message.New("watch.mended", "This is mended")
	case e.What == store.Accepted:
		return message.New("watch.accepted", "These changes were accepted as meant")
	case e.What == store.Tested:
		return message.New("watch.test", "This is a test: alerts will arrive like this one")
	case len(e.Changes) > 0:
		return message.New("watch.changed", "robots.txt has changed who may read the page")
	case e.Error != "":
		return Failure(w, e.Error, e.Why)
	case len(e.Crawlers) > 0:
		return message.New("watch.robots-read", "robots.txt was read")
	}
	return message.New("watch.first-run", "The first run, with which later ones are compared")
}

// Failure says why a check read nothing. The first release stored only the English.
func Failure(w store.Watch, english string, why message.Message) message.Message {
	if why.IsZero() {
		why = message.Verbatim(english)
	}
	if w.IsMonitor() {
		return message.New("watch.check-failed", "The check read no page: {reason}").Part("reason", why)
	}
	return message.New("watch.robots-failed", "robots.txt could not be read: {reason}").Part("reason", why)
}

// Details returns the lines under an event's headline.
func Details(e store.WatchEvent) []message.Message {
	return append(accessLines(e.Changes), regressionLines(e.News)...)
}

// regressionLines names the engines first, and then what was or is wrong.
func regressionLines(news store.News) []message.Message {
	var excluded, limited []string
	var lines []message.Message
	for _, r := range news.Regressions {
		for _, id := range r.ShutOut {
			excluded = append(excluded, analyzer.EngineName(id))
		}
		switch {
		case r.What != engineChange && news.What == store.Mended:
			lines = append(lines, message.New("watch.was-reported", "Earlier report: {problem}").Part("problem", withoutNew(r.Message)))
		case r.What != engineChange:
			lines = append(lines, r.Message)
		case r.After == string(report.Excluded):
			excluded = append(excluded, analyzer.EngineName(r.ID))
		default:
			limited = append(limited, analyzer.EngineName(r.ID))
		}
	}
	ofExcluded := message.New("watch.excluded", "Now shut out: {engines}")
	ofLimited := message.New("watch.limited", "Now able to use only a part: {engines}")
	if news.What == store.Mended {
		ofExcluded = message.New("watch.not-excluded", "No longer shut out: {engines}")
		ofLimited = message.New("watch.not-limited", "No longer limited: {engines}")
	}
	lines = slices.Concat(naming(ofExcluded, excluded), naming(ofLimited, limited), lines)
	if news.More > 0 {
		lines = append(lines, andMore(news.More))
	}
	return lines
}

// withoutNew leaves a finding's title where a diff has announced it as new, which a mended one no longer is.
func withoutNew(m message.Message) message.Message {
	m.Args = slices.Clone(m.Args)
	for i, arg := range m.Args {
		switch {
		case arg.Message == nil:
		case m.ID == "diff.new" && arg.Name == "finding":
			return *arg.Message
		default:
			m.Args[i].Message = new(withoutNew(*arg.Message))
		}
	}
	return m
}

// andMore ends a list that was cut short.
func andMore(n int) message.Message { return message.New("watch.more", "And {n} more").Int("n", n) }

func naming(line message.Message, names []string) []message.Message {
	if len(names) == 0 {
		return nil
	}
	return []message.Message{line.Part("engines", message.And(message.Each(slices.Compact(slices.Sorted(slices.Values(names))))...))}
}

// accessLines has one for each purpose and new state, with the worst news first.
func accessLines(changed []report.Crawler) (lines []message.Message) {
	for _, isAllowed := range []bool{false, true} {
		line := message.New("watch.now-disallowed", "Now disallowed, {purpose}: {crawlers}")
		if isAllowed {
			line = message.New("watch.now-allowed", "Now allowed, {purpose}: {crawlers}")
		}
		for _, purpose := range []report.Purpose{report.ForSearch, report.ForUser, report.ForTraining} {
			var names []message.Message
			for _, c := range changed {
				if c.Allowed == isAllowed && c.Purpose == purpose {
					names = append(names, CrawlerName(c))
				}
			}
			if len(names) > 0 {
				lines = append(lines, line.Part("purpose", PurposeOf(purpose)).Part("crawlers", message.Commas(names...)))
			}
		}
	}
	told := map[int]bool{0: true}
	for _, c := range changed {
		if !told[c.Line] {
			told[c.Line] = true
			lines = append(lines, RuleOf(c))
		}
	}
	return lines
}

// CrawlerName names a crawler by the engines that it reads for.
func CrawlerName(c report.Crawler) message.Message {
	users := analyzer.UsersOfCrawler(c.Token)
	if len(users) == 0 {
		return message.Verbatim(c.Token)
	}
	return message.New("watch.crawler", "{engines} ({token})").Text("engines", strings.Join(users, " / ")).Text("token", c.Token)
}

// RuleOf quotes the line that decides a crawler's access.
func RuleOf(c report.Crawler) message.Message {
	return message.New("watch.rule", "Line {line} of robots.txt: {rule}").Int("line", c.Line).Text("rule", c.Rule)
}

// PurposeOf says what a crawler reads pages for.
func PurposeOf(purpose report.Purpose) message.Message {
	switch purpose {
	case report.ForTraining:
		return message.New("watch.for-training", "for training")
	case report.ForUser:
		return message.New("watch.for-user", "when a user asks")
	case report.ForSearch:
	}
	return message.New("watch.for-search", "for search")
}

// SpanInWords gives a length of time in the largest unit that fits it.
func SpanInWords(span time.Duration) message.Message {
	switch {
	case span%day == 0:
		return message.New("watch.days", "{n|# day|# days}").Int("n", int(span/day))
	case span%time.Hour == 0:
		return message.New("watch.hours", "{n|# hour|# hours}").Int("n", int(span/time.Hour))
	case span%time.Minute == 0:
		return message.New("watch.minutes", "{n|# minute|# minutes}").Int("n", int(span/time.Minute))
	}
	return message.New("watch.seconds", "{n|# second|# seconds}").Int("n", int(span/time.Second))
}

// LinesOf words regressions as an alert would.
func LinesOf(regressions []store.Regression) []message.Message {
	return regressionLines(newsOf(store.Regressed, regressions, 0))
}
