package shop

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/fixtures"
)

var wholeNotice = [][2]string{
	{"販売業者", "見本果樹園株式会社"}, {"運営統括責任者", "見本 太郎"}, {"所在地", "〒３８０－０００１<br>長野県見本市見本町３－１２－８"},
	{"電話番号", "０２６ー０００ー０１００"}, {"販売価格（税込）", "各商品ページに表示"}, {"送料について", "全国一律５５０円"},
	{"商品代金以外の必要料金", "代引手数料３３０円、振込手数料"}, {"お支払い方法", "クレジットカード、代金引換"}, {"お支払い時期", "ご注文時"},
	{"商品の引渡し時期", "ご注文から３営業日以内"}, {"返品・交換について", "到着後８日以内。送料はお客様負担。"},
}

func TestLayouts(t *testing.T) {
	for _, layout := range [][3]string{
		{"<table>", "<tr><th>%s<td>%s"}, {"<table>", "<tr><td><p>%s</p><td><p>%s</p>"}, {"<dl>", "<dt>%s<dd>%s"}, {"<dl>", "<div><dt>%s</dt><dd>%s</dd></div>"},
		{"", "<h2>%s</h2><p>%s</p>"}, {"", "<p>%s：%s</p>"}, {"<p>", "■%s<br>%s<br><br>"}, {"<p>", "【%s】%s<br>"}, {"<p>", "%s　%s<br>"},
		{"", "<div><div>%s</div><div>%s</div></div>"}, {"<table><tr><td>", "<b>%s</b><br>%s<br>"}, {"<p>", "%s：%s ／ "},
		{"<ul>", "<li><span>%s</span><span>%s</span>"}, {"", "<details><summary>%s</summary>%s</details>"},
		{"<table>", "<tr><th>%s<th>%s"},
	} {
		t.Run(layout[0]+layout[1], func(t *testing.T) {
			whole, blank := layout[0], layout[0]
			for _, row := range wholeNotice {
				whole += fmt.Sprintf(layout[1], row[0], row[1])
				blank += fmt.Sprintf(layout[1], row[0], "")
			}
			audit(t, withNotice(whole), nil).want(t, "all=present")
			if !strings.Contains(layout[1], "／") {
				audit(t, withNotice(blank), nil).want(t, "all=unclear")
			}
		})
	}
}

// asHTML turns "label|value;label|value" into a table.
func asHTML(text string) string {
	if !strings.Contains(text, "|") {
		return "<p>" + text
	}
	return "<table><tr><th>" + strings.NewReplacer("|", "<td>", ";", "<tr><th>").Replace(text) + "</table>"
}

