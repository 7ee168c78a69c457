package shop

import (
	_ "embed" // for the rules
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var (
	//go:embed rules/japan.txt
	japanFile string
	//go:embed rules/general.txt
	generalFile string

	japan   = sync.OnceValue(func() *ruleSet { return parseRules(japanFile, japanAdvice()) })
	general = sync.OnceValue(func() *ruleSet { return parseRules(generalFile, generalAdvice()) })
)

// A ruleSet is a file of "key: value" rows, first its own and then each [item]'s. A repeated key adds an alternative,
// and a key in braces names a pattern for later rows. The keys are the fields' names.
type ruleSet struct {
	name string
	// placeholder is what a template leaves behind, and onRequest a promise to disclose without delay,
	// unless buyer shows whose data that is.
	placeholder, onRequest, buyer pattern
	// sample is the name that forms use as an example.
	sample pattern
	// unrelated finds the label of a row that is about none of the items.
	unrelated pattern
	// refusal is a negated verb, which promises nothing.
	refusal pattern
	// date is a day of the calendar, with its month as the first group. The items' patterns see someDay in place of the day.
	date pattern
	// evasive is a value that puts the reader off instead of answering.
	evasive pattern
	// goods shows that a shop ships something. unshipped says that it does not, and services that it sells something else.
	goods, unshipped, services pattern
	// stock is a weaker sign of goods, since platforms say the same of downloads.
	stock pattern
	// servicesInNotice is enough in the legal notice, which speaks only of what is sold. paperwork is sent whatever that is.
	servicesInNotice, paperwork pattern
	// soleTrader says that the seller is one. person is a name that is not a tradeName, and company a legal form.
	soleTrader, person, tradeName, company pattern
	// anyLabel matches the labels of all items, and those of other rows. A suffix may follow a label.
	anyLabel, suffix pattern
	rules            []*rule
}

// A rule says how to find an item, and whether what is found is enough.
type rule struct {
	item string
	advice
	severity report.Severity
	// where it is usually stated: with such a page unread, it cannot be called missing.
	// Pages in skip speak of other parties. If textOn is set, running text counts only there.
	where, skip, textOn []topic.Topic
	// outside names an item whose text is not about this one, as the cost of a return is not that of shipping.
	outside string

	// label heads the item, maybe heads it or something else, and weak heads something less.
	label, maybe, weak pattern
	// inNotice heads the item only in the legal notice. Under an open label, any value that is not evasive is enough.
	inNotice, open pattern
	// cue is a word by which a heading, a question or an unknown label may be about the item. Its value must then be clear.
	cue pattern
	// Under a label that the rules do not know, a value of this shape may be the item, and a sure one is.
	shape, sure pattern
	// shapeOn names the pages besides the notice on which the shape counts.
	shapeOn []topic.Topic
	// inner labels a line that may stand in the item's section, as a fee does among the ways to pay.
	inner pattern
	// ours, if set, says that policies give this item of other parties too, and finds the wording that is surely the shop's.
	ours pattern
	// text finds a sentence about the item, unless that matches too. So does anywhere, whatever textOn says.
	text, anywhere, unless pattern
	// onHome stands in for text on the home page, where much is only talk.
	onHome pattern
	// onOwnPage does so on the page that is named for the item, where a sentence need not name it again.
	onOwnPage pattern
	// hint finds a sentence that touches on the item, and is never enough.
	hint pattern
	// trace finds a sentence that may state the item in words that the rules do not know. It keeps the shop from being faulted.
	trace pattern
	// caption finds the item in two short lines that are read as one, such as a name and the role below it.
	caption pattern
	// aside finds a sentence that only sounds like the item. It does not count, even under the item's label.
	aside pattern
	// logo is the name of a picture that states the item.
	logo pattern
	// subject, if set, lets the item be disclosed on request, and finds it in such a promise.
	subject pattern

	// A statement, less what ignore matches, is enough if it is clear, and not vague without despite.
	ignore, clear, vague, despite pattern
	// If any statement has a condition, the others must be unconditional.
	condition, unconditional pattern
	// each finds the charges that need an amount of their own, which stands before until. Of several, theirs need none.
	each, until, theirs pattern
	// also is a detail that is advised, but does not decide the status.
	also pattern

	// needless names the kind of shop to which the item does not apply.
	needless string
}

// An advice is what a report says of an item.
type advice struct {
	name message.Message
	// law says who asks for the item, and note what else to know if it is missing.
	law, note message.Message
	// lack says why a statement is not enough, and alsoLack which advised detail it leaves out.
	lack, alsoLack, fix message.Message
}

func (set *ruleSet) rule(item string) *rule {
	return set.rules[slices.IndexFunc(set.rules, func(r *rule) bool { return r.item == item })]
}

// isTermOfSale tells what a shop promises from who it is.
func (r *rule) isTermOfSale() bool { return slices.Contains(r.where, topic.Guide) }

// A pattern ignores case. The zero value matches nothing.
type pattern struct{ *regexp.Regexp }

func (p pattern) in(text string) bool { return p.Regexp != nil && p.MatchString(text) }

func (p pattern) remove(text string) string {
	if p.Regexp == nil {
		return text
	}
	return p.ReplaceAllString(text, "")
}

func (set *ruleSet) promises(text string) bool { return set.onRequest.in(set.refusal.remove(text)) }

// someDay keeps the 5日 of 1月5日 from passing for five days.
const someDay = "某日"

func (set *ruleSet) withoutDays(text string) string {
	if !set.date.in(text) {
		return text
	}
	return set.date.ReplaceAllString(text, "${1}"+someDay)
}

// A section holds the rows of a set or an item.
type section map[string]string

func (s section) anywhere(key string) pattern { return compile("", s[key], "") }
func (s section) whole(key string) pattern    { return compile("^", s[key], "$") }

func (s section) topics(key string) (topics []topic.Topic) {
	for name := range strings.FieldsSeq(s[key]) {
		topics = append(topics, topic.Topic(name))
	}
	return topics
}

func compile(before, expression, after string) pattern {
	if expression == "" {
		return pattern{}
	}
	return pattern{regexp.MustCompile("(?is)" + before + "(?:" + expression + ")" + after)}
}

func parseSections(file string) []section {
	sections := []section{{}}
	var macros []string
	for row := range strings.Lines(file) {
		key, value, _ := strings.Cut(strings.TrimSpace(row), ": ")
		value = strings.NewReplacer(macros...).Replace(value)
		switch current := sections[len(sections)-1]; {
		case key == "" || key[0] == '#':
		case key[0] == '[':
			sections = append(sections, section{"item": strings.Trim(key, "[]")})
		case key[0] == '{':
			macros = append(macros, key, "(?:"+value+")")
		case current[key] != "":
			current[key] += "|" + value
		default:
			current[key] = value
		}
	}
	return sections
}

func parseRules(file string, adviceOn map[string]advice) *ruleSet {
	sections := parseSections(file)
	head := sections[0]
	set := &ruleSet{
		name: head["name"], suffix: compile(" ?", head["suffix"], "$"),
		placeholder: head.anywhere("placeholder"), onRequest: head.anywhere("on-request"), buyer: head.anywhere("buyer"),
		refusal: head.anywhere("refusal"), date: head.anywhere("date"), evasive: head.anywhere("evasive"),
		goods: head.anywhere("goods"), unshipped: head.anywhere("unshipped"), services: head.anywhere("services"),
		soleTrader: head.anywhere("sole-trader"), person: head.whole("person"), tradeName: head.anywhere("trade-name"),
		company: head.anywhere("company"), servicesInNotice: head.anywhere("services-in-notice"), paperwork: head.anywhere("paperwork"),
		sample: head.anywhere("sample"), unrelated: head.anywhere("unrelated"), stock: head.anywhere("stock"),
	}
	labels := []string{head["other"]}
	for _, s := range sections[1:] {
		set.rules = append(set.rules, &rule{
			item: s["item"], advice: adviceOn[s["item"]], severity: report.Severity(s["severity"]),
			where: s.topics("where"), skip: s.topics("skip"), textOn: s.topics("text-on"), outside: s["outside"],
			label: s.whole("label"), maybe: s.whole("maybe"), weak: s.whole("weak"), inner: s.whole("inner"), ours: s.anywhere("ours"),
			text: s.anywhere("text"), anywhere: s.anywhere("anywhere"), unless: s.anywhere("unless"), subject: s.anywhere("subject"),
			ignore: s.anywhere("ignore"), clear: s.anywhere("clear"), vague: s.anywhere("vague"), despite: s.anywhere("despite"),
			each: s.anywhere("each"), until: s.anywhere("until"), theirs: compile("", s["theirs"], "$"), also: s.anywhere("also"),
			inNotice: s.whole("in-notice"), open: s.whole("open"), hint: s.anywhere("hint"), aside: s.anywhere("aside"), logo: s.whole("logo"),
			onHome: s.anywhere("on-home"), cue: s.anywhere("cue"), needless: s["needless"],
			trace: s.anywhere("trace"), caption: s.whole("caption"), condition: s.anywhere("condition"), unconditional: s.anywhere("unconditional"),
			onOwnPage: s.anywhere("on-own-page"),
			shape:     s.anywhere("shape"), sure: s.anywhere("sure"), shapeOn: s.topics("shape-on"),
		})
		for _, key := range []string{"label", "maybe", "weak", "in-notice"} {
			if s[key] != "" {
				labels = append(labels, s[key])
			}
		}
	}
	set.anyLabel = compile("^", strings.Join(labels, "|"), "$")
	return set
}

var englishWord = regexp.MustCompile(`(?i)\b(?:the|and|our|your|shipping|returns|about)\b`)

// rulesFor goes by the text first, since many Japanese shops keep their theme's lang="en". It returns nil for other languages.
func rulesFor(pages []*chosen) *ruleSet {
	for _, p := range pages {
		if p.document != nil && (p.is(home) || p.is(topic.Notice)) && isJapanese(p.document) {
			return japan()
		}
	}
	first := pages[0].document
	if isPlainlyNotEnglish(allText(first)) {
		return nil
	}
	if lang := language(first); lang == "en" || lang == "" && englishWord.MatchString(allText(first)) {
		return general()
	}
	return nil
}

var commonEnglish = regexp.MustCompile(`(?i)\b(?:the|and|of|to|for|with|from|our|your?|we|is|all|new|shop|cart|add|price|sale|about)\b`)

// isPlainlyNotEnglish catches a shop in another language that kept its theme's lang="en".
func isPlainlyNotEnglish(text string) bool {
	const fewestWords, wordsPerCommonOne = 100, 50
	words := len(strings.Fields(text))
	return words >= fewestWords && len(commonEnglish.FindAllString(text, -1))*wordsPerCommonOne < words
}

func language(document *page.Document) string {
	lang, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(document.Lang), "_", "-"), "-")
	return lang
}

func allText(document *page.Document) string {
	return strings.Join(document.Texts(page.Main, page.Navigation, page.Hidden), "\n")
}

func isJapanese(document *page.Document) bool {
	text, kana := allText(document), 0
	for _, r := range text {
		if unicode.In(r, unicode.Hiragana, unicode.Katakana) {
			kana++
		}
	}
	return language(document) == "ja" || kana*10 > page.Measure(text) || strings.Contains(text, "特定商取引")
}
