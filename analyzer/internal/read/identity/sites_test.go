package identity

import (
	"slices"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
)

// testHomes reads each body as a home page. It must give the same facts whether its text is called main or navigation.
func testHomes(t *testing.T, cases [][3]string) {
	t.Helper()
	for _, c := range cases {
		for _, region := range []page.Region{page.Main, page.Navigation} {
			home := source(t, "https://site.example/", "", c[0], c[1])
			for i, passage := range home.Passages {
				if passage.Region == page.Main || passage.Region == page.Navigation {
					home.Passages[i].Region = region
				}
			}
			if got := strings.Join(summary(Extract([]Source{home})), "; "); got != c[2] {
				t.Errorf("%s, as %s\n got %s\nwant %s", c[1], region, got, c[2])
			}
		}
	}
}

func TestPartsOfAHomePage(t *testing.T) {
	const (
		details = `<p>Quitte GmbH<br>Birnenweg 7<br>04109 Leipzig<p>Telefon: 0341 5550123`
		all     = "name Quitte GmbH; address Birnenweg 7, 04109 Leipzig; phone +493415550123"
		other   = `<p>Mispel GmbH<br>Amtsweg 1<br>65183 Wiesbaden<p>Telefon: 0611 123456`
	)
	testHomes(t, [][3]string{
		{"de", `<h1>Obst</h1><footer>` + details + `</footer>`, all},
		{"de", `<h1>Obst</h1><div class="site-footer">` + details + `</div>`, all},
		{"de", `<h1>Obst</h1><div>` + details + `<p>© 2025</div>`, all},
		{"de", `<h1>Obst</h1><section><div><h2>Kontakt</h2></div>` + details + `</section><div>` + other + `</div>`, all},
		{"de", `<h1>Obst</h1><div id="contact">` + details + `</div>`, all},
		{"de", `<h1>Obst</h1><div style="display:none"><h2>Impressum</h2>` + details + `</div>`, all},
		{"de", `<h1>Obst</h1><dialog id="impressum">` + details + `</dialog>`, all},
		{"de", `<h1>Obst</h1><div style="display:none"><h2>Partner</h2>` + other + `</div>`, ""},
		{"de", `<h1>Obst</h1><div>` + details + `</div>`, "address Birnenweg 7, 04109 Leipzig; phone +493415550123"},
		{"de", `<h1>Höfe</h1><div>` + details + `</div><div class="card-footer">` + other + `</div>`, ""},
		{"en", `<div class="page with_header"><p>Published by: Medlar Ltd</div>`, ""},
		{"en", `<footer>Site by Pixel, +44 113 496 0124</footer>`, ""},
		{"ja", `<h1>果物</h1><dl><dt>会社名<dd>株式会社かりん</dl>`, "name 株式会社かりん"},
		{"ja", `<h1>求人</h1><dl><dt>会社名<dd>株式会社かりん<dt>会社名<dd>株式会社びわ</dl>`, ""},
		{"de", `<h1>Blog</h1><article>` + other + `</article>`, ""},
		{"de", `<div class="sticky-footer"><h1>Höfe</h1>` + details + other + `</div>`, ""},
	})
}

func TestCopyrightHolders(t *testing.T) {
	testHomes(t, [][3]string{
		{"fr", `<title>Atelier Coing</title><footer>© 2025 Atelier Coing. Tous droits réservés</footer>`, "name Atelier Coing"},
		{"en", `<title>Jam | Quince &amp; Pear</title><footer>Quince &amp; Pear © 2025</footer>`, "name Quince & Pear"},
		{"en", `<title>Quince</title><footer>Copyright 2025 Quince All rights reserved</footer>`, "name Quince"},
		{"ja", `<title>かりん堂</title><footer>© Karindo. All rights reserved.</footer>`, "name Karindo"},
		{"ja", `<footer><span>© <b>株式会社かりんの木</b></span><span>毎日に果物を。</span></footer>`, "name 株式会社かりんの木"},
		{"en", `<title>Quince</title><footer>© 2025 Pixel Themes</footer>`, ""},
		{"en", `<title>Your Company</title><footer>© 2025 Your Company</footer>`, ""},
		{"en", `<title>Medlar in bloom</title><h1>Spring</h1><figure><figcaption>© Medlar</figcaption></figure>`, ""},
	})
}

