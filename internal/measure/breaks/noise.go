package main

import (
	"fmt"

	"ripple/internal/data/impact"
)

// A commit is noisy with more than manyWarnings, small with at most fewLines added and deleted, and alarming from highRisk on.
const manyWarnings, fewLines, highRisk = 5, 10, 6

// noise counts how much some reports ask of their readers.
type noise struct{ commits, warnings, noisy, small, smallAndAlarming int }

func (n *noise) add(report *impact.Report) {
	warnings, lines := 0, 0
	for _, c := range report.Checks {
		if c.Level == impact.Warning {
			warnings++
		}
	}
	for _, f := range report.Files {
		if d, err := f.Diff(); err == nil {
			lines += d.Added + d.Deleted
		}
	}
	n.commits, n.warnings = n.commits+1, n.warnings+warnings
	if warnings > manyWarnings {
		n.noisy++
	}
	if 0 < lines && lines <= fewLines {
		if n.small++; report.Risk.Score >= highRisk {
			n.smallAndAlarming++
		}
	}
}

func (n noise) String() string {
	return fmt.Sprintf("%d warnings, %.2f a commit; over %d in %d of %d commits; risk %d or more in %d of %d changes of at most %d lines",
		n.warnings, float64(n.warnings)/float64(max(n.commits, 1)), manyWarnings, n.noisy, n.commits, highRisk, n.smallAndAlarming, n.small, fewLines)
}
