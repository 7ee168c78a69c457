package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/term"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

type verifyCommand struct {
	Address verifyAddressCommand `cmd:"" help:"Check an IP address against the crawler it claims to be. Exits 1 for an impostor, 3 for unknown."`
	Log     verifyLogCommand     `cmd:"" help:"Show the real crawlers and the impostors in an access log, and how each was answered."`
	Request verifyRequestCommand `cmd:"" help:"Check the Web Bot Auth signature in a request's headers. Exits 1 for an impostor, 3 for unknown."`
}

type verifyFlags struct {
	Output  outputFlags  `embed:"" group:"Report"`
	Network networkFlags `embed:"" group:"Network"`
	Bot     botFlags     `embed:"" group:"Identity"`
}

func (f *verifyFlags) analyzer() (*analyzer.Analyzer, error) {
	config, err := configure(f.Bot, f.Network)
	if err := errors.Join(f.Output.check(), err); err != nil {
		return nil, err
	}
	return analyzer.New(config)
}

// answer writes the report, and ends with the code of its answer.
func (f *verifyFlags) answer(visitor *report.Visitor, out console) error {
	if err := f.Output.write(visitor, out); err != nil || visitor.Answer == report.Genuine {
		return err
	}
	code := exitNotAnalyzed
	if visitor.Answer == report.Impostor {
		code = exitGateFailed
	}
	return exit{code, f.Output.unlessShown(fmt.Sprintf("%s: %s", visitor.Answer, strings.Join(visitor.Evidence, "; ")))}
}

type vendorFlags struct {
	DNS     string            `name:"dns" placeholder:"IP[:PORT]" help:"The DNS server to ask, instead of the system's."`
	Ranges  map[string]string `input:"" placeholder:"CRAWLER=URL|FILE" help:"Read a crawler's addresses here, instead of from its vendor. Repeatable."`
	Behind  []string          `placeholder:"CIDR" help:"Your CDN or load balancer, whose visits are unknown, not impostors. Cloudflare and Fastly are known already. Repeatable."`
	Timeout time.Duration     `placeholder:"TIME" help:"The time for all lookups, instead of 10m. What is left by then is unknown."`
}

func (f vendorFlags) options() (options analyzer.VerifyOptions, err error) {
	options = analyzer.VerifyOptions{Ranges: f.Ranges, Timeout: f.Timeout}
	if f.Timeout < 0 {
		return options, errors.New("--timeout must be more than 0")
	}
	options.DNS, err = netip.ParseAddrPort(f.DNS)
	if addr, addrErr := netip.ParseAddr(f.DNS); addrErr == nil {
		options.DNS = netip.AddrPortFrom(addr, 53)
	} else if err != nil && f.DNS != "" {
		return options, fmt.Errorf("--dns %q is not an IP address, with or without a port", f.DNS)
	}
	options.Proxies, err = parseNets(f.Behind)
	if err != nil {
		return options, errors.New("--behind takes an address or a range such as 203.0.113.0/24")
	}
	return options, nil
}

type verifyAddressCommand struct {
	Address string      `arg:"" help:"The visitor's IP address."`
	Crawler string      `arg:"" help:"The crawler's name, such as Googlebot, or the whole user agent."`
	Lookup  vendorFlags `embed:""`
	Shared  verifyFlags `embed:""`
}

func (c *verifyAddressCommand) Run(ctx context.Context, out console) error {
	a, setupErr := c.Shared.analyzer()
	options, optionsErr := c.Lookup.options()
	if err := errors.Join(setupErr, optionsErr); err != nil {
		return err
	}
	visitor, err := a.VerifyAddress(ctx, c.Address, c.Crawler, options)
	if err != nil {
		return err
	}
	return c.Shared.answer(visitor, out)
}

type verifyLogCommand struct {
	Files        []string    `input:"" arg:"" name:"file" default:"-" help:"Logs in the combined format, or of Caddy, nginx, Cloudflare, Vercel or CloudFront, gzipped or not. The default is stdin."`
	Crawl        string      `input:"" placeholder:"CRAWL.json" help:"A saved crawl of the site, to show the pages that real crawlers fetch and cannot read."`
	ForwardedFor bool        `help:"Where a line comes from a proxy, take the visitor from X-Forwarded-For: its JSON field, or the field after the user agent."`
	MaxLookups   uint32      `placeholder:"N" help:"How many addresses to look up in DNS, instead of 10000."`
	Gate         findingGate `embed:"" group:"Gate (exit code 1)"`
	Lookup       vendorFlags `embed:""`
	Shared       verifyFlags `embed:""`
}

func (c *verifyLogCommand) Run(ctx context.Context, out console) error {
	a, setupErr := c.Shared.analyzer()
	options, optionsErr := c.Lookup.options()
	crawl, crawlErr := c.savedCrawl()
	if err := errors.Join(setupErr, optionsErr, crawlErr); err != nil {
		return err
	}
	options.Crawl = crawl
	files := make([]io.Reader, len(c.Files))
	for i, name := range c.Files {
		file, err := openInput(ctx, name)
		if err != nil {
			return err
		}
		defer file.Close()
		files[i] = file
	}
	progress := newProgress(out)
	options.ForwardedFor, options.MaxLookups, options.Progress = c.ForwardedFor, int(c.MaxLookups), progress.show
	log, err := a.VerifyLogs(ctx, func(yield func(string, io.Reader) bool) {
		for i, file := range files {
			if !yield(inputName(c.Files[i]), file) {
				return
			}
		}
	}, options)
	progress.clear()
	if err != nil {
		return err
	}
	if err := errors.Join(c.Shared.Output.write(log, out), ctx.Err()); err != nil {
		return err
	}
	return c.gate(log, out)
}

