package diffpane

import (
	"ripple/internal/data/change"
	"ripple/tui/internal/intent"
)

// contextStep is how many lines one step of context adds.
const contextStep = 10

// Open unfolds what the cursor is on: a file, a viewed hunk, or lines that were left out.
// On a moved line, it goes to the block's other place.
func (m *Model) Open() intent.Intent {
	if len(m.sections) == 0 || m.single != nil {
		return nil
	}
	s, p, spot := m.sections[m.cursor.file], m.cursor, m.Spot()
	switch move, moved := s.MoveAt(spot.Side, spot.Line); {
	case p.hunk == fileHead:
		m.ToggleFold()
	case p.row == hunkHead && p.hunk < len(s.hunks()) && m.collapsed(s, p.hunk):
		s.open(p.hunk)
		m.cursor = m.changeOf(p.file, p.hunk)
		m.reveal()
	case p.row == hunkHead:
		m.keepingPlace(func() { s.narrowGap(p.hunk) })
	case moved && spot.Side == change.Old:
		m.ToLine(move.File, change.New, move.Line+spot.Line-move.First)
	case moved:
		m.ToLine(move.File, change.Old, move.Line+spot.Line-move.First)
	}
	return nil
}

// narrowGap shows more of the lines above a hunk, from both ends.
func (s *section) narrowGap(hunk int) {
	if hunk > 0 {
		s.widen(hunk-1, 0, contextStep)
	}
	if hunk < len(s.hunks()) {
		s.widen(hunk, contextStep, 0)
	}
}

func (s *section) widen(hunk, above, below int) {
	s.setExtra(hunk, margin{s.extra[hunk].above + above, s.extra[hunk].below + below})
}

// ToggleFold folds or unfolds the cursor's file.
func (m *Model) ToggleFold() {
	s := m.sections[m.cursor.file]
	if len(s.hunks()) == 0 {
		return
	}
	s.fold(!s.closed())
	m.search.stale()
	m.cursor = position{m.cursor.file, fileHead, 0, 0}
	m.reveal()
}

// Widen shows a step more context around the cursor's hunk.
func (m *Model) Widen() {
	m.withHunk(func(s *section, hunk int) { s.widen(hunk, contextStep, contextStep) })
}

// Narrow takes the cursor's file back to its hunks' own context.
func (m *Model) Narrow() {
	m.withHunk(func(s *section, _ int) { s.whole, s.extra, s.cardsByLine = false, nil, nil })
}

// ToggleWhole switches between the cursor's whole file and its hunks.
func (m *Model) ToggleWhole() {
	m.withHunk(func(s *section, _ int) { s.whole = !s.whole })
}

// WidenTo shows all the lines from first to last in the cursor's file.
func (m *Model) WidenTo(side change.Side, first, last int) {
	m.withHunk(func(s *section, _ int) {
		s.uncover(side, first)
		s.uncover(side, last)
		for hunk := s.Doc.Nearest(side, first); hunk < s.Doc.Nearest(side, last); hunk++ {
			s.widen(hunk, 0, s.Doc.Gap(hunk+1))
		}
	})
}

// withHunk changes what shows of the cursor's hunk. Lines that appear above the screen are scrolled into
// sight, as far as the cursor allows.
func (m *Model) withHunk(change func(s *section, hunk int)) {
	hunk := m.Spot().Hunk
	if hunk < 0 {
		return
	}
	s := m.sections[m.cursor.file]
	above := s.shown(hunk).above
	m.keepingPlace(func() {
		s.fold(false)
		s.open(hunk)
		change(s, hunk)
	})
	if start := m.backward(offset{m.firstOf(m.cursor.file, hunk), 0}, 1); s.shown(hunk).above > above && start.before(m.top) {
		m.top = start
		m.reveal()
	}
}

// Reclose lets a file's viewed hunks collapse again, though the user had opened them.
func (m *Model) Reclose(path string) {
	if file, ok := m.byPath[path]; ok {
		m.sections[file].opened = nil
		m.Refresh()
	}
}
