package diffpane

import (
	"slices"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/tui/internal/card"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/ui"
)

// Move steps the cursor over rows. [ui.Far] goes to an end.
func (m *Model) Move(delta int) {
	if len(m.sections) == 0 {
		return
	}
	m.wanted = -1
	highest, lowest, tall := m.tops()
	switch {
	case delta >= ui.Far:
		m.cursor, _ = m.previous(m.endOf(len(m.sections) - 1))
	case delta <= -ui.Far:
		m.cursor = position{hunk: fileHead}
	case tall && delta > 0 && m.top.before(lowest):
		m.top = m.forward(m.top, 1)
	case tall && delta < 0 && highest.before(m.top):
		m.top = m.backward(m.top, 1)
	case delta > 0:
		m.cursor, _ = m.next(m.cursor)
	default:
		m.cursor, _ = m.previous(m.cursor)
	}
	m.reveal()
}

// Sideways scrolls long lines. Side by side, it first takes the cursor to the side that lies that way.
func (m *Model) Sideways(delta int) intent.Intent {
	const step = 8
	if m.layout.Split && m.left == 0 && m.preferOld != (delta < 0) {
		m.preferOld = delta < 0
	} else if m.wrap != WrapAll {
		m.left = min(max(m.left+delta*step, 0), maxColumns)
	}
	return nil
}

// ToStart puts the cursor on the first hunk that is neither folded nor viewed, else on the first file.
func (m *Model) ToStart() {
	if len(m.sections) == 0 {
		return
	}
	m.cursor = position{hunk: fileHead}
	if !m.StepHunk(1) {
		m.toFile(0)
	}
}

// StepHunk goes to the next or the previous hunk that is shown. It reports whether there was one.
func (m *Model) StepHunk(delta int) bool {
	for file := m.cursor.file; file >= 0 && file < len(m.sections); file += delta {
		s := m.sections[file]
		if !s.Loaded() && file != m.cursor.file {
			m.toFile(file)
			return true
		}
		hunk := m.cursor.hunk
		if file != m.cursor.file {
			hunk = max(0, -delta*len(s.hunks())-1)
		}
		for hunk = min(max(hunk, 0), len(s.hunks())-1); !s.closed() && hunk >= 0 && hunk < len(s.hunks()); hunk += delta {
			ahead := m.changeOf(file, hunk).compare(m.cursor)*delta > 0
			// From a hunk's leading context, "next" means the hunk after it, not its own first change.
			current := file == m.cursor.file && hunk == m.cursor.hunk && delta >= 0
			if ahead && !current && !m.collapsed(s, hunk) {
				m.toHunk(file, hunk)
				return true
			}
		}
	}
	return false
}

func (m *Model) changeOf(file, hunk int) position {
	return m.settle(position{file, hunk, m.sections[file].Doc.Hunks[hunk].FirstChange, 0})
}

// toHunk puts the cursor on a hunk's first change, and the hunk at the top of the screen.
func (m *Model) toHunk(file, hunk int) {
	m.wanted, m.cursor = -1, m.changeOf(file, hunk)
	m.top = m.backward(offset{m.settle(position{file, hunk, 0, 0}), 0}, 2)
	if head := (offset{position{file, fileHead, 0, 0}, 0}); m.backward(m.top, 2).before(offset{head.position, 1}) { // it is close by
		m.top = head
	}
	m.reveal()
}

// StepFile goes to the next or the previous file. It reports whether there was one.
func (m *Model) StepFile(delta int) bool {
	file := m.cursor.file + delta
	if file < 0 || file >= len(m.sections) {
		return false
	}
	m.toFile(file)
	return true
}

// ToFile goes to a file's first hunk. It reports whether the pane has that file.
func (m *Model) ToFile(path string) bool {
	file, ok := m.byPath[path]
	if ok {
		m.toFile(file)
	}
	return ok
}

func (m *Model) toFile(file int) {
	s := m.sections[file]
	m.wanted, m.cursor = -1, position{file, fileHead, 0, 0}
	m.top = offset{m.cursor, 0}
	if !s.Loaded() {
		m.wanted = file
	} else if !s.closed() {
		m.toHunk(file, 0)
	}
}

// ToLine goes to a line of a file that has been read, and uncovers it if need be.
func (m *Model) ToLine(path string, side change.Side, line int) bool {
	file, ok := m.byPath[path]
	if !ok {
		return false
	}
	if s := m.sections[file]; line > 0 && len(s.hunks()) > 0 {
		s.fold(false)
		s.uncover(side, line)
		s.open(s.Doc.Nearest(side, line))
		m.search.stale()
	}
	p := m.locate(file, side, line)
	m.preferOld = side == change.Old
	m.jump(p)
	return true
}

// ShowLine is like [Model.ToLine] for a jump: it shows some lines around that one too, and marks a name on it.
func (m *Model) ShowLine(path string, side change.Side, line int, name string) bool {
	const above, below = 3, 10
	file, ok := m.byPath[path]
	if !ok {
		return false
	}
	if s := m.sections[file]; len(s.hunks()) > 0 && s.Doc.HunkAt(side, line) < 0 {
		s.uncover(side, line-above)
		s.uncover(side, line+below)
	}
	m.marked = marked{impact.Place{File: path, Line: line, Side: side}, name}
	return m.ToLine(path, side, line)
}

