package identity

import (
	"slices"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
)

// testLists compares only the facts of the named lists, joined by "; ". A case is a language, a body and the facts.
func testLists(t *testing.T, lists string, cases [][3]string) {
	t.Helper()
	for _, c := range cases {
		facts := summary(Extract([]Source{source(t, "https://quince.example/p/1", topic.Notice, c[0], c[1])}))
		facts = slices.DeleteFunc(facts, func(fact string) bool {
			return lists != "" && !slices.Contains(strings.Fields(lists), strings.Fields(fact)[0])
		})
		if got := strings.Join(facts, "; "); got != c[2] {
			t.Errorf("%s\n got %s\nwant %s", c[1], got, c[2])
		}
	}
}

func TestCountryOfPhones(t *testing.T) {
	testLists(t, "phone", [][3]string{
		{"de", `<p>Birnenstrasse 1<br>8001 Zürich<p>Tel. 044 123 45 67`, "phone +41441234567"},
		{"de-DE", `<p>Birnenstrasse 1<br>8610 Uster<br>Schweiz<p>Tel. 044 123 45 67`, "phone +41441234567"},
		{"de", `<p>Birnenstrasse 1<p>8610 Uster<p>Schweiz<p>Tel. 044 123 45 67`, "phone +41441234567"},
		{"de", `<p>Birnenstrasse 1, CH-8610 Uster<p>Tel. 044 123 45 67`, "phone +41441234567"},
		{"de", `<p>Birnenstrasse 1, 8610 Uster<p>Tel. 044 123 45 67`, ""},
		{"de", `<p>Birnenstrasse 1, 8610 Uster<p>Tel. +41 44 123 45 67<p>Mobil 079 123 45 67`, "phone +41441234567; phone +41791234567"},
		{"de", `<p>Tel. +41 44 123 45 67<p>Mobil 079 123 45 67`, "phone +41441234567"},
		{"de", `<p>Tel. 044 123 45 67<p>MWST-Nr: CHE-123.456.788`, "phone +41441234567"},
		{"de", `<p>Tel. 0664 1234567<p>UID-Nr: ATU12345675`, "phone +436641234567"},
		{"de", `<p>Birnengasse 1/4, 1060 Wien<p>Tel. 0664 1234567`, "phone +436641234567"},
		{"de", `<p>Birnenweg 1, 39011 Lana (Italien)<p>Tel. 0473 123456`, "phone +390473123456"},
		{"de", `<p>Birnenweg 1, 82031 Grünwald<p>Tel. 089 12345678<p>Wir liefern nach Deutschland, Österreich.`, "phone +498912345678"},
		{"de", `<p>Birnenweg 1, 82031 Grünwald<p>Birnenstrasse 1, 8001 Zürich<p>Tel. 044 123 45 67`, ""},
		{"fr", `<p>Rue des Poires 1, 1300 Wavre, Belgique<p>Tél. 0470 12 34 56`, "phone +32470123456"},
		{"fr", `<p>TVA : BE 0123.456.749<p>Tél. 0470 12 34 56`, "phone +32470123456"},
		{"fr", `<p>5 rue de Genève, 74100 Annemasse<p>Tél. 04 65 71 12 34`, "phone +33465711234"},
		{"fr", `<p>Quartier des Poires, Casablanca<p>Tél. 05 22 12 34 56`, ""},
		{"es", `<p>Avda. México, 3, 41001 Sevilla<p>Tel. 954 12 34 56`, "phone +34954123456"},
		{"es", `<p>Calle Peral 222, 06600 Ciudad de México. Tel. 55 1234 5678`, "phone +525512345678"},
		{"ru", `<p>220000, г. Минск, ул. Грушевая, 5<p>Тел. 8 (029) 123-45-67`, "phone +375291234567"},
	})
	found := Extract([]Source{
		source(t, "https://quince.example/contact", topic.Contact, "de", `<p>Tel. 044 123 45 67`),
		source(t, "https://quince.example/legal", topic.Notice, "de", `<p>Birnenstrasse 1, 8610 Uster, Schweiz`),
	})
	if len(found.Phones) != 1 || found.Phones[0].Value != "+41441234567" {
		t.Errorf("with the address on another page: got %q", found.Phones)
	}
}

