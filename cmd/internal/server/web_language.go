package server

import (
	"net/http"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

const languageCookie = "unscripted_language"

// languageOf returns the language that the address names, or the visitor has chosen, or a report's request gave, or the browser prefers.
func languageOf(r *http.Request, ofReport string) message.Language {
	choices := []string{r.URL.Query().Get("lang")}
	for _, cookie := range r.CookiesNamed(languageCookie) {
		choices = append(choices, cookie.Value)
	}
	for _, choice := range append(choices, ofReport) {
		if isLanguage(choice) {
			return message.Language(choice)
		}
	}
	return message.Preferred(r.Header.Get("Accept-Language"))
}

func isLanguage(code string) bool { return slices.Contains(message.Languages, message.Language(code)) }

func rememberLanguage(w http.ResponseWriter, r *http.Request) {
	const year = 365 * 24 * 60 * 60
	if choice := r.URL.Query().Get("lang"); isLanguage(choice) {
		http.SetCookie(w, &http.Cookie{
			Name: languageCookie, Value: choice, Path: "/", MaxAge: year, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		})
	}
}

// reading returns the visit in the language for an analysis's report.
func (v visit) reading(a store.Analysis) visit {
	v.words.Language = languageOf(v.r, a.Request.Lang)
	return v
}

// A languageLink leads to the same page in a language, which it names in that language.
type languageLink struct {
	Code      message.Language
	Name, URL string
}

var languageNames = map[message.Language]string{
	message.English: "English", message.Italian: "Italiano", message.Japanese: "日本語", message.Russian: "Русский",
}

func (v visit) languageLinks() (links []languageLink) {
	for _, code := range message.Languages {
		link := languageLink{code, languageNames[code], v.linkWith("lang", string(code))}
		if v.r.Method != http.MethodGet && v.r.URL.Path != "/sign-in" {
			link.URL = "/?lang=" + string(code) // the answer to a form has no address of its own
		}
		links = append(links, link)
	}
	return links
}
