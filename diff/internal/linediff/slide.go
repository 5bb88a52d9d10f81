package linediff

import "cmp"

// run is a side's changed lines [start, end) between two unchanged ones. It may be empty.
// The two sides have equally many runs, and the nth of one faces the nth of the other.
type run struct {
	*side
	start, end int
}

func (r *run) next()     { r.start = r.end + 1; r.end = r.runEnd(r.start) }
func (r *run) previous() { r.end = r.start - 1; r.start = r.runStart(r.end) }

// up moves the run one line up if that gives the same text, and joins a run that it then touches.
func (r *run) up(facing *run) bool {
	if r.start == 0 || r.lines[r.start-1] != r.lines[r.end-1] {
		return false
	}
	r.changed[r.start-1], r.changed[r.end-1] = true, false
	r.start, r.end = r.runStart(r.start), r.end-1
	facing.previous()
	return true
}

func (r *run) down(facing *run) bool {
	if r.end == len(r.lines) || r.lines[r.start] != r.lines[r.end] {
		return false
	}
	r.changed[r.start], r.changed[r.end] = false, true
	r.start, r.end = r.start+1, r.runEnd(r.end)
	facing.next()
	return true
}

// slide moves each run that could stand in several places to the one that reads best.
func (s *side) slide(other *side) {
	r, facing := run{s, 0, s.runEnd(0)}, run{other, 0, other.runEnd(0)}
	for {
		if r.end > r.start {
			r.settle(&facing)
		}
		if r.end == len(s.lines) {
			return
		}
		r.next()
		facing.next()
	}
}

// settle puts the run opposite a change on the other side if it can, and else where its edges score best.
func (r *run) settle(facing *run) {
	var highest, opposite int
	for size := 0; size != r.end-r.start; { // until it has swallowed every run that it can reach
		size = r.end - r.start
		for moved := true; moved; {
			moved = r.up(facing)
		}
		highest, opposite = r.end, 0
		for moved := true; moved; moved = r.down(facing) {
			if facing.end > facing.start {
				opposite = r.end
			}
		}
	}
	if r.end == highest {
		return
	}
	if opposite == 0 {
		opposite = r.bestEnd(highest)
	}
	for r.end > opposite {
		r.up(facing)
	}
}

// The weights of git's indent heuristic, which were fitted to diffs that people had rated.
const (
	maxSlide, maxIndent, maxBlanks = 100, 200, 20

	atStartOfFile, atEndOfFile = 1, 21
	perBlank, perBlankBelow    = -30, 6
	deeper, deeperWithBlank    = -4, 10
	opener, closer             = 24, 23
	shallowerWithBlank         = 17
	perIndentRank              = 60
)

func (r *run) bestEnd(highest int) (best int) {
	size := r.end - r.start
	var bestIndent, bestPenalty int
	for end := max(highest, r.end-size-1, r.end-maxSlide); end <= r.end; end++ {
		topIndent, topPenalty := r.scoreCut(end - size)
		bottomIndent, bottomPenalty := r.scoreCut(end)
		indent, penalty := topIndent+bottomIndent, topPenalty+bottomPenalty
		if best == 0 || perIndentRank*cmp.Compare(indent, bestIndent)+penalty-bestPenalty <= 0 {
			best, bestIndent, bestPenalty = end, indent, penalty
		}
	}
	return best
}

// scoreCut rates a boundary above line i. Less is better for both results.
func (s *side) scoreCut(i int) (indent, penalty int) {
	above, blanksAbove := s.nearestIndent(i-1, -1)
	below, blanksAfter := s.nearestIndent(i+1, 1)
	indent, blanksBelow := -1, 0
	if i < len(s.lines) {
		indent = indentOf(s.lines[i])
	} else {
		penalty += atEndOfFile
	}
	if i == 0 {
		penalty += atStartOfFile
	}
	if indent < 0 {
		indent, blanksBelow = below, 1+blanksAfter
	}
	blanks := blanksAbove + blanksBelow
	penalty += perBlank*blanks + perBlankBelow*blanksBelow
	switch {
	case indent < 0 || above < 0 || indent == above:
	case indent > above && blanks > 0:
		penalty += deeperWithBlank
	case indent > above:
		penalty += deeper
	case blanks > 0:
		penalty += shallowerWithBlank
	case below > indent:
		penalty += opener
	default:
		penalty += closer
	}
	return indent, penalty
}

// nearestIndent finds the first line with text from i on, and counts the blank ones before it. It gives -1 for none.
func (s *side) nearestIndent(i, step int) (indent, blanks int) {
	for ; i >= 0 && i < len(s.lines); i += step {
		if indent = indentOf(s.lines[i]); indent >= 0 {
			return indent, blanks
		}
		if blanks++; blanks == maxBlanks {
			return 0, blanks
		}
	}
	return -1, blanks
}

// indentOf returns a line's indentation in columns, or -1 if it is blank.
func indentOf(line string) (columns int) {
	for i := 0; i < len(line) && columns < maxIndent; i++ {
		switch line[i] {
		case ' ':
			columns++
		case '\t':
			columns += 8 - columns%8
		case '\r', '\n':
		default:
			return columns
		}
	}
	if columns >= maxIndent {
		return maxIndent
	}
	return -1
}
