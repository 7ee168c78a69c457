package shop

import (
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// generalAdvice is what a report says of each item in rules/general.txt.
func generalAdvice() map[string]advice {
	law := message.New("shop.law", "Buyers look for this before they order, and consumer law in many countries asks for it.")
	return map[string]advice{
		"seller": {
			name: message.New("shop.seller-name", "Seller"),
			law:  law,
			lack: message.New("shop.seller-lack", "It gives no name, or only the shop's, which may not be the legal name of the business."),
			fix:  message.New("shop.seller-fix", "Give the legal name of the business, in the footer or on the contact page."),
		},
		"representative": {
			name: message.New("shop.representative-name", "Person in charge"),
			law:  message.New("shop.representative-law", "Few countries ask for it, but buyers like to know who runs a shop."),
			lack: message.New("shop.representative-lack", "It names no person."),
			fix:  message.New("shop.representative-fix", "Name the owner or a director on the company or legal page."),
		},
		"address": {
			name: message.New("shop.address-name", "Address"),
			law:  law,
			lack: message.New("shop.address-lack", "It is not a whole postal address."),
			fix:  message.New("shop.address-fix", "Give the postal address of the business, with its street and postcode."),
		},
		"phone": {
			name: message.New("shop.phone-name", "Phone"),
			law:  law,
			lack: message.New("shop.phone-lack", "It gives no number."),
			fix:  message.New("shop.phone-fix", "Give a phone number on the contact page."),
		},
		"price": {
			name: message.New("shop.price-name", "Price"),
			law:  law,
			lack: message.New("shop.price-lack", "It gives no amount."),
			fix:  message.New("shop.price-fix", "Show each product's price in the served page, and say whether it includes tax."),
		},
		"shipping_cost": {
			name: message.New("shop.shipping-cost-name", "Shipping cost"),
			law:  law,
			lack: message.New("shop.shipping-cost-lack", "It gives no amount for an ordinary order."),
			fix:  message.New("shop.shipping-cost-fix", "State what shipping costs before the checkout, for each region if it differs."),
		},
		"other_fees": {
			name: message.New("shop.other-fees-name", "Other fees"),
			law:  law,
			note: message.New("shop.other-fees-note", "A shop that charges nothing besides the price and shipping need not say so."),
			lack: message.New("shop.other-fees-lack", "It names a charge without its amount."),
			fix: message.New("shop.other-fees-fix",
				"List each charge besides the price and shipping with its amount, or say that there is none."),
		},
		"payment_method": {
			name: message.New("shop.payment-method-name", "How to pay"),
			law:  law,
			lack: message.New("shop.payment-method-lack", "It names no way to pay."),
			fix:  message.New("shop.payment-method-fix", "List the ways to pay in words. Logos alone cannot be read by everyone."),
		},
		"payment_timing": {
			name: message.New("shop.payment-timing-name", "When to pay"),
			law:  law,
			lack: message.New("shop.payment-timing-lack", "It does not say when the money is taken."),
			fix:  message.New("shop.payment-timing-fix", "Say when the buyer is charged: on ordering, on dispatch, or by an invoice's date."),
		},
		"delivery_timing": {
			name: message.New("shop.delivery-timing-name", "Delivery time"),
			law:  law,
			lack: message.New("shop.delivery-timing-lack", "It gives no period or date."),
			fix:  message.New("shop.delivery-timing-fix", "Say how many days it takes to dispatch and to deliver an order."),
		},
		"returns": {
			name:     message.New("shop.returns-name", "Returns"),
			law:      law,
			lack:     message.New("shop.returns-lack", "It does not say whether returns are accepted, and until when."),
			alsoLack: message.New("shop.returns-also-lack", "It does not say who pays for sending goods back."),
			fix:      message.New("shop.returns-fix", "Say whether goods can be returned, within how many days, and who pays the shipping."),
		},
	}
}
