package crawl

import (
	"bytes"
	"cmp"
	"image"
	"image/jpeg"
	"math/bits"
	"net/url"
	"slices"
	"sync"

	"github.com/unscripted-project/unscripted/analyzer/internal/address"
	"github.com/unscripted-project/unscripted/analyzer/internal/audit/walk"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A Sampler chooses the pages of which a picture is taken while they are rendered, so that a picture costs no request.
// Its zero value works, and it is safe for concurrent use.
type Sampler struct {
	mu    sync.Mutex
	pages map[string]int
	taken int
}

// Takes is asked once for each page. It takes the first three of a section, and then its 4th, 8th, 16th and so on.
// The allowance grows with the section, so that many small ones leave pictures for the large.
func (s *Sampler) Takes(page *url.URL) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pages == nil {
		s.pages = map[string]int{}
	}
	section := address.Host(page) + address.Section(page)
	s.pages[section]++
	n := uint(s.pages[section])
	isDue := n <= 3 || bits.OnesCount(n) == 1
	if !isDue || s.taken >= 10+10*bits.Len(n) {
		return false
	}
	s.taken++
	return true
}

// cropped returns at most one screen of a screenshot, around its first marks. It is nil if nothing is marked.
func cropped(shot *report.Screenshot) *report.Picture {
	const height, margin = 800, 240
	if shot == nil || len(shot.Marks) == 0 {
		return nil
	}
	decoded, err := jpeg.Decode(bytes.NewReader(shot.JPEG))
	whole, isColour := decoded.(*image.YCbCr)
	if err != nil || !isColour {
		return nil
	}
	first := slices.MinFunc(shot.Marks, func(a, b report.Mark) int { return cmp.Compare(a.Y, b.Y) })
	last := slices.MaxFunc(shot.Marks, func(a, b report.Mark) int { return cmp.Compare(a.Y+a.Height, b.Y+b.Height) })
	top := max(0, first.Y-margin)
	window := image.Rect(0, top, shot.Width, min(top+height, last.Y+last.Height+margin/2)).Intersect(whole.Bounds())
	var file bytes.Buffer
	if err := jpeg.Encode(&file, whole.SubImage(window), nil); err != nil {
		return nil
	}
	picture := &report.Picture{JPEG: file.Bytes(), Width: window.Dx(), Height: window.Dy()}
	for _, mark := range shot.Marks {
		box := image.Rect(mark.X, mark.Y, mark.X+mark.Width, mark.Y+mark.Height).Intersect(window)
		if !box.Empty() {
			picture.Marks = append(picture.Marks, report.Box{X: box.Min.X, Y: box.Min.Y - top, Width: box.Dx(), Height: box.Dy()})
		}
	}
	return picture
}

// largestTemplates returns those of which there is a picture. A template is the pages of one section that lose text to one cause.
func largestTemplates(book *message.Book, groups []*group, home *url.URL) (largest []report.Template) {
	const most = 6
	var templates [][]member
	for _, g := range groups {
		if g.id == scriptedTextID {
			templates = append(templates, bySection(g.members)...)
		}
	}
	slices.SortStableFunc(templates, func(a, b []member) int { return cmp.Compare(len(b), len(a)) })
	// A picture outlines all that its page loses, so it also stands for the other causes there.
	isShown := map[*walk.Node]bool{}
	for _, members := range templates {
		i := slices.IndexFunc(members, func(m member) bool { return m.page.Kept.Picture != nil && !isShown[m.page.Node] })
		if i < 0 || len(largest) == most {
			continue
		}
		kept, name := members[i].page.Kept, book.Say(place(nodesOf(members), home))
		largest = append(largest, report.Template{Name: name, Pages: len(members), URL: kept.URL, Picture: *kept.Picture})
		for _, m := range members {
			isShown[m.page.Node] = true
		}
	}
	return largest
}

func bySection(members []member) (sections [][]member) {
	places := map[string]int{}
	for _, m := range members {
		section := address.Section(m.page.URL)
		if _, isKnown := places[section]; !isKnown {
			places[section], sections = len(sections), append(sections, nil)
		}
		sections[places[section]] = append(sections[places[section]], m)
	}
	return sections
}
