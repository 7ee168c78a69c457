// Package picture reads and writes picture files, and never trusts what one says of its own size.
package picture

import (
	"bytes"
	"encoding/xml"
	"image"
	"io"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/bep/imagemeta"
	_ "golang.org/x/image/bmp" // these register their formats
	_ "golang.org/x/image/webp"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 25_000_000

// A Format is a kind of file. It is empty for one that is no picture.
type Format string

// The formats. AVIF and SVG are measured, but not decoded.
const (
	JPEG Format = "jpeg"
	PNG  Format = "png"
	GIF  Format = "gif"
	WebP Format = "webp"
	BMP  Format = "bmp"
	AVIF Format = "avif"
	SVG  Format = "svg"
)

// A Header is what the first bytes of a file say.
type Header struct {
	Format Format
	// Size is as the picture is shown, after any turn that EXIF asks for. It is zero if the bytes do not tell.
	Size image.Point

	// orientation is EXIF's.
	orientation uint16
}

// ReadHeader needs only the start of a file.
func ReadHeader(data []byte) (h Header) {
	switch sniffed := http.DetectContentType(data); {
	case len(data) > 12 && (string(data[4:12]) == "ftypavif" || string(data[4:12]) == "ftypavis"):
		result, _ := imagemeta.Decode(imagemeta.Options{R: bytes.NewReader(data), ImageFormat: imagemeta.AVIF, Sources: imagemeta.CONFIG})
		return Header{Format: AVIF, Size: image.Pt(result.ImageConfig.Width, result.ImageConfig.Height)}
	case strings.HasPrefix(sniffed, "image/"):
		h.Format = Format(strings.TrimPrefix(sniffed, "image/"))
	default:
		return svgHeader(data)
	}
	if config, _, err := image.DecodeConfig(bytes.NewReader(data)); err == nil {
		h.Size = image.Pt(config.Width, config.Height)
	}
	eachTag(data, h.Format, imagemeta.EXIF, func(tag imagemeta.TagInfo) {
		if value, ok := tag.Value.(uint16); ok && tag.Tag == "Orientation" && value <= 8 {
			h.orientation = value
		}
	})
	h.Size = h.turned(h.Size)
	return h
}

// turned converts between a size as it is stored and as it is shown.
func (h Header) turned(size image.Point) image.Point {
	if h.orientation >= 5 {
		return image.Pt(size.Y, size.X)
	}
	return size
}

func svgHeader(data []byte) Header {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // only digits are read
	for {
		token, err := decoder.Token()
		root, isElement := token.(xml.StartElement)
		if err != nil || isElement && root.Name.Local != "svg" {
			return Header{}
		}
		if isElement {
			return Header{Format: SVG, Size: svgSize(root)}
		}
	}
}

func svgSize(root xml.StartElement) image.Point {
	attributes := map[string]string{}
	for _, attribute := range root.Attr {
		attributes[attribute.Name.Local] = attribute.Value
	}
	size := image.Pt(pixels(attributes["width"]), pixels(attributes["height"]))
	if box := strings.Fields(strings.ReplaceAll(attributes["viewBox"], ",", " ")); size.X*size.Y == 0 && len(box) == 4 {
		return image.Pt(pixels(box[2]), pixels(box[3]))
	}
	return size
}

func pixels(length string) int {
	if n, err := strconv.ParseFloat(strings.TrimSuffix(length, "px"), 64); err == nil && n > 0 && n < math.MaxInt32 {
		return int(math.Round(n))
	}
	return 0
}
