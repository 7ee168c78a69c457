package main

import (
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/cmd/internal/files"
	"github.com/unscripted-project/unscripted/signer"
)

type botFlags struct {
	Key            string      `input:"" placeholder:"FILE" help:"The signing key, from keygen. $$UNSCRIPTED_KEY_JWK can hold the key itself. Without either, one is made and kept."`
	PublicURL      string      `placeholder:"URL" help:"Where you publish the key, so that sites can verify the bot. Needs a given key."`
	BotName        string      `placeholder:"NAME" help:"The name in the user agent, instead of UnscriptedBot."`
	SignatureForm  signer.Form `enum:"string,dictionary" default:"string" help:"The form of the Signature-Agent header: string or dictionary."`
	SignatureAgent string      `placeholder:"URL" help:"The URL in that header, if it is not --public-url."`
}

type networkFlags struct {
	AllowNet  []string `placeholder:"CIDR" help:"Allow these non-public addresses. Repeatable."`
	Proxy     string   `placeholder:"URL" help:"Send all requests through an http, https or socks5 proxy."`
	CACert    string   `input:"" name:"ca-cert" placeholder:"FILE" help:"Also trust the certificate authorities in this PEM file."`
	DenySites string   `input:"" placeholder:"FILE" help:"Send nothing to the domains in this file, one on each line, or to their subdomains."`
}

// ownerFlags are for the command line alone: no service takes them.
type ownerFlags struct {
	Owner  bool     `help:"This site is mine: allow its address even if private, and obey only robots.txt rules that name the bot."`
	Header []string `sep:"none" placeholder:"'NAME: VALUE'" help:"With --owner, send a header to the URL's origin alone. Repeatable."`
}

type previewFlag struct {
	PreviewOf string `placeholder:"URL" help:"With --owner, judge this preview as if it stood at URL, without the noindex header and robots.txt of previews."`
}

func (o ownerFlags) options() (analyzer.Options, error) {
	header, err := parseHeaders(o.Header)
	return analyzer.Options{Owner: o.Owner, Header: header}, err
}

// configure turns the flags that every command on the network shares into settings.
func configure(bot botFlags, network networkFlags) (analyzer.Config, error) {
	config := analyzer.Config{
		PublicURL: bot.PublicURL, BotName: bot.BotName, SignatureForm: bot.SignatureForm, SignatureAgent: bot.SignatureAgent,
	}
	var errs [5]error
	config.Key, errs[0] = bot.loadKey()
	config.AllowNets, errs[1] = parseNets(network.AllowNet)
	config.Proxy, errs[2] = parseProxy(network.Proxy)
	config.RootCAs, errs[3] = loadAuthorities(network.CACert)
	config.DeniedSites, errs[4] = loadDeniedSites(network.DenySites)
	return config, errors.Join(errs[:]...)
}

// loadDeniedSites refuses a line that it does not understand, since to skip it would break a promise to that site.
func loadDeniedSites(file string) (sites []string, _ error) {
	if file == "" {
		return nil, nil
	}
	text, err := files.ReadSettings(file)
	if err != nil {
		return nil, fmt.Errorf("--deny-sites: %w", err)
	}
	for i, line := range files.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimLeft(strings.TrimSpace(line), "*.")
		if line == "" {
			continue
		}
		if _, _, err := analyzer.Locate(line); err != nil {
			return nil, fmt.Errorf("--deny-sites: %s, line %d: %w", file, i+1, err)
		}
		sites = append(sites, line)
	}
	return sites, nil
}

func parseNets(texts []string) (nets []netip.Prefix, _ error) {
	for _, text := range texts {
		text = strings.TrimSpace(text)
		prefix, err := netip.ParsePrefix(text)
		if addr, addrErr := netip.ParseAddr(text); addrErr == nil {
			prefix, err = addr.Prefix(addr.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("--allow-net %q is not an address or a range such as 10.0.0.0/8", text)
		}
		nets = append(nets, prefix)
	}
	return nets, nil
}

func parseProxy(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil, nil
	}
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	proxy, err := url.Parse(text)
	if err != nil {
		// The parser's message would show a password.
		return nil, errors.New("--proxy is not a URL such as http://proxy.example:3128")
	}
	return proxy, nil
}

func loadAuthorities(file string) (*x509.CertPool, error) {
	if file == "" {
		return nil, nil
	}
	pem, err := files.ReadSettings(file)
	if err != nil {
		return nil, fmt.Errorf("--ca-cert: %w", err)
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	if !pool.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("--ca-cert: %s holds no certificate in PEM form", file)
	}
	return pool, nil
}

func parseHeaders(lines []string) (http.Header, error) {
	header := http.Header{}
	for _, line := range lines {
		name, value, found := strings.Cut(line, ":")
		if !found {
			return nil, errors.New("--header must be written as 'Name: value'")
		}
		header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	return header, nil
}
