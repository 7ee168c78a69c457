package hint

import (
	"strings"
	"unicode"
)

// squeeze leaves a name's letters and digits, in lower case.
func squeeze(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// nearest returns the candidate that is the fewest slips away, within what it allows. Case and punctuation do not count.
func nearest(written string, candidates []string, allowed func(squeezed string) int) (best string, found bool) {
	letters, fewest := []rune(squeeze(written)), 0
	for _, candidate := range candidates {
		plain := squeeze(candidate)
		most := allowed(plain)
		if len(letters) > len(plain)+most || len(letters) < len(plain)-most {
			continue
		}
		if n := slips(letters, []rune(plain)); n <= most && (!found || n < fewest) {
			best, fewest, found = candidate, n, true
		}
	}
	return best, found
}

// slips counts the letters that are added, dropped, replaced or swapped with a neighbour.
func slips(a, b []rune) int {
	twoBack, previous, current := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := range a {
		current[0] = i + 1
		for j := range b {
			replaced := previous[j]
			if a[i] != b[j] {
				replaced++
			}
			current[j+1] = min(replaced, previous[j+1]+1, current[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				current[j+1] = min(current[j+1], twoBack[j-1]+1)
			}
		}
		twoBack, previous, current = previous, current, twoBack
	}
	return previous[len(b)]
}
