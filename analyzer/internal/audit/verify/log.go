package verify

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/netip"
	"slices"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

const (
	maxLineBytes = 64 << 10
	// batchSize is how many visits wait for their lookups, which can then be made side by side.
	batchSize = 50_000
)

// LogOptions are the choices in reading logs.
type LogOptions struct {
	// ForwardedFor believes the X-Forwarded-For field of the lines that come from a proxy.
	ForwardedFor bool
	// LookupTime is how long all lookups may take. The logs are read to their end even so.
	LookupTime time.Duration
	// Progress is told how many lines have been read, before each round of lookups.
	Progress func(lines int)
}

// A visit is a line that names a crawler.
type visit struct {
	claim
	at     time.Time
	path   string
	status int
}

type logReader struct {
	*Verifier
	LogOptions
	files []string
	// lines leaves out blank ones. unparsed of them are not in the format.
	lines, unparsed int
	first, last     time.Time
	// cutShort says why a file was not read to its end.
	cutShort []string
	waiting  []visit
	tallies  map[*crawler]*tally
	// firstUnparsed says where the first such line is, and what is wrong with it.
	firstUnparsed string
	viaProxy      int
	// viaUnknownProxy counts the lines that say they were forwarded, by an address that is not known as a proxy's.
	viaUnknownProxy int
	// isDeclared reports that some line came from a proxy that the user named, or has had its visitor taken from X-Forwarded-For.
	isDeclared bool
}

// Logs reads the files, by name, as one log. When ctx ends it reports on what it has read.
func (v *Verifier) Logs(ctx context.Context, files iter.Seq2[string, io.Reader], options LogOptions) (*report.AccessLog, error) {
	r := &logReader{Verifier: v, LogOptions: options, tallies: map[*crawler]*tally{}}
	for name, file := range files {
		r.files = append(r.files, name)
		if err := r.readFile(ctx, name, file); ctx.Err() != nil {
			break
		} else if err != nil {
			r.cutShort = append(r.cutShort, fmt.Sprintf("%s could not be read to its end (%v)", name, err))
		}
	}
	if r.lines == r.unparsed {
		return nil, r.whyNothing()
	}
	r.settle(ctx)
	if ctx.Err() != nil {
		r.cutShort = append(r.cutShort, "it was interrupted")
	}
	return r.conclude(time.Now()), nil
}

func (r *logReader) whyNothing() error {
	switch {
	case r.lines > 0:
		return fmt.Errorf("no line is in the combined log format (%s)", r.firstUnparsed)
	case len(r.cutShort) > 0:
		return errors.New(r.cutShort[0])
	}
	return errors.New("the log is empty")
}

func (r *logReader) readFile(ctx context.Context, name string, file io.Reader) error {
	text, err := unpack(file)
	if err != nil {
		return err
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, maxLineBytes), maxLineBytes)
	lines.Split(splitLines)
	for number := 1; ctx.Err() == nil && lines.Scan(); number++ {
		line := string(bytes.TrimSpace(lines.Bytes()))
		if line == "" {
			continue
		}
		r.lines++
		if e, problem := parseLine(line); problem == nil {
			r.take(e)
		} else {
			r.unparsed++
			if r.firstUnparsed == "" {
				r.firstUnparsed = fmt.Sprintf("line %d of %s: %v", number, name, problem)
			}
		}
		if len(r.waiting) == batchSize {
			r.settle(ctx)
		}
	}
	return lines.Err()
}

// splitLines ends a line at LF, CR or both. It cuts up an overlong one, at which a scanner would give up.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, _ error) {
	final := atEOF || len(data) == maxLineBytes
	switch end := bytes.IndexAny(data, "\r\n"); {
	case end >= 0 && bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	case end >= 0 && (data[end] == '\n' || end+1 < len(data) || final):
		return end + 1, data[:end], nil
	case final && len(data) > 0:
		return len(data), data, nil
	}
	return 0, nil, nil
}

// unpack goes by the content, since a browser unpacks a download and keeps its name.
func unpack(file io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(file)
	start, _ := buffered.Peek(4)
	for _, magic := range []string{"PK\x03\x04", "BZh", "\xfd7zX", "\x28\xb5\x2f\xfd"} {
		if bytes.HasPrefix(start, []byte(magic)) {
			return nil, errors.New("it is packed with zip, bzip2, xz or zstd: unpack it first")
		}
	}
	if !bytes.HasPrefix(start, []byte("\x1f\x8b")) {
		return asText(buffered), nil
	}
	unzipped, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, err
	}
	return asText(unzipped), nil
}

func (r *logReader) take(e entry) {
	at := e.at.UTC()
	if r.first.IsZero() || at.Before(r.first) {
		r.first = at
	}
	if at.After(r.last) {
		r.last = at
	}
	if e.wasForwarded() && r.proxyAt(e.addr) == "" {
		r.viaUnknownProxy++
	}
	if c := claimedBy(e.userAgent); c != nil {
		r.waiting = append(r.waiting, visit{claim{c, r.origin(e)}, at, e.path(), e.status})
	}
}

// origin walks back through the proxies. What stands before the first stranger is that stranger's word.
func (r *logReader) origin(e entry) netip.Addr {
	addr := e.addr
	if r.ForwardedFor {
		for _, text := range slices.Backward(e.forwardedFor()) {
			earlier, ok := parseAddress(text)
			if !ok || r.proxyAt(addr) == "" {
				break
			}
			addr = earlier
		}
	}
	r.isDeclared = r.isDeclared || addr != e.addr || within(e.addr, r.proxies)
	if r.proxyAt(addr) != "" {
		r.viaProxy++
	}
	return addr
}

// settle checks the visits that are waiting, and counts them.
func (r *logReader) settle(ctx context.Context) {
	r.Progress(r.lines)
	var claims []claim
	index := map[claim]int{}
	for _, v := range r.waiting {
		if _, seen := index[v.claim]; !seen {
			index[v.claim], claims = len(claims), append(claims, v.claim)
		}
	}
	began := time.Now()
	ctx, cancel := context.WithTimeout(ctx, r.LookupTime)
	defer cancel()
	proofs := r.checkAll(ctx, claims)
	r.LookupTime -= time.Since(began)

	for _, v := range r.waiting {
		if r.tallies[v.crawler] == nil {
			r.tallies[v.crawler] = newTally(v.crawler)
		}
		r.tallies[v.crawler].add(v, proofs[index[v.claim]])
	}
	r.waiting = r.waiting[:0]
}
