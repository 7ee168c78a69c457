package images

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/walk"
	"github.com/unscripted-project/unscripted/analyzer/internal/rank"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// maxThumbnails bounds the size of a report. They go to the pictures of the highest risk.
const maxThumbnails = 1000

// Conclude sums up what was gathered. It makes no request.
func Conclude(found Found, folders Folders, userAgent string) *report.Images {
	result, gaps := &report.Images{Kind: "images", Sitemaps: found.Sitemaps}, found.allGaps()
	for i, p := range found.Pages {
		if i == 0 || p.Kept.outcome == report.Analyzed {
			result.Outcome, result.Reason = p.Kept.outcome, p.Kept.reason
		}
		if p.Kept.wasRead {
			result.PagesRead++
		}
	}
	result.PagesFailed, result.PagesScripted = found.failedPages(), found.scriptedPages()
	for _, files := range group(found.files) {
		image := describe(files)
		image.Risk, image.Reasons = judge(found.Start, folders, files)
		result.Images = append(result.Images, image)
		if best := files[0]; best.problem != nil {
			gaps["pictures that could not be read or decoded"]++
		} else if best.look == nil && best.hash != "" {
			gaps["SVG, AVIF and other pictures whose pixels are not compared"]++
		}
	}
	rank.Images(result.Images)
	for i := maxThumbnails; i < len(result.Images); i++ {
		if result.Images[i].Thumbnail != nil {
			result.Images[i].Thumbnail = nil
			gaps[fmt.Sprintf("pictures after the first %d, judged but shown without a thumbnail", maxThumbnails)]++
		}
	}
	result.Findings = found.refusalFindings(result, userAgent)

	result.NotChecked = []string{"no reverse image search was made, and no script was run: a picture of low risk may still be someone else's"}
	for _, words := range slices.Sorted(maps.Keys(gaps)) {
		result.NotChecked = append(result.NotChecked, fmt.Sprintf("%s: %d", words, gaps[words]))
	}
	for _, file := range result.Sitemaps {
		if file.Problem != "" {
			result.NotChecked = append(result.NotChecked, "the sitemap "+file.URL+": "+file.Problem)
		}
	}
	if unread := slices.Concat(folders.Licensed.unread, folders.Flagged.unread); len(unread) > 0 {
		result.NotChecked = append(result.NotChecked,
			fmt.Sprintf("files in your folders that were not compared: %d, such as %s", len(unread), unread[0]))
	}
	return result
}

// allGaps counts what was left out, pages included, by the words that say so.
func (found Found) allGaps() map[string]int {
	gaps := maps.Clone(found.gaps)
	if found.IsFull {
		gaps[fmt.Sprintf("pages found and not read, past the limit of %d", found.MaxPages)] = found.Unread
	}
	gaps[fmt.Sprintf("links past the limit of %d addresses, not followed", walk.MaxAddresses)] = found.Overflow
	gaps["links into calendars, filters or other endless series, not followed"] = found.Skipped
	gaps["pages whose content is left to scripts, and whose pictures may not have been seen"] = found.scriptedPages()
	const disallowed = "pages that robots.txt disallows"
	gaps[disallowed] = found.Refused
	for _, p := range found.Pages {
		switch {
		case p.Kept.wasRead && p.Kept.wasCutShort:
			gaps["pages of which only the first 15 MB were read"]++
		case p.Kept.outcome == report.Disallowed:
			gaps[disallowed]++
		case !p.Kept.wasRead && p.Kept.outcome != report.NotHTML:
			gaps["pages that could not be read"]++
		}
	}
	maps.DeleteFunc(gaps, func(_ string, count int) bool { return count == 0 })
	return gaps
}

