package render

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// The headless shell comes first: it starts four times faster and has the driven clock.
var chromiumNames = []string{
	"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "headless_shell",
	"/usr/lib/chromium/chromium-headless-shell", "/usr/lib64/chromium-browser/headless_shell", "/headless-shell/headless-shell",
	"chromium", "google-chrome", "google-chrome-stable", "chromium-browser",
	"/usr/lib/chromium/chromium", "/opt/google/chrome/chrome",
	"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Applications/Chromium.app/Contents/MacOS/Chromium",
	"~/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "~/Applications/Chromium.app/Contents/MacOS/Chromium",
}

var errNoChromium = errors.New(`no Chromium was found. Install one:
  Debian          sudo apt-get install chromium-headless-shell
  macOS           brew install --cask google-chrome
  other systems   Chromium or Google Chrome, from https://www.google.com/chrome/
or give its path with --chromium, or do without the score with --no-render`)

func findChromium(given string) (string, error) {
	if given != "" {
		path, err := exec.LookPath(given)
		if err != nil {
			return "", fmt.Errorf("--chromium %s cannot be run: %w", given, errors.Unwrap(err))
		}
		return filepath.Abs(path)
	}
	home, _ := os.UserHomeDir()
	for _, name := range chromiumNames {
		if path, err := exec.LookPath(strings.Replace(name, "~", home, 1)); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", errNoChromium
}

// canDrive goes by the program's name, because asking it would cost a start.
func canDrive(chromium string) bool {
	target, _ := filepath.EvalSymlinks(chromium)
	return runtime.GOOS == "linux" && strings.Contains(filepath.Base(chromium)+filepath.Base(target), "headless")
}
