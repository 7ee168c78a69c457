package gather

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/render"
)

func TestARenderErrorKeepsTheBrowsersWords(t *testing.T) {
	got := explainRender(fmt.Errorf("%w: net::ERR_ABORTED", render.ErrNotShown))
	if want := "браузер отказался показать страницу: net::ERR_ABORTED"; (message.Printer{Language: message.Russian}).Say(got) != want {
		t.Errorf("got %+v, want %q", got, want)
	}
}

func TestTheBookKnowsWhyTheBrowsersRequestsFail(t *testing.T) {
	home, signIn := &url.URL{Scheme: "https", Host: "ferry.example"}, &url.URL{Scheme: "https", Host: "ferry.example", Path: "/login"}
	client := &fetch.Client{}
	client.Deny(home)
	gate := sayingGate{&message.Book{}, client.Direct(), outcome.RefuseSignIn(home)}
	resp, denied := gate.RoundTrip(&http.Request{URL: home})
	if denied == nil {
		resp.Body.Close()
		t.Fatal("a denied site was requested")
	}
	for id, err := range map[string]error{"fetch.denied": denied, "fetch.sign-in": gate.CheckRedirect(signIn)} {
		if got := gate.book.Said(err.Error()).ID; got != id {
			t.Errorf("%q is the message %s, want %s", err, got, id)
		}
	}
}
