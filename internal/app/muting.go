package app

import (
	"fmt"
	"reflect"
	"slices"

	"ripple/diff"
	"ripple/graph"
	"ripple/internal/app/config"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

// mutingOf reads the team's [checks] from the base, so that no change can switch its own checks off.
func mutingOf(c *change.Change) (m graph.Muting) {
	checks, err := config.ChecksIn(c.TrustedBase())
	if err != nil {
		m.Notes = append(m.Notes, fmt.Sprintf("No check is turned off: %v", err))
	}
	if proposed, err := config.ChecksIn(c.Head); err == nil && !reflect.DeepEqual(proposed, checks) {
		m.Notes = append(m.Notes, "This change edits [checks] in "+config.TeamFile+". They are read from the base, so the edit applies once merged.")
	}
	isIgnored := diff.Ignored(checks.Ignore, false)
	m.Mutes = func(c impact.Check) bool { return slices.Contains(checks.Off, c.Rule) || isIgnored(c.File) }
	return m
}
