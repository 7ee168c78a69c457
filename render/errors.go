package render

import (
	"errors"
	"fmt"
)

// These bound the memory that a snapshot takes in this process.
const (
	MaxNodes      = 750_000
	MaxCharacters = 50_000_000
)

// Why [Tab.Render] gives a page up. The last two are wrapped, with what the browser said after a colon.
var (
	ErrStalled      = errors.New("the page stalled, as it does when a script waits in a loop for time to pass; try --clock auto")
	ErrHung         = errors.New("the page keeps the browser busy: a script of it does not end, or this machine is overloaded")
	ErrOutOfTime    = errors.New("the time limit for a page came before it could be read; a longer limit, or a less busy machine, may help")
	ErrNoFrames     = errors.New("this browser cannot draw frames on command, which the driven clock needs; use --clock real")
	ErrCrashed      = errors.New("the page crashed the browser's tab, most likely by using up its memory")
	ErrDied         = errors.New("the browser exited during the render")
	ErrTooManyNodes = fmt.Errorf("the rendered page has more than %d elements, texts and comments", MaxNodes)
	ErrTooMuchHTML  = fmt.Errorf("the rendered page has more than %d million characters of HTML", MaxCharacters/1_000_000)
	ErrNotShown     = errors.New("the browser would not show the page")
	ErrNotWatched   = errors.New("the page broke the browser's built-in functions, so it could not be watched")
)
