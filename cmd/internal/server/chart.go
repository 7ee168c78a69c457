package server

import (
	"fmt"
	"slices"

	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// A chart is a URL's scores in the order of its analyses. Its coordinates are percentages, so that it fits any screen.
type chart struct {
	Points []point
	// Lines join two analyses in a row. One without a score leaves a gap.
	Lines [][2]point
}

type point struct {
	store.Analysis
	X, Y string
}

func chartOf(newestFirst []store.Analysis) (c chart) {
	done := slices.DeleteFunc(slices.Clone(newestFirst), func(a store.Analysis) bool { return a.State != store.Done })
	slices.Reverse(done)
	for i, analysis := range done {
		if analysis.Score == nil {
			continue
		}
		p := point{analysis, fmt.Sprintf("%.1f%%", 100*(float64(i)+0.5)/float64(len(done))), fmt.Sprint(100-*analysis.Score, "%")}
		if i > 0 && done[i-1].Score != nil {
			c.Lines = append(c.Lines, [2]point{c.Points[len(c.Points)-1], p})
		}
		c.Points = append(c.Points, p)
	}
	return c
}
