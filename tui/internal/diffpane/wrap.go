package diffpane

import (
	"strings"

	"ripple/internal/data/change"
	"ripple/tui/internal/document"
	"ripple/tui/internal/ui"
)

// Wrap says which long lines wrap. The others scroll sideways.
type Wrap int

// The ways to wrap.
const (
	WrapChanged Wrap = iota
	WrapAll
	WrapNone
)

// Next returns the way to wrap that follows this one.
func (w Wrap) Next() Wrap { return (w + 1) % (WrapNone + 1) }

// Wrap returns which long lines wrap.
func (m *Model) Wrap() Wrap { return m.wrap }

// SetWrap sets which long lines wrap.
func (m *Model) SetWrap(wrap Wrap) {
	m.wrap, m.left = wrap, 0
	m.reveal()
}

// wraps reports whether a row wraps if it is long. The line that a jump came to show counts as a changed one.
func (m *Model) wraps(row document.Row) bool {
	if m.wrap != WrapChanged {
		return m.wrap == WrapAll
	}
	return row.Changed || m.single != nil && row.On(m.marked.Side) == m.marked.Line
}

// surelyFits reports, far faster than drawing it would, that a row takes one row of the screen. False means unknown.
func (m *Model) surelyFits(s *section, row document.Row) bool {
	room := m.codeWidth(s)
	for _, side := range [...]change.Side{change.Old, change.New} {
		line := row.On(side)
		if line == 0 {
			continue
		}
		text := s.Doc.Text(side, line)
		if len(text) > room || len(text)+strings.Count(text, "\t")*(ui.TabWidth-1) > room {
			return false
		}
		carriageReturn, noNewline := s.Doc.Ending(side, line)
		move, _ := s.MoveAt(side, line)
		labelled := carriageReturn || noNewline || move.First == line || s.Doc.ChangesBOM(side, line)
		if labelled || strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) {
			return false
		}
	}
	return true
}
