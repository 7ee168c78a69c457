package server

import (
	"net/http"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

const languageCookie = "unscripted_language"

// languageOf returns the language that the address names, or the visitor has chosen, or the browser prefers.
func languageOf(r *http.Request) message.Language {
	choices := []string{r.URL.Query().Get("lang")}
	for _, cookie := range r.CookiesNamed(languageCookie) {
		choices = append(choices, cookie.Value)
	}
	for _, choice := range choices {
		if slices.Contains(message.Languages, message.Language(choice)) {
			return message.Language(choice)
		}
	}
	return message.Preferred(r.Header.Get("Accept-Language"))
}
