// Package tourtest starts tours of sites that exist only in memory, for tests on a fake clock.
package tourtest

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/fixtures"
	"github.com/unscripted-project/unscripted/signer"
)

type openGate struct{}

func (openGate) Enter(context.Context, string) (func(time.Duration), error) {
	return func(time.Duration) {}, nil
}

// Start returns a tour, which is an owner's if the conduct has a part for one,
// and the server that answers for every host and records what it is asked.
func Start(t *testing.T, address string, conduct tour.Conduct, handler http.Handler) (*tour.Tour, *fixtures.Server) {
	t.Helper()
	u, err := weburl.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	server := fixtures.InMemory(handler)
	client := &fetch.Client{Names: []string{"UnscriptedBot"}, Signer: signer.Transport{Key: signer.GenerateKey()}, Wire: server}
	var access fetch.Access
	if conduct.OwnParallel > 0 {
		access.Owned = u
	}
	started := tour.New(t.Context(), client, openGate{}, u, access, conduct)
	t.Cleanup(started.Close)
	return started, server
}
