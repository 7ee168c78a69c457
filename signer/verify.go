package signer

import (
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/dunglas/httpsfv"
	"github.com/yaronf/httpsign"
)

// The errors of [Signature.Verify] that speak against a request. Any other means that it could not be checked.
var (
	ErrUnlistedKey = errors.New("the key directory does not list the key")
	ErrMismatch    = errors.New("the signature does not match the request")
)

// A Signature is a request's Web Bot Auth signature. Its fields are only claims until Verify has passed.
type Signature struct {
	// Directory is the URL of the keys, from Signature-Agent. It is nil if the request names none.
	Directory        *url.URL
	KeyID            string
	Created, Expires time.Time
	// Covers names the signed parts of the request.
	Covers []string

	label   string
	request *http.Request
}

// ReadSignature returns the first usable signature of [ReadSignatures], or else the first problem.
func ReadSignature(req *http.Request) (*Signature, error) {
	signatures, problems := ReadSignatures(req)
	if len(signatures) == 0 {
		return nil, problems[0]
	}
	return signatures[0], nil
}

// ReadSignatures finds the signatures that are tagged web-bot-auth, with a problem for each that cannot be used, or one if there
// is none. It reads both forms of Signature-Agent. A request whose method and URL were not kept may leave them empty.
func ReadSignatures(req *http.Request) (signatures []*Signature, problems []error) {
	if req.Header.Get("Signature-Input") == "" || req.Header.Get("Signature") == "" {
		return nil, []error{errors.New("the request is not signed: it needs both Signature and Signature-Input")}
	}
	inputs, err := httpsfv.UnmarshalDictionary(req.Header.Values("Signature-Input"))
	if err != nil {
		return nil, []error{fmt.Errorf("its Signature-Input is malformed or cut short (%w)", err)}
	}
	for _, name := range inputs.Names() {
		member, _ := inputs.Get(name)
		input, ok := member.(httpsfv.InnerList)
		if !ok || parameter[string](input.Params, "tag") != "web-bot-auth" {
			continue
		}
		if s, err := readInput(req, name, input); err != nil {
			problems = append(problems, err)
		} else {
			signatures = append(signatures, s)
		}
	}
	if signatures == nil && problems == nil {
		return nil, []error{errors.New(`the request has no signature with tag="web-bot-auth"`)}
	}
	return signatures, problems
}

func parameter[T any](params *httpsfv.Params, name string) T {
	value, _ := params.Get(name)
	typed, _ := value.(T)
	return typed
}

