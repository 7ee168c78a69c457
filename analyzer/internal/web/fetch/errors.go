package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/url"
	"syscall"

	"github.com/unscripted-project/unscripted/analyzer/message"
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
	Kind   Kind
	reason message.Message
	// advice is to try HTTP, or says nothing.
	advice message.Message
}

// Message implements [message.Carrier].
func (e *Error) Message() message.Message { return message.Clauses(e.reason, e.advice) }

func (e *Error) Error() string { return e.Message().String() }

// Reason words an error for a caller that tries HTTP by itself.
func Reason(err error) message.Message {
	if failed, ok := errors.AsType[*Error](err); ok {
		return failed.reason
	}
	return message.OfError(err)
}

// NewError is also for a transport that stands in for the network.
func NewError(kind Kind, reason message.Message) *Error { return &Error{Kind: kind, reason: reason} }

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
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return &Error{
			Unreachable, message.New("fetch.no-https", "{host} does not speak HTTPS").Text("host", u.Host),
			message.New("fetch.try-http", "try http://{host}").Text("host", u.Host),
		}
	}
	return NewError(Unreachable, whyUnreachable(u, err))
}

func whyUnreachable(u *url.URL, err error) message.Message {
	lookup, isLookup := errors.AsType[*net.DNSError](err)
	certificate, isCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case isLookup && lookup.IsNotFound:
		return message.New("fetch.no-such-host", "the name {host} could not be looked up: no such host").Text("host", u.Hostname())
	case isLookup:
		return message.New("fetch.lookup", "the name {host} could not be looked up: {detail}").
			Text("host", u.Hostname()).Text("detail", lookup.Err)
	case isCertificate:
		return message.New("fetch.certificate",
			"the certificate of {host} is not trusted ({detail}); if a private authority issued it, use --ca-cert").
			Text("host", u.Host).Text("detail", certificate.Err.Error())
	case errors.Is(err, context.DeadlineExceeded):
		return message.New("fetch.timeout", "{host} did not finish answering in time").Text("host", u.Host)
	case errors.Is(err, syscall.ECONNREFUSED):
		return message.New("fetch.refused", "{host} refused the connection").Text("host", hostPort(u))
	case dropped(err):
		return message.New("fetch.dropped", "{host} dropped the connection").Text("host", u.Host)
	}
	return message.New("fetch.unreadable", "{host} could not be read: {detail}").Text("host", u.Host).Text("detail", err.Error())
}
