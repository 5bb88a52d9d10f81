// Package coverage reads Go coverprofiles and lcov files, and marks the changed lines that no test ran.
//
// Invariant: a line is marked only if a profile lists it as code that never ran. What it does not list is unknown.
package coverage

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/text"
)

// Profiles are the outcomes of some runs of the tests.
type Profiles []*profile

// profile is one file of coverage.
type profile struct {
	// spans says which lines ran, by the paths that the file spells.
	spans   map[string][]span
	written time.Time
	// folder is where it lies in the repository, or else where ripple was started.
	folder string
}

// predates reports whether a file was saved after the profile, whose line numbers then mean other code.
func (p *profile) predates(f *change.File) bool {
	return f.Written != nil && f.Written().After(p.written)
}

// span is a run of lines, and whether any test ran it.
type span struct {
	first, last int
	ran         bool
	// loose is true for a Go block, whose first and last lines may belong to the code around it.
	loose bool
	// block tells a Go block from others on the same lines.
	block string
}

// Mark fills in the uncovered lines of a report on a change with this head, and notes what the profile cannot tell.
func (all Profiles) Mark(report *impact.Report, head change.Snapshot) {
	files := newLocator(head)
	located := make([]map[string][]span, len(all))
	for i, p := range all {
		located[i] = files.byFile(p)
	}
	var unknown, stale []string
	changed := map[string]bool{}
	for _, s := range report.Symbols {
		if !s.Test && s.Side == change.New && s.Change != impact.Cosmetic {
			changed[s.File] = true
		}
	}
	for i := range report.Files {
		f := &report.Files[i]
		var spans []span
		outdated := false
		for j, p := range all {
			switch listed := located[j][f.Path]; {
			case len(listed) == 0, f.Status == change.Deleted:
			case p.predates(f.File):
				outdated = true
			default:
				spans = append(spans, listed...)
			}
		}
		if outdated && len(spans) == 0 {
			stale = append(stale, f.Path)
			continue
		}
		d, err := f.Diff()
		if len(spans) == 0 || err != nil {
			if changed[f.Path] {
				unknown = append(unknown, f.Path)
			}
			continue
		}
		lines := strings.Split(d.NewText, "\n")
		if slices.ContainsFunc(spans, func(s span) bool { return s.last > len(lines) }) {
			report.Notes = append(report.Notes, fmt.Sprintf("The coverage of %s lists lines past its end, and was not used; run the tests again.", f.Path))
			continue
		}
		f.Uncovered = uncovered(d, lines, spans)
	}
	if len(stale) > 0 {
		report.Notes = append(report.Notes, fmt.Sprintf("The coverage is older than %s, such as %s, and was not used there; run the tests again.", text.Count(len(stale), "changed file"), stale[0]))
	}
	if len(unknown) > 0 {
		report.Notes = append(report.Notes, fmt.Sprintf("The coverage file has no data for %s, such as %s.", text.Count(len(unknown), "changed file"), unknown[0]))
	}
}

func uncovered(d *change.Diff, lines []string, spans []span) (found []int) {
	// Merged profiles list a block once for each test binary, and it ran if any of them ran it.
	ranBlocks := map[string]bool{}
	for _, s := range spans {
		ranBlocks[s.block] = ranBlocks[s.block] || s.ran
	}
	ran, missed := make([]bool, len(lines)+1), make([]bool, len(lines)+1)
	for _, s := range spans {
		for n := s.first; n <= s.last; n++ {
			if s.ran || s.loose && ranBlocks[s.block] {
				ran[n] = true
			} else if !s.loose || holdsCode(lines[n-1]) {
				missed[n] = true
			}
		}
	}
	for _, hunk := range d.Hunks {
		for _, line := range hunk.Lines {
			if line.Op == change.Add && missed[line.New] && !ran[line.New] {
				found = append(found, line.New)
			}
		}
	}
	return found
}

// holdsCode tells a line of a Go block that can run from a blank, a comment or a closing bracket.
func holdsCode(line string) bool {
	line = strings.TrimSpace(line)
	return strings.Trim(line, "{}(),") != "" && !strings.HasPrefix(line, "//")
}
