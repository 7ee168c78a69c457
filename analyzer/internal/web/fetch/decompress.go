package fetch

import (
	"compress/gzip"
	"compress/zlib"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

const acceptedEncodings = "gzip, br, zstd"

// maxCodings bounds the decoders, each with its own window, that one response can make us hold.
const maxCodings = 3

// decoders has deflate too, which some servers send unasked.
var decoders = map[string]func(io.Reader) (io.ReadCloser, error){
	"gzip":    func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) },
	"x-gzip":  func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) },
	"deflate": zlib.NewReader,
	"br":      func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(brotli.NewReader(r)), nil },
	"zstd": func(r io.Reader) (io.ReadCloser, error) {
		decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(8<<20)) // RFC 9659
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	},
}

// decompress undoes resp's Content-Encoding. Like a browser, it ignores names that it does not know.
func decompress(resp *http.Response) {
	codings := strings.Split(strings.ToLower(strings.Join(resp.Header.Values("Content-Encoding"), ",")), ",")
	for _, coding := range slices.Backward(codings[:min(len(codings), maxCodings)]) {
		if open := decoders[strings.TrimSpace(coding)]; open != nil {
			resp.Body = &lazyDecoder{source: resp.Body, open: open}
			resp.ContentLength = -1
			resp.Header.Del("Content-Length")
		}
	}
	resp.Header.Del("Content-Encoding")
}

// A lazyDecoder reads nothing until asked, since many bodies are closed unread.
type lazyDecoder struct {
	source  io.ReadCloser
	open    func(io.Reader) (io.ReadCloser, error)
	decoder io.ReadCloser
}

func (d *lazyDecoder) Read(p []byte) (int, error) {
	if d.decoder == nil {
		decoder, err := d.open(d.source)
		if err != nil {
			return 0, err
		}
		d.decoder = decoder
	}
	return d.decoder.Read(p)
}

func (d *lazyDecoder) Close() error {
	if d.decoder != nil {
		d.decoder.Close()
	}
	return d.source.Close()
}
