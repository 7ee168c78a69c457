package signer

import (
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// exampleKey returns the example key of RFC 9421, appendix B.1.4.
func exampleKey(t *testing.T) *Key {
	t.Helper()
	seed, err := base64url.DecodeString("n4Ni-HpISpVObnQMW0wOhCKROaIKqKtW_2ZYb2p9KcU")
	if err != nil {
		t.Fatal(err)
	}
	return keyFromSeed(seed)
}

func TestGoldenVectors(t *testing.T) {
	const nonce = "e8N7S2MFd/qrd6T2R3tdfAuuANngKI7LFtKYI/vowzk4lAZYadIX6wW25MwG7DCT9RUKAJ0qVkU0mEeLElW1qg=="
	const params = `;created=1735689600;expires=1735689660;nonce="` + nonce + `";alg="ed25519";tag="web-bot-auth";keyid="` + publishedKeyID + `"`
	for form, want := range map[Form]map[string]string{
		StringForm: {
			"Signature-Agent": `"https://signature-agent.test"`,
			"Signature-Input": `sig1=("@authority" "signature-agent")` + params,
			"Signature":       "sig1=:2Tmetf/Tqvh6DwGJ34laX0V9I19ZGXNUmRFzGIAz3+fLbOmZSpuJRb8E4nc9h5E8q2aAHeHg85EISAily21tBw==:",
		},
		DictionaryForm: {
			"Signature-Agent": `sig1="https://signature-agent.test"`,
			"Signature-Input": `sig1=("@authority" "signature-agent";key="sig1")` + params,
			"Signature":       "sig1=:Ml29Q1UorYEuJtIkodmMj0qpNq+Hsi+FpAxzP0xgEBsdQeiLMqpS/jPnR1mOVRWz42uxKDMLW3FTG2jm/9gpAA==:",
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(time.Unix(1735689600, 0)))
			req := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "https://example.com/css?family=Inter:wght@400;700&off=5%", nil)
			transport := Transport{Key: exampleKey(t), Agent: "https://signature-agent.test", Form: form}
			if err := transport.sign(req, nonce); err != nil {
				t.Fatal(err)
			}
			for name, value := range want {
				if got := req.Header.Get(name); got != value {
					t.Errorf("%s form, %s:\n got %s\nwant %s", form, name, got, value)
				}
			}
		})
	}
}

func TestEachHopGetsItsOwnSignature(t *testing.T) {
	key := GenerateKey()
	signatures := make(chan string, 2)
	verify := func(r *http.Request) {
		params := strings.TrimPrefix(r.Header.Get("Signature-Input"), "sig1=")
		signature, _ := base64.StdEncoding.DecodeString(strings.Trim(strings.TrimPrefix(r.Header.Get("Signature"), "sig1="), ":"))
		base := fmt.Sprintf("\"@authority\": %s\n\"@signature-params\": %s", r.Host, params)
		if !ed25519.Verify(ed25519.PublicKey(key.private[ed25519.SeedSize:]), []byte(base), signature) {
			t.Errorf("the signature for %s does not verify", r.Host)
		}
		if agent, sent := r.Header["Signature-Agent"]; sent {
			t.Errorf("Signature-Agent %q was sent without an agent", agent)
		}
		signatures <- string(signature)
	}
	second := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { verify(r) }))
	defer second.Close()
	first := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		verify(r)
		http.Redirect(w, r, second.URL, http.StatusFound)
	}))
	defer first.Close()

	req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, first.URL, nil)
	req.Header.Set("Signature-Agent", `"https://someone-else.test"`)
	resp, err := (&http.Client{Transport: &Transport{Key: key}}).Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if a, b := <-signatures, <-signatures; a == b {
		t.Error("both hops carried one signature")
	}
	if req.Header.Get("Signature") != "" {
		t.Error("the caller's request was changed")
	}
}

func TestAuthority(t *testing.T) {
	for address, want := range map[string]string{
		"http://SITE.Test:80/":         "site.test",
		"https://site.test:443/":       "site.test",
		"http://u:p@site.test/":        "site.test",
		"http://site.test:8080/":       "site.test:8080",
		"http://site.test:443/":        "site.test:443",
		"http://città.test/":           "xn--citt-3na.test",
		"http://faß.test/":             "xn--fa-hia.test",
		"http://site.test./":           "site.test.",
		"http://my_host.test/":         "my_host.test",
		"http://[0:0:0:0:0:0:0:1]:80/": "[::1]",
	} {
		u, _ := url.Parse(address)
		if got, err := authorityOf(u); got != want || err != nil {
			t.Errorf("authorityOf(%s) = %q, %v; want %q", address, got, err, want)
		}
	}
}

func TestParseKey(t *testing.T) {
	key, other := GenerateKey(), GenerateKey()
	if parsed, err := ParseKey(key.PrivateJWK()); err != nil || parsed.ID() != key.ID() {
		t.Errorf("a written key reads back as %v, %v; want %v", parsed, err, key)
	}
	for jwk, want := range map[string]string{
		"-----BEGIN PRIVATE KEY-----":                                    "not a JSON Web Key",
		`{"kty":"RSA"}`:                                                  "not an Ed25519 key",
		`{"kty":"OKP","crv":"Ed25519","x":"` + key.x() + `"}`:            "a public key",
		`{"kty":"OKP","crv":"Ed25519","d":"AAAA"}`:                       "not 32 bytes",
		strings.Replace(string(key.PrivateJWK()), key.x(), other.x(), 1): "not the public half",
		string(exampleKey(t).PrivateJWK()):                               "anyone can sign",
	} {
		if _, err := ParseKey([]byte(jwk)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ParseKey(%s) = %v; want an error with %q", jwk, err, want)
		}
	}
}
