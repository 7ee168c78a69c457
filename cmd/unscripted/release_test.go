package main

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/fixtures"
)

// The first release wrote these databases, from the bundled sites. Beside each are its API's answers, by path.
func TestADatabaseOfTheFirstReleaseOpensWhole(t *testing.T) {
	t.Parallel()
	fixtures.OnBothDatabases(t, func(t *testing.T, location string) {
		kind := "sqlite"
		if strings.HasPrefix(location, "postgres") {
			kind = "postgres"
			restorePostgres(t, location, releaseFile(t, "postgres.sql"))
		} else if err := os.WriteFile(location, releaseFile(t, "sqlite.db"), 0o600); err != nil {
			t.Fatal(err)
		}
		var answers map[string]jsontext.Value
		if err := json.Unmarshal(releaseFile(t, kind+"-answers.json"), &answers); err != nil {
			t.Fatal(err)
		}
		api := start(t, "serve", location, "--workers", "0")
		for path, saved := range answers {
			if lost := fixtures.LostFrom(t, saved, []byte(api.call("GET "+path, "").want(http.StatusOK).body)); lost != nil {
				t.Errorf("%s has lost %q", path, lost)
			}
			if page, isStored := strings.CutPrefix(path, "/v1"); isStored && strings.Count(page, "/") == 2 {
				api.call("GET "+page, "").want(http.StatusOK)
			}
		}
		api.call("GET /history?kind=page&url=https://127.0.0.1:8765/%3Futm_source=mail", "").want(http.StatusOK, "69/100, ")
		api.call("GET /", "").want(http.StatusOK, "median 69/100", "of high risk")
	})
}

func releaseFile(t *testing.T, name string) []byte {
	t.Helper()
	packed, err := os.ReadFile("testdata/release-1/" + name + ".gz")
	if err != nil {
		t.Fatal(err)
	}
	file, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	content, err := io.ReadAll(file)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func restorePostgres(t *testing.T, location string, dump []byte) {
	t.Helper()
	db, err := sql.Open("pgx", location)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.ExecContext(t.Context(), string(dump)); err != nil {
		t.Fatal(err)
	}
}
