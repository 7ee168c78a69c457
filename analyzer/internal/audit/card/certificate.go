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

// fillCertificate reads the one that a visitor ends up with, or else that of the preferred URL.
func fillCertificate(ctx context.Context, t *tour.Tour, u *url.URL, home homePage, c *report.Card) {
	if home.Status != 0 && home.URL.Scheme == "https" && t.OnSite(home.URL) {
		u = home.URL
	}
	if u.Scheme != "https" {
		c.Unknown.Certificate = "only HTTP was asked for"
		return
	}
	limited, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	chain, err := t.Certificates(limited, u)
	if err == nil {
		c.Certificate = describeCertificate(u.Hostname(), chain)
		c.HTTPS = new(c.Certificate.Valid)
		return
	}
	c.Unknown.Certificate = withoutHint(err)
	switch {
	case home.Status != 0 && home.URL == u:
		c.HTTPS = new(true) // the page came over it
	case c.Reachable && home.fellBack != "" && fetch.KindOf(err) == fetch.Unreachable && ctx.Err() == nil:
		c.HTTPS = new(false)
	}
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
