package report

// Answers is the report on which passages of a site have the words of people's questions, and who cannot read them.
// It says nothing of whether a passage is a true answer, or will be cited.
type Answers struct {
	Audit
	// Pages counts those that were searched.
	Pages int `json:"pages"`
	// Questions are in the order in which they were asked.
	Questions []Answer `json:"questions"`
	// Demand is set if the questions came with counts.
	Demand *Demand `json:"demand,omitempty"`
	// EngineNames holds each engine's name by its id.
	EngineNames map[string]string `json:"engine_names"`
}

// A Question is one that people ask, or a search query.
type Question struct {
	Text string `json:"question"`
	// Count is how often it was asked, if that is known.
	Count int `json:"count,omitzero"`
}

// An Answer is a question with the passages that match it best.
type Answer struct {
	Question
	Status AnswerStatus `json:"status"`
	// Passages holds at most three, the best first.
	Passages []FoundPassage `json:"passages"`
}

// IsUnread reports that a passage was found, and that some engine cannot read it.
func (a Answer) IsUnread() bool {
	return a.Status == Found && len(a.Passages) > 0 && len(a.Passages[0].UnreadBy) > 0
}

// An AnswerStatus says how well the best passage matches a question's words.
type AnswerStatus string

// The statuses of an answer.
const (
	Found AnswerStatus = "found"
	Weak  AnswerStatus = "weak"
	// NoMatch means that no passage has the words. The site may still answer in others.
	NoMatch AnswerStatus = "none"
)

// A FoundPassage is one passage as its page has it.
type FoundPassage struct {
	URL     string `json:"url"`
	Text    string `json:"text"`
	Heading string `json:"heading,omitempty"`
	// UnreadBy holds the ids of the engines that cannot read or may not use it, and Barriers says why.
	UnreadBy []string `json:"unread_by"`
	Reach
}

// Reach says which engines do not get a text.
type Reach struct {
	Barriers []Barrier `json:"barriers,omitempty"`
	// UnknownFor holds the ids of the engines of which that could not be seen.
	UnknownFor []string `json:"unknown_for,omitempty"`
}

// A Barrier keeps a text from some engines, given by id.
type Barrier struct {
	Kind    BarrierKind `json:"kind"`
	Engines []string    `json:"engines"`
}

// A BarrierKind is a reason why an engine does not get a text.
type BarrierKind string

// The kinds of barrier.
const (
	PageExcluded    BarrierKind = "page_excluded"
	NeedsJavaScript BarrierKind = "needs_javascript"
	NeedsVisitor    BarrierKind = "needs_visitor"
	RemovedByScript BarrierKind = "removed_by_script"
	// Withheld text lies past an engine's limit on size, or comes from a file that robots.txt closes to it.
	Withheld    BarrierKind = "withheld"
	NotQuotable BarrierKind = "not_quotable"
)

// Demand sums up the questions' counts. Unread is a part of Found.
type Demand struct {
	Total  int `json:"total"`
	Found  int `json:"found"`
	Unread int `json:"unread"`
	// Unknown is what has no good match, or a passage of which it could not be seen whether every engine gets it.
	Unknown int `json:"unknown"`
	// UnreadBy holds each engine's part of Unread, by its id.
	UnreadBy map[string]int `json:"unread_by"`
}

// PageText is what a crawl keeps of a page for questions. Its Reach holds for all of the passages.
type PageText struct {
	Reach
	Passages []TextPassage `json:"passages"`
}

// TableHead is the level of a table's row of headings, which stands below those of h1 to h6.
const TableHead = 7

// A TextPassage is a passage of a crawled page.
type TextPassage struct {
	Text string `json:"text"`
	// Level is that of a heading, TableHead, or 0.
	Level int `json:"level,omitzero"`
	// IsAside reports that it is not main text.
	IsAside bool `json:"aside,omitzero"`
	Reach
}
