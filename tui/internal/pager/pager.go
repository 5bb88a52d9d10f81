// Package pager shows a page of text in place of the panes: the help, the overview, a model's answer.
//
// Invariant: a page is a function of the width, asked again only after a resize or [Model.Invalidate].
package pager

import (
	"ripple/tui/internal/intent"
	"ripple/tui/internal/ui"
)

// maxWidth keeps a page readable on a very wide screen.
const maxWidth = 160

// Row is one row of a page. The cursor stops only on rows that can be opened.
type Row struct {
	Line ui.Line
	Open intent.Intent
	// Stay leaves the page open when the row is opened.
	Stay bool
}

// Content makes the rows of a page for a width.
type Content = func(width int) []Row

// Rows makes rows that are only text.
func Rows(lines ...ui.Line) []Row {
	rows := make([]Row, len(lines))
	for i, line := range lines {
		rows[i].Line = line
	}
	return rows
}

// Model is the pager.
type Model struct {
	// Name tells the kinds of page apart.
	Name, Title string

	page      Content
	rows      []Row
	top       int
	cursor    int // -1 when no row that can be opened is in view
	following bool
	// query is the text that is marked, and match the row of the last one gone to.
	query         string
	match         int
	width, height int
}

// New returns a pager at the top of a page.
func New(name, title string, page Content) *Model {
	return &Model{Name: name, Title: title, page: page, cursor: -1}
}

func (m *Model) inner() int { return max(min(m.width-4, maxWidth), 1) }

// Resize sets the pager's size.
func (m *Model) Resize(width, height int) {
	stale := m.rows == nil || width != m.width
	if m.width, m.height = width, height; stale {
		m.rows = append([]Row{{}}, m.page(m.inner())...)
		if m.following {
			m.top = len(m.rows)
		}
		m.settle(1)
	}
}

// Invalidate has the page asked for again at the next [Model.Resize], however often it changes until then.
func (m *Model) Invalidate() { m.rows = nil }

// Follow keeps the page's end in view as it grows, until the user scrolls.
func (m *Model) Follow() { m.following, m.rows = true, nil }

func (m *Model) end() int { return min(m.top+m.height-1, len(m.rows)) }

// Move steps to the next row in view that can be opened, and scrolls when there is none.
func (m *Model) Move(delta int) {
	if delta == 1 || delta == -1 {
		for at := max(m.cursor+delta, m.top-1); m.cursor >= 0 && at >= 0 && at <= m.end() && at < len(m.rows); at += delta {
			if m.rows[at].Open != nil && at != m.cursor {
				m.cursor, m.top = at, max(min(m.top, at), at-m.height+2)
				return
			}
			if at < m.top {
				break
			}
		}
	}
	m.Scroll(delta)
}

// Page scrolls by many rows.
func (m *Model) Page(rows int) { m.Scroll(rows) }

// Scroll moves the page. A cursor that leaves the screen goes to the nearest row that can be opened.
func (m *Model) Scroll(rows int) {
	m.top, m.following = m.top+rows, false
	m.settle(rows)
}

func (m *Model) settle(direction int) {
	m.top = max(min(m.top, len(m.rows)-m.height+2), 0)
	if m.cursor >= m.top && m.cursor < m.end() && m.rows[m.cursor].Open != nil {
		return
	}
	m.cursor = -1
	for at := m.top; at < m.end(); at++ {
		better := m.cursor < 0 || direction < 0 // the first such row or, when scrolling up, the last
		if m.rows[at].Open != nil && better {
			m.cursor = at
		}
	}
}

// Sideways does nothing: a page is wrapped.
func (m *Model) Sideways(int) intent.Intent { return nil }

// Click puts the cursor on a row. It reports whether that row can be opened.
func (m *Model) Click(_, y int) bool {
	at := m.top + y - 1
	if y < 1 || at >= len(m.rows) || m.rows[at].Open == nil {
		return false
	}
	m.cursor = at
	return true
}

// CanOpen reports whether the cursor is on a row.
func (m *Model) CanOpen() bool { return m.cursor >= 0 && m.cursor < len(m.rows) }

// Selected returns where the cursor's row leads, or nil.
func (m *Model) Selected() intent.Intent {
	if !m.CanOpen() {
		return nil
	}
	return m.rows[m.cursor].Open
}

// Open closes the page and goes where the cursor's row leads.
func (m *Model) Open() intent.Intent {
	if !m.CanOpen() {
		return nil
	}
	if row := m.rows[m.cursor]; row.Stay {
		return row.Open
	}
	return intent.Close{Then: m.rows[m.cursor].Open}
}

// View returns the rows on screen.
func (m *Model) View(focused bool) []ui.Line {
	var progress ui.Line
	if len(m.rows) >= m.height {
		progress = ui.Line{ui.Faint.Textf("%d%%", 100*max(m.end(), 0)/max(len(m.rows), 1))}
	}
	lines := []ui.Line{ui.Title(m.Title, progress, m.width, focused)}
	for at := m.top; at < m.end(); at++ {
		line := m.marked(m.rows[at].Line).Clip(m.inner())
		if at == m.cursor {
			line = ui.Selected(line, min(m.rows[at].Line.Width(), m.inner()), focused)
		}
		lines = append(lines, append(ui.Line{ui.Space(2)}, line...))
	}
	return lines
}
