package document

import (
	"context"
	"strings"

	"ripple/internal/data/change"
)

// Move is a block of lines, from First to Last, that left one place and came to another.
type Move struct {
	First, Last int
	// File and Line are where the block starts on the other side.
	File string
	Line int
}

const (
	// A block counts as moved from this many lines and bytes on; shorter ones recur by chance.
	leastMovedLines = 3
	leastMovedBytes = 40
	// maxCandidates bounds the deleted lines that are tried for each added one.
	maxCandidates = 16
)

// changedLine is an added or a deleted line, without its indentation.
type changedLine struct {
	doc, line int
	text      string
	taken     bool
}

// Moves finds the blocks that were deleted in one place and added in another, whatever their indentation.
// Paths and the result run parallel to docs, which may hold nil.
func Moves(ctx context.Context, paths []string, docs []*Doc) []Sides[[]Move] {
	deleted, added := changedLines(docs, change.Old), changedLines(docs, change.New)
	starts := map[string][]int{}
	for i, line := range deleted {
		if len(line.text) > 3 && len(starts[line.text]) < maxCandidates {
			starts[line.text] = append(starts[line.text], i)
		}
	}
	moves := make([]Sides[[]Move], len(docs))
	for i := 0; i < len(added) && ctx.Err() == nil; {
		var block []changedLine
		for _, start := range starts[added[i].text] {
			if n := commonRun(deleted[start:], added[i:]); n > len(block) {
				block = deleted[start : start+n]
			}
		}
		if !take(block) {
			i++
			continue
		}
		from, to, n := block[0], added[i], len(block)
		moves[from.doc].Old = append(moves[from.doc].Old, Move{from.line, from.line + n - 1, paths[to.doc], to.line})
		moves[to.doc].New = append(moves[to.doc].New, Move{to.line, to.line + n - 1, paths[from.doc], from.line})
		i += n
	}
	return moves
}

func changedLines(docs []*Doc, side change.Side) []changedLine {
	var lines []changedLine
	for i, doc := range docs {
		if doc == nil || doc.Diff.Folded != "" {
			continue
		}
		for h := range doc.Hunks {
			// A line that was only reindented has not moved.
			for _, row := range doc.Hunks[h].Rows(Layout{HideSpace: true}) {
				if n := row.On(side); row.Changed && n > 0 {
					lines = append(lines, changedLine{doc: i, line: n, text: strings.TrimSpace(doc.Text(side, n))})
				}
			}
		}
	}
	return lines
}

// commonRun counts the consecutive lines with which a and b both start.
func commonRun(a, b []changedLine) int {
	n := 0
	for n < min(len(a), len(b)) && a[n].text == b[n].text && !a[n].taken &&
		a[n].doc == a[0].doc && a[n].line == a[0].line+n && b[n].doc == b[0].doc && b[n].line == b[0].line+n {
		n++
	}
	return n
}

// take claims a block of deleted lines, if it is large enough to count as moved.
func take(block []changedLine) bool {
	size := 0
	for _, line := range block {
		size += len(line.text)
	}
	if len(block) < leastMovedLines || size < leastMovedBytes {
		return false
	}
	for i := range block {
		block[i].taken = true
	}
	return true
}
