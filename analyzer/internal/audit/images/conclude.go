package images

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/walk"
	"github.com/unscripted-project/unscripted/analyzer/internal/rank"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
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
		image := describe(found.Book, files)
		risk, reasons := judge(found.Start, folders, files)
		image.Risk = risk
		for _, reason := range reasons {
			image.Reasons = append(image.Reasons, found.Say(reason))
		}
		result.Images = append(result.Images, image)
		if best := files[0]; best.problem != nil {
			gaps.add(1, message.New("images.gap-unread", "pictures that could not be read or decoded"))
		} else if best.look == nil && best.hash != "" {
			gaps.add(1, message.New("images.gap-not-compared", "SVG, AVIF and other pictures whose pixels are not compared"))
		}
	}
	rank.Images(result.Images)
	for i := maxThumbnails; i < len(result.Images); i++ {
		if result.Images[i].Thumbnail != nil {
			result.Images[i].Thumbnail = nil
			gaps.add(1, message.New("images.gap-no-thumbnail", "pictures after the first {limit}, judged but shown without a thumbnail").
				Int("limit", maxThumbnails))
		}
	}
	result.Findings = found.refusalFindings(result, userAgent)

	result.NotChecked = []string{found.Say(message.New("images.no-search",
		"no reverse image search was made, and no script was run: a picture of low risk may still be someone else's"))}
	result.NotChecked = append(result.NotChecked, gaps.notes(found.Book)...)
	for _, file := range result.Sitemaps {
		if file.Problem != "" {
			result.NotChecked = append(result.NotChecked, found.Say(message.New("images.sitemap", "the sitemap {address}: {problem}").
				Text("address", file.URL).Part("problem", found.Said(file.Problem))))
		}
	}
	if unread := slices.Concat(folders.Licensed.unread, folders.Flagged.unread); len(unread) > 0 {
		result.NotChecked = append(result.NotChecked,
			found.Say(message.New("images.not-compared", "files in your folders that were not compared: {n}, such as {file}").
				Int("n", len(unread)).Part("file", unread[0])))
	}
	return result
}

// allGaps counts what was left out, pages included.
func (found Found) allGaps() gaps {
	gaps := maps.Clone(found.gaps)
	if found.IsFull {
		gaps.add(found.Unread,
			message.New("images.gap-many-pages", "pages found and not read, past the limit of {limit}").Int("limit", found.MaxPages))
	}
	gaps.add(found.Overflow, message.New("images.gap-many-links", "links past the limit of {limit} addresses, not followed").
		Int("limit", walk.MaxAddresses))
	gaps.add(found.Skipped, message.New("images.gap-endless", "links into calendars, filters or other endless series, not followed"))
	gaps.add(found.scriptedPages(),
		message.New("images.gap-scripted", "pages whose content is left to scripts, and whose pictures may not have been seen"))
	disallowed := message.New("images.gap-disallowed", "pages that robots.txt disallows")
	gaps.add(found.Refused, disallowed)
	for _, p := range found.Pages {
		switch {
		case p.Kept.wasRead && p.Kept.wasCutShort:
			gaps.add(1, message.New("images.gap-long-pages", "pages of which only the first 15 MB were read"))
		case p.Kept.outcome == report.Disallowed:
			gaps.add(1, disallowed)
		case !p.Kept.wasRead && p.Kept.outcome != report.NotHTML:
			gaps.add(1, message.New("images.gap-unread-pages", "pages that could not be read"))
		}
	}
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

func describe(book *message.Book, files []*file) report.Image {
	image := report.Image{ImageFile: files[0].describe(book)}
	if look := files[0].look; look != nil {
		image.Thumbnail = look.Thumbnail
	}
	for i, f := range files {
		if i > 0 {
			image.Copies = append(image.Copies, f.describe(book))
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

func (f *file) describe(book *message.Book) report.ImageFile {
	described, size := report.ImageFile{URL: f.url.String(), Format: string(f.Format), Hash: f.hash}, f.Size
	if !f.inspected {
		described.Format, size = string(f.original.Format), sizeInName(f.url)
	}
	if size.X > 0 && size.Y > 0 {
		described.Width, described.Height = &size.X, &size.Y
	}
	if f.problem != nil {
		described.Problem = book.SayError(f.problem)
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
			evidence = append(evidence, found.Say(problemAt(p.URL.String(), found.Said(p.Kept.reason))))
		}
	}
	for _, f := range found.files {
		isRefused := f.status == http.StatusForbidden || f.status == http.StatusTooManyRequests
		if isRefused && f.pages != nil && weburl.Site(f.url) == weburl.Site(found.Start) {
			evidence = append(evidence, found.Say(problemAt(f.url.String(), message.OfError(f.problem))))
		}
	}
	if len(evidence) == 0 {
		return nil
	}
	return []report.Finding{{
		ID: "bot-refused", Severity: report.Warning, Grade: report.Advice,
		Title:       found.Say(message.New("images.refused-title", "The site did not let the bot in")),
		Consequence: found.Say(message.New("images.refused-why", "What the bot cannot open is not checked.")),
		Evidence:    evidence[:min(len(evidence), mostNamed)],
		Fix: found.Say(message.New("images.refused-fix", "If the site is up, allow the user agent {agent} in its firewall, "+
			"CDN or security plugin, exempt it from rate limits and hotlink protection, and run the audit again.").
			Text("agent", strconv.Quote(userAgent))),
	}}
}

func problemAt(address string, problem message.Message) message.Message {
	return message.New("images.problem-at", "{address}: {problem}").Text("address", address).Part("problem", problem)
}
