package report

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/write"
)

// mostChartDays still leaves each bar a few pixels on a phone.
const mostChartDays = 92

func (l *AccessLog) hasRealDays() bool {
	return slices.ContainsFunc(l.Days, func(day LoggedDay) bool { return day.Visits > 0 })
}

// chart has a bar for every day up to the last, so that a gap in the log shows as one.
func (l *AccessLog) chart() *write.Chart {
	if !l.hasRealDays() {
		return nil
	}
	chart := &write.Chart{
		Title: "Real crawlers' visits by day", Whole: "visits", Part: "refused", Unknown: "not in the log",
		Note: "Days are in UTC. The table “By day” has the numbers.",
	}
	byDay := map[string]LoggedDay{}
	for _, day := range l.Days {
		byDay[day.Day] = day
	}
	first, last := l.First.Truncate(24*time.Hour), l.Last.Truncate(24*time.Hour)
	if earliest := last.AddDate(0, 0, 1-mostChartDays); first.Before(earliest) {
		first, chart.Note = earliest, fmt.Sprintf("The last %d days. %s", mostChartDays, chart.Note)
	}
	for at := first; !at.After(last); at = at.AddDate(0, 0, 1) {
		day, isLogged := byDay[at.Format(time.DateOnly)]
		chart.Bars = append(chart.Bars, write.Bar{Label: at.Format("2 Jan"), Whole: day.Visits, Part: day.Refused, IsUnknown: !isLogged})
	}
	if len(chart.Bars) == 0 {
		return nil
	}
	return chart
}

func (l *AccessLog) dayTable() write.Table {
	t := write.Table{Title: "By day", Head: []string{"Day", "Real visits", "Refused", "Purpose"}}
	if l.hasRealDays() {
		for _, day := range slices.Backward(l.Days) {
			t.Add(day.Day, strconv.Itoa(day.Visits), strconv.Itoa(day.Refused), day.byPurpose())
		}
	}
	return t
}
