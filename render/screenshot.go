package render

import (
	"context"
	"image"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domsnapshot"
	"github.com/chromedp/cdproto/page"

	"github.com/unscripted-project/unscripted/render/snapshot"
)

const (
	screenshotPatience = 5 * time.Second
	// A screenshot ends here, in CSS pixels.
	maxScreenshotWidth, maxScreenshotHeight = 1600, 10_000
)

func (v *visit) screenshot(ctx context.Context) (*snapshot.Screenshot, error) {
	ctx, cancel := context.WithTimeout(ctx, screenshotPatience)
	defer cancel()
	if err := v.browser.tell(ctx, "rewind"); err != nil {
		return nil, err
	}
	for range 2 { // headers unfold again
		if err := v.clock.advance(ctx, scrollStep); err != nil {
			return nil, err
		}
	}
	layout, err := v.browser.capture(ctx, domsnapshot.CaptureSnapshotParams{ComputedStyles: []string{}})
	if err != nil {
		return nil, err
	}
	top := layout.Documents[0]
	shot := &snapshot.Screenshot{
		Size:   image.Pt(min(int(top.ContentWidth), maxScreenshotWidth), min(int(top.ContentHeight), maxScreenshotHeight)),
		Places: map[int64]image.Rectangle{},
	}
	layout.place(top, image.Rectangle{Max: shot.Size}, func(id cdp.BackendNodeID, place image.Rectangle) {
		shot.Places[int64(id)] = place
	})
	shot.JPEG, err = v.photograph(ctx, shot.Size)
	if err != nil {
		return nil, err
	}
	return shot, nil
}

// place reports the visible part of each box in a document that is shown in the given window.
func (c *capture) place(document *domsnapshot.DocumentSnapshot, window image.Rectangle, found func(cdp.BackendNodeID, image.Rectangle)) {
	frames := map[int64]*domsnapshot.DocumentSnapshot{}
	if owners := document.Nodes.ContentDocumentIndex; owners != nil {
		for i, index := range owners.Index {
			frames[index] = c.Documents[owners.Value[i]]
		}
	}
	for i, index := range document.Layout.NodeIndex {
		b := document.Layout.Bounds[i]
		box := image.Rect(int(b[0]), int(b[1]), int(b[0]+b[2]), int(b[1]+b[3])).Add(window.Min).Intersect(window)
		if box.Empty() {
			continue
		}
		found(document.Nodes.BackendNodeID[index], box)
		if frame := frames[index]; frame != nil {
			c.place(frame, box, found)
		}
	}
}

// photograph keeps frames coming while it waits, since under virtual time the browser draws none by itself.
func (v *visit) photograph(ctx context.Context, size image.Point) ([]byte, error) {
	var picture page.CaptureScreenshotResult
	taken := make(chan error, 1)
	go func() {
		var err error
		picture, err = cdp.Call(ctx, v.browser.tab, page.CaptureScreenshot, page.CaptureScreenshotParams{
			Format: page.CaptureScreenshotFormatJpeg, Quality: new(int64(70)), CaptureBeyondViewport: new(true),
			Clip: &page.Viewport{Width: float64(size.X), Height: float64(size.Y), Scale: 1},
		})
		taken <- err
	}()
	for {
		select {
		case err := <-taken:
			return picture.Data, err
		case <-time.After(frameStep):
		}
		if err := v.clock.draw(ctx); err != nil {
			return nil, err
		}
	}
}
