package verify

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/signer"
)

const (
	// clockSlack is how far the signer's clock and the server's may differ.
	clockSlack = 5 * time.Minute
	// keyMemory is how long after its last use a key is expected to stay in its directory.
	keyMemory = time.Hour
	// maxSignatures limits the directories that one request can have fetched.
	maxSignatures = 8
)

// RequestOptions are those of package analyzer, which describes them.
type RequestOptions struct {
	ArrivedAt                 time.Time
	Host, Directory, SignedBy string
}

// Request checks the Web Bot Auth signatures in a request's headers.
func (v *Verifier) Request(ctx context.Context, headers io.Reader, options RequestOptions) (*report.Visitor, error) {
	text, err := readAll(headers)
	if err != nil {
		return nil, err
	}
	req, err := parseRequest(string(text))
	if err != nil {
		return nil, err
	}
	req.Host = cmp.Or(options.Host, req.Host)
	signatures, problems := signer.ReadSignatures(req)
	if len(signatures) > maxSignatures {
		return &report.Visitor{Proof: v.proof(report.Undecided,
			message.New("verify.many-signatures", "the request has more than {n} signatures").Int("n", maxSignatures))}, nil
	}
	var visitors []*report.Visitor
	for _, s := range signatures {
		visitors = append(visitors, v.signedVisitor(ctx, req, s, options))
	}
	for _, problem := range problems {
		visitors = append(visitors, &report.Visitor{Proof: v.proof(report.Undecided, signerProblem(problem))})
	}
	return v.bestOf(visitors), nil
}

// bestOf lets each signature stand by itself: one that is real is no less so for another that someone has added.
func (v *Verifier) bestOf(visitors []*report.Visitor) *report.Visitor {
	bestFirst := []report.Authenticity{report.Genuine, report.Undecided, report.Impostor}
	best := slices.MinFunc(visitors, func(a, b *report.Visitor) int {
		return slices.Index(bestFirst, a.Answer) - slices.Index(bestFirst, b.Answer)
	})
	for _, other := range visitors {
		if other != best {
			best.Caveats = append(best.Caveats, v.Say(v.otherSignature(other)))
		}
	}
	return best
}

func (v *Verifier) otherSignature(other *report.Visitor) message.Message {
	note := message.New("verify.other-unknown", "the answer for another of its signatures, as {signer}, is unknown: {evidence}")
	switch other.Answer {
	case report.Genuine:
		note = message.New("verify.other-verified", "the answer for another of its signatures, as {signer}, is verified: {evidence}")
	case report.Impostor:
		note = message.New("verify.other-impostor", "the answer for another of its signatures, as {signer}, is impostor: {evidence}")
	}
	signer := message.New("verify.unnamed-signer", "an unnamed signer")
	if other.Claim != "" {
		signer = v.Said(other.Claim)
	}
	return note.Part("signer", signer).Part("evidence", v.Said(other.Evidence[0]))
}

func (v *Verifier) signedVisitor(ctx context.Context, req *http.Request, s *signer.Signature, options RequestOptions) *report.Visitor {
	holder := message.New("verify.key-holder", "the holder of key {key}").Text("key", s.KeyID)
	visitor := &report.Visitor{Claim: v.Say(holder), Signature: &report.VisitorSignature{
		Directory: options.Directory, KeyID: s.KeyID, Host: req.Host, Covers: s.Covers, Created: s.Created, Expires: s.Expires,
		Expired: cmp.Or(options.ArrivedAt, time.Now()).After(s.Expires),
	}}
	if s.Directory != nil {
		visitor.Claim, visitor.Signature.Directory = ownerOf(s.Directory), cmp.Or(options.Directory, s.Directory.String())
		expected := strings.TrimSuffix(strings.TrimPrefix(options.SignedBy, "https://"), "/")
		if expected != "" && !strings.EqualFold(expected, visitor.Claim) {
			visitor.Proof = v.proof(report.Impostor,
				message.New("verify.other-signer", "the request names {signer} as its signer").Text("signer", visitor.Claim))
			visitor.Claim = expected
			return visitor
		}
	}
	visitor.Proof = v.checkSignature(ctx, s, visitor.Signature, options.ArrivedAt)
	named := claimedBy(req.UserAgent())
	if visitor.Answer == report.Genuine && named != nil && options.SignedBy == "" && !named.mayBeSignedBy(visitor.Claim) {
		visitor.Proof = v.proof(report.Undecided, message.New("verify.unknown-signer",
			"the signature is real, but anyone can sign under a domain of their own, and {signer} is not known to be that of {crawler}, "+
				"which the user agent names; if it is, say so with --signed-by").Part("signer", v.Said(visitor.Claim)).Text("crawler", named.Token))
		visitor.Claim = named.Token
	}
	if visitor.Answer == report.Genuine && options.Directory != "" {
		visitor.Caveats = []string{v.Say(message.New("verify.own-directory",
			"the keys are those of --directory, so this holds only if they are the signer's"))}
	}
	return visitor
}

