package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"ripple/internal/data/text"
)

// SaveModel names the model, now and in the user's file, whose other lines stay as they are.
func (c *Config) SaveModel(name string) error {
	path := UserFile()
	if err := c.Set("model", name, path); err != nil {
		return err
	}
	if path == "" {
		return errors.New("the choice is not saved, as you have no home folder; set RIPPLE_MODEL to keep it")
	}
	if err := saveSetting(path, "model", name); err != nil {
		return fmt.Errorf("the choice is not saved (%w); set RIPPLE_MODEL to keep it", err)
	}
	return nil
}

// saveSetting writes a setting on the file's first line, which is above any [table].
func saveSetting(path, name, value string) error {
	if target, err := filepath.EvalSymlinks(path); err == nil { // the file may be a link into a repository of dotfiles
		path = target
	}
	before, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	entries, err := Default().read(path)
	if err != nil {
		return err
	}
	lines := strings.SplitAfter(string(text.Decode(before)), "\n")
	if i := slices.IndexFunc(entries, func(e entry) bool { return settingName(e.key) == name }); i >= 0 && entries[i].line <= len(lines) {
		lines[entries[i].line-1] = "# " + lines[entries[i].line-1] // as in model = ""
	}
	line, err := toml.Marshal(map[string]string{name: value})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", append(line, strings.Join(lines, "")...), 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
