package server

import (
	"crypto/rand"
	"embed"
	"html/template"
	"sync"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
)

//go:embed web
var webFiles embed.FS

// pages holds the templates for each language that has been needed.
var pages sync.Map

func pagesIn(language message.Language) *template.Template {
	parsed, isParsed := pages.Load(language)
	if !isParsed {
		functions := functionsFor(message.Printer{Language: language, OnWeb: true})
		parsed, _ = pages.LoadOrStore(language, template.Must(template.New("").Funcs(functions).ParseFS(webFiles, "web/*")))
	}
	return parsed.(*template.Template)
}

// functionsFor has say for a template's own sentences, and tell for a message that was made in Go.
func functionsFor(words message.Printer) template.FuncMap {
	return template.FuncMap{
		"say":       words.InTemplate,
		"tell":      words.Say,
		"lang":      words.Lang,
		"when":      func(t time.Time) string { return words.Say(momentOf(t)) },
		"sentence":  words.Sentence,
		"kinds":     func() []jobs.Kind { return jobs.Kinds },
		"kind":      jobs.KindOf,
		"result":    resultOf,
		"readable":  readableAddress,
		"addressOn": addressOn,
		"picture":   thumbnailURL,
		"token":     rand.Text,
	}
}

func momentOf(t time.Time) message.Message {
	return message.New("web.when", "{day}, {time} UTC").Day("day", t.UTC()).Text("time", t.UTC().Format("15:04"))
}
