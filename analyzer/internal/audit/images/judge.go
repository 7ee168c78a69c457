package images

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/images/picture"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A weight is how much a sign says. The heaviest sign of a picture decides its risk.
type weight int

const (
	harmless weight = iota
	doubtful
	agencyOwned
	// vouched outweighs an agency's marks, which a licensed picture has too, as has a replacement under the old name.
	vouched
	flagged
)

var risks = [...]report.Risk{
	harmless: report.RiskLow, doubtful: report.RiskReview, agencyOwned: report.RiskHigh, vouched: report.RiskCleared, flagged: report.RiskHigh,
}

// A sign is one thing that is known of a picture's rights.
type sign struct {
	weight weight
	// about is equal for signs that would repeat each other.
	about  string
	reason message.Message
}

// A verdict gathers the signs of one picture. It does no I/O.
type verdict struct {
	site *url.URL
	Folders
	signs []sign
}

// judge weighs the files of one picture, the first of which is its best.
func judge(site *url.URL, folders Folders, files []*file) (_ report.Risk, reasons []message.Message) {
	v := verdict{site: site, Folders: folders}
	for _, f := range files {
		v.weighAddress(f)
		v.weighProof(f)
		for _, credit := range slices.Concat(f.credits, f.statements) {
			v.weighCredit(credit)
		}
	}
	v.weighReading(files[0])
	slices.SortStableFunc(v.signs, func(a, b sign) int { return int(b.weight - a.weight) })
	if len(v.signs) == 0 {
		return report.RiskLow, []message.Message{message.New("images.no-sign", "No sign of another owner was found.")}
	}
	for _, s := range v.signs {
		reasons = append(reasons, s.reason)
	}
	return risks[v.signs[0].weight], reasons
}

func (v *verdict) add(w weight, about string, reason message.Message) {
	if !slices.ContainsFunc(v.signs, func(s sign) bool { return s.about == about }) {
		v.signs = append(v.signs, sign{w, about, reason})
	}
}

func (a *agency) weight() weight {
	if a.Free {
		return doubtful
	}
	return agencyOwned
}

func (a *agency) described() message.Message {
	if a.Free {
		return message.New("images.free-library", "{name}, whose free licences have conditions").Text("name", a.Name)
	}
	return message.New("images.agency", "{name}, which sells licences").Text("name", a.Name)
}

func (v *verdict) weighAddress(f *file) {
	for _, u := range []*url.URL{f.url, f.from} {
		if u == nil {
			continue
		}
		if a := agencyNaming(u); a != nil {
			v.add(a.weight(), "name "+a.Name, message.New("images.agency-name", "The file name {file} is in the style of {agency}.").
				Part("file", phrase.Quoted(path.Base(u.Path))).Part("agency", a.described()))
		}
		if a := agencyHosting(u); a != nil && weburl.Site(u) != weburl.Site(v.site) {
			v.add(a.weight(), "host", message.New("images.agency-host", "It is loaded from {host}, a host of {agency}.").Text("host", u.Host).
				Part("agency", a.described()))
		}
	}
	// An image proxy shows the site's own picture.
	isHosted := isOwn(v.site, f.url) || f.original != nil && isOwn(v.site, f.original.url)
	if !isHosted && agencyHosting(f.url) == nil {
		w := doubtful
		if f.isSmall() {
			w = harmless
		}
		v.add(w, "hotlink", message.New("images.hotlinked", "It is hotlinked from another site, {host}.").Text("host", f.url.Host))
	}
}

func (v *verdict) weighProof(f *file) {
	// A likeness is enough to raise a doubt, but only a copy settles one.
	if name := v.Flagged.match(f, (*picture.Look).Resembles); name != "" {
		v.add(flagged, "flagged",
			message.New("images.flagged", "It looks like {file} in your folder of flagged pictures.").Part("file", phrase.Quoted(name)))
	}
	if name := v.Licensed.match(f, (*picture.Look).IsCopyOf); name != "" {
		v.add(vouched, "licensed",
			message.New("images.licensed", "It matches {file} in your folder of licensed pictures.").Part("file", phrase.Quoted(name)))
	}
	switch {
	case f.hasValidPassport():
		v.add(vouched, "passport", message.New("images.passport", "Its passport matches the file: from {source}, under {licence}.").
			Part("source", phrase.Quoted(f.passport.Source)).Part("licence", phrase.Quoted(f.passport.Licence)))
	case f.passport != nil:
		v.add(doubtful, "stale passport", message.New("images.stale-passport", "Its passport is for another file: the hash differs. "+
			"The new picture was not uploaded, is hidden by a cache, or was compressed again."))
	case f.original != nil && f.original.hasValidPassport() && f.hash != "" && !f.look.IsCopyOf(f.original.look):
		v.add(doubtful, "left over", message.New("images.left-over",
			"Its original was replaced, but this thumbnail has no passport, and may still show the old picture."))
	}
}

