package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// Images is the report on the pictures that a site shows, and on its right to show them.
type Images struct {
	Audit
	PagesRead int `json:"pages_read"`
	// PagesFailed counts the pages that refused the bot, or gave an error or no answer. A page that does not exist is none.
	PagesFailed int `json:"pages_failed,omitzero"`
	// PagesScripted counts those of PagesRead whose content is left to scripts, which the audit does not run.
	PagesScripted int `json:"pages_scripted,omitzero"`
	// Images has the highest risk first.
	Images   []Image   `json:"images"`
	Sitemaps []Sitemap `json:"sitemaps"`
}

// IsPartial reports that a tenth of the pages or more kept their pictures from the audit.
// Fewer, such as a members' area, are only listed under NotChecked.
func (r *Images) IsPartial() bool {
	unseen := r.PagesFailed + r.PagesScripted
	return unseen > 0 && 10*unseen >= r.PagesRead+r.PagesFailed
}

// A Risk is a reason to check a picture, and never a claim of infringement.
type Risk string

// The risks.
const (
	RiskHigh   Risk = "high"
	RiskReview Risk = "review"
	// RiskLow means that no sign was found, which proves no right.
	RiskLow Risk = "low"
	// RiskCleared rests on a passport, or on a match with a picture that the user has licensed.
	RiskCleared Risk = "cleared"
)

// risks are in the order of a report.
var risks = []Risk{RiskHigh, RiskReview, RiskLow, RiskCleared}

// An Image is one picture, however many sizes the site has of it. Its own file is the largest.
type Image struct {
	ImageFile
	Pages   []string    `json:"pages"`
	Risk    Risk        `json:"risk"`
	Reasons []string    `json:"reasons"`
	Copies  []ImageFile `json:"copies"`
	Credits []Credit    `json:"credits"`
	// Passport is set if its hash is that of the file beside it.
	Passport *Passport `json:"passport,omitempty"`
	// Thumbnail is a small JPEG file.
	Thumbnail []byte `json:"thumbnail,omitempty"`
}

// An ImageFile is a picture at one address.
type ImageFile struct {
	URL string `json:"url"`
	// Width and Height are nil if they are not known.
	Width  *int   `json:"width"`
	Height *int   `json:"height"`
	Format string `json:"format,omitempty"`
	// Hash is "sha256:" and the file's digest, if the whole file was read.
	Hash string `json:"hash,omitempty"`
	// Problem says why the file was not read, or not decoded.
	Problem string `json:"problem,omitempty"`
}

// A Credit is what a file's metadata says of its maker or its rights.
type Credit struct {
	// Field is such as "exif.artist", "iptc.credit" or "xmp.rights".
	Field string `json:"field"`
	Value string `json:"value"`
}

// A Passport is the owner's statement of where a file comes from. It lies beside the file on the site.
type Passport struct {
	Source  string `json:"source"`
	Licence string `json:"licence"`
	// Hash is "sha256:" and the file's digest in hexadecimal.
	Hash     string    `json:"hash"`
	IssuedAt time.Time `json:"issued_at,omitzero"`
}

func (f ImageFile) size() string {
	if f.Width == nil || f.Height == nil {
		return ""
	}
	return fmt.Sprint(*f.Width, " × ", *f.Height)
}

func (r *Images) withRisk(risk Risk) (images []Image) {
	for _, image := range r.Images {
		if image.Risk == risk {
			images = append(images, image)
		}
	}
	return images
}

func (r *Images) shownOn(image Image) (pages []write.Link) {
	for _, address := range image.Pages {
		pages = append(pages, write.Link{Name: r.readable(address), URL: address})
	}
	return pages
}

func (r *Images) whyPartial() message.Message {
	why, n := message.New("images.partly-scripted", "Not checked in full: scripts build {n} of {all|# page|# pages}, and were not run"),
		r.PagesScripted
	if r.PagesFailed >= r.PagesScripted {
		why, n = message.New("images.partly-unread", "Not checked in full: {n} of {all|# page|# pages} could not be read"), r.PagesFailed
	}
	return why.Int("n", n).Int("all", r.PagesRead+r.PagesFailed)
}

