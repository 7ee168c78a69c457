package picture

import (
	"image"

	"golang.org/x/image/draw"
)

// scaled returns a part of a picture at another size.
func scaled(source image.Image, part image.Rectangle, size image.Point, scaler draw.Scaler) *image.RGBA {
	result := image.NewRGBA(image.Rectangle{Max: size})
	scaler.Scale(result, result.Rect, source, part, draw.Src, nil)
	return result
}

// resampled is scaled at the best quality that bounded memory allows.
func resampled(source image.Image, part image.Rectangle, size image.Point) *image.RGBA {
	// The filter holds 32 bytes for each new column in each old row.
	const mostCells = 100_000_000 / 32
	for size.X*part.Dy() > mostCells {
		if part.Dx() < 2*size.X || part.Dy() < 2*size.Y {
			return scaled(source, part, size, draw.ApproxBiLinear)
		}
		source = scaled(source, part, part.Size().Div(2), draw.ApproxBiLinear) // at a half, it skips no pixel
		part = source.Bounds()
	}
	return scaled(source, part, size, draw.CatmullRom)
}

// within returns the largest size of the same shape that fits a box, without enlarging.
func within(size, box image.Point) image.Point {
	factor := min(1, float64(box.X)/float64(size.X), float64(box.Y)/float64(size.Y))
	return image.Pt(max(1, int(float64(size.X)*factor+0.5)), max(1, int(float64(size.Y)*factor+0.5)))
}

// upright turns and mirrors stored pixels as EXIF says.
func (h Header) upright(stored *image.RGBA) *image.RGBA {
	if h.orientation < 2 {
		return stored
	}
	size := h.turned(stored.Rect.Size())
	shown := image.NewRGBA(image.Rectangle{Max: size})
	for y := range stored.Rect.Dy() {
		for x := range stored.Rect.Dx() {
			to := h.turned(image.Pt(x, y))
			if h.orientation%4 >= 2 {
				to.X = size.X - 1 - to.X
			}
			if h.orientation%4 == 3 || h.orientation%4 == 0 {
				to.Y = size.Y - 1 - to.Y
			}
			shown.SetRGBA(to.X, to.Y, stored.RGBAAt(x, y))
		}
	}
	return shown
}

func onWhite(source *image.RGBA) *image.RGBA {
	result := image.NewRGBA(source.Rect)
	draw.Draw(result, result.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(result, result.Rect, source, image.Point{}, draw.Over)
	return result
}
