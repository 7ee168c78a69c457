package render

import (
	"context"
	"errors"
	"math"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domsnapshot"
	"github.com/chromedp/chromedp"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/render/snapshot"
)

var capturedStyles = []string{"display", "visibility", "position", "cursor", "content-visibility", "text-decoration-line"}

// snapshot reads the page from outside its JavaScript, where no script can tamper.
func (b *browser) snapshot(ctx context.Context, panesMoved bool) (*capture, error) {
	c, err := b.capture(ctx, domsnapshot.CaptureSnapshotParams{ComputedStyles: capturedStyles, IncludeDOMRects: &panesMoved})
	if err != nil {
		return nil, err
	}
	c.into = &snapshot.Snapshot{Frames: map[*html.Node]snapshot.Tree{}, Boxes: map[*html.Node]snapshot.Box{}}
	c.into.Tree = c.tree(c.Documents[0])
	c.into.Encoding = c.text(c.Documents[0].EncodingName)
	return c, nil
}

func (b *browser) capture(ctx context.Context, params domsnapshot.CaptureSnapshotParams) (*capture, error) {
	captured, err := cdp.Call(ctx, b.tab, domsnapshot.CaptureSnapshot, params)
	if err == nil && len(captured.Documents) == 0 {
		err = errors.New("the browser has no document")
	}
	return &capture{CaptureSnapshotResult: captured}, err
}

// A capture is the protocol's form of a snapshot: columns of indexes into a table of strings.
type capture struct {
	domsnapshot.CaptureSnapshotResult
	into *snapshot.Snapshot
	// size counts the nodes.
	size int
}

func (c *capture) text(index domsnapshot.StringIndex) string {
	if index < 0 {
		return ""
	}
	return c.Strings[index]
}

func (c *capture) tree(document *domsnapshot.DocumentSnapshot) snapshot.Tree {
	columns := document.Nodes
	nodes := make([]html.Node, len(columns.ParentIndex))
	for i := range nodes {
		node := &nodes[i]
		switch name := c.text(columns.NodeName[i]); chromedp.NodeType(columns.NodeType[i]) {
		case chromedp.NodeTypeDocument:
			node.Type = html.DocumentNode
		case chromedp.NodeTypeText, chromedp.NodeTypeCDATA:
			node.Type, node.Data = html.TextNode, c.text(columns.NodeValue[i])
		case chromedp.NodeTypeElement:
			if strings.HasPrefix(name, "::") {
				continue // a pseudo-element
			}
			node.Type, node.Data = html.ElementNode, strings.ToLower(name)
			node.DataAtom = atom.Lookup([]byte(node.Data))
			for pairs := columns.Attributes[i]; len(pairs) >= 2; pairs = pairs[2:] {
				node.Attr = append(node.Attr, html.Attribute{
					Key: c.text(domsnapshot.StringIndex(pairs[0])), Val: c.text(domsnapshot.StringIndex(pairs[1])),
				})
			}
		default:
			continue
		}
		if parent := columns.ParentIndex[i]; parent >= 0 {
			nodes[parent].AppendChild(node)
		}
	}
	for i, index := range document.Layout.NodeIndex {
		if bounds := document.Layout.Bounds[i]; index == 0 {
			c.into.Boxes[&nodes[0]] = snapshot.Box{Width: bounds[2], Height: bounds[3]} // the document has no style
		} else if _, seen := c.into.Boxes[&nodes[index]]; !seen && len(document.Layout.Styles[i]) == len(capturedStyles) {
			c.into.Boxes[&nodes[index]] = c.box(columns.BackendNodeID[index], document.Layout.Bounds[i], document.Layout.Styles[i])
		}
	}
	c.size += len(nodes)
	c.markShadows(columns, nodes)
	c.unscroll(document, nodes)
	if frames := columns.ContentDocumentIndex; frames != nil {
		for i, index := range frames.Index {
			c.into.Frames[&nodes[index]] = c.tree(c.Documents[frames.Value[i]])
		}
	}
	return snapshot.Tree{URL: c.text(document.DocumentURL), Root: &nodes[0]}
}

func (c *capture) markShadows(columns *domsnapshot.NodeTreeSnapshot, nodes []html.Node) {
	if columns.ShadowRootType == nil {
		return
	}
	for _, index := range columns.ShadowRootType.Index {
		if box, ok := c.into.Boxes[&nodes[index]]; ok {
			box.IsInShadow = true
			c.into.Boxes[&nodes[index]] = box
		}
	}
}

// unscroll moves the boxes in each pane back by as much as it is scrolled, so that a text has one place in all views.
func (c *capture) unscroll(document *domsnapshot.DocumentSnapshot, nodes []html.Node) {
	for i, scrolled := range document.Layout.ScrollRects {
		if len(scrolled) < 2 || scrolled[0] == 0 && scrolled[1] == 0 {
			continue
		}
		// The window's offset is not in the boxes. It is reported on html, or in quirks mode on body.
		pane := &nodes[document.Layout.NodeIndex[i]]
		if pane.DataAtom == atom.Html || pane.DataAtom == atom.Body && math.Abs(scrolled[1]-document.ScrollOffsetY) < 1 {
			continue
		}
		for node := range pane.Descendants() {
			if box, ok := c.into.Boxes[node]; ok {
				box.X, box.Y = box.X+scrolled[0], box.Y+scrolled[1]
				c.into.Boxes[node] = box
			}
		}
	}
}

func (c *capture) box(node cdp.BackendNodeID, bounds domsnapshot.Rectangle, styles domsnapshot.ArrayOfStrings) snapshot.Box {
	style := func(i int) string { return c.text(domsnapshot.StringIndex(styles[i])) }
	return snapshot.Box{
		X: bounds[0], Y: bounds[1], Width: bounds[2], Height: bounds[3], Node: int64(node), IsStruck: strings.Contains(style(5), "line-through"),
		Display: style(0), Visibility: style(1), Position: style(2), Cursor: style(3), ContentVisibility: style(4),
	}
}
