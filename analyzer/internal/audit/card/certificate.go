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
	"github.com/unscripted-project/unscripted/analyzer/message"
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
	h := handshake{url: preferred, err: message.New("card.only-http", "only HTTP was asked for")}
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
func (h handshake) conclude(book *message.Book, home homePage) (_ *report.Certificate, https *bool, whyUnknown string) {
	switch {
	case h.err == nil:
		certificate := describeCertificate(book, h.url.Hostname(), h.chain)
		return certificate, new(certificate.Valid), ""
	case h.url.Scheme == "https" && home.Status != 0 && home.URL == h.url:
		https = new(true) // the page came over it
	case home.reachable() && !home.fellBack.IsZero() && fetch.KindOf(h.err) == fetch.Unreachable && !h.wasCutShort:
		https = new(false)
	}
	return nil, https, book.Say(fetch.Reason(h.err))
}

func describeCertificate(book *message.Book, host string, chain fetch.Chain) *report.Certificate {
	own := chain.Certificates[0]
	issuer := slices.Compact(append(slices.Clone(own.Issuer.Organization), own.Issuer.CommonName))
	return &report.Certificate{
		Host: host, Issuer: cmp.Or(strings.Trim(strings.Join(issuer, ", "), ", "), own.Issuer.String()),
		Organization: strings.Join(own.Subject.Organization, ", "), Names: own.DNSNames,
		NotBefore: own.NotBefore, NotAfter: own.NotAfter, Valid: chain.Invalid == nil, Problem: book.Say(problem(own, chain.Invalid)),
	}
}

func problem(own *x509.Certificate, invalid error) message.Message {
	switch now := time.Now(); {
	case invalid == nil:
		return message.Message{}
	case now.After(own.NotAfter):
		return message.New("card.expired", "it has expired")
	case now.Before(own.NotBefore):
		return message.New("card.not-yet-valid", "it is not valid yet")
	case errors.As(invalid, new(x509.HostnameError)):
		return message.New("card.other-host", "it is for another host")
	case errors.As(invalid, new(x509.UnknownAuthorityError)):
		return message.New("card.untrusted", "its issuer is not trusted, or the server leaves out an intermediate certificate")
	}
	return message.Verbatim(strings.TrimPrefix(invalid.Error(), "x509: "))
}
