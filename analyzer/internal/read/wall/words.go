package wall

import (
	"regexp"
	"strings"
	"sync"
)

// anyOf compiles its alternatives when they are first needed. Case does not count.
func anyOf(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + strings.Join(alternatives, "|")) })
}

// Addresses.
var (
	wallAddress   = anyOf(`cookie-?wall|consent|privacy-?(?:gate|wall)|zustimmung|myprivacy\.|/cookies?-?(?:gate|check|accept)`)
	aboutConsent  = anyOf(`cookie-?(?:wall|polic|setting|notice|richtlinie)|/cookies?/?$|consent|privacy|datenschutz`)
	aboutAccounts = anyOf(`(?:^|[/-])(?:log[-_]?[io]n|sign[-_]?(?:in|up)|accounts?|register|password|` +
		`anmeld\pL+|connexion|accedi|mypage|auth)(?:[/.]|$)`)
	errorPage = anyOf(`/(?:404|_?not-found)(?:\.html|/|/index\.html)?$`)
)

// Wording in English, German, Dutch, French, Spanish, Italian, Portuguese, Russian and Japanese.
var (
	asksConsent = anyOf(
		`(?:\buses?|\bplace|\bstore|\bset|accept|allow|consent to|agree to|tracking|advertising)\b.{0,40}\bcookies`,
		`we and our (?:\d+ )?partners|wir und unsere (?:\d+ )?partner`,
		`(?:verwende|nutze|setze|gebruik|plaats|utilis|utiliz|usa|accep|acep|accett|aceit)\pL*.{0,40}\bcookie`,
		`cookies?\b.{0,40}(?:zustimm|akzeptier|accepte|toestemming)`, `werbung und tracking`,
		`(?:использ|соглас)\pL*.{0,40}(?:cookie|куки)`, `(?:cookie|クッキー).{0,20}(?:使用|利用|同意)`)
	agrees = anyOf(`^(?:i |yes, (?:i )?)?(?:agree|accept|allow|consent)`,
		`zustimmen|akzeptieren|einverstanden|akkoord|accepte|acept|accett|aceit`,
		`принять|принимаю|соглас|同意`)
	barsTheWay = anyOf(
		`to (?:read on|continue|keep reading|proceed|(?:view|read|access|enter|use) (?:this|the|our))`, `before (?:you continue|continuing)`,
		`and continue|weiterlesen|und weiter|bevor (?:sie|du)|um fortzufahren|verder te|en doorgaan`,
		`pour (?:continuer|accéder)|et continuer|avant de continuer|para (?:continuar|seguir)|[ye] continua|per continuare|prima di continuare`,
		`чтобы продолжить|и продолжить|続行|続ける|閲覧するには`)
	isProtected = anyOf(
		`password[- ]protected|^protected:|(?:enter|using|provide) (?:the |your |store )*password`,
		`(?:log|sign) ?in to (?:view|read|see|access|continue)`,
		`passwortgeschützt|passwort ein|beveiligd met een wachtwoord|protégée? par (?:un )?mot de passe|`+
			`protegid[oa] (?:por|con|com) (?:contraseña|senha)`,
		`protett[oa] da password|защищ\pL+ паролем|введите пароль|パスワードで保護|パスワードを入力`)
	doubtsHumanity = anyOf(
		`(?:verify|confirm|prove|checking|mak(?:e|ing) sure)\pL* (?:that |if )?you(?: are|.re) (?:a |not a )?(?:human|robot|bot)`,
		`^are you a (?:robot|human)`,
		`checking your browser|unusual traffic from your|automated (?:traffic|access|requests?) (?:is|are|was|has been) (?:not |block|detect)`,
		`made us think you were a bot|dass (?:sie|du) (?:ein mensch|kein roboter)|dat je (?:een mens|geen robot)`,
		`que vous (?:êtes (?:un )?humain|n.êtes pas un robot)|que (?:no )?eres (?:un )?(?:humano|`+
			`robot)|(?:di essere|che sei) (?:un )?(?:essere )?umano`,
		`что вы не робот|вы не робот\?|ロボットではないこと|人間であること`)
	refusal = anyOf(`^(?:access (?:denied|blocked|to this page has been denied)|` +
		`request (?:blocked|rejected)|just a moment|attention required|` +
		`security check|human verification|pardon our interruption|you have been blocked|zugriff verweigert|accès refusé|acceso denegado|` +
		`accesso negato|доступ (?:запрещ[её]н|ограничен)|アクセスが拒否されました)[.!…]*$`)
	namesRequest = anyOf(`reference (?:#|id)|(?:ray|support|incident) id|your (?:ip|request)|you don.t have permission`)

	notFound = anyOf(`^(?:(?:oops|whoops|sorry|error|fehler|erreur|errore|erro|ошибка|404)[^\pL\d]*)*(?:`+
		`(?:(?:the|this|that) )?(?:requested )?(?:(?:page|product|item|file|article|post|`+
		`job) )?(?:you(?: are|.re| were) looking for )?(?:was |is )?`+
		`(?:not found|(?:could not|couldn.t|cannot|can.t) be found|(?:does not|doesn.t) exist|no longer exists)|`+
		`we (?:can.t|cannot|couldn.t|could not) find (?:that|this|the) (?:page|product)(?: you(?: are|.re| were) looking for)?|`+
		`(?:diese |die |das )?(?:seite|produkt|artikel) (?:wurde |konnte )?nicht gefunden(?: werden)?|pagina niet gevonden|`+
		`(?:cette )?(?:page|produit) (?:non trouvée?|introuvable|n.existe (?:pas|plus))|`+
		`(?:página|produc?to) (?:no|não) encontrad[ao]|(?:pagina|prodotto) non trovat[ao]|`+
		`nie znaleziono strony|(?:страница|товар) не найдена?|页面不存在|`+
		`(?:お探しの|ご指定の|指定された|該当する)?(?:ページ|商品)[はが](?:見つかりません|みつかりません|存在しません)(?:でした)?`+
		`)[^\pL\d]*(?:404[^\pL\d]*)?$`, `^(?:(?:error|fehler|erreur|errore|erro|ошибка) 404|404 error)$`)
	// explainsTerm marks a glossary or a help page.
	explainsTerm     = anyOf(`status ?code|\bmeans\b|bedeutet|signifi[eq]|означает|とは|^(?:why|what|how|warum|pourquoi|почему) .*\?$`)
	mentionsNotFound = anyOf(`not (?:be )?found|(?:can.t|cannot|couldn.t|could not) (?:be )?f(?:ou|`+
		`i)nd|(?:doesn.t|does not) exist|nicht gefunden|introuvable`,
		`encontra|non trovat|не найден|見つかりません`)
)
