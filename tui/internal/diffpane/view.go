package diffpane

import (
	"fmt"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/text"
	"ripple/themes"
	"ripple/tui/internal/ui"
)

// View returns the rows on screen.
func (m *Model) View(focused bool) []ui.Line {
	if len(m.sections) == 0 || m.height <= 0 {
		return nil
	}
	rows := make([]ui.Line, 0, m.height)
	skip := m.top.skip
	for p, ok := m.top.position, true; ok && len(rows) < m.height; p, ok = m.next(p) {
		drawn := m.draw(p)
		for _, row := range drawn[min(skip, len(drawn)):min(skip+m.height-len(rows), len(drawn))] {
			rows = append(rows, m.withCursor(row, p, focused))
		}
		skip = 0
	}
	if head := (position{m.top.file, fileHead, 0, 0}); m.top.position != head && m.height >= 3 {
		rows[0] = m.withCursor(m.header(m.top.file), head, focused)
	}
	return rows
}

// withCursor adds the column at the left edge, in which the cursor shows.
func (m *Model) withCursor(row ui.Line, p position, focused bool) ui.Line {
	edge := ui.Line{ui.Space(1)}
	switch {
	case p == m.cursor && focused:
		edge[0] = ui.Accent.Text("▌")
	case p == m.cursor:
		edge[0] = ui.Faint.Text("▌")
	case m.selected(p):
		edge[0] = ui.Accent.Text("┃")
	}
	if p.card > 0 {
		return append(edge, row...)
	}
	if len(row) > 0 {
		edge = edge.On(row[0].Style.Bg)
	}
	row = edge.Then(row.Fit(m.width - 1)...)
	if active := p == m.cursor && focused; active || m.selected(p) {
		return row.Lit()
	}
	return row
}

func (m *Model) heightOf(p position) int {
	row, code := m.codeAt(p)
	if p.card > 0 || code && m.wraps(row) && !m.surelyFits(m.sections[p.file], row) {
		return len(m.draw(p))
	}
	return 1
}

// draw returns a position's rows, without the cursor's column.
func (m *Model) draw(p position) []ui.Line {
	s := m.sections[p.file]
	if p.card > 0 {
		return m.drawCard(s, p)
	}
	if row, ok := m.codeAt(p); ok {
		return m.drawCode(s, row)
	}
	switch {
	case p.hunk == fileHead && p.row == 0:
		return []ui.Line{m.header(p.file)}
	case p.hunk == fileHead:
		return []ui.Line{append(ui.Line{ui.Space(2)}, m.closedText(s)...)}
	}
	return []ui.Line{m.gap(s, p.hunk)}
}

func (m *Model) drawCard(s *section, p position) []ui.Line {
	indent := 1
	if m.width >= 90 && s.Doc != nil {
		indent = m.gutterWidth(s) - 2
	}
	c := m.cardsAt(p)[p.card-1]
	var hints ui.Line
	if p == m.cursor {
		hints = m.CardHints(c)
	}
	return ui.Indent(c.Draw(m.width-indent-2, p == m.cursor, hints), ui.Space(indent), ui.Space(indent))
}

// header names a file and, for the cursor's file, the definition around the cursor.
func (m *Model) header(file int) ui.Line {
	s := m.sections[file]
	var right, inside ui.Line
	name := ui.Path(s.Path)
	switch {
	case m.single != nil && m.single.side == change.Old:
		right = ui.Line{ui.Muted.Text(m.single.note), ui.Bad.Text(" before the change")}
	case m.single != nil:
		right = ui.Line{ui.Muted.Text(m.single.note)}
	case s.Doc != nil:
		right = ui.Stat(s.Doc.Diff.Added, s.Doc.Diff.Deleted)
	}
	if s.OldPath != "" {
		name = append(ui.Line{ui.Muted.Text(s.OldPath + " → ")}, name...)
	}
	if mode := modeChange(s.File.File); mode != "" {
		right = append(ui.Line{ui.Muted.Text(mode)}, right...)
	}
	if s.Doc != nil && s.Doc.Diff.NotUTF8 {
		right = append(ui.Line{ui.Warning.Text("not UTF-8 ")}, right...)
	}
	if _, word := ui.Tracking(s.Uncommitted); s.Uncommitted != 0 {
		right = append(ui.Line{word}, right...)
	}
	if s.AllViewed() {
		right = right.Then(ui.Good.Text("  ✓ viewed"))
	}
	if spot := m.Spot(); file == m.cursor.file {
		if n := len(s.hunks()); n > 1 && !s.closed() {
			right = append(ui.Line{ui.Faint.Textf("hunk %d/%d ", spot.Hunk+1, n)}, right...)
		}
		if around, ok := s.Enclosing(spot.Side, spot.Line); ok {
			inside = ui.Line{ui.Style{Fg: themes.Function}.Text(around.Name)}
		}
	}
	lead := ui.Line{ui.Accent.Text("◆ ")}
	if m.single == nil {
		lead = ui.Line{ui.Status(s.Status), ui.Space(1)}
	}
	right = append(ui.Line{ui.Space(1)}, right.Clip(m.width/2)...).Then(ui.Space(1))
	room := m.width - 1 - lead.Width() - right.Width()
	if inside != nil {
		const arrow = 3
		inside = append(ui.Line{ui.Faint.Text(" › ")}, inside.ClipStart(max(room-name[len(name)-1].Width()-1, room/2)-arrow)...)
	}
	name = name.ClipPath(room - inside.Width())
	return ui.Spread(lead.Then(name...).Then(inside...), right, m.width-1).On(themes.Bar)
}

