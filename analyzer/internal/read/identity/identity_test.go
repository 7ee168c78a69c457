package identity

import (
	"bytes"

	"golang.org/x/net/html"

	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
)

func source(t testing.TB, address string, about topic.Topic, language, body string) Source {
	t.Helper()
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	root, err := html.ParseWithOptions(bytes.NewReader([]byte(`<html lang="`+language+`"><body>`+body)), html.ParseOptionEnableScripting(false))
	if err != nil {
		t.Fatal(err)
	}
	items, _ := markup.Read(root, u)
	return Source{u, about, root, page.Served(root), items}
}

// summary writes every fact as "list value", so that a surplus one fails a test like a missing one.
func summary(found Identity) (facts []string) {
	for i, list := range [][]Fact{found.Names, found.Addresses, found.Emails, found.Phones, found.Profiles} {
		for _, fact := range list {
			facts = append(facts, []string{"name", "address", "email", "phone", "profile"}[i]+" "+fact.Value)
		}
	}
	for _, id := range found.Identifiers {
		facts = append(facts, id.Kind+" "+id.Value+map[bool]string{false: " invalid"}[id.Valid])
	}
	return facts
}

type pageCase struct {
	name           string
	topic          topic.Topic
	language, body string
	want           []string
}

func testPages(t *testing.T, cases []pageCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			got := summary(Extract([]Source{source(t, "https://www.quince.example/p/1", c.topic, c.language, c.body)}))
			if !slices.Equal(got, c.want) {
				t.Errorf("\n got %q\nwant %q", got, c.want)
			}
		})
	}
}

func jsonLD(members string) string {
	return `<script type="application/ld+json">{"@context":"https://schema.org",` + members + `}</script>`
}

