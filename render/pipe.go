package render

import (
	"context"
	"os"
	"os/exec"

	"github.com/chromedp/chromedp"
)

// connectTo gives a command the two pipes over which Chromium speaks its protocol, as descriptors 3 and 4.
// The caller closes cmd.ExtraFiles once the command has started.
func connectTo(cmd *exec.Cmd) (*chromedp.PipeConn, error) {
	commandsIn, commandsOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	repliesIn, repliesOut, err := os.Pipe()
	if err != nil {
		commandsIn.Close()
		commandsOut.Close()
		return nil, err
	}
	cmd.ExtraFiles = []*os.File{commandsIn, repliesOut}
	return chromedp.NewPipeConn(repliesIn, commandsOut), nil
}

// A pipeAllocator hands chromedp a browser that is running. chromedp's own allocator would start
// it from a thread of its own choosing, which cannot be confined.
type pipeAllocator struct{ connection *chromedp.PipeConn }

func (a pipeAllocator) Allocate(ctx context.Context, options ...chromedp.BrowserOption) (*chromedp.Browser, error) {
	return chromedp.NewBrowserTransport(ctx, a.connection, options...)
}

func (pipeAllocator) Attaches() bool { return true }

func (pipeAllocator) Wait() {}
