package shop

import (
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/fixtures"
)

func TestAHeadingOrQuestionGivesAValueItsMeaning(t *testing.T) {
	wantOfPages(t, "Terms", map[string]string{
		"<h2>How long until it arrives</h2><p>Leeds: 2 days":                                "delivery_timing=present",
		"<p>How can I pay?<p>Venmo, mostly.<p>Do you gift-wrap?<p>Yes, for $2.":             "payment_method=present shipping_cost=missing",
		"<p>What does delivery cost?<p>It depends.<p>Do you gift-wrap?<p>Yes, for $2.":      "shipping_cost=missing",
		"<h2>Shipping</h2><p>If the box is crushed, call the driver back immediately.":      "delivery_timing=missing",
		"<h2>Delivery to the islands</h2><p>Our founder lived there for 12 years, he says.": "delivery_timing=missing",
	})
	wantOfNotices(t, map[string]string{
		"お代の精算方法|現金":               "payment_method=present",
		"対価の支払時期・方法|月末までに郵便振替":     "payment_method=present payment_timing=present",
		"<p>支払いはどうしますか?<p>現金でどうぞ。": "payment_method=present",
	})
}

func TestAPagesTopicGivesAValueItsMeaning(t *testing.T) {
	wantOfPages(t, "Shipping", map[string]string{
		"Small box|£3.95;Mainland|2 working days":   "shipping_cost=present delivery_timing=present",
		"<nav>Gift box, £20</nav><p>£12<p>By post.": "shipping_cost=missing",
		"We answer within 2 working days.":          "delivery_timing=missing",
	})
	wantOfPages(t, "Returns", map[string]string{"Write to us within 10 days of delivery.": "returns=present"})
	wantOfPages(t, "About", map[string]string{"Small box|£3.95;Mainland|2 working days": "shipping_cost=missing delivery_timing=missing"})
}

func TestFreeShippingOnACondition(t *testing.T) {
	wantOfPages(t, "Shipping", map[string]string{
		"Free shipping": "shipping_cost=present",
		"Free shipping<p>Spend over $60 and it goes free.":                   "shipping_cost=unclear",
		"Free shipping over $60. Smaller orders are $4.":                     "shipping_cost=present",
		"<h1>Shipping</h1><p>Baskets of $60 or more travel free.":            "shipping_cost=unclear",
		"<h1>Shipping</h1><p>It varies. A lost parcel is replaced for free.": "shipping_cost=unclear",
	})
}

func TestWhatOnlyLooksLikeAStatement(t *testing.T) {
	wantOfPages(t, "Products", map[string]string{
		"<select><option>Price: rising<option>$5</select>": "price=missing",
		"Price: $0 - $900": "price=missing",
		`<h3>Payment</h3><a href="#">Help</a><br><a href="#">Us</a>`: "payment_method=missing",
	})
	audit(t, fixtures.Routes{"/": pageOf("ja", "<dl><dt>資本金<dd>3,000,000円</dl>", "")}, nil).want(t, "price=missing")
}

func TestWhoAndWhereWithoutALabel(t *testing.T) {
	wantOfPages(t, "About", map[string]string{
		"<h3>Alex Example</h3><p>Co-founder":      "representative=present",
		"<p>Owner & baker<h3>Alex Example</h3>":   "representative=present",
		"<h3>Our Story</h3><p>Founder":            "representative=missing",
		"Unit 2/14 Sample St Exampleton VIC 3000": "address=present",
		"We planted 40 trees along the road.":     "address=missing",
		"hello@example.com · +44 113 496 0100":    "phone=present",
		"Register entry 19 018 340 643":           "phone=missing",
		"Fax|0113 496 0101":                       "phone=missing",
		"Our Patience Is Limited":                 "seller=missing",
	})
}

func TestATraceOfAnItemIsNoProofOfItsAbsence(t *testing.T) {
	wantOfPages(t, "About", map[string]string{
		"Since May the workshop has been part of Example Teas Ltd and its family.<p>© 2026 Teas": "seller=not_checked",
		"Look for the green door in LS1 4AB.":                                                    "address=not_checked",
	})
}

func TestAHeadingOnTwoThingsOwesNeither(t *testing.T) {
	wantOfPages(t, "Terms", map[string]string{
		"<h2>Orders and payment</h2><p>An order is an offer.":                         "payment_method=missing",
		"<h2>Payment</h2><p>An order is an offer.":                                    "payment_method=unclear",
		"<h2>Billing</h2><p>Gift notes cannot be changed once a box has been sealed.": "payment_timing=unclear",
	})
}

func TestANoteToSelfIsNoValue(t *testing.T) {
	wantOfNotices(t, map[string]string{
		"運営責任者|開店の前に記入;支払方法|要確認：現金など": "representative=unclear payment_method=unclear",
		"運営責任者|見本協会 事務局":              "representative=unclear",
	})
}

func TestServicesNeedNoSetWording(t *testing.T) {
	wantOfNotices(t, map[string]string{
		"サービスの内容|庭木の手入れ;解約|書面の発送から8日以内": "shipping_cost=not_applicable",
		"サービスの内容|苗木の販売;引渡時期|3日以内に発送":    "shipping_cost=missing",
	})
	audit(t, fixtures.Routes{
		"/":        pageOf("en", "<p>Fonts", `<a href="/refunds">Refunds</a> <a href="/terms">Terms</a>`),
		"/refunds": pageOf("en", "<p>These are digital products, so all sales are final.", ""),
		"/terms":   pageOf("en", "<p>We may correct errors in prices or shipping charges.", ""),
	}, nil).want(t, "shipping_cost=not_applicable delivery_timing=not_applicable")
}

func TestALongValueIsNotQuotedAsEmpty(t *testing.T) {
	row := "その他の費用|ご自宅でお使いになる回線の通信費と電気代は、お客様のご負担でお願いしております。<br>このほか、冬の間は暖房の実費をいただくことにしております。"
	if d := audit(t, withNotice(asHTML(row)), nil).item("other_fees"); !strings.Contains(d.Evidence, "暖房") {
		t.Errorf("%+v", d)
	}
}

func TestDownloadsBesideGoods(t *testing.T) {
	wantOfPages(t, "Returns", map[string]string{
		"Digital products are final.<p>If a book arrives damaged, we send another.": "shipping_cost=missing",
	})
}

func TestWhenToPayInRunningText(t *testing.T) {
	wantOfPages(t, "Terms", map[string]string{
		"Bouquets can be paid for after we have agreed the flowers.": "payment_timing=present",
		"Nothing is sent until payment has cleared.":                 "payment_timing=present",
		"The total is shown before you pay.":                         "payment_timing=missing",
	})
}

func TestANoticeSaysWhatIsSold(t *testing.T) {
	const advice = "<p>ネット通販の梱包や発送のこつを教えます。"
	for row, want := range map[string]string{
		"引渡時期|ご入金後、3日以内に面談をご案内します": "shipping_cost=not_applicable",
		"引渡時期|ご入金後、3日以内に発送をご案内します": "shipping_cost=missing",
	} {
		routes := withNotice(asHTML(row))
		routes["/"] = pageOf("ja", advice, noticeLink)
		audit(t, routes, nil).want(t, want)
	}
}
