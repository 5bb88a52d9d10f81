package config

import (
	"fmt"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/settings"
)

// namesNeverSend reports whether a key is never_send, however it is spelled and under whichever table.
func namesNeverSend(key string) bool {
	return strings.Contains(strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(key)), "neversend")
}

func addNeverSend(n *settings.NeverSend, e entry) error {
	if table, _, nested := strings.Cut(e.key, "."); nested {
		return fmt.Errorf("%s: never_send has no effect in the table [%s]; write never_send = [\"a/\", \"b/\"] above any [table]", e.place, table)
	}
	var patterns []string
	if err := appendWords(&patterns)(e.value); err != nil {
		return fmt.Errorf("%s: never_send %w", e.place, err)
	}
	for _, pattern := range patterns {
		n.Patterns = append(n.Patterns, strings.TrimPrefix(strings.TrimSpace(pattern), "./"))
	}
	n.Place = e.place
	return nil
}

// teamLists returns the list of each version of the team's file, the head's first. Any fault in a file
// is an error, since a line that was not understood may have been meant to withhold something.
func teamLists(c *change.Change) (all []settings.NeverSend, err error) {
	head, err := teamFileIn(c.Head, TeamFile)
	if err != nil {
		return nil, err
	}
	base, err := teamFileIn(c.TrustedBase(), baseTeamFile)
	if err != nil {
		return nil, err
	}
	var others []change.Version
	if c.Origins != nil {
		if others, err = c.Origins.Versions(TeamFile); err != nil {
			return nil, err
		}
	}
	for _, version := range append([]change.Version{head, base}, others...) {
		_, list, err := teamEntries(version)
		if err != nil {
			return nil, err
		}
		all = append(all, list)
	}
	return all, nil
}
