package report

// A Crawl is the report on a site as a search crawler meets it. Each of its findings stands for all the pages that share it.
type Crawl struct {
	Audit
	// Survival is over the pages that have a score.
	Survival SiteSurvival  `json:"survival"`
	Pages    []CrawledPage `json:"pages"`
	Sitemaps []Sitemap     `json:"sitemaps"`
	// Unread counts the addresses that the limit on pages left unread, and Skipped those of endless calendars and mazes.
	Unread  int `json:"unread"`
	Skipped int `json:"skipped"`
	// Device is mobile, desktop or both. It is empty if nothing was rendered.
	Device string `json:"device,omitempty"`
	// IsList reports that the pages were given, and no link or sitemap was followed.
	IsList bool `json:"is_list,omitzero"`
	// HasText reports that the pages hold their text, for questions.
	HasText bool `json:"has_text,omitzero"`
	// Moved holds the addresses that have no entry in Pages, since they redirect to one that has, or off the site.
	Moved []Move `json:"moved,omitempty"`
	// EngineNames holds each engine's name by its id.
	EngineNames map[string]string `json:"engine_names,omitempty"`
	// Remedies holds what the pages' own findings share, by the key that each of them gives.
	Remedies map[string]Remedy `json:"remedies,omitempty"`
	// Templates holds the largest, if pictures were asked for.
	Templates []Template `json:"templates,omitempty"`
}

// A Move is an address, and where it redirects to.
type Move struct {
	URL string `json:"url"`
	To  string `json:"to"`
}

// SiteSurvival sums up the scores. Both are nil if no page has one.
type SiteSurvival struct {
	Median *int `json:"median"`
	Lowest *int `json:"lowest"`
}

// A Template is the pages of one section that lose text to one cause.
type Template struct {
	// Name says how many they are, and where.
	Name  string `json:"name"`
	Pages int    `json:"pages"`
	// URL is the page that Picture shows.
	URL     string  `json:"url"`
	Picture Picture `json:"picture"`
}

// A Picture is one screen of a rendered page, with the places of its lost text.
type Picture struct {
	JPEG   []byte `json:"jpeg"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Marks  []Box  `json:"marks"`
}

// A Box is a part of a picture, in pixels.
type Box struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}
