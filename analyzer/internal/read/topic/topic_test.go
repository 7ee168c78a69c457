package topic

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
)

// link reads "address text", with the address relative to the site's root.
func link(t *testing.T, written string) page.Link {
	t.Helper()
	address, text, _ := strings.Cut(written, " ")
	u, err := weburl.Resolve(&url.URL{Scheme: "https", Host: "www.orchard.example", Path: "/"}, address)
	if err != nil {
		t.Fatal(err)
	}
	return page.Link{URL: u, Text: text}
}

func TestOf(t *testing.T) {
	for want, links := range map[Topic][]string{
		Contact: {
			"/p/1 Contact us", "/p/1 CONTATTI", "/p/1 Kontakt", "/p/1 Contactez-nous", "/p/1 Contactanos", "/p/1 Контакты", "/p/1 お問い合わせはこちら",
			"/p/1 Neem contact op", "/p/1 Fale conosco", "/p/1 Help & contact", "/p/1 Contact Orchard", "/p/1 Contact us | Fine fruit since 1901",
			"/Contact_Us.aspx", "/en/contact/index.html", "/kontakty/", "/otoiawase", "/%D0%9A%D0%BE%D0%BD%D1%82%D0%B0%D0%BA%D1%82%D1%8B",
			"/index.php?route=information/contact", "//contact.orchard.example/", "/blog/contact Contact", "/about Contact",
		},
		About: {
			"/p/1 About Orchard", "/p/1 Chi siamo", "/p/1 Über uns", "/p/1 Qui sommes-nous ?", "/p/1 ¿Quiénes somos?", "/p/1 О компании", "/p/1 会社概要",
			"/p/1 Orchardについて", "/ueber-uns", "/uber-uns", "/content/4-a-propos", "/o-kompanii", "/kaisha-gaiyou.html", "/about-orchard",
		},
		Notice: {
			"/p/1 Legal notice", "/p/1 Note legali", "/p/1 Impressum", "/p/1 Mentions légales", "/p/1 Aviso legal", "/p/1 Реквизиты",
			"/p/1 特定商取引法に基づく表記", "/p/1 特定商取引に関する法律に基づく表示", "/p/1 Datenschutz und Impressum", "/rekvizity", "/tokushoho", "/mentions-legales",
		},
		Terms:    {"/p/1 Terms & Conditions", "/p/1 Termini e condizioni", "/agb", "/p/1 Conditions générales de vente", "/p/1 Términos de uso", "/p/1 Оферта", "/p/1 ご利用規約"},
		Privacy:  {"/legal/privacy", "/p/1 Informativa privacy", "/datenschutzerklaerung", "/p/1 Confidentialité", "/p/1 Privacidad", "/politika-konfidencialnosti", "/p/1 ﾌﾟﾗｲﾊﾞｼｰﾎﾟﾘｼｰ"},
		Shipping: {"/p/1 Shipping & returns", "/spedizioni", "/p/1 Versandkosten", "/livraison", "/p/1 Envíos", "/dostavka-i-oplata", "/p/1 配送・送料について"},
		Returns:  {"/policies/refund-policy", "/resi", "/p/1 Widerrufsrecht", "/retours", "/devoluciones", "/p/1 Возврат товара", "/p/1 返品・交換"},
		Guide:    {"/how-to-order", "/p/1 Come ordinare", "/zahlungsarten", "/p/1 Moyens de paiement", "/como-comprar", "/p/1 Как заказать", "/p/1 ご利用ガイド"},
		Pricing:  {"//app.orchard.example/pricing", "/prezzi", "/preise", "/tarifs", "/precios", "/p/1 Цены", "/p/1 料金プラン"},
		Listing:  {"/collections/pears", "/products/", "/products/list", "/prodotti", "/p/1 Alle Produkte", "/p/1 Каталог", "/p/1 商品一覧"},
		Product:  {"/products/contact-lenses Contact lenses", "/products/contact Contact", "/collections/fruit/products/pear", "/produit/poire", "/items/4711"},
		"": {
			"/", "/p/1 How to make contact with bees", "/p/1 About a boy", "/p/1 Privacy and power", "/contact-lenses", "/about/history/1901",
			"/p/1 Contact - what a famous film can teach us about listening to the stars", "/tag/privacy Privacy", "/wiki/Contact Contact",
			"/2020/05/contact First contact with the new hive", "/login?next=/contact Contact", "/go?next=/contact",
		},
	} {
		for _, written := range links {
			if got, found := Of(link(t, written)); got != want || found != (want != "") {
				t.Errorf("%s: got %q, want %q", written, got, want)
			}
		}
	}
}

