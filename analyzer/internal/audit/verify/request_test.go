package verify

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
	"github.com/unscripted-project/unscripted/signer"
)

func TestAnExpiredSignatureNeedsTheTimeOfArrival(t *testing.T) {
	key, keys := signer.GenerateKey(), filepath.Join(t.TempDir(), "keys.json")
	_, directory, _ := signer.Directory(&url.URL{Scheme: "https", Host: "bot.test"}, time.Hour, key)
	if err := os.WriteFile(keys, directory, 0o600); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		site, sent := fixtures.InMemory(fixtures.Routes{}), time.Now()
		resp, err := (&http.Client{Transport: &signer.Transport{Key: key, Agent: "https://bot.test", Base: site}}).Get("https://site.test/")
		if err != nil {
			t.Fatal(err)
		}
		resp.Body.Close()
		var headers strings.Builder
		_ = site.Requests()[0].Header.Write(&headers)
		time.Sleep(time.Hour)
		for arrived, want := range map[time.Time]report.Authenticity{{}: report.Undecided, sent: report.Genuine, time.Now(): report.Impostor} {
			options := RequestOptions{ArrivedAt: arrived, Host: "site.test", Directory: keys}
			visitor, err := new(Verifier).Request(t.Context(), strings.NewReader(headers.String()), options)
			if err != nil || visitor.Answer != want {
				t.Errorf("arrived at %v: got %+v, %v; want %s", arrived, visitor, err, want)
			}
		}
	})
}

func TestEachSignatureStandsByItself(t *testing.T) {
	key, keys := signer.GenerateKey(), filepath.Join(t.TempDir(), "keys.json")
	_, directory, _ := signer.Directory(&url.URL{Scheme: "https", Host: "bot.test"}, time.Hour, key)
	if err := os.WriteFile(keys, directory, 0o600); err != nil {
		t.Fatal(err)
	}
	site := fixtures.InMemory(fixtures.Routes{})
	transport := &signer.Transport{Key: key, Agent: "https://bot.test", Form: signer.DictionaryForm, Base: site}
	resp, err := (&http.Client{Transport: transport}).Get("https://site.test/")
	if err != nil {
		t.Fatal(err)
	}
	resp.Body.Close()
	var headers strings.Builder
	_ = site.Requests()[0].Header.Write(&headers)
	forged := strings.NewReplacer("sig1", "sig0", "bot.test", "other.test").Replace(headers.String())
	for signedBy, want := range map[string]string{"": "verified bot.test", "bot.test": "verified bot.test", "other.test": "impostor other.test"} {
		options := RequestOptions{Host: "site.test", Directory: keys, SignedBy: signedBy}
		visitor, err := new(Verifier).Request(t.Context(), strings.NewReader(forged+headers.String()), options)
		if err != nil || string(visitor.Answer)+" "+visitor.Claim != want {
			t.Errorf("signed by %q: got %+v, %v; want %s", signedBy, visitor, err, want)
		}
	}
}

func TestAQueryIsNoPartOfASignersIdentity(t *testing.T) {
	for directory, want := range map[string]string{signer.DirectoryPath + "?v=2": "bot.test", "/ann/keys?v=2": "bot.test/ann/keys"} {
		if u, _ := url.Parse("https://Bot.test" + directory); ownerOf(u) != want {
			t.Errorf("the owner of %s is %s", u, ownerOf(u))
		}
	}
}
