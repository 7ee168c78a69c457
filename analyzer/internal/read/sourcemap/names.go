package sourcemap

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

// libraryMarks are in the names of packages' files and of the code that bundlers add.
var libraryMarks = []string{
	"/node_modules/", "/bower_components/", "/.yarn/", "/webpack/bootstrap", "/webpack/runtime/",
	"/[turbopack]/", "/[next]/", "\x00", "/@vite/",
}

func isLibrary(source string) bool {
	return slices.ContainsFunc(libraryMarks, func(mark string) bool { return strings.Contains(source, mark) })
}

// projectPath returns a source's path in its project. Bundlers put a scheme and a name of their own before it,
// or the way up from the folder that they write to.
func projectPath(root, source, scriptPath string) string {
	if root != "" && !strings.Contains(source, "://") {
		source = strings.TrimSuffix(root, "/") + "/" + source
	}
	source, _, _ = strings.Cut(source, "?")
	scheme, rest, hasScheme := strings.Cut(source, "://")
	if hasScheme {
		_, source, _ = strings.Cut(rest, "/")
		if unescaped, err := url.PathUnescape(source); err == nil {
			source = unescaped
		}
	}
	switch {
	case scheme == "file":
		return "/" + source
	case source == path.Base(scriptPath):
		source = scriptPath // a development server gives each file its own map
	}
	return strings.TrimPrefix(path.Clean("/" + source)[1:], "[project]/")
}

// Reference returns the address that a script's last comment gives for its map, or "".
func Reference(script string) string {
	at := max(strings.LastIndex(script, "//# sourceMappingURL="), strings.LastIndex(script, "//@ sourceMappingURL="))
	if at < 0 {
		return ""
	}
	line, _, _ := strings.Cut(script[at+len("//# sourceMappingURL="):], "\n")
	if strings.ContainsAny(line, "\"'`") {
		return "" // a string in the code
	}
	return strings.TrimSpace(line)
}
