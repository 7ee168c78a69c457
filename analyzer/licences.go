package analyzer

import (
	"context"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/images/picture"
	"github.com/unscripted-project/unscripted/analyzer/internal/rank"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A Licence is the user's statement that they may show a picture which an earlier audit found.
type Licence struct {
	Picture report.Image
	// Terms says what lets them.
	Terms string
}

// MatchLicences returns, for each picture, the index of a licence for it, or -1.
// A licence goes with the picture to any address and size, and does not pass to another that takes its place.
func MatchLicences(ctx context.Context, pictures []report.Image, licences []Licence) []int {
	matches := slices.Repeat([]int{-1}, len(pictures))
	if len(licences) == 0 {
		return matches
	}
	looks := make([]*picture.Look, len(licences))
	for i, licence := range licences {
		looks[i] = lookOf(ctx, licence.Picture)
	}
	for i, image := range pictures {
		look := lookOf(ctx, image)
		for j, licence := range licences {
			if shareAFile(image, licence.Picture) || look.IsCopyOf(looks[j]) {
				matches[i] = j
				break
			}
		}
	}
	return matches
}

// lookOf returns nil, which is a copy of nothing, for a picture without a thumbnail.
func lookOf(ctx context.Context, image report.Image) *picture.Look {
	look, _ := picture.LookAt(ctx, image.Thumbnail, picture.ReadHeader(image.Thumbnail))
	return look
}

// shareAFile goes by the address only if neither picture's bytes were read.
func shareAFile(image, licensed report.Image) bool {
	if image.Hash == "" {
		return licensed.Hash == "" && image.URL == licensed.URL
	}
	return image.Hash == licensed.Hash || slices.ContainsFunc(licensed.Copies, func(f report.ImageFile) bool { return f.Hash == image.Hash })
}

func clearLicensed(ctx context.Context, audit *report.Images, licences []Licence) {
	for i, match := range MatchLicences(ctx, audit.Images, licences) {
		if match < 0 {
			continue
		}
		reason := message.New("web.licence-reason", "You have recorded its licence: {terms}").Text("terms", licences[match].Terms)
		if audit.Messages != nil {
			audit.Messages[reason.String()] = reason
		}
		image := &audit.Images[i]
		image.Risk, image.Reasons = report.RiskCleared, append([]string{reason.String()}, image.Reasons...)
	}
	rank.Images(audit.Images)
}
