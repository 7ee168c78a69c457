package render

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/unscripted-project/unscripted/render/snapshot"
)

var (
	imageExtensions = strings.Fields(".png .jpg .jpeg .gif .webp .avif .ico .svg .bmp")
	fontExtensions  = strings.Fields(".woff .woff2 .ttf .otf .eot")
	mediaExtensions = strings.Fields(".mp4 .m4s .m4v .webm .mov .m3u8 .mpd .mp3 .m4a .ogg .wav")
)

// A request is one that Chromium has paused.
type request struct {
	id fetch.RequestID
	// kind is empty for images, fonts, beacons and the like.
	kind       snapshot.Kind
	resource   network.ResourceType
	method     string
	url        string
	header     http.Header
	body       []byte
	frame      cdp.FrameID
	redirected bool
}

func newRequest(paused *fetch.EventRequestPaused, mainFrame cdp.FrameID) *request {
	req := &request{
		id: paused.RequestID, resource: paused.ResourceType, method: paused.Request.Method, url: paused.Request.URL,
		header: http.Header{}, frame: paused.FrameID, redirected: paused.RedirectedRequestID != "",
	}
	for name, value := range paused.Request.Headers {
		req.header.Set(name, fmt.Sprint(value))
	}
	for _, entry := range paused.Request.PostDataEntries {
		req.body = append(req.body, entry.Bytes...)
	}
	switch req.resource {
	case network.ResourceTypeDocument:
		req.kind = snapshot.Frame
		if req.frame == mainFrame {
			req.kind = snapshot.Document
		}
	case network.ResourceTypeScript, network.ResourceTypeOther: // workers' scripts are "Other"
		req.kind = snapshot.Script
	case network.ResourceTypeStylesheet:
		req.kind = snapshot.Stylesheet
	case network.ResourceTypeXHR, network.ResourceTypeFetch, network.ResourceTypePreflight, network.ResourceTypeEventSource:
		req.kind = snapshot.Data
	}
	return req
}

// hasExtension goes by the URL, because fetch(), object and embed hide what they load.
func (r *request) hasExtension(extensions []string) bool {
	if r.kind == snapshot.Document || r.kind == snapshot.Stylesheet || r.resource == network.ResourceTypeScript {
		return false
	}
	file, _, _ := strings.Cut(r.url, "?")
	return slices.Contains(extensions, strings.ToLower(path.Ext(file)))
}

func (r *request) isImage() bool {
	return r.resource == network.ResourceTypeImage || strings.HasPrefix(r.header.Get("Accept"), "image/") || r.hasExtension(imageExtensions)
}

func (r *request) isFont() bool {
	return r.resource == network.ResourceTypeFont || r.hasExtension(fontExtensions)
}

func (r *request) isMedia() bool { return r.resource == network.ResourceTypeMedia }

func (r *request) carriesNoText() bool {
	prefetch := r.header.Get("Sec-Purpose") != "" || r.header.Get("Purpose") == "prefetch"
	return r.kind == "" || prefetch || r.hasExtension(mediaExtensions)
}

// refusal says why a request that may carry text is not sent, or returns "".
func (r *request) refusal() snapshot.Failure {
	switch {
	case r.header.Get("Accept") == "text/event-stream":
		return snapshot.IsStream
	case !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodOptions}, r.method):
		return snapshot.ChangesData
	}
	return ""
}

func (r *request) exchange(failed snapshot.Failure) snapshot.Exchange {
	return snapshot.Exchange{Kind: r.kind, Method: r.method, URL: r.url, Sent: r.body, Failure: failed}
}
