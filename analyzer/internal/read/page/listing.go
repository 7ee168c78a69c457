package page

import (
	"slices"

	"golang.org/x/net/html/atom"
)

// manyEntries is more than a box of teasers usually holds.
const manyEntries = 8

// isListing reports whether a list of links is content for sure, whatever prose stands beside it:
// a table of data, a shop's category above its description, the vacancies below an introduction.
func (s *survey) isListing(list *element) bool {
	if list.isDataTable() {
		return true
	}
	entries, rest := list.linkedHeadings, s.content.prose-list.prose
	if entries == 0 && list.linked >= headline*list.links && !list.linksWithinPage() {
		entries = list.links
	}
	// Beside an article, they are the teasers for other articles.
	if entries < 3 || s.longestArticle*2 > rest && !list.within(isArticle) {
		return false
	}
	leads := list.before.pastTitle && list.before.prose-s.title.before.prose <= longestTeaser
	return leads || list.shown*2 >= rest || list.linkedHeadings >= manyEntries && list.shown*5 >= rest
}

// mayBeListing weighs a list of links that shows no sure sign against the rest of the content.
func (s *survey) mayBeListing(list *element) bool {
	if list.prices >= 2 || list.prices > 0 && list.links <= 3 {
		return true
	}
	rest := s.content.prose - list.prose
	if s.root.mains > 0 {
		return s.content.linked+list.prose >= rest
	}
	hasHeadlines := list.linked >= headline*list.links || list.linkedHeadings > 0
	followsTitle := list.parent.titles > 0 && rest <= longestTeaser
	if hasHeadlines {
		return list.shown >= rest || rest <= longestTeaser
	}
	return list.shown >= rest && followsTitle
}

// isDataTable reports whether e is mostly table rows that state something beside their link.
func (e *element) isDataTable() bool {
	rows, length := 0, 0
	e.walk(func(row *element) bool {
		if !row.is(atom.Tr) {
			return row.rows > 0
		}
		if row.rows == 1 && row.links <= len(row.children) && slices.ContainsFunc(row.children, func(cell *element) bool {
			return cell.prose > 0 && cell.links == 0
		}) {
			rows, length = rows+1, length+row.shown
		}
		return false
	})
	return rows >= 2 && length*4 >= e.shown*3
}
