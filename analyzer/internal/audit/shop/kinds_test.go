package shop

import (
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

// wantOfNotices takes the text of a Japanese notice, and the statuses that it should give.
func wantOfNotices(t *testing.T, cases map[string]string) {
	for text, want := range cases {
		t.Run(text, func(t *testing.T) {
			routes := withNotice(asHTML(text))
			routes["/"] = pageOf("ja", "<p>ようこそ", noticeLink)
			audit(t, routes, nil).want(t, want)
		})
	}
}

func withPage(link, body string) fixtures.Routes {
	return fixtures.Routes{"/": pageOf("en", "<p>Welcome", `<a href="/p">`+link+`</a>`), "/p": fixtures.File(`<html lang="en"><body>` + body)}
}

// wantOfPages is like wantOfNotices, for an English page behind a link.
func wantOfPages(t *testing.T, link string, cases map[string]string) {
	for text, want := range cases {
		t.Run(text, func(t *testing.T) { audit(t, withPage(link, asHTML(text)), nil).want(t, want) })
	}
}

func (a audited) item(name string) (found report.Disclosure) {
	for _, d := range a.Disclosures {
		if d.Item == name {
			found = d
		}
	}
	return found
}

func TestShippingDoesNotApplyToServices(t *testing.T) {
	wantOfNotices(t, map[string]string{
		"役務の提供時期|決済後すぐに使えます。物品の発送は行っておりません。": "shipping_cost=not_applicable",
		"返品|デジタルコンテンツのため返品できません":             "shipping_cost=not_applicable delivery_timing=missing",
		"サービス提供時期|ご予約の日時に提供します":              "shipping_cost=not_applicable delivery_timing=present",
		"サービス提供時期|決済後すぐに;教材|3日以内に発送します":      "shipping_cost=missing",
		"販売業者|株式会社みほん":                       "shipping_cost=missing",
	})
	wantOfPages(t, "Terms", map[string]string{
		"We sell digital downloads.":                         "shipping_cost=not_applicable delivery_timing=not_applicable",
		"No physical goods are shipped.":                     "shipping_cost=not_applicable",
		"We sell digital downloads.<p>Prints go by courier.": "shipping_cost=missing",
	})
}

func TestASoleTraderNeedsNoRepresentative(t *testing.T) {
	wantOfNotices(t, map[string]string{
		"販売業者|見本 花子":            "representative=not_applicable seller=present",
		"販売業者|見本花子（屋号：見本工房）":    "representative=not_applicable",
		"販売業者|見本花子;運営責任者|見本花子":  "representative=present",
		"販売業者|見本工房":             "representative=missing",
		"販売業者|株式会社見本":           "representative=missing",
		"販売業者|見本花子;運営責任者|○○ ○○": "representative=unclear",
	})
	wantOfPages(t, "Imprint", map[string]string{
		"This shop is run as a sole trader.":                    "representative=not_applicable",
		"Alex Example trading as Example Teas":                  "representative=not_applicable seller=present",
		"Example Teas Ltd trading as Tea Corner":                "representative=missing",
		"Example Teas Ltd, Leeds. Director: B. Sample.":         "representative=present",
		"Director: B. Sample":                                   "representative=present",
		"All content on this website is owned by Example Teas.": "representative=missing",
	})
}

func TestTheFindingOnARepresentativeAgreesWithItself(t *testing.T) {
	var said string
	for _, f := range audit(t, withPage("Imprint", "<p>Example Teas Ltd"), nil).Findings {
		if f.Subject == "representative" {
			said = f.Consequence
		}
	}
	if !strings.Contains(said, "Few countries") || strings.Contains(said, "many countries") {
		t.Errorf("%q", said)
	}
}

func TestARowInOtherWords(t *testing.T) {
	wantOfNotices(t, map[string]string{
		"ご利用料金の支払方法|地域通貨;対価のお支払時期|初回の面談の日":        "payment_method=present payment_timing=present",
		"支払方法|お問い合わせください;支払時期|別途ご案内します":           "payment_method=unclear payment_timing=unclear",
		"支払方法|郵便振替。料金は前払いです。":                     "payment_timing=present",
		"お代のお払い方|窓口にて;退会のきまり|会則によります":             "payment_method=not_checked returns=not_checked phone=missing",
		"所在地 Address|大阪府見本市1-1-1;PRICE 販売価格|500円": "address=present price=present",
		"所在地|〒530-0001<br>大阪府見本市見本町2丁目 見本ビル4階":    "address=unclear",
		"支払方法・支払時期|クレジットカード":                      "payment_timing=unclear",
		"商品お渡し時期|数分以内にメールでお送りします":                 "delivery_timing=present",
		"商品お渡し時期|当日中に確認メールをお送りします。順次発送します。":       "delivery_timing=unclear",
		"商品代金以外の必要料金|振込手数料はお客様のご負担です":             "other_fees=present",
		"商品代金以外の必要料金|代引手数料はお客様のご負担です":             "other_fees=unclear",
		"支払方法|入会金・月謝：口座振替;商品代金以外の必要料金|入会金 5,000円": "other_fees=present",
	})
}

func TestAJapaneseShopsNoticeInEnglish(t *testing.T) {
	routes := withNotice("")
	routes["/law"] = pageOf("en", asHTML("Seller|Example Teas;Operations Manager|Alex Example;Payment methods|Visa and bank transfer;"+
		"Returns|Send the goods back within 8 days of the delivery, at your cost and in the box"), "")
	audit(t, routes, nil).want(t, "seller=present representative=present payment_method=present returns=present phone=missing")
}

func TestPlaceholders(t *testing.T) {
	wantOfNotices(t, map[string]string{
		"送料|一律0,000円;販売価格|¥000;運営責任者|【要記入】":              "shipping_cost=unclear price=unclear representative=unclear",
		"送料|一律000円;販売価格|800円":                            "shipping_cost=unclear price=present",
		"引渡時期|決済後すぐに、XXXXX-XXXXX の形のキーを送ります;販売業者|XXXXXX": "delivery_timing=present seller=unclear",
		"送料|0円;販売価格|10,000円":                             "shipping_cost=present price=present",
	})
	wantOfPages(t, "Terms", map[string]string{
		"This site is operated by My Store.": "seller=unclear",
		"Company name|TBD":                   "seller=unclear",
		"Company name|TBD Coffee Ltd":        "seller=present",
		"© 2026 Example Teas":                "seller=unclear",
	})
}

func TestStraySentences(t *testing.T) {
	wantOfPages(t, "Terms", map[string]string{
		"Get our letter each month. Cancel any time.":                              "returns=missing",
		"You can cancel your subscription at any time.":                            "returns=present",
		"<h2>Payment</h2><p>We never store credit card numbers.":                   "payment_method=missing",
		"Any charge is shown at checkout.":                                         "payment_timing=missing",
		"<h2>Refunds</h2><p>You will be refunded within 5 days.":                   "returns=unclear",
		"Fast delivery and free gift wrapping.":                                    "shipping_cost=unclear",
		"Unclaimed parcels are returned to us after 10 days.":                      "returns=missing",
		"<h2>Shipping & returns</h2><p>Orders arrive in 3 days.":                   "returns=missing delivery_timing=present",
		"<h2>Shipping & returns</h2><p>You may return goods within 30 days.":       "returns=present delivery_timing=missing",
		"<h2>Shipping</h2><p>Where free shipping is offered, we say so.":           "shipping_cost=unclear",
		`<h2>Shipping</h2><p>By post.<div class="mini-cart">Total <b>$0</b></div>`: "shipping_cost=unclear",
	})
	wantOfNotices(t, map[string]string{
		"キャンセル|5日以内にお振込みがない場合は、キャンセルといたします。":            "returns=missing",
		"キャンセル|5日以内にご入金がない場合はキャンセルします。返品は到着後8日以内に承ります。": "returns=present",
	})
	home := "<p>店主は若いころに東京で始めた小さな事業でつまずいてしまい、300万円を失ってから、この仕事を一から覚え直してきた人です。" +
		"<p>他社なら数十万円かかります。<p>仲介手数料：30万円<h2>費用</h2><p>お見積りは無料です。<h3>運営会社</h3><dl><dt>会社名<dd>株式会社みほん</dl>"
	a := audit(t, fixtures.Routes{"/": pageOf("ja", home, "")}, nil)
	a.want(t, "price=missing other_fees=missing")
	if got := a.item("seller").Evidence; got != "会社名: 株式会社みほん" {
		t.Errorf("the seller is %q", got)
	}
}

func TestAPrivacyPolicyNamesTheRepresentative(t *testing.T) {
	for text, want := range map[string]string{
		"代表者名：見本花子":  "representative=present",
		"管理責任者：見本花子": "representative=missing",
	} {
		home := pageOf("ja", "<p>ようこそ", `<a href="/privacy">プライバシーポリシー</a>`)
		audit(t, fixtures.Routes{"/": home, "/privacy": pageOf("ja", asHTML(text), "")}, nil).want(t, want)
	}
}

func TestAnAmountDoesNotOutweighANoticeWithoutTax(t *testing.T) {
	for amount, want := range map[string]string{"3,000円": "price=unclear", "3,300円（税込）": "price=present"} {
		routes := withNotice(asHTML("販売価格|各ページに税抜で表示"))
		routes["/"] = pageOf("ja", "<p>"+amount, noticeLink)
		audit(t, routes, nil).want(t, want)
	}
}

func TestANoticeBehindAFrontDoor(t *testing.T) {
	routes := withNotice(asHTML("販売業者|株式会社みほん;提供するもの|物理的な商品の販売および発送はありません"))
	routes["/"], routes["/memo"] = pageOf("ja", `<a href="/memo">メモのアプリ</a>`, ""), pageOf("ja", "<p>メモのアプリです", noticeLink)
	audit(t, routes, nil).want(t, "seller=present shipping_cost=not_applicable")
}

func TestAPrivacyPolicyMayHoldTheTerms(t *testing.T) {
	wantOfPages(t, "Privacy policy", map[string]string{
		"Owner: Alex Example<p>Payment methods: Visa":   "representative=present payment_method=present",
		"Payment information: your credit card details": "payment_method=missing",
	})
}

func TestWhatDoesNotApplyRaisesNoFinding(t *testing.T) {
	a := audit(t, withPage("Terms", "<p>We sell digital downloads."), nil)
	if d := a.item("shipping_cost"); d.Evidence != "We sell digital downloads." || d.Fix != "" {
		t.Errorf("%+v", d)
	}
	for _, f := range a.Findings {
		if f.Subject == "shipping_cost" {
			t.Errorf("%+v", f)
		}
	}
}

func TestABasketForSaleIsChecked(t *testing.T) {
	a := audit(t, fixtures.Routes{"/": pageOf("en", `<a href="/products/shopping-basket">Shopping basket</a>`, "")}, nil)
	if len(a.Links) != 1 || a.Links[0].Status != report.LinkBroken {
		t.Errorf("%+v", a.Links)
	}
}

func TestLogosNameWaysToPay(t *testing.T) {
	wantOfPages(t, "Terms", map[string]string{
		`<svg><title>Visa</title></svg><img alt="PayPal logo">`: "payment_method=present",
		`<ul class="payment-icons"><li><img alt="Visa"></ul>`:   "payment_method=present",
		`Our customers: <img alt="Visa"><img alt="Example">`:    "payment_method=missing",
	})
}

func TestTermsThatWereNotSeen(t *testing.T) {
	const talk = "<p>Our workshop is open to visitors on weekdays, and we would love to see you there."
	wantOfPages(t, "Shipping", map[string]string{
		talk + `<div id="x1"></div><script>fill("x1")</script>`:                            "shipping_cost=not_checked returns=not_checked",
		talk + `<p>Orders arrive in 3 days.<div id="x1"></div><script>fill("x1")</script>`: "shipping_cost=missing",
		talk + `<div class="spacer"></div><script>count()</script>`:                        "shipping_cost=missing",
		talk + `<iframe src="https://policies.test/1"></iframe>`:                           "shipping_cost=not_checked",
		talk + `<meta http-equiv="refresh" content="0;url=https://mall.test/">`:            "shipping_cost=not_checked",
		talk + `<dialog><h2>Shipping costs</h2><p>$5 for each order</dialog>`:              "shipping_cost=not_checked",
	})
	t.Run("a page that is too long", func(t *testing.T) {
		audit(t, withPage("Shipping", "<p>"+strings.Repeat("Tea<br>", mostLines)+"Shipping is $5"), nil).want(t, "shipping_cost=not_checked")
	})
	t.Run("a page with only the site's furniture", func(t *testing.T) {
		routes := withPage("Shipping", talk+`<h1>Shipping</h1><script src="a.js"></script>`)
		routes["/"] = pageOf("en", talk, `<a href="/p">Shipping</a>`)
		audit(t, routes, nil).want(t, "shipping_cost=not_checked")
	})
	t.Run("a notice that refers to another", func(t *testing.T) {
		notice := asHTML("販売業者|株式会社みほん") + `<a href="https://app.test/law">特定商取引法に基づく表記</a>`
		audit(t, withNotice(notice), nil).want(t, "seller=present returns=not_checked")
	})
	t.Run("another language under an English theme", func(t *testing.T) {
		home := pageOf("en", strings.Repeat("<p>Vendemos chá de folhas inteiras em pequenas latas, desde sempre.", 12), "")
		audit(t, fixtures.Routes{"/": home}, nil).want(t, "all=not_checked")
	})
	t.Run("a shop that a script builds", func(t *testing.T) {
		home := pageOf("en", talk+`<div id="wares"></div><script src="a.js"></script>`, "")
		audit(t, fixtures.Routes{"/": home}, nil).want(t, "all=not_checked")
	})
	t.Run("a footer that a script fills", func(t *testing.T) {
		home := fixtures.File(`<html lang="en"><body>` + strings.Repeat(talk, 5) + `<div id="footer-placeholder"></div><script src="a.js"></script>`)
		audit(t, fixtures.Routes{"/": home}, nil).want(t, "all=not_checked")
	})
}
