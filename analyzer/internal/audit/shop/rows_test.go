package shop

import (
	"testing"

	"github.com/unscripted-project/unscripted/fixtures"
)

func TestARowUnderAnUnknownLabel(t *testing.T) {
	wantOfNotices(t, map[string]string{
		"お届け代|一律600円":                                         "shipping_cost=present delivery_timing=missing other_fees=missing price=missing",
		"お取り替え|お届けから8日以内にご連絡ください":                             "returns=present delivery_timing=missing payment_timing=missing",
		"お運び|全国一律600円":                                        "shipping_cost=present",
		"お運び|600円;お戻し|8日まで":                                   "shipping_cost=not_checked returns=not_checked phone=missing",
		"お運び：600円":                                            "shipping_cost=not_checked returns=missing",
		"■販売業者<br>株式会社みほん<br>■お戻し<br>8日まで":                    "returns=not_checked shipping_cost=missing",
		"あるじ|見本 花子;売り手|株式会社みほん":                               "representative=not_checked seller=not_checked",
		"資本金|300万円;保証期間|到着後30日以内にご連絡ください":                     "shipping_cost=missing returns=missing",
		"<h2>お支払い方法</h2><table><tr><th>1万円まで<td>330円</table>": "shipping_cost=missing",
	})
	wantOfPages(t, "Legal notice", map[string]string{
		"Carriage|£4.95 per order;Changed your mind?|Send it back within 30 days": "shipping_cost=present returns=present delivery_timing=missing",
		"Getting it to you|£4.95;Second thoughts|You have 30 days":                "shipping_cost=not_checked returns=not_checked phone=missing",
		"Share capital|£100;Warranty|2 years":                                     "shipping_cost=missing returns=missing",
	})
}

func TestAShopOfDownloadsShipsNothing(t *testing.T) {
	wantOfNotices(t, map[string]string{
		"引渡し時期|決済完了後すぐにダウンロードできます":          "shipping_cost=not_applicable",
		"販売価格|型紙をPDFで販売しています":               "shipping_cost=not_applicable",
		"引渡し時期|決済完了後すぐにダウンロードできます。冊子は郵送します": "shipping_cost=missing",
	})
	for home, want := range map[string]string{
		"Knitting patterns as digital downloads.":                         "shipping_cost=not_applicable delivery_timing=not_applicable",
		"Knitting patterns as digital downloads.<p>Wool goes by courier.": "shipping_cost=missing",
		"Knitting patterns.": "shipping_cost=missing",
	} {
		routes := fixtures.Routes{
			"/":      pageOf("en", "<p>"+home, `<a href="/terms">Terms</a>`),
			"/terms": pageOf("en", "<p>We may refuse orders that share a shipping address.", ""),
		}
		audit(t, routes, nil).want(t, want)
	}
}

func TestASampleNameAmongPlaceholders(t *testing.T) {
	wantOfNotices(t, map[string]string{
		"販売業者|株式会社〇〇;運営責任者|山田 太郎":  "representative=unclear",
		"販売業者|株式会社みほん;運営責任者|山田 太郎": "representative=present",
		"販売業者|株式会社〇〇;運営責任者|見本 花子":  "representative=present",
	})
}
