package jobs

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
	"github.com/unscripted-project/unscripted/render"
)

const (
	pageKind = "page"
	cardKind = "card"

	maxPageTime  = 2 * time.Minute
	maxAuditTime = 2 * time.Hour
)

// A Kind is something that can be asked for.
type Kind struct {
	ID string
	// Name is what the web page calls it.
	Name message.Message
	// CanCompare reports that two of its reports make a diff.
	CanCompare bool
	// crawls reports that it keeps a journal.
	crawls bool
	// options are those that apply, besides timeout and callback.
	options []string
	// maxTime and maxPages are limits of its own, or 0.
	maxTime  time.Duration
	maxPages int
	run      func(context.Context, task) (report.Document, error)
}

// A task is an analysis that a worker has taken.
type task struct {
	store.Analysis
	workers  *Workers
	analyzer *analyzer.Analyzer
	options  analyzer.Options
	// journal is nil but for a crawl.
	journal *journal
}

func (w *Workers) newTask(a store.Analysis, options analyzer.Options) task {
	siteGate := w.newGate(a.Owner)
	options.CrawlDelayRead, options.Owner = siteGate.noteCrawlDelay, w.Owns(a.Request.URL)
	t := task{Analysis: a, workers: w, analyzer: w.analyzer.WithGate(siteGate), options: options}
	if a.Kind == pageKind {
		t.analyzer = w.analyzer.WithGate(&impatientGate{gate: siteGate})
	}
	return t
}

// Kinds is the one list of them, for the API, the web form and the workers. The first is the default.
var Kinds = []Kind{
	{
		ID: pageKind, Name: message.New("web.kind-page", "This page"),
		CanCompare: true, options: []string{"device", "no_render", "screenshot", "expect"}, maxTime: maxPageTime,
		run: func(ctx context.Context, t task) (report.Document, error) {
			return t.analyzer.Analyze(ctx, t.URL, t.options)
		},
	},
	{
		ID: "crawl", Name: message.New("web.kind-crawl", "The whole site"),
		CanCompare: true, crawls: true,
		options: []string{"device", "device both", "no_render", "screenshot", "max_pages"},
		run: func(ctx context.Context, t task) (report.Document, error) {
			return t.crawl(ctx)
		},
	},
	{
		ID: "answers", Name: message.New("web.kind-answers", "Where it answers questions"),
		crawls: true, options: []string{"device", "no_render", "max_pages", "questions"},
		run: func(ctx context.Context, t task) (report.Document, error) {
			crawl, err := t.crawl(ctx)
			if err != nil {
				return nil, err
			}
			return analyzer.Ask(ctx, crawl, questionsOf(t.Request))
		},
	},
	{
		ID: "shop", Name: message.New("web.kind-shop", "A shop's disclosures and links"),
		options: []string{"review"},
		run: func(ctx context.Context, t task) (report.Document, error) {
			return t.analyzer.Shop(ctx, t.URL, analyzer.ShopOptions{Options: t.options, Review: t.Request.Review})
		},
	},
	{
		ID: cardKind, Name: message.New("web.kind-card", "Who is behind the site"),
		CanCompare: true,
		run: func(ctx context.Context, t task) (report.Document, error) {
			return t.lookUp(ctx)
		},
	},
	{
		ID: "images", Name: message.New("web.kind-images", "The rights to its pictures"),
		options: []string{"max_pages", "owner"}, maxPages: analyzer.MaxImagePages,
		run: func(ctx context.Context, t task) (report.Document, error) {
			options := analyzer.ImagesOptions{Options: t.options, MaxPages: t.Request.MaxPages, ActsForOwner: t.Request.Owner}
			recorded, err := t.workers.Licences(ctx, t.Owner)
			if err != nil {
				return nil, err
			}
			options.Licences = licencesOf(recorded)
			return t.analyzer.Images(ctx, t.URL, options)
		},
	},
}

// KindOf returns the default for "", and the zero Kind for an id that is not known.
func KindOf(id string) Kind {
	for _, kind := range Kinds {
		if kind.ID == id || id == "" {
			return kind
		}
	}
	return Kind{}
}

// Takes reports whether an option, named as in a request, applies.
func (k Kind) Takes(option string) bool { return slices.Contains(k.options, option) }

// optionsOf refuses an option that its kind would ignore.
func optionsOf(request store.Request) (options analyzer.Options, err error) {
	kind := KindOf(request.Kind)
	if kind.ID == "" {
		return options, invalid("there is no kind %q", request.Kind)
	}
	for name, given := range map[string]bool{
		"device": request.Device != "", "device both": request.Device == "both", "no_render": request.NoRender, "screenshot": request.Screenshot,
		"expect": len(request.Expect) > 0, "max_pages": request.MaxPages != 0, "review": request.Review, "owner": request.Owner,
		"questions": len(request.Questions)+len(request.Counts) > 0,
	} {
		if given && !kind.Takes(name) {
			return options, invalid("%s does not apply to the kind %s", name, request.Kind)
		}
	}
	if kind.maxPages > 0 && request.MaxPages > kind.maxPages {
		return options, invalid("max_pages can be at most %d for %s", kind.maxPages, kind.ID)
	}
	if len(request.Counts) > 0 && len(request.Counts) != len(request.Questions) {
		return options, invalid("counts must have one number for each question")
	}
	if err := analyzer.CheckQuestions(questionsOf(request)); err != nil && kind.Takes("questions") {
		return options, InvalidError{err}
	}
	options = analyzer.Options{NoRender: request.NoRender, Screenshot: request.Screenshot, Expect: request.Expect}
	if request.Device != "both" {
		options.Device = render.Device(request.Device)
	} else if request.NoRender {
		return options, invalid("both devices need a render")
	}
	longest := cmp.Or(kind.maxTime, maxAuditTime)
	if request.Timeout != "" {
		options.Timeout, err = time.ParseDuration(request.Timeout)
		if err != nil || options.Timeout <= 0 || options.Timeout > longest {
			return options, invalid("timeout must be a time such as 30s, and at most %v", longest)
		}
	}
	if err := options.Check(); err != nil {
		return options, InvalidError{err}
	}
	return options, nil
}

func questionsOf(request store.Request) (questions []report.Question) {
	for i, text := range request.Questions {
		questions = append(questions, report.Question{Text: text})
		if i < len(request.Counts) {
			questions[i].Count = request.Counts[i]
		}
	}
	return questions
}
