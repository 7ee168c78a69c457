package analyzer

import (
	"context"
	"errors"
)

// A Journal keeps a crawl's results as they come, so that the same crawl can go on after an interruption.
// Its entries are JSON texts without line breaks, and are appended one at a time.
type Journal interface {
	// Entries returns all that have been appended, in order.
	Entries(context.Context) ([][]byte, error)
	// Append returns once the entry would outlast this process.
	Append(ctx context.Context, entry []byte) error
}

// ErrOtherJournal is the error of a crawl whose journal is of another site, other options or another version of this program.
var ErrOtherJournal = errors.New("the journal is of another crawl")
