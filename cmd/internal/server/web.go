package server

import (
	"bytes"
	"maps"
	"net/http"
	"net/url"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A visit is a signed-in request for the web page.
type visit struct {
	*server
	w     http.ResponseWriter
	r     *http.Request
	owner string
	// words are in the visitor's language.
	words message.Printer
}

// newVisit takes "" as the owner of a visitor who is not signed in.
func (s *server) newVisit(w http.ResponseWriter, r *http.Request, owner string) visit {
	return visit{s, w, r, owner, message.Printer{Language: languageOf(r), OnWeb: true}}
}

func (s *server) addWeb(mux *http.ServeMux) {
	for route, serve := range map[string]func(visit) error{
		"GET /{$}": visit.home, "POST /analyses": visit.submit, "GET /analyses/{id}": visit.analysis,
		"GET /analyses/{id}/{format}": visit.download, "POST /analyses/{id}/delete": visit.deleteAnalysis,
		"GET /history": visit.history, "GET /changes": visit.changes,
		"GET /cards": visit.cards, "POST /cards": visit.importList, "GET /cards/{id}": visit.showEntry,
		"GET /cards/{id}/card": visit.showCard, "POST /cards/{id}/delete": visit.deleteEntry,
		"GET /watches": visit.watches, "POST /watches": visit.startWatch, "GET /watches/{id}": visit.showWatch,
		"POST /watches/{id}/delete": visit.deleteWatch,
	} {
		mux.Handle(route, s.as(s.signedInOwner, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
			if err := r.ParseForm(); err != nil {
				writeProblem(w, http.StatusBadRequest, "the form cannot be read: "+err.Error())
				return
			}
			v := s.newVisit(w, r, ownerIn(r.Context()))
			if err := serve(v); err != nil {
				show(v, "error.html", struct{}{}, err)
			}
		}), http.RedirectHandler("/sign-in", http.StatusSeeOther)))
	}
	mux.HandleFunc("GET /sign-in", func(w http.ResponseWriter, r *http.Request) {
		show(s.newVisit(w, r, ""), "sign-in.html", struct{}{}, nil)
	})
	mux.HandleFunc("POST /sign-in", s.signIn)
	mux.HandleFunc("POST /sign-out", s.signOut)
}

// A view is what every template gets.
type view[T any] struct {
	Data T
	// Problem says why the request was refused, and Form holds what was typed.
	Problem    string
	Form       url.Values
	CanSignOut bool
}

func viewOf[T any](v visit, data T) view[T] {
	return view[T]{Data: data, Form: v.r.Form, CanSignOut: len(v.Keys) > 0 && v.owner != ""}
}

// show writes a page, with the problem if there is one.
func show[T any](v visit, name string, data T, problem error) {
	view, status := viewOf(v, data), http.StatusOK
	if problem != nil {
		refused := v.refusalOf(problem)
		maps.Copy(v.w.Header(), refused.header)
		view.Problem, status = v.words.Sentence(v.words.Say(refused.message)), refused.status
	}
	var page bytes.Buffer
	if err := pagesIn(v.words.Lang()).ExecuteTemplate(&page, name, view); err != nil {
		v.Log.Error("a page failed", "page", name, "error", err)
		status = http.StatusInternalServerError
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = page.WriteTo(v.w)
}

// showDocument writes a report's own HTML, under the site's navigation.
func showDocument[T any](v visit, document report.Document, bar string, data T) error {
	page, err := fileOf(document, report.HTML)
	if err != nil {
		return err
	}
	top := bytes.NewBufferString("<body>")
	if err := pagesIn(v.words.Lang()).ExecuteTemplate(top, bar, viewOf(v, data)); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", page.ContentType)
	_, _ = v.w.Write(bytes.Replace(page.Body, []byte("<body>"), top.Bytes(), 1))
	return nil
}

func (v visit) goTo(path string) error {
	http.Redirect(v.w, v.r, path, http.StatusSeeOther)
	return nil
}
