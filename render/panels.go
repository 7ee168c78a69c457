package render

import (
	"context"
	"time"
)

const maxPresses = 60

// openPanels keeps the page as it is, and then each state in which a press has changed its text.
func (v *visit) openPanels(ctx context.Context) error {
	count, err := ask(ctx, v.browser, "panelCount", panelCount{})
	v.seen.unreadPanels = count.Unread
	if err != nil || count.Closed == 0 {
		return err
	}
	if err := v.keepVisited(ctx); err != nil {
		return err
	}
	v.traffic.restrict(onlyGetting)
	failed := 0
	for presses, nodes := 0, 0; presses < maxPresses && nodes < maxViewNodes && !isShortOfTime(ctx); presses++ {
		edits, failures := v.edits, v.traffic.failures()
		isPressed, err := v.press(ctx)
		if err != nil {
			return err
		}
		if !isPressed {
			break
		}
		isFilled, err := ask(ctx, v.browser, "isLastPanelFilled", false)
		if err != nil {
			return err
		}
		if !isFilled && v.traffic.failures() > failures {
			failed++
		}
		if v.edits == edits {
			continue
		}
		view, size, err := v.keep(ctx)
		if err != nil {
			return err
		}
		v.seen.panels, nodes = append(v.seen.panels, view), nodes+size
	}
	count, err = ask(ctx, v.browser, "panelCount", panelCount{})
	v.seen.unreadPanels = failed + count.Unread
	return err
}

func (v *visit) press(ctx context.Context) (isPressed bool, _ error) {
	isPressed, err := ask(ctx, v.browser, "press", false)
	if err != nil || !isPressed {
		return false, err
	}
	v.busyFrames = 0
	if err := v.awaitReaction(ctx); err != nil {
		return false, err
	}
	if isFilled, err := ask(ctx, v.browser, "isLastPanelFilled", false); err != nil || isFilled {
		return true, err
	}
	return true, v.settle(ctx)
}

// isShortOfTime lets the presses end in good order, with the rest of the panels counted.
func isShortOfTime(ctx context.Context) bool {
	deadline, isSet := ctx.Deadline()
	return isSet && time.Until(deadline) < 3*time.Second
}
