package images

import (
	"context"
	"encoding/json/v2"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var (
	wordPressLists = []string{"/wp-sitemap.xml", "/feed/"}
	wordPressMark  = regexp.MustCompile(`/wp-(content|includes|json)/|api\.w\.org|content=["']?WordPress`)
)

// mayBeWordPress is also true of a site that refuses to show its first page.
func mayBeWordPress(first tour.Page) bool {
	return first.Outcome == report.Blocked || wordPressMark.Match(first.Body) ||
		slices.ContainsFunc(first.Header.Values("Link"), wordPressMark.MatchString)
}

// readPosts queues the posts that WordPress's REST API lists.
func (a *auditor) readPosts(ctx context.Context, add func(*url.URL) bool) error {
	const perPage = 100
	for n := 1; (n-1)*perPage < a.MaxPages; n++ {
		u, err := weburl.Resolve(a.Start, fmt.Sprintf("/wp-json/wp/v2/posts?per_page=%d&page=%d&_fields=link", perPage, n))
		if err != nil {
			return err
		}
		var posts []struct {
			Link string `json:"link"`
		}
		if err := a.Turn(ctx, u, func() (*evidence.Response, time.Duration) {
			resp, _ := a.Get(ctx, u, fetch.Request{Accept: "application/json", MaxBytes: evidence.MaxPageBytes, MaxRedirects: maxRedirects})
			_ = json.Unmarshal(resp.Body, &posts) // many sites turn the API off
			return resp, 0
		}); err != nil {
			return err
		}
		for _, post := range posts {
			if link, err := weburl.Resolve(u, post.Link); err == nil && post.Link != "" {
				add(link)
			}
		}
		if len(posts) < perPage {
			break
		}
	}
	return nil
}
