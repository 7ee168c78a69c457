package verify

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

const (
	maxFileBytes = 5_000_000
	filePatience = 15 * time.Second
)

func isURL(source string) bool {
	return strings.HasPrefix(source, "https://") || strings.HasPrefix(source, "http://")
}

// read returns the whole text of a URL or a file.
func read(ctx context.Context, client *http.Client, source string, redirects int) ([]byte, error) {
	if !isURL(source) {
		file, err := os.Open(source)
		if err != nil {
			return nil, errors.Unwrap(err)
		}
		defer file.Close()
		return readAll(file)
	}
	ctx, cancel := context.WithTimeout(ctx, filePatience)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, source, nil)
	if err != nil {
		return nil, err
	}
	following := *client
	following.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if len(via) > redirects || req.URL.Scheme == "https" && next.URL.Scheme != "https" {
			return http.ErrUseLastResponse
		}
		return nil
	}
	resp, err := following.Do(req)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, failed.Err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, message.New("verify.answered", "the answer was {status}").Text("status", resp.Status)
	}
	return readAll(resp.Body)
}

func readAll(r io.Reader) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(asText(r), maxFileBytes+1))
	if len(body) > maxFileBytes {
		return nil, message.New("verify.too-large", "it is larger than {n} MB").Int("n", maxFileBytes/1_000_000)
	}
	return body, err
}

// asText also reads what Windows programs save.
func asText(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }
