// Package icon tells what kind of picture a site's icon is.
package icon

import (
	"bytes"
	"encoding/xml"
	"io"
	"net/http"
	"strings"
)

// MediaType returns the kind of image that the bytes are, whatever a server called them, or "" if they are none.
func MediaType(data []byte) string {
	switch sniffed := http.DetectContentType(data); {
	case strings.HasPrefix(sniffed, "image/"):
		return sniffed
	case len(data) > 12 && string(data[4:12]) == "ftypavif":
		return "image/avif"
	case isSVG(data):
		return "image/svg+xml"
	}
	return ""
}

func isSVG(data []byte) bool {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // only the root's name is read
	for {
		token, err := decoder.RawToken()
		if root, ok := token.(xml.StartElement); ok || err != nil {
			return root.Name.Local == "svg"
		}
	}
}
