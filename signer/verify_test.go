package signer

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/yaronf/httpsign"
)

func signedBy(t *testing.T, key *Key, agent string, form Form) *http.Request {
	t.Helper()
	req := &http.Request{Method: http.MethodGet, URL: &url.URL{Scheme: "https", Host: "site.test", Path: "/", RawQuery: "a=1;2"}}
	if err := (&Transport{Key: key, Agent: agent, Form: form}).sign(req, "nonce"); err != nil {
		t.Fatal(err)
	}
	return req
}

func verifyWith(req *http.Request, keys ...*Key) error {
	s, err := ReadSignature(req)
	if err != nil {
		return err
	}
	_, body, _ := Directory(agentOrigin, time.Hour, keys...)
	return s.Verify(body)
}

func TestBothFormsOfSignatureAgentAreVerified(t *testing.T) {
	key := GenerateKey()
	for _, form := range []Form{StringForm, DictionaryForm} {
		for _, agent := range []string{"https://bot.test", "https://bot.test" + DirectoryPath} {
			req := signedBy(t, key, agent, form)
			req.Host = "SITE.test:443"
			if err := verifyWith(req, GenerateKey(), key); err != nil {
				t.Fatalf("%s, %s: %v", form, agent, err)
			}
			if s, _ := ReadSignature(req); s.Directory.String() != "https://bot.test"+DirectoryPath {
				t.Errorf("%s, %s: the directory is %s", form, agent, s.Directory)
			}
		}
	}
}

func TestOnlyAWrongSignatureOrKeySpeaksAgainstARequest(t *testing.T) {
	key := GenerateKey()
	replace := func(name, old, with string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set(name, strings.Replace(r.Header.Get(name), old, with, 1)) }
	}
	for _, test := range []struct {
		change func(*http.Request)
		want   string
	}{
		{func(r *http.Request) { r.Host = "other.test" }, ErrMismatch.Error()},
		{replace("Signature-Agent", "bot.test", "other.test"), ErrMismatch.Error()},
		{replace("Signature-Input", "expires=", "expires=1"), ErrMismatch.Error()},
		{replace("Signature-Input", key.id, "other"), ErrUnlistedKey.Error()},
		{replace("Signature-Agent", "https", "http"), "neither"},
		{replace("Signature-Input", `"@authority" `, ""), "does not cover the host"},
		{replace("Signature-Input", ` "signature-agent"`, ""), "does not cover Signature-Agent"},
		{replace("Signature-Input", `"@authority"`, `"@authority" "accept"`), "cannot be rebuilt"},
		{replace("Signature-Input", "ed25519", "rsa-pss-sha512"), "only ed25519"},
		{replace("Signature-Input", "web-bot-auth", "other"), "no signature with tag"},
		{replace("Signature-Input", ")", ""), "malformed"},
		{func(r *http.Request) { r.Header.Del("Signature") }, "not signed"},
	} {
		req := signedBy(t, key, "https://bot.test", StringForm)
		test.change(req)
		if err := verifyWith(req, key); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("error = %v, want %q", err, test.want)
		}
	}
	if err := verifyWith(signedBy(t, exampleKey(t), "https://bot.test", StringForm), exampleKey(t)); err == nil {
		t.Error("the example key was trusted")
	}
}

func TestASignatureMayCoverTheRequestLine(t *testing.T) {
	key := GenerateKey()
	req := &http.Request{Method: http.MethodPost, Host: "site.test", URL: &url.URL{Scheme: "http", Host: "site.test", Path: "/a b", RawQuery: "q=1"}, Header: http.Header{}}
	config := httpsign.NewSignConfig().SetExpiresAfter(60).SetTag("web-bot-auth").SetKeyID(key.id)
	signer, _ := httpsign.NewEd25519Signer(key.private, config, httpsign.Headers("@method", "@target-uri"))
	input, signature, _ := httpsign.SignRequest("other", *signer, req)
	req.Header = http.Header{"Signature-Input": {input}, "Signature": {signature}}
	if err := verifyWith(req, key); err != nil {
		t.Error(err)
	}
	req.Method, req.URL = "", nil
	if err := verifyWith(req, key); err == nil || errors.Is(err, ErrMismatch) {
		t.Errorf("without the first line: %v", err)
	}
}

func TestASignatureIsAttributedToItsOwnAgent(t *testing.T) {
	const both, unusable = `own="https://own.test", other="https://other.test"`, ""
	for _, test := range []struct{ label, covered, agent, want string }{
		{"own", `"signature-agent";key="own" "signature-agent";key="other"`, both, "own.test"},
		{"own", `"signature-agent"`, both, "own.test"},
		{"relabelled", `"signature-agent";key="own"`, both, "own.test"},
		{"other", `"signature-agent";key="own"`, both, "own.test"},
		{"relabelled", `"signature-agent"`, `own="https://own.test"`, "own.test"},
		{"relabelled", `"signature-agent";key="own" "signature-agent";key="other"`, both, unusable},
		{"own", `"signature-agent";key="own"`, `own="https://own.test";type=card`, unusable},
		{"own", `"signature-agent"`, `"https://own.test";type=card`, unusable},
	} {
		s, err := ReadSignature(&http.Request{Header: http.Header{
			"Signature": {test.label + "=:AA==:"}, "Signature-Agent": {test.agent},
			"Signature-Input": {test.label + `=("@authority" ` + test.covered + `);created=1;expires=2;keyid="k";tag="web-bot-auth"`},
		}})
		got := unusable
		if err == nil {
			got = s.Directory.Host
		}
		if got != test.want {
			t.Errorf("%+v: got %q, %v", test, got, err)
		}
	}
}
