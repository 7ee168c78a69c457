package jobs

import (
	"context"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// LicencesFor returns, for each picture, the licence that the owner has recorded for it, or nil.
func (q *Queue) LicencesFor(ctx context.Context, owner string, pictures []report.Image) ([]*store.Licence, error) {
	recorded, err := q.Licences(ctx, owner)
	found := make([]*store.Licence, len(pictures))
	for i, match := range analyzer.MatchLicences(ctx, pictures, licencesOf(recorded)) {
		if match >= 0 {
			found[i] = &recorded[match]
		}
	}
	return found, err
}

func licencesOf(recorded []store.Licence) (licences []analyzer.Licence) {
	for _, licence := range recorded {
		licences = append(licences, analyzer.Licence{Picture: licence.Picture, Terms: licence.Terms})
	}
	return licences
}