// ownerOf keeps any path but the well-known one, since a host may let its users publish files. The query is no part of an identity.
func ownerOf(directory *url.URL) string {
	return strings.ToLower(directory.Host) + strings.TrimSuffix(directory.EscapedPath(), signer.DirectoryPath)
}

func (v *Verifier) checkSignature(
	ctx context.Context, s *signer.Signature, about *report.VisitorSignature, arrived time.Time,
) report.Proof {
	if about.Directory == "" {
		return v.proof(report.Undecided, message.New("verify.no-directory",
			"the request has no Signature-Agent to say where its key is published; --directory can name the place"))
	}
	if about.Host == "" {
		return v.proof(report.Undecided,
			message.New("verify.no-host", "the signature covers the host, which these headers lack; --host can name it"))
	}
	// A redirect would let another host vouch for this one.
	keys, err := read(ctx, v.client, about.Directory, 0)
	if err != nil {
		return v.proof(report.Undecided, message.New("verify.directory-unread", "the key directory {source} could not be read: {problem}").
			Text("source", about.Directory).Part("problem", message.OfError(err)))
	}
	switch err := s.Verify(keys); {
	case errors.Is(err, signer.ErrMismatch):
		return v.proof(report.Impostor, message.New("verify.mismatch", "the signature does not match: it is forged, or was made for "+
			"another request. If a proxy of yours changed the host to {host}, name the public one with --host").Text("host", about.Host))
	case errors.Is(err, signer.ErrUnlistedKey) && time.Since(s.Created) < keyMemory:
		return v.proof(report.Impostor, signerProblem(err))
	case errors.Is(err, signer.ErrUnlistedKey):
		return v.proof(report.Undecided, message.New("verify.key-gone",
			"the key directory does not list the key today; it may have been retired since, or never have been there"))
	case err != nil:
		return v.proof(report.Undecided, signerProblem(err))
	case arrived.IsZero() && about.Expired:
		return v.proof(report.Undecided, message.New("verify.expired", "the signature matches a key in the directory, but has "+
			"expired, so this may be a copy of a real request; --at with the time in your log settles that"))
	case arrived.IsZero():
	case arrived.After(s.Expires.Add(clockSlack)):
		return v.proof(report.Impostor, message.New("verify.replayed", "the signature is real, but the request arrived {n|# minute|# "+
			"minutes} after it expired: someone sent a copy").Int("n", int(arrived.Sub(s.Expires).Minutes())))
	case arrived.Before(s.Created.Add(-clockSlack)):
		return v.proof(report.Undecided,
			message.New("verify.too-early",
				"the signature is real, but was made after the request is said to have arrived; check the time and its zone"))
	default:
		return v.proof(report.Genuine,
			message.New("verify.matches-in-time", "the signature matches a key in the directory, and was valid when the request arrived"))
	}
	return v.proof(report.Genuine, message.New("verify.matches", "the signature matches a key in the directory"))
}
