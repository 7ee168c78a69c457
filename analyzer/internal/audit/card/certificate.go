package card

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A handshake is what came of asking for a certificate.
type handshake struct {
	url   *url.URL
	chain fetch.Chain
	err   error
	// wasCutShort reports that the whole card's time ended during it.
	wasCutShort bool
}

// shakeHands asks for the certificate that a visitor ends up with, or else that of the preferred URL.
func shakeHands(ctx context.Context, t *tour.Tour, preferred *url.URL, home homePage) handshake {
	h := handshake{url: preferred, err: errors.New("only HTTP was asked for")}
	if home.Status != 0 && home.URL.Scheme == "https" && t.OnSite(home.URL) {
		h.url = home.URL
	}
	if h.url.Scheme == "https" {
		limited, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		h.chain, h.err = t.Certificates(limited, h.url)
		h.wasCutShort = ctx.Err() != nil
	}
	return h
}

// conclude also says whether the site has HTTPS, or nil if that is not known.
func (h handshake) conclude(home homePage) (_ *report.Certificate, https *bool, whyUnknown string) {
	switch {
	case h.err == nil:
		certificate := describeCertificate(h.url.Hostname(), h.chain)
		return certificate, new(certificate.Valid), ""
	case h.url.Scheme == "https" && home.Status != 0 && home.URL == h.url:
		https = new(true) // the page came over it
	case home.reachable() && home.fellBack != "" && fetch.KindOf(h.err) == fetch.Unreachable && !h.wasCutShort:
		https = new(false)
	}
	return nil, https, fetch.WithoutAdvice(h.err)
}

func describeCertificate(host string, chain fetch.Chain) *report.Certificate {
	own := chain.Certificates[0]
	issuer := slices.Compact(append(slices.Clone(own.Issuer.Organization), own.Issuer.CommonName))
	return &report.Certificate{
		Host: host, Issuer: cmp.Or(strings.Trim(strings.Join(issuer, ", "), ", "), own.Issuer.String()),
		Organization: strings.Join(own.Subject.Organization, ", "), Names: own.DNSNames,
		NotBefore: own.NotBefore, NotAfter: own.NotAfter, Valid: chain.Invalid == nil, Problem: problem(own, chain.Invalid),
	}
}

func problem(own *x509.Certificate, invalid error) string {
	switch now := time.Now(); {
	case invalid == nil:
		return ""
	case now.After(own.NotAfter):
		return "it has expired"
	case now.Before(own.NotBefore):
		return "it is not valid yet"
	case errors.As(invalid, new(x509.HostnameError)):
		return "it is for another host"
	case errors.As(invalid, new(x509.UnknownAuthorityError)):
		return "its issuer is not trusted, or the server leaves out an intermediate certificate"
	}
	return strings.TrimPrefix(invalid.Error(), "x509: ")
}
