package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ripple/graph"
	"ripple/internal/data/change"
	"ripple/internal/data/text"
)

// Checks is a team's [checks] table.
type Checks struct {
	// Off lists rules, and Ignore gitignore patterns of the files in which no check is reported.
	Off, Ignore []string
}

// ChecksIn reads the [checks] table of the team's file in a snapshot.
func ChecksIn(snapshot change.Snapshot) (Checks, error) {
	entries, err := teamEntriesIn(snapshot)
	c := Default()
	for _, e := range entries {
		if namesChecks(e.key) {
			_ = c.apply(e) // teamEntries has tried it
		}
	}
	return c.checks, err
}

func namesChecks(key string) bool { return strings.HasPrefix(settingName(key), "checks.") }

func (c *Checks) turnOff(value any) error {
	if err := appendWords(&c.Off)(value); err != nil {
		return err
	}
	rules := graph.CheckRules()
	for i, rule := range c.Off {
		if c.Off[i] = strings.ToLower(strings.ReplaceAll(strings.TrimSpace(rule), "_", "-")); slices.Contains(rules, c.Off[i]) {
			continue
		}
		if near := text.Nearest(rule, rules); near != "" {
			return fmt.Errorf("has no rule named %q; did you mean %q?", rule, near)
		}
		return fmt.Errorf("has no rule named %q; the rules are %s", rule, strings.Join(rules, ", "))
	}
	return nil
}

var errChecksAreShared = errors.New("[checks] is a team setting; move it to " + TeamFile + " in the repository")
