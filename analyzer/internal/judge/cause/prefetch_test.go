package cause

import (
	"testing"

	"github.com/unscripted-project/unscripted/render/snapshot"
)

func TestIsPrefetch(t *testing.T) {
	for path, want := range map[string]bool{
		"/about?_rsc=1": true, "/?_rsc=1": true, "/about/index.txt?_rsc=1": true, "/_next/data/b1/about.json": true,
		"/page-data/about/page-data.json": true, "/about/_payload.json?v=1": true,
		"/plans?_rsc=1": false, "/_next/data/b1/en/plans.json": false, "/plans/__data.json": false, "/api/about": false,
	} {
		if got := IsPrefetch(snapshot.Exchange{Kind: snapshot.Data, URL: "https://a.example" + path}, "https://a.example/plans/"); got != want {
			t.Errorf("IsPrefetch(%s) = %v", path, got)
		}
	}
}
