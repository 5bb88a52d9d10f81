package review

import (
	"encoding/hex"
	"fmt"
	"path"

	"ripple/internal/data/change"
)

// maxRenameCandidates bounds how many files are read in search of one that was renamed.
const maxRenameCandidates = 200

// locator makes anchors on a change and finds them in it. It is not safe for concurrent use.
type locator struct {
	change     *change.Change
	sources    map[sidePath]*source
	candidates map[sidePath][]string
}

type sidePath struct {
	side change.Side
	path string
}

// place is where an anchor lies. Its line is 0 for a whole file.
type place struct {
	path  string
	line  int
	lines []string
}

func (p place) end() int { return p.line + max(len(p.lines)-1, 0) }

func newLocator(c *change.Change) *locator {
	return &locator{change: c, sources: map[sidePath]*source{}, candidates: map[sidePath][]string{}}
}

// source returns nil if the side has no such file.
func (l *locator) source(side change.Side, path string) *source {
	s, ok := l.sources[sidePath{side, path}]
	if !ok {
		s = readSource(l.change, side, path)
		l.sources[sidePath{side, path}] = s
	}
	return s
}

// anchor describes the lines from line to end. If they do not exist it says why,
// and returns an anchor that is never found.
func (l *locator) anchor(side change.Side, path string, line, end int) (anchor, error) {
	if side != change.Old {
		side = change.New
	}
	if file := l.change.File(path, change.New); file != nil {
		path = file.PathOn(side)
		if line == 0 && file.Status == change.Deleted {
			side = change.Old
		}
	}
	end = max(end, line)
	nowhere := anchor{Path: path, Side: side, Line: max(line, 1)}
	switch s := l.source(side, path); {
	case s == nil:
		return nowhere, fmt.Errorf("no file %q on the %s side of the change; give its path from the repository's root", path, side)
	case line < 0 || end > len(s.lines):
		return nowhere, fmt.Errorf("%s has %d lines on the %s side; name lines within it", path, len(s.lines), side)
	default:
		return s.anchor(side, line, end-line+1), nil
	}
}

// locate finds an anchor's code. If that is gone, the place is where it was last seen.
func (l *locator) locate(a anchor) (place, bool) {
	if s := l.source(a.Side, a.Path); s != nil {
		if at, found := s.locate(a); found {
			return at, true
		}
	} else if at, found := l.locateRenamed(a); found {
		return at, true
	}
	if at, found := l.locateMoved(a); found {
		return at, true
	}
	return place{a.Path, a.Line, a.Lines}, false
}

func (s *source) locate(a anchor) (place, bool) {
	if a.Line == 0 {
		return place{path: s.path}, true
	}
	start, found := a.Line-1, true
	if s.blob != a.Blob || start > len(s.lines)-len(a.Lines) {
		start, found = s.find(a)
	}
	if !found {
		return place{}, false
	}
	return place{s.path, start + 1, s.lines[start : start+len(a.Lines)]}, true
}

// locateRenamed finds an anchor whose file is gone. The change knows of a rename since its base. Any other,
// such as that of a file which the branch itself added, shows in a file that has the lines and most of their landmarks.
func (l *locator) locateRenamed(a anchor) (best place, found bool) {
	if file := l.change.File(a.Path, change.Old); file != nil && a.Side == change.New {
		if s := l.source(a.Side, file.Path); s != nil {
			return s.locate(a)
		}
	}
	most := (len(a.Before) + len(a.After)) / 2
	for _, heir := range l.renameCandidates(a) {
		s := l.source(a.Side, heir)
		if s == nil {
			continue
		}
		at, ok := s.locate(a)
		if ok && s.blob == a.Blob {
			return at, true
		}
		if sharedLandmarks := s.sharedLandmarks(a); ok && sharedLandmarks > most {
			best, most, found = at, sharedLandmarks, true
		}
	}
	return best, found
}

// renameCandidates lists the files that may be the anchor's file under a new name: those with its content or its base name,
// then the changed ones of its type.
func (l *locator) renameCandidates(a anchor) []string {
	if candidates, ok := l.candidates[sidePath{a.Side, a.Path}]; ok || a.Blob == "" {
		return candidates
	}
	var same, candidates []string
	blob, _ := hex.DecodeString(a.Blob)
	entries, _ := l.change.Snapshot(a.Side).Entries() // without them, the changed files remain
	for _, e := range entries {
		if e.ID == change.BlobID(blob) {
			same = append(same, e.Path)
		} else if path.Base(e.Path) == path.Base(a.Path) {
			candidates = append(candidates, e.Path)
		}
	}
	for _, file := range l.change.Files {
		if file.Status != change.Modified || path.Ext(file.Path) == path.Ext(a.Path) {
			candidates = append(candidates, file.PathOn(a.Side))
		}
	}
	candidates = append(same, candidates...)
	candidates = candidates[:min(len(candidates), maxRenameCandidates)]
	l.candidates[sidePath{a.Side, a.Path}] = candidates
	return candidates
}

// renew describes an anchor's code as it lies now. The lines stay as first seen, since a suggestion is for those.
func (l *locator) renew(a *anchor) {
	at, found := l.locate(*a)
	if !found {
		return
	}
	if s := l.source(a.Side, at.path); s.blob != a.Blob || s.path != a.Path {
		lines := a.Lines
		*a = s.anchor(a.Side, at.line, len(lines))
		a.Lines = lines
	}
}
