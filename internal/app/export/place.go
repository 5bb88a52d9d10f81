package export

import (
	"slices"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

// FileDiff is a changed file as a forge shows it. A forge takes comments only on the lines of its own hunks.
type FileDiff struct {
	// Path and OldPath are the same unless the file was renamed.
	Path, OldPath string
	Hunks         []change.Hunk
}

// Diffs is the diff that comments are placed on.
type Diffs []FileDiff

// DiffsOf returns the part of a change's own diff that findings and their evidence lie in.
func DiffsOf(c *change.Change, findings []finding.Finding) (Diffs, error) {
	named := map[string]bool{}
	for _, f := range findings {
		named[f.File] = true
		for _, e := range f.Evidence {
			named[e.File] = true
		}
	}
	var diffs Diffs
	for _, file := range c.Files {
		if !named[file.Path] && !named[file.OldPath] {
			continue
		}
		d, err := file.Diff()
		if err != nil {
			return nil, err
		}
		diffs = append(diffs, FileDiff{Path: file.Path, OldPath: file.PathOn(change.Old), Hunks: d.Literal().Hunks})
	}
	return diffs, nil
}

// hunkRange is a run of lines in one hunk, as indexes into its Lines.
type hunkRange struct {
	file        *FileDiff
	hunk        *change.Hunk
	first, last int
	// exact is true when these are all the finding's own lines, so that a suggestion can replace them.
	exact bool
}

// place chooses where a finding's comment goes: on its own lines, else on as many of them as one hunk
// holds, else on the first piece of evidence in the diff, which is its cause. With none, ok is false.
func (d Diffs) place(f finding.Finding) (s hunkRange, ok bool) {
	if s, ok = d.lines(f.File, f.Side, f.Line, max(f.Line, f.EndLine)); ok {
		return s, true
	}
	return d.cause(f)
}

// byCause makes one comment of the checks that would all be put on the line that causes them. One whose own line
// is in the diff is read best there.
func (d Diffs) byCause(findings []finding.Finding) []finding.Finding {
	return finding.ByCauseIf(findings, func(f finding.Finding) bool {
		_, shown := d.lines(f.File, f.Side, f.Line, max(f.Line, f.EndLine))
		return !shown
	})
}

func (d Diffs) cause(f finding.Finding) (s hunkRange, ok bool) {
	for _, e := range f.Evidence {
		if s, ok = d.lines(e.File, e.Side, e.Line, e.Line); ok {
			s.exact = false
			return s, true
		}
	}
	return hunkRange{}, false
}

// lines finds the first hunk that shows any of the lines from line to end.
func (d Diffs) lines(path string, side change.Side, line, end int) (hunkRange, bool) {
	i := slices.IndexFunc(d, func(file FileDiff) bool {
		if side == change.Old {
			return file.OldPath == path
		}
		return file.Path == path
	})
	if i < 0 || line == 0 {
		return hunkRange{}, false
	}
	for h := range d[i].Hunks {
		s := hunkRange{file: &d[i], hunk: &d[i].Hunks[h]}
		count := 0
		for j, l := range s.hunk.Lines {
			if n := numberOn(side, l); n >= line && n <= end {
				if count++; count == 1 {
					s.first = j
				}
				s.last = j
			}
		}
		if count > 0 {
			s.exact = count == end-line+1
			return s, true
		}
	}
	return hunkRange{}, false
}

func numberOn(side change.Side, l change.Line) int {
	if side == change.Old {
		return l.Old
	}
	return l.New
}

// nearestNew returns the line of the new side that best stands for the range: the nearest added line
// of its hunk, else the nearest that is kept. It is 0 if the hunk has neither.
func (s hunkRange) nearestNew() int {
	for _, op := range []change.Op{change.Add, change.Keep} {
		for distance := range len(s.hunk.Lines) {
			for _, i := range []int{s.first + distance, s.first - distance} {
				if i >= 0 && i < len(s.hunk.Lines) && s.hunk.Lines[i].Op == op {
					return s.hunk.Lines[i].New
				}
			}
		}
	}
	return 0
}

// location is a run of lines on the new side, for formats that know no other.
type location struct {
	path      string
	line, end int
	// moved is true when these are not the finding's own lines.
	moved bool
}

// locate chooses where a finding goes for tools that show only what lies on a change's new lines.
func (d Diffs) locate(f finding.Finding) location {
	own := location{path: f.File, line: f.Line, end: max(f.Line, f.EndLine)}
	s, ok := d.lines(f.File, f.Side, own.line, own.end)
	if ok && f.Side != change.Old {
		if cause, caused := d.cause(f); !s.changed() && caused && f.Suggestion == "" {
			s = cause // it lies on mere context, which such tools leave out
		} else {
			return own
		}
	}
	if !ok {
		s, ok = d.cause(f)
	}
	if ok {
		if line := s.nearestNew(); line > 0 {
			return location{path: s.file.Path, line: line, end: line, moved: true}
		}
	}
	if f.Side == change.Old { // its numbers mean nothing on the new side
		return location{path: d.newPath(f.File), moved: true}
	}
	return own
}

func (s hunkRange) changed() bool {
	return slices.ContainsFunc(s.hunk.Lines[s.first:s.last+1], func(l change.Line) bool { return l.Op != change.Keep })
}

func (d Diffs) newPath(old string) string {
	for _, file := range d {
		if file.OldPath == old {
			return file.Path
		}
	}
	return old
}
