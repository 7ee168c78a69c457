package actions

import (
	"cmp"
	"os"
	"path/filepath"
)

// InRepository returns a project's file as a path from the repository's root. The project is the nearest folder around
// the build, or else around the working directory, that has the file. If there is none, the name stays.
func InRepository(file, build string) string {
	root, rootErr := filepath.Abs(os.Getenv("GITHUB_WORKSPACE"))
	folder, folderErr := filepath.Abs(cmp.Or(build, "."))
	for ; file != "" && rootErr == nil && folderErr == nil; folder = filepath.Dir(folder) {
		path := filepath.Join(folder, file)
		relative, _ := filepath.Rel(root, path)
		if _, err := os.Stat(path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
		if folder == filepath.Dir(folder) {
			break
		}
	}
	return file
}
