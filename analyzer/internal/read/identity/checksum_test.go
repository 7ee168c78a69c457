package identity

import (
	"strings"
	"testing"
)

func TestChecksums(t *testing.T) {
	for _, c := range []struct{ scheme, valid, invalid string }{
		{"IT", "76543210157", "76543210158 00000000158 76543215008"},
		{"DE", "123456788", "123456789"},
		{"FR", "11123456782", "12123456782 OO123456782"},
		{"ES", "B12345674 Q1234567D 00000023T X0000023T", "B12345675 I12345674 00000023R"},
		{"NL", "123456782B01", "123456783B01 123456782B00"},
		{"GB", "123456782 123456727 123456782001 GD123 HA567", "123456783 000000000 GD567 HA123"},
		{"inn", "7701234560 770123456703", "7701234561 770123456704 0000000000"},
		{"kpp", "770101001 7701AB001", "000001001"},
		{"ogrn", "1027700000019 304770000000008", "1027700000018 304770000000009"},
		{"jp_corporate_number", "7123456789012", "8123456789012"},
	} {
		for want, numbers := range map[bool]string{true: c.valid, false: c.invalid} {
			for number := range strings.FieldsSeq(numbers) {
				if id, _ := schemes[c.scheme].read(number); id.Value != number || id.Valid != want {
					t.Errorf("%s %s: got %q, valid %v", c.scheme, number, id.Value, id.Valid)
				}
			}
		}
	}
}