func TestNumbersBesideABank(t *testing.T) {
	const bank, banks, own = `<p>Банк: АО «Копилка»`, `<p>ИНН 7709876545`, `<p>ИНН 7701234560`
	testLists(t, "inn kpp ogrn", [][3]string{
		{"ru", `<table><tr><td>Банк<td>АО «Копилка»<tr><td>БИК<td>044525000<tr><td>ИНН<td>7701234560<tr><td>КПП<td>770101001</table>`, "inn 7701234560; kpp 770101001"},
		{"ru", bank + `<p>ОГРН 1027700000019`, "ogrn 1027700000019"},
		{"ru", bank + `<br>ИНН 7701234560, КПП 770101001`, "inn 7701234560; kpp 770101001"},
		{"ru", own + bank + `<p>ОГРН 1027700000019`, "inn 7701234560; ogrn 1027700000019"},
		{"ru", bank + banks + `<p>БИК 044525000` + own, "inn 7701234560"},
		{"ru", bank + banks + `<p>Получатель: ООО «Айва»` + own, "inn 7701234560"},
		{"ru", bank + banks + `<p>к/с 30101810000000000000`, ""},
		{"ru", bank + banks + own, ""},
		{"ru", bank + `, ИНН 7709876545<p>КПП 770901001`, ""},
		{"ru", bank + `<p>ИНН банка 7709876545<p>КПП 770901001`, ""},
		{"ru", `<p>Реквизиты банка:<p>АО «Копилка»` + banks, ""},
		{"ru", `<h2>Банк</h2><p>АО «Копилка»` + banks, ""},
		{"ru", bank + banks + `<footer>ИНН 7701234560</footer>`, "inn 7701234560"},
	})
}

func TestLabelsInAHeaderRow(t *testing.T) {
	testLists(t, "", [][3]string{
		{"ru", `<table><thead><tr><th>ИНН<th>КПП<th>ОГРН<tbody><tr><td>7701234560<td><b>7701</b>01001<td>1027700000019</table>`, "inn 7701234560; kpp 770101001; ogrn 1027700000019"},
		{"ru", `<table><tr><td>ИНН<td>КПП<td>ОГРН<tr><td>7701234560<td><td>1027700000019</table>`, "inn 7701234560; ogrn 1027700000019"},
		{"de", `<table><tr><th>Fax<th>Telefon<tr><td>069 90009124<td>069 90009123</table>`, "phone +496990009123"},
		{"ru", `<table><tr><th>ОКПО<th>ИНН<tr><td>0123456789<td>7701234560<tr><td>0123456780<td>7709876545</table>`, ""},
	})
}

func TestNumbersAfterAnAside(t *testing.T) {
	testLists(t, "", [][3]string{
		{"it", `<p>P.IVA e Reg. Imprese di Milano n. 76543210157`, "vat IT76543210157"},
		{"it", `<p>Codice Fiscale, Partita IVA e numero di iscrizione al Registro delle Imprese di Firenze: 76543210157`, "vat IT76543210157"},
		{"it", `<p>P.IVA e Reg. Imprese di Milano n. 76543210158`, ""},
		{"it", `<p>P.IVA obbligatoria per l'ordine 76543210157`, ""},
		{"de", `<p>USt-IdNr. gemäß § 27a UStG: 123456788`, "vat DE123456788"},
		{"de", `<p>USt-IdNr. gemäß § 27a UStG:<p>DE123456788`, "vat DE123456788"},
	})
}

func TestInvoiceNumbers(t *testing.T) {
	testLists(t, "", [][3]string{
		{"ja", `<dl><dt>適格請求書発行事業者登録番号<dd>T7123456789012</dl>`, "jp_corporate_number 7123456789012"},
		{"ja", `<p>登録番号：Ｔ７－１２３４－５６７８－９０１２`, "jp_corporate_number 7123456789012"},
		{"ja", `<p>登録番号 7123456789012`, ""},
		{"ja", `<p>登録番号 T1810000000000`, ""},
	})
}

func TestInvitationsToCall(t *testing.T) {
	for _, c := range []struct{ language, number, want, phrases string }{
		{"en-GB", "020 7946 0123", "+442079460123", "Call us today on|Give us a ring on|You can reach us at|Give us a call:"},
		{"it", "02 8765 4321", "+390287654321", "Chiamaci subito allo|Chiama il numero|Contattaci al"},
		{"de", "069 90009123", "+496990009123", "Rufen Sie uns an:|Rufen Sie uns gerne an unter|Ruf uns an!|Sie erreichen uns telefonisch unter der Nummer"},
		{"fr", "01 99 00 12 34", "+33199001234", "Appelez-nous au|Appelez le|Contactez-nous au|Vous pouvez nous joindre par téléphone au"},
		{"es", "954 12 34 56", "+34954123456", "Llámanos al|Llámenos ahora:|Teléfono de contacto:"},
		{"ru", "8 (495) 123-45-67", "+74951234567", "Позвоните нам по номеру|Звоните:|Телефон для связи:"},
		{"ja", "03-1234-5678", "+81312345678", "お電話でのお問い合わせ<p>|お電話でのご注文はこちら|電話でのご予約："},
	} {
		for phrase := range strings.SplitSeq(c.phrases, "|") {
			testLists(t, "", [][3]string{{c.language, "<p>" + phrase + " " + c.number, "phone " + c.want}})
		}
	}
}

