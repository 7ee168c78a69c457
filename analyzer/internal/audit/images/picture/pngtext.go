package picture

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"encoding/hex"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

const (
	maxTextBytes = 200_000
	maxTexts     = 100
	xmpMarker    = "http://ns.adobe.com/xap/1.0/\x00"
	exifMarker   = "Exif\x00\x00"
)

// readPNGTexts reads the text chunks that imagemeta skips, in which PNG keeps XMP, and older programs EXIF and IPTC.
func (c *credits) readPNGTexts(data []byte) {
	const signature, frame = 8, 12
	for rest, texts := data[signature:], 0; len(rest) >= frame && texts < maxTexts; {
		length, kind := int64(binary.BigEndian.Uint32(rest)), string(rest[4:8])
		if length > int64(len(rest)-frame) {
			return
		}
		if kind == "tEXt" || kind == "zTXt" || kind == "iTXt" {
			keyword, body, _ := bytes.Cut(rest[8:8+length], []byte{0})
			c.readPNGText(string(keyword), textOf(kind, body))
			texts++
		}
		rest = rest[frame+length:]
	}
}

func (c *credits) readPNGText(keyword string, text []byte) {
	switch keyword {
	case "Author":
		c.add("png.author", string(text))
	case "Copyright":
		c.add("png.copyright", string(text))
	case "XML:com.adobe.xmp":
		c.readXMP(bytes.NewReader(text))
	case "Raw profile type xmp":
		c.readXMP(bytes.NewReader(rawProfile(text)))
	case "Raw profile type exif", "Raw profile type APP1":
		c.read(bytes.TrimPrefix(rawProfile(text), []byte(exifMarker)), tiff)
	case "Raw profile type iptc", "Raw profile type 8bim":
		c.readIPTC(rawProfile(text))
	}
}

// iptcFields names the datasets of record 2 that may say whose a picture is.
var iptcFields = map[byte]string{80: "iptc.byline", 110: "iptc.credit", 115: "iptc.source", 116: "iptc.copyright", 120: "iptc.description"}

// readIPTC reads datasets that stand bare or in a Photoshop block. imagemeta reads them only inside a JPEG or a TIFF.
func (c *credits) readIPTC(data []byte) {
	const head = 3 // the dataset's number, and its length
	for {
		_, data, _ = bytes.Cut(data, []byte("\x1c\x02"))
		if len(data) < head {
			return
		}
		end := min(len(data), head+int(binary.BigEndian.Uint16(data[1:])))
		text := data[head:end]
		if !utf8.Valid(text) {
			text, _ = charmap.ISO8859_1.NewDecoder().Bytes(text) // IPTC's older encoding
		}
		c.add(iptcFields[data[0]], string(text))
		data = data[end:]
	}
}

func textOf(kind string, body []byte) []byte {
	switch {
	case kind == "zTXt" && len(body) > 1:
		return inflate(body[1:])
	case kind == "iTXt" && len(body) > 2:
		// A language and a translated keyword come before the text.
		parts := bytes.SplitN(body[2:], []byte{0}, 3)
		if isCompressed := body[0] == 1; isCompressed {
			return inflate(parts[len(parts)-1])
		}
		return parts[len(parts)-1]
	}
	return body
}

func inflate(data []byte) []byte {
	r, err := zlib.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	text, _ := io.ReadAll(io.LimitReader(r, maxTextBytes))
	return text
}

// rawProfile reads ImageMagick's form: a name, a length, and lines of hexadecimal digits.
func rawProfile(text []byte) []byte {
	fields := bytes.Fields(text[:min(len(text), maxTextBytes)])
	data, _ := hex.AppendDecode(nil, bytes.Join(fields[min(2, len(fields)):], nil))
	return data
}
