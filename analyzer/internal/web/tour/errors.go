package tour

import (
	"math"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// Errors that end a tour.
var (
	ErrNoMorePages error = &endError{reason: message.New("audit.page-limit", "the limit on pages was reached")}
	ErrOutOfTime   error = &endError{reason: message.New("audit.time-limit", "the time limit was reached")}
	ErrTurnedAway  error = &endError{reason: message.New("audit.turned-away", "the site kept asking for fewer requests")}
	ErrRefused     error = &endError{reason: message.New("audit.refused", "the site refused every page")}
)

// An endError can be told apart by [errors.Is], which a message cannot.
type endError struct {
	reason message.Message
	// kind is nil for one of the errors above.
	kind error
}

func (e *endError) Error() string            { return e.reason.String() }
func (e *endError) Message() message.Message { return e.reason }
func (e *endError) Unwrap() error            { return e.kind }

func outOfTimeAfter(pause time.Duration) error {
	reason := message.New("audit.time-limit-pause",
		"the time limit was reached, or would be by the pause of {n|# second|# seconds} that the site asks for")
	return &endError{reason.Number("n", math.Round(pause.Seconds())), ErrOutOfTime}
}
