package report

import "time"

// A Card says who stands behind a site. Its Outcome is that of the home page, and the rest is filled in whatever that is.
type Card struct {
	Audit
	// Domain is the host that was asked for, in ASCII.
	Domain string `json:"domain"`
	// Reachable reports that the site's server answered, and not with a 5xx. It may have turned our bot away.
	Reachable  bool   `json:"reachable"`
	FinalURL   string `json:"final_url,omitempty"`
	HTTPStatus int    `json:"http_status,omitzero"`

	Title       string   `json:"title"`
	Description string   `json:"description"`
	Identity    Identity `json:"identity"`
	Icon        *Icon    `json:"icon"`
	// KeptFrom, if set, is when the title, description and identity were read: this time they could not be, and are an earlier card's.
	KeptFrom time.Time `json:"kept_from,omitzero"`

	// HTTPS reports that the site can be reached over HTTPS, with a valid certificate. It is nil if that is not known.
	HTTPS       *bool        `json:"https"`
	Certificate *Certificate `json:"certificate"`

	Registration *Registration `json:"registration"`
	// Addresses are the domain's IP addresses.
	Addresses []string `json:"addresses"`
	// FirstArchived is the year of the Wayback Machine's first capture.
	FirstArchived *int     `json:"first_archived"`
	Reviews       *Reviews `json:"reviews"`

	Unknown Unknowns `json:"unknown"`
}

// Unknowns says, for each field of a card that is empty, why.
type Unknowns struct {
	// Identity is set if a page that may have held company details was not read.
	Identity      string `json:"identity,omitempty"`
	Icon          string `json:"icon,omitempty"`
	Certificate   string `json:"certificate,omitempty"`
	Registration  string `json:"registration,omitempty"`
	Addresses     string `json:"addresses,omitempty"`
	FirstArchived string `json:"first_archived,omitempty"`
	Reviews       string `json:"reviews,omitempty"`
}

// An Icon is a site's small picture. Show it only in an img element: an SVG that is served as a file can run scripts.
type Icon struct {
	// URL is where it came from, and empty if the page itself held it.
	URL string `json:"url,omitempty"`
	// FromService reports that the site gave none, and the icon service did.
	FromService bool   `json:"from_service"`
	Data        []byte `json:"data"`
}

// A Certificate is what a site presents for HTTPS.
type Certificate struct {
	Host   string `json:"host"`
	Issuer string `json:"issuer"`
	// Organization is whom it was issued to. Most certificates name none.
	Organization string    `json:"organization,omitempty"`
	Names        []string  `json:"names"`
	NotBefore    time.Time `json:"not_before"`
	NotAfter     time.Time `json:"not_after"`
	// Valid reports that it is in date, for this host, and from a trusted authority. Revocation is not checked.
	Valid   bool   `json:"valid"`
	Problem string `json:"problem,omitempty"`
}

// A Registration is what a registry says of a domain. What it withholds is empty.
type Registration struct {
	// Domain is the one that is registered: example.com for www.example.com.
	Domain string `json:"domain"`
	// Source is rdap or whois.
	Source     string `json:"source"`
	Registrar  string `json:"registrar,omitempty"`
	Registrant string `json:"registrant,omitempty"`
	// TaxpayerID is the registrant's INN, which the Russian registry gives for companies.
	TaxpayerID  string    `json:"taxpayer_id,omitempty"`
	Created     time.Time `json:"created,omitzero"`
	Expires     time.Time `json:"expires,omitzero"`
	Statuses    []string  `json:"statuses"`
	NameServers []string  `json:"name_servers"`
}

// Reviews is where people can read a site's reviews.
type Reviews struct {
	URL string `json:"url"`
	// Note says why there is only a link.
	Note string `json:"note"`
}
