package identity

import (
	"net/url"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
)

// profilePaths has for each network the paths of a profile, in which * is the handle. A post has a longer path.
var profilePaths = map[string][]string{
	"bsky.app":      {"profile/*"},
	"facebook.com":  {"*", "pages/*/*", "people/*/*"},
	"github.com":    {"*"},
	"instagram.com": {"*"},
	"linkedin.com":  {"company/*", "school/*", "in/*"},
	"ok.ru":         {"*", "group/*"},
	"pinterest.com": {"*"},
	"t.me":          {"*"},
	"threads.com":   {"*"},
	"tiktok.com":    {"*"},
	"vk.com":        {"*"},
	"x.com":         {"*"},
	"xing.com":      {"pages/*", "companies/*"},
	"youtube.com":   {"*", "c/*", "channel/*", "user/*"},
}

var (
	formerHosts = map[string]string{"twitter.com": "x.com", "fb.com": "facebook.com", "telegram.me": "t.me", "threads.net": "threads.com"}
	// notHandles are the networks' own pages, and the accounts that themes link to until their user fills in one.
	notHandles = strings.Fields(`share sharer intent home login signup search watch playlist embed results feed explore hashtag dialog
		privacy policy policies legal terms tos help about settings tr username yourpage
		facebook twitter instagram youtube pinterest wordpress wordpresscom wordpressdotcom shopify wix squarespace envato`)
)

type profile struct {
	network, handle, address string
}

func (d *document) profiles() (facts []Fact) {
	for _, f := range d.stated("sameAs") {
		if p, found := readProfile(f.Value); found {
			facts = append(facts, d.fact(p.address, f.Evidence))
		}
	}
	type link struct {
		profile
		href string
	}
	var links []link
	// A network with several handles in the frame is a list of people or partners.
	handles := map[string]map[string]bool{}
	for _, a := range d.anchors {
		p, found := readProfile(a.href)
		inPlace := !a.withStranger && (a.inFrame || d.Topic == topic.Contact || d.Topic == topic.Notice)
		if !found || !inPlace && !d.resemblesSite(p.handle) {
			continue
		}
		if handles[p.network] == nil {
			handles[p.network] = map[string]bool{}
		}
		handles[p.network][strings.ToLower(p.handle)] = true
		links = append(links, link{p, a.href})
	}
	for _, l := range links {
		if len(handles[l.network]) == 1 || d.resemblesSite(l.handle) {
			facts = append(facts, d.fact(l.address, l.href))
		}
	}
	return facts
}

// readProfile gives a profile one address, however the link writes it.
func readProfile(href string) (p profile, found bool) {
	if !strings.Contains(head(href, len("https://")), "//") {
		return p, false
	}
	u, err := url.Parse(href)
	if err != nil {
		return p, false
	}
	host := strings.ToLower(u.Hostname())
	// Other subdomains than these are a network's help pages and tools.
	label, rest, _ := strings.Cut(host, ".")
	isLocale := len(label) <= 2 || len(label) == 5 && label[2] == '-'
	if strings.Contains(rest, ".") && (label == "www" || isLocale) {
		host = rest
	}
	if current, renamed := formerHosts[host]; renamed {
		host = current
	}
	path := strings.Trim(u.Path, "/")
	if id := u.Query().Get("id"); host == "facebook.com" && path == "profile.php" && id != "" {
		return profile{host, id, "https://facebook.com/profile.php?id=" + url.QueryEscape(id)}, true
	}
	for _, shape := range profilePaths[host] {
		folder, _, _ := strings.Cut(shape, "*")
		rest, inFolder := strings.CutPrefix(path, folder)
		handle, _, _ := strings.Cut(strings.TrimPrefix(rest, "@"), "/")
		if inFolder && strings.Count(path, "/") == strings.Count(shape, "/") && isHandle(handle) {
			if host == "x.com" {
				path = handle
			}
			return profile{host, handle, (&url.URL{Scheme: "https", Host: host, Path: "/" + path}).String()}, true
		}
	}
	return p, false
}

func isHandle(name string) bool {
	// VK's posts have a short path too: wall-1_2.
	isPost := strings.HasPrefix(name, "wall-") || strings.HasPrefix(name, "video-") || strings.HasPrefix(name, "photo-")
	return !isBlank(name) && !isPost && !strings.HasSuffix(name, ".php") && !strings.ContainsAny(name,
		" {}:") && !slices.Contains(notHandles, strings.ToLower(name))
}
