// Package rank puts a report's lists in order: the gravest first, and otherwise as they were.
package rank

import (
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

// Findings sorts by severity.
func Findings(findings []report.Finding) { slices.SortStableFunc(findings, BySeverity) }

// BySeverity compares two findings, for sorting.
func BySeverity(a, b report.Finding) int {
	order := []report.Severity{report.Info, report.Warning, report.Critical}
	return slices.Index(order, b.Severity) - slices.Index(order, a.Severity)
}

// Images sorts by risk.
func Images(images []report.Image) {
	order := []report.Risk{report.RiskHigh, report.RiskReview, report.RiskLow, report.RiskCleared}
	slices.SortStableFunc(images, func(a, b report.Image) int {
		return slices.Index(order, a.Risk) - slices.Index(order, b.Risk)
	})
}
