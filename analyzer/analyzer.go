// Package analyzer reports what AI engines can read and cite on a web page, and what to fix.
package analyzer

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/check"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/engine"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/lookup"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/model"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render"
	"github.com/unscripted-project/unscripted/signer"
)

const (
	modulePath     = "github.com/unscripted-project/unscripted"
	defaultBotName = "UnscriptedBot"
)

// Config is who the bot is and how it reaches the web. The zero value works.
type Config struct {
	// Key signs every request. If it is nil, a key is made that lasts as long as the Analyzer.
	Key *signer.Key
	// PublicURL is the https origin that publishes the key and describes the bot.
	// Without it, sites cannot verify the signatures.
	PublicURL string
	// SignatureAgent replaces PublicURL in the Signature-Agent header, for verifiers that want the key directory's full URL.
	SignatureAgent string
	SignatureForm  signer.Form
	// BotName begins the user agent. Rules for UnscriptedBot bind under any name.
	BotName string

	// AllowNets lists the non-public addresses that may be reached.
	AllowNets []netip.Prefix
	// Proxy is an http, https or socks5 proxy. The environment's is never used.
	Proxy *url.URL
	// RootCAs nil means the system's.
	RootCAs *x509.CertPool

	// DeniedSites lists host names that have opted out. Nothing is sent to them or their subdomains.
	DeniedSites []string

	// Lookups are the outside services that a card asks.
	Lookups Lookups

	// Pool nil means one with the default settings, made when it is first needed.
	Pool *render.Pool
	// Gate nil means one that knows only of this Analyzer's pages.
	Gate Gate

	// Reviewer is the model that a shop audit may ask. With nil, none can.
	Reviewer *Reviewer
}

// An Analyzer is long-lived and safe for concurrent use. It reads one page at a time from each site.
type Analyzer struct {
	client   *fetch.Client
	pool     func() (*render.Pool, error)
	gate     Gate
	services *lookup.Services
	// reviewer may be nil.
	reviewer *model.API
}

// New checks the configuration. It makes no request and starts no browser.
func New(config Config) (*Analyzer, error) {
	client := &fetch.Client{AllowNets: config.AllowNets, Proxy: config.Proxy, RootCAs: config.RootCAs}
	if p := config.Proxy; p != nil && (p.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5"}, p.Scheme)) {
		return nil, errors.New("the proxy is not an http, https or socks5 URL")
	}
	if err := identify(client, config); err != nil {
		return nil, err
	}
	for _, site := range config.DeniedSites {
		u, err := weburl.Parse(site)
		if err != nil {
			return nil, fmt.Errorf("a denied site: %w", err)
		}
		client.Deny(u)
	}
	services, err := lookup.New(client, lookup.Addresses(config.Lookups))
	if err != nil {
		return nil, err
	}
	a := &Analyzer{client: client, services: services, gate: cmp.Or[Gate](config.Gate, newLocalGate())}
	a.pool = sync.OnceValues(func() (*render.Pool, error) {
		if config.Pool != nil {
			return config.Pool, nil
		}
		return render.New(render.Config{})
	})
	a.reviewer, err = config.Reviewer.connect(a.Client())
	if err != nil {
		return nil, err
	}
	return a, nil
}

// WithGate returns an analyzer that shares all else with this one.
func (a *Analyzer) WithGate(gate Gate) *Analyzer {
	other := *a
	other.gate = gate
	return &other
}

// Bot returns how sites see the analyzer.
func (a *Analyzer) Bot() report.Bot {
	return report.Bot{UserAgent: a.client.UserAgent, KeyID: a.client.Signer.Key.ID(), Verifiable: a.client.Signer.Agent != ""}
}

// Client returns a client for webhooks and lookups. Its requests carry the bot's name and signature, and
// pass the address guard, but not robots.txt. It follows no redirect.
func (a *Analyzer) Client() *http.Client {
	return &http.Client{
		Transport: a.client.Direct(), CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// Locate reads a URL as a person would type it. It returns the URL as a report spells it, and the
// site whose turn it needs at a [Gate].
func Locate(address string) (url, site string, _ error) {
	u, err := weburl.Parse(address)
	if err != nil {
		return "", "", err
	}
	return u.String(), weburl.Site(u), nil
}

var (
	productToken = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)
	borrowedName = regexp.MustCompile(`(?i)mozilla|chrome|safari|firefox|google|bingbot|applebot|yandex|` +
		`baidu|duckduck|duckassist|gptbot|chatgpt|oai-|claude|anthropic|` +
		`perplexity|mistral|amazonbot|amzn-|meta-|facebook|twitterbot|linkedinbot|ccbot|bytespider`)
)

// identify gives the client its name and its signature.
func identify(client *fetch.Client, config Config) error {
	name := cmp.Or(config.BotName, defaultBotName)
	if !productToken.MatchString(name) {
		return fmt.Errorf("the bot's name %q must be one word of letters, digits, hyphens and underscores", name)
	}
	if borrowedName.MatchString(name) {
		return fmt.Errorf("the bot's name %q belongs to a browser or to another crawler", name)
	}
	if form := config.SignatureForm; form != "" && form != signer.StringForm && form != signer.DictionaryForm {
		return fmt.Errorf("unknown signature form %q", form)
	}
	publicURL, err := httpsURL("the public URL", config.PublicURL)
	if err != nil {
		return err
	}
	agent, err := httpsURL("the signature agent", config.SignatureAgent)
	if err != nil {
		return err
	}
	client.Signer = signer.Transport{Key: config.Key, Agent: cmp.Or(agent, publicURL), Form: config.SignatureForm}
	if config.Key == nil {
		if client.Signer.Agent != "" {
			return fmt.Errorf("%s can publish only a key that is given", client.Signer.Agent)
		}
		client.Signer.Key = signer.GenerateKey()
	}
	about := "https://" + modulePath
	if publicURL != "" {
		about = publicURL + "/bot"
	}
	client.Names, client.UserAgent = []string{name, defaultBotName}, fmt.Sprintf("%s/1.0 (+%s)", name, about)
	return nil
}

func httpsURL(what, typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	u, err := weburl.Parse(typed)
	if err != nil {
		return "", fmt.Errorf("%s: %w", what, err)
	}
	if u.Scheme != "https" || u.RawQuery != "" || u.Fragment != "" {
		return "", fmt.Errorf("%s must be an https URL without a query", what)
	}
	return strings.TrimSuffix(u.String(), "/"), nil
}

// Version returns the version of this module in the running program.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}

// EngineIDs returns the id of every engine that a report judges.
func EngineIDs() (ids []string) {
	for _, vendor := range engine.Engines() {
		ids = append(ids, vendor.ID)
	}
	return ids
}

// FindingIDs returns the id of every finding that a page's report can have. The audits have further ones.
func FindingIDs() (ids []string) {
	for _, c := range check.All {
		ids = append(ids, c.ID)
	}
	return ids
}