func TestIsPrivate(t *testing.T) {
	for want, links := range map[bool][]string{
		true: {
			"/login?next=/contact Sign in to contact us", "/p/1 Sign in to contact us", "/blog/wp-login.php", "/users/sign_up", "/account/addresses",
			"/checkout/2", "/p/1 Cart (3)", "/p/1 Login / Register", "/?s=pears", "/search/pears", "/products/pear?add-to-cart=7", "/?action=logout",
			"/index.php?route=account/edit", "//accounts.orchard.example/start", "/carrello", "/p/1 Accedi", "/mein-konto", "/p/1 In den Warenkorb",
			"/mon-compte", "/p/1 Déconnexion", "/p/1 Iniciar sesión", "/carrito", "/p/1 Личный кабинет", "/korzina", "/p/1 カートに入れる", "/mypage",
			"/shopping-basket", "/products/search", "/products/shopping-basket Add to basket", "/products/pear View basket",
		},
		false: {
			"/blog/how-to-write-a-login-form How to write a login form", "/help/account/closing", "/how-to-order How to order", "/cartography",
			"/p/1 Signing books at the fair", "/collections/pears?order=price", "/research", "/contact Contact",
			"/products/shopping-basket", "/collections/willow/products/shopping-bag Shopping bag",
		},
	} {
		for _, written := range links {
			if IsPrivate(link(t, written)) != want {
				t.Errorf("%s: want private %v", written, want)
			}
		}
	}
}

func TestBest(t *testing.T) {
	for _, c := range []struct {
		name, from string
		links      []string
		want       string
		topic      Topic
	}{
		{"the first topic that has a link", "/", []string{"/privacy Privacy", "/terms Terms", "/p/1 Impressum"}, "/p/1", Notice},
		{"a later topic", "/", []string{"/privacy Privacy", "/terms Terms", "/contact Contact"}, "/terms", Terms},
		{"text and address together", "/", []string{"/p/1 Imprint", "/imprint", "/a/imprint Imprint"}, "/a/imprint", Notice},
		{"a sure phrase before a weak one", "/", []string{"/p/1 Legal", "/p/2 Legal notice"}, "/p/2", Notice},
		{"nearer the root", "/", []string{"/club/terms Terms", "/terms Terms"}, "/terms", Terms},
		{"the same host", "/", []string{"//jobs.orchard.example/terms Terms", "//orchard.example/p/1 Terms"}, "//orchard.example/p/1", Terms},
		{"another host of the site", "/", []string{"//corp.orchard.example/terms"}, "//corp.orchard.example/terms", Terms},
		{"the same language", "/fr/poires", []string{"/de/impressum Impressum", "/fr/p/1 Mentions légales"}, "/fr/p/1", Notice},
		{"no language folder", "/pears", []string{"/de/terms Terms", "/p/terms Terms"}, "/p/terms", Terms},
		{"not another site", "/", []string{"//other.example/terms Terms"}, "", ""},
		{"not the page itself", "/a", []string{"/a#terms Terms", "/a/#/privacy Privacy", "http://orchard.example/a/index.html Imprint"}, "", ""},
		{"another query is another page", "/?id=1", []string{"/?id=2 Terms"}, "/?id=2", Terms},
		{"not a file", "/", []string{"/terms.PDF Terms", "/imprint.png Imprint"}, "", ""},
		{"not a private page", "/", []string{"/account/privacy Privacy"}, "", ""},
	} {
		var links []page.Link
		for _, written := range c.links {
			links = append(links, link(t, written))
		}
		got, topic, found := Best(links, link(t, c.from).URL, Notice, Terms, Privacy)
		if topic != c.topic || found != (c.want != "") || found && *got.URL != *link(t, c.want).URL {
			t.Errorf("%s: got %v as %q, want %s as %q", c.name, got.URL, topic, c.want, c.topic)
		}
	}
}

func TestEveryPhraseKeepsItsMeaning(t *testing.T) {
	for row := range strings.Lines(wordLists) {
		head, phrases, found := strings.Cut(row, ":")
		if !found || row[0] == '#' {
			continue
		}
		list := Topic(strings.Fields(head)[0])
		if !slices.Contains(all, list) && !slices.Contains([]Topic{private, ware, "aside", and, shelf, group, index, articles}, list) {
			t.Errorf("%q is no list", list)
		}
		for phrase := range strings.SplitSeq(phrases, ",") {
			key, words := fold(phrase), vocabulary()
			isKept := words.lookUp(key).topic == list || words.folders[key] == list || list == ware && words.wares[key]
			if key == "" || !isKept {
				t.Errorf("%s: %q is empty, or a later row takes it", head, phrase)
			}
		}
	}
}
