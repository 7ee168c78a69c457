package signer

import (
	"bytes"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/yaronf/httpsign"
)

// Where a bot publishes its keys, and as what.
const (
	DirectoryPath = "/.well-known/http-message-signatures-directory"
	directoryType = "application/http-message-signatures-directory+json"

	directoryTag = "http-message-signatures-directory"
)

type publicJWK struct {
	Kty string `json:"kty"`
	Crv string `json:"crv"`
	Kid string `json:"kid"`
	X   string `json:"x"`
	Use string `json:"use"`
	Alg string `json:"alg"`
}

type directory struct {
	Keys []publicJWK `json:"keys"`
}

func directoryFields() httpsign.Fields {
	return *httpsign.NewFields().AddRequestComponent("@authority").AddHeader("content-digest")
}

// Directory returns the key directory as it is served from origin: the public keys, and headers with one
// signature by each key. The signatures must outlast the hour for which the response may be cached.
func Directory(origin *url.URL, lifetime time.Duration, keys ...*Key) (http.Header, []byte, error) {
	var published directory
	for _, key := range keys {
		published.Keys = append(published.Keys, publicJWK{"OKP", "Ed25519", key.id, key.x(), "sig", "EdDSA"})
	}
	body, err := json.Marshal(published)
	if err != nil {
		return nil, nil, err
	}
	request, err := standInFor(http.MethodGet, origin)
	if err != nil {
		return nil, nil, err
	}
	digest, err := httpsign.GenerateContentDigestHeader(new(io.NopCloser(bytes.NewReader(body))), []string{httpsign.DigestSha256})
	if err != nil {
		return nil, nil, err
	}
	header := http.Header{"Content-Type": {directoryType}, "Content-Digest": {digest}, "Cache-Control": {"public, max-age=3600, no-transform"}}
	inputs, signatures := make([]string, len(keys)), make([]string, len(keys))
	for i, key := range keys {
		config := httpsign.NewSignConfig().SetExpiresAfter(int64(lifetime.Seconds())).SetTag(directoryTag).SetKeyID(key.id)
		signer, err := httpsign.NewEd25519Signer(key.private, config, directoryFields())
		if err != nil {
			return nil, nil, err
		}
		response := &http.Response{StatusCode: http.StatusOK, Header: header}
		inputs[i], signatures[i], err = httpsign.SignResponse(fmt.Sprint("binding", i), *signer, response, request)
		if err != nil {
			return nil, nil, err
		}
	}
	// One line each, since some verifiers read only the first.
	header.Set("Signature-Input", strings.Join(inputs, ", "))
	header.Set("Signature", strings.Join(signatures, ", "))
	return header, body, nil
}

// CheckDirectory reports what would keep a verifier from trusting the key, given what origin serves as its directory.
func CheckDirectory(origin *url.URL, header http.Header, body []byte, key *Key) error {
	if got := header.Get("Content-Type"); got != directoryType {
		return fmt.Errorf("its Content-Type is %q, and must be %s", got, directoryType)
	}
	var published directory
	if err := json.Unmarshal(body, &published); err != nil {
		return fmt.Errorf("it is not JSON: %w", err)
	}
	if !slices.ContainsFunc(published.Keys, func(jwk publicJWK) bool { return jwk.X == key.x() }) {
		return fmt.Errorf("it does not list the key %s", key.id)
	}
	err := httpsign.ValidateContentDigestHeader(header.Values("Content-Digest"),
		new(io.NopCloser(bytes.NewReader(body))), []string{httpsign.DigestSha256})
	if err != nil {
		return fmt.Errorf("its Content-Digest is missing or wrong: %w", err)
	}
	request, err := standInFor(http.MethodGet, origin)
	if err != nil {
		return err
	}
	config := httpsign.NewVerifyConfig().SetKeyID(key.id).SetAllowedTags([]string{directoryTag}).SetVerifyCreated(false)
	verifier, err := httpsign.NewEd25519Verifier(key.private.Public().(ed25519.PublicKey), config, directoryFields())
	if err != nil {
		return err
	}
	response := &http.Response{StatusCode: http.StatusOK, Header: header}
	labels, _ := httpsign.ResponseSignatureNames(response, false)
	if !slices.ContainsFunc(labels, func(label string) bool { return httpsign.VerifyResponse(label, *verifier, response, request) == nil }) {
		return errors.New("it has no signature by the key that is unexpired and made for this host")
	}
	return nil
}
