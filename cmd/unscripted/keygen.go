package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/unscripted-project/unscripted/cmd/internal/files"
	"github.com/unscripted-project/unscripted/signer"
)

const keyVariable = "UNSCRIPTED_KEY_JWK"

type keygenCommand struct {
	File string `arg:"" help:"Where to write the key. An existing file is never overwritten."`
}

func (c *keygenCommand) Run(out console) error {
	key := signer.GenerateKey()
	if err := writeKey(c.File, key); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already, and a key is never overwritten", c.File)
	} else if err != nil {
		return err
	}
	_, err := fmt.Fprintln(out.stdout, key.ID())
	return err
}

func writeKey(name string, key *signer.Key) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(key.PrivateJWK())
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = os.Remove(name)
	}
	return err
}

// loadKey returns the key that the user gave, or else the one kept for them.
func (b botFlags) loadKey() (*signer.Key, error) {
	jwk := os.Getenv(keyVariable)
	switch {
	case b.Key != "":
		return readKey(b.Key)
	case jwk != "":
		return parseKey(keyVariable, []byte(jwk))
	case b.PublicURL != "" || b.SignatureAgent != "":
		return nil, errors.New("--public-url and --signature-agent need the key that is published there: use --key or " + keyVariable)
	}
	return keptKey()
}

func readKey(name string) (*signer.Key, error) {
	jwk, err := files.ReadSettings(name)
	if notOpened, ok := errors.AsType[*fs.PathError](err); ok {
		// The name is left out, since it may be the key itself, or some other secret.
		return nil, fmt.Errorf("cannot read the key: %w; give a file's name, or put the key itself in %s", notOpened.Err, keyVariable)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the key: %w", err)
	}
	return parseKey(name, jwk)
}

func parseKey(source string, jwk []byte) (*signer.Key, error) {
	key, err := signer.ParseKey(jwk)
	if err != nil {
		return nil, fmt.Errorf("the key in %s is %w; make one with unscripted keygen", source, err)
	}
	return key, nil
}

// keptKey returns the key in the user's config folder, and makes it on first use.
// Where nothing can be written, the key lasts for this run.
func keptKey() (*signer.Key, error) {
	key := signer.GenerateKey()
	name := keptKeyFile()
	if name == "" {
		return key, nil
	}
	if _, err := os.Stat(name); err != nil {
		// The key is linked into place whole, so that a run beside this one never reads half of it.
		draft := name + "." + key.ID()
		if os.MkdirAll(filepath.Dir(name), 0o700) == nil && writeKey(draft, key) == nil {
			_ = os.Link(draft, name)
			_ = os.Remove(draft)
		}
	}
	if _, err := os.Stat(name); err != nil {
		return key, nil //nolint:nilerr // a read-only home
	}
	return readKey(name)
}

// keptKeyFile returns "" for a user without a home.
func keptKeyFile() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "unscripted", "key.json")
}
