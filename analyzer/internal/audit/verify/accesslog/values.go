package accesslog

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

const commonLogTime = "02/Jan/2006:15:04:05 -0700"

// timeLayouts each take a fraction of a second too. A time without a zone is in UTC, as the vendors write it.
var timeLayouts = []string{
	time.RFC3339, time.DateTime, commonLogTime, "2006-01-02T15:04:05Z0700", "2006/01/02 15:04:05", "2006-01-02T15:04:05",
	"2006-01-02 15:04:05Z07:00", "2.1.2006 15:04:05", "2 Jan 2006 15:04:05",
}

func parseTime(text string) (time.Time, error) {
	if !strings.Contains(text, ":") {
		if at, ok := parseUnixTime(text); ok {
			return at, nil
		}
	}
	// An attempt that fails costs more than all the rest of a line.
	hasT := strings.Contains(text, "T")
	for _, layout := range timeLayouts {
		if strings.Contains(layout, "T") != hasT {
			continue
		}
		if at, err := time.Parse(layout, text); err == nil {
			return at, nil
		}
	}
	return time.Time{}, message.New("verify.log-bad-time", "its time, {time}, is neither a Unix time nor like 2026-12-01 09:30:00; "+
		"if a spreadsheet has rewritten it, use the file as it was downloaded").Text("time", fmt.Sprintf("%.40q", text))
}

// parseUnixTime tells seconds from their thousandths, millionths and billionths by size: only one gives a year from 2001 to 2286.
func parseUnixTime(text string) (time.Time, bool) {
	// A spreadsheet rounds a long number to the likes of 1.79691E+18, which may be hours off.
	const fewestDigits = len("1.796910900")
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || strings.Contains(text, "E") && strings.Index(text, "E") < fewestDigits {
		return time.Time{}, false
	}
	for _, perSecond := range []float64{1, 1e3, 1e6, 1e9} {
		if seconds := number / perSecond; seconds >= 1e9 && seconds < 1e10 {
			return time.Unix(int64(seconds), 0), true
		}
	}
	return time.Time{}, false
}

// parseStatus also takes 0, which stands for a visitor who left before the answer.
func parseStatus(text string) (int, bool) {
	status, err := strconv.ParseUint(strings.TrimSuffix(text, ".0"), 10, 16)
	return int(status), err == nil && status <= 999
}