func TestJapaneseWording(t *testing.T) {
	for text, want := range map[string]string{
		"所在地|請求があった場合は遅滞なく開示します":                                           "address=present phone=missing",
		"住所・電話番号|ご請求いただければ遅滞なく開示いたします":                                     "address=present phone=present",
		"所在地および電話番号は、請求があれば遅滞なく開示します。":                                     "address=present phone=present seller=missing",
		"電話番号|非公開;所在地|お問い合わせください;販売業者|請求があれば遅滞なく開示します":                     "phone=unclear address=unclear seller=unclear",
		"所在地|〒380-0001 長野県見本市見本町3丁目;FAX|026-000-0101":                      "address=unclear phone=missing",
		"連絡先|shop@example.com;屋号|見本屋;責任者|店長":                               "phone=missing seller=unclear representative=unclear",
		"連絡先|TEL 026-000-0100 FAX 026-000-0101":                            "phone=present",
		"販売業者|株式会社〇〇;電話番号|000-0000-0000;引渡時期|○営業日以内":                       "seller=unclear phone=unclear delivery_timing=unclear",
		"運営責任者|ここに氏名を入力してください;所在地|{{shop.address}}":                        "representative=unclear address=unclear",
		"電話番号|03-XXXX-XXXX;送料|●●円;販売業者|【会社名を入力】":                           "phone=unclear shipping_cost=unclear seller=unclear",
		"送料|地域により異なります。5,000円以上で送料無料":                                      "shipping_cost=unclear",
		"送料|実費;販売価格|各商品ページに記載（税抜）":                                         "shipping_cost=unclear price=unclear",
		"送料|無料;その他の費用|なし":                                                  "shipping_cost=present other_fees=present",
		"商品代金以外の必要料金|送料550円、代引手数料":                                         "shipping_cost=present other_fees=unclear",
		"商品代金以外の必要料金|代引手数料、ギフト包装料 220円":                                    "other_fees=unclear",
		"商品代金以外の必要料金|送料、代引手数料（330円）":                                       "shipping_cost=unclear other_fees=present",
		"商品代金以外の必要料金|振込手数料がかかります":                                          "other_fees=unclear",
		"返品|到着後7日以内。<br>送料：880円をご負担ください":                                   "returns=present shipping_cost=missing delivery_timing=missing",
		"返品|その都度ご相談に応じます;引渡時期|入金確認後、発送します":                                 "returns=unclear delivery_timing=unclear",
		"<h2>配送について</h2><p>ご不在の場合、保管期間は7日間です。":                             "delivery_timing=missing",
		"12月28日から1月4日は発送をお休みします。":                                          "delivery_timing=missing",
		"返品|商品の性質上、返品はお受けしておりません":                                          "returns=present",
		"お支払い方法・時期|銀行振込（ご注文後7日以内）":                                         "payment_method=present payment_timing=present",
		"お支払い方法|クレジットカード;引渡時期|入金確認後3日以内に発送":                                "payment_timing=missing delivery_timing=present",
		"当店は見本果樹園株式会社が運営しています。運営責任者は見本太郎です。":                               "seller=present representative=present",
		"所在地は長野県見本市見本町3-12-8、電話は026-000-0100です。":                           "address=present phone=present",
		"送料は全国一律550円です。ご注文から3営業日以内に発送します。返品は到着後8日以内に承ります。":                 "shipping_cost=present delivery_timing=present returns=present",
		"お支払いはクレジットカードをご利用いただけます。代金はご注文時に決済されます。":                          "payment_method=present payment_timing=present",
		"<table><tr><th>地域<th>送料<tr><td>本州<td>660円</table>":                "shipping_cost=present",
		"事業者の氏名または名称|株式会社みほん;代表者または通信販売に関する業務の責任者の氏名|見本花子":                 "seller=present representative=present",
		"販売業者|（会社名）;運営責任者|株式会社みほん":                                         "seller=unclear representative=unclear",
		"販売業者|あなたの会社名;運営責任者|○○　太郎":                                         "seller=unclear representative=unclear",
		"販売業者|株式会社みほん 代表：見本花子;運営責任者|株式会社みほん 見本花子":                          "seller=present representative=present",
		"所在地|東京都見本区<br>営業時間 10:00〜18:00;電話番号|〒060-0001":                    "address=unclear phone=unclear",
		"連絡先|お問い合わせには速やかに回答いたします。":                                         "phone=missing",
		"電話番号|遅滞無く開示いたしますので、メールにてご請求ください":                                  "phone=present",
		"返品について|お客様都合による返品・交換には対応しておりません。":                                 "returns=present",
		"返品について|お問い合わせには2日以内に返信します。":                                       "returns=unclear",
		"送料|お買い上げ5,000円から送料無料、または2点以上のご購入で無料":                              "shipping_cost=unclear",
		"送料|本州 800円、北海道 1,200円。離島は送料実費。":                                   "shipping_cost=present",
		"送料|商品代金に含まれます;代引手数料|330円;振込手数料|お客様負担":                             "shipping_cost=present other_fees=present",
		"代引手数料|別途かかります;コンビニ手数料|220円":                                       "other_fees=unclear",
		"商品代金以外の必要料金|代引手数料、送料550円":                                         "other_fees=unclear shipping_cost=present",
		"受け付け可能な決済手段|クレジットカード;決済期間|ただちに処理されます":                             "payment_method=present payment_timing=present",
		"価格は各商品ページに税込で表示しています。商品代金のほかに費用はかかりません。":                          "price=present other_fees=present",
		"販売業者／株式会社みほん<br>運営責任者…見本花子<br>返品/交換<br>7日以内":                      "seller=present representative=present returns=present",
		"販売業者\n株式会社みほん\n\n運営責任者\n見本花子\n\n所在地\n大阪府見本市1-1-1":                 "seller=present representative=present address=present",
		"<form><dl><dt>電話番号<dd><input type=tel>例 026-000-0100</dl></form>": "phone=missing",
	} {
		t.Run(text, func(t *testing.T) { audit(t, withNotice(asHTML(text)), nil).want(t, want) })
	}
}

