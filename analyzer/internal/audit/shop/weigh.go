package shop

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

func (set *ruleSet) weigh(r *rule, value string) verdict {
	const longestEntry = 60 // letters
	kept := strings.TrimSpace(r.ignore.remove(set.withoutDays(value)))
	switch {
	case set.placeholder.in(value):
		// In a long section, the placeholder may stand for something else.
		rest := strings.Join(slices.DeleteFunc(strings.Split(value, "\n"), set.placeholder.in), "\n")
		if page.Measure(value) > longestEntry && !set.placeholder.in(rest) && set.weigh(r, rest) == enough {
			return enough
		}
		return leftOver
	case r.subject.Regexp != nil && set.promises(value):
		return enough
	case !r.clear.in(kept) || r.vague.in(kept) && !r.despite.in(kept) || r.hasUnpricedCharge(kept):
		return lacking
	}
	return enough
}

var priced = regexp.MustCompile(`(?i)\d ?[円%]|\p{Sc} ?\d|\d ?(?:\p{Sc}|USD|EUR|GBP)|無料|なし|(?:かかり|あり|ござい|` +
	`いただき|頂き|いただいており|し)ません|不要|[当弊][店社](?:が|で|にて)?負担|\b(?:no|free|never)\b`)

// sharing follows a charge whose amount is that of the next.
var sharing = regexp.MustCompile(`^(?:[・/]|および|及び| and | or )|各|いずれも|ともに`)

// hasUnpricedCharge looks for an amount from each charge to the next one. In English it may come first: "a $2 handling fee".
func (r *rule) hasUnpricedCharge(text string) bool {
	const longestName = 24 // bytes between two charges that share one amount
	if r.each.Regexp == nil {
		return false
	}
	charges := r.each.FindAllStringIndex(text, -1)
	for i, at := range charges {
		from, to := at[0], len(text)
		if i+1 < len(charges) {
			to = charges[i+1][0]
		}
		if text[from] < 0x80 {
			from = max(0, from-longestName)
		}
		isShared := to < len(text) && to-at[1] <= longestName && sharing.MatchString(text[at[1]:])
		if r.until.in(text[at[1]:to]) {
			to = at[1] + r.until.FindStringIndex(text[at[1]:to])[0]
		}
		isTheirs := r.theirs.in(text[:at[1]])
		if !isShared && !isTheirs && !priced.MatchString(text[from:to]) {
			return true
		}
	}
	return false
}

// quote returns the statement, from the line that decided it if it is long.
func (set *ruleSet) quote(r *rule, s statement) message.Message {
	const longest = 60 // letters
	rows := strings.Split(s.value, "\n")
	if page.Measure(s.value) > longest {
		rows = slices.DeleteFunc(sentences(s.value), func(row string) bool { return row == "" })
		i := slices.IndexFunc(rows, func(row string) bool { return set.weigh(r, row) == s.verdict && !strings.HasSuffix(row, "?") })
		rows = rows[max(i, 0):][:1]
	}
	text := strings.Join(rows, " ")
	if s.label != "" && text == "" {
		return message.New("shop.empty-row", "{label}: (empty)").Text("label", fmt.Sprintf("%.290s", s.label))
	}
	if s.label != "" {
		text = s.label + ": " + text
	}
	return message.Verbatim(fmt.Sprintf("%.300s", text))
}
