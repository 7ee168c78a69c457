package picture

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"slices"

	"github.com/HugoSmits86/nativewebp"
	"golang.org/x/image/bmp"
)

var encoders = map[Format]func(io.Writer, *image.RGBA) error{
	JPEG: func(w io.Writer, m *image.RGBA) error { return jpeg.Encode(w, onWhite(m), &jpeg.Options{Quality: 88}) },
	PNG:  func(w io.Writer, m *image.RGBA) error { return png.Encode(w, m) },
	GIF:  func(w io.Writer, m *image.RGBA) error { return gif.Encode(w, onWhite(m), nil) },
	WebP: func(w io.Writer, m *image.RGBA) error { return nativewebp.Encode(w, m, nil) },
	BMP:  func(w io.Writer, m *image.RGBA) error { return bmp.Encode(w, onWhite(m)) },
	SVG:  encodeSVG,
}

// Fit returns the picture in the wanted format and size, cropped about its middle.
// A file that has both is returned as it is, unless it may tell where it was taken.
func Fit(ctx context.Context, data []byte, want Header) ([]byte, error) {
	h, encode := ReadHeader(data), encoders[want.Format]
	isFitting := h.Format == want.Format && h.Size == want.Size
	switch {
	case want.Size.X <= 0 || want.Size.Y <= 0 || want.Check() != nil:
		return nil, fmt.Errorf("no picture of %d × %d pixels is made", want.Size.X, want.Size.Y)
	case isFitting && !mayHavePosition(data, h.Format):
		return data, nil
	case isFitting && h.Format == AVIF:
		return nil, errors.New("the new file has a GPS position, which is not removed from AVIF here; export it without its location")
	case encode == nil || encoders[h.Format] == nil || h.Format == SVG:
		return nil, fmt.Errorf("%s is not converted to %s here; give a new %[2]s file of exactly %d × %d pixels",
			h.Format, want.Format, want.Size.X, want.Size.Y)
	}
	var fitted bytes.Buffer
	err := decode(ctx, data, h, func(source image.Image) error {
		size, whole := h.turned(want.Size), source.Bounds()
		kept := within(size.Mul(maxSide), whole.Size())
		part := image.Rectangle{Max: kept}.Add(whole.Min).Add(whole.Size().Sub(kept).Div(2))
		return encode(&fitted, h.upright(resampled(source, part, size)))
	})
	return fitted.Bytes(), err
}

// positionMarks are EXIF's pointer to its GPS block, in both byte orders and of both types, and XMP's name for a latitude.
// They are looked for in the whole file, since a phone appends further pictures with metadata of their own.
var positionMarks = []string{
	"\x88\x25\x00\x04\x00\x00\x00\x01", "\x25\x88\x04\x00\x01\x00\x00\x00",
	"\x88\x25\x00\x0d\x00\x00\x00\x01", "\x25\x88\x0d\x00\x01\x00\x00\x00",
	"GPSLatitude", "GpsLatitude",
}

// packedMetadata are the keywords under which a PNG keeps EXIF and XMP compressed, or as digits.
var packedMetadata = []string{"Raw profile type ", "XML:com.adobe.xmp\x00\x01", "zTXtXML:com.adobe.xmp"}

func mayHavePosition(data []byte, format Format) bool {
	isInFile := func(mark string) bool { return bytes.Contains(data, []byte(mark)) }
	return slices.ContainsFunc(positionMarks, isInFile) || format == PNG && slices.ContainsFunc(packedMetadata, isInFile)
}

func encodeSVG(w io.Writer, m *image.RGBA) error {
	var inner bytes.Buffer
	if err := png.Encode(&inner, m); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w,
		`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d">`+
			`<image width="%[1]d" height="%[2]d" href="data:image/png;base64,%[3]s"/></svg>`,
		m.Rect.Dx(), m.Rect.Dy(), base64.StdEncoding.EncodeToString(inner.Bytes()))
	return err
}