func TestNameInTitle(t *testing.T) {
	testHomes(t, [][3]string{
		{"de", `<title>Obst aus Leipzig | Hof Quitte</title><footer>post@quitte.test</footer>`, "name Hof Quitte; email post@quitte.test"},
		{"de", `<title>Obst aus Leipzig</title><footer>post@quitte.test</footer>`, "email post@quitte.test"},
	})
}

func TestNamesInANotice(t *testing.T) {
	testLists(t, "name", [][3]string{
		{"de", `<p>Werft am Kai GmbH`, "name Werft am Kai GmbH"},
		{"de", `<p>Hotel an der Förde GmbH`, "name Hotel an der Förde GmbH"},
		{"de", `<p>Ein Angebot der Quitte GmbH`, ""},
		{"de", `<p>Willkommen im Hotel Quitte GmbH`, ""},
		{"de", `<p>Angaben nach § 5 DDG: Quitte GmbH Birnenweg 7`, "name Quitte GmbH"},
		{"fr", `<h2>Éditeur du site</h2><p><b>Nom</b> : Atelier Coing`, "name Atelier Coing"},
		{"fr", `<h2>Éditeur du site</h2><p><b>Statut</b> : Artisan`, ""},
		{"de", `<p>Tel. 069 90009123<p>Bankverbindung:<br>Sparbuch eG`, ""},
		{"de", `<p>Tel. 069 90009123<h2>Absicherung</h2><p>Mispel AG`, ""},
		{"en", `<p>Kdoule s.r.o.`, "name Kdoule s.r.o."},
		{"de", `<h2>Angaben</h2><p>Salon Quitte<br>Inhaberin: A. Birne<br>Birnenweg 7<br>04109 Leipzig`, "name Salon Quitte"},
		{"de", `<p>Vertreten durch:<br>A. Birne<br>Birnenweg 7<br>04109 Leipzig`, ""},
		{"de", `<p>Impressum<p>Birnenweg 7<br>04109 Leipzig`, ""},
		{"fr", `<p>Ce site est édité par Coing, société par actions simplifiée.`, "name Coing"},
		{"ja", `<table><tr><th>販売事業者名<td>合同会社かりんの木</table>`, "name 合同会社かりんの木"},
		{"ja", `<p>株式会社かりんは、果物を販売します。`, "name 株式会社かりん"},
	})
}

func TestMoreShapesOfAddress(t *testing.T) {
	testLists(t, "address", [][3]string{
		{"de", `<p>Quitte GmbH Birnenweg 7 c/o Hofhaus 12435 Berlin E-Mail: post@quince.example`, "address Birnenweg 7, 12435 Berlin"},
		{"de", `<p>Große Bleiche 12<br>55116 Mainz`, "address Große Bleiche 12, 55116 Mainz"},
		{"de", `<p>HRB 1234<br>10115 Berlin`, ""},
		{"en", `<p>Updated March 12, 2024 Quince`, ""},
		{"en", `<p>Orchard House,<br>Pear Road, Leeds,<br>LS1 9ZZ`, "address Orchard House, Pear Road, Leeds, LS1 9ZZ"},
		{"en", `<p>Quince Limited Orchard House, Pear Road, Leeds LS1 9ZZ`, "address Orchard House, Pear Road, Leeds LS1 9ZZ"},
		{"de", `<p>Anna Birne Ring 10<br>49808 Lingen`, "address Anna Birne Ring 10, 49808 Lingen"},
		{"it", `<p>Sede: Via dei Peri, 16 — Lana (BZ)`, "address Via dei Peri, 16 - Lana (BZ)"},
		{"en", `<p>Unit A1 Pear House, 23 Greenside<p>Leeds · LS1 9ZZ`, "address Unit A1 Pear House, 23 Greenside, Leeds, LS1 9ZZ"},
		{"it", `<p>Via dei Peri 14, 56032 Bientina (PI)`, "address Via dei Peri 14, 56032 Bientina (PI)"},
		{"ru", `<p>Адрес: г. Казань, ул. Грушевая, д. 15, помещение № 2. Все реквизиты ниже`,
			"address г. Казань, ул. Грушевая, д. 15, помещение No 2"},
		{"ja", `<p>〒060-0000 北海道札幌市中央区北1条西2丁目`, "address 〒060-0000 北海道札幌市中央区北1条西2丁目"},
		{"ja", `<p>〒100-0001 東京都千代田区千代田9-9-9 かりんビル2F<p>東京都千代田区千代田9-9-9`, "address 〒100-0001 東京都千代田区千代田9-9-9 かりんビル2F"},
	})
}

