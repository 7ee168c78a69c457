package identity

import "testing"

func TestRegisterEntries(t *testing.T) {
	testLists(t, "", [][3]string{
		{"en", `<p>Company No. 01234567`, "gb_company_number 01234567"},
		{"en-US", `<p>Registered in England and Wales with company number 1234567.`, "gb_company_number 01234567"},
		{"en", `<p>Registered in Scotland, No. SC123456`, "gb_company_number SC123456"},
		{"en-NZ", `<p>Company number 1234567`, ""},
		{"en", `<p>Company number 25123891`, ""},
		{"en-GB", `<p>Charity registration number 1234567`, ""},
		{"de", `<p>Registergericht: Amtsgericht Charlottenburg, HRB 123456 B`, "handelsregister HRB123456B"},
		{"de", `<p>Handelsregister: HRA-Nr. 4711 Bonn`, "handelsregister HRA4711"},
		{"de", `<p>HRB: folgt`, ""},
		{"fr", `<p>SIRET : 732 829 320 00074`, "siret 73282932000074"},
		{"fr", `<p>SIRET : 732 829 320 00079`, "siret 73282932000079 invalid"},
		{"fr", `<p>N° SIRET 123 456 782`, "siren 123456782"},
		{"fr", `<p>Immatriculée au RCS de Nîmes sous le numéro B 123 456 782`, "siren 123456782"},
		{"fr", `<p>123 456 782 R.C.S. Nîmes`, "siren 123456782"},
		{"fr", `<p>RCS de Nîmes, au capital de 100 000 000 euros`, ""},
		{"fr", `<p>Hébergeur : Nuage, RCS Lille 123 456 782`, ""},
		{"nl", `<p>KvK-nummer: 12345678`, "kvk 12345678"},
		{"it", `<p>REA: AL-123456`, "rea AL123456"},
		{"it", `<p>R.E.A. di Milano n. 1234567`, "rea 1234567"},
		{"de", `<p>UID: CHE-100.155.212 MWST`, "ch_uid CHE100155212"},
		{"fr", `<p>IDE CHE-100.155.213`, "ch_uid CHE100155213 invalid"},
		{"de", `<p>UID-Nr.: ATU 13585627`, "vat ATU13585627"},
		{"de-AT", `<p>UID: U13585627`, "vat ATU13585627"},
		{"nl", `<p>BTW BE 0123.456.749`, "vat BE0123456749"},
		{"fr-BE", `<p>TVA 0123.456.749`, "vat BE0123456749"},
		{"cs", `<p>IČO: 251 23 891, DIČ: CZ25123891`, "ico 25123891"},
		{"en", `<p>ICO 25123891`, ""},
		{"ru", `<p>УНП 200988541`, "unp 200988541"},
	})
}