func TestEnglishWording(t *testing.T) {
	for text, want := range map[string]string{
		"This shop is operated by Example Teas Ltd, 12 Example Street, Leeds LS1 4AB. Call us on 0113 496 0100.": "seller=present address=present phone=present",
		"Our store is hosted on Shopify Inc. Feel free to ask about delivery.":                                   "seller=missing shipping_cost=missing",
		"Company name|[Your company name];Phone|XXX-XXX-XXXX;Address|shop@example.com":                           "seller=unclear phone=unclear address=unclear",
		"<h2>Shipping</h2><p>Standard: $4.95. Orders arrive in 3–5 business days.":                               "shipping_cost=present delivery_timing=present",
		"Free shipping on orders over $50. A handling fee applies.":                                              "shipping_cost=unclear other_fees=unclear",
		"We add a $2 handling fee. We accept Visa and PayPal. Your card is charged when you order.":              "other_fees=present payment_method=present payment_timing=present",
		"<h2>Returns</h2><p>Send it back within 30 days of delivery. Shipping is $5.":                            "returns=present shipping_cost=missing delivery_timing=missing",
		"<h2>Returns</h2><p>Write to us, and we will reply within 2 days.":                                       "returns=unclear",
		"All sales are final. We ship as soon as possible.":                                                      "returns=present delivery_timing=unclear",
		"Address|123 Your Street, Your City, ST 12345;Phone|123-456-7890":                                        "address=unclear phone=unclear",
		"Free shipping on orders $50+. Free delivery when you spend £50.":                                        "shipping_cost=unclear",
		"Orders are dispatched within 48 hrs. We don't accept returns.":                                          "delivery_timing=present returns=present",
		"Our delivery team answers email within 24 hours.":                                                       "delivery_timing=missing",
		"<address>Example Teas Ltd<br>12 High Street<br>Leeds LS1 4AB<br>0113 496 0100</address>":                "seller=present address=present phone=present",
		"<h2>Shipping</h2><p>Parcels are insured up to $100. Tell us within 7 days if one is lost.":              "shipping_cost=unclear delivery_timing=missing",
		"We collect:<ul><li>Company name<li>Address<li>Phone number<li>Payment details</ul>":                     "all=missing",
	} {
		t.Run(text, func(t *testing.T) {
			audit(t, fixtures.Routes{"/": pageOf("en", "<p>Tea", `<a href="/terms">Terms</a>`), "/terms": pageOf("en", asHTML(text), "")}, nil).want(t, want)
		})
	}
}

func TestPlaceholderBesideAClearStatement(t *testing.T) {
	a := audit(t, fixtures.Routes{"/": pageOf("en", "<p>Tea", `<a href="/r">Returns</a>`), "/r": pageOf("en",
		"<h1>Refund policy</h1><p>You have 30 days to request a free return.<p>Send it to this address: [INSERT RETURN ADDRESS]", "")}, nil)
	a.want(t, "returns=present")
	if a.Findings[len(a.Findings)-1].ID != "placeholder-left" {
		t.Errorf("%+v", a.Findings)
	}
}

func TestOtherPagesDoNotStandInForTheNotice(t *testing.T) {
	audit(t, fixtures.Routes{
		"/":           pageOf("ja", "<p>りんご", `<a href="/privacy">プライバシーポリシー</a><a href="/products/a">ふじ</a>`),
		"/privacy":    pageOf("ja", "<p>集める情報<ul><li>住所<li>電話番号</ul><p>ご請求があれば遅滞なく開示します。", ""),
		"/products/a": pageOf("ja", "<p>3,500円<h2>レビュー</h2><p>翌日発送で助かりました。送料無料なのも嬉しい。", ""),
	}, nil).want(t, "phone=missing shipping_cost=missing delivery_timing=missing price=present")
}

