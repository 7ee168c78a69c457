package server

import (
	"bytes"
	"maps"
	"net/http"
	"net/url"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// maxFormBytes leaves room for a full catalogue of domains.
const maxFormBytes = 4 << 20

// A visit is a request for the web page.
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
	rememberLanguage(w, r)
	return visit{s, w, r, owner, message.Printer{Language: languageOf(r, ""), OnWeb: true}}
}

func (s *server) addWeb(mux *http.ServeMux) {
	for route, serve := range map[string]func(visit) error{
		"GET /{$}": visit.home, "GET /analyses": visit.home, "POST /analyses": visit.submit, "GET /analyses/{id}": visit.analysis,
		"GET /analyses/{id}/progress": visit.streamProgress, "POST /analyses/{id}/cancel": visit.cancel,
		"GET /analyses/{id}/{format}": visit.download,
		"GET /analyses/{id}/delete":   visit.askToDeleteAnalysis, "POST /analyses/{id}/delete": visit.deleteAnalysis,
		"GET /analyses/{id}/pictures": visit.pictures, "GET /analyses/{id}/pictures/{n}": visit.picture,
		"POST /analyses/{id}/pictures/{n}/licence": visit.recordLicence, "POST /analyses/{id}/pictures/{n}/replacement": visit.replacePicture,
		"GET /analyses/{id}/pictures/{n}/forget": visit.askToForgetLicence, "POST /analyses/{id}/pictures/{n}/forget": visit.forgetLicence,
		"GET /history": visit.history, "GET /changes": visit.changes,
		"GET /cards": visit.cards, "POST /cards": visit.importList, "GET /cards/{id}": visit.showEntry,
		"GET /cards/{id}/card": visit.showCard, "GET /cards/{id}/delete": visit.askToDeleteEntry, "POST /cards/{id}/delete": visit.deleteEntry,

		"GET /watches": visit.watches, "POST /watches": visit.startWatch, "GET /watches/{id}": visit.showWatch,
		"GET /watches/{id}/edit": visit.showWatchForm, "POST /watches/{id}/edit": visit.editWatch,
		"POST /watches/{id}/run": visit.runWatch, "POST /watches/{id}/test": visit.testWatch,
		"POST /watches/{id}/accept": visit.acceptWatch, "GET /watches/{id}/report": visit.showWatchReport,
		"GET /watches/{id}/delete": visit.askToDeleteWatch, "POST /watches/{id}/delete": visit.deleteWatch,
	} {
		mux.Handle(route, s.as(s.signedInOwner, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			v := s.newVisit(w, r, ownerIn(r.Context()))
			err := v.readForm()
			if err == nil {
				err = serve(v)
			}
			if err != nil {
				show(v, "error.html", struct{}{}, err)
			}
		}), http.HandlerFunc(askToSignIn)))
	}
	mux.HandleFunc("GET /sign-in", s.showSignIn)
	mux.HandleFunc("POST /sign-in", s.signIn)
	mux.HandleFunc("POST /sign-out", s.signOut)
}

// readForm leaves an upload to its handler.
func (v visit) readForm() error {
	whole := v.r.Body
	v.r.Body = http.MaxBytesReader(v.w, whole, maxFormBytes)
	err := v.r.ParseForm()
	v.r.Body = http.MaxBytesReader(v.w, whole, maxUploadBytes+maxBodyBytes)
	if err != nil {
		return unreadableForm(err, maxFormBytes)
	}
	return nil
}

// A view is what every template gets.
type view[T any] struct {
	Data T
	// Problem says why the request was refused, and Form holds what was typed.
	Problem string
	Form    url.Values
	// MayEnter reports that the visitor is signed in, or need not be. SignedIn says as whom, if the server has keys.
	MayEnter  bool
	SignedIn  message.Message
	Languages []languageLink
}

func viewOf[T any](v visit, data T) view[T] {
	shown := view[T]{Data: data, Form: v.r.Form, MayEnter: v.owner != "", Languages: v.languageLinks()}
	switch {
	case v.Keys.isUnnamed(v.owner):
		shown.SignedIn = message.New("web.signed-in-unnamed", "Signed in with an unnamed key")
	case len(v.Keys) > 0 && v.owner != "":
		shown.SignedIn = message.New("web.signed-in", "Signed in as {name}").Text("name", v.owner)
	}
	return shown
}

// show writes a page, with the problem if there is one.
func show[T any](v visit, name string, data T, problem error) {
	view, status := viewOf(v, data), http.StatusOK
	if problem != nil {
		refused := v.refusalOnWeb(problem)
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

// showDocument writes a report's own HTML, between one of the site's bars and its footer.
func showDocument[T any](v visit, document report.Document, bar string, data T) error {
	page, err := fileOf(document, report.HTML, v.words.Lang())
	if err != nil {
		return err
	}
	head, content, _ := bytes.Cut(page.Body, []byte("<body>"))
	content, end, _ := bytes.CutLast(content, []byte("</body>"))
	var whole bytes.Buffer
	templates, view := pagesIn(v.words.Lang()), viewOf(v, data)
	whole.WriteString(string(head) + "<body>")
	if err := templates.ExecuteTemplate(&whole, bar, view); err != nil {
		return err
	}
	whole.Write(content)
	if err := templates.ExecuteTemplate(&whole, "translated", view); err != nil {
		return err
	}
	whole.WriteString("</body>" + string(end))
	v.w.Header().Set("Content-Type", page.ContentType)
	_, _ = whole.WriteTo(v.w)
	return nil
}

func (v visit) goTo(path string) error {
	http.Redirect(v.w, v.r, path, http.StatusSeeOther)
	return nil
}

// A confirmation asks before something is deleted. Its form is sent to the address that showed it.
type confirmation struct {
	Question, Consequence message.Message
	Subject               string
	// Back is where to go instead.
	Back string
}

// linkWith returns the visit's address with one parameter set, and without some others.
func (v visit) linkWith(name, value string, without ...string) string {
	query := v.r.URL.Query()
	for _, other := range without {
		query.Del(other)
	}
	query.Set(name, value)
	return ownPathOrHome(v.r.URL.EscapedPath()) + "?" + query.Encode()
}

// A pager links to the pages before and after one of a list. Each is "" if there is none.
type pager struct{ Previous, Next string }

// pageOf takes one row more than a page holds, if the list goes on in the direction in which it was read.
// The parameter cursor reads forwards from a row's key, and back backwards.
func pageOf[T any](v visit, rows []T, size int, key func(T) string) ([]T, pager) {
	isBackwards, goesOn := v.r.FormValue("back") != "", len(rows) > size
	if goesOn && isBackwards {
		rows = rows[1:]
	} else if goesOn {
		rows = rows[:size]
	}
	var links pager
	if len(rows) == 0 {
		return rows, links
	}
	if isBackwards && goesOn || v.r.FormValue("cursor") != "" {
		links.Previous = v.linkWith("back", key(rows[0]), "cursor")
	}
	if isBackwards || goesOn {
		links.Next = v.linkWith("cursor", key(rows[len(rows)-1]), "back")
	}
	return rows, links
}