func TestPlaceholdersAndCredits(t *testing.T) {
	testLists(t, "", [][3]string{
		{"ja", `<dl><dt>会社名<dd>株式会社〇〇<dt>所在地<dd>〒000-0000 ○○県○○市1-1<dt>メール<dd>info@shop.example.jp</dl>`, ""},
		{"de", `<p>Musterfirma GmbH<br>Musterstraße 1<br>12345 Musterstadt`, ""},
		{"fr", `<p>Raison sociale : [à remplir]<p>Tél. 01 23 45 67 89, info@xxxx.com`, ""},
		{"fr", `<p>Tél. 04 65 71 00 10<h2>Créateur du site</h2><p>Nèfle<p>8 rue des Pins<p>30000 Nîmes<p>Tél. 04 65 71 00 20`,
			"phone +33465710010"},
	})
}

func TestEmailsBesideOtherText(t *testing.T) {
	testLists(t, "", [][3]string{
		{"en", `<p><b>Email</b><span>jam@b.test</span>`, "email jam@b.test"},
		{"en", `<p>MAIL.jam@b.test`, "email jam@b.test"},
		{"en", `<p>mail.order@b.test`, "email mail.order@b.test"},
		{"en", `<p>jam@<span style="display: table-column">remove</span>b.test`, "email jam@b.test"},
	})
}

func TestPhonesWithoutALabel(t *testing.T) {
	testLists(t, "phone", [][3]string{
		{"fr", `<p>4 rue des Poires<p>53000 Laval<p>04 65 71 00 10`, "phone +33465710010"},
		{"de", `<p>post@quince.example<p>Steuernummer<p>069 90009123`, ""},
		{"de", `<p>post@quince.example<p>Fax<p>069 90009123`, ""},
		{"en", `<p>Siège social : Laval<p>Téléphone : 04 65 71 00 10<p>Horaires : le matin`, "phone +33465710010"},
	})
}

func TestWrongLinks(t *testing.T) {
	for body, want := range map[string][]WrongLink{
		`<a href="tel:06990009132">069 90009123</a>`:               {{"069 90009123", "06990009132", "https://quince.example/"}},
		`<a href="tel:+496990009123">069 / 9000 9123</a>`:          nil,
		`<a href="tel:00496990009123">+49 (0)69 90009123</a>`:      nil,
		`<a href="tel:06990009123">Anrufen, 9 bis 17 Uhr</a>`:      nil,
		`<a href="tel:06990009123">Anrufen, 08.00 - 17.00</a>`:     nil,
		`<a href="tel:06990009123">Mo-Fr 0800-1700 erreichbar</a>`: nil,
	} {
		found := Extract([]Source{source(t, "https://quince.example/", topic.Contact, "de", body)})
		if got := summary(found); !slices.Equal(found.WrongLinks, want) || !slices.Equal(got, []string{"phone +496990009123"}) {
			t.Errorf("%s: got %q and %q", body, got, found.WrongLinks)
		}
	}
}
