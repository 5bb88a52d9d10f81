// Package linediff compares and merges lists of lines, choosing the same hunks as git does by default.
//
// Invariant: the edits always turn the old lines into the new. Their cost is bounded, so on a huge
// rewrite they may not be the fewest.
package linediff

import (
	"slices"
	"strings"

	"ripple/internal/data/change"
)

// Context is the number of unchanged lines shown around an edit.
const Context = 3

// Edit replaces the old lines [Old, OldEnd) by the new lines [New, NewEnd), counted from 0.
type Edit struct{ Old, OldEnd, New, NewEnd int }

// Split cuts text into lines, each with its newline.
func Split(text string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
}

// side is one of the two files.
type side struct {
	lines   []string
	changed []bool
}

// Edits returns, in order, the edits that turn before into after.
func Edits(before, after []string) (edits []Edit) {
	if len(before) == 0 || len(after) == 0 {
		if len(before)+len(after) == 0 {
			return nil
		}
		return []Edit{{0, len(before), 0, len(after)}}
	}
	a, b := &side{before, make([]bool, len(before))}, &side{after, make([]bool, len(after))}
	markChanges(a, b)
	a.slide(b)
	b.slide(a)
	for i, j := 0, 0; i < len(before) || j < len(after); i, j = i+1, j+1 {
		e := Edit{i, a.runEnd(i), j, b.runEnd(j)}
		if i, j = e.OldEnd, e.NewEnd; i > e.Old || j > e.New {
			edits = append(edits, e)
		}
	}
	return edits
}

// runEnd returns the end of the changed lines that start at i.
func (s *side) runEnd(i int) int {
	for i < len(s.changed) && s.changed[i] {
		i++
	}
	return i
}

// runStart returns the start of the changed lines that end at i.
func (s *side) runStart(i int) int {
	for i > 0 && s.changed[i-1] {
		i--
	}
	return i
}

// Hunks groups edits, with their context, as a unified diff does.
func Hunks(edits []Edit, before, after []string) (hunks []change.Hunk) {
	for len(edits) > 0 {
		n := 1
		for n < len(edits) && edits[n].Old-edits[n-1].OldEnd <= 2*Context {
			n++
		}
		hunks, edits = append(hunks, hunk(edits[:n], before, after)), edits[n:]
	}
	return hunks
}

func hunk(edits []Edit, before, after []string) (h change.Hunk) {
	lead := min(Context, edits[0].Old)
	i, j := edits[0].Old-lead, edits[0].New-lead
	h.OldStart, h.NewStart = i, j
	add := func(op change.Op, oldNumber, newNumber int, line string) {
		text, ended := strings.CutSuffix(line, "\n")
		h.Lines = append(h.Lines, change.Line{Op: op, Old: oldNumber, New: newNumber, Text: text, NoNewline: !ended})
	}
	keepUntil := func(end int) {
		for ; i < end; i, j = i+1, j+1 {
			add(change.Keep, i+1, j+1, after[j])
		}
	}
	for _, e := range edits {
		keepUntil(e.Old)
		for ; i < e.OldEnd; i++ {
			add(change.Delete, i+1, 0, before[i])
		}
		for ; j < e.NewEnd; j++ {
			add(change.Add, 0, j+1, after[j])
		}
	}
	keepUntil(min(i+Context, len(before)))
	h.OldLines, h.NewLines = i-h.OldStart, j-h.NewStart
	h.OldStart += min(h.OldLines, 1) // an empty range is named by the line before it
	h.NewStart += min(h.NewLines, 1)
	return h
}
