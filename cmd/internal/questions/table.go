package questions

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

type table struct {
	// head is empty if the first row is one of data.
	head []string
	rows []row
}

type row struct {
	line  int
	cells []string
}

func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// findTable returns nil unless some separator gives a known heading or a column of counts. Questions have commas too.
func findTable(text, separators string) *table {
	for _, separator := range separators {
		t := &table{rows: split(text, separator)}
		// An export may begin with a title or the dates that it covers.
		const latestHead = 10
		first := slices.IndexFunc(t.rows[:min(len(t.rows), latestHead)], func(r row) bool {
			return len(r.cells) > 1 && slices.ContainsFunc(r.cells, questionHeading().MatchString)
		})
		if first < 0 && len(t.rows) > 1 && len(t.rows[0].cells) > 1 && !slices.ContainsFunc(t.rows[0].cells, isCount) {
			// The heading is in another language, if there are counts under it.
			if below := (&table{head: t.rows[0].cells, rows: t.rows[1:]}); below.countColumn() >= 0 {
				return below
			}
		}
		if first >= 0 {
			return &table{head: t.rows[first].cells, rows: t.rows[first+1:]}
		}
		if len(t.rows) > 1 && len(t.rows[0].cells) > 1 && t.countColumn() >= 0 && (separator != ',' || !t.cutsANumber()) {
			return t
		}
	}
	return nil
}

// cutsANumber reports that every row's first comma may be one of thousands, as in "sofas under 2,500".
func (t *table) cutsANumber() bool {
	thousands := regexp.MustCompile(`\d,\d{3}$`)
	return !slices.ContainsFunc(t.rows, func(r row) bool { return len(r.cells) > 1 && !thousands.MatchString(r.cells[0]+","+r.cells[1]) })
}

func split(text string, separator rune) (rows []row) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	for {
		cells, err := reader.Read()
		if err != nil {
			return rows
		}
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
		}
		if line, _ := reader.FieldPos(0); strings.Join(cells, "") != "" {
			rows = append(rows, row{line, cells})
		}
	}
}

// countPattern takes any country's separator of thousands, and the likes of 1.2K.
var countPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(\d{1,3}(?:[,.'\p{Zs}]\d{3}){1,3}|\d{1,12})(?:[.,]0{1,2})?|(\d{1,4}(?:[.,]\d)?) ?([KM]))$`)
})

func isCount(cell string) bool { return countPattern().MatchString(cell) }

func countOf(cell string) int {
	match := countPattern().FindStringSubmatch(cell)
	if match == nil {
		return 0
	}
	if short, err := strconv.ParseFloat(strings.Replace(match[2], ",", ".", 1), 64); err == nil {
		return int(short*map[string]float64{"K": 1e3, "M": 1e6}[match[3]] + 0.5)
	}
	count, _ := strconv.Atoi(strings.Join(strings.FieldsFunc(match[1], func(r rune) bool { return !unicode.IsDigit(r) }), ""))
	return count
}

// columns returns those in which nearly all cells that are not empty pass the test.
func (t *table) columns(test func(cell string) bool) (columns []int) {
	if len(t.rows) == 0 {
		return nil
	}
	for column := range max(len(t.head), len(t.rows[0].cells)) {
		passing, filled := 0, 0
		for _, r := range t.rows {
			if r.cell(column) == "" {
				continue
			}
			filled++
			if test(r.cell(column)) {
				passing++
			}
		}
		if 2*filled > len(t.rows) && 10*passing >= 8*filled {
			columns = append(columns, column)
		}
	}
	return columns
}

var (
	demandHeading = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)impres|volume|searches|表示回数|показы`)
	})
	// otherTable matches the first heading of the tables that come in one archive with that of the queries.
	otherTable = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(country|device|search appearance|paese|dispositivo|land|gerät|страна|устройство|国|デバイス)$`)
	})
	noDemand = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(id|no\.?|#|year)$|posi|rank|ctr|順位|позици`)
	})
)

// countColumn returns the one of impressions, which in an unknown language is the one with the largest sum. It is -1 if there is none.
func (t *table) countColumn() int {
	isDemand := func(name string) bool { return demandHeading().MatchString(name) && !noDemand().MatchString(name) }
	if named := slices.IndexFunc(t.head, isDemand); named >= 0 {
		return named
	}
	best, most := -1, -1
	for _, column := range t.columns(isCount) {
		sum := 0
		for _, r := range t.rows {
			sum += countOf(r.cell(column))
		}
		if sum > most && !noDemand().MatchString(row{cells: t.head}.cell(column)) {
			best, most = column, sum
		}
	}
	return best
}

func (t *table) questions() (questions []report.Question, _ error) {
	isWords := func(cell string) bool {
		return strings.ContainsFunc(cell, unicode.IsLetter) && !strings.Contains(cell, "://") && !isCount(cell)
	}
	column := slices.IndexFunc(t.head, questionHeading().MatchString)
	if worded := t.columns(isWords); column < 0 && (len(worded) == 0 || otherTable().MatchString(row{cells: t.head}.cell(0))) {
		return nil, message.New("web.questions-no-column",
			"it is a table without a column of queries; export the queries, not the pages or the dates")
	} else if column < 0 {
		column = worded[0]
	}
	counts := t.countColumn()
	for _, r := range t.rows {
		question, count := r.cell(column), r.cell(counts)
		switch {
		case question == "" || slices.Equal(r.cells, t.head):
		case strings.Count(question, "\n") > 2 || counts >= len(r.cells) && strings.Contains(question, "\n"):
			return nil, message.New("web.questions-open-quote", "line {line} opens a quotation mark that is never closed").Int("line", r.line)
		case len(t.head) > 0 && strings.Join(r.cells[min(len(t.head), len(r.cells)):], "") != "":
			return nil, message.New("web.questions-more-cells",
				"line {line} has more cells than the heading; put a query that has a comma in quotes").Int("line", r.line)
		case strings.Trim(count, "-") != "" && !isCount(count):
			return nil, message.New("web.questions-no-count", "line {line} has {text} where a count belongs").
				Int("line", r.line).Text("text", fmt.Sprintf("%.20q", count))
		default:
			questions = append(questions, report.Question{Text: strings.Join(strings.Fields(question), " "), Count: countOf(count)})
		}
	}
	return withoutTotal(questions), nil
}

// withoutTotal drops the last row if it is the sum that people add in a spreadsheet.
func withoutTotal(questions []report.Question) []report.Question {
	if len(questions) < 2 {
		return questions
	}
	rows, last, sum := questions[:len(questions)-1], questions[len(questions)-1], 0
	for _, row := range rows {
		sum += row.Count
	}
	names := []string{"total", "grand total", "sum", "totale", "summe", "gesamt", "итого", "合計"}
	if sum > 0 && sum == last.Count && slices.Contains(names, strings.ToLower(last.Text)) {
		return rows
	}
	return questions
}
