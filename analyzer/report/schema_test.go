package report

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"strings"
	"testing"

	"github.com/invopop/jsonschema"

	"github.com/unscripted-project/unscripted/fixtures"
)

func enum[T ~string](values ...T) func(reflect.Type) *jsonschema.Schema {
	return func(t reflect.Type) *jsonschema.Schema {
		if t != reflect.TypeFor[T]() {
			return nil
		}
		schema := &jsonschema.Schema{Type: "string"}
		for _, value := range values {
			schema.Enum = append(schema.Enum, value)
		}
		return schema
	}
}

var enums = []func(reflect.Type) *jsonschema.Schema{
	enum(Analyzed, Disallowed, RobotsUnavailable, Blocked, AddressRefused, Unreachable, HTTPError, NotHTML),
	enum(Complete, Partial, Failed, Skipped),
	enum(Main, Navigation, Overlay, Hidden),
	enum(Served, Changed, Scripted, Removed),
	enum(FromAPI, FromScript, FromFrame, FromEmbedded, FromUnknown),
	enum(NeedsInput, NeedsScroll, NeedsClick),
	enum(Eligible, Limited, Excluded, Unknown),
	enum(ForSearch, ForTraining, ForUser),
	enum(Critical, Warning, Info),
	enum(VendorRule, Measured, Advice),
	enum(RelatedRead, RelatedShell, RelatedBroken, RelatedNotChecked),
}

func TestGeneratedSchema(t *testing.T) {
	reflector := jsonschema.Reflector{AllowAdditionalProperties: true, Anonymous: true, Mapper: func(t reflect.Type) *jsonschema.Schema {
		if t == reflect.TypeFor[Fingerprints]() {
			return &jsonschema.Schema{Type: "string"}
		}
		for _, schemaOf := range enums {
			if schema := schemaOf(t); schema != nil {
				return schema
			}
		}
		return nil
	}}
	if err := reflector.AddGoComments(reflect.TypeFor[Page]().PkgPath(), "."); err != nil {
		t.Fatal(err)
	}
	for name, comment := range reflector.CommentMap {
		reflector.CommentMap[name] = strings.NewReplacer("\n", " ", " nil", " null").Replace(comment)
	}
	root := reflector.Reflect(&Page{})
	maps.Copy(root.Definitions, reflector.Reflect(&Crawl{}).Definitions)
	maps.Copy(root.Definitions, reflector.Reflect(&Diff{}).Definitions)
	var schema bytes.Buffer
	encoder := json.NewEncoder(&schema)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(root); err != nil {
		t.Fatal(err)
	}
	fixtures.Generated(t, "../../docs/report.schema.json", schema.Bytes())
}
