package snapshot

import "time"

// The limits of one render. Sizes count decompressed bytes.
const (
	MaxRequests    = 500
	MaxTotalBytes  = 100_000_000
	MaxBodyBytes   = 15_000_000
	MaxMoves       = 5
	RequestTimeout = 5 * time.Second
)

// A Limit is a reason why the browser may not have seen the whole page.
type Limit string

// The limits that a render can meet.
const (
	OutOfTime       Limit = "out_of_time"
	NeverAtRest     Limit = "never_at_rest"
	EndlessScroll   Limit = "endless_scroll"
	TooManyViews    Limit = "too_many_views"
	TooManyMoves    Limit = "too_many_moves"
	TooManyRequests Limit = "too_many_requests"
	TooManyBytes    Limit = "too_many_bytes"
)
