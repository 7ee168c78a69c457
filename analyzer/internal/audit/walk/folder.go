package walk

import (
	"fmt"
	"net/url"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
)

// folderFiles makes a walk of a folder read every page in it, whether or not a link leads there. Without a folder it does nothing.
type folderFiles struct {
	folder  *fetch.Folder
	waiting []fetch.FolderPage
	// count is how many waited at first, and hasBegun reports that one has been queued.
	count    int
	hasBegun bool
	// read holds the files that have been read, under whatever address.
	read map[string]bool
	// ofHost are error pages and the like, which are read only if a link leads there.
	ofHost []string
}

func listFiles(folder *fetch.Folder) (folderFiles, error) {
	if folder == nil {
		return folderFiles{}, nil
	}
	pages, ofHost, err := folder.Pages()
	if err != nil {
		return folderFiles{}, fmt.Errorf("--from: %w", err)
	}
	return folderFiles{folder: folder, waiting: pages, count: len(pages), read: map[string]bool{}, ofHost: ofHost}, nil
}

// next queues a file that has not been read, or returns nil.
func (f *folderFiles) next(queue *frontier) *Node {
	for len(f.waiting) > 0 {
		file := f.waiting[0]
		f.waiting, f.hasBegun = f.waiting[1:], true
		if f.read[file.File] {
			continue
		}
		if n := queue.addExactly(file.URL); n != nil && !n.taken {
			return n
		}
	}
	return nil
}

func (f *folderFiles) at(u *url.URL) string {
	if f.folder == nil {
		return ""
	}
	return f.folder.FileAt(u)
}

func (f *folderFiles) isUnread(u *url.URL) bool {
	file := f.at(u)
	return file != "" && !f.read[file]
}

func (f *folderFiles) markRead(u *url.URL) {
	if f.isUnread(u) {
		f.read[f.at(u)] = true
	}
}

// unread counts the files that were not read, apart from those that wait in the queue.
func (f *folderFiles) unread(queue *frontier) (count int) {
	queued := map[string]bool{}
	for _, n := range queue.nodes {
		if !n.taken {
			queued[f.at(n.URL)] = true
		}
	}
	for _, file := range f.waiting {
		if !f.read[file.File] && !queued[file.File] {
			count++
		}
	}
	return count
}
