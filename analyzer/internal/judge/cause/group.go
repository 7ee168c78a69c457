package cause

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

// Group returns what a cause has in common with the requests for other items, pages or builds: its
// URL without a query or a source, and for data and frames with a * for each number or hash in the path.
func Group(c report.Cause) report.Cause {
	c.URL, _, _ = strings.Cut(c.URL, "?")
	c.Source = report.Source{}
	if c.Kind != report.FromAPI && c.Kind != report.FromFrame {
		return c
	}
	const firstOfPath = 3 // after "https:", "" and the host
	parts := strings.Split(c.URL, "/")
	for i := firstOfPath; i < len(parts); i++ {
		name, extension := strings.TrimSuffix(parts[i], path.Ext(parts[i])), path.Ext(parts[i])
		digits := len(name) - len(strings.Map(dropDigit, name))
		isID := digits > 0 && (digits == len(name) || digits >= 3 || len(name) >= 16)
		isNextBuild := parts[i-2] == "_next" && parts[i-1] == "data"
		if isID || isNextBuild {
			parts[i] = "*" + extension
		}
	}
	c.URL = strings.Join(parts, "/")
	return c
}

func dropDigit(r rune) rune {
	if unicode.IsDigit(r) {
		return -1
	}
	return r
}

// Losses sums up the lost text by the group of its cause, the largest first.
func Losses(passages []Passage, mainChars int) (losses []report.Loss) {
	index, members := map[report.Cause]int{}, map[report.Cause][]Passage{}
	for _, passage := range passages {
		if !passage.IsLost() {
			continue
		}
		own, group := passage.Cause, Group(passage.Cause)
		own.URL, _, _ = strings.Cut(own.URL, "?")
		if _, known := index[group]; !known {
			index[group] = len(losses)
			losses = append(losses, report.Loss{Cause: own})
		}
		loss := &losses[index[group]]
		if loss.URL != own.URL {
			loss.URL = group.URL
		}
		members[group] = append(members[group], passage)
		loss.Passages++
		loss.Share += 100 * float64(passage.Missing) / float64(mainChars)
	}
	slices.SortStableFunc(losses, func(a, b report.Loss) int { return cmp.Compare(b.Share, a.Share) })
	for i := range losses {
		losses[i].Source = commonSource(members[Group(losses[i].Cause)])
		losses[i].Share = math.Round(10*losses[i].Share) / 10
	}
	return losses
}
