// Package report holds the results of an analysis, and writes them for people and programs.
package report

import "time"

// SchemaVersion is the version of the JSON form. Fields are added without raising it.
const SchemaVersion = 1

// A Page is the report on one page.
type Page struct {
	SchemaVersion int `json:"schema_version"`
	// Version is the program's.
	Version    string    `json:"version"`
	Kind       string    `json:"kind"`
	AnalyzedAt time.Time `json:"analyzed_at"`
	DurationMS int64     `json:"duration_ms"`

	URL string `json:"url"`
	// FinalURL is where the HTTP redirects led.
	FinalURL  string     `json:"final_url"`
	Redirects []Redirect `json:"redirects"`
	// From is the file or folder that stood in for the site.
	From string `json:"from,omitempty"`
	// Recorded is set if that file is a recording.
	Recorded   *Recorded `json:"recorded,omitempty"`
	HTTPStatus int       `json:"http_status,omitzero"`
	Outcome    Outcome   `json:"outcome"`
	// Reason explains any outcome but Analyzed.
	Reason string `json:"reason,omitempty"`

	Bot      Bot       `json:"bot"`
	Render   Render    `json:"render"`
	Survival Survival  `json:"survival"`
	Engines  []Engine  `json:"engines"`
	Findings []Finding `json:"findings"`
	// Expected answers for each text that the caller asked about.
	Expected []Expectation `json:"expected"`
	// Causes sums up the lost main text by the response that carried it, largest first.
	Causes []Loss `json:"causes"`
	// Platforms names the frameworks and site builders that were recognised.
	Platforms []string `json:"platforms"`
	CDN       string   `json:"cdn,omitempty"`

	Robots Robots `json:"robots"`
	// Crawlers is what robots.txt says of the URL and those to which it redirects. It is empty if robots.txt could not be read.
	Crawlers []Crawler `json:"crawlers"`

	// Raw is nil if the page was not read, and Rendered if it was not rendered.
	Raw      *Fields `json:"raw" jsonschema:"nullable"`
	Rendered *Fields `json:"rendered" jsonschema:"nullable"`
	// ScriptedLinks are the links that only the rendered page has.
	ScriptedLinks  []Link    `json:"scripted_links"`
	StructuredData []Markup  `json:"structured_data"`
	Related        []Related `json:"related"`
	Identity       Identity  `json:"identity"`
	// NotChecked says what is left out of this report, and why.
	NotChecked []string `json:"not_checked"`

	Passages   []Passage   `json:"passages"`
	Screenshot *Screenshot `json:"screenshot,omitempty"`
	Worded
}

// Recorded says how a recording was made.
type Recorded struct {
	At time.Time `json:"at,omitzero"`
	// ByBrowser reports that a browser fetched the page, and not this bot.
	ByBrowser bool `json:"by_browser"`
}

// An Outcome says whether the page could be analyzed, and if not, why.
type Outcome string

// The outcomes.
const (
	Analyzed          Outcome = "analyzed"
	Disallowed        Outcome = "disallowed"
	RobotsUnavailable Outcome = "robots_unavailable"
	// Blocked is about our bot. It says nothing about other crawlers.
	Blocked        Outcome = "blocked"
	AddressRefused Outcome = "address_refused"
	Unreachable    Outcome = "unreachable"
	HTTPError      Outcome = "http_error"
	NotHTML        Outcome = "not_html"
)

// A Redirect is a URL that led on to the next.
type Redirect struct {
	URL    string `json:"url"`
	Status int    `json:"status"`
}

// Bot is how the site saw us.
type Bot struct {
	UserAgent string `json:"user_agent"`
	KeyID     string `json:"key_id"`
	// Verifiable reports that requests said where the public key is, so that a site could check their signatures.
	Verifiable bool `json:"verifiable"`
}

// Render says how the page fared in the browser.
type Render struct {
	Status RenderStatus `json:"status"`
	// Reason explains any status but Complete.
	Reason string `json:"reason"`
	Device string `json:"device,omitempty"`
	Clock  string `json:"clock,omitempty"`
	// URL is where the browser ended, if a script moved it away from the final URL.
	URL       string      `json:"url,omitempty"`
	NotLoaded []NotLoaded `json:"not_loaded"`
	// ScriptErrors holds the first uncaught errors. A request that we refused may be their cause.
	ScriptErrors []string `json:"script_errors"`
	// UnreadPanels counts the closed tabs and folds whose text could not be read.
	UnreadPanels int `json:"unread_panels,omitzero"`
}

// A RenderStatus says how far a render can be trusted.
type RenderStatus string

// The statuses of a render.
const (
	Complete RenderStatus = "complete"
	// Partial makes the score an upper bound: the page may have more to add.
	Partial RenderStatus = "partial"
	Failed  RenderStatus = "failed"
	Skipped RenderStatus = "skipped"
)

// NotLoaded is a request of the page that was refused or failed.
type NotLoaded struct {
	URL string `json:"url"`
	// Kind is script, stylesheet, data, frame or document.
	Kind     string `json:"kind"`
	SameSite bool   `json:"same_site"`
	Reason   string `json:"reason"`
}
