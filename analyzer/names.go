package analyzer

import (
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/engine"
)

// EngineName returns the name that people know an engine by, or its id if it is not known.
func EngineName(id string) string {
	for _, vendor := range engine.Engines() {
		if vendor.ID == id {
			return vendor.Name
		}
	}
	return id
}

// UsersOfCrawler returns the names of the engines or companies that a crawler reads for.
func UsersOfCrawler(token string) (names []string) {
	for _, vendor := range engine.Known().Vendors {
		if slices.Contains(slices.Concat(vendor.Search, vendor.Training, vendor.User), token) {
			names = append(names, vendor.Name)
		}
	}
	return names
}
