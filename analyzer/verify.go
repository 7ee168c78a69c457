package analyzer

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"net/netip"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/verify"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// VerifyOptions say where a visitor's claim is looked up. The zero value works.
type VerifyOptions struct {
	// DNS is the server to ask, in place of the system's.
	DNS netip.AddrPort
	// Ranges maps a crawler's token to a URL or a file that replaces its vendor's list of addresses.
	Ranges map[string]string
	// Proxies are the site's own CDN or load balancers. Private addresses, Cloudflare's and Fastly's are known already.
	Proxies []netip.Prefix
	// Timeout is for all lookups together, 10 minutes by default. What is left by then is unknown.
	Timeout time.Duration

	// The rest is for logs. MaxLookups is how many addresses are looked up in DNS, 10,000 by default.
	MaxLookups int
	// ForwardedFor believes the X-Forwarded-For field that follows the user agent, in the lines that come from a proxy.
	ForwardedFor bool
	// Crawl, if set, is joined to the log, to show which of its pages the real crawlers fetch and cannot read.
	Crawl    *report.Crawl
	Progress func(Step)
}

// RequestOptions are what is known of a signed request besides its headers.
type RequestOptions struct {
	// ArrivedAt is when the server received it. Without it, a copy of a real request cannot be told from the original.
	ArrivedAt time.Time
	// Host is what the visitor asked for, if a proxy has changed or dropped that header.
	Host string
	// Directory is a URL or a file that replaces the key directory that the request names.
	Directory string
	// SignedBy is the host whose signature is expected. Without it, anyone's counts.
	SignedBy string
}

func (o VerifyOptions) timeout() time.Duration { return cmp.Or(o.Timeout, 10*time.Minute) }

func (a *Analyzer) verifier(o VerifyOptions) (*verify.Verifier, error) {
	return verify.New(verify.Config{
		Client: a.Client(), DNS: o.DNS, Ranges: o.Ranges, Proxies: o.Proxies, MaxLookups: cmp.Or(o.MaxLookups, 10_000),
	})
}

// VerifyAddress tells whether an IP address is the crawler's, which is named by its token or by a whole user agent.
// A lookup that fails is no error: it makes the answer unknown.
func (a *Analyzer) VerifyAddress(ctx context.Context, address, crawler string, options VerifyOptions) (*report.Visitor, error) {
	v, err := a.verifier(options)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, options.timeout())
	defer cancel()
	visitor, err := v.Address(ctx, address, crawler)
	return stampVisitor(v.Book, visitor, err)
}

// VerifyRequest checks the Web Bot Auth signatures in a request's headers, one on each line.
func (a *Analyzer) VerifyRequest(ctx context.Context, headers io.Reader, options RequestOptions) (*report.Visitor, error) {
	v, err := a.verifier(VerifyOptions{})
	if err != nil {
		return nil, err
	}
	visitor, err := v.Request(ctx, headers, verify.RequestOptions(options))
	return stampVisitor(v.Book, visitor, err)
}

func stampVisitor(book *message.Book, visitor *report.Visitor, err error) (*report.Visitor, error) {
	if err != nil {
		return nil, err
	}
	visitor.SchemaVersion, visitor.Version, visitor.Kind, visitor.AnalyzedAt = report.SchemaVersion, Version(), "visitor", stamp(time.Now())
	visitor.Messages = message.UsedIn(book, visitor)
	return visitor, nil
}

// VerifyLogs checks every crawler's visit in access logs, gzipped or not, which it is given by name. It reads the combined format,
// the JSON of Caddy, nginx, Cloudflare and Vercel, and CloudFront's tables. When ctx ends it reports on what it has read.
func (a *Analyzer) VerifyLogs(ctx context.Context, files iter.Seq2[string, io.Reader], options VerifyOptions) (*report.AccessLog, error) {
	v, err := a.verifier(options)
	if err != nil {
		return nil, err
	}
	log, err := v.Logs(ctx, files,
		verify.LogOptions{ForwardedFor: options.ForwardedFor, Crawl: options.Crawl, LookupTime: options.timeout(), Progress: func(lines int) {
			if options.Progress != nil {
				options.Progress(Step{Doing: fmt.Sprint("Checking the crawlers up to line ", lines)})
			}
		}})
	if err != nil {
		return nil, err
	}
	log.SchemaVersion, log.Version, log.Kind, log.AnalyzedAt = report.SchemaVersion, Version(), "access_log", stamp(time.Now())
	log.Messages = message.UsedIn(v.Book, log)
	return log, nil
}
