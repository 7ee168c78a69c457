package report

import "github.com/unscripted-project/unscripted/analyzer/message"

// An Engine is an AI engine's chance to read and cite the page.
type Engine struct {
	ID      string  `json:"id"`
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	// Reasons are sentences: first those that decided the verdict, then what to bear in mind.
	Reasons []string `json:"reasons"`
}

// A Verdict says whether an engine can read and cite a page. It is no forecast that it will.
type Verdict string

// The verdicts.
const (
	Eligible Verdict = "eligible"
	// Limited means that the page may be read, but main content is lost or may not be quoted.
	Limited Verdict = "limited"
	// Excluded means that a rule of the engine's vendor keeps the page out.
	Excluded Verdict = "excluded"
	// Unknown means that we could not see.
	Unknown Verdict = "unknown"
)

// Robots describes the robots.txt that governs the final URL.
type Robots struct {
	URL string `json:"url"`
	// Status is 0 if there was no answer.
	Status int `json:"status,omitzero"`
	// Signals holds the Content-Signal and Content-Usage lines of the file and of the page's headers. They are not judged.
	Signals []string `json:"signals"`
}

// A Crawler is what robots.txt tells one crawler about the page.
type Crawler struct {
	Token   string  `json:"token"`
	Purpose Purpose `json:"purpose"`
	// Engine is the id of the engine that it works for, if any.
	Engine  string `json:"engine,omitempty"`
	Allowed bool   `json:"allowed"`
	// Line counts from 1, and Rule is its text. Both are left out if no rule matched.
	Line int    `json:"line,omitzero"`
	Rule string `json:"rule,omitempty"`
	// At is set if the rule is not about the final URL, but about this one, which redirects to it.
	At string `json:"at,omitempty"`
}

func (c Crawler) access() message.Message {
	if c.Allowed {
		return message.New("page.access-allowed", "allowed")
	}
	return message.New("page.access-disallowed", "disallowed")
}

// A Purpose is what a crawler reads pages for.
type Purpose string

// The purposes.
const (
	ForSearch Purpose = "search"
	// ForTraining crawlers can be refused at no cost to a verdict, unless the engine's answers depend on them too.
	ForTraining Purpose = "training"
	// ForUser fetches a page when a user asks about it.
	ForUser Purpose = "user"
)
