package survival

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// passages reads each line as a passage of main text.
func passages(lines string) (all []page.Passage) {
	for line := range strings.Lines(lines) {
		all = append(all, page.Passage{Text: strings.TrimSpace(line)})
	}
	return all
}

func TestCompare(t *testing.T) {
	for _, test := range []struct {
		name, served, rendered, statuses string
		missing                          int
	}{
		{"order", "The ferry is late.\nBring a coat.", "Bring a coat.\nThe ferry is late.", "served served", 0},
		{"style", `It's a "well-known" cafe...`, "IT’S A «WELL–KNOWN» CA\u00adFE…", "served", 0},
		{"width and case", "ＳＩＺＥ １２ Straße", "size 12 STRASSE", "served", 0},
		{"thousands", "It costs 1,299 in all", "It costs 1299 in all", "served", 0},
		{"split", "The ferry is late today. Bring a warm coat.", "The ferry is late today.\nBring a warm coat.", "served served", 0},
		{"joined", "The ferry is late today.\nBring a warm coat.", "The ferry is late today. Bring a warm coat.", "served", 0},
		{"a price filled in", "Price per table: 0.00 EUR, tax included", "Price per table: 49.90 EUR, tax included", "changed", 4},
		{"a decimal point", "Weight 4990 g", "Weight 49.90 g", "changed", 4},
		{"a minus sign", "Tonight on the pass: 5 °C", "Tonight on the pass: -5 °C", "changed", 1},
		{"a minus before a currency", "Balance this month: −$40", "Balance this month: $40", "changed", 1},
		{"the style of a minus", "Down to -5 °C", "Down to −5 °C", "served", 0},
		{"ranges and hyphens", "Open 10–12, 14 -16, call 555-0100 about B-52", "Open 10 - 12, 14-16, call 555 0100 about B52", "served", 0},
		{"part of a number", "Seats: 120", "Seats: 12", "changed", 2},
		{"words that recur", "Our harbour has a red boat and a free mooring", "Free boat", "scripted removed", 8},
		{"a phrase that recurs", "We ship worldwide, and nothing is in stock on Sundays", "In stock", "scripted removed", 7},
		{"replaced", "Lorem ipsum dolor sit amet", "The ferry leaves at noon", "scripted removed", 20},
		{"extended", "The ferry leaves the north pier at noon.", "The ferry leaves the north pier at noon. Be early.", "changed", 7},
		{"Japanese", "駅舎は来春から図書館になる。", "駅舎は来春から図書館になる。入場は無料。", "changed", 5},
		{"repeated", "Add a note", "Add a note\nAdd a note", "served served", 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			matches := Compare(passages(test.served), passages(test.rendered))
			var statuses []string
			for _, m := range matches {
				statuses = append(statuses, m.Status.String())
			}
			served, total := Tally(matches)
			if got := strings.Join(statuses, " "); got != test.statuses || total-served != test.missing {
				t.Errorf("got %s with %d missing, want %s with %d", got, total-served, test.statuses, test.missing)
			}
		})
	}
}

func TestOnlyMainTextCounts(t *testing.T) {
	rendered := []page.Passage{{Text: "Served"}, {Text: "Lost"}, {Text: "Menu", Region: page.Navigation}, {Text: "Consent", Region: page.Overlay}}
	if served, total := Tally(Compare(passages("Served"), rendered)); served != 6 || total != 10 {
		t.Errorf("%d of %d, want 6 of 10", served, total)
	}
}

func BenchmarkCompare(b *testing.B) {
	for _, rows := range []int{1_000, 10_000, 100_000} {
		var lines strings.Builder
		for i := range rows {
			fmt.Fprintf(&lines, "Mooring %d lies on the east side of the basin and is free from the first of May\n", i)
		}
		rendered := passages(lines.String())
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			b.SetBytes(int64(lines.Len()))
			for b.Loop() {
				Compare(rendered[:rows/2], rendered)
			}
		})
	}
}
