package shop

import (
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// japanAdvice is what a report says of each item in rules/japan.txt.
func japanAdvice() map[string]advice {
	law := message.New("shop.law-japan", "Japan's Act on Specified Commercial Transactions asks a mail-order seller to show this.")
	return map[string]advice{
		"seller": {
			name: message.New("shop.seller-name-japan", "Seller (販売業者)"),
			law:  law,
			lack: message.New("shop.seller-lack-japan", "It gives no legal name: a shop's name or an unregistered trade name is not enough."),
			alsoLack: message.New("shop.seller-also-lack-japan", "It names no company. That is right for a sole trader's own name or "+
				"registered trade name, but a shop's name is not enough."),
			fix: message.New("shop.seller-fix-japan",
				"In the legal notice, give the company's registered name, or a sole trader's own full name or registered trade name."),
		},
		"representative": {
			name: message.New("shop.representative-name-japan", "Manager (責任者)"),
			law:  law,
			note: message.New("shop.representative-note-japan", "A company must name its representative, or the person in charge of mail order."),
			lack: message.New("shop.representative-lack", "It names no person."),
			fix: message.New("shop.representative-fix-japan",
				"In the legal notice, give the full name of the company's representative, or of the person in charge of mail order."),
		},
		"address": {
			name: message.New("shop.address-name-japan", "Address (住所)"),
			law:  law,
			lack: message.New("shop.address-lack-japan",
				"It stops before the house number, or does not promise to disclose it without delay on request."),
			fix: message.New("shop.address-fix-japan", "Give the whole address at which the business works, down to the house number. "+
				"Or say that it is disclosed without delay on request: 「請求があった場合は遅滞なく開示します」."),
		},
		"phone": {
			name: message.New("shop.phone-name-japan", "Phone (電話番号)"),
			law:  law,
			lack: message.New("shop.phone-lack-japan", "It gives no number, and does not promise to disclose one without delay on request."),
			fix: message.New("shop.phone-fix-japan", "Give a number at which the seller can be reached. Or say that it is disclosed "+
				"without delay on request: 「請求があった場合は遅滞なく開示します」."),
		},
		"price": {
			name: message.New("shop.price-name-japan", "Price (販売価格)"),
			law:  law,
			lack: message.New("shop.price-lack-japan", "It gives no price that includes consumption tax."),
			fix:  message.New("shop.price-fix-japan", "Show the price that is really charged, with consumption tax, on each product's page."),
		},
		"shipping_cost": {
			name: message.New("shop.shipping-cost-name-japan", "Shipping cost (送料)"),
			law:  law,
			note: message.New("shop.shipping-cost-note-japan", "Without it, buyers may take the price to include shipping."),
			lack: message.New("shop.shipping-cost-lack", "It gives no amount for an ordinary order."),
			fix: message.New("shop.shipping-cost-fix-japan",
				"State shipping in yen, for each region if it differs, or say that it is free. 「実費」 or 「地域により異なります」 alone is not enough."),
		},
		"other_fees": {
			name: message.New("shop.other-fees-name-japan", "Other fees (手数料)"),
			law:  law,
			note: message.New("shop.other-fees-note", "A shop that charges nothing besides the price and shipping need not say so."),
			lack: message.New("shop.other-fees-lack-japan", "It names a fee without its amount."),
			fix: message.New("shop.other-fees-fix-japan",
				"List each charge besides the price and shipping with its amount, as in 「代金引換手数料 330円」, or say that there is none."),
		},
		"payment_method": {
			name: message.New("shop.payment-method-name-japan", "How to pay (支払方法)"),
			law:  law,
			lack: message.New("shop.payment-method-lack", "It names no way to pay."),
			fix:  message.New("shop.payment-method-fix-japan", "List every way to pay that the shop accepts."),
		},
		"payment_timing": {
			name: message.New("shop.payment-timing-name-japan", "When to pay (支払時期)"),
			law:  law,
			lack: message.New("shop.payment-timing-lack-japan", "It does not say when the money is due."),
			fix: message.New("shop.payment-timing-fix-japan",
				"Say when payment is due for each way to pay, as in 「クレジットカード：ご注文時」 or 「銀行振込：ご注文後7日以内」."),
		},
		"delivery_timing": {
			name: message.New("shop.delivery-timing-name-japan", "Delivery (引渡時期)"),
			law:  law,
			lack: message.New("shop.delivery-timing-lack", "It gives no period or date."),
			fix:  message.New("shop.delivery-timing-fix-japan", "State a period or a latest date, as in 「ご注文から3営業日以内に発送」."),
		},
		"returns": {
			name:     message.New("shop.returns-name-japan", "Returns (返品)"),
			law:      law,
			note:     message.New("shop.returns-note-japan", "Where nothing is shown, buyers may return goods for eight days."),
			lack:     message.New("shop.returns-lack", "It does not say whether returns are accepted, and until when."),
			alsoLack: message.New("shop.returns-also-lack", "It does not say who pays for sending goods back."),
			fix: message.New("shop.returns-fix-japan",
				"Say whether goods can be returned, within how many days, and who pays the shipping. 「その都度ご相談」 is not enough."),
		},
	}
}
