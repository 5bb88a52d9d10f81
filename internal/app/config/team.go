package config

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/settings"
)

// TeamFile is the name of the settings file at a repository's root.
const TeamFile = ".ripple.toml"

// judgesTheChange reports whether a setting decides what a review sees or reports. A change must not set those for itself.
func judgesTheChange(key string) bool {
	return slices.Contains([]string{"context", "budget", "rules", "tools", "verify"}, settingName(key)) || namesChecks(key)
}

// readTeam takes the settings that judge a change from its base, and the others from the checkout.
func (c *Config) readTeam(root string, base change.Snapshot) error {
	inBase, err := teamEntriesIn(base)
	if err != nil { // the change may be the one that fixes the file, so it must still open
		c.Warnings = append(c.Warnings, err.Error())
	}
	checkedOut, err := c.readCheckedOut(filepath.Join(root, TeamFile))
	if err != nil {
		return err
	}
	for _, e := range checkedOut {
		sameInBase := slices.ContainsFunc(inBase, func(b entry) bool { return b.key == e.key && reflect.DeepEqual(b.value, e.value) })
		switch {
		case namesNeverSend(e.key): // see teamLists
		case settingName(e.key) == withSetting:
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s: %q is ignored: a repository cannot choose which other repositories are searched; set it in %s", e.place, e.key, UserFile()))
		case personal(e.key):
			c.Warnings = append(c.Warnings, fmt.Sprintf(
				"%s: %q is ignored: a repository cannot set a model, endpoint, command or key; set it in %s", e.place, e.key, UserFile()))
		case !judgesTheChange(e.key):
			err = c.apply(e)
		case !sameInBase:
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s: %q is ignored for this change: it is read from the base, so it applies once merged", e.place, e.key))
		}
		if err != nil {
			return err
		}
	}
	for _, e := range inBase {
		if judgesTheChange(e.key) {
			_ = c.apply(e) // teamEntries has tried it
		}
	}
	return nil
}

func (c *Config) readCheckedOut(path string) ([]entry, error) {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		c.Warnings = append(c.Warnings, path+" is ignored: it is not a regular file")
		return nil, nil
	}
	entries, err := c.read(path)
	if err == nil {
		_, err = tryTeam(entries)
	}
	return entries, err
}

// teamFileIn returns the team's file in a snapshot, under the given name. It has no data if there is none.
func teamFileIn(snapshot change.Snapshot, name string) (version change.Version, err error) {
	version.Name = name
	switch e, ok := snapshot.Lookup(TeamFile); {
	case !ok:
	case !e.Mode.IsFile():
		err = fmt.Errorf("%s is a link, which is not followed; commit the file itself", name)
	default:
		version.Data, err = snapshot.Read(e, nil)
	}
	return version, err
}

// baseTeamFile is how messages name the team's file in the base of a change.
const baseTeamFile = "the base's " + TeamFile

func teamEntriesIn(base change.Snapshot) ([]entry, error) {
	version, err := teamFileIn(base, baseTeamFile)
	if err != nil {
		return nil, err
	}
	entries, _, err := teamEntries(version)
	return entries, err
}

func teamEntries(version change.Version) ([]entry, settings.NeverSend, error) {
	src, err := decodeText(version.Name, bytes.NewReader(version.Data), maxFileSize)
	if err != nil {
		return nil, settings.NeverSend{}, err
	}
	entries, err := parse(version.Name, src)
	if err != nil {
		return nil, settings.NeverSend{}, err
	}
	patterns, err := tryTeam(entries)
	if err != nil {
		return nil, settings.NeverSend{}, err
	}
	return entries, patterns, nil
}

// tryTeam checks a team's entries, with no effect on any settings.
func tryTeam(entries []entry) (settings.NeverSend, error) {
	scratch := Default()
	for _, e := range entries {
		if namesNeverSend(e.key) || !personal(e.key) {
			if err := scratch.apply(e); err != nil {
				return settings.NeverSend{}, err
			}
		}
	}
	return scratch.NeverSend, nil
}

// personal reports whether a key, known or not, tries to set what only the user may.
func personal(key string) bool {
	if strings.HasPrefix(key, "themes.") {
		return false
	}
	return settingName(key) == withSetting || slices.ContainsFunc([]string{"model", "url", "endpoint", "command", "key", "provider", "api", "llm", "token"},
		func(word string) bool { return strings.Contains(strings.ToLower(key), word) })
}
