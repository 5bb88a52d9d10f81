package diffpane

import (
	"ripple/internal/data/change"
	"ripple/tui/internal/card"
	"ripple/tui/internal/document"
)

// section is one file of the pane, with how much of it the user has opened.
type section struct {
	*document.File
	// folded overrides whether the file starts folded.
	folded *bool
	// whole shows every line of the file.
	whole bool
	// extra holds the context shown beyond a hunk's own, and opened the viewed hunks that are shown anyway.
	extra  map[int]margin
	opened map[int]bool

	cards []*card.Card
	// cardsByLine indexes the cards by their lines. It is made once the file is read.
	cardsByLine map[lineKey][]*card.Card
}

// margin is the lines of context shown above and below a hunk, beyond its own.
type margin struct{ above, below int }

// lineKey names a line. Its zero value names the file as a whole.
type lineKey struct {
	old  bool
	line int
}

func (s *section) inherit(before *section) {
	s.folded, s.whole, s.cards = before.folded, before.whole, before.cards
	if len(s.hunks()) == len(before.hunks()) {
		s.extra, s.opened = before.extra, before.opened
	}
}

func (s *section) hunks() []document.Hunk {
	if s.Doc == nil {
		return nil
	}
	return s.Doc.Hunks
}

// closed reports whether one row stands for the file's whole body.
func (s *section) closed() bool {
	if len(s.hunks()) == 0 {
		return true
	}
	if s.folded != nil {
		return *s.folded
	}
	return s.Doc.Diff.Folded != ""
}

func (s *section) fold(folded bool) { s.folded = &folded }

// shown returns the extra context around a hunk, within what lies between it and its neighbours.
func (s *section) shown(hunk int) margin {
	s.indexCards()
	return margin{s.above(hunk), min(s.extra[hunk].below, s.Doc.Gap(hunk+1)-s.above(hunk+1))}.orAll(s, hunk)
}

func (s *section) above(hunk int) int {
	if hunk == len(s.hunks()) {
		return 0
	}
	if s.Doc.Gap(hunk) == 1 { // the row that would stand for the line may as well show it
		return 1
	}
	return min(s.extra[hunk].above, s.Doc.Gap(hunk))
}

// orAll widens a context to the whole file when that is what the section shows.
func (c margin) orAll(s *section, hunk int) margin {
	if !s.whole {
		return c
	}
	if hunk == 0 {
		c.above = s.Doc.Gap(0)
	}
	c.below = s.Doc.Gap(hunk+1) - s.above(hunk+1)
	return c
}

// hidden returns the number of lines left out above a hunk, or at the file's end.
func (s *section) hidden(hunk int) int {
	n := s.Doc.Gap(hunk)
	if hunk > 0 {
		n -= s.shown(hunk - 1).below
	}
	if hunk < len(s.hunks()) {
		n -= s.shown(hunk).above
	}
	return n
}

func (s *section) setExtra(hunk int, c margin) {
	if s.extra == nil {
		s.extra = map[int]margin{}
	}
	s.extra[hunk] = margin{min(max(c.above, 0), s.Doc.Gap(hunk)), min(max(c.below, 0), s.Doc.Gap(hunk+1))}
}

func (s *section) open(hunk int) {
	if s.opened == nil {
		s.opened = map[int]bool{}
	}
	s.opened[hunk] = true
}

// uncover widens the nearest hunk's context until it holds a line.
func (s *section) uncover(side change.Side, line int) {
	i := s.Doc.Nearest(side, line)
	hunk, extra := &s.Doc.Hunks[i], s.extra[i]
	extra.above = max(extra.above, *hunk.Start.On(side)-line)
	extra.below = max(extra.below, line+1-*hunk.End.On(side))
	s.setExtra(i, extra)
}

// indexCards indexes the cards by line and uncovers those lines. A card whose line is not there goes under the file's header.
func (s *section) indexCards() {
	if s.cardsByLine != nil || len(s.cards) == 0 || !s.Loaded() {
		return
	}
	s.cardsByLine = map[lineKey][]*card.Card{}
	for _, c := range s.cards {
		key := s.keyOf(c)
		if key.line > 0 {
			s.uncover(c.At.Side, key.line)
		}
		s.cardsByLine[key] = append(s.cardsByLine[key], c)
	}
}

func (s *section) keyOf(c *card.Card) lineKey {
	if len(s.hunks()) == 0 || c.At.Line < 1 || c.At.Line > len(*s.Doc.Lines.On(c.At.Side)) {
		return lineKey{}
	}
	return lineKey{c.At.Side == change.Old, c.At.Line}
}
