package picture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"runtime"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

const (
	maxSide = 16384
	// decodingMemory is for all the pictures that the process is decoding, in however many audits.
	decodingMemory = 400_000_000
	// maxScans bounds the time for a JPEG: a scan of a few bytes is a pass over all pixels. Real files have about ten.
	maxScans = 500
)

var decoding = semaphore.NewWeighted(decodingMemory)

// ErrNotDecoded is the error for a sound file in a format that is only measured.
var ErrNotDecoded = errors.New("this format is not decoded")

// Check refuses a picture that is too large to be decoded, or made.
func (h Header) Check() error {
	if max(h.Size.X, h.Size.Y) > maxSide || h.pixels()*8 > decodingMemory {
		return h.tooLarge()
	}
	return nil
}

func (h Header) pixels() int64 { return int64(h.Size.X) * int64(h.Size.Y) }

func (h Header) tooLarge() error {
	return message.New("images.many-pixels", "it claims {width} × {height} pixels, too many to decode").Int("width", h.Size.X).
		Int("height", h.Size.Y)
}

// memoryToDecode returns an error for a file that is not to be decoded.
func memoryToDecode(data []byte, h Header) (int64, error) {
	switch {
	case h.Format == "":
		return 0, message.New("images.no-picture", "it is corrupt, or no JPEG, PNG, GIF, WebP, AVIF, BMP or SVG picture")
	case !slices.Contains([]Format{JPEG, PNG, GIF, WebP, BMP}, h.Format) || isAnimatedWebP(data):
		return 0, ErrNotDecoded
	case h.Size.X <= 0 || h.Size.Y <= 0:
		return 0, message.New("images.no-size", "it is corrupt: it has no size")
	case h.Format == JPEG && bytes.Count(data, []byte("\xff\xda")) > maxScans:
		return 0, message.New("images.many-scans", "it has over {n} scans, too many to decode").Int("n", maxScans)
	}
	memory := 8 * h.pixels()
	if h.Format == JPEG && bytes.Contains(data, []byte("\xff\xc2")) {
		memory *= 2 // a progressive file's coefficients are all kept until its last scan
	}
	if h.Check() != nil || memory > decodingMemory {
		return 0, h.tooLarge()
	}
	return memory, nil
}

func isAnimatedWebP(data []byte) bool {
	const flags, animation = 20, 2
	return len(data) > flags && string(data[8:16]) == "WEBPVP8X" && data[flags]&animation != 0
}

// decode lends the pixels to use, and counts their memory until that returns.
func decode(ctx context.Context, data []byte, h Header, use func(image.Image) error) (err error) {
	memory, err := memoryToDecode(data, h)
	if err != nil {
		return err
	}
	if err := decoding.Acquire(ctx, memory); err != nil {
		return err
	}
	defer decoding.Release(memory)
	if memory > decodingMemory/4 {
		defer runtime.GC() // or else the next large picture is decoded beside this one
	}
	defer func() {
		if failure := recover(); failure != nil {
			err = message.New("images.corrupt", "it is corrupt: {detail}").Text("detail", fmt.Sprint(failure))
		}
	}()
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return message.New("images.not-decoded", "it is corrupt, or of a kind that is not decoded: {detail}").
			Part("detail", message.OfError(err))
	}
	if h.Format == WebP {
		widenRange(decoded)
	}
	return use(decoded)
}

// widenRange corrects a lossy WebP, whose black is 16 and white 235. Go takes them for JPEG's 0 and 255, which greys the picture.
func widenRange(decoded image.Image) {
	planes, isLossy := decoded.(*image.YCbCr)
	if withAlpha, ok := decoded.(*image.NYCbCrA); ok {
		planes, isLossy = &withAlpha.YCbCr, true
	}
	if !isLossy {
		return
	}
	widen := func(plane []byte, from, to, span int) {
		for i, value := range plane {
			plane[i] = byte(min(max((int(value)-from)*255/span+to, 0), 255))
		}
	}
	widen(planes.Y, 16, 0, 219)
	widen(planes.Cb, 128, 128, 224)
	widen(planes.Cr, 128, 128, 224)
}