func TestAChargeDoesNotEndItsSection(t *testing.T) {
	for text, want := range map[string]string{
		"■お支払い方法<br>事務手数料：330円<br>クレジットカード":          "payment_method=present other_fees=present",
		"【送料】<br>代引手数料：330円<br>全国一律550円":             "shipping_cost=present other_fees=present",
		"<b>お支払い時期</b><br>・振込手数料：お客様負担<br>ご注文後7日以内":  "payment_timing=present",
		"■商品代金以外の必要料金<br>送料：550円<br>代引手数料：330円":      "shipping_cost=present other_fees=present",
		"■返品について<br>送料：880円をご負担ください<br>到着後7日以内に限ります": "returns=present shipping_cost=missing",
		"返品：到着後7日以内<br>送料：550円":                      "returns=present shipping_cost=present",
		"■所在地<br>東京都見本区<br>送料：550円":                  "address=unclear shipping_cost=present",
	} {
		t.Run(text, func(t *testing.T) { audit(t, withNotice(asHTML(text)), nil).want(t, want) })
	}
}

func TestARefusalIsNoPromise(t *testing.T) {
	for text, want := range map[string]string{
		"所在地|請求があっても遅滞なく開示することはできません":            "address=unclear",
		"電話番号|ご請求いただいても、遅滞なく開示はいたしかねます":          "phone=unclear",
		"電話番号|開示のご請求には速やかに対応できません。資料は送付します。":     "phone=unclear",
		"住所と電話番号は、請求があっても遅滞なく開示しません。":            "address=missing phone=missing",
		"電話番号|通常は開示しておりませんが、請求があれば遅滞なく開示します":     "phone=present",
		"所在地|請求があれば遅滞なく開示しますので問題ありません。他には提供しません": "address=present",
	} {
		t.Run(text, func(t *testing.T) { audit(t, withNotice(asHTML(text)), nil).want(t, want) })
	}
}

func TestADateIsNoPeriod(t *testing.T) {
	for text, want := range map[string]string{
		"1月5日より順次発送いたします。":                  "delivery_timing=missing",
		"12月28日〜30日のご注文は年明けに発送します。":         "delivery_timing=missing",
		"引渡時期|入金確認後に発送（2026年4月1日改定）":        "delivery_timing=unclear",
		"返品|ご相談ください（四月一日改定）":                "returns=unclear",
		"引渡時期|4月1日から、ご注文後3日以内に発送":           "delivery_timing=present",
		"引渡時期|3月10日までに発送;支払時期|3月1日（月）までに入金": "delivery_timing=present payment_timing=present",
		"引渡時期|2027年3月10日頃に発送予定":             "delivery_timing=present",
		"引渡時期|3月10日（水）に発送します":               "delivery_timing=present",
		"引渡時期|1月5日より順次発送":                   "delivery_timing=unclear",
		"引渡時期|2027年3月10日":                   "delivery_timing=present",
	} {
		t.Run(text, func(t *testing.T) { audit(t, withNotice(asHTML(text)), nil).want(t, want) })
	}
}

func TestARegulatorIsNotTheShop(t *testing.T) {
	for text, want := range map[string]string{
		"You can complain to the Information Commissioner's Office, or call them on 0303 496 0999.":                  "phone=missing",
		"Write to the regulator:<p>Address: 1 Sample Lane, Leeds LS1 4AB<p>Phone: +44 113 496 0999":                  "phone=missing address=missing",
		"<h2>Your supervisory authority</h2><p>Telephone: 0303 496 0999":                                             "phone=missing",
		"Phone: 0113 496 0100<p>Or call the Federal Trade Commission on 202 555 0199.":                               "phone=present",
		"Or call the Federal Trade Commission on 202 555 0199.":                                                      "phone=missing",
		"You may complain to the ICO.<p>Please call us first on 0113 496 0100.":                                      "phone=present",
		"<h2>Complaints</h2><p>Ring the ICO on 0303 496 0999.<h2>Questions about this policy</h2>Tel: 0113 496 0100": "phone=present",
	} {
		t.Run(text, func(t *testing.T) {
			audit(t, fixtures.Routes{"/": pageOf("en", "<p>Tea", `<a href="/privacy">Privacy policy</a>`), "/privacy": pageOf("en", asHTML(text), "")}, nil).want(t, want)
		})
	}
}
