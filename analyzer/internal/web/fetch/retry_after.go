package fetch

import (
	"net/http"
	"strconv"
	"time"
)

// RetryAfter returns how long an answer asks to be left alone, or 0 if it does not say.
func RetryAfter(header http.Header) time.Duration {
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		return max(0, time.Duration(seconds)*time.Second)
	}
	date, _ := http.ParseTime(header.Get("Retry-After"))
	return max(0, time.Until(date))
}