// group returns the files of each picture, with the largest first.
func group(files []*file) (groups [][]*file) {
	thumbnails := map[*file][]*file{}
	var rest []*file
	for _, f := range files {
		if f.original != nil && f.original.standsForThumbnails() {
			thumbnails[f.original] = append(thumbnails[f.original], f)
		} else {
			rest = append(rest, f)
		}
	}
	// No page names an original, so it is shown where its thumbnails are.
	for _, f := range rest {
		if f.original != nil && f.original.Format != "" {
			f.original.pages = slices.Concat(f.original.pages, f.pages)
		}
	}
	// What is left without a page was a wrong guess at an original.
	rest = slices.DeleteFunc(rest, func(f *file) bool { return f.pages == nil && thumbnails[f] == nil })
	slices.SortStableFunc(rest, func(x, y *file) int { return cmp.Compare(y.Size.X*y.Size.Y, x.Size.X*x.Size.Y) })
	for _, f := range rest {
		i := closestGroup(f, groups)
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(append(groups[i], f), thumbnails[f]...)
	}
	return groups
}

// closestGroup returns the index of the picture that f is a copy of, or -1. A small file may pass for a copy of several.
func closestGroup(f *file, groups [][]*file) int {
	closest := -1
	if f.hash == "" {
		return closest
	}
	for i, group := range groups {
		switch best := group[0]; {
		case f.problem == nil && f.hash != "" && f.hash == best.hash:
			return i
		case f.look.IsCopyOf(best.look) && (closest < 0 || f.look.Distance(best.look) < f.look.Distance(groups[closest][0].look)):
			closest = i
		}
	}
	return closest
}

func describe(files []*file) report.Image {
	image := report.Image{ImageFile: files[0].describe()}
	if look := files[0].look; look != nil {
		image.Thumbnail = look.Thumbnail
	}
	for i, f := range files {
		if i > 0 {
			image.Copies = append(image.Copies, f.describe())
		}
		image.Pages = append(image.Pages, f.pages...)
		for _, credit := range slices.Concat(f.credits, f.statements) {
			if !slices.Contains(image.Credits, credit) {
				image.Credits = append(image.Credits, credit)
			}
		}
		if f.hasValidPassport() {
			image.Passport = cmp.Or(image.Passport, f.passport)
		}
	}
	slices.Sort(image.Pages)
	image.Pages = slices.Compact(image.Pages)
	return image
}

func (f *file) describe() report.ImageFile {
	described, size := report.ImageFile{URL: f.url.String(), Format: string(f.Format), Hash: f.hash}, f.Size
	if !f.inspected {
		described.Format, size = string(f.original.Format), sizeInName(f.url)
	}
	if size.X > 0 && size.Y > 0 {
		described.Width, described.Height = &size.X, &size.Y
	}
	if f.problem != nil {
		described.Problem = f.problem.Error()
	}
	return described
}

// refusalFindings tells the owner how to let the bot in, if many pages or the site's own pictures were refused.
func (found Found) refusalFindings(result *report.Images, userAgent string) []report.Finding {
	const mostNamed = 5
	var evidence []string
	for _, p := range found.Pages {
		isRefused := p.Kept.outcome == report.Blocked && result.IsPartial()
		isShutOut := result.PagesRead == 0 && (p.Kept.outcome == report.Blocked || p.Kept.outcome == report.Unreachable)
		if isRefused || isShutOut {
			evidence = append(evidence, p.URL.String()+": "+p.Kept.reason)
		}
	}
	for _, f := range found.files {
		isRefused := f.status == http.StatusForbidden || f.status == http.StatusTooManyRequests
		if isRefused && f.pages != nil && weburl.Site(f.url) == weburl.Site(found.Start) {
			evidence = append(evidence, fmt.Sprint(f.url, ": ", f.problem))
		}
	}
	if len(evidence) == 0 {
		return nil
	}
	return []report.Finding{{
		ID: "bot-refused", Severity: report.Warning, Grade: report.Advice, Title: "The site did not let the bot in",
		Consequence: "What the bot cannot open is not checked.", Evidence: evidence[:min(len(evidence), mostNamed)],
		Fix: fmt.Sprintf("If the site is up, allow the user agent %q in its firewall, CDN or security plugin, "+
			"exempt it from rate limits and hotlink protection, and run the audit again.", userAgent),
	}}
}
