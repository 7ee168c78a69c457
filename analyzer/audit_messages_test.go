package analyzer_test

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"os"
	"regexp"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

// sentenceField matches the places in an audit's JSON that hold a sentence for people.
var sentenceField = regexp.MustCompile(`^/findings/\d+/(title|consequence)$|^/disclosures/\d+/name$|^/unknown/|` +
	`/(fix|reason|problem|disclaimer|note)$|/(evidence|reasons|not_checked|caveats)/\d+$`)

func TestEverySentenceOfAnAuditHasItsMessage(t *testing.T) {
	for _, name := range []string{"shop", "images", "card", "visitor", "access-log"} {
		saved, err := os.ReadFile("testdata/golden/" + name + ".json")
		var worded report.Worded
		if err != nil || json.Unmarshal(saved, &worded) != nil {
			t.Fatalf("%s cannot be read: %v", name, err)
		}
		sentences := 0
		decoder := jsontext.NewDecoder(bytes.NewReader(saved))
		for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
			text, at := token.String(), decoder.StackPointer()
			isValue := token.Kind() == '"' && text != at.LastToken()
			if !isValue || text == "" || !sentenceField.MatchString(string(at)) {
				continue
			}
			sentences++
			if worded.Messages[text].IsZero() {
				t.Errorf("%s%s has no message: %s", name, at, text)
			}
		}
		if sentences == 0 {
			t.Errorf("%s has no sentences", name)
		}
	}
}
