// Package wall recognises what answers 200 in place of a page: a consent wall, a bot check, a password form, "not found".
// All of them are short. An article about such things is not, and so stays clear of every rule here.
package wall

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// A Kind is a kind of wall. The zero value is none.
type Kind int

// The kinds.
const (
	Consent Kind = iota + 1
	BotCheck
	Password
	NotFound
)

// A Wall stands in place of the page.
type Wall struct {
	Kind Kind
	// Says is the text by which it was known. It is "" for a password form that is known by its fields alone.
	Says string
}

// Lengths of the main text, in letters and digits.
const (
	longestNotice = 450
	// A consent wall has more to explain.
	longestConsent = 1500
)

// In returns the wall that a document is, if any. A page that was asked for by such a name is what was wanted.
func In(d *page.Document, asked *url.URL) Wall {
	length := d.MainLength()
	if length > longestConsent {
		return Wall{}
	}
	isWanted := func(name *regexp.Regexp) bool { return name.MatchString(asked.Host + asked.Path) }
	if says := consentWall(d); says != "" && !isWanted(aboutConsent()) {
		return Wall{Consent, says}
	}
	lead := leadOf(d)
	if page.Measure(strings.Join(lead, "")) > longestNotice || slices.ContainsFunc(lead, hasPrice) {
		return Wall{}
	}
	// Suggestions may follow an apology, but nothing follows the other two.
	isShort := length <= longestNotice
	isExplained := first(lead, explainsTerm()) != ""
	mayBeApology := isShort || len(lead) > 1 && first(lead[1:], mentionsNotFound()) != ""
	if says := Apology(d); says != "" && mayBeApology && !isExplained && !isWanted(errorPage()) {
		return Wall{NotFound, says}
	}
	if says, found := passwordForm(d); found && isShort && !isWanted(aboutAccounts()) {
		return Wall{Password, says}
	}
	if says := botCheck(d); says != "" && isShort && !isExplained {
		return Wall{BotCheck, says}
	}
	return Wall{}
}

// leadOf returns the main text up to its second heading.
func leadOf(d *page.Document) (lead []string) {
	headings := 0
	for _, passage := range d.Passages {
		if passage.Region != page.Main {
			continue
		}
		if heading, _ := passage.Heading(); heading != nil {
			headings++
		}
		if headings == 2 {
			break
		}
		lead = append(lead, passage.Text)
	}
	return lead
}

func hasPrice(text string) bool { return len(page.Prices(text)) > 0 }

func first(texts []string, pattern *regexp.Regexp) string {
	if i := slices.IndexFunc(texts, pattern.MatchString); i >= 0 {
		return texts[i]
	}
	return ""
}

// consentWall wants a request for consent with something to press, and a sign that the page lies behind it.
// A banner over a page has no such sign.
func consentWall(d *page.Document) string {
	texts := d.Texts(page.Main)
	if d.MainLength() == 0 {
		texts = d.Texts(page.Overlay)
	}
	says := first(texts, asksConsent())
	if says == "" {
		return ""
	}
	var controls []string
	for _, n := range page.Find(d.Root, "a[href], button, input[type=submit], [role=button]").Nodes {
		controls = append(controls, page.Collapse(page.Text(n)+" "+page.Attr(n, "value")))
	}
	asks := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !asksConsent().MatchString(text) })
	isTheSubject := len(asks) > 1 || 2*page.Measure(says) >= d.MainLength()
	isAtWall := wallAddress().MatchString(d.URL.Host + d.URL.Path)
	saysSo := isTheSubject && first(slices.Concat(texts, controls), barsTheWay()) != ""
	if first(controls, agrees()) == "" || !isAtWall && !saysSo {
		return ""
	}
	return says
}

// passwordForm passes over a sign-in box beside a short page.
func passwordForm(d *page.Document) (says string, found bool) {
	fields := page.Find(d.Root, `input[type=password i]:not(header *, nav *, aside *, footer *, dialog *, [role=dialog] *, [hidden] *)`)
	if fields.Length() != 1 {
		return "", false
	}
	if says := first(d.Texts(page.Main, page.Navigation), isProtected()); says != "" {
		return says, true
	}
	const label = 100
	others := fields.Closest("form").Find(`input:not([type]), input[type=text i], input[type=email i]`)
	return "", fields.Closest("form").Length() > 0 && others.Length() == 0 && d.MainLength() < label
}

// botCheck wants the page to speak to its reader in its first lines. A form with such a check under it does not.
func botCheck(d *page.Document) string {
	texts := d.Texts(page.Main)
	if page.Find(d.Root, "textarea:not([name*=captcha]), input[type=email]").Length() > 0 {
		return ""
	}
	says := first(texts[:min(len(texts), 3)], doubtsHumanity())
	isHeaded := first(headings(d), refusal()) != "" || first(headings(d), doubtsHumanity()) != "" || len(d.Outline(page.Main)) == 0
	const brief = 150
	if says != "" && (isHeaded || d.MainLength() < brief) {
		return says
	}
	if first(texts, namesRequest()) != "" {
		return first(headings(d), refusal())
	}
	return ""
}

var titleBreak = regexp.MustCompile(`[|｜]| [-–—:·] `)

// headings returns the parts of the title, and the line that the main text begins with.
func headings(d *page.Document) []string {
	lines := titleBreak.Split(d.Title, -1)
	if outline := d.Outline(page.Main); len(outline) > 0 {
		lines = append(lines, outline[0].Text)
	} else if texts := d.Texts(page.Main); len(texts) > 0 {
		lines = append(lines, texts[0])
	}
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return lines
}

// Apology returns the title or heading if it says, as a whole, that the page was not found.
func Apology(d *page.Document) string {
	if says := first(headings(d), notFound()); says != "" || !slices.Contains(headings(d), "404") {
		return says
	}
	// The number alone may be the name of a room or a bus.
	return first(d.Texts(page.Main), mentionsNotFound())
}
