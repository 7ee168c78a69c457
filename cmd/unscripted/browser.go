package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/render"
	"github.com/unscripted-project/unscripted/signer"
)

type browserFlags struct {
	Chromium  string       `input:"" placeholder:"PATH" help:"The browser, if it is not on PATH or in a usual place."`
	NoSandbox bool         `help:"Turn off Chromium's sandbox, where it cannot start. On Linux the browser is then confined by other means."`
	Clock     render.Clock `enum:"auto,driven,real" default:"auto" help:"How the page's time passes: auto, driven or real."`
}

// warnings say what a browser's protection lacks.
var warnings = map[render.Protection]string{
	render.ConfinedWithoutLandlock: "Chromium's sandbox is off and this kernel has no Landlock. The browser has no network " +
		"and cannot reach the key, but it can open any other file that its user can.",
	render.Unprotected: "Chromium's sandbox is off, and this system has nothing to take its place.",
}

// pool finds the browser, of which size are to be kept warm.
func (b browserFlags) pool(size int) (*render.Pool, error) {
	return render.New(render.Config{Chromium: b.Chromium, NoSandbox: b.NoSandbox, Clock: b.Clock, Size: size})
}

// attach gives the configuration a pool, which the caller must close.
func (b browserFlags) attach(config *analyzer.Config, bot botFlags, size int, warn func(string)) error {
	pool, err := b.pool(size)
	if err != nil {
		return err
	}
	if err := bot.keepKeyFrom(pool, config); err != nil {
		return err
	}
	if warning := warnings[pool.Protection()]; warning != "" {
		warn(warning)
	}
	config.Pool = pool
	return nil
}

// keepKeyFrom makes sure that a confined browser cannot read the key that signs.
func (b botFlags) keepKeyFrom(pool *render.Pool, config *analyzer.Config) error {
	switch {
	case b.Key != "":
		return refuseExposed(pool, b.Key)
	case os.Getenv(keyVariable) != "":
		if pool.Protection() == render.ConfinedWithoutLandlock {
			return refuseExposed(pool, environmentsWithKey()...)
		}
	case refuseExposed(pool, keptKeyFile()) != nil:
		config.Key = signer.GenerateKey() // nobody has published the kept one, so a key for this run is as good
	}
	return nil
}

// refuseExposed fails if a confined browser could read one of the files, each of which holds a key.
func refuseExposed(pool *render.Pool, files ...string) error {
	if protection := pool.Protection(); protection == render.Sandbox || protection == render.Unprotected {
		return nil
	}
	for _, file := range files {
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			continue // a pipe is empty once it has been read
		}
		exposed, err := pool.Exposes(file)
		switch {
		case err != nil:
			return err
		case exposed && pool.Protection() == render.Confined:
			return fmt.Errorf("the browser could read the key in %s; move it out of the browser's and the system's folders", file)
		case exposed:
			return fmt.Errorf("this kernel has no Landlock, so the browser could read the key in %s; "+
				"give it to this process alone, in %s or through a pipe (docs/reference/deployment.md)", file, keyVariable)
		}
	}
	return nil
}

// environmentsWithKey returns the files that show the key's variable in another process, such as the shell that started us.
func environmentsWithKey() (files []string) {
	all, _ := filepath.Glob("/proc/[0-9]*/environ")
	own := filepath.Join("/proc", strconv.Itoa(os.Getpid()), "environ")
	for _, file := range all {
		variables, _ := os.ReadFile(file)
		if file != own && bytes.Contains(variables, []byte(os.Getenv(keyVariable))) {
			files = append(files, file)
		}
	}
	return files
}
