package report

import (
	"net/url"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/address"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// ownHosts are those on which two runs found the site. An address is the same on any of them.
type ownHosts []string

func hostsOf(addresses ...string) (hosts ownHosts) {
	for _, text := range addresses {
		if u, err := url.Parse(text); err == nil && u.Host != "" {
			hosts = append(hosts, address.Host(u))
		}
	}
	return hosts
}

// key is equal for the spellings of one address. It begins with a slash on an own host, and else with the host.
func (h ownHosts) key(text string) string {
	u, err := url.Parse(text)
	if err != nil || u.Host == "" {
		return text
	}
	if u.Path == "" {
		u.Path = "/"
	}
	key := strings.TrimSuffix(address.Key(u), "?")
	if host := address.Host(u); slices.Contains(h, host) {
		return strings.TrimPrefix(key, host)
	}
	return key
}

// looseKey is also equal for /about, /about/ and /about.html, which a build folder and its host spell differently.
func (h ownHosts) looseKey(text string) string {
	if text == "" {
		return ""
	}
	path, query, _ := strings.Cut(h.key(text), "?")
	return strings.TrimSuffix(strings.TrimSuffix(path, "/"), ".html") + "/?" + query
}

func (h ownHosts) has(text string) bool { return strings.HasPrefix(h.key(text), "/") }

// within rewrites the addresses in a finding's subject or a script's error as their keys.
func (h ownHosts) within(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		words[i] = h.key(word)
	}
	return strings.Join(words, " ")
}

// warnOfAddresses says how two addresses differ.
func (d *Diff) warnOfAddresses(before, after string) {
	hosts := hostsOf(before, after)
	switch {
	case hosts.looseKey(before) != hosts.looseKey(after):
		d.warnIfDifferent(message.New("diff.urls-differ", "the URLs differ"), before, after)
	case len(hosts) == 2 && hosts[0] != hosts[1]:
		d.warn(message.New("diff.hosts-differ", "the hosts differ ({before} and {after}), so addresses are compared by path").
			Text("before", hosts[0]).Text("after", hosts[1]))
	}
}
