package picture

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"
	"math"
	"math/bits"

	"github.com/corona10/goimagehash"
	"golang.org/x/image/draw"
)

const (
	thumbnailSide = 240
	gridSide      = 16
	detailSide    = 64
)

// A Look is what is kept of a picture's pixels.
type Look struct {
	// Thumbnail is a JPEG file.
	Thumbnail []byte

	hash uint64
	size image.Point
	// grid is the picture in a few RGBA cells, for the colours that the hash does not see.
	grid []byte
	// detail is the picture in more cells, in grey. It tells apart two certificates or banners with other words on them.
	detail []byte
	// plain marks a picture of one colour, whose hash is noise.
	plain bool
}

// LookAt decodes a whole file. Its error says, in words for the user, what is wrong with the file.
func LookAt(ctx context.Context, data []byte, h Header) (look *Look, _ error) {
	var small *image.RGBA
	err := decode(ctx, data, h, func(source image.Image) error {
		size := within(source.Bounds().Size(), image.Pt(thumbnailSide, thumbnailSide))
		if rough := size.Mul(4); source.Bounds().Dx() > 2*rough.X {
			// Sampling first spares the filter most of a large picture's pixels.
			source = scaled(source, source.Bounds(), rough, draw.ApproxBiLinear)
		}
		small = onWhite(h.upright(scaled(source, source.Bounds(), size, draw.BiLinear)))
		return nil
	})
	if err != nil {
		return nil, err
	}
	hash, err := goimagehash.PerceptionHash(small)
	if err != nil {
		return nil, err
	}
	var thumbnail bytes.Buffer
	if err := jpeg.Encode(&thumbnail, small, &jpeg.Options{Quality: 60}); err != nil {
		return nil, err
	}
	grid := scaled(small, small.Rect, image.Pt(gridSide, gridSide), draw.BiLinear).Pix
	_, contrast := difference(grid, bytes.Repeat(grid[:4], gridSide*gridSide))
	detail := image.NewGray(image.Rect(0, 0, detailSide, detailSide))
	draw.BiLinear.Scale(detail, detail.Rect, small, small.Rect, draw.Src, nil)
	return &Look{Thumbnail: thumbnail.Bytes(), hash: hash.GetHash(), size: h.Size, grid: grid, detail: detail.Pix, plain: contrast < 8}, nil
}

// Resembles reports whether one picture may have been made from the other, also by stretching or recolouring. Either may be nil.
func (l *Look) Resembles(other *Look) bool {
	const maxDistance = 10 // of 64 bits
	return l != nil && other != nil && !l.plain && !other.plain && bits.OnesCount64(l.hash^other.hash) <= maxDistance
}

// ShowsTheSame reports whether two pictures are alike in their colours too, however they are stretched. Either may be nil.
func (l *Look) ShowsTheSame(other *Look) bool {
	if !l.Resembles(other) {
		return false
	}
	mean, _ := difference(l.grid, other.grid)
	return mean <= 16
}

// IsCopyOf reports whether two pictures differ only in size and compression. Either may be nil.
func (l *Look) IsCopyOf(other *Look) bool {
	if !l.Resembles(other) || math.Abs(l.aspect()/other.aspect()-1) > 0.03 {
		return false
	}
	mean, largest := difference(l.grid, other.grid)
	return mean <= 5 && largest <= 32 && l.Distance(other) <= l.noise(other)
}

// Distance is the largest difference in shade between the same places in two pictures, from 0 to 255.
func (l *Look) Distance(other *Look) int {
	_, largest := difference(l.detail, other.detail)
	return largest
}

// noise is the distance that compression can cause, and resizing, which moves edges. Both count for more in a small picture.
func (l *Look) noise(other *Look) int {
	perPixel := 40
	if l.size != other.size {
		perPixel = 200
	}
	return 10 + perPixel*detailSide/min(l.size.X, l.size.Y, other.size.X, other.size.Y)
}

func (l *Look) aspect() float64 { return float64(l.size.X) / float64(l.size.Y) }

func difference(a, b []byte) (mean, largest int) {
	sum := 0
	for i := range a {
		d := int(max(a[i], b[i]) - min(a[i], b[i]))
		sum, largest = sum+d, max(largest, d)
	}
	return sum / len(a), largest
}
