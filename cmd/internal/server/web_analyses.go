package server

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
	"github.com/unscripted-project/unscripted/cmd/internal/questions"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
	"github.com/unscripted-project/unscripted/cmd/internal/urllist"
)

// A listing is one page of analyses.
type listing struct {
	Analyses []store.Analysis
	pager
}

// list takes "" for all addresses, and for all kinds.
func (v visit) list(address, kind string, size int) (list listing, _ error) {
	filter := store.Filter{Kind: kind, Before: v.r.FormValue("cursor"), After: v.r.FormValue("back")}
	found, err := v.Queue.List(v.r.Context(), v.owner, address, filter, size+1)
	list.Analyses, list.pager = pageOf(v, found, size, func(a store.Analysis) string { return a.ID })
	return list, err
}

func (v visit) home() error { return v.showHome(nil) }

func (v visit) showHome(problem error) error {
	list, err := v.list("", "", 25)
	if err == nil {
		show(v, "home.html", list, problem)
	}
	return err
}

func (v visit) submit() error {
	request, err := v.requestOfForm()
	if err != nil {
		return v.showHome(err)
	}
	analysis, err := v.Queue.SubmitOnce(v.r.Context(), v.owner, request, v.r.FormValue("token"))
	if err != nil {
		return v.showHome(err)
	}
	return v.goTo("/analyses/" + analysis.ID)
}

// requestOfForm starts from the request of the analysis that the field like names, so that running again keeps its options.
func (v visit) requestOfForm() (request store.Request, err error) {
	request, err = v.baseRequest()
	if err != nil {
		return request, err
	}
	kind := jobs.KindOf(request.Kind)
	request.URL, request.Owner = v.r.FormValue("url"), kind.Takes("owner") && v.r.FormValue("owner") != ""
	if err := checkAddress(request.URL); err != nil {
		return request, err
	}
	if kind.ID == "card" && urllist.CheckHost(request.URL) != nil {
		return request, errNoAddress
	}
	return request, nil
}

func (v visit) baseRequest() (store.Request, error) {
	if id := v.r.FormValue("like"); id != "" {
		earlier, err := v.Queue.Analysis(v.r.Context(), v.owner, id)
		if !errors.Is(err, store.ErrNotFound) {
			earlier.Request.Callback = "" // nobody waits for this one
			v.r.Form.Set("questions", strings.Join(earlier.Request.Questions, "\n"))
			return earlier.Request, err
		}
	}
	// The form has every option, and each kind takes its own.
	kind := jobs.KindOf(v.r.FormValue("kind"))
	request := store.Request{Kind: v.r.FormValue("kind"), Screenshot: kind.Takes("screenshot")}
	if kind.Takes("device") {
		request.Device = v.r.FormValue("device")
	}
	if !kind.Takes("questions") {
		return request, nil
	}
	asked, err := questionsOf(v.r.FormValue("questions"))
	for _, question := range asked {
		request.Questions, request.Counts = append(request.Questions, question.Text), append(request.Counts, question.Count)
	}
	return request, err
}

func questionsOf(pasted string) ([]report.Question, error) {
	const most = 1000
	asked, err := questions.Parse(pasted)
	if err != nil {
		return nil, invalid(message.New("web.questions-unusable", "the list of questions cannot be used: {reason}").
			Part("reason", message.OfError(err)))
	}
	if len(asked) > most || analyzer.CheckQuestions(asked) != nil {
		return nil, invalid(message.New("web.questions-limits", "give up to {n} questions, in words, with at most {length} characters in each").
			Int("n", most).Int("length", analyzer.MaxQuestionLength))
	}
	return asked, nil
}

// A reportBar is what stands above a report.
type reportBar struct {
	store.Analysis
	// Address is the final one, if that is known.
	Address   string
	ExpiresAt time.Time
	// NextStep is set if the page could not be read.
	NextStep message.Message
	// Since is nil for a first run.
	Since *news
}

// analysis shows the report, or else the progress.
func (v visit) analysis() error {
	analysis, err := v.Queue.Await(v.r.Context(), v.owner, v.r.PathValue("id"), 500*time.Millisecond)
	if err != nil {
		return err
	}
	v = v.reading(analysis)
	if analysis.State != store.Done {
		show(v, "progress.html", progressOf(analysis), nil)
		return nil
	}
	done, err := v.run(v.r.Context(), v.owner, analysis.ID)
	if err != nil {
		return err
	}
	bar := reportBar{Analysis: analysis, Address: analysis.URL, ExpiresAt: analysis.ExpiresAt(v.Bot.Retention), NextStep: nextStepAfter(done)}
	if page, isPage := done.document.(*report.Page); isPage && page.FinalURL != "" {
		bar.Address = page.FinalURL
	} else if analysis.Summary != nil && analysis.Summary.FinalURL != "" {
		bar.Address = analysis.Summary.FinalURL
	}
	bar.Since, err = v.newsOf(done)
	if err != nil {
		return fmt.Errorf("comparing with the run before: %w", err)
	}
	return showDocument(v, done.document, "report-bar", bar)
}

func (v visit) download() error {
	done, err := v.run(v.r.Context(), v.owner, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	format := report.Format(v.r.PathValue("format"))
	content, err := fileOf(done.document, format, v.reading(done.Analysis).words.Lang())
	if err != nil {
		return err
	}
	return v.sendFile(reportNameOf(done.Analysis)+format.Extension(), content)
}

func (v visit) askToDeleteAnalysis() error {
	analysis, err := v.Queue.Analysis(v.r.Context(), v.owner, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	show(v.reading(analysis), "confirm.html", confirmation{
		Question: message.New("web.ask-delete", "Delete this analysis?"), Subject: analysis.URL, Back: "/analyses/" + analysis.ID,
		Consequence: message.New("web.ask-delete-why", "The report of {when} cannot be brought back.").Part("when", momentOf(analysis.CreatedAt)),
	}, nil)
	return nil
}

func (v visit) deleteAnalysis() error {
	if err := v.Queue.DeleteAnalysis(v.r.Context(), v.owner, v.r.PathValue("id")); err != nil {
		return err
	}
	return v.goTo("/")
}
