package images

import (
	"encoding/json/jsontext"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

var (
	// lazyAttribute is one that names a picture on an img or a source, whatever the address looks like.
	lazyAttribute = regexp.MustCompile(`^data-((lazy|orig|original|full|large)-)?(src|srcset|lazy|lazyload|original|echo)$`)
	// backgroundAttribute is one that does so on any element.
	backgroundAttribute = regexp.MustCompile(`^(poster|background|data-(lazy-)?(bg|bgset|background|bg-image|background-image))$`)
	pictureName         = regexp.MustCompile(`(?i)\.(jpe?g|png|gif|webp|avif|svg|bmp)($|[?#\s,)'"])`)
	// candidate is one entry of a srcset, whose URL may hold commas but does not end in one.
	candidate = regexp.MustCompile(`([^\s,](?:\S*[^\s,])?)(?:,+(?:\s|$)|\s[^,]*|$)`)
	offScreen = regexp.MustCompile(`left:\s*-\d{4}`)
)

// picturesIn returns the addresses of the pictures that one element names, as they are written.
func picturesIn(n *html.Node) (references []string) {
	if n.Data == "style" && n.FirstChild != nil {
		references, _ = readCSS(n.FirstChild.Data)
	}
	isPictureSource := n.Data == "source" && n.Parent.Data != "video" && n.Parent.Data != "audio"
	isPictureButton := n.Data == "input" && strings.EqualFold(page.Attr(n, "type"), "image")
	isPicture := n.Data == "img" || n.Data == "amp-img" || isPictureSource || isPictureButton
	for _, attr := range n.Attr {
		switch name, value := attr.Key, strings.TrimSpace(attr.Val); {
		case name == "style" || strings.HasPrefix(name, "data-") && strings.Contains(value, "url("):
			inStyle, _ := readCSS(value)
			references = append(references, inStyle...)
		case strings.HasPrefix(name, "data-") && strings.ContainsAny(value, "{["):
			references = append(references, picturesInJSON(value)...)
		case !namesPicture(n, isPicture, name, value):
		case strings.HasSuffix(name, "set"):
			references = append(references, readSrcset(value)...)
		default:
			references = append(references, value)
		}
	}
	return references
}

func readSrcset(srcset string) (references []string) {
	for _, match := range candidate.FindAllStringSubmatch(srcset, -1) {
		references = append(references, match[1])
	}
	return references
}

// picturesInJSON reads the settings in which page builders keep the slides of a gallery.
func picturesInJSON(text string) (references []string) {
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true))
	for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
		if value := token.String(); isPicturePath(value) && !strings.ContainsAny(value, "<\" ") {
			references = append(references, value)
		}
	}
	return references
}

// isPicturePath is false of a bare file name, which is more often a label, and of a link that shares a picture in its query.
func isPicturePath(value string) bool {
	path, _, _ := strings.Cut(value, "?")
	return strings.Contains(path, "/") && pictureName.MatchString(path)
}

// isCounter reports whether an img is there to count visits. A request for it would be counted.
func isCounter(n *html.Node) bool {
	isPixel := func(side string) bool { return page.Attr(n, side) == "0" || page.Attr(n, side) == "1" }
	if pictureName.MatchString(page.Attr(n, "src")) && !strings.Contains(page.Attr(n, "src"), ".gif") {
		return false // some themes give every picture a size of 1
	}
	return isPixel("width") && isPixel("height") || offScreen.MatchString(page.Attr(n, "style"))
}

func namesPicture(n *html.Node, isPicture bool, name, value string) bool {
	switch {
	case isPicture && name == "src":
		return !isCounter(n)
	case isPicture && name == "srcset", n.Data == "image" && name == "href":
		return true
	case n.Data == "meta":
		return name == "content" && slices.Contains([]string{"og:image", "twitter:image"}, page.Attr(n, "property")+page.Attr(n, "name"))
	case strings.ContainsAny(value, "{[<"):
		return false
	case isPicture && lazyAttribute.MatchString(name), backgroundAttribute.MatchString(name), name == "data-original":
		return strings.Contains(value, "/") || pictureName.MatchString(value)
	}
	// Every lazy loader has attributes of its own.
	return strings.HasPrefix(name, "data-") && isPicturePath(value) || lazyAttribute.MatchString(name) && pictureName.MatchString(value)
}

func stylesheetsIn(n *html.Node) (references []string) {
	if n.Data == "style" && n.FirstChild != nil {
		_, references = readCSS(n.FirstChild.Data)
	} else if n.Data == "link" && (hasRel(n, "stylesheet") || hasRel(n, "preload") && page.Attr(n, "as") == "style") {
		references = []string{page.Attr(n, "href")}
	}
	return references
}

func hasRel(n *html.Node, rel string) bool {
	return slices.Contains(strings.Fields(strings.ToLower(page.Attr(n, "rel"))), rel)
}
