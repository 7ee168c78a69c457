package identity

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A scheme is a kind of company number.
type scheme struct {
	shape func() *regexp.Regexp
	// check may rely on the shape.
	check func(number string) bool
}

var vatCountries = []string{"IT", "DE", "FR", "ES", "NL", "GB", "AT", "BE"}

// schemes has VAT numbers by their country, and the others by their kind.
var schemes = map[string]scheme{
	"IT":                    {pattern(`^\d{11}$`), checkItalian},
	"DE":                    {pattern(`^\d{9}$`), checkGerman},
	"FR":                    {pattern(`^[\dA-Z]{2}\d{9}$`), checkFrench},
	"ES":                    {pattern(`^(?:[A-Z]\d{7}[\dA-Z]|\d{8}[A-Z])$`), checkSpanish},
	"NL":                    {pattern(`^\d{9}B\d\d$`), checkDutch},
	"GB":                    {pattern(`^(?:\d{9}|\d{12}|(?:GD|HA)(?:\d{3}|8888\d{5}))$`), checkBritish},
	"AT":                    {pattern(`^U\d{8}$`), checkAustrian},
	"BE":                    {pattern(`^[01]\d{9}$`), checkBelgian},
	string(siren):           {pattern(`^\d{9}$`), checkSIREN},
	string(siret):           {pattern(`^\d{14}$`), checkSIRET},
	string(kvk):             {pattern(`^\d{8}$`), checkKvK},
	string(ico):             {pattern(`^\d{8}$`), checkICO},
	string(unp):             {pattern(`^\d{9}$`), checkUNP},
	string(inn):             {pattern(`^(?:\d{10}|\d{12})$`), checkINN},
	string(kpp):             {pattern(`^\d{4}[\dA-Z]{2}\d{3}$`), checkKPP},
	string(ogrn):            {pattern(`^(?:\d{13}|\d{15})$`), checkOGRN},
	string(corporateNumber): {pattern(`^\d{13}$`), checkJapanese},
}

func checkItalian(n string) bool {
	office := value(n[7:10])
	isOffice := office >= 1 && office <= 100 || office == 120 || office == 121 || office == 888 || office == 999
	return value(n[:7]) != 0 && isOffice && luhn(n) == 0
}

// checkGerman is ISO 7064, MOD 11,10.
func checkGerman(n string) bool {
	product := 10
	for i := range 8 {
		product = ((product+digit(n, i)+9)%10 + 1) * 2 % 11
	}
	return n[0] != '0' && (product+digit(n, 8))%10 == 1
}

// checkFrench checks a key of two characters against the SIREN after it. Monaco's numbers have 000 and no SIREN.
func checkFrench(n string) bool {
	const alphabet = "0123456789ABCDEFGHJKLMNPQRSTUVWXYZ"
	siren := n[2:]
	first, second := strings.IndexByte(alphabet, n[0]), strings.IndexByte(alphabet, n[1])
	if first < 0 || second < 0 || !strings.HasPrefix(siren, "000") && luhn(siren) != 0 {
		return false
	}
	if first < 10 && second < 10 {
		return value(n[:2]) == remainder(siren+"12", 97)
	}
	key := first*34 + second - 100
	if first < 10 {
		key = first*24 + second - 10
	}
	return (value(siren)+1+key/11)%11 == key%11
}

// checkSpanish checks the number of a company, or of a person, since a sole trader uses their own.
func checkSpanish(n string) bool {
	const personal = "TRWAGMYFPDXBNJZSQVHLCKE"
	switch kind := rune(n[0]); {
	case isDigit(kind):
		return personal[value(n[:8])%23] == n[8]
	case strings.ContainsRune("XYZ", kind):
		return personal[(int(n[0]-'X')*1e7+value(n[1:8]))%23] == n[8]
	case strings.ContainsRune("KLM", kind):
		return personal[value(n[1:8])%23] == n[8]
	case strings.ContainsRune("ABCDEFGHJNPQRSUVW", kind):
		check := (10 - luhn(n[1:8]+"0")) % 10
		return digit(n, 8) == check || n[8] == "JABCDEFGHI"[check]
	}
	return false
}

