package picture

import (
	"bytes"
	"encoding/xml"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

const (
	maxXMPBytes  = 500_000
	rdfNamespace = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
)

var xmpFields = map[string]string{
	"creator": "xmp.creator", "rights": "xmp.rights", "credit": "xmp.credit", "source": "xmp.source", "description": "xmp.description",
	"webstatement": "xmp.web_statement", "usageterms": "xmp.usage_terms", "license": "xmp.license", "licensor": "xmp.licensor",
}

func xmpField(name xml.Name) string {
	if name.Space == rdfNamespace || name.Space == "xmlns" {
		return ""
	}
	return xmpFields[strings.ToLower(name.Local)]
}

// readXMP keeps what it has read when a packet breaks off. imagemeta's own reader loses it all then, and builds a tree of any size.
func (c *credits) readXMP(packet io.Reader) {
	decoder := xml.NewDecoder(io.LimitReader(packet, maxXMPBytes))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		element, isElement := token.(xml.StartElement)
		if !isElement {
			continue
		}
		if field := xmpField(element.Name); field != "" {
			c.add(field, strings.Join(valuesIn(decoder, element), "; "))
		}
		for _, attribute := range element.Attr {
			c.add(xmpField(attribute.Name), attribute.Value)
		}
	}
}

// valuesIn reads to the end of a property, which holds a text, a link, or a list of them.
func valuesIn(decoder *xml.Decoder, property xml.StartElement) (values []string) {
	var token xml.Token = property
	for depth := 0; token != nil; token, _ = decoder.Token() {
		switch token := token.(type) {
		case xml.StartElement:
			depth++
			for _, attribute := range token.Attr {
				if attribute.Name.Local == "resource" {
					values = append(values, attribute.Value)
				}
			}
		case xml.CharData:
			if text := bytes.TrimSpace(token); len(text) > 0 {
				values = append(values, string(text))
			}
		case xml.EndElement:
			depth--
			if depth == 0 {
				return values
			}
		}
	}
	return values
}

// readWideXMP reads a JPEG file's XMP in UTF-16, which some older programs wrote.
func (c *credits) readWideXMP(data []byte) {
	for start, order := range map[string]unicode.Endianness{"\x00<": unicode.BigEndian, "<\x00": unicode.LittleEndian} {
		if i := bytes.Index(data, []byte(xmpMarker+start)); i >= 0 {
			c.readXMP(unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Reader(bytes.NewReader(data[i+len(xmpMarker):])))
		}
	}
}
