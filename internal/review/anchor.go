package review

import (
	"slices"
	"strings"
	"unicode"

	"ripple/internal/change"
)

// telling is how many letters and digits make code recognisable with none of its old neighbours.
const telling = 10

// anchor describes count lines from line on, or the whole file if line is 0.
func (s *source) anchor(side change.Side, line, count int) anchor {
	a := anchor{Path: s.path, Side: side, Blob: s.blob, Line: line}
	if line == 0 {
		a.Before = s.context(0, 1, 4*contextLines)
		return a
	}
	start := line - 1
	a.Lines = s.lines[start : start+count]
	a.Before = s.context(start-1, -1, contextLines)
	a.After = s.context(start+count, 1, contextLines)
	for _, twin := range s.copies(a) {
		switch {
		case twin == start:
			continue
		case twin < start:
			a.Twins.Above++
		default:
			a.Twins.Below++
		}
		a.Twins.Likeness = max(a.Twins.Likeness, s.likeness(a, twin))
	}
	return a
}

// copies returns the index of each place that holds the anchor's lines, whatever their spacing.
func (s *source) copies(a anchor) []int {
	want := bareLines(a.Lines)
	var starts []int
	for i := 0; len(want) > 0 && i+len(want) <= len(s.bare); i++ {
		if slices.Equal(s.bare[i:i+len(want)], want) {
			starts = append(starts, i)
		}
	}
	return starts
}

// likeness counts the anchor's neighbours that are also neighbours of the copy at start.
func (s *source) likeness(a anchor, start int) int {
	return shared(a.Before, s.context(start-1, -1, contextLines)) +
		shared(a.After, s.context(start+len(a.Lines), 1, contextLines))
}

// shared counts the lines of want that have holds too. Mere punctuation is everywhere, and proves nothing.
func shared(want, have []string) int {
	n := 0
	for _, line := range want {
		if letters(line) > 0 && slices.Contains(have, line) {
			n++
		}
	}
	return n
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

// fullLikeness is the likeness of a copy whose neighbours are all as they were.
func (a anchor) fullLikeness() int { return shared(a.Before, a.Before) + shared(a.After, a.After) }

// find returns the index of the anchor's lines in s, and their likeness. It would rather give up than
// pick a twin: a remark on one `return nil` must not move to another when the first is deleted.
func (s *source) find(a anchor) (start, likeness int, found bool) {
	copies := s.copies(a)
	if len(copies) == 0 {
		return 0, 0, false
	}
	had := 1 + a.Twins.Above + a.Twins.Below
	expected := a.Line - 1
	if len(copies) == had {
		expected = copies[a.Twins.Above]
	}
	start, likeness = s.likeliest(a, copies, expected)
	switch {
	case likeness > a.Twins.Likeness:
		found = true
	case len(copies) == had: // none came or went, so their order tells them apart
		start, found = expected, likeness > 0 || a.fullLikeness() == 0 || letters(strings.Join(a.Lines, "")) >= telling
	case len(copies) > had:
		found = likeness > 0 || a.fullLikeness() == 0
	}
	return start, likeness, found
}

// likeliest returns the copy with the most of the anchor's neighbours and, of those, the nearest to expected.
func (s *source) likeliest(a anchor, copies []int, expected int) (start, likeness int) {
	distance := func(i int) int { return max(i-expected, expected-i) }
	likeness = -1
	for _, candidate := range copies {
		if n := s.likeness(a, candidate); n > likeness || n == likeness && distance(candidate) < distance(start) {
			start, likeness = candidate, n
		}
	}
	return start, likeness
}
