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
