package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/public"
	"github.com/unscripted-project/unscripted/render"
	"github.com/unscripted-project/unscripted/signer"
)

type doctorCommand struct {
	Browser browserFlags `embed:"" group:"Render"`
	Network networkFlags `embed:"" group:"Network"`
	Bot     botFlags     `embed:"" group:"Identity"`
	Face    faceFlags    `embed:"" group:"Identity"`
}

// A checkup prints a line for each thing that it looks at.
type checkup struct {
	out    io.Writer
	failed bool
}

func (c *checkup) line(state, subject, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintf(c.out, "%-5s %-10s %s\n", state, subject, report.Printable(strings.TrimSuffix(line, "\n")))
		state, subject = "", ""
	}
}

// check prints err if there is one, and else the good news.
func (c *checkup) check(subject string, err error, good string) bool {
	if err != nil {
		c.failed = true
		c.line("FAIL", subject, err.Error())
		return false
	}
	c.line("ok", subject, good)
	return true
}

func (c *doctorCommand) Run(ctx context.Context, out console) error {
	result := &checkup{out: out.stdout}
	c.checkBrowser(ctx, result)
	c.checkIdentity(ctx, result)
	if result.failed {
		return exit{code: exitGateFailed}
	}
	return nil
}

func (c *doctorCommand) checkBrowser(ctx context.Context, result *checkup) {
	pool, err := c.Browser.pool(0)
	if err != nil {
		result.check("browser", err, "")
		return
	}
	ctx, cancel := context.WithTimeout(ctx, analyzer.DefaultTimeout)
	defer cancel()
	clock, err := pool.Check(ctx)
	if !result.check("browser", err, fmt.Sprintf("%s renders a page, on the %s clock", pool.Chromium(), clock)) {
		return
	}
	switch pool.Protection() {
	case render.Sandbox:
		result.line("ok", "sandbox", "on")
	case render.Unprotected:
		result.line("warn", "sandbox", warnings[render.Unprotected])
	default:
		c.checkConfinement(pool, result)
	}
}

func (c *doctorCommand) checkConfinement(pool *render.Pool, result *checkup) {
	const subject = "sandbox"
	gaps, err := pool.TryConfinement()
	if err == nil {
		err = errors.Join(c.Bot.keepKeyFrom(pool, &analyzer.Config{}), refuseExposed(pool, c.Face.OtherKey...))
	}
	switch {
	case err != nil:
		result.check(subject, err, "")
	case pool.Protection() == render.ConfinedWithoutLandlock:
		gaps = append(gaps, "open the files that every user may")
		result.line("warn", subject, "off, and this kernel has no Landlock. The browser is confined by seccomp, with no capabilities.\n"+
			"It cannot reach the key. It can still "+strings.Join(gaps, ", and "))
	case len(gaps) > 0:
		result.check(subject, errors.New("off, and the confinement does not hold: the browser can "+strings.Join(gaps, ", and ")), "")
	default:
		result.line("ok", subject, "off; the browser is confined instead, by Landlock and seccomp, with no capabilities.\n"+
			"Tries to read a file, write one and open a network socket were refused")
	}
}

func (c *doctorCommand) checkIdentity(ctx context.Context, result *checkup) {
	var bot public.Bot
	config, err := configure(c.Bot, c.Network)
	if err == nil {
		bot, err = c.Face.describe(config)
	}
	if err != nil {
		result.check("identity", err, "")
		return
	}
	result.line("ok", "key", config.Key.ID())
	if bot.URL == "" {
		result.line("warn", "directory", "none: sites cannot verify the bot until you publish a --key at a --public-url")
		return
	}
	a, _ := analyzer.New(config) // describe has checked it
	origin, _ := url.Parse(bot.URL)
	header, body, err := download(ctx, a.Client(), bot.URL+signer.DirectoryPath, false)
	for _, key := range bot.Keys {
		if err == nil {
			err = signer.CheckDirectory(origin, header, body, key)
		}
	}
	result.check("directory", err, "it lists the key, and is signed with it")
	if served, err := http.ParseTime(header.Get("Date")); err == nil && header.Get("Age") == "" && time.Since(served).Abs() > 5*time.Second {
		result.line("warn", "time", fmt.Sprintf("this machine's clock is %v from that server's, "+
			"and verifiers refuse a signature from the future", time.Since(served).Round(time.Second)))
	}
	_, body, err = download(ctx, a.Client(), bot.URL+"/bot", true)
	if err == nil && !bytes.Contains(body, []byte(config.Key.ID())) {
		err = errors.New("it does not name the key")
	}
	result.check("bot page", err, "it names the key")

	fmt.Fprintf(result.out, `
A CDN's bot registration asks for:
  Name            %s
  User agent      %s
  Verification    request signature (Web Bot Auth, Ed25519)
  Key directory   %s
  Key id          %s
  Documentation   %s/bot
  Contact         %s
  Purpose         checks for a site's owner what AI engines can read; trains no model
  robots.txt      obeyed, with Crawl-delay, under the token %[1]s
`, bot.Name(), bot.UserAgent, bot.URL+signer.DirectoryPath, config.Key.ID(), bot.URL, cmp.Or(bot.Contact, "give one with --contact"))
}

func download(ctx context.Context, client *http.Client, address string, followRedirects bool) (http.Header, []byte, error) {
	if followRedirects {
		client.CheckRedirect = nil
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, nil, err
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, nil, fmt.Errorf("%s answers %s, and must answer 200", address, resp.Status)
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, 1<<20))
	return resp.Header, body, err
}