// checkDutch accepts the sum by eleven, and the one by 97 that sole traders have, with N, L and B as 23, 21 and 11.
func checkDutch(n string) bool {
	byEleven := weigh(n, 9, 8, 7, 6, 5, 4, 3, 2)%11 == digit(n, 8)
	return value(n[:9]) != 0 && n[10:] != "00" && (byEleven || remainder("2321"+n[:9]+"11"+n[10:], 97) == 1)
}

// checkBritish also knows the numbers of government departments (GD) and health authorities (HA).
func checkBritish(n string) bool {
	if !isDigit(rune(n[0])) {
		body, isLong := n[2:], len(n) > 5
		if isLong {
			body = n[6:9]
		}
		return (value(body) < 500) == (n[0] == 'G') && (!isLong || value(body)%97 == value(n[9:]))
	}
	sum := weigh(n, 8, 7, 6, 5, 4, 3, 2, 10, 1) % 97
	return value(n) != 0 && (sum == 0 || n[0] != '0' && (sum == 42 || sum == 55))
}

func checkAustrian(n string) bool { return (16-luhn(n[1:8]))%10 == digit(n, 8) }

func checkBelgian(n string) bool { return value(n) != 0 && 97-value(n[:8])%97 == value(n[8:]) }

// checkSwiss takes the nine digits after CHE.
func checkSwiss(n string) bool { return value(n) != 0 && weigh(n, 5, 4, 3, 2, 7, 6, 5, 4, 1)%11 == 0 }

func checkSIREN(n string) bool { return value(n) != 0 && luhn(n) == 0 }

// checkSIRET knows that La Poste has too many branches for Luhn's sum. Their digits add up to a multiple of five.
func checkSIRET(n string) bool {
	isPostOffice := n[:9] == "356000000" && weigh(n, slices.Repeat([]int{1}, len(n))...)%5 == 0
	return checkSIREN(n[:9]) && (luhn(n) == 0 || isPostOffice)
}

// checkKvK can only rule out zeros: the number has no checksum.
func checkKvK(n string) bool { return value(n) != 0 }

func checkICO(n string) bool { return (11-weigh(n, 8, 7, 6, 5, 4, 3, 2)%11)%10 == digit(n, 7) }

// checkUNP asks for one of the seven regions first.
func checkUNP(n string) bool {
	return n[0] >= '1' && n[0] <= '7' && weigh(n, 29, 23, 19, 17, 13, 7, 5, 3)%11 == digit(n, 8)
}

func checkINN(n string) bool {
	weights := []int{3, 7, 2, 4, 10, 3, 5, 9, 4, 6, 8}
	checks := func(i int) bool { return weigh(n, weights[len(weights)-i:]...)%11%10 == digit(n, i) }
	return value(n) != 0 && checks(len(n)-1) && (len(n) == 10 || checks(10))
}

// checkKPP can only ask for a tax office: the number has no checksum.
func checkKPP(n string) bool { return value(n[:4]) != 0 }

func checkOGRN(n string) bool {
	last := len(n) - 1
	if len(n) == 15 {
		return (n[0] == '3' || n[0] == '4') && remainder(n[:last], 13)%10 == digit(n, last)
	}
	return n[0] != '0' && remainder(n[:last], 11)%10 == digit(n, last)
}

func checkJapanese(n string) bool {
	return digit(n, 0) == 9-weigh(n[1:], 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1)%9
}

func digit(n string, i int) int { return int(n[i] - '0') }

func value(digits string) int {
	v, _ := strconv.Atoi(digits)
	return v
}

func weigh(n string, weights ...int) (sum int) {
	for i, weight := range weights {
		sum += weight * digit(n, i)
	}
	return sum
}

func remainder(n string, divisor int) (rest int) {
	for i := range len(n) {
		rest = (rest*10 + digit(n, i)) % divisor
	}
	return rest
}

func luhn(n string) (sum int) {
	for i := range len(n) {
		d := digit(n, len(n)-1-i) << (i % 2)
		sum += d/10 + d%10
	}
	return sum % 10
}
