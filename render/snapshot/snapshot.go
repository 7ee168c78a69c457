// Package snapshot is what a render yields, as plain data. It needs no browser.
package snapshot

import (
	"image"

	"golang.org/x/net/html"
)

// A Snapshot is a page after its scripts have run, as a visitor has it who has scrolled to its end.
type Snapshot struct {
	Tree
	// Encoding is the one in which the browser read the document.
	Encoding string
	// Frames holds the document of each iframe, frame and object element.
	Frames map[*html.Node]Tree
	// Boxes holds the layout of the elements and texts that have one, in all frames. A document's box is its window.
	Boxes map[*html.Node]Box

	// The other states of the page have only a tree, frames and boxes.

	// Crawled is the page as a rendering crawler gets it. It is nil if a visitor has the same until a panel is pressed.
	Crawled *Snapshot
	// Stirred is the page after input and before scrolling. It is nil if input changed nothing.
	Stirred *Snapshot
	// Earlier holds the page's states on the way down, if it takes text away again that has left the screen.
	Earlier []*Snapshot
	// Panels holds a state for each press that changed the text.
	Panels []*Snapshot

	// IsRestless reports that the page had timers running for the crawler, so that its text may change by itself.
	IsRestless bool
	// HasUnreached reports that the page waited for something to come into view that lay outside the crawler's window.
	HasUnreached bool
	// HasLateTimer reports one that was too late to follow.
	HasLateTimer bool
	// UnreadPanels counts the panels that look empty and were not pressed, or whose request failed.
	UnreadPanels int

	// Exchanges lists the page's requests in the order in which it made them.
	Exchanges []Exchange
	// Limits are those that cut the render short.
	Limits []Limit
	// Errors holds the first uncaught errors of the document's scripts.
	Errors []string
	// Clock is the one that was used: driven or real.
	Clock string
	// Screenshot is nil unless one was asked for and could be taken.
	Screenshot *Screenshot
}

// A Tree is one document as it is displayed: shadow roots, open or closed, stand in their hosts.
type Tree struct {
	URL  string
	Root *html.Node
}

// A Box is where a node lies in its document, in CSS pixels and with no pane scrolled, and its computed style.
type Box struct {
	X, Y, Width, Height float64
	// Node is the same number in every state of the page.
	Node int64
	// IsStruck reports a line through the text, which holds for the descendants too.
	IsStruck bool
	// IsInShadow reports that the node belongs to a shadow tree, where no selector reaches.
	IsInShadow bool

	Display, Visibility, Position, Cursor, ContentVisibility string
}

// A Screenshot is the page from its top, without its images and web fonts.
type Screenshot struct {
	JPEG []byte
	Size image.Point
	// Places says where the snapshot's elements are in the picture, by the Node of their boxes.
	Places map[int64]image.Rectangle
}