func (r *Images) outline(words message.Printer) write.Outline {
	high, review := len(r.withRisk(RiskHigh)), len(r.withRisk(RiskReview))
	headline, tone := message.New("images.all-clear", "No sign that a picture belongs to someone else"), write.Tone("")
	checkRights := message.New("images.check-rights", "Check your right to {n|# picture|# pictures}").Int("n", high+review)
	switch {
	case high > 0:
		headline, tone = checkRights, write.Critical
	case review > 0:
		headline, tone = checkRights, write.Warning
	case r.IsPartial():
		headline, tone = r.whyPartial(), write.Warning
	case len(r.withRisk(RiskCleared)) > 0:
		headline = message.New("images.none-left", "No picture is left to check")
	case len(r.Images) == 0:
		headline = message.New("images.none", "No pictures were found")
	}
	summary := message.New("images.summary", "{n|# picture|# pictures} on {pages|# page|# pages}: {high} of high risk, {review} to "+
		"review, {low} of low risk, {cleared} cleared. A risk is a reason to check, never a claim of infringement.").
		Int("n", len(r.Images)).Int("pages", r.PagesRead).Int("high", high).Int("review", review).
		Int("low", len(r.withRisk(RiskLow))).Int("cleared", len(r.withRisk(RiskCleared)))
	o := r.begin(words, words.Say(message.New("images.name", "Image rights")), words.Say(headline), words.Say(summary))
	if r.Outcome == Analyzed {
		o.Tone = cmp.Or(tone, o.Tone)
	}
	if high+review > 0 {
		o.Small = append([]string{words.Say(message.New("images.next-step", "If you hold a picture's licence, put the picture in a "+
			"folder and audit with --licensed. If not, save this report as JSON and run unscripted replace."))}, o.Small...)
	}
	for _, risk := range risks {
		t := write.Table{
			Title: words.Say(risk.title()), Brief: risk != RiskLow,
			Head: []string{words.Say(message.New("images.picture", "Picture")), words.Say(message.New("images.size", "Size")),
				words.Say(message.New("images.pages", "Pages")), words.Say(message.New("images.reasons", "Reasons"))},
		}
		for _, image := range r.withRisk(risk) {
			shownOn := message.New("images.shown-on", "on {pages}").Text("pages", write.Names(r.shownOn(image)))
			t.Add(r.readable(image.URL), image.size(), words.Say(shownOn), image.reasons(words))
		}
		o.Tables = append(o.Tables, t)
	}
	o.Sheet, o.Gallery = r.sheet(words), r.gallery(words)
	return o
}

func (r *Images) sheet(words message.Printer) write.Table {
	number := func(n *int) string {
		if n == nil {
			return ""
		}
		return strconv.Itoa(*n)
	}
	t := write.Table{Head: strings.Fields("url risk width height reasons pages copies")}
	for _, image := range r.Images {
		t.Add(image.URL, string(image.Risk), number(image.Width), number(image.Height), image.reasons(words),
			strings.Join(image.Pages, " "), strings.Join(image.copyURLs(), " "))
	}
	return t
}

func (i Image) reasons(words message.Printer) string {
	return words.Say(message.Sentences(message.Each(words.OfAll(i.Reasons))...))
}

func (r Risk) title() message.Message {
	switch r {
	case RiskHigh:
		return message.New("images.high", "High risk")
	case RiskLow:
		return message.New("images.low", "Low risk")
	case RiskCleared:
		return message.New("images.cleared", "Cleared")
	}
	return message.New("images.review", "To review")
}

var riskTones = map[Risk]write.Tone{RiskHigh: write.Critical, RiskReview: write.Warning, RiskLow: write.Info}

func (r *Images) gallery(words message.Printer) (shelves []write.Shelf) {
	for _, risk := range risks {
		shelf := write.Shelf{Title: words.Say(risk.title()), Tone: riskTones[risk]}
		for _, image := range r.withRisk(risk) {
			shelf.Tiles = append(shelf.Tiles, write.Tile{
				URL: image.URL, Name: r.readable(image.URL), Size: image.size(), ShownOn: r.shownOn(image),
				Thumbnail: image.Thumbnail, Reasons: words.OfAll(image.Reasons), Copies: image.copyURLs(),
			})
		}
		if len(shelf.Tiles) > 0 {
			shelves = append(shelves, shelf)
		}
	}
	return shelves
}

func (i Image) copyURLs() (urls []string) {
	for _, file := range i.Copies {
		urls = append(urls, file.URL)
	}
	return urls
}