func TestOtherParties(t *testing.T) {
	testLists(t, "", [][3]string{
		{"en-GB", `<p>Customer service: 0113 496 0123<p>You can complain to the ICO, tel. 020 7946 0123`, "phone +441134960123"},
		{"en", `<p>Quince Ltd<h2>EU representative</h2><p>Mispel GmbH, Amtsweg 1, 65183 Wiesbaden, rep@mispel.example`, "name Quince Ltd"},
		{"de", `<p>Quitte GmbH<h3>Datenschutzbeauftragter</h3><p>Mispel GmbH<br>Amtsweg 1<br>65183 Wiesbaden<br>Tel. 0611 123456`, "name Quitte GmbH"},
		{"de", `<p>Quitte GmbH<p>Bankverbindung:<p>Sparbuch AG, Geldweg 1, 60311 Frankfurt<p>USt-IdNr. DE123456788`, "name Quitte GmbH; vat DE123456788"},
		{"fr", `<p>Création du site : Nèfle SARL, 3 rue des Prunes, 75011 Paris`, ""},
		{"es", `<p>Diseño web: Níspero S.L., hola@nispero.example`, ""},
		{"it", `<p>P.IVA 76543210157<p>Soggetta a direzione e coordinamento di Nespola S.p.A., P.IVA 11111110158`, "vat IT76543210157"},
		{"ru", `<dl><dt>Банк получателя<dd>АО «Копилка», ИНН 7709876545</dl>`, ""},
		{"ja", `<table><tr><th>連絡先<td>0120-123-456<tr><th>配送業者<td>びわ運輸株式会社 TEL 03-1234-5670</table>`, "phone +81120123456"},
	})
}

func TestStreets(t *testing.T) {
	testLists(t, "address", [][3]string{
		{"de", `<p>Alte Frankfurter Landstraße 5<br>60311 Frankfurt`, "address Alte Frankfurter Landstraße 5, 60311 Frankfurt"},
		{"de", `<p>Unter den Birnen 5<br>10117 Berlin`, "address Unter den Birnen 5, 10117 Berlin"},
		{"de", `<p>Am 3 Mai 2020 Eröffnung, zum Beispiel 2021 Ernte`, ""},
		{"fr", `<p>Nous sommes au 8 rue du 8 Mai 1945, 69100 Villeurbanne.`, "address 8 rue du 8 Mai 1945, 69100 Villeurbanne"},
		{"fr", `<p>12 Bis Avenue des Poires<br>BP 12<br>84000 AVIGNON`, "address 12 Bis Avenue des Poires, BP 12, 84000 AVIGNON"},
		{"it", `<p>Via 4 Novembre, 7 - 37121 Verona`, "address Via 4 Novembre, 7 - 37121 Verona"},
		{"es", `<p>Dirección: Pol. Ind. El Peral, nave 7, 41500 Alcalá<br>Actividad: conservas`, "address Pol. Ind. El Peral, nave 7, 41500 Alcalá"},
		{"ru", `<p>Адрес: г. Казань, ул. Грушевая, 15`, "address г. Казань, ул. Грушевая, 15"},
	})
}

func TestListsOfPhones(t *testing.T) {
	testLists(t, "", [][3]string{
		{"ru", `<p>Телефоны: 8 (495) 123-45-67, 8-800-123-45-67`, "phone +74951234567; phone +78001234567"},
		{"es", `<p>Teléfonos: 954 123 456 / 654 123 456`, "phone +34954123456; phone +34654123456"},
		{"de", `<p>Tel. 069 / 900091234`, "phone +4969900091234"},
		{"ja", `<p>TEL/FAX 06-6123-4567 / 06-6123-4568`, "phone +81661234567"},
	})
}

func TestLinksThatTouch(t *testing.T) {
	testLists(t, "email", [][3]string{
		{"de", `<p><a href=/i>Impressum</a><a href=/k>a@b.test</a>`, "email a@b.test"},
		{"de", `<p><a href=/k><b>a@b.test</b></a><a href=/i>impressum</a>`, "email a@b.test"},
		{"de", `<p><a href=/i>Tel.</a><a href=/k>a@b.test</a>`, "email a@b.test"},
		{"de", `<p>Mail<a href=/k>a@b.test</a>`, "email a@b.test"},
		{"de", `<p><a href=/k><b>in</b>fo@b.test</a>`, "email info@b.test"},
		{"de", `<p>info@<a href=/>b.test</a>`, "email info@b.test"},
	})
}