var (
	publicDomain = regexp.MustCompile(`(?i)creativecommons\.org/publicdomain/|\bcc0\b|^public domain\b`)
	// unfilled is what cameras and programs write when nobody has given a name.
	unfilled = regexp.MustCompile(`(?i)^(unknown|none|n/a|user|admin|picasa|\PL*|copyright\PL*)$`)
)

func (v *verdict) weighCredit(credit report.Credit) {
	source, field, _ := strings.Cut(credit.Field, ".")
	says := message.New("images.file-says", "The {standard} {field} says {quote}").Text("standard", strings.ToUpper(source))
	if source == "page" {
		says = message.New("images.page-says", "The page's {field} says {quote}")
	}
	says = says.Part("field", fieldName(field)).Part("quote", phrase.Quoted(credit.Value))
	switch a := agencyCredited(credit.Value); {
	case a != nil:
		v.add(a.weight(), "credit "+a.Name,
			message.New("images.credit-agency", "{says}, naming {agency}.").Part("says", says).Part("agency", a.described()))
	case unfilled.MatchString(credit.Value):
	case publicDomain.MatchString(credit.Value):
		v.add(harmless, credit.Value, message.New("images.credit-free", "{says}, which sets no conditions.").Part("says", says))
	case v.namesSite(credit.Value):
		v.add(harmless, credit.Value, message.New("images.credit-own", "{says}, naming this site.").Part("says", says))
	case field == "license" || field == "usage_terms" || field == "web_statement":
		v.add(doubtful, credit.Value, message.New("images.credit-terms", "{says}: check that you keep its terms.").Part("says", says))
	default:
		v.add(doubtful, credit.Value, message.New("images.credit-other", "{says}.").Part("says", says))
	}
}

func fieldName(field string) message.Message {
	names := map[string]message.Message{
		"artist":        message.New("images.field-artist", "artist"),
		"author":        message.New("images.field-author", "author"),
		"byline":        message.New("images.field-byline", "byline"),
		"caption":       message.New("images.field-caption", "caption"),
		"copyright":     message.New("images.field-copyright", "copyright"),
		"creator":       message.New("images.field-creator", "creator"),
		"credit":        message.New("images.field-credit", "credit"),
		"description":   message.New("images.field-description", "description"),
		"license":       message.New("images.field-license", "license"),
		"licensor":      message.New("images.field-licensor", "licensor"),
		"rights":        message.New("images.field-rights", "rights"),
		"source":        message.New("images.field-source", "source"),
		"usage_terms":   message.New("images.field-usage-terms", "usage terms"),
		"web_statement": message.New("images.field-web-statement", "web statement"),
	}
	if name, isKnown := names[field]; isKnown {
		return name
	}
	return message.Verbatim(field)
}

// namesSite reports whether a credit is an address on the site, or has its name as whole words: "Blue Kettle" for blue-kettle.com.
func (v *verdict) namesSite(credit string) bool {
	if strings.HasPrefix(credit, "http") {
		return weburl.OnSite(v.site, credit)
	}
	label, _, _ := strings.Cut(weburl.Site(v.site), ".")
	label = strings.ReplaceAll(label, "-", "")
	words := strings.FieldsFunc(strings.ToLower(credit), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i := range words {
		for end := i + 1; end <= min(i+4, len(words)); end++ {
			if len(label) > 3 && strings.Join(words[i:end], "") == label {
				return true
			}
		}
	}
	return false
}

// weighReading keeps a picture that could not be seen from passing as one with nothing against it.
func (v *verdict) weighReading(f *file) {
	switch {
	case f.status == http.StatusNotFound || f.status == http.StatusGone:
		v.add(harmless, "reading", message.New("images.not-shown", "It is not shown: {problem}.").Part("problem", message.OfError(f.problem)))
	case f.problem != nil:
		v.add(doubtful, "reading",
			message.New("images.not-in-full", "Not checked in full: {problem}.").Part("problem", message.OfError(f.problem)))
	case f.isSmall() && len(v.signs) == 0:
		v.add(harmless, "reading", message.New("images.icon-sized", "It is as small as an icon."))
	}
}
