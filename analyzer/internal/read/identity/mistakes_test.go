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
		{"its own", topic.About, "en-GB", `<p>We were founded in 1990, with company number 01234560.`, []string{"gb_company_number 01234560"}},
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
