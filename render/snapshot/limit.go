package snapshot

import "time"

// The limits of one render. Sizes count decompressed bytes.
const (
	MaxRequests    = 500
	MaxTotalBytes  = 100_000_000
	MaxBodyBytes   = 15_000_000
	MaxMoves       = 5
	RequestTimeout = 5 * time.Second
	// MaxCrawlerHeight is how far a rendering crawler's window is assumed to stretch, in pixels.
	// Google documents no height. Outside tests of its smartphone crawler found about this.
	MaxCrawlerHeight = 12_000
)

// A Limit is a reason why the browser may not have seen the whole page.
type Limit string

// The limits that a render can meet.
const (
	OutOfTime       Limit = "out_of_time"
	NeverAtRest     Limit = "never_at_rest"
	LateTimer       Limit = "late_timer"
	StillTyping     Limit = "still_typing"
	EndlessScroll   Limit = "endless_scroll"
	TooManyViews    Limit = "too_many_views"
	TooManyMoves    Limit = "too_many_moves"
	TooManyRequests Limit = "too_many_requests"
	TooManyBytes    Limit = "too_many_bytes"
)
