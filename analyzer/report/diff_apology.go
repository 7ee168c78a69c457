package report

import (
	"regexp"
	"strings"
	"sync"
)

// apology matches the start of what stands in place of content: an error, a notice of maintenance, or an empty list's message.
var apology = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:(?:oops|whoops|sorry|we.re sorry|error|5\d\d)\PL*)*(?:` + strings.Join([]string{
		`(?:application|internal server|server|database|fatal|runtime) error(?:$|[:.!])|service (?:temporarily )?unavailable|bad gateway`,
		`something went wrong|an? (?:[\w-]+ )?(?:error|exception) (?:has )?occurred|there (?:was|has been) an? (?:\w+ )?error`,
		`error establishing|(?:we )?(?:could not|couldn.t|failed to|unable to) (?:load|fetch)`,
		`(?:\S+ ){0,3}(?:down for|under|undergoing|unavailable for) (?:scheduled )?maintenance|we.ll be (?:right )?back`,
		`(?:there are )?no (?:reviews|results|products|items|comments|posts|articles|data)\b`,
		`(?:es ist )?ein fehler ist aufgetreten|wartungsarbeiten|(?:noch )?keine (?:bewertungen|ergebnisse|produkte)`,
		`une erreur (?:est survenue|s.est produite)|site en maintenance|aucun (?:avis|résultat|produit)`,
		`(?:se ha producido|ha ocurrido) un error|no hay (?:reseñas|opiniones|resultados|productos)`,
		`произошла ошибка|ничего не найдено|(?:пока )?нет отзывов`,
		`.{0,20}(?:エラーが発生しました|メンテナンス中|(?:読み込み|取得)に失敗しました|(?:レビュー|口コミ|商品|記事)[はが](?:まだ)?ありません)`,
	}, "|") + `)`)
})

func apologyIn(passages []Passage) string {
	const longest = 250 // bytes
	for _, passage := range passages {
		if passage.Region == Main && passage.Status != Removed && len(passage.Text) <= longest && apology().MatchString(passage.Text) {
			return cut(passage.Text, 60)
		}
	}
	return ""
}

// newApology returns the message for which most of the text, or most of the scripted text, has made way, or "".
func (p *pageDiff) newApology() string {
	if p.was.Content == nil || p.now.Content == nil || p.was.Content.Apology != "" {
		return ""
	}
	t := p.text
	if 2*t.Kept < t.Total || 2*t.ScriptedWent > t.Scripted && !t.MayBeServed {
		return p.now.Content.Apology
	}
	return ""
}
