package report

// Fields are what one side of the page says about itself.
type Fields struct {
	Title       string `json:"title"`
	Description string `json:"description"`
	Canonical   string `json:"canonical"`
	// Robots holds the meta tags that address crawlers, as "name: content", and on the raw side each X-Robots-Tag.
	Robots   []string    `json:"robots"`
	H1       string      `json:"h1"`
	Outline  []Heading   `json:"outline"`
	Lang     string      `json:"lang"`
	Hreflang []Alternate `json:"hreflang"`
	// Links counts the different addresses that the page links to.
	Links int `json:"links"`
	// Prices are those in the main text.
	Prices []string `json:"prices"`
}

// A Heading is an entry of the page's outline.
type Heading struct {
	Level int    `json:"level"`
	Text  string `json:"text"`
}

// An Alternate is the page in another language.
type Alternate struct {
	Lang string `json:"lang"`
	URL  string `json:"url"`
}

// A Link leads to another page.
type Link struct {
	URL  string `json:"url"`
	Text string `json:"text"`
}

// Markup is a top-level item of structured data.
type Markup struct {
	// Syntax is json-ld, microdata, rdfa or opengraph. A Twitter card is opengraph with the type TwitterCard.
	Syntax string `json:"syntax"`
	// Served reports that the served HTML has the item. Its properties are then the served ones.
	Served bool `json:"served"`
	Item
}

// An Item is a thing that markup describes. Names from schema.org are short: "Product", "offers".
type Item struct {
	Types      []string           `json:"types"`
	ID         string             `json:"id,omitempty"`
	Properties map[string][]Value `json:"properties"`
}

// A Value is a text or an item.
type Value struct {
	Text string `json:"text,omitempty"`
	Item *Item  `json:"item,omitempty"`
}

// Related is a contact, about or legal page that the page links to.
type Related struct {
	// Kind is contact, about or legal.
	Kind   string        `json:"kind"`
	URL    string        `json:"url"`
	Status RelatedStatus `json:"status"`
	// Reason explains any status but RelatedRead.
	Reason string `json:"reason,omitempty"`
}

// A RelatedStatus says what came of reading a related page.
type RelatedStatus string

// The statuses of a related page.
const (
	RelatedRead RelatedStatus = "read"
	// RelatedShell is a page whose served HTML leaves its text to scripts.
	RelatedShell      RelatedStatus = "empty_shell"
	RelatedBroken     RelatedStatus = "broken"
	RelatedNotChecked RelatedStatus = "not_checked"
)

// Identity is who is behind the page, the surest fact first.
type Identity struct {
	Names     []Fact `json:"names"`
	Addresses []Fact `json:"addresses"`
	Emails    []Fact `json:"emails"`
	// Phones are in E.164 form.
	Phones      []Fact       `json:"phones"`
	Profiles    []Fact       `json:"profiles"`
	Identifiers []Identifier `json:"identifiers"`
}

// A Fact is a value, the URL at which it stands, and the words around it.
type Fact struct {
	Value    string `json:"value"`
	Source   string `json:"source"`
	Evidence string `json:"evidence"`
}

// An Identifier is a company number, without spaces or punctuation.
type Identifier struct {
	// Kind is vat, gb_company_number, handelsregister, siren, siret, kvk, rea, ch_uid, ico, unp, inn, kpp, ogrn or
	// jp_corporate_number. More may come.
	Kind string `json:"kind"`
	Fact
	// Valid reports that its form and checksum are right, not that it is registered.
	Valid bool `json:"valid"`
}
