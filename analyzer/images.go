package analyzer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/images"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// MaxImagePages is the most pages that an audit of images requests, and its default.
const MaxImagePages = 500

// ImagesOptions adjust an audit of images. The zero value works. Nothing is rendered, so the options for that do not apply.
type ImagesOptions struct {
	Options
	MaxPages int
	// Licensed is a folder of pictures that the user may show, and Flagged one of those that they may not.
	Licensed, Flagged string
	// Licences clear their pictures as the Licensed folder does.
	Licences []Licence
	// ActsForOwner is the part of Owner that concerns robots.txt: on the URL's site only a group that names
	// the bot binds, and an unreadable file has no rules. It allows no private address, and no Header.
	ActsForOwner bool
}

// Images finds the pictures that a site may have no right to use.
// An audit that ctx ends still returns its report, marked incomplete.
func (a *Analyzer) Images(ctx context.Context, address string, options ImagesOptions) (*report.Images, error) {
	if options.MaxPages < 0 || options.MaxPages > MaxImagePages {
		return nil, fmt.Errorf("the limit on pages must be from 1 to %d", MaxImagePages)
	}
	if options.Licensed != "" || options.Flagged != "" {
		options.announce(Step{Doing: "Reading your folders"})
	}
	var folders images.Folders
	var err error
	folders.Licensed, err = images.ReadFolder(ctx, options.Licensed)
	if err != nil {
		return nil, fmt.Errorf("--licensed: %w", err)
	}
	folders.Flagged, err = images.ReadFolder(ctx, options.Flagged)
	if err != nil {
		return nil, fmt.Errorf("--flagged: %w", err)
	}
	options.actsForOwner = options.ActsForOwner || options.Owner

	conduct := images.Conduct(cmp.Or(options.MaxPages, MaxImagePages))
	result, err := audit(ctx, a, address, options.Options, conduct, func(ctx context.Context, t *tour.Tour) (*report.Images, error) {
		found, err := images.Gather(ctx, t)
		return images.Conclude(found, folders, a.client.UserAgent), err
	})
	if result != nil {
		clearLicensed(context.WithoutCancel(ctx), result, options.Licences)
	}
	return result, err
}

// ErrSamePicture is the error of a replacement that shows the picture in doubt, or another of high risk.
var ErrSamePicture = images.ErrSamePicture

// A Replacement is a new picture for one that an audit found.
type Replacement struct {
	// Old is the URL, the path or the file name of the picture in the report. New is a file.
	Old, New string
	// Source and Licence go into the passports.
	Source, Licence string
	// Folder is where the site's paths are mirrored. It is made if need be.
	Folder string
}

// Prepare writes the new picture at the name, size and format of each of the old one's files, with a passport beside each.
// It returns their names in the folder, and a line for each file that cannot be replaced so. It makes no request.
func (r Replacement) Prepare(ctx context.Context, audit *report.Images) (written, skipped []string, _ error) {
	const longest = 2000
	passport := report.Passport{Source: strings.TrimSpace(r.Source), Licence: strings.TrimSpace(r.Licence), IssuedAt: stamp(time.Now())}
	if passport.Source == "" || passport.Licence == "" || len(passport.Source)+len(passport.Licence) > longest {
		return nil, nil, errors.New("a passport needs the new picture's source and its licence, in a line each")
	}
	return images.Replace(ctx, audit, r.Old, r.New, r.Folder, passport)
}
