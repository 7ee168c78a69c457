package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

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
		return &report.Visitor{Proof: proof(report.Undecided, "the request has more than %d signatures", maxSignatures)}, nil
	}
	var visitors []*report.Visitor
	for _, s := range signatures {
		visitors = append(visitors, v.signedVisitor(ctx, req, s, options))
	}
	for _, problem := range problems {
		visitors = append(visitors, &report.Visitor{Proof: proof(report.Undecided, "%v", problem)})
	}
	return bestOf(visitors), nil
}

// bestOf lets each signature stand by itself: one that is real is no less so for another that someone has added.
func bestOf(visitors []*report.Visitor) *report.Visitor {
	bestFirst := []report.Authenticity{report.Genuine, report.Undecided, report.Impostor}
	best := slices.MinFunc(visitors, func(a, b *report.Visitor) int {
		return slices.Index(bestFirst, a.Answer) - slices.Index(bestFirst, b.Answer)
	})
	for _, other := range visitors {
		if other != best {
			best.Caveats = append(best.Caveats, fmt.Sprintf("the answer for another of its signatures, as %s, is %s: %s",
				cmp.Or(other.Claim, "an unnamed signer"), other.Answer, strings.Join(other.Evidence, "; ")))
		}
	}
	return best
}

func (v *Verifier) signedVisitor(ctx context.Context, req *http.Request, s *signer.Signature, options RequestOptions) *report.Visitor {
	visitor := &report.Visitor{Claim: "the holder of key " + s.KeyID, Signature: &report.VisitorSignature{
		Directory: options.Directory, KeyID: s.KeyID, Host: req.Host, Covers: s.Covers, Created: s.Created, Expires: s.Expires,
		Expired: cmp.Or(options.ArrivedAt, time.Now()).After(s.Expires),
	}}
	if s.Directory != nil {
		visitor.Claim, visitor.Signature.Directory = ownerOf(s.Directory), cmp.Or(options.Directory, s.Directory.String())
		expected := strings.TrimSuffix(strings.TrimPrefix(options.SignedBy, "https://"), "/")
		if expected != "" && !strings.EqualFold(expected, visitor.Claim) {
			visitor.Proof, visitor.Claim = proof(report.Impostor, "the request names %s as its signer", visitor.Claim), expected
			return visitor
		}
	}
	visitor.Proof = v.checkSignature(ctx, s, visitor.Signature, options.ArrivedAt)
	named := claimedBy(req.UserAgent())
	if visitor.Answer == report.Genuine && named != nil && options.SignedBy == "" && !named.mayBeSignedBy(visitor.Claim) {
		visitor.Proof = proof(report.Undecided, "the signature is real, but anyone can sign under a domain of their own, and %s is not known "+
			"to be that of %s, which the user agent names; if it is, say so with --signed-by", visitor.Claim, named.Token)
		visitor.Claim = named.Token
	}
	if visitor.Answer == report.Genuine && options.Directory != "" {
		visitor.Caveats = []string{"the keys are those of --directory, so this holds only if they are the signer's"}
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
		return proof(report.Undecided, "the request has no Signature-Agent to say where its key is published; --directory can name the place")
	}
	if about.Host == "" {
		return proof(report.Undecided, "the signature covers the host, which these headers lack; --host can name it")
	}
	// A redirect would let another host vouch for this one.
	keys, err := read(ctx, v.client, about.Directory, 0)
	if err != nil {
		return proof(report.Undecided, "the key directory %s could not be read: %v", about.Directory, err)
	}
	switch err := s.Verify(keys); {
	case errors.Is(err, signer.ErrMismatch):
		return proof(report.Impostor, "the signature does not match: it is forged, or was made for another request. "+
			"If a proxy of yours changed the host to %s, name the public one with --host", about.Host)
	case errors.Is(err, signer.ErrUnlistedKey) && time.Since(s.Created) < keyMemory:
		return proof(report.Impostor, "%v", err)
	case errors.Is(err, signer.ErrUnlistedKey):
		return proof(report.Undecided, "%v today; it may have been retired since, or never have been there", err)
	case err != nil:
		return proof(report.Undecided, "%v", err)
	case arrived.IsZero() && about.Expired:
		return proof(report.Undecided, "the signature matches a key in the directory, but has expired, so this may be a copy of a real request; "+
			"--at with the time in your log settles that")
	case arrived.IsZero():
	case arrived.After(s.Expires.Add(clockSlack)):
		return proof(report.Impostor, "the signature is real, but the request arrived %v after it expired: someone sent a copy",
			arrived.Sub(s.Expires).Round(time.Second))
	case arrived.Before(s.Created.Add(-clockSlack)):
		return proof(report.Undecided,
			"the signature is real, but was made after the request is said to have arrived; check the time and its zone")
	default:
		return proof(report.Genuine, "the signature matches a key in the directory, and was valid when the request arrived")
	}
	return proof(report.Genuine, "the signature matches a key in the directory")
}
