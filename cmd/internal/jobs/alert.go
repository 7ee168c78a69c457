package jobs

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// An alertBody is the webhook about a watch's event. Receivers rely on its fields.
type alertBody struct {
	Event       string           `json:"event"`
	ID          string           `json:"id"`
	Kind        store.WatchKind  `json:"kind"`
	URL         string           `json:"url"`
	At          time.Time        `json:"at"`
	Changes     []report.Crawler `json:"changes"`
	Regressions []report.Change  `json:"regressions,omitempty"`
	Remaining   int              `json:"remaining,omitzero"`

	// Slack shows text, and with these settings takes none of it for markup.
	Text        string `json:"text"`
	Mrkdwn      bool   `json:"mrkdwn"`
	UnfurlLinks bool   `json:"unfurl_links"`
	// Discord shows content, and with an empty list notifies nobody.
	Content         string `json:"content"`
	AllowedMentions struct {
		Parse []string `json:"parse"`
	} `json:"allowed_mentions"`
	// A workflow of Teams shows an Adaptive Card. Only Teams gets these, since Slack has other attachments.
	Type        string       `json:"type,omitempty"`
	Attachments []attachment `json:"attachments,omitempty"`
}

// textOnly is for Google Chat, which refuses a body with a field that it does not know.
type textOnly struct {
	Text string `json:"text"`
}

type attachment struct {
	ContentType string      `json:"contentType"`
	Content     cardElement `json:"content"`
}

type cardElement struct {
	Type    string        `json:"type"`
	Version string        `json:"version,omitempty"`
	Body    []cardElement `json:"body,omitempty"`
	Inlines []cardElement `json:"inlines,omitempty"`
	Text    string        `json:"text,omitempty"`
}

var teamsDomains = []string{".logic.azure.com", ".api.powerplatform.com", ".webhook.office.com"}

func alertOf(w store.Watch, e store.WatchEvent) (delivery, error) {
	to, err := url.Parse(w.Callback)
	if err != nil || w.Callback == "" {
		return delivery{}, store.ErrNotFound // the owner has ended the webhooks since
	}
	lines := alertLines(w, e)
	text := strings.Join(lines, "\n")
	if to.Hostname() == "chat.googleapis.com" {
		return newMessage(w.Callback, textOnly{text})
	}
	body := alertBody{
		Event: "watch." + string(cmp.Or(e.What, "changed")), ID: w.ID, Kind: w.Kind, URL: w.URL, At: e.At, Changes: e.Changes,
		Remaining: e.Remaining, Text: text, Content: forDiscord(lines),
	}
	for _, r := range e.Regressions {
		body.Regressions = append(body.Regressions, r.Change)
	}
	if slices.ContainsFunc(teamsDomains, func(domain string) bool { return strings.HasSuffix(to.Hostname(), domain) }) {
		body.Type, body.Attachments = "message", []attachment{{"application/vnd.microsoft.card.adaptive", cardOf(lines)}}
	}
	return newMessage(w.Callback, body)
}

// alertLines returns the headline, the watch's address, and as many details as Discord's 2,000 characters leave room for.
func alertLines(w store.Watch, e store.WatchEvent) []string {
	const room, longestLine, longestURL = 1800, 500, 300
	words := message.Printer{Language: w.Lang, OnWeb: true}
	lines := []string{words.Say(Headline(w, e)), shortened(inertURL.Replace(w.URL), longestURL)}
	more := e.More
	e.More = 0
	details := Details(e)
	for i, detail := range details {
		longer := slices.Concat(lines, []string{"• " + shortened(inert(words.Say(detail)), longestLine)})
		if len(utf16.Encode([]rune(forDiscord(longer)))) > room {
			more += len(details) - i
			break
		}
		lines = longer
	}
	if more > 0 {
		lines = append(lines, words.Say(andMore(more)))
	}
	return lines
}

func shortened(text string, most int) string {
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most]) + "…"
	}
	return text
}

// gap is a space without width. It keeps a chat tool from seeing a mention or an address, and a reader sees no difference.
const gap = "\u200b"

var (
	inertMarkup = strings.NewReplacer("<", "‹", ">", "›", "@", "@"+gap, "://", ":"+gap+"//", "](", "]"+gap+"(", "`", "'")
	inertURL    = strings.NewReplacer("<", "%3C", ">", "%3E", "@", "%40", "](", "]%28", "`", "%60")
	// afterDot may be the end of a domain, of which a chat tool would make a link.
	afterDot     = regexp.MustCompile(`\.\p{L}[\p{L}\d-]+`)
	noDomains    = []string{".txt", ".html", ".xml", ".js", ".json", ".css"}
	discordMarks = regexp.MustCompile(`[\\*_~|\[]`)
)

// inert makes a line that may quote a page show as the same text in every chat tool, with no mention or link.
func inert(line string) string {
	line = inertMarkup.Replace(report.Printable(strings.Join(strings.Fields(line), " ")))
	return afterDot.ReplaceAllStringFunc(line, func(end string) string {
		if slices.Contains(noDomains, end) {
			return end
		}
		return "." + gap + end[1:]
	})
}

// forDiscord escapes Markdown in the details, and puts the address in the brackets that keep a preview away.
func forDiscord(lines []string) string {
	escaped := []string{lines[0], "<" + lines[1] + ">"}
	for _, line := range lines[2:] {
		escaped = append(escaped, discordMarks.ReplaceAllString(line, `\$0`))
	}
	return strings.Join(escaped, "\n")
}

// cardOf uses text runs, in which a card takes nothing for Markdown.
func cardOf(lines []string) cardElement {
	card := cardElement{Type: "AdaptiveCard", Version: "1.2"}
	for _, line := range lines {
		card.Body = append(card.Body, cardElement{Type: "RichTextBlock", Inlines: []cardElement{{Type: "TextRun", Text: line}}})
	}
	return card
}
