package prompt

import (
	"strings"

	"ripple/internal/data/change"
	"ripple/llm/tokens"
)

const (
	// leastPart keeps a tiny budget from cutting a hunk into crumbs, in tokens.
	leastPart = 250
	// shortHunk is the number of lines up to which a hunk is worth keeping whole, even at its context's cost.
	shortHunk = 60
)

// Unit is a hunk, or one part of a hunk that is too large for the budget.
type Unit struct {
	File *change.File
	Hunk *change.Hunk
	// Part counts from 1, up to Parts.
	Part, Parts int
	// tokens counts its lines.
	tokens int
}

// Place returns the unit's first added line or, when it only deletes, its first deleted one.
func (u Unit) Place() (side change.Side, line int) {
	for _, side := range []change.Side{change.New, change.Old} {
		if lines := u.changed(side); len(lines) > 0 {
			return side, lines[0]
		}
	}
	return change.New, u.Hunk.NewStart
}

// changed returns the numbers of the lines that the unit adds (New) or deletes (Old).
func (u Unit) changed(side change.Side) []int {
	var lines []int
	for _, line := range u.Hunk.Lines {
		if side == change.New && line.Op == change.Add {
			lines = append(lines, line.New)
		} else if side == change.Old && line.Op == change.Delete {
			lines = append(lines, line.Old)
		}
	}
	return lines
}

// Covers reports whether the unit shows a line.
func (u Unit) Covers(side change.Side, path string, line int) bool {
	start, count := u.Hunk.NewStart, u.Hunk.NewLines
	if side == change.Old {
		start, count = u.Hunk.OldStart, u.Hunk.OldLines
	}
	return path == u.File.PathOn(side) && start <= line && line < start+count
}

// split cuts a hunk into as many units as it takes to leave each some room for context.
func (b *Builder) split(whole Unit) ([]Unit, error) {
	file, hunk := whole.File, whole.Hunk
	rows, err := hunkRows(b.Files, whole)
	if err != nil {
		return nil, err
	}
	texts := make([]string, len(rows))
	for i, r := range rows {
		texts[i] = r.numbered()
	}
	room := b.room() - tokens.Count(file.Path) - titleRoom
	if len(rows) > shortHunk {
		room = room * 2 / 3
	}
	var units []Unit
	for start := 0; start < len(rows); {
		end := start + max(1, tokens.Fit(texts[start:], max(room, leastPart)))
		end = cutAt(hunk.Lines, start, end)
		if part := (Unit{File: file, Hunk: slice(hunk, start, end)}); len(part.changed(change.New))+len(part.changed(change.Old)) > 0 {
			part.tokens = tokens.Count(strings.Join(texts[start:end], "\n"))
			units = append(units, part)
		}
		start = end
	}
	for i := range units {
		units[i].Part, units[i].Parts = i+1, len(units)
	}
	return units, nil
}

// cutAt moves a cut back, by at most half of the part, to the least indented line that follows a blank one.
func cutAt(lines []change.Line, start, end int) int {
	if end == len(lines) {
		return end
	}
	best, least := end, -1
	for at := end; at > (start+end)/2; at-- {
		indent := len(lines[at].Text) - len(strings.TrimLeft(lines[at].Text, " \t"))
		if strings.TrimSpace(lines[at-1].Text) == "" && (least < 0 || indent < least) {
			best, least = at, indent
		}
	}
	return best
}

// slice returns some of a hunk's lines as a hunk of their own.
func slice(hunk *change.Hunk, start, end int) *change.Hunk {
	if start == 0 && end == len(hunk.Lines) {
		return hunk
	}
	part := &change.Hunk{Lines: hunk.Lines[start:end]}
	part.OldStart, part.OldLines = extent(hunk.Lines[:end], start, hunk.OldStart, func(l change.Line) int { return l.Old })
	part.NewStart, part.NewLines = extent(hunk.Lines[:end], start, hunk.NewStart, func(l change.Line) int { return l.New })
	return part
}

// extent gives one side's header numbers for lines[start:]. An empty side names the line before, as in a patch.
func extent(lines []change.Line, start, hunkStart int, number func(change.Line) int) (first, count int) {
	first = max(hunkStart-1, 0)
	for i, line := range lines {
		if n := number(line); n > 0 {
			if count == 0 {
				first = n
			}
			if i >= start {
				count++
			}
		}
	}
	return first, count
}