func TestLegalNotices(t *testing.T) {
	testPages(t, []pageCase{
		{"English", topic.Notice, "en", `<p>This shop is operated by Quince &amp; Medlar Ltd, 12 Pear Tree Lane, London N1 9ZZ.</p>
			<p>Call us on 020 7946 0123. VAT registration number 123 4567 82</p>`,
			[]string{"name Quince & Medlar Ltd", "address 12 Pear Tree Lane, London N1 9ZZ", "phone +442079460123", "vat GB123456782"}},
		{"Italian", topic.Notice, "it", `<p>Cotogna S.r.l. – Via dei Peri, 7 – 20121 Milano (MI) – P.IVA e C.F. 76543210157 – Tel. 02 8765 4321 – Fax 02 8765 4322</p>`,
			[]string{"name Cotogna S.r.l.", "address Via dei Peri, 7 - 20121 Milano (MI)", "phone +390287654321", "vat IT76543210157"}},
		{"German", topic.Notice, "de", `<h1>Impressum</h1><p>Quitte Obst GmbH &amp; Co. KG<br>Birnenstraße 5a<br>60311 Frankfurt am Main</p>
			<p>Telefon: +49 (0)69 90009-123<br>Telefax: +49 (0)69 90009-124<br>E-Mail: post [at] quince [dot] example</p>
			<p>Umsatzsteuer-Identifikationsnummer gemäß § 27 a Umsatzsteuergesetz:<br>DE 123 456 788</p>
			<h2>Aufsichtsbehörde</h2><p>Amt für Obst</p><p>Amtsweg 1, 65183 Wiesbaden</p><p>Tel. 0611 123456, <a href="mailto:amt@land.example">E-Mail</a></p>`,
			[]string{"name Quitte Obst GmbH & Co. KG", "address Birnenstraße 5a, 60311 Frankfurt am Main", "email post@quince.example", "phone +496990009123", "vat DE123456788"}},
		{"French, with the host first", topic.Notice, "fr", `<p>Hébergeur :</p><p>Nuage SAS, 2 rue des Câbles, 59100 Roubaix</p><p>Tél. 03 53 01 00 00</p>
			<p>Éditeur : Coing SARL</p><p>Siège social : 8 bis rue des Poires, 75011 Paris</p><p>Tél. : 01.99.00.12.34</p><p>N° TVA intracommunautaire : FR 11 123456782</p>`,
			[]string{"name Coing SARL", "address 8 bis rue des Poires, 75011 Paris", "phone +33199001234", "vat FR11123456782"}},
		{"Spanish", topic.Notice, "es", `<dl><dt>Razón social<dd>Membrillo del Sur, S.L.<dt>CIF<dd>B-12345674<dt>Domicilio<dd>C/ Peral 3, 2º B, 41001 Sevilla<dt>Teléfono<dd>954 12 34 56</dl>`,
			[]string{"name Membrillo del Sur, S.L.", "address C/ Peral 3, 2o B, 41001 Sevilla", "phone +34954123456", "vat ESB12345674"}},
		{"Russian, with the bank's numbers", topic.Notice, "ru", `<table><tr><td>Наименование<td>ООО «Айва»<tr><td>ИНН/КПП<td>7701234560 / 770101001
			<tr><td>Юридический адрес<td>101000, г. Москва, ул. Грушевая, д. 5, офис 2
			<tr><td>Банк<td>АО «Копилка»<tr><td>ИНН<td>7709876545<tr><td>ОГРН<td>1027700000019<tr><td>Телефон<td>8 (495) 123-45-67</table>`,
			[]string{"name ООО «Айва»", "address 101000, г. Москва, ул. Грушевая, д. 5, офис 2", "phone +74951234567", "inn 7701234560", "kpp 770101001"}},
		{"Russian, with the bank first", topic.Notice, "ru", `<p>Банк получателя: АО «Копилка», ИНН 7709876545</p><p>Получатель: ООО «Айва», ИНН 7701234560</p>`,
			[]string{"name ООО «Айва»", "inn 7701234560"}},
		{"Russian, with a label for the bank's number", topic.Notice, "ru", `<p>ИНН банка 7709876545</p><p>ИНН 7701234560</p>`, []string{"inn 7701234560"}},
		{"Russian, an address in two lines", topic.Contact, "ru", `<p>420000, г. Казань,<br>ул. Грушевая, 13<br>Схема проезда</p>`, []string{"address 420000, г. Казань, ул. Грушевая, 13"}},
		{"Japanese, in full width", topic.Notice, "ja", `<table><tr><th>販売業者<td>株式会社かりん堂<tr><th>所在地<td>〒１００－０００１ 東京都千代田区千代田９ー９ー９
			<tr><th>電話番号<td>０３ー１２３４ー５６７８<tr><th>ＦＡＸ<td>０３ー１２３４ー５６７９<tr><th>法人番号<td>７１２３４５６７８９０１２</table>`,
			[]string{"name 株式会社かりん堂", "address 〒100-0001 東京都千代田区千代田9-9-9", "phone +81312345678", "jp_corporate_number 7123456789012"}},
	})
}

func TestCompanyNumbers(t *testing.T) {
	testPages(t, []pageCase{
		{"a bad checksum is kept", topic.Notice, "it", `<p>Partita IVA 76543210158</p>`, []string{"vat IT76543210158 invalid"}},
		{"no label", topic.Notice, "it", `<p>Ordine 76543210157, IT76543210157</p>`, nil},
		{"a rate", topic.Notice, "en-GB", `<p>Prices include VAT at 20% on order 123456782</p>`, nil},
		{"part of a longer number", topic.Notice, "ru", `<p>ИНН 77012345601234</p>`, nil},
		{"another country's number", topic.Notice, "en", `<p>VAT 123456789</p>`, nil},
		{"with dots", topic.Notice, "nl", `<p>Btw-nummer: NL.1234.56.782.B.01</p>`, []string{"vat NL123456782B01"}},
		{"in markup", "", "ru", jsonLD(`"@type":"Organization","taxID":"7701234560"`), []string{"inn 7701234560"}},
		{"a tax number of another kind", "", "pl", jsonLD(`"@type":"Organization","taxID":"7701234560"`), nil},
	})
}

