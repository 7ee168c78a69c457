package message

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// made matches a message in the code or in a template, whose English may be several strings joined by +.
var (
	quoted = `"(?:[^"\\\n]|\\.)*"|` + "`[^`]*`"
	made   = regexp.MustCompile(`(?:\bmessage\.New\(|[ (]New\(|\bsay )\s*"([a-z]+\.[a-z0-9.-]+)",?\s*((?:(?:` + quoted + `)\s*\+\s*)*(?:` +
		quoted + `))`)
	literal  = regexp.MustCompile(quoted)
	argument = regexp.MustCompile(`\{([^{}|]*)((?:\|[^{}|]*)*)\}`)
	flag     = regexp.MustCompile(`(?:^|[\s(（])--[a-z]`)
)

// inCode returns the English of every message, by its id.
func inCode(t *testing.T) map[string]string {
	english := map[string]string{}
	for _, top := range []string{"../../analyzer", "../../cmd"} {
		err := filepath.WalkDir(top, func(name string, _ fs.DirEntry, err error) error {
			isSource := strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, ".html")
			if err != nil || !isSource || strings.Contains(name, "testdata") {
				return err
			}
			source, err := os.ReadFile(name)
			for _, match := range made.FindAllStringSubmatch(string(source), -1) {
				var text string
				for _, part := range literal.FindAllString(match[2], -1) {
					unquoted, _ := strconv.Unquote(part)
					text += unquoted
				}
				if other, isKnown := english[match[1]]; isKnown && other != text {
					t.Errorf("%s is both %q and %q", match[1], other, text)
				}
				english[match[1]] = text
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return english
}

func inCatalogue(t *testing.T, language Language) map[string]string {
	all := map[string]string{}
	files, _ := filepath.Glob(filepath.Join("catalogue", string(language), "*.json"))
	for _, file := range files {
		var wordings map[string]string
		text, err := os.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(text, &wordings)
		}
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		for id := range wordings {
			if area, _, _ := strings.Cut(id, "."); area+".json" != filepath.Base(file) {
				t.Errorf("%s does not belong in %s", id, file)
			}
		}
		maps.Copy(all, wordings)
	}
	return all
}

// The English catalogue follows the code. It also keeps the wordings for the web, and the messages that only stored reports still have.
func TestGeneratedEnglishCatalogue(t *testing.T) {
	kept, code := inCatalogue(t, English), inCode(t)
	if os.Getenv("UPDATE") == "" {
		for id, text := range code {
			if kept[id] != text {
				t.Errorf("the English catalogue does not have %s as the code does; run make docs", id)
			}
		}
		return
	}
	maps.Copy(kept, code)
	byArea := map[string]map[string]string{}
	for id, text := range kept {
		area, _, _ := strings.Cut(id, ".")
		if byArea[area] == nil {
			byArea[area] = map[string]string{}
		}
		byArea[area][id] = text
	}
	for area, wordings := range byArea {
		text, err := json.Marshal(wordings, json.Deterministic(true), jsontext.WithIndent("  "))
		if err == nil {
			err = os.WriteFile(filepath.Join("catalogue", "en", area+".json"), append(text, '\n'), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func argumentsOf(wording string) (names []string) {
	for _, match := range argument.FindAllStringSubmatch(wording, -1) {
		names = append(names, match[1])
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func TestEveryLanguageHasEveryMessageWithItsArguments(t *testing.T) {
	english := inCatalogue(t, English)
	for _, language := range Languages {
		wordings := inCatalogue(t, language)
		for id, original := range english {
			wording := wordings[id]
			if wording == "" || !slices.Equal(argumentsOf(wording), argumentsOf(original)) {
				t.Errorf("%s has %q for %s, %q", language, wording, id, original)
			}
			for _, match := range argument.FindAllStringSubmatch(wording, -1) {
				if forms := strings.Count(match[2], "|"); forms > 0 && forms != len(pluralForms[language]) {
					t.Errorf("%s needs %d forms in %s", language, len(pluralForms[language]), id)
				}
			}
			if strings.ContainsAny(argument.ReplaceAllString(wording, ""), "{}") {
				t.Errorf("%s has a stray brace in %s", language, id)
			}
			if onWeb := lookUp(language, strings.TrimSuffix(id, "@web"), true); flag.MatchString(onWeb) {
				t.Errorf("in %s, %s names a flag and has no wording for the web", language, id)
			}
		}
		for id := range wordings {
			if english[id] == "" {
				t.Errorf("%s has the unknown message %s", language, id)
			}
		}
	}
}
