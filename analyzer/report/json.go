package report

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// maxFileSize is several times what the largest page can yield.
const maxFileSize = 200_000_000

// kinds makes an empty report of each kind that can be read back.
var kinds = map[string]func() Document{
	"page":       func() Document { return &Page{} },
	"crawl":      func() Document { return &Crawl{} },
	"visitor":    func() Document { return &Visitor{} },
	"access_log": func() Document { return &AccessLog{} },
	"answers":    func() Document { return &Answers{} },
	"card":       func() Document { return &Card{} },
	"images":     func() Document { return &Images{} },
	"shop":       func() Document { return &Shop{} },
}

func writeJSON(w io.Writer, document Document) error {
	encoder := jsontext.NewEncoder(w, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return json.MarshalEncode(encoder, document, json.Deterministic(true))
}

// Read reads a report that any release wrote as JSON, also as PowerShell saves it.
func Read(r io.Reader) (Document, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("larger than %d MB", maxFileSize/1_000_000)
	}
	var head struct {
		SchemaVersion int    `json:"schema_version"`
		Kind          string `json:"kind"`
	}
	switch err := json.Unmarshal(data, &head); {
	case err != nil:
		return nil, message.New("page.not-a-report", "not a whole report in JSON, as --format json writes it ({detail})").
			Text("detail", err.Error())
	case head.SchemaVersion > SchemaVersion:
		return nil, fmt.Errorf("the report has schema version %d, which needs a newer unscripted", head.SchemaVersion)
	case head.SchemaVersion < 1 || kinds[head.Kind] == nil:
		return nil, errors.New("not a report of a page or a site by unscripted")
	}
	document := kinds[head.Kind]()
	if err := json.Unmarshal(data, document); err != nil {
		return nil, fmt.Errorf("the report is damaged: %w", err)
	}
	if p, ok := document.(*Page); ok && p.Survival.Score != nil && (*p.Survival.Score < 0 || *p.Survival.Score > 100) {
		return nil, fmt.Errorf("the report is damaged: its score is %d", *p.Survival.Score)
	}
	return document, nil
}
