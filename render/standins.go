package render

import (
	_ "embed"
	"net/http"

	"github.com/unscripted-project/unscripted/render/snapshot"
)

// Images, fonts and media are never requested. Some pages wait for theirs, so each is answered with the least that will load.
var (
	//go:embed standins/pixel.gif
	transparentPixel []byte
	// blankFont has no letters, so text is drawn in the next font of its list.
	//
	//go:embed standins/blank.ttf
	blankFont []byte
	// silence lasts a tenth of a second. A video element plays it too.
	//
	//go:embed standins/silence.wav
	silence []byte
)

func standIn(mediaType string, body []byte) snapshot.Exchange {
	header := http.Header{"Content-Type": {mediaType}, "Access-Control-Allow-Origin": {"*"}}
	return snapshot.Exchange{Status: http.StatusOK, Header: header, Body: body}
}
