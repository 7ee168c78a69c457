package analyzer

import (
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/hint"
	"github.com/unscripted-project/unscripted/analyzer/internal/robots"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// Hints points out what was probably not meant: first in the name of the crawler that is asked about, which may be empty,
// and then in the file, up to 50 lines of it. No hint changes a verdict.
func (r *Robots) Hints(agent string) []report.RobotsHint {
	if r.file == nil {
		return hint.ForAgent(&robots.File{}, agent)
	}
	return append(hint.ForAgent(r.file, agent), hint.ForFile(r.file)...)
}
