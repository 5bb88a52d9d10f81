// Package config reads ripple's settings: the team's .ripple.toml, the user's config.toml and the environment,
// each overriding the one before.
//
// Invariant: a file in a repository was written by whoever wrote the change under review. It never decides
// where code is sent, what program runs or what a key press does, and no message repeats a secret's value.
package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ripple/internal/data/change"
	"ripple/internal/data/settings"
)

// Config is the settings in force.
type Config struct {
	settings.Review

	// Theme names a theme, or is "" to follow the terminal.
	Theme string
	// Themes holds the user's own themes by name, each a table of role = colour.
	Themes map[string]map[string]string
	// Split opens the explorer side by side, Wrap wraps its unchanged lines too, and Mouse lets it take the mouse.
	Split, Wrap, Mouse bool
	// Keys binds actions to keys.
	Keys map[string][]string

	// Files lists the files that were read, and Warnings what was ignored in them.
	Files, Warnings []string

	with   []string // see [With]
	checks Checks   // see [ChecksIn]
	places map[string]string
}

// Default returns the settings that hold when nothing is set.
func Default() *Config {
	return &Config{
		Review: settings.Review{
			Context: "graph", Budget: 6000, Verify: true, Tools: true, Parallel: 4, Timeout: 2 * time.Minute,
			Rules: ".ripple/rules.md", TeamLists: teamLists,
		},
		Mouse:  true,
		Themes: map[string]map[string]string{}, Keys: map[string][]string{}, places: map[string]string{},
	}
}

// Load reads all settings for a change with the given base, in the repository at root. Outside one, root is "".
// Missing files are no error.
func Load(root string, base change.Snapshot) (*Config, error) {
	c := Default()
	if root != "" {
		if err := c.readTeam(root, base); err != nil {
			return nil, err
		}
	}
	if user := UserFile(); user != "" {
		if err := c.readUser(user); err != nil {
			return nil, err
		}
		if err := c.readThemes(filepath.Join(filepath.Dir(user), "themes")); err != nil {
			return nil, err
		}
	}
	return c, c.readEnvironment()
}

// UserFile returns the path of the user's settings, or "" when the user has no home.
func UserFile() string {
	if dir := userDir("XDG_CONFIG_HOME", os.UserConfigDir); dir != "" {
		return filepath.Join(dir, "config.toml")
	}
	return ""
}

// LayoutFile returns the path of the explorer's remembered layout, or "" when the user has no home.
func LayoutFile() string {
	if settings := UserFile(); settings != "" {
		return filepath.Join(filepath.Dir(settings), "layout.json")
	}
	return ""
}

// CacheDir returns the folder of ripple's caches, which may not exist yet, or "" when the user has no home.
func CacheDir() string { return userDir("XDG_CACHE_HOME", os.UserCacheDir) }

// userDir honours the XDG variable on every system, which the standard library does only on Unix.
func userDir(variable string, usual func() (string, error)) string {
	dir := os.Getenv(variable)
	if !filepath.IsAbs(dir) {
		var err error
		if dir, err = usual(); err != nil {
			return ""
		}
	}
	return filepath.Join(dir, "ripple")
}

// Errorf returns an error that starts with the place where a setting was made, such as "config.toml:3: ".
// The setting is named by its dotted path: "theme", "keys.finding.accept", "themes.mine.accent".
func (c *Config) Errorf(setting, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	if place := c.places[setting]; place != "" {
		return fmt.Errorf("%s: %w", place, err)
	}
	return err
}

func (c *Config) readUser(path string) error {
	entries, err := c.read(path)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if namesChecks(e.key) {
			return fmt.Errorf("%s: %w", e.place, errChecksAreShared)
		}
		if err := c.apply(e); err != nil {
			return err
		}
	}
	return nil
}

// readThemes reads each NAME.toml in dir as if it were the table [themes.NAME].
func (c *Config) readThemes(dir string) error {
	files, _ := os.ReadDir(dir) // most users have no such folder
	for _, file := range files {
		name, isTheme := strings.CutSuffix(file.Name(), ".toml")
		if !isTheme || strings.HasPrefix(name, ".") {
			continue
		}
		entries, err := c.read(filepath.Join(dir, file.Name()))
		if err != nil {
			return err
		}
		for _, e := range entries {
			if err := c.setColour(name, e.key, e); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Config) readEnvironment() error {
	c.TieKeys()
	defer c.TieKeys()
	for _, s := range c.table() {
		if value := getenv(s.variable); s.variable != "" && value != "" {
			if err := c.apply(entry{key: s.name, value: value, place: s.variable}); err != nil {
				return err
			}
		}
	}
	return nil
}

// Set overrides a setting with a value typed at a place such as "--budget".
func (c *Config) Set(setting, value, place string) error {
	err := c.apply(entry{key: setting, value: value, place: place})
	// An address that the environment gives with no model holds for any provider, and so does its key.
	if setting == "model" && c.Model.BaseURL == "" && getenv("RIPPLE_MODEL") == "" && getenv("RIPPLE_BASE_URL") != "" {
		c.Model.BaseURL, c.Model.APIKey = getenv("RIPPLE_BASE_URL"), getenv("RIPPLE_API_KEY")
		c.Model.TieKey(c.Model.BaseURL)
	}
	return err
}

func getenv(name string) string { return strings.TrimSpace(os.Getenv(name)) }
