package diffpane

import (
	"cmp"
	"math"
	"slices"

	"ripple/internal/data/change"
	"ripple/tui/internal/card"
	"ripple/tui/internal/document"
)

// position is somewhere that the cursor can stand.
type position struct {
	file int
	// hunk is fileHead, a hunk's index, or the number of hunks for the row that ends the file.
	hunk int
	// row counts from the hunk's own first row, so extra context above it is negative.
	// Under fileHead, 0 is the header and 1 the row that stands for a closed file.
	row int
	// card is 0 on the row itself, and from 1 on the cards under it.
	card int
}

const (
	fileHead = -1
	// hunkHead is the row that stands for the lines left out above a hunk, or for a collapsed hunk.
	hunkHead = math.MinInt32
)

func (p position) compare(q position) int {
	return cmp.Or(cmp.Compare(p.file, q.file), cmp.Compare(p.hunk, q.hunk), cmp.Compare(p.row, q.row), cmp.Compare(p.card, q.card))
}

// collapsed reports whether a hunk's head stands for all of it.
func (m *Model) collapsed(s *section, hunk int) bool {
	if s.opened[hunk] {
		return false
	}
	if s.HunkViewed(hunk) {
		return true
	}
	return m.layout.HideSpace && s.Doc.Hunks[hunk].OnlySpace
}

// span returns the first and last rows of code in a hunk that is not collapsed.
func (m *Model) span(s *section, hunk int) (first, last int) {
	shown := s.shown(hunk)
	return -shown.above, len(s.Doc.Hunks[hunk].Rows(m.layout)) + shown.below - 1
}

func (m *Model) firstOf(file, hunk int) position {
	s := m.sections[file]
	if hunk == len(s.hunks()) || m.collapsed(s, hunk) || s.hidden(hunk) > 0 {
		return position{file, hunk, hunkHead, 0}
	}
	first, _ := m.span(s, hunk)
	return position{file, hunk, first, 0}
}

func (m *Model) lastOf(file, hunk int) position {
	s := m.sections[file]
	if hunk == fileHead {
		return position{file, fileHead, 0, 0}
	}
	if hunk == len(s.hunks()) || m.collapsed(s, hunk) {
		return position{file, hunk, hunkHead, 0}
	}
	_, last := m.span(s, hunk)
	return position{file, hunk, last, 0}
}

func (m *Model) endOf(file int) position {
	if s := m.sections[file]; !s.closed() {
		return m.lastOf(file, len(s.hunks()))
	}
	return position{file, fileHead, 1, 0}
}

// next returns the position after p, or p and false at the end.
func (m *Model) next(p position) (position, bool) {
	if p.card < len(m.cardsAt(p)) {
		p.card++
		return p, true
	}
	s, row := m.sections[p.file], position{p.file, p.hunk, p.row, 0}
	switch {
	case row == m.endOf(p.file):
		if p.file+1 == len(m.sections) {
			return p, false
		}
		return position{p.file + 1, fileHead, 0, 0}, true
	case s.closed():
		return m.endOf(p.file), true
	case row == m.lastOf(p.file, p.hunk):
		return m.firstOf(p.file, p.hunk+1), true
	case p.row == hunkHead:
		row.row, _ = m.span(s, p.hunk)
		return row, true
	}
	row.row++
	return row, true
}

// previous returns the position before p, or p and false at the start.
func (m *Model) previous(p position) (position, bool) {
	switch {
	case p.card > 0:
		p.card--
		return p, true
	case p == position{0, fileHead, 0, 0}:
		return p, false
	case p.hunk == fileHead && p.row == 0:
		p = m.endOf(p.file - 1)
	case p.hunk == fileHead:
		p.row = 0
	case p == m.firstOf(p.file, p.hunk):
		p = m.lastOf(p.file, p.hunk-1)
	case p.row == -m.sections[p.file].shown(p.hunk).above:
		p.row = hunkHead
	default:
		p.row--
	}
	p.card = len(m.cardsAt(p))
	return p, true
}

// settle returns the position nearest to p that still exists.
func (m *Model) settle(p position) position {
	p.file = min(p.file, len(m.sections)-1)
	s := m.sections[p.file]
	headRowExists := p.row == 0 || s.closed()
	switch {
	case p.hunk == fileHead && headRowExists:
	case p.hunk == fileHead || s.closed():
		p = position{p.file, fileHead, 0, 0}
	default:
		p.hunk = min(p.hunk, len(s.hunks()))
		first, last := m.firstOf(p.file, p.hunk), m.lastOf(p.file, p.hunk)
		p.row = min(max(p.row, first.row), last.row)
		if p.row != hunkHead {
			p.row = max(p.row, -s.shown(p.hunk).above)
		}
	}
	p.card = min(p.card, len(m.cardsAt(p)))
	return p
}

// codeAt returns the row of code at p, if it is one.
func (m *Model) codeAt(p position) (document.Row, bool) {
	if p.hunk == fileHead || p.row == hunkHead {
		return document.Row{}, false
	}
	return rowAt(&m.sections[p.file].Doc.Hunks[p.hunk], m.layout, p.row), true
}

func rowAt(hunk *document.Hunk, layout document.Layout, row int) document.Row {
	rows := hunk.Rows(layout)
	switch {
	case row < 0:
		return document.Row{Old: int32(hunk.Start.Old + row), New: int32(hunk.Start.New + row)}
	case row >= len(rows):
		return document.Row{Old: int32(hunk.End.Old + row - len(rows)), New: int32(hunk.End.New + row - len(rows))}
	}
	return rows[row]
}

func (m *Model) cardsAt(p position) []*card.Card {
	s := m.sections[p.file]
	if s.indexCards(); len(s.cardsByLine) == 0 {
		return nil
	}
	if p.hunk == fileHead && p.row == 0 {
		return s.cardsByLine[lineKey{}]
	}
	var cards []*card.Card
	row, _ := m.codeAt(p)
	if row.Old > 0 {
		cards = append(cards, s.cardsByLine[lineKey{true, int(row.Old)}]...)
	}
	if row.New > 0 {
		cards = append(cards, s.cardsByLine[lineKey{false, int(row.New)}]...)
	}
	return cards
}

// locate returns the position of a line, or the nearest one if the line is not shown.
func (m *Model) locate(file int, side change.Side, line int) position {
	s := m.sections[file]
	if s.closed() || line < 1 {
		return position{file, fileHead, 0, 0}
	}
	nearest := s.Doc.Nearest(side, line)
	for _, i := range [...]int{nearest, nearest - 1, nearest + 1} { // a neighbour's context may reach this far
		if i < 0 || i >= len(s.hunks()) {
			continue
		}
		if p := (position{file, i, m.rowOf(&s.Doc.Hunks[i], side, line), 0}); m.settle(p) == p {
			return p
		}
	}
	return m.settle(position{file, nearest, m.rowOf(&s.Doc.Hunks[nearest], side, line), 0})
}

func (m *Model) rowOf(hunk *document.Hunk, side change.Side, line int) int {
	rows, start, end := hunk.Rows(m.layout), *hunk.Start.On(side), *hunk.End.On(side)
	switch {
	case line < start:
		return line - start
	case line >= end:
		return len(rows) + line - end
	}
	// A line's row is never above its distance from the hunk's start.
	return line - start + slices.IndexFunc(rows[line-start:], func(r document.Row) bool { return r.On(side) == line })
}
