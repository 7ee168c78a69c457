package message

import (
	"cmp"
	"embed"
	"encoding/json/v2"
	"strings"
	"sync"
)

//go:embed catalogue
var catalogue embed.FS

// loaded holds the files that have been needed so far, by their names.
var loaded sync.Map

// lookUp returns "" for a message that the language lacks.
func lookUp(language Language, id string, onWeb bool) string {
	area, _, _ := strings.Cut(id, ".")
	name := "catalogue/" + string(language) + "/" + area + ".json"
	file, isLoaded := loaded.Load(name)
	if !isLoaded {
		text, err := catalogue.ReadFile(name)
		wordings := map[string]string{}
		if err != nil || json.Unmarshal(text, &wordings) != nil {
			return ""
		}
		file, _ = loaded.LoadOrStore(name, wordings)
	}
	wordings := file.(map[string]string)
	if onWeb {
		return cmp.Or(wordings[id+"@web"], wordings[id])
	}
	return wordings[id]
}
