package crawl

import (
	"fmt"
	"net/url"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
)

// folderFiles makes a crawl of a folder read every page in it, whether or not a link leads there.
type folderFiles struct {
	waiting []fetch.FolderPage
	// read holds the files that have been read, under whatever address.
	read map[string]bool
	// ofHost are error pages and the like, which are read only if a link leads there.
	ofHost []string
}

func (c *crawler) listFiles() (err error) {
	if c.Folder() == nil {
		return nil
	}
	c.files.read = map[string]bool{}
	c.files.waiting, c.files.ofHost, err = c.Folder().Pages()
	if err != nil {
		return fmt.Errorf("--from: %w", err)
	}
	return nil
}

// next follows links first, so that a page is read at the address by which the site knows it.
func (c *crawler) next() *node {
	if n := c.frontier.next(); n != nil {
		return n
	}
	for len(c.files.waiting) > 0 {
		file := c.files.waiting[0]
		c.files.waiting = c.files.waiting[1:]
		if c.files.read[file.File] {
			continue
		}
		if n := c.frontier.add(file.URL, nil); n != nil && !n.taken {
			return n
		}
	}
	return nil
}

func (c *crawler) isUnreadFile(u *url.URL) bool {
	if c.files.read == nil {
		return false
	}
	file := c.Folder().FileAt(u)
	return file != "" && !c.files.read[file]
}

func (c *crawler) markFileRead(u *url.URL) {
	if c.isUnreadFile(u) {
		c.files.read[c.Folder().FileAt(u)] = true
	}
}

// unreadFiles counts the files that were not read, apart from those that wait in the frontier.
func (c *crawler) unreadFiles() (count int) {
	if c.files.read == nil {
		return 0
	}
	queued := map[string]bool{}
	for _, n := range c.frontier.nodes {
		if !n.taken {
			queued[c.Folder().FileAt(n.url)] = true
		}
	}
	for _, file := range c.files.waiting {
		if !c.files.read[file.File] && !queued[file.File] {
			count++
		}
	}
	return count
}
