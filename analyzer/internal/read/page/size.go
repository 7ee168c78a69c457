package page

import (
	"bytes"
	"context"
	"io"
	"reflect"
	"time"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

const (
	maxNodes      = 750_000
	maxAttributes = 3_000_000
)

var (
	errTooManyNodes      = message.New("read.html.nodes", "it has more than {n} elements, texts and comments").Int("n", maxNodes)
	errTooManyAttributes = message.New("read.html.attributes", "it has more than {n} attributes").Int("n", maxAttributes)
	errOutOfTime         = message.New("read.html.time", "the time limit was reached")
)

// parseWithinLimits measures the tree while it grows. The parser has no such limit, and the input's size
// says little: every paragraph gets its own copy of all formatting elements that were left open.
func parseWithinLimits(ctx context.Context, text []byte, option html.ParseOption) (*html.Node, error) {
	input := &limitedInput{ctx: ctx, rest: text}
	root, err := html.ParseWithOptions(input, option, exposeRoot(&input.root))
	if err != nil {
		return nil, err
	}
	return root, checkSize(root)
}

// exposeRoot stores the root of the tree before the parse begins. The library would show it only at the end.
func exposeRoot(root **html.Node) html.ParseOption {
	return reflect.MakeFunc(reflect.TypeFor[html.ParseOption](), func(parser []reflect.Value) []reflect.Value {
		*root = (*html.Node)(parser[0].Elem().FieldByName("doc").UnsafePointer())
		return nil
	}).Interface().(html.ParseOption)
}

func checkSize(root *html.Node) error {
	var nodes, attributes int
	for n := range root.Descendants() {
		nodes, attributes = nodes+1, attributes+len(n.Attr)
	}
	switch {
	case nodes > maxNodes:
		return errTooManyNodes
	case attributes > maxAttributes:
		return errTooManyAttributes
	}
	return nil
}

// A limitedInput hands the parser one tag at a time, since a few tags can cost much time and memory.
type limitedInput struct {
	ctx       context.Context
	rest      []byte
	root      *html.Node
	nextCheck time.Time
}

func (in *limitedInput) Read(p []byte) (int, error) {
	if len(in.rest) == 0 {
		return 0, io.EOF
	}
	if err := in.check(); err != nil {
		return 0, err
	}
	piece := in.rest[:min(len(in.rest), len(p))]
	if end := bytes.IndexByte(piece, '>'); end >= 0 {
		piece = piece[:end+1]
	}
	in.rest = in.rest[len(piece):]
	return copy(p, piece), nil
}

// check spends at most a fifth of the parse's time on measuring.
func (in *limitedInput) check() error {
	const leastPause = 10 * time.Millisecond
	if time.Until(in.nextCheck) > 0 {
		return nil
	}
	if in.ctx.Err() != nil {
		return errOutOfTime
	}
	began := time.Now()
	err := checkSize(in.root)
	in.nextCheck = time.Now().Add(max(leastPause, 4*time.Since(began)))
	return err
}