func readInput(req *http.Request, label string, input httpsfv.InnerList) (_ *Signature, err error) {
	created, expires := parameter[int64](input.Params, "created"), parameter[int64](input.Params, "expires")
	s := &Signature{
		KeyID: parameter[string](input.Params, "keyid"), Created: time.Unix(created, 0).UTC(),
		Expires: time.Unix(expires, 0).UTC(), label: label, request: req,
	}
	if s.KeyID == "" || created <= 0 || expires < created || s.Expires.Year() > 9999 {
		return nil, errors.New("the signature lacks a usable keyid, created or expires")
	}
	if alg := parameter[string](input.Params, "alg"); alg != "" && alg != "ed25519" {
		return nil, fmt.Errorf("the signature uses %s, and only ed25519 can be checked", alg)
	}
	var agentKeys []string
	for _, item := range input.Items {
		name, _ := item.Value.(string)
		s.Covers = append(s.Covers, name)
		if name == "signature-agent" {
			agentKeys = append(agentKeys, parameter[string](item.Params, "key"))
		}
	}
	if !s.covers("@authority", "@target-uri") {
		return nil, errors.New("the signature does not cover the host, so it could have been copied from any site")
	}
	if agent := req.Header.Values("Signature-Agent"); len(agent) > 0 {
		if !s.covers("signature-agent") {
			return nil, errors.New("the signature does not cover Signature-Agent, so anyone could have written that")
		}
		s.Directory, err = directoryOf(agent, label, agentKeys)
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Signature) covers(anyOf ...string) bool {
	return slices.ContainsFunc(s.Covers, func(name string) bool { return slices.Contains(anyOf, name) })
}

// ownAgent returns the member of Signature-Agent that has the signature's label, or else the only one that the signature covers,
// since a proxy may relabel a signature. An empty key among the covered stands for the whole header.
func ownAgent(agent []string, label string, covered []string) (httpsfv.Item, error) {
	item, itemErr := httpsfv.UnmarshalItem(agent)
	members, err := httpsfv.UnmarshalDictionary(agent)
	if itemErr == nil || err != nil {
		return item, itemErr
	}
	candidates := slices.DeleteFunc(slices.Clone(members.Names()), func(name string) bool {
		return !slices.Contains(covered, name) && !slices.Contains(covered, "")
	})
	if !slices.Contains(candidates, label) {
		if len(candidates) != 1 {
			return item, fmt.Errorf("%s covers %d of its members, and none with that label", label, len(candidates))
		}
		label = candidates[0]
	}
	member, _ := members.Get(label)
	item, _ = member.(httpsfv.Item)
	return item, nil
}

// directoryOf serves both drafts: an origin gets the well-known path, and a longer URL is the directory's own.
func directoryOf(agent []string, label string, covered []string) (*url.URL, error) {
	item, err := ownAgent(agent, label, covered)
	if err != nil {
		return nil, fmt.Errorf("its Signature-Agent names no signer: %w", err)
	}
	if item.Params != nil && len(item.Params.Names()) > 0 {
		return nil, errors.New("its Signature-Agent has parameters, which may give the address another meaning, and so must be ignored")
	}
	address, _ := item.Value.(string)
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "https" || u.Hostname() == "" || u.User != nil {
		return nil, fmt.Errorf(`its Signature-Agent is neither "https://…" nor %s="https://…"`, label)
	}
	if u.Path == "" || u.Path == "/" {
		u.Path = DirectoryPath
	}
	return u, nil
}

// Verify checks the signature against the body of its key directory. It does not look at the clock:
// the caller compares Created and Expires with the time at which the request arrived.
func (s *Signature) Verify(directory []byte) error {
	key, err := s.keyIn(directory)
	if err != nil {
		return err
	}
	req, err := s.standIn()
	if err != nil {
		return err
	}
	// A server behind a proxy does not learn the scheme, so either will do.
	for _, req.URL.Scheme = range []string{"https", "http"} {
		config := httpsign.NewVerifyConfig().SetVerifyCreated(false).SetRejectExpired(false)
		verifier, err := httpsign.NewEd25519Verifier(key, config, *httpsign.NewFields())
		if err != nil {
			return err
		}
		err = httpsign.VerifyRequest(s.label, *verifier, req)
		if err == nil {
			return nil
		}
		// httpsign exports no error for a wrong signature.
		if !strings.Contains(err.Error(), "signature verification failed") {
			return fmt.Errorf("what was signed cannot be rebuilt from these headers: %w", err)
		}
	}
	return ErrMismatch
}

func (s *Signature) standIn() (*http.Request, error) {
	if s.request.Host == "" {
		return nil, errors.New("the signature covers the host, and the request has no Host")
	}
	req, err := standInFor(http.MethodGet, &url.URL{Scheme: "https", Host: s.request.Host})
	if err != nil {
		return nil, err
	}
	req.Header = s.request.Header.Clone()
	req.Header.Set("Host", s.request.Host)
	needsQuery := s.covers("@query", "@query-param", "@target-uri", "@request-target")
	if !needsQuery && !s.covers("@method", "@path") {
		return req, nil
	}
	if s.request.Method == "" || s.request.URL == nil {
		return nil, errors.New("the signature covers the method or the path, so the request's first line is needed too")
	}
	req.Method, req.URL.Path, req.URL.RawPath = s.request.Method, s.request.URL.Path, s.request.URL.RawPath
	if needsQuery {
		req.URL.RawQuery = s.request.URL.RawQuery
	}
	return req, nil
}

func (s *Signature) keyIn(body []byte) (ed25519.PublicKey, error) {
	var published struct {
		Keys []struct {
			publicJWK
			Exp float64
		}
	}
	if err := json.Unmarshal(body, &published); err != nil || len(published.Keys) == 0 {
		return nil, errors.New("the key directory is not a JSON list of keys")
	}
	for _, jwk := range published.Keys {
		id := thumbprint(jwk.X)
		// The drafts ask for the thumbprint, but a key is no less the directory's under another kid.
		if s.KeyID != id && s.KeyID != jwk.Kid {
			continue
		}
		key, err := base64url.DecodeString(jwk.X)
		switch {
		case jwk.Crv != "Ed25519" || err != nil || len(key) != ed25519.PublicKeySize:
			return nil, errors.New("the key is not an Ed25519 key, and only those can be checked")
		case id == publishedKeyID:
			return nil, errors.New("the key is the example of RFC 9421, with which anyone can sign")
		case jwk.Exp > 0 && float64(s.Created.Unix()) > jwk.Exp:
			return nil, errors.New("the key had expired when the request was signed")
		}
		return key, nil
	}
	// A key of another type has another thumbprint, and may be the one.
	for _, jwk := range published.Keys {
		if jwk.Crv != "Ed25519" && jwk.Kid == "" {
			return nil, errors.New("the key is not among the directory's Ed25519 keys, and only those can be checked")
		}
	}
	return nil, ErrUnlistedKey
}
