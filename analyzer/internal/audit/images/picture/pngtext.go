package picture

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"encoding/hex"
	"io"
	"slices"
)

const (
	// maxSegment is what a JPEG segment holds.
	maxSegment = 1<<16 - 3
	maxTexts   = 100
	xmpMarker  = "http://ns.adobe.com/xap/1.0/\x00"
	exifMarker = "Exif\x00\x00"
	iptcMarker = "Photoshop 3.0\x00"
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
		c.readSegment(exifMarker, bytes.TrimPrefix(rawProfile(text), []byte(exifMarker)))
	case "Raw profile type iptc", "Raw profile type 8bim":
		c.readSegment(iptcMarker, asPhotoshopBlock(rawProfile(text)))
	}
}

// asPhotoshopBlock wraps IPTC records that stand bare.
func asPhotoshopBlock(records []byte) []byte {
	if bytes.HasPrefix(records, []byte("8BIM")) {
		return records
	}
	return append(binary.BigEndian.AppendUint32([]byte("8BIM\x04\x04\x00\x00"), uint32(len(records))), records...)
}

// readSegment dresses metadata as a JPEG file, where imagemeta does read it.
func (c *credits) readSegment(marker string, metadata []byte) {
	metadata = metadata[:min(len(metadata), maxSegment-len(marker))]
	start := []byte("\xff\xd8\xff\xe1")
	if marker == iptcMarker {
		start[3] = 0xed
	}
	start = binary.BigEndian.AppendUint16(start, uint16(2+len(marker)+len(metadata)))
	c.read(slices.Concat(start, []byte(marker), metadata, []byte("\xff\xda")), JPEG)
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
	text, _ := io.ReadAll(io.LimitReader(r, 3*maxSegment))
	return text
}

// rawProfile reads ImageMagick's form: a name, a length, and lines of hexadecimal digits.
func rawProfile(text []byte) []byte {
	fields := bytes.Fields(text[:min(len(text), 3*maxSegment)])
	data, _ := hex.AppendDecode(nil, bytes.Join(fields[min(2, len(fields)):], nil))
	return data
}