// savedCrawl is nil without --crawl.
func (c *verifyLogCommand) savedCrawl() (*report.Crawl, error) {
	if c.Crawl == "" {
		return nil, nil
	}
	if c.Crawl == "-" && slices.Contains(c.Files, "-") {
		return nil, errors.New("the log and the crawl cannot both come from stdin")
	}
	saved, err := readReport(c.Crawl)
	if err != nil {
		return nil, fmt.Errorf("--crawl: %w", err)
	}
	crawl, isCrawl := saved.(*report.Crawl)
	if !isCrawl {
		return nil, fmt.Errorf("--crawl: %s is another kind of report; save a crawl with: unscripted crawl URL -o crawl.json", c.Crawl)
	}
	return crawl, nil
}

func (c *verifyLogCommand) gate(log *report.AccessLog, out console) error {
	if err := c.Shared.Output.failGates(c.Gate.apply(log.Findings), out); err != nil {
		return err
	}
	switch verified, impostor, unknown := log.Visits(); {
	case log.Incomplete:
		return exit{exitNotAnalyzed, c.Shared.Output.unlessShown(log.Caveats[0])}
	case unknown > 0 && verified+impostor == 0:
		return exit{exitNotAnalyzed, c.Shared.Output.unlessShown("no visit could be checked")}
	case c.Gate.FailOn == nil:
		return nil
	case 10*log.Unparsed > log.Lines-log.Skipped:
		return exit{exitNotAnalyzed, fmt.Sprintf("the gate cannot pass: %d of %d lines could not be read", log.Unparsed, log.Lines)}
	}
	for _, crawler := range log.Crawlers {
		if c.wouldFailIfReal(crawler) {
			return exit{exitNotAnalyzed, fmt.Sprintf("the gate cannot pass: %d visits as %s were turned away, and may be the real crawler's",
				crawler.UnknownTurnedAway, crawler.Token)}
		}
	}
	return nil
}

// wouldFailIfReal reports whether the gate depends on visits that could not be checked.
func (c *verifyLogCommand) wouldFailIfReal(crawler report.LoggedCrawler) bool {
	finding := report.Finding{ID: "crawler-refused", Severity: report.Warning}
	if 10*crawler.UnknownTurnedAway >= crawler.Verified.Visits+crawler.UnknownTurnedAway {
		finding.Severity = report.Critical
	}
	return crawler.UnknownTurnedAway > 0 && len(c.Gate.apply([]report.Finding{finding})) > 0
}

type verifyRequestCommand struct {
	File      string      `input:"" arg:"" default:"-" help:"The request's headers, one on each line. The default is stdin."`
	At        string      `placeholder:"TIME" help:"When the request arrived, to tell it from a later copy: as in the log, 2026-12-01T09:30:00Z, or now."`
	Host      string      `placeholder:"HOST" help:"The host that the visitor asked for, if a proxy changed that header."`
	SignedBy  string      `placeholder:"HOST" help:"The signer that you expect, such as chatgpt.com. Any other is an impostor."`
	Directory string      `input:"" placeholder:"URL|FILE" help:"Read the keys here, instead of where the request says."`
	Shared    verifyFlags `embed:""`
}

func (c *verifyRequestCommand) Run(ctx context.Context, out console) error {
	a, setupErr := c.Shared.analyzer()
	arrived, timeErr := parseArrival(c.At)
	if err := errors.Join(setupErr, timeErr); err != nil {
		return err
	}
	file, err := openInput(ctx, c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	visitor, err := a.VerifyRequest(ctx, file, analyzer.RequestOptions{
		ArrivedAt: arrived, Host: c.Host, SignedBy: c.SignedBy, Directory: c.Directory,
	})
	if err != nil {
		return fmt.Errorf("%s: %w", inputName(c.File), err)
	}
	return c.Shared.answer(visitor, out)
}

// parseArrival insists on a zone, since a guess that is hours off would turn a real request into a copy.
func parseArrival(text string) (time.Time, error) {
	switch text {
	case "":
		return time.Time{}, nil
	case "now":
		return time.Now(), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 UTC", "02/Jan/2006:15:04:05 -0700"} {
		if at, err := time.Parse(layout, strings.Trim(text, "[] ")); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("--at %q is not a time with its zone, such as 2026-12-01T09:30:00Z or '01/Dec/2026:10:30:00 +0100'", text)
}

func inputName(name string) string {
	if name == "-" {
		return "stdin"
	}
	return name
}

// openInput opens a file, or stdin for "-".
func openInput(ctx context.Context, name string) (io.ReadCloser, error) {
	if name != "-" {
		if info, err := os.Stat(name); err == nil && info.IsDir() {
			return nil, fmt.Errorf("%s is a folder", name)
		}
		return os.Open(name)
	}
	if term.IsTerminal(os.Stdin.Fd()) {
		return nil, errors.New("name a file, or pipe one in")
	}
	// A read of stdin cannot be interrupted, but one of a pipe in between can.
	r, w := io.Pipe()
	go func() {
		_, err := io.Copy(w, os.Stdin)
		w.CloseWithError(err)
	}()
	context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	return r, nil
}
