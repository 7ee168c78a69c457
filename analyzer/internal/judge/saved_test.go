package judge_test

import (
	"context"
	"crypto/sha256"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/fixtures"
	"github.com/unscripted-project/unscripted/render"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

var update = flag.Bool("update", false, "render each case in Chromium, and save its snapshot")

func TestMain(m *testing.M) {
	defer fixtures.ClosePools()
	m.Run()
}

// A savedTab answers with the snapshot that Chromium once took of the same page.
type savedTab struct {
	t    *testing.T
	name string
}

func (savedTab) Close() {}

// padding stands in a file for the spaces that make a page large.
var padding = []string{threeMB, "/* 3 MB */"}

func (tab savedTab) Render(ctx context.Context, page render.Page) (*snapshot.Snapshot, error) {
	file := filepath.Join("testdata", strings.NewReplacer(" ", "-", "'", "").Replace(strings.ToLower(tab.name))+".json")
	digest := fmt.Sprintf("%.8x", sha256.Sum256(page.Body))
	if *update {
		browser := fixtures.Pool(tab.t, render.AutoClock).Open(render.Visitor{})
		defer browser.Close()
		taken, err := browser.Render(ctx, page)
		if err != nil {
			return nil, err
		}
		text, err := json.Marshal(save(taken, digest), json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		if err := errors.Join(err, os.WriteFile(file, []byte(strings.ReplaceAll(string(text), padding[0], padding[1])+"\n"), 0o666)); err != nil {
			return nil, err
		}
	}
	var saved savedSnapshot
	text, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal([]byte(strings.ReplaceAll(string(text), padding[1], padding[0])), &saved)
	}
	if err != nil || saved.Page != digest {
		return nil, fmt.Errorf("%s is missing or of another page; run make golden (%w)", file, err)
	}
	return saved.restore(), nil
}

// A savedSnapshot has no pointers. It leaves out frames and earlier views, which the fixtures on a real Chromium cover.
type savedSnapshot struct {
	// Page is a digest of the HTML that was rendered.
	Page, URL, Encoding                    string
	Root                                   savedNode
	Exchanges                              []savedExchange  `json:",omitempty"`
	Limits                                 []snapshot.Limit `json:",omitempty"`
	Errors                                 []string         `json:",omitempty"`
	Crawled, Stirred                       *savedSnapshot   `json:",omitempty"`
	Panels                                 []savedSnapshot  `json:",omitempty"`
	IsRestless, HasUnreached, HasLateTimer bool             `json:",omitzero"`
	UnreadPanels                           int              `json:",omitzero"`
}

type savedNode struct {
	Type     html.NodeType
	Data     string           `json:",omitempty"`
	Attr     []html.Attribute `json:",omitempty"`
	Box      snapshot.Box     `json:",omitzero"`
	Children []savedNode      `json:",omitempty"`
}

type savedExchange struct {
	snapshot.Exchange
	Body string
}

func save(s *snapshot.Snapshot, digest string) savedSnapshot {
	saved := savedSnapshot{Page: digest, URL: s.URL, Encoding: s.Encoding, Root: saveNode(s.Root, s), Limits: s.Limits, Errors: s.Errors}
	saved.IsRestless, saved.HasUnreached, saved.UnreadPanels = s.IsRestless, s.HasUnreached, s.UnreadPanels
	saved.HasLateTimer = s.HasLateTimer
	if s.Crawled != nil {
		saved.Crawled = new(save(s.Crawled, ""))
	}
	if s.Stirred != nil {
		saved.Stirred = new(save(s.Stirred, ""))
	}
	for _, panel := range s.Panels {
		saved.Panels = append(saved.Panels, save(panel, ""))
	}
	for _, exchange := range s.Exchanges {
		saved.Exchanges = append(saved.Exchanges, savedExchange{exchange, string(exchange.Body)})
	}
	return saved
}

func saveNode(n *html.Node, s *snapshot.Snapshot) savedNode {
	saved := savedNode{Type: n.Type, Data: n.Data, Attr: n.Attr, Box: s.Boxes[n]}
	for child := range n.ChildNodes() {
		saved.Children = append(saved.Children, saveNode(child, s))
	}
	return saved
}

func (saved savedSnapshot) restore() *snapshot.Snapshot {
	s := &snapshot.Snapshot{URL: saved.URL, Encoding: saved.Encoding, Limits: saved.Limits, Errors: saved.Errors}
	s.Boxes = map[*html.Node]snapshot.Box{}
	s.Root = saved.Root.restore(s)
	s.IsRestless, s.HasUnreached, s.UnreadPanels = saved.IsRestless, saved.HasUnreached, saved.UnreadPanels
	s.HasLateTimer = saved.HasLateTimer
	if saved.Crawled != nil {
		s.Crawled = saved.Crawled.restore()
	}
	if saved.Stirred != nil {
		s.Stirred = saved.Stirred.restore()
	}
	for _, panel := range saved.Panels {
		s.Panels = append(s.Panels, panel.restore())
	}
	for _, exchange := range saved.Exchanges {
		exchange.Exchange.Body = []byte(exchange.Body)
		s.Exchanges = append(s.Exchanges, exchange.Exchange)
	}
	return s
}

func (saved savedNode) restore(into *snapshot.Snapshot) *html.Node {
	n := &html.Node{Type: saved.Type, Data: saved.Data, Attr: saved.Attr}
	if n.Type == html.ElementNode {
		n.DataAtom = atom.Lookup([]byte(n.Data))
	}
	if saved.Box != (snapshot.Box{}) {
		into.Boxes[n] = saved.Box
	}
	for _, child := range saved.Children {
		n.AppendChild(child.restore(into))
	}
	return n
}
