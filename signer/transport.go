package signer

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/yaronf/httpsign"
	"golang.org/x/net/idna"
)

const (
	label           = "sig1"
	lifetimeSeconds = 60
	nonceBytes      = 64
)

// A Form is a way to write the Signature-Agent header. No verifier is known to need
// anything else, and none of the two satisfies them all.
type Form string

const (
	// StringForm is a quoted URL, the only form that Cloudflare reads. It is the default.
	StringForm Form = "string"
	// DictionaryForm is sig1="URL", as the IETF drafts require.
	DictionaryForm Form = "dictionary"
)

// A Transport signs each request that passes through it, and so each hop of a redirect.
// A signature lasts a minute: place the Transport below anything that waits.
type Transport struct {
	Key *Key
	// Agent is the https URL at which sites find the public key.
	// When it is empty, requests are signed without a Signature-Agent header.
	Agent string
	Form  Form
	// Base sends the signed request. Nil means [http.DefaultTransport].
	Base http.RoundTripper
}

// RoundTrip implements [http.RoundTripper].
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	nonce := make([]byte, nonceBytes)
	rand.Read(nonce)
	signed := req.Clone(req.Context())
	if err := t.sign(signed, base64.StdEncoding.EncodeToString(nonce)); err != nil {
		if req.Body != nil {
			_ = req.Body.Close()
		}
		return nil, fmt.Errorf("signing the request: %w", err)
	}
	if t.Base == nil {
		return http.DefaultTransport.RoundTrip(signed)
	}
	return t.Base.RoundTrip(signed)
}

func (t *Transport) sign(req *http.Request, nonce string) error {
	standIn, err := standInFor(req.Method, req.URL)
	if err != nil {
		return err
	}
	fields := httpsign.NewFields().AddHeader("@authority")
	switch {
	case t.Agent == "":
	case t.Form == DictionaryForm:
		standIn.Header.Set("Signature-Agent", label+"="+strconv.Quote(t.Agent))
		fields.AddDictHeader("signature-agent", label)
	default:
		standIn.Header.Set("Signature-Agent", strconv.Quote(t.Agent))
		fields.AddHeader("signature-agent")
	}
	config := httpsign.NewSignConfig().SetExpiresAfter(lifetimeSeconds).SetNonce(nonce).SetTag("web-bot-auth").SetKeyID(t.Key.id)
	signer, err := httpsign.NewEd25519Signer(t.Key.private, config, *fields)
	if err != nil {
		return err
	}
	input, signature, err := httpsign.SignRequest(label, *signer, standIn)
	if err != nil {
		return err
	}
	if req.Header == nil {
		req.Header = http.Header{}
	}
	req.Host = standIn.Host
	req.Header["Signature-Agent"] = standIn.Header["Signature-Agent"]
	req.Header.Set("Signature-Input", input)
	req.Header.Set("Signature", signature)
	return nil
}

// standInFor returns a request with only what is signed, since httpsign fails on a query
// with ";" or a stray "%" even when the query is not covered.
func standInFor(method string, u *url.URL) (*http.Request, error) {
	host, err := authorityOf(u)
	if err != nil {
		return nil, err
	}
	return &http.Request{Method: method, Host: host, URL: &url.URL{Scheme: u.Scheme, Host: host, Path: "/"}, Header: http.Header{}}, nil
}

// hostNames maps names the way browsers do, which allows underscores and keeps "ß".
var hostNames = idna.New(idna.MapForLookup(), idna.Transitional(false), idna.StrictDomainName(false), idna.CheckHyphens(false))

// authorityOf returns u's host as verifiers compute it: in lower-case ASCII, without the
// scheme's default port. It is what a signature covers and what is sent as Host.
func authorityOf(u *url.URL) (string, error) {
	host := u.Hostname()
	if addr, err := netip.ParseAddr(host); err == nil && addr.Is6() {
		host = "[" + addr.String() + "]"
	} else if ascii, err := hostNames.ToASCII(host); err == nil {
		host = ascii
	} else {
		return "", fmt.Errorf("%q is not a host name: %w", u.Hostname(), err)
	}
	switch port := strings.TrimLeft(u.Port(), "0"); u.Scheme + ":" + port {
	case "http:", "https:", "http:80", "https:443":
		return host, nil
	default:
		return host + ":" + port, nil
	}
}
