package date

import (
	"testing"
	"time"
)

func TestIn(t *testing.T) {
	for _, written := range []string{
		"2026-03-24", "2026-03-24T10:15:00Z", "24.03.2026", "24. März 2026", "3/24/2026, 10:15 AM", "Tue Mar 24 2026", "March 24th, 2026",
		"Tuesday, 24 March 2026", "martes, 24 de marzo de 2026", "вторник, 24 марта 2026 г.", "2026年3月24日(火)", "2026. 3. 24", "24-Mar-2026",
	} {
		text := "(" + written + ") and on"
		dates := In(text)
		if len(dates) != 1 {
			t.Errorf("%q has %d dates", written, len(dates))
			continue
		}
		if got := text[dates[0].From:dates[0].To]; got != written {
			t.Errorf("found %q, want %q", got, written)
		}
		if got := dates[0].Days[0].Format(time.DateOnly); got != "2026-03-24" {
			t.Errorf("%q is %s", written, got)
		}
	}
	if dates := In("12 boats 2026, and version 2026.40.1"); len(dates) > 0 {
		t.Errorf("found %v", dates)
	}
}
