// Package urllist reads a list of web addresses: one on each line, or one column of a CSV file.
package urllist

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/publicsuffix"

	"github.com/unscripted-project/unscripted/analyzer"
)

const maxHeadings = 100

// Options are the choices in reading a list.
type Options struct {
	// Column is a heading, or a number that counts from 1. Without it, the file must have one column of addresses.
	Column string
	// AllowPaths accepts an address that begins with a slash.
	AllowPaths bool
}

// A List accounts for every row of a file but its headings, comments and blank lines.
type List struct {
	Addresses []string
	Skipped   []Skipped
}

// Skipped is a row that gave no address.
type Skipped struct {
	Line   int
	Reason string
	// IsMistyped tells a faulty address from a title, a total or an empty cell.
	IsMistyped bool
}

var (
	notPlainText = regexp.MustCompile(`^\s*(<[!?a-zA-Z]+[ >]|[\[{]\s*["{])|\x00`)
	// addressStart is a scheme, a path, or a host name with a dot or a port.
	addressStart = regexp.MustCompile(`(?i)^(https?://|/|[\pL\d-]+((\.[\pL\d-]+)*\.\pL[\pL\d-]+\.?|(\.\d+){3}|:\d+)(:\d+)?([/?#]|$))`)
	// nearAddress is text that someone meant as one.
	nearAddress = regexp.MustCompile(`^/|:/|//|^\S*([\pL\d][.,]+\pL|[\pL\d]{2}/|/[\pL\d]{2})\S*$|www\.`)
)

// looksLikeAddress leaves out a name that only has the form of a host, such as Node.js or index.html.
func looksLikeAddress(cell string) bool {
	if !addressStart.MatchString(cell) || strings.ContainsAny(cell, "/:") {
		return addressStart.MatchString(cell)
	}
	_, site, err := analyzer.Locate(cell)
	ending := site[strings.LastIndexByte(site, '.')+1:]
	_, isRegistered := publicsuffix.PublicSuffix("name." + ending)
	isPrivate := slices.Contains([]string{"example", "test", "internal", "local", "localhost"}, ending)
	isNumber := strings.Trim(ending, "0123456789") == ""
	return err == nil && (isRegistered || isPrivate || isNumber)
}

// Parse chooses the column once, for the whole file.
func Parse(text string, options Options) (list List, _ error) {
	if strings.HasPrefix(text, "PK\x03\x04") {
		return list, errors.New("it is a spreadsheet; save it as CSV")
	}
	if notPlainText.MatchString(text) {
		return list, errors.New("it is not a list in plain text (a crawl finds sitemaps by itself)")
	}
	rows, err := readRows(text)
	if err != nil {
		return list, err
	}
	first := slices.IndexFunc(rows, row.hasAddress)
	if i := slices.IndexFunc(rows, func(r row) bool { return areSeveralAddresses(r.cell(0)) }); first < 0 && i >= 0 {
		return list, fmt.Errorf("line %d: %w", rows[i].line, errSeveral)
	}
	if first < 0 {
		return list, errors.New("it holds no address that begins with https://, a domain or a slash")
	}
	if first > maxHeadings {
		return list, fmt.Errorf("its first %d lines hold no address", maxHeadings)
	}
	heading := headingOf(rows[:first], rows[first])
	column, err := addressColumn(heading, rows[first:])
	if options.Column != "" {
		column, err = namedColumn(options.Column, heading)
	}
	if err != nil {
		return list, err
	}
	for _, r := range rows {
		cell := r.cell(column)
		if r.line == heading.line {
			continue
		}
		if strings.HasPrefix(cell, "/") && !options.AllowPaths {
			return list, fmt.Errorf("line %d: a path needs the site's URL as the command's argument", r.line)
		}
		if err := checkAddress(cell, len(r.cells) > 1); err != nil {
			isShifted := len(r.cells) != len(rows[first].cells) && r.line > heading.line && r.hasAddress()
			list.Skipped = append(list.Skipped, Skipped{r.line, err.Error(), isShifted || nearAddress.MatchString(cell)})
		} else {
			list.Addresses = append(list.Addresses, cell)
		}
	}
	if len(list.Addresses) == 0 {
		return list, fmt.Errorf("it holds no address; line %d: %s", list.Skipped[0].Line, list.Skipped[0].Reason)
	}
	return list, nil
}

// headingOf picks the headings from the rows above the first address. It returns the zero row if there are none.
func headingOf(above []row, first row) row {
	for _, r := range above {
		if slices.ContainsFunc(r.cells, addressHeading.MatchString) && len(r.cells) >= min(2, len(first.cells)) {
			return r
		}
	}
	// In a plain list, any other first line may be an address that was mistyped.
	for _, r := range above {
		isFull := len(r.cells) >= len(first.cells) && r.cell(1) != ""
		if len(first.cells) > 1 && isFull && !slices.ContainsFunc(r.cells, nearAddress.MatchString) {
			return r
		}
	}
	return row{}
}

var secondAddress = regexp.MustCompile(`(?i)[\s` + separators + `]https?://`)

func checkAddress(cell string, isInTable bool) error {
	switch {
	case cell == "":
		return errors.New("it has nothing in the column of addresses")
	case !utf8.ValidString(cell):
		return errors.New("it is not in UTF-8; save the file in that encoding")
	case areSeveralAddresses(cell):
		return errSeveral
	case !looksLikeAddress(cell):
		return fmt.Errorf("%.200q is no address that begins with https://, a domain or a slash", cell)
	case secondAddress.MatchString(cell):
		return errSeveral
	case !isInTable && strings.Contains(cell, " "):
		return errors.New("the address has a space; write it as %20, or put a tab before what is no part of it")
	case cell[0] == '/':
		return nil
	}
	return CheckHost(cell)
}

var errSeveral = errors.New("it has more than one address; put each on a line of its own")

// areSeveralAddresses reports bare domains in a row. A path may hold a separator of its own.
func areSeveralAddresses(cell string) bool {
	parts := SplitPasted(cell)
	return len(parts) > 1 && !strings.Contains(parts[0], "/") && looksLikeAddress(parts[0]) && looksLikeAddress(parts[1])
}
