package identity

import (
	"strconv"
	"strings"

	"github.com/nyaruka/phonenumbers"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// A WrongLink shows one phone number and dials another.
type WrongLink struct {
	Shown, Dialled, Source string
}

var (
	anyNumber = pattern(`\(?(?:\+ ?\(?)?` + dialled)
	// chatLink holds a number with its country.
	chatLink = pattern(`^https?://(?:wa\.me/|(?:api|web)\.whatsapp\.com/send/?\?phone=)\+?(\d{8,15})`)
)

// chatPhones returns the numbers of the site's WhatsApp links.
func (d *document) chatPhones() (candidates []Fact) {
	for _, a := range d.anchors {
		if match := chatLink().FindStringSubmatch(a.href); match != nil && d.speaksForSite(a) && len(candidates) < maxFacts {
			candidates = append(candidates, d.fact("+"+match[1], match[0]))
		}
	}
	return candidates
}

// linkedPhones returns the numbers of the site's tel: links. Where a link's text gives another number, that one counts.
func (d *document) linkedPhones(country string) (candidates []Fact, wrong []WrongLink) {
	for _, a := range d.anchors {
		target, found := a.target("tel:")
		if !found || !d.speaksForSite(a) || len(candidates) >= mostCandidates {
			continue
		}
		target = normalize(strings.TrimLeft(target, "/ "))
		text := normalize(head(page.Text(a.node), longestValue))
		if shown := anyNumber().FindString(text); dialsAnother(text, shown, target, country) {
			wrong = append(wrong, WrongLink{shown, target, d.address})
			candidates = append(candidates, d.fact(shown, text))
		} else {
			candidates = append(candidates, d.fact(target, a.href))
		}
	}
	return candidates, wrong
}

// dialsAnother forgives a prefix or an extension that only one side has.
func dialsAnother(text, shown, target, country string) bool {
	shownDigits := nationalDigits(readPhone(shown, country))
	if shownDigits == "" || !hasDigit(target) || strings.Contains(only(target, isDigit), shownDigits) {
		return false
	}
	dialledDigits := nationalDigits(readPhone(target, country))
	return dialledDigits == "" || !strings.Contains(only(text, isDigit), dialledDigits)
}

// nationalDigits returns a number in E.164 without its country, and "" for "".
func nationalDigits(phone string) string {
	number, err := phonenumbers.Parse(phone, phonenumbers.UNKNOWN_REGION)
	if err != nil {
		return ""
	}
	return strconv.FormatUint(number.GetNationalNumber(), 10)
}
