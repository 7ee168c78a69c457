package report

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// mostChartDays still leaves each bar a few pixels on a phone.
const mostChartDays = 92

func (l *AccessLog) hasRealDays() bool {
	return slices.ContainsFunc(l.Days, func(day LoggedDay) bool { return day.Visits > 0 })
}

// chart has a bar for every day up to the last, so that a gap in the log shows as one.
func (l *AccessLog) chart(words message.Printer) *write.Chart {
	if !l.hasRealDays() {
		return nil
	}
	chart := &write.Chart{
		Title: words.Say(message.New("verify.chart", "Real crawlers' visits by day")),
		Whole: words.Say(message.New("verify.chart-visits", "visits")), Part: words.Say(message.New("verify.chart-refused", "refused")),
		Unknown: words.Say(message.New("verify.chart-gap", "not in the log")),
		Note:    words.Say(message.New("verify.chart-note", "Days are in UTC. The table “By day” has the numbers.")),
	}
	byDay := map[string]LoggedDay{}
	for _, day := range l.Days {
		byDay[day.Day] = day
	}
	first, last := l.First.Truncate(24*time.Hour), l.Last.Truncate(24*time.Hour)
	if earliest := last.AddDate(0, 0, 1-mostChartDays); first.Before(earliest) {
		note := message.New("verify.chart-last-days", "The last {n} days. {note}").Int("n", mostChartDays).Text("note", chart.Note)
		first, chart.Note = earliest, words.Say(note)
	}
	months := strings.Fields(words.Say(message.New("verify.chart-months", "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec")))
	for at := first; !at.After(last); at = at.AddDate(0, 0, 1) {
		day, isLogged := byDay[at.Format(time.DateOnly)]
		label := message.New("verify.chart-day", "{day} {month}").Int("day", at.Day()).Text("month", months[at.Month()-1])
		chart.Bars = append(chart.Bars, write.Bar{Label: words.Say(label), Whole: day.Visits, Part: day.Refused, IsUnknown: !isLogged})
	}
	if len(chart.Bars) == 0 {
		return nil
	}
	return chart
}

func (l *AccessLog) dayTable(words message.Printer) write.Table {
	t := write.Table{
		Title: words.Say(message.New("verify.by-day", "By day")),
		Head: []string{
			words.Say(message.New("verify.day", "Day")), words.Say(message.New("verify.real-visits", "Real visits")),
			words.Say(message.New("verify.refused", "Refused")), words.Say(message.New("verify.purpose", "Purpose")),
		},
	}
	if l.hasRealDays() {
		for _, day := range slices.Backward(l.Days) {
			t.Add(day.Day, strconv.Itoa(day.Visits), strconv.Itoa(day.Refused), words.Say(day.byPurpose()))
		}
	}
	return t
}
