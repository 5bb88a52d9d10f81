package review

import (
	"slices"
	"strings"
	"unicode"

	"ripple/internal/data/change"
)

const (
	// landmarksKept is how many landmarks an anchor keeps on each side.
	landmarksKept = 4
	// minDistinctive is how many letters and digits make code recognisable with none of its landmarks.
	minDistinctive = 10
)

// anchor describes count lines from line on, or the whole file if line is 0.
func (s *source) anchor(side change.Side, line, count int) anchor {
	a := anchor{Path: s.path, Side: side, Blob: s.blob, Line: line}
	if line == 0 {
		a.After = s.landmarks(-1, 1, 4*landmarksKept, nil)
		return a
	}
	start := line - 1
	a.Lines = s.lines[start : start+count]
	copies := s.copies(a.Lines)
	a.CopiesAbove = slices.Index(copies, start)
	a.CopiesBelow = len(copies) - a.CopiesAbove - 1
	a.Before = s.landmarks(start, -1, landmarksKept, copies)
	a.After = s.landmarks(start, count, landmarksKept, copies)
	return a
}

// landmarks collects the nearest ones, going away from start, and beginning at the offset first.
func (s *source) landmarks(start, first, limit int, copies []int) []landmark {
	var found []landmark
	passed, step := 0, min(first, 1)
	for i := start + first; i >= 0 && i < len(s.bare) && len(found) < limit; i += step {
		if _, isCopy := slices.BinarySearch(copies, i); isCopy {
			passed++
		} else if _, ok := s.only[s.bare[i]]; ok {
			found = append(found, landmark{Text: s.bare[i], Offset: i - start, Copies: passed})
		}
	}
	return found
}

// copies returns the index of each place that holds the lines, whatever their spacing.
func (s *source) copies(lines []string) []int {
	want := s.comparable(lines...)
	var starts []int
	for i := 0; len(want) > 0 && i+len(want) <= len(s.bare); i++ {
		if slices.Equal(s.bare[i:i+len(want)], want) {
			starts = append(starts, i)
		}
	}
	return starts
}

// sharedLandmarks counts the anchor's landmarks that are landmarks of s too.
func (s *source) sharedLandmarks(a anchor) int {
	n := 0
	for _, l := range slices.Concat(a.Before, a.After) {
		if _, ok := s.only[s.comparable(l.Text)[0]]; ok {
			n++
		}
	}
	return n
}

// bound is where a search ends on one side: the nearest landmark that is still there, else the file's edge.
type bound struct {
	landmark
	index int
}

func (s *source) bound(landmarks []landmark, edge, copies int) bound {
	for _, l := range landmarks {
		if index, ok := s.only[s.comparable(l.Text)[0]]; ok {
			return bound{l, index}
		}
	}
	return bound{landmark{Copies: copies}, edge}
}

// find returns the index of the anchor's lines in s. If the same lines appear twice, it finds the copy that was
// anchored, or none: a comment on one `return nil` must not move to the next when its own is deleted.
func (s *source) find(a anchor) (start int, found bool) {
	copies := s.copies(a.Lines)
	if len(copies) == 1 && a.CopiesAbove+a.CopiesBelow == 0 && letters(strings.Join(a.Lines, "")) >= minDistinctive {
		return copies[0], true
	}
	above, below := s.bound(a.Before, -1, a.CopiesAbove), s.bound(a.After, len(s.bare), a.CopiesBelow)
	if above.Text == "" && below.Text == "" && len(a.Before)+len(a.After) > 0 {
		return 0, false
	}
	if above.index > below.index { // code was reordered, so only the nearer landmark can have moved with the lines
		if -above.Offset <= below.Offset-len(a.Lines)+1 {
			return above.atOffset(copies)
		}
		return below.atOffset(copies)
	}
	between := slices.DeleteFunc(copies, func(i int) bool { return i <= above.index || i >= below.index })
	had := above.Copies + 1 + below.Copies
	if len(between) == had {
		return between[above.Copies], true
	}
	for _, b := range []bound{above, below} { // copies were added or deleted
		if start, ok := b.atOffset(between); ok && (b.Copies == 0 || len(between) > had) {
			return start, true
		}
	}
	switch {
	case len(between) < had:
		return 0, false
	case above.Text != "":
		return between[above.Copies], true
	}
	return between[len(between)-1-below.Copies], true
}

// atOffset finds the copy that lies as far from the landmark as the anchor's lines did.
func (b bound) atOffset(copies []int) (start int, found bool) {
	start = b.index - b.Offset
	return start, b.Text != "" && slices.Contains(copies, start)
}

func letters(s string) int {
	n := 0
	for _, r := range s {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			n++
		}
	}
	return n
}
