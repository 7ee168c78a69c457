package render

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/unscripted-project/unscripted/render/snapshot"
)

// relay sends a request through the page's transport, within the limits of a render.
func (in *interceptor) relay(ctx context.Context, req *request) snapshot.Exchange {
	key := req.method + " " + req.url + " " + string(req.body)
	result, allowed := in.traffic.exchange(ctx, req.exchange(""), key, func() snapshot.Exchange {
		result := req.exchange("")
		err := in.send(ctx, req, &result)
		if coded, ok := errors.AsType[failure](err); ok {
			result.Failure = snapshot.Failure(coded)
		} else if err != nil {
			result.Failure, result.Detail = snapshot.TransportFailed, err.Error()
		}
		return result
	})
	if !allowed {
		result.Failure = withheld
	}
	return result
}

func (in *interceptor) send(ctx context.Context, req *request, result *snapshot.Exchange) error {
	out, err := http.NewRequestWithContext(ctx, req.method, escapeStrayPercents(req.url), bytes.NewReader(req.body))
	if bad, ok := errors.AsType[*url.Error](err); ok {
		return bad.Err
	} else if err != nil {
		return err
	}
	out.Header = req.header

	slots := in.traffic.slots(out.URL.Hostname())
	select {
	case slots <- struct{}{}:
		defer func() { <-slots }()
	case <-ctx.Done():
		return failure(snapshot.StillOpen)
	}
	if err := in.traffic.spend(0); err != nil {
		return err
	}
	patience, cancel := context.WithTimeout(ctx, snapshot.RequestTimeout)
	defer cancel()
	resp, err := in.page.Transport.RoundTrip(out.WithContext(patience))
	if err == nil {
		defer resp.Body.Close()
		result.Status, result.Header = resp.StatusCode, resp.Header
		err = in.receive(resp, result)
	}
	if err != nil && patience.Err() != nil {
		return failure(snapshot.NoAnswer)
	}
	return err
}

// escapeStrayPercents mends a path such as /100%/, which browsers let pass and net/url does not.
func escapeStrayPercents(address string) string {
	path, _, _ := strings.Cut(address, "?")
	return percent.ReplaceAllStringFunc(path, func(match string) string {
		if match == "%" {
			return "%25"
		}
		return match
	}) + address[len(path):]
}

var percent = regexp.MustCompile(`%(?:[[:xdigit:]]{2})?`)

// receive reads a body, unless its type shows that it holds no text for the page.
func (in *interceptor) receive(resp *http.Response, result *snapshot.Exchange) error {
	mediaType := strings.ToLower(resp.Header.Get("Content-Type"))
	family, _, _ := strings.Cut(mediaType, "/")
	isPage := resp.StatusCode >= http.StatusMultipleChoices || mediaType == "" || strings.Contains(mediaType, "html")
	switch {
	case result.Kind == snapshot.Document && !isPage:
		return failure(snapshot.NotAPage)
	case result.Kind == snapshot.Frame && !isPage && family != "text":
		result.Status = http.StatusNoContent // a download
		return nil
	case family == "image" || family == "font" || family == "video" || family == "audio":
		return nil
	case strings.HasPrefix(mediaType, "text/event-stream"):
		return failure(snapshot.IsStream)
	}
	body, err := io.ReadAll(io.LimitReader(meteredReader{resp.Body, in.traffic}, snapshot.MaxBodyBytes+1))
	if err == nil && len(body) > snapshot.MaxBodyBytes {
		err = failure(snapshot.TooLarge)
	}
	if err == nil {
		result.Body = body
	}
	return err
}

// A meteredReader counts what it reads against the render's limit.
type meteredReader struct {
	io.Reader
	traffic *traffic
}

func (m meteredReader) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	if over := m.traffic.spend(n); over != nil {
		return n, over
	}
	return n, err
}
