package urllist

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// addressHeading is what exports call their own column of addresses, as opposed to "Image URL" or "LinkedIn".
	addressHeading = regexp.MustCompile(`(?i)^((page|site|web|website|company) ?)?(url|address|website|domain|homepage|page|loc)s?$`)
	// vagueHeading may also stand over streets or titles.
	vagueHeading = regexp.MustCompile(`(?i)address|^pages?$`)
	pictureName  = regexp.MustCompile(`(?i)\.(jpe?g|png|gif|webp|avif|svg)(\?|$)`)
)

// namedColumn finds the column with a heading, or with a number that counts from 1.
func namedColumn(name string, heading row) (int, error) {
	if i := slices.IndexFunc(heading.cells, func(cell string) bool { return strings.EqualFold(cell, name) }); i >= 0 {
		return i, nil
	}
	if number, err := strconv.Atoi(name); err == nil && number > 0 {
		return number - 1, nil
	}
	return 0, fmt.Errorf("no column has the heading %q", name)
}

// addressColumn finds the one column that holds the pages.
func addressColumn(heading row, rows []row) (int, error) {
	candidates := columnsOfAddresses(rows)
	var headed, headedAndEmpty []int
	for i, name := range heading.cells {
		switch {
		case !addressHeading.MatchString(name):
		case slices.ContainsFunc(rows, func(r row) bool { return looksLikeAddress(r.cell(i)) }):
			headed = append(headed, i)
		case !vagueHeading.MatchString(name):
			headedAndEmpty = append(headedAndEmpty, i)
		}
	}
	if len(headed) > 0 {
		candidates = headed
	} else {
		candidates = append(headedAndEmpty, candidates...)
	}
	switch len(candidates) {
	case 0:
		// Few rows have an address, so the first that does tells the column.
		return slices.IndexFunc(rows[0].cells, looksLikeAddress), nil
	case 1:
		return candidates[0], nil
	}
	var names []string
	for _, i := range candidates {
		names = append(names, strings.TrimSuffix(fmt.Sprintf("%d (%s)", i+1, heading.cell(i)), " ()"))
	}
	return 0, fmt.Errorf("the addresses could be in column %s; choose one with --column", strings.Join(names, " or "))
}

// columnsOfAddresses returns those in which at least half of the filled cells could be a page's address.
func columnsOfAddresses(rows []row) (columns []int) {
	type tally struct{ filled, addresses int }
	var tallies []tally
	for _, r := range rows {
		for i, cell := range r.cells {
			if i == len(tallies) {
				tallies = append(tallies, tally{})
			}
			if cell != "" {
				tallies[i].filled++
			}
			if looksLikeAddress(cell) && !pictureName.MatchString(cell) {
				tallies[i].addresses++
			}
		}
	}
	for i, t := range tallies {
		if t.addresses > 0 && 2*t.addresses >= t.filled {
			columns = append(columns, i)
		}
	}
	return columns
}
