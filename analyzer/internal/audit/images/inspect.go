package images

import (
	"context"
	"errors"
	"image"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/images/picture"
	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

const (
	firstBytes     = 64 << 10
	downloadMemory = 4 * picture.MaxBytes
	maxRedirects   = 5
)

// A file is a picture at one address.
type file struct {
	url   *url.URL
	pages []string
	// original is the file of which the address says that this is a thumbnail.
	original *file
	// statements are the credits that pages give it.
	statements []report.Credit

	inspected bool
	// status is that of the last answer, and from is where it came from.
	status int
	from   *url.URL
	picture.Header
	credits []report.Credit
	// hash is set if the whole file was read, and look if it was decoded too.
	hash     string
	look     *picture.Look
	passport *report.Passport
	problem  error
}

// isSmall reports whether the file is the size of an icon, a rule or a tracking pixel.
func (f *file) isSmall() bool {
	return f.Size != image.Point{} && (max(f.Size.X, f.Size.Y) < 150 || min(f.Size.X, f.Size.Y) < 50)
}

func (f *file) isWorthJudging() bool {
	return !f.isSmall() || agencyNaming(f.url) != nil || f.original != nil && f.original.passport != nil
}

// standsForThumbnails is false of a replaced file, since its thumbnails may still show the old picture.
func (f *file) standsForThumbnails() bool {
	return f.Format != "" && f.problem == nil && f.passport == nil
}

// inspectAll reads the originals, and then those thumbnails of which they do not tell enough.
func (a *auditor) inspectAll(ctx context.Context) {
	for _, f := range a.files {
		// A file with thumbnails of its own was uploaded with a size in its name.
		if f.original != nil {
			f.original.original = nil
		}
	}
	a.inspectEach(ctx, "Reading the pictures", func(f *file) bool { return f.original == nil })
	a.inspectEach(ctx, "Reading thumbnails", func(f *file) bool {
		// The size of a thumbnail on the site is needed for its replacement.
		lacksSize := a.OnSite(f.url) && pictureName.MatchString(f.url.Path) && sizeInName(f.url) == image.Point{}
		return f.original != nil && (!f.original.standsForThumbnails() || lacksSize)
	})
}

func (a *auditor) inspectEach(ctx context.Context, doing string, wanted func(*file) bool) {
	const stepsTold = 20
	files := slices.DeleteFunc(slices.Clone(a.files), func(f *file) bool { return !wanted(f) })
	var group errgroup.Group
	group.SetLimit(maxAtOnce)
	for i, f := range files {
		if i%max(maxAtOnce, len(files)/stepsTold) == 0 && ctx.Err() == nil {
			a.Progress(doing, i, len(files))
		}
		group.Go(func() error {
			f.inspected, f.problem = true, ctx.Err()
			if f.problem == nil {
				f.problem = a.inspect(ctx, f)
			}
			if f.problem != nil && ctx.Err() != nil {
				f.problem = message.New("images.ended", "the audit ended before it was read")
			}
			return nil
		})
	}
	_ = group.Wait()
}

func (a *auditor) inspect(ctx context.Context, f *file) error {
	data, length, err := a.download(ctx, f, fetch.Request{MaxBytes: firstBytes, Ranged: true})
	if err != nil {
		return err
	}
	if err := f.Check(); err != nil && f.Format != picture.SVG {
		return err
	}
	if length != int64(len(data)) && f.Format != "" {
		if !f.isWorthJudging() {
			return nil
		}
		if length > picture.MaxBytes {
			return errTooLong
		}
		if length < int64(len(data)) {
			length = picture.MaxBytes
		}
		if err := a.downloads.Acquire(ctx, length); err != nil {
			return err
		}
		defer a.downloads.Release(length)
		data, length, err = a.download(ctx, f, fetch.Request{MaxBytes: length})
		if err != nil {
			return err
		} else if length != int64(len(data)) {
			return errTooLong
		}
	}
	f.hash = hashOf(data)
	if f.Format != "" && a.OnSite(f.url) && f.isWorthJudging() {
		f.passport = a.readPassport(ctx, f.url)
	}
	f.look, err = picture.LookAt(ctx, data, f.Header)
	if errors.Is(err, picture.ErrNotDecoded) {
		return nil
	}
	return err
}

var errTooLong = message.New("images.too-long", "it is longer than {n} MB, or than the server said, and only its start was read").
	Int("n", picture.MaxBytes/1_000_000)

// download reads a file or its start, and notes what that tells. length is that of the whole file, or -1 if it is not known.
func (a *auditor) download(ctx context.Context, f *file, request fetch.Request) (data []byte, length int64, _ error) {
	// Naming no format keeps a CDN from converting the file, which would change its hash and drop its credits.
	request.Accept, request.MaxRedirects = "image/*,*/*;q=0.8", maxRedirects
	resp, err := a.Get(ctx, f.url, request)
	f.status, f.from = resp.Status, resp.URL
	if err != nil {
		return nil, 0, err
	}
	if resp.Status != http.StatusOK && resp.Status != http.StatusPartialContent {
		return nil, 0, message.New("images.answered", "the server answered {status}").Text("status", resp.StatusText())
	}
	f.Header = picture.ReadHeader(resp.Body)
	f.credits = slices.DeleteFunc(picture.Credits(resp.Body, f.Format), onlyDescribes)
	return resp.Body, lengthOf(resp), nil
}

func lengthOf(resp *evidence.Response) int64 {
	stated := resp.Header.Get("Content-Length")
	if resp.Status == http.StatusPartialContent {
		_, stated, _ = strings.Cut(resp.Header.Get("Content-Range"), "/")
	} else if !resp.Truncated {
		return int64(len(resp.Body))
	}
	if length, err := strconv.ParseInt(stated, 10, 64); err == nil {
		return length
	}
	return -1
}
