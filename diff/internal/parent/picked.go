package parent

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
)

const pickVersion = 1

// pick is the file that keeps the base that the user chose for one branch.
type pick struct {
	Version int    `json:"version"`
	Base    string `json:"base"`
}

func pickPath(commonDir, branch string) string {
	return filepath.Join(commonDir, "ripple", "bases", url.QueryEscape(branch)+".json")
}

// Picked returns the base remembered for a branch, or "".
func Picked(commonDir, branch string) string {
	var p pick
	data, _ := os.ReadFile(pickPath(commonDir, branch))
	if json.Unmarshal(data, &p) != nil || p.Version != pickVersion {
		return ""
	}
	return p.Base
}

// Pick remembers a branch's base, or forgets it if base is "".
func Pick(commonDir, branch, base string) (err error) {
	if path := pickPath(commonDir, branch); base != "" {
		err = writeJSON(path, pick{pickVersion, base})
	} else if err = os.Remove(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot remember the base: %w; check that the git directory is writable", err)
	}
	return nil
}

func writeJSON(path string, value any) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "new-*")
	if err != nil {
		return err
	}
	if err := errors.Join(json.NewEncoder(file).Encode(value), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), path)
}
