package diffpane

import (
	"slices"

	"ripple/tui/internal/card"
	"ripple/tui/internal/document"
)

// offset is a row of the screen: a position, and how many of its rows lie above.
type offset struct {
	position
	skip int
}

func (o offset) before(other offset) bool {
	if order := o.compare(other.position); order != 0 {
		return order < 0
	}
	return o.skip < other.skip
}

// forward returns the offset n rows below o, or the last one.
func (m *Model) forward(o offset, n int) offset {
	for o.skip += n; ; {
		height := m.heightOf(o.position)
		if o.skip < height {
			return o
		}
		p, ok := m.next(o.position)
		if !ok {
			return offset{p, height - 1}
		}
		o = offset{p, o.skip - height}
	}
}

// backward returns the offset n rows above o, or the first one. A negative n stays within o's position.
func (m *Model) backward(o offset, n int) offset {
	for o.skip -= n; o.skip < 0; {
		p, ok := m.previous(o.position)
		if !ok {
			return offset{p, 0}
		}
		o = offset{p, o.skip + m.heightOf(p)}
	}
	return o
}

// clearance is the rows kept clear of the cursor at the top, where the sticky header lies, and at the bottom.
func (m *Model) clearance() (top, bottom int) {
	switch {
	case m.height >= 16:
		return 3, 2
	case m.height >= 3:
		return 1, 0
	}
	return 0, 0
}

// tops returns the highest and the lowest top of the screen that keep the cursor in view.
// For a card taller than the screen, they are the tops that show its first and its last row.
func (m *Model) tops() (highest, lowest offset, tall bool) {
	top, bottom := m.clearance()
	spare := m.height - bottom - m.heightOf(m.cursor)
	cursor := offset{m.cursor, 0}
	highest, lowest = m.backward(cursor, max(spare, top)), m.backward(cursor, min(spare, top))
	if head := (offset{position{m.cursor.file, fileHead, 0, 0}, 0}); lowest.before(head) {
		lowest = head // a file's own header may stand at the very top
	}
	return highest, lowest, spare < top
}

// reveal scrolls as little as keeps the cursor in view.
func (m *Model) reveal() {
	if len(m.sections) == 0 || m.height <= 0 {
		return
	}
	m.top.position = m.settle(m.top.position)
	m.top.skip = min(m.top.skip, m.heightOf(m.top.position)-1)
	if highest, lowest, _ := m.tops(); m.top.before(highest) {
		m.top = highest
	} else if lowest.before(m.top) {
		m.top = lowest
	}
}

func (m *Model) centre() { m.top = m.backward(offset{m.cursor, 0}, m.height/3) }

// screenRow returns the row of the screen on which the cursor starts.
func (m *Model) screenRow() int {
	row := -m.top.skip
	for p, ok := m.top.position, true; ok && p.compare(m.cursor) < 0 && row < m.height; p, ok = m.next(p) {
		row += m.heightOf(p)
	}
	return row
}

// Scroll moves the screen by some rows, and the cursor only if it would leave the screen.
func (m *Model) Scroll(rows int) {
	if len(m.sections) == 0 {
		return
	}
	m.wanted = -1
	if rows < 0 {
		m.top = m.backward(m.top, -rows)
	} else if last := m.backward(offset{m.endOf(len(m.sections) - 1), 0}, m.height/2); m.top.before(last) {
		m.top = m.forward(m.top, rows)
	}
	for ok := true; ok; {
		switch highest, lowest, _ := m.tops(); {
		case rows > 0 && lowest.before(m.top):
			m.cursor, ok = m.next(m.cursor)
		case rows < 0 && m.top.before(highest):
			m.cursor, ok = m.previous(m.cursor)
		default:
			ok = false
		}
	}
	m.reveal()
}

// Page moves the screen and the cursor together.
func (m *Model) Page(rows int) {
	if len(m.sections) == 0 {
		return
	}
	cursor := offset{m.cursor, 0}
	if rows < 0 {
		cursor = m.backward(cursor, -rows)
	} else {
		cursor = m.forward(cursor, rows)
	}
	m.cursor = cursor.position
	m.Scroll(rows)
}

// Bookmark is a place in the pane that survives changes to its files and its layout.
type Bookmark struct {
	spot      Spot
	position  position
	screenRow int
}

// Bookmark returns the cursor's place.
func (m *Model) Bookmark() Bookmark {
	if len(m.sections) == 0 {
		return Bookmark{}
	}
	return Bookmark{spot: m.Spot(), position: m.cursor, screenRow: m.screenRow()}
}

// Return puts the cursor back on a bookmark's line, at the same height on the screen.
func (m *Model) Return(b Bookmark) {
	m.cursor, m.top = position{hunk: fileHead}, offset{position: position{hunk: fileHead}}
	if len(m.sections) == 0 || b.spot.File == nil {
		return
	}
	file, found := m.byPath[b.spot.File.Path]
	switch {
	case !found:
		m.cursor = m.settle(position{b.position.file, fileHead, 0, 0})
	case b.spot.Line > 0 && m.sections[file].Doc != nil:
		m.cursor = m.locate(file, b.spot.Side, m.sections[file].Doc.Find(b.spot.Side, b.spot.Line, b.spot.File.Doc))
	default:
		m.cursor = m.settle(position{file, b.position.hunk, b.position.row, 0})
	}
	if b.spot.Card != nil {
		m.cursor.card = 1 + slices.IndexFunc(m.cardsAt(m.cursor), func(c *card.Card) bool { return c.ID == b.spot.Card.ID })
	}
	m.top = m.backward(offset{m.cursor, 0}, b.screenRow)
	m.reveal()
}

// keepingPlace makes a change that moves rows about, and keeps the cursor and the selection on their lines.
func (m *Model) keepingPlace(change func()) {
	cursor := m.Bookmark()
	var anchor Bookmark
	if m.anchor != nil {
		m.cursor = m.settle(*m.anchor)
		anchor = m.Bookmark()
	}
	change()
	m.search.stale()
	if m.anchor != nil && !m.holds(anchor.spot.File) {
		m.anchor = nil
	}
	if m.anchor != nil {
		m.Return(anchor)
		*m.anchor = m.cursor
	}
	m.Return(cursor)
}

func (m *Model) holds(file *document.File) bool {
	_, ok := m.byPath[file.Path]
	return ok
}
