package tour

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/sitemap"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// Sitemaps reads up to maxFiles of the site's own sitemaps: those that home's robots.txt names, or else /sitemap.xml,
// then the more that the caller guesses at, and those that any index names. They take turns as pages do, but do not count
// as pages. listed is called with each address on the site, until it returns false: it has no room for that one.
func (t *Tour) Sitemaps(
	ctx context.Context, home *url.URL, maxFiles int, listed func(*url.URL) bool, more ...string,
) (files []report.Sitemap, _ error) {
	var named []string
	if robots, err := t.Robots(ctx, home); err == nil {
		named = robots.Sitemaps
	}
	guesses, base := more, ""
	if t.Folder() != nil {
		base = t.Folder().Base()
	}
	if len(named) == 0 {
		guesses = append([]string{base + "/sitemap.xml"}, more...)
	}
	queue, seen := slices.Concat(named, guesses), map[string]bool{}
	for i, read := 0, 0; i < len(queue); i++ {
		u, err := weburl.Resolve(home, queue[i])
		if err != nil || seen[u.String()] {
			continue
		}
		seen[u.String()] = true
		file := report.Sitemap{URL: u.String()}
		read++
		if read > maxFiles {
			file.Problem = t.Say(message.New("audit.sitemap-file-limit",
				"it and any further ones were not read, because of the limit on sitemap files"))
			return append(files, file), nil
		}
		parsed, err := t.readSitemap(ctx, u, &file)
		if err != nil {
			return files, err
		}
		own, foreign := t.sortEntries(u, parsed.Pages)
		if len(foreign) > 0 && file.Problem == "" {
			file.Problem = t.Say(message.New("audit.sitemap-foreign", "entries that are not on this site were not read ({n}, such as "+
				"{address})").Int("n", len(foreign)).Text("address", fmt.Sprintf("%.200s", foreign[0])))
		}
		// A guess that leads nowhere is no fault of the site.
		if wasGuessed := i >= len(named) && i < len(named)+len(guesses); !wasGuessed || file.Entries > 0 {
			files = append(files, file)
		}
		for _, address := range parsed.Sitemaps {
			if child, err := weburl.Resolve(u, address); err == nil {
				queue = append(queue, child.String())
			}
		}
		for _, entry := range own {
			if !listed(entry) {
				full := message.New("audit.sitemap-address-limit",
					"its last entries and any further sitemaps were not read, because of the limit on addresses from sitemaps")
				files[len(files)-1].Problem = t.Say(message.Clauses(t.Said(file.Problem), full))
				return files, nil
			}
		}
	}
	return files, nil
}

// sortEntries parts the site's own pages from the rest, which a build for another host leaves behind.
func (t *Tour) sortEntries(file *url.URL, addresses []string) (own []*url.URL, foreign []string) {
	for _, address := range addresses {
		if entry, err := weburl.Resolve(file, address); err == nil && t.OnSite(entry) {
			own = append(own, entry)
		} else {
			foreign = append(foreign, address)
		}
	}
	return own, foreign
}

func (t *Tour) readSitemap(ctx context.Context, u *url.URL, file *report.Sitemap) (parsed sitemap.Sitemap, _ error) {
	if isWithin := t.OnSite(u) && t.CheckBounds(u) == nil; !isWithin {
		file.Problem = t.Say(message.New("audit.sitemap-off-site", "it is on another site, and was not read"))
		return parsed, nil
	}
	if !t.Covers(u) && u.Host != t.Start.Host {
		file.Problem = t.Say(message.New("audit.sitemap-off-host", "it is on another host than this build, and was not read"))
		return parsed, nil
	}
	var resp *evidence.Response
	err := t.Permit(ctx, u)
	if err == nil {
		if err := t.take(ctx, u, func() (*evidence.Response, time.Duration) {
			patient, cancel := context.WithTimeout(ctx, time.Minute)
			defer cancel()
			resp, err = t.Get(patient, u, fetch.Request{
				Accept: "application/xml,text/xml,*/*;q=0.8", MaxBytes: sitemap.MaxBytes + 1, MaxRedirects: 5,
			})
			return resp, 0
		}); err != nil {
			return parsed, err
		}
	}
	if err == nil && resp.Status != http.StatusOK {
		file.Problem = t.Say(message.New("audit.sitemap-status", "it answers {status}").Text("status", resp.StatusText()))
		file.Broken = resp.Status == http.StatusNotFound || resp.Status == http.StatusGone
		return parsed, nil
	} else if err == nil {
		parsed, err = sitemap.Parse(ctx, resp.Body)
		if ctx.Err() != nil {
			return parsed, context.Cause(ctx)
		}
		file.Entries, file.Broken = len(parsed.Pages)+len(parsed.Sitemaps), err != nil
	}
	if err != nil {
		file.Problem = t.SayError(err)
	}
	return parsed, nil
}

// UnreadSitemaps says which files were not read whole, through no fault of their own. The book is that of their tour.
func UnreadSitemaps(book *message.Book, files []report.Sitemap) (notes []string) {
	for _, file := range files {
		if file.Problem != "" && !file.Broken {
			note := message.New("audit.sitemap-note", "the sitemap {address}: {problem}").Text("address", file.URL).
				Part("problem", book.Said(file.Problem))
			notes = append(notes, book.Say(note))
		}
	}
	return notes
}