func TestEmails(t *testing.T) {
	testPages(t, []pageCase{
		{"the site's own first", topic.Contact, "en", `<p><a href="MAILTO:jam%40post.example?cc=x@y.example">Write</a> or Shop@Quince.example.</p>`,
			[]string{"email shop@quince.example", "email jam@post.example"}},
		{"masked", topic.Contact, "en", `<p><span data-cfemail="5a303b371a2b2f3334393f743f223b372a363f">[email protected]</span></p>`, []string{"email jam@quince.example"}},
		{"links that touch", topic.Contact, "en", `<p><b>shop@quince.example</b><b>Hours</b></p>`, []string{"email shop@quince.example"}},
		{"look-alikes", topic.Contact, "en", `<p>logo@2x.png, pkg@1.2.3, @quince@social.example, you@post.example, meet at quince.example</p>`, nil},
	})
}

func TestPhones(t *testing.T) {
	testPages(t, []pageCase{
		{"one number three ways", topic.Contact, "en-GB", `<p>Phone: 020 7946 0123</p><p><a href="tel:+442079460123">+44 (0)20 7946 0123</a></p>`, []string{"phone +442079460123"}},
		{"no country", topic.Contact, "en", `<p>Phone: 020 7946 0123</p>`, nil},
		{"a shared line", topic.Contact, "it", `<p>Tel./Fax 02 8765 4321</p>`, []string{"phone +390287654321"}},
		{"a linked fax", topic.Contact, "de", `<dl><dt>Fax<dd><a href="tel:+496990009124">+49 69 90009124</a></dl><p>+49 69 90009125 (Fax)</p>`, nil},
		{"labels of one letter", topic.Contact, "de", `<p>T: 069 90009123<br>F: +49 69 90009124</p>`, []string{"phone +496990009123"}},
		{"opening hours after it", topic.Contact, "de", `<p>Tel. 069 / 90009123 9:00 bis 17:00</p>`, []string{"phone +496990009123"}},
		{"a date, a price and a bare number", topic.Contact, "de", `<p>Telefon 03.04.2021</p><p>+49 301 234 567 €</p><p>069 90009123</p>`, nil},
	})
	for address, want := range map[string]string{"https://quince.at/": "+4369912345678", "https://quince.io/": "+4969912345678"} {
		found := Extract([]Source{source(t, address, topic.Contact, "de", `<p>Tel. 0699 12345678</p>`)})
		if got := summary(found); !slices.Equal(got, []string{"phone " + want}) {
			t.Errorf("%s: got %q, want %s", address, got, want)
		}
	}
}

func TestAnalyzedPage(t *testing.T) {
	testPages(t, []pageCase{
		{"an article about others", "", "en-GB", `<article><p>Medlar Ltd, 3 Plum Road, Leeds LS1 9ZZ. Tel. +44 113 496 0123, VAT GB123456782,
			<a href="mailto:press@medlar.example">press</a></p><footer><a href="https://x.com/medlar">Medlar</a></footer></article>
			<footer>© 2019–2024 Quince Inc. All rights reserved. Website by Pixel Ltd, +44 113 496 0124</footer>`, []string{"name Quince Inc."}},
		{"a sentence is no name", "", "en", `<footer>© 2024. Made with fruit from Medlar Ltd</footer>`, nil},
		{"profiles", "", "en", `<footer><a href="https://twitter.com/@Quince?lang=en"></a><a href="https://x.com/quince"></a>
			<a href="https://de-de.facebook.com/jam.makers/"></a><a href="https://www.facebook.com/sharer.php?u=x"></a>
			<a href="https://x.com/intent/tweet"></a><a href="https://www.instagram.com/p/abc/"></a><a href="https://www.youtube.com/watch?v=1"></a>
			<a href="https://linkedin.com/in/one"></a><a href="https://linkedin.com/in/two"></a></footer>`,
			[]string{"profile https://x.com/Quince", "profile https://facebook.com/jam.makers"}},
		{"the publisher, not the subject", "", "en", jsonLD(`"@type":"Article","about":{"@type":"Organization","name":"Medlar"},
			"publisher":{"@type":"Organization","name":"Jam Weekly","sameAs":"https://github.com/jam","contactPoint":{"telephone":"020 7946 0123"},
			"address":{"streetAddress":"12 Pear Tree Lane","addressLocality":"London","addressCountry":"GB"}}`),
			[]string{"name Jam Weekly", "address 12 Pear Tree Lane, London, GB", "phone +442079460123", "profile https://github.com/jam"}},
		{"an entry in a directory", "", "en", jsonLD(`"@type":"Restaurant","name":"The Medlar","telephone":"+441134960123"`), nil},
		{"a form's labels", topic.Contact, "en", `<form><p>Company name</p><p>Address</p><p>Phone</p><p>Step 1, then 2</p></form>`, nil},
	})
}

