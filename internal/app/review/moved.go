package review

import (
	"path"
	"slices"
	"strings"

	"ripple/internal/data/change"
)

// locateMoved finds an anchor's code in another file of the change, as when its function was moved there.
// If two files fit equally well, it gives up.
func (l *locator) locateMoved(a anchor) (best place, found bool) {
	if a.Side != change.New || len(a.Lines) == 0 {
		return best, false
	}
	most, read := 0, 0
	for _, file := range l.change.Files {
		if file.Path == a.Path || !sameLanguage(file, a.Path) || read == maxRenameCandidates {
			continue
		}
		read++
		s := l.source(change.New, file.Path)
		if s == nil {
			continue
		}
		at, ok := s.locate(a)
		if !ok || !l.gained(file, s, a) {
			continue
		}
		switch score := l.movedWith(a, s, at.line-1); {
		case score > most:
			best, most, found = at, score, true
		case score == most:
			found = false
		}
	}
	return best, found
}

// sameLanguage goes by the extension. Any new file counts too: code moves from cart.h to cart.c, or from .js to .ts.
func sameLanguage(file *change.File, other string) bool {
	return path.Ext(file.Path) == path.Ext(other) || file.Status == change.Added || stem(file.Path) == stem(other)
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// gained reports whether the change put the lines into a file. A copy that was always there is other code.
func (l *locator) gained(file *change.File, now *source, a anchor) bool {
	before := l.source(change.Old, file.PathOn(change.Old))
	return before == nil || len(now.copies(a.Lines)) > len(before.copies(a.Lines))
}

// movedWith counts the signs that the lines at start are the anchor's and no lookalike: each landmark that
// has left the old file and lies as near to them as it did.
func (l *locator) movedWith(a anchor, s *source, start int) (signs int) {
	const slack = 3 // lines added or deleted in the move
	old := l.source(a.Side, a.Path)
	for _, mark := range slices.Concat(a.Before, a.After) {
		index, arrived := s.only[s.comparable(mark.Text)[0]]
		drift := index - start - mark.Offset
		stayed := old != nil && slices.Contains(old.bare, old.comparable(mark.Text)[0])
		if arrived && !stayed && max(drift, -drift) <= slack {
			signs++
		}
	}
	// `const limit = 10` or a function of one line has no landmark to take along. It is not indented.
	first := a.Lines[0]
	if first == strings.TrimLeft(first, " \t") && letters(first) >= minDistinctive && a.CopiesAbove+a.CopiesBelow == 0 {
		signs++
	}
	return signs
}