// ToCard goes to a card in a file that has been read.
func (m *Model) ToCard(c *card.Card) bool {
	file, ok := m.byPath[c.At.File]
	if !ok || !m.ToLine(c.At.File, c.At.Side, m.sections[file].keyOf(c).line) {
		return false
	}
	m.cursor.card = 1 + slices.IndexFunc(m.cardsAt(m.cursor), func(other *card.Card) bool { return other.ID == c.ID })
	m.top = m.backward(offset{m.cursor, 0}, max(min(m.screenRow(), m.height-m.heightOf(m.cursor)), 2))
	m.reveal()
	return true
}

// RevealCard scrolls a card under the cursor's row into view, and leaves the cursor where it is.
func (m *Model) RevealCard(c *card.Card) {
	cursor := m.cursor
	if i := slices.IndexFunc(m.Cards(), func(other *card.Card) bool { return other.ID == c.ID }); i >= 0 {
		m.cursor.card = i + 1
		m.reveal()
		m.cursor = cursor
		m.reveal()
	}
}

// NextCard returns the first wanted card after the cursor, or before it, going round at the ends.
func (m *Model) NextCard(delta int, wanted func(*card.Card) bool) *card.Card {
	var nearest, outermost *card.Card
	var nearestAt, outermostAt position
	for file, s := range m.sections {
		for i, c := range s.cards {
			if !wanted(c) {
				continue
			}
			at := m.orderOf(file, i)
			if outermost == nil || at.compare(outermostAt)*delta < 0 {
				outermost, outermostAt = c, at
			}
			ahead := at.compare(m.cursorOrder())*delta > 0
			nearer := nearest == nil || at.compare(nearestAt)*delta < 0
			if ahead && nearer {
				nearest, nearestAt = c, at
			}
		}
	}
	if nearest != nil {
		return nearest
	}
	return outermost
}

// orderOf ranks a section's card among positions, even while its hunk is hidden.
func (m *Model) orderOf(file, index int) position {
	s := m.sections[file]
	c := s.cards[index]
	if s.keyOf(c).line == 0 {
		return position{file, fileHead, 0, index + 1}
	}
	hunk := s.Doc.Nearest(c.At.Side, c.At.Line)
	return position{file, hunk, m.rowOf(&s.Doc.Hunks[hunk], c.At.Side, c.At.Line), index + 1}
}

func (m *Model) cursorOrder() position {
	if c := m.Spot().Card; c != nil {
		return m.orderOf(m.cursor.file, slices.Index(m.sections[m.cursor.file].cards, c))
	}
	return m.cursor
}

// jump moves the cursor, and the screen too if that is far.
func (m *Model) jump(p position) {
	m.wanted, m.cursor = -1, p
	m.top.position = m.settle(m.top.position)
	if p.compare(m.top.position) < 0 || m.screenRow() >= m.height {
		m.centre()
	}
	m.reveal()
}

// Click puts the cursor on a row of the screen. It reports whether it was there already.
func (m *Model) Click(x, y int) (again bool) {
	if len(m.sections) == 0 {
		return false
	}
	before := m.cursor
	if p := m.forward(m.top, y).position; y > 0 || p.hunk == fileHead { // the sticky header covers the first row
		m.wanted, m.cursor, m.preferOld = -1, p, x < m.width/2
	}
	return before == m.cursor
}

// Select starts a range at the cursor, or drops the range.
func (m *Model) Select(on bool) {
	m.anchor = nil
	if on && len(m.sections) > 0 {
		m.anchor = new(m.cursor)
	}
}

// Selecting reports whether a range has been started.
func (m *Model) Selecting() bool { return m.anchor != nil }

func (m *Model) selected(p position) bool {
	if m.anchor == nil || p.file != m.cursor.file {
		return false
	}
	return p.compare(*m.anchor)*p.compare(m.cursor) <= 0
}

// Range returns the selected lines, or the cursor's own. They are on the old side only if the
// range has no others. First is 0 when there are none.
func (m *Model) Range() (side change.Side, first, last int) {
	spot := m.Spot()
	if m.anchor == nil || m.anchor.file != m.cursor.file {
		return spot.Side, spot.Line, spot.Line
	}
	ends := []position{m.settle(*m.anchor), m.cursor}
	slices.SortFunc(ends, position.compare)
	sides := []change.Side{change.New, change.Old}
	if m.layout.Split && m.preferOld {
		slices.Reverse(sides)
	}
	for _, side = range sides {
		for p, ok := ends[0], true; ok && p.compare(ends[1]) <= 0; p, ok = m.next(p) {
			if row, _ := m.codeAt(p); row.On(side) > 0 {
				if last = row.On(side); first == 0 {
					first = last
				}
			}
		}
		if first > 0 {
			break
		}
	}
	return side, first, last
}