func modeChange(f *change.File) string {
	if f.Old.Mode == 0 || f.New.Mode == 0 || f.Old.Mode == f.New.Mode {
		return ""
	}
	return fmt.Sprintf("mode %o → %o", f.Old.Mode, f.New.Mode)
}

// closedText says why a file shows no code.
func (m *Model) closedText(s *section) ui.Line {
	say := func(format string, args ...any) ui.Line { return ui.Line{ui.Muted.Textf(format, args...)} }
	switch {
	case s.Err != nil:
		return ui.Line{ui.Bad.Text("Cannot read this file: " + s.Err.Error())}
	case s.Doc == nil:
		return ui.Line{ui.Faint.Text("Reading…")}
	case s.Doc.Diff.Binary:
		return say("A binary file.")
	case s.Doc.Diff.TooLarge:
		return say("Over %d MB, too large to show. `ripple diff` prints its changes.", change.MaxSize>>20)
	case len(s.hunks()) > 0 && s.Doc.Diff.Folded != "":
		return say("Folded (%s).  ", s.Doc.Diff.Folded).Then(ui.Hints(m.KeyFor("open"), "shows it")...)
	case len(s.hunks()) > 0:
		return say("Folded.  ").Then(ui.Hints(m.KeyFor("open"), "shows it")...)
	case s.Status == change.Renamed:
		return say("Renamed, with the same text.")
	case s.Status == change.Modified && modeChange(s.File.File) != "":
		return say("Only its mode changed.")
	case s.Status == change.Modified:
		return say("The same text, in another encoding.")
	}
	return say("An empty file.")
}

// gap draws the row that stands for lines left out, or for a collapsed hunk.
func (m *Model) gap(s *section, hunk int) ui.Line {
	lead := ui.Space(m.gutterWidth(s) - 4)
	if hunk == len(s.hunks()) {
		if hidden := s.hidden(hunk); hidden > 0 && m.single == nil {
			return ui.Line{lead, ui.Faint.Text("⋯   " + text.Count(hidden, "more line"))}
		}
		return nil
	}
	h := &s.Doc.Hunks[hunk]
	line := ui.Line{lead, ui.Faint.Text("⋯   " + text.Count(s.hidden(hunk), "line"))}
	if m.collapsed(s, hunk) {
		mark := ui.Good.Text("✓   viewed")
		if !s.HunkViewed(hunk) {
			mark = ui.Muted.Text("⋯   only whitespace")
		}
		line = ui.Line{lead, mark, ui.Faint.Textf(" · line %d", h.Start.New+h.FirstChange)}
		line = append(line, s.cardCounts(hunk)...)
	}
	around, ok := s.Enclosing(change.New, h.Start.New+h.FirstChange)
	signatureHidden := m.collapsed(s, hunk) || around.Line < h.Start.New-s.shown(hunk).above
	if ok && signatureHidden {
		line = append(line, ui.Faint.Text(" · "), ui.Muted.Text(strings.TrimSpace(around.Signature)))
	}
	return line.Fit(m.width - 1).On(themes.Panel)
}

// cardCounts says how many findings and threads a collapsed hunk hides.
func (s *section) cardCounts(hunk int) (line ui.Line) {
	count := map[string]int{}
	for _, c := range s.cards {
		if s.keyOf(c).line == 0 || s.Doc.Nearest(c.At.Side, c.At.Line) != hunk {
			continue
		}
		if c.Finding != nil {
			count["finding"]++
		} else {
			count["thread"]++
		}
	}
	for _, noun := range [...]string{"finding", "thread"} {
		if count[noun] > 0 {
			line = append(line, ui.Faint.Text(" · "), ui.Warning.Text(text.Count(count[noun], noun)))
		}
	}
	return line
}
