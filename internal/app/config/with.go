package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// withSetting lists other repositories. Only the user may set it, since it makes ripple read outside this one.
const withSetting = "with"

// With returns the folders of the other repositories that the user's own file lists, and the place that lists them.
// It reads no other setting, so that a mistake in one does not stop a command that needs none.
func With() (dirs []string, place string, err error) {
	if UserFile() == "" {
		return nil, "", nil
	}
	c := Default()
	entries, err := c.read(UserFile())
	for _, e := range entries {
		if err == nil && settingName(e.key) == withSetting {
			err = c.apply(e)
		}
	}
	return c.with, c.places[withSetting], err
}

// folders takes a list of absolute paths, in which ~ is the user's home.
func folders(to *[]string) func(any) error {
	return func(value any) error {
		var dirs []string
		if err := appendWords(&dirs)(value); err != nil {
			return err
		}
		for i, dir := range dirs {
			if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(dir), "~/") {
				dirs[i] = filepath.Join(home, dir[2:])
			}
			if !filepath.IsAbs(dirs[i]) {
				return fmt.Errorf(`takes absolute paths, such as "~/src/web", not %q`, dir)
			}
		}
		*to = dirs
		return nil
	}
}
