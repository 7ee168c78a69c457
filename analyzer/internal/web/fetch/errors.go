package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"syscall"
)

// A Kind is a reason why a URL was not read.
type Kind int

// The kinds of [Error].
const (
	Unreachable Kind = iota + 1
	AddressRefused
	Disallowed
	RobotsUnavailable
	BadRedirect
	// Overloaded is a host that has asked for fewer requests, and gets none.
	Overloaded
	// NotRecorded is a request that a recording cannot answer.
	NotRecorded
	// ProxyFailed is a fault of the set-up, and says nothing about the site.
	ProxyFailed
)

// An Error says, in words meant for the user, why a URL was not read.
type Error struct {
	Kind    Kind
	message string
	// advice is to try HTTP, or empty.
	advice string
}

func (e *Error) Error() string { return e.message + e.advice }

// WithoutAdvice words an error for a caller that tries HTTP by itself.
func WithoutAdvice(err error) string {
	if failed, ok := errors.AsType[*Error](err); ok {
		return failed.message
	}
	return err.Error()
}

// NewError is for a transport that stands in for the network.
func NewError(kind Kind, message string) *Error { return &Error{Kind: kind, message: message} }

func failure(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, message: fmt.Sprintf(format, args...)}
}

// KindOf returns the kind of the [*Error] in err, or 0 if there is none.
func KindOf(err error) Kind {
	if failed, ok := errors.AsType[*Error](err); ok {
		return failed.Kind
	}
	return 0
}

// explain turns an error of the network into an Error.
func explain(u *url.URL, err error) *Error {
	if failed, ok := errors.AsType[*Error](err); ok {
		return failed
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return failure(Unreachable, "the name %s could not be looked up: %s", u.Hostname(), lookup.Err)
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return failure(Unreachable, "the certificate of %s is not trusted (%v); if a private authority issued it, use --ca-cert",
			u.Host, certificate.Err)
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return &Error{Unreachable, u.Host + " does not speak HTTPS", "; try http://" + u.Host}
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return failure(Unreachable, "%s did not finish answering in time", u.Host)
	case errors.Is(err, syscall.ECONNREFUSED):
		return failure(Unreachable, "%s refused the connection", hostPort(u))
	case dropped(err):
		return failure(Unreachable, "%s dropped the connection", u.Host)
	}
	return failure(Unreachable, "%s could not be read: %v", u.Host, err)
}
