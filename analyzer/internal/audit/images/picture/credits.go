package picture

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/bep/imagemeta"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

const maxCredits = 30

// tiff is the form in which EXIF stands by itself.
const tiff Format = "tiff"

var metadataFormats = map[Format]imagemeta.ImageFormat{
	JPEG: imagemeta.JPEG, PNG: imagemeta.PNG, WebP: imagemeta.WebP, AVIF: imagemeta.AVIF, tiff: imagemeta.TIFF,
}

// creditFields gives the report's name for each tag that may say whose a picture is.
var creditFields = map[imagemeta.Source]map[string]string{
	imagemeta.EXIF: {"Artist": "exif.artist", "Copyright": "exif.copyright", "ImageDescription": "exif.description"},
	imagemeta.IPTC: {
		"By-line": "iptc.byline", "Credit": "iptc.credit", "CopyrightNotice": "iptc.copyright", "Source": "iptc.source",
		"Caption-Abstract": "iptc.description",
	},
}

type credits []report.Credit

// Credits returns what the EXIF, IPTC and XMP of a file, or of its start, say of its maker and its rights.
func Credits(data []byte, format Format) []report.Credit {
	var found credits
	found.read(data, format)
	found.readWideXMP(data)
	if format == PNG {
		found.readPNGTexts(data)
	}
	return found
}

// read takes the kinds of metadata one by one, since one bad block fails a whole call.
func (c *credits) read(data []byte, format Format) {
	for _, source := range []imagemeta.Source{imagemeta.EXIF, imagemeta.IPTC} {
		eachTag(data, format, source, func(tag imagemeta.TagInfo) {
			switch value := tag.Value.(type) {
			case string:
				c.add(creditFields[source][tag.Tag], value)
			case []string:
				c.add(creditFields[source][tag.Tag], strings.Join(value, "; "))
			}
		})
	}
	readMetadata(data, format, imagemeta.Options{Sources: imagemeta.XMP, HandleXMP: func(packet io.Reader) error {
		c.readXMP(packet)
		return nil
	}})
}

// NewCredit tidies a value. Of a long one it keeps both ends, where names stand.
func NewCredit(field, value string) report.Credit {
	const kept = 150
	text := []rune(strings.Join(strings.Fields(strings.ReplaceAll(value, "\x00", " ")), " "))
	if len(text) > 2*kept {
		text = slices.Concat(text[:kept], []rune("…"), text[len(text)-kept:])
	}
	return report.Credit{Field: field, Value: string(text)}
}

func (c *credits) add(field, value string) {
	if field == "" {
		return
	}
	if credit := NewCredit(field, value); credit.Value != "" && len(*c) < maxCredits && !slices.Contains(*c, credit) {
		*c = append(*c, credit)
	}
}

// eachTag yields the tags up to where the metadata breaks off.
func eachTag(data []byte, format Format, source imagemeta.Source, yield func(imagemeta.TagInfo)) {
	readMetadata(data, format, imagemeta.Options{Sources: source, HandleTag: func(tag imagemeta.TagInfo) error {
		yield(tag)
		return nil
	}})
}

func readMetadata(data []byte, format Format, options imagemeta.Options) {
	if known, ok := metadataFormats[format]; ok {
		options.R, options.ImageFormat, options.Timeout = bytes.NewReader(data), known, 5*time.Second
		_, _ = imagemeta.Decode(options)
	}
}
