// Package diffpane shows code: the whole change as one continuous diff, or a single file.
//
// Invariant: the pane keeps no list of all its rows. The cursor and the top of the screen are positions
// from which the neighbouring rows are computed, so a key press costs the same on a diff of any length,
// and files can fill in behind without moving what is on screen.
package diffpane

import (
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/tui/internal/card"
	"ripple/tui/internal/document"
	"ripple/tui/internal/ui"
)

// Model is the pane.
type Model struct {
	// KeyFor returns the label of an action's key, for the hints that the pane shows.
	KeyFor func(action string) string
	// CardHints returns the keys to show on the selected card.
	CardHints func(*card.Card) ui.Line

	sections []*section
	byPath   map[string]int
	// single is set when the pane shows one side of one file, not a diff.
	single *single
	// marked is the name that the last jump came to show.
	marked marked

	layout        document.Layout
	wrap          Wrap
	width, height int
	left          int

	cursor position
	top    offset
	// preferOld is true when, side by side, the cursor stands on the left.
	preferOld bool
	// anchor is the other end of the selected range.
	anchor *position
	// wanted is a file to whose first hunk the cursor goes once it is read, or -1.
	wanted int

	search search
	// resized is how the pane stood before its last resize, so that a passing preview leaves no trace.
	resized viewport
}

type viewport struct {
	height int
	cursor position
	top    offset
}

type single struct {
	side change.Side
	note string
}

type marked struct {
	impact.Place
	name string
}

// New returns a pane that shows files as one diff.
func New(files []*document.File, keyFor func(string) string) *Model {
	m := &Model{KeyFor: keyFor, CardHints: func(*card.Card) ui.Line { return nil }, wanted: -1}
	m.SetFiles(files)
	return m
}

// NewSingle returns a pane that shows one whole file, with name marked on the line of place.
func NewSingle(file *document.File, place impact.Place, name, note string, keyFor func(string) string) *Model {
	m := New([]*document.File{file}, keyFor)
	m.single, m.marked = &single{place.Side, note}, marked{place, name}
	m.cursor = m.locate(0, place.Side, place.Line)
	return m
}

// SetSource replaces a single file with a later version of it, and keeps the cursor on its line.
func (m *Model) SetSource(file *document.File) {
	m.marked.Line = file.Doc.Find(m.marked.Side, m.marked.Line, m.sections[0].Doc)
	m.SetFiles([]*document.File{file})
}

// Resize sets the pane's size. The first size also places the cursor a third of the way down.
func (m *Model) Resize(width, height int) {
	if width == m.width && height == m.height {
		return
	}
	was := m.resized
	m.resized = viewport{m.height, m.cursor, m.top}
	first := m.height == 0
	m.width, m.height = width, height
	switch {
	case first && m.single != nil:
		m.centre()
	case was.height == height && was.cursor == m.cursor:
		m.top = was.top
	case m.cursor.card > 0 && m.screenRow() < 3:
		m.top = m.backward(offset{m.cursor, 0}, 3) // the card's line comes into view, if it now can
	}
	m.reveal()
}

// Spot is where the cursor is.
type Spot struct {
	// File is nil in an empty pane.
	File *document.File
	// Hunk is the index of the hunk under the cursor, or the nearest in the file; -1 if it has none.
	Hunk int
	// OnFile is true on the file's header and on the rows that stand for all of it.
	OnFile bool
	// Side and Line name the line of code. Line is 0 on any other row.
	Side change.Side
	Line int
	// Card is the card under the cursor, or nil.
	Card *card.Card
}

// Place returns the spot's line.
func (s Spot) Place() impact.Place {
	return impact.Place{File: s.File.PathOn(s.Side), Line: s.Line, Side: s.Side}
}

// Spot returns where the cursor is.
func (m *Model) Spot() Spot { return m.spotAt(m.cursor) }

func (m *Model) spotAt(p position) Spot {
	if len(m.sections) == 0 {
		return Spot{Hunk: -1}
	}
	s := m.sections[p.file]
	spot := Spot{File: s.File, Hunk: min(max(p.hunk, 0), len(s.hunks())-1), OnFile: p.hunk == fileHead, Side: change.New}
	if s.Status == change.Deleted {
		spot.Side = change.Old
	} else if m.single != nil {
		spot.Side = m.single.side
	}
	if row, ok := m.codeAt(p); ok {
		onLeft := m.preferOld && m.layout.Split && row.Old > 0
		if row.New == 0 || onLeft {
			spot.Side = change.Old
		}
		spot.Line = row.On(spot.Side)
	}
	if p.card > 0 {
		spot.Card = m.cardsAt(p)[p.card-1]
	}
	return spot
}

// HeadLine returns the cursor's line in the head: its own, or that of the next row to have one.
func (m *Model) HeadLine() int {
	if m.single != nil {
		return m.Spot().Line
	}
	for p, ok := m.cursor, true; ok && p.file == m.cursor.file; p, ok = m.next(p) {
		if row, _ := m.codeAt(p); row.New > 0 {
			return int(row.New)
		}
	}
	return m.Spot().Line
}

// Cards returns the cards under the cursor's line.
func (m *Model) Cards() []*card.Card {
	if len(m.sections) == 0 {
		return nil
	}
	return m.cardsAt(m.cursor)
}

// CardRows returns the height of the card under the cursor, or 0.
func (m *Model) CardRows() int {
	if m.cursor.card == 0 {
		return 0
	}
	return m.heightOf(m.cursor)
}

// Visible lists the files on screen, and the one after them.
func (m *Model) Visible() []*document.File {
	if len(m.sections) == 0 {
		return nil
	}
	last := m.forward(m.top, m.height).file
	var files []*document.File
	for _, s := range m.sections[m.top.file:min(last+2, len(m.sections))] {
		files = append(files, s.File)
	}
	return files
}

// Layout returns how hunks are laid out.
func (m *Model) Layout() document.Layout { return m.layout }

// SetLayout lays the hunks out again, and keeps the cursor on its line.
func (m *Model) SetLayout(layout document.Layout) {
	m.keepingPlace(func() { m.layout = layout })
}

// SetFiles replaces the files, or puts them in another order, and keeps the cursor on its line.
func (m *Model) SetFiles(files []*document.File) {
	m.keepingPlace(func() {
		sections, byPath := make([]*section, len(files)), make(map[string]int, len(files))
		for i, file := range files {
			sections[i], byPath[file.Path] = &section{File: file}, i
			if before, ok := m.byPath[file.Path]; ok {
				sections[i].inherit(m.sections[before])
			}
		}
		m.sections, m.byPath, m.wanted = sections, byPath, -1
	})
}

// Refresh records that files were read, or that their viewed marks changed.
func (m *Model) Refresh() {
	if len(m.sections) == 0 {
		return
	}
	m.search.stale()
	m.cursor, m.top.position = m.settle(m.cursor), m.settle(m.top.position)
	if m.wanted >= 0 && m.sections[m.wanted].Loaded() {
		m.toFile(m.wanted)
	}
	m.reveal()
}

// SetCards puts cards under their lines. The path in a card's place is that of a file in the pane.
func (m *Model) SetCards(cards []*card.Card) {
	m.keepingPlace(func() {
		for _, s := range m.sections {
			s.cards, s.cardsByLine = nil, nil
		}
		for _, c := range cards {
			if i, ok := m.byPath[c.At.File]; ok {
				m.sections[i].cards = append(m.sections[i].cards, c)
			}
		}
	})
}
