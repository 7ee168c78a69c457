package main

import (
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/unscripted-project/unscripted/fixtures"
	"github.com/unscripted-project/unscripted/signer"
)

func TestVerifyAnAddressAndALog(t *testing.T) {
	dns := fixtures.ServeDNS(t, map[string]string{"198.51.100.1": "a.googlebot.com", "a.googlebot.com": "198.51.100.1", "198.51.100.5": fixtures.DNSFails})
	ranges := writeFile(t, "ranges.txt", "192.0.2.0/24\n")
	verify := func(args ...string) ran {
		return unscripted(t, append([]string{"verify", args[0], "--dns", dns.Addr.String(), "--ranges", "Googlebot=" + ranges}, args[1:]...)...)
	}
	verify("address", "198.51.100.1", "Googlebot").want(t, 0, "Verified: this is Googlebot")
	verify("address", "198.51.100.2", "Googlebot").want(t, exitGateFailed, "Impostor")
	verify("address", "198.51.100.5", "Googlebot").want(t, exitNotAnalyzed, "Unknown")
	verify("address", "198.51.100.1", "Nobot").want(t, exitUsage, "these are known: Googlebot")
	verify("address", "site.test", "Googlebot").want(t, exitUsage, "not an IP address")

	const line = ` - - [01/Dec/2026:10:00:00 +0100] "GET /shop HTTP/1.1" 403 5 "-" "Googlebot/2.1"` + "\n"
	log := writeFile(t, "access.log", "198.51.100.1"+line+"198.51.100.2"+line)
	verify("log", log, log).want(t, 0, "The real Googlebot was answered 403 on 2 of its 2 visits", "2 real, 2 impostor, 0 unknown")
	verify("log", log, "--fail-on", "critical").want(t, exitGateFailed)
	verify("log", writeFile(t, "proxied.log", "10.0.0.1"+line)).want(t, exitNotAnalyzed, "A proxy's address")
	mixed := writeFile(t, "mixed.log", "10.0.0.1"+line+"198.51.100.1"+strings.Replace(line, "403", "200", 1))
	verify("log", mixed, "--fail-on", "critical").want(t, exitNotAnalyzed, "may be the real crawler's")
	verify("log", ranges).want(t, exitUsage, "no line is in the combined log format")

	saved := writeFile(t, "saved.json", verify("log", log, "--format", "json").stdout)
	for _, format := range []string{"markdown", "html", "csv"} {
		unscripted(t, "report", saved, "--format", format).want(t, 0, "403 ×1")
	}
}

// capturedRequest returns the headers of a signed request as a server receives them.
func capturedRequest(t *testing.T, transport *signer.Transport) string {
	t.Helper()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "GET / HTTP/1.1\r\nHost: %s\r\n", r.Host)
		_ = r.Header.Write(w)
	}))
	defer site.Close()
	resp, err := (&http.Client{Transport: transport}).Get(site.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	var dump strings.Builder
	if _, err := io.Copy(&dump, resp.Body); err != nil {
		t.Fatal(err)
	}
	return dump.String()
}

func TestVerifyARequest(t *testing.T) {
	key := signer.GenerateKey()
	_, keys, _ := signer.Directory(&url.URL{Scheme: "https", Host: "bot.test"}, time.Hour, key)
	bot := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case signer.DirectoryPath:
			_, _ = w.Write(keys)
		case "/moved":
			http.Redirect(w, r, signer.DirectoryPath, http.StatusFound)
		case "/broken":
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	defer bot.Close()
	authority := writeFile(t, "ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: bot.Certificate().Raw})))
	verify := func(headers string, args ...string) ran {
		return unscripted(t, append([]string{"verify", "request", writeFile(t, "headers", headers), "--allow-net", "127.0.0.1", "--ca-cert", authority}, args...)...)
	}
	headers := capturedRequest(t, &signer.Transport{Key: key, Agent: bot.URL})
	for _, pasted := range []string{
		headers, capturedRequest(t, &signer.Transport{Key: key, Agent: bot.URL, Form: signer.DictionaryForm}),
		"* Connected\n> " + strings.ReplaceAll(headers, "\n", "\n> "), strings.Replace(headers, "Host:", ":authority:", 1),
		strings.Replace(headers, `"@authority" `, "\"@authority\"\r\n\t", 1), headers + "\r\nthe body",
	} {
		verify(pasted).want(t, 0, "Verified: signed by "+bot.Listener.Addr().String())
	}
	verify(strings.Replace(headers, "Go-http-client", "GPTBot", 1)).want(t, exitNotAnalyzed, "is not known to be that of GPTBot")
	verify(headers, "--at", "now", "--signed-by", bot.URL).want(t, 0, "was valid when the request arrived")
	verify(headers, "--at", time.Now().Add(time.Hour).Format(time.RFC3339)).want(t, exitGateFailed, "a copy")
	verify(headers, "--at", "2026-12-01 10:00").want(t, exitUsage, "with its zone")
	verify(headers, "--host", "other.test").want(t, exitGateFailed, "does not match")
	verify(headers, "--signed-by", "other.test").want(t, exitGateFailed, "this is not other.test")
	verify(capturedRequest(t, &signer.Transport{Key: signer.GenerateKey(), Agent: bot.URL})).want(t, exitGateFailed, "does not list")
	verify(regexp.MustCompile(`created=\d+;expires=\d+(.*)keyid="`).ReplaceAllString(headers, `created=1;expires=2${1}keyid="old`)).want(t, exitNotAnalyzed, "retired")
	for path, why := range map[string]string{"/moved": "302", "/broken": "502", "/empty": "not a JSON list"} {
		verify(headers, "--directory", bot.URL+path).want(t, exitNotAnalyzed, why)
	}
	verify("Host: site.test").want(t, exitNotAnalyzed, "not signed")
	verify("").want(t, exitUsage, "no line is a header")
	// The visitor chooses the directory's address, so it passes the guard.
	unscripted(t, "verify", "request", writeFile(t, "headers", headers)).want(t, exitNotAnalyzed, "--allow-net")
}
