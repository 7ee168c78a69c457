package identity

import (
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
)

func TestRealisticSamples(t *testing.T) {
	testLists(t, "", [][3]string{
		{"es", `<p>Domicilio: Avenida del Ejemplo 10, 41001 Sevilla<p>NIF: B-12345678<p>Teléfono: 912 345 678<p>Móvil: 611 20 30 40`,
			"phone +34611203040"},
		{"ja", `<p>所在地：東京都港区サンプル町1-2-3<p>電話：03-1234-5678`, ""},
		{"es", `<p>Calle Peral 3, 28001 Madrid<p>Teléfono: 912 345 678`, "address Calle Peral 3, 28001 Madrid; phone +34912345678"},
	})
}

func TestNumbersOnAnAboutPage(t *testing.T) {
	testPages(t, []pageCase{
		{"its own", topic.About, "en-GB", `<p>We were founded in 1990, with company number 01234560.`,
			[]string{"gb_company_number 01234560"}},
		{"a sister's", topic.About, "en-GB", `<p>Jars come from our sister company, company number 01234560.`, nil},
		{"in the footer", topic.About, "en-GB", `<footer>Part of the group. Company number 01234560</footer>`,
			[]string{"gb_company_number 01234560"}},
	})
}

func TestSidebars(t *testing.T) {
	const details = `<h3>Kontakt</h3><p>Birnenweg 7<br>04109 Leipzig`
	own := []string{"address Birnenweg 7, 04109 Leipzig"}
	testPages(t, []pageCase{
		{"the site's", "", "de", `<main><h1>Äpfel</h1></main><aside>` + details + `</aside>`, own},
		{"named by a class", "", "de", `<h1>Äpfel</h1><div class="sidebar">` + details + `</div>`, own},
		{"a listing's", "", "de", `<main><h1>Stelle</h1><aside>` + details + `</aside></main>`, nil},
		{"with another's e-mail", "", "de", `<h1>Stelle</h1><aside>` + details + `<p>jobs@mispel.test</aside>`, nil},
		{"under another heading", "", "de", `<h1>Äpfel</h1><aside><h3>Anzeige</h3><p>Birnenweg 7<br>04109 Leipzig</aside>`, nil},
	})
}

func TestTownFirst(t *testing.T) {
	testLists(t, "address", [][3]string{
		{"de", `<p>04109 Leipzig, Birnenweg 7`, "address 04109 Leipzig, Birnenweg 7"},
		{"it", `<p>20121 Milano (MI) - Via dei Peri, 7`, "address 20121 Milano (MI) - Via dei Peri, 7"},
		{"ru", `<p>Казань, ул. Грушевая, 13`, "address Казань, ул. Грушевая, 13"},
		{"ru", `<p>пос. Садовый, Грушевый пер., д.4-а`, "address пос. Садовый, Грушевый пер., д.4-а"},
		{"de", `<p>2019 Gründung, Messeplatz 1`, ""},
	})
}

func TestStreetsWithoutAPostcode(t *testing.T) {
	testLists(t, "address", [][3]string{
		{"it", `<p>Via dei Peri, 2 - Lana (BZ)`, "address Via dei Peri, 2 - Lana (BZ)"},
		{"es", `<p>Calle del Peral nº 9<br>Úbeda, Jaén`, "address Calle del Peral no 9, Úbeda, Jaén"},
		{"fr", `<p>4 rue des Poires, Laval`, "address 4 rue des Poires, Laval"},
		{"it", `<p>Via dei Peri 2, 39011 Lana (BZ)<h2>Mappa</h2><p>Via dei Peri 2, Lana (BZ)`, "address Via dei Peri 2, 39011 Lana (BZ)"},
		{"en", `<address>Serving Leeds, York and Hull<br>01134960123</address>`, ""},
		{"it", `<p>Corso di potatura 2, Livello base per tutti`, ""},
		{"ru", `<p>ул. Грушевая, 35а, стр. 4`, "address ул. Грушевая, 35а, стр. 4"},
	})
}

func TestNumbersInAStreetsName(t *testing.T) {
	testLists(t, "address", [][3]string{
		{"ru", `<p>Казань, ул. 2-я Грушевая, д.4`, "address Казань, ул. 2-я Грушевая, д.4"},
		{"fr", `<p>9 rue des 3 poiriers<br>53000 Laval`, "address 9 rue des 3 poiriers, 53000 Laval"},
		{"it", `<p>via Peri 5/B - 38123 Trento`, "address via Peri 5/B - 38123 Trento"},
		{"es", `<p>C. de la Pera, 9<br>23400 Úbeda`, "address C. de la Pera, 9, 23400 Úbeda"},
		{"ru", `<p>Грушевая улица, 6, Казань, 420000<p>Садовая улица, 7, Казань, 420001`,
			"address Грушевая улица, 6, Казань, 420000; address Садовая улица, 7, Казань, 420001"},
	})
}