func TestNoticeOutranksPrivacy(t *testing.T) {
	privacy := source(t, "https://quince.example/privacy", topic.Privacy, "it",
		`<p>Titolare del trattamento: Vecchia Cotogna S.p.A., P.IVA 11111110158, dati@quince.example</p><p>Scrivi anche a terzi@altro.example</p>`)
	notice := source(t, "https://quince.example/legal", topic.Notice, "it", `<p>Cotogna S.r.l., P.IVA 76543210157</p>`)
	found := Extract([]Source{privacy, notice})
	if got, want := summary(found), []string{"name Cotogna S.r.l.", "email dati@quince.example", "vat IT76543210157"}; !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	if got, want := found.Identifiers[0].Fact, (Fact{"IT76543210157", "https://quince.example/legal", "P.IVA 76543210157"}); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestListsAreCapped(t *testing.T) {
	var body strings.Builder
	for i := range 100 {
		fmt.Fprintf(&body, "<p>desk%d@quince.example</p>", i)
	}
	if got := Extract([]Source{source(t, "https://quince.example/", topic.Contact, "en", body.String())}).Emails; len(got) != maxFacts {
		t.Errorf("got %d addresses", len(got))
	}
}

func TestEachPhraseHasOneList(t *testing.T) {
	for row := range strings.Lines(wordLists) {
		title, phrases, found := strings.Cut(row, ":")
		name, _, _ := strings.Cut(title, " ")
		if !found || row[0] == '#' || row[0] == '+' || name == "country" || name == "place" {
			continue
		}
		for phrase := range strings.SplitSeq(phrases, ",") {
			phrase = normalize(strings.TrimSpace(phrase))
			if marks := findMarks(phrase + ":"); len(marks) != 1 || marks[0].list != list(name) || strings.ContainsFunc(phrase[marks[0].end:], unicode.IsLetter) {
				t.Errorf("%s: %q is read as %v", title, phrase, marks)
			}
		}
	}
}

const sampleNotice = `<p>Quitte GmbH<br>Birnenstraße 5<br>60311 Frankfurt</p><p>Tel. 069 90009123, post@quince.example</p><p>USt-IdNr. DE123456788</p>`

func FuzzExtract(f *testing.F) {
	f.Add(sampleNotice)
	f.Add(`<footer>© ООО «Айва» ИНН/КПП 7701234560/770101001 株式会社かりん <a href="//x.com/a">VAT GB GD888812326</a> TVA FR K7123456782</footer>`)
	f.Fuzz(func(t *testing.T, body string) {
		if strings.Count(body, "<") > 200 {
			t.Skip("may nest deeper than the parser allows")
		}
		found := Extract([]Source{source(t, "https://quince.example/", topic.Notice, "de", body)})
		for _, fact := range slices.Concat(found.Names, found.Addresses, found.Emails, found.Phones, found.Profiles) {
			if fact.Value == "" || len(fact.Evidence) > maxEvidence {
				t.Errorf("got %q", fact)
			}
		}
	})
}

func BenchmarkExtract(b *testing.B) {
	for _, repeats := range []int{1, 100, 1000} {
		sources := []Source{source(b, "https://quince.example/", topic.Notice, "de", strings.Repeat(sampleNotice, repeats))}
		b.Run(fmt.Sprint(repeats), func(b *testing.B) {
			for b.Loop() {
				Extract(sources)
			}
		})
	}
}
