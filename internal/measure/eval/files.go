package eval

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"ripple/internal/app/config"
)

func cacheFolder(name string) (string, error) {
	if config.CacheDir() == "" {
		return "", errors.New("there is no cache directory; set XDG_CACHE_HOME to a writable folder")
	}
	dir := filepath.Join(config.CacheDir(), "eval", name)
	return dir, os.MkdirAll(dir, 0o700)
}

// inScratch runs work in a new folder below parent, or below the system's if that is "", and removes it.
func inScratch(parent string, work func(dir string) error) error {
	dir, err := os.MkdirTemp(parent, "ripple-eval-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // what is left behind spoils no result
	return work(dir)
}

// replaceFile writes a file whole or not at all.
func replaceFile(name string, content []byte) error {
	return inScratch(filepath.Dir(name), func(dir string) error {
		scratch := filepath.Join(dir, "new")
		if err := os.WriteFile(scratch, content, 0o666); err != nil {
			return err
		}
		return os.Rename(scratch, name)
	})
}

// stamp changes whenever a file does. It is "" for a missing one.
func stamp(file string) string {
	info, err := os.Stat(file)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// digest names plain data by its content.
func digest(data ...any) string {
	src, _ := json.Marshal(data) // plain data always encodes
	sum := sha256.Sum256(src)
	return hex.EncodeToString(sum[:12])
}