func TestOthersInANotice(t *testing.T) {
	const own = `<p>Quitte GmbH<br>Birnenweg 7<br>04109 Leipzig`
	const want = "name Quitte GmbH; address Birnenweg 7, 04109 Leipzig"
	testLists(t, "", [][3]string{
		{"de", own + `<h2>Datenschutz</h2><h3>Karten</h3><p>Betreiber: Mispel GmbH, Amtsweg 1, 65183 Wiesbaden`, want},
		{"de", `<h1>Datenschutz</h1>` + own, want},
		{"en", `<p>All trademarks are owned by Medlar Ltd`, ""},
		{"fr", `<div><p>Telephone : 04 65 71 00 10<p>Hebergeur<p>Nuage, tel : 04 65 71 00 20<p>© 2025</div>`, "phone +33465710010"},
		{"de", `<p>Inhaberin: Dr. A. Birne<p>post@b.test`, "name Dr. A. Birne; email post@b.test"},
		{"de", `<p>Straße 1<br>12345 Stadt<p>USt-IdNr. DE000000000`, ""},
	})
}

func TestMoreWaysToGiveAPhone(t *testing.T) {
	testHomes(t, [][3]string{
		{"es", `<footer>📞 954 10 20 30</footer>`, "phone +34954102030"},
		{"es", `<footer><p>954 10 20 30 - 611 20 30 40<p>hola@b.test</footer>`, "email hola@b.test; phone +34954102030"},
		{"es", `<footer><a href="https://wa.me/34611203040">Escríbenos</a></footer>`, "phone +34611203040"},
		{"en", `<footer>Phone: 01134 960123</footer>`, "phone +441134960123"},
		{"en", `<footer>Phone: (202) 555-0142</footer>`, "phone +12025550142"},
		{"en-US", `<footer><p>Téléphone : 04 65 71 00 10<p>Horaires : le matin<p>Courriel : bientôt</footer>`, "phone +33465710010"},
		{"ru", `<footer><p>Тел. +7 495 123-45-67<p>Тел. +7 843 200-10-20</footer>`, "phone +78432001020"},
	})
}

func TestNamesThatTheSiteRepeats(t *testing.T) {
	const phone, found = `<footer>Tel. +49 341 5550123</footer>`, "phone +493415550123"
	testHomes(t, [][3]string{
		{"de", `<title>Obst | Hof Quitte</title><a class="logo"><img alt="Hof Quitte Logo"></a>` + phone, "name Hof Quitte; " + found},
		{"de", `<title>Obst | Quitte GmbH</title>` + phone, "name Quitte GmbH; " + found},
		{"de", `<title>Obst | Hof Quitte</title>` + phone, found},
		{"de", `<title>Hof Quitte</title><a class="logo">Hof Quitte</a>`, ""},
		{"de", `<title>Obst</title><h2>Hof Quitte</h2><footer>© 2025 Hof Quitte Obstbau</footer>`, "name Hof Quitte Obstbau"},
		{"en", `<title>Jam</title><p>Visit our farm<footer>Visit <a href="/x">© notes</a></footer>`, ""},
		{"ru", `<title>Фрукты</title><footer>© «Айва» 2025</footer>`, "name «Айва»"},
	})
	names := Extract([]Source{
		source(t, "https://site.example/", "", "de", `<title>Obst | Hof Quitte</title>`+phone),
		source(t, "https://site.example/k", topic.Contact, "de", `<title>Kontakt | Hof Quitte</title>`),
	}).Names
	if len(names) != 1 || names[0].Value != "Hof Quitte" {
		t.Errorf("the part that two titles share: got %v", names)
	}
}

func TestMadeUpTypesOfBusiness(t *testing.T) {
	const rest = `"name":"Quince Cycles","address":"12 Pear Tree Lane, London N1 9ZZ"`
	testHomes(t, [][3]string{
		{"en", jsonLD(`"@type":"BicycleRepairShop",` + rest), "name Quince Cycles; address 12 Pear Tree Lane, London N1 9ZZ"},
		{"en", jsonLD(`"@type":"Place",` + rest), ""},
		{"en", jsonLD(`"@type":"Service","name":"Wheel truing"`), ""},
	})
}

func TestLooseWordingInANotice(t *testing.T) {
	testLists(t, "", [][3]string{
		{"ja", `<table><tr><th>販売事業者<td>かりん堂(屋号)</table>`, "name かりん堂"},
		{"de", `<p>Quitte und Mispel Obst & Gemüse Handel Nord GbR`, "name Quitte und Mispel Obst & Gemüse Handel Nord GbR"},
		{"es", `<p>Web realizada por Píxel. Tel. +34 611 20 30 40`, ""},
		{"es", `<p>Tenemos domicilio en Calle Peral 33, y abrimos a diario.`, "address Calle Peral 33"},
		{"fr", `<p>Avenue des Poires, 53000 Laval`, "address Avenue des Poires, 53000 Laval"},
		{"en", `<p>70 NW 5TH ST Miami FL 33128`, "address 70 NW 5TH ST Miami FL 33128"},
		{"en", `<p>7 Pear Road, Hobart TAS 7000`, "address 7 Pear Road, Hobart TAS 7000"},
		{"en", `<p>Address: 1 Your Street, London N1 9ZZ`, ""},
	})
}

func TestNamesOnAContactPage(t *testing.T) {
	const phone, found = `<p>Tel. +49 341 5550123`, "phone +493415550123"
	testPages(t, []pageCase{
		{"one company", topic.Contact, "de", phone + `<p>Quitte GmbH`, []string{"name Quitte GmbH", found}},
		{"two companies", topic.Contact, "de", phone + `<p>Quitte GmbH<p>Mispel AG`, []string{found}},
		{"the domain", topic.Contact, "de", `<h2>Quince</h2>` + phone, []string{"name Quince", found}},
	})
}
