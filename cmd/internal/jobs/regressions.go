package jobs

import (
	"net/http"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// The subjects of a regression that matter here. All but the first are a diff's.
const (
	unreadable    = "unreadable"
	outcomeChange = "outcome"
	renderChange  = "render"
	engineChange  = "engine"
	scoreChange   = "score"
	textChange    = "text"
	findingChange = "finding"
	pageChange    = "page"
)

// A comparison is what one run shows against the baseline. A page is known by its URL in a crawl, and else by "".
type comparison struct {
	worse []store.Regression
	// isInconclusive reports that the absence of a regression proves nothing.
	isInconclusive bool
	// unseen holds the pages of which that is so, and read those that at least answered.
	unseen, read map[string]bool
}

// whyUnread returns the zero message if a run could read its page or site.
func whyUnread(run report.Document) message.Message {
	switch r := run.(type) {
	case *report.Page:
		return reasonOf(r.Outcome, r.Reason, r.Messages)
	case *report.Crawl:
		return reasonOf(r.Outcome, r.Reason, r.Messages)
	}
	return message.Message{}
}

func reasonOf(outcome report.Outcome, reason string, said message.Messages) message.Message {
	switch {
	case outcome == report.Analyzed:
		return message.Message{}
	case outcome == report.RobotsUnavailable:
		return message.New("watch.site-down", "the site is down, or its robots.txt answers with an error")
	case reason == "":
		return message.New("watch.no-answer", "the site gave no usable answer")
	}
	return said.Of(reason)
}

// compareRun takes nil for the baseline of a first run. A page that cannot be read is one regression, whatever follows from that.
func compareRun(baseline, run report.Document) (comparison, error) {
	if why := whyUnread(run); !why.IsZero() {
		c := comparison{isInconclusive: true}
		if baseline != nil { // what has never been read has not got worse
			c.worse = []store.Regression{outageOf(run, why)}
		}
		return c, nil
	}
	c := comparison{unseen: map[string]bool{}, read: map[string]bool{"": true}}
	if baseline == nil {
		return c, nil
	}
	diff, err := report.Compare(baseline, run)
	if err != nil {
		return c, err
	}
	c.isInconclusive = diff.Inconclusive != ""
	if crawl, isCrawl := run.(*report.Crawl); isCrawl {
		for _, p := range crawl.Pages {
			c.read[p.URL], c.unseen[p.URL] = p.Outcome == report.Analyzed, p.Outcome != report.Analyzed
		}
	}
	for _, change := range diff.NotChecked {
		if change.What == textChange || change.What == pageChange {
			c.unseen[change.URL] = true
		}
	}
	isDown, shutOut := map[string]bool{}, map[string][]string{}
	for _, change := range diff.Worse {
		isDown[change.URL] = isDown[change.URL] || change.What == outcomeChange
		if change.What == engineChange && change.After == string(report.Excluded) {
			shutOut[change.URL] = append(shutOut[change.URL], change.ID)
		}
	}
	for _, change := range diff.Worse {
		r := store.Regression{Change: change, Message: diff.Messages.Of(change.Text)}
		if change.What == outcomeChange {
			r.ShutOut = shutOut[change.URL]
		}
		if !isDown[change.URL] || change.What == outcomeChange {
			c.worse = append(c.worse, r)
		}
	}
	return c, nil
}

// outageOf takes a run that could not read its page or site.
func outageOf(run report.Document, why message.Message) store.Regression {
	outage := store.Regression{What: unreadable}
	if page, isPage := run.(*report.Page); isPage {
		// The report's own reason suspects a typing mistake, but this address has worked.
		if page.Outcome == report.HTTPError && page.HTTPStatus >= http.StatusBadRequest {
			why = message.New("watch.http-error", "it now answers with the error {status}").Int("status", page.HTTPStatus)
		}
		for _, engine := range page.Engines {
			if engine.Verdict == report.Excluded {
				outage.ShutOut = append(outage.ShutOut, engine.ID)
			}
		}
	}
	outage.Message = message.New("watch.unreadable", "It cannot be read: {reason}").Part("reason", why)
	outage.Text = outage.Message.String()
	return outage
}
