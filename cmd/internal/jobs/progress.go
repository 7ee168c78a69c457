package jobs

import (
	"fmt"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer"
)

const (
	delayStep   = "Waiting for the site's Crawl-delay"
	countFormat = "%d of %d: "
)

// lineOf returns a step as it is stored, and as the API gives it.
func lineOf(step analyzer.Step) string {
	if step.Total > 0 {
		return fmt.Sprintf(countFormat, step.Done, step.Total) + step.Doing
	}
	return step.Doing
}

// Progress is what a stored step says in any language.
type Progress struct {
	// Total is 0 when it is not known.
	Done, Total int
	// URL is the address that is being read, if the step names one.
	URL          string
	WaitsForSite bool
}

// ProgressOf reads a stored step.
func ProgressOf(line string) Progress {
	progress := Progress{WaitsForSite: strings.HasPrefix(line, delayStep)}
	_, _ = fmt.Sscanf(line, countFormat, &progress.Done, &progress.Total) // a step need not have a count
	for word := range strings.FieldsSeq(line) {
		if strings.Contains(word, "://") {
			progress.URL = word
		}
	}
	return progress
}
