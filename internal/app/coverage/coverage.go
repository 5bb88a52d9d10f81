// Package coverage reads Go coverprofiles and lcov files, and marks the changed lines that no test ran.
//
// Invariant: a line is marked only if a profile lists it as code that never ran. What it does not list is unknown.
package coverage

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/text"
)

// Profile says which lines ran, by the paths that its files spell.
type Profile map[string][]span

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
func (p Profile) Mark(report *impact.Report, head change.Snapshot) {
	spans := p.byFile(head)
	var unknown []string
	changed := map[string]bool{}
	for _, s := range report.Symbols {
		if !s.Test && s.Side == change.New && s.Change != impact.Cosmetic {
			changed[s.File] = true
		}
	}
	for i := range report.Files {
		f := &report.Files[i]
		d, err := f.Diff()
		if _, listed := spans[f.Path]; !listed || err != nil || f.Status == change.Deleted {
			if changed[f.Path] {
				unknown = append(unknown, f.Path)
			}
			continue
		}
		lines := strings.Split(d.NewText, "\n")
		if slices.ContainsFunc(spans[f.Path], func(s span) bool { return s.last > len(lines) }) {
			report.Notes = append(report.Notes, fmt.Sprintf("The coverage of %s lists lines past its end, and was not used; run the tests again.", f.Path))
			continue
		}
		f.Uncovered = uncovered(d, lines, spans[f.Path])
	}
	if len(unknown) > 0 {
		report.Notes = append(report.Notes, fmt.Sprintf("The coverage says nothing of %s, such as %s.", text.Count(len(unknown), "changed file"), unknown[0]))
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

// byFile returns the spans by the paths of a snapshot. A profile spells a path from an import path, from the root
// of some machine's disk or from a subproject, so the file is the one that shares the longest ending with it.
func (p Profile) byFile(head change.Snapshot) map[string][]span {
	entries, _ := head.Entries() // with none, the report notes that the profile says nothing
	byName, modules := map[string][]string{}, map[string]string{}
	for _, e := range entries {
		byName[path.Base(e.Path)] = append(byName[path.Base(e.Path)], e.Path)
	}
	for _, file := range byName["go.mod"] {
		content, _ := change.ReadFile(head, file) // its packages are then matched by their endings
		for line := range strings.Lines(string(text.Decode(content))) {
			if words := strings.Fields(line); len(words) > 1 && words[0] == "module" {
				modules[strings.Trim(words[1], `"`)] = path.Dir(file)
			}
		}
	}
	spans := map[string][]span{}
	for _, spelt := range slices.Sorted(maps.Keys(p)) {
		if file := locate(spelt, modules, byName[path.Base(spelt)]); file != "" {
			spans[file] = append(spans[file], p[spelt]...)
		}
	}
	return spans
}

// locate returns the one of the files of one name that a profile means, or "".
func locate(spelt string, modules map[string]string, sameName []string) (found string) {
	for prefix := path.Dir(spelt); path.Ext(spelt) == ".go" && prefix != path.Dir(prefix); prefix = path.Dir(prefix) {
		if dir, ok := modules[prefix]; ok {
			return path.Join(dir, spelt[len(prefix):])
		}
	}
	var inside []string
	for _, file := range sameName {
		if strings.HasSuffix("/"+spelt, "/"+file) && len(file) > len(found) {
			found = file
		} else if strings.HasSuffix(file, "/"+spelt) {
			inside = append(inside, file)
		}
	}
	if found != spelt && len(inside) == 1 {
		return inside[0]
	}
	return found
}
