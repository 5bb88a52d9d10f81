package diffpane

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/themes"
	"ripple/tui/internal/document"
	"ripple/tui/internal/highlight"
	"ripple/tui/internal/ui"
)

// maxColumns is how much of one line can be shown, wrapped or scrolled. The rest is counted.
const maxColumns = 8000

func columns(text string) int { return ui.Plain.Text(text[:min(len(text), maxColumns)]).Width() }

func (s *section) digits() int {
	return max(len(strconv.Itoa(max(len(s.Doc.Lines.Old), len(s.Doc.Lines.New)))), 3)
}

// twoNumbers reports whether a row has room for its line number on both sides.
func (m *Model) twoNumbers() bool { return m.single == nil && !m.layout.Split && m.width >= 84 }

func (m *Model) gutterWidth(s *section) int {
	if m.twoNumbers() {
		return 2*s.digits() + 4
	}
	return s.digits() + 3
}

func (m *Model) codeWidth(s *section) int {
	if m.split(s) {
		return (m.width-2)/2 - m.gutterWidth(s)
	}
	return m.width - 1 - m.gutterWidth(s)
}

// split reports whether a file is drawn side by side. One that is all new or all gone has only one side.
func (m *Model) split(s *section) bool {
	return m.layout.Split && s.Status != change.Added && s.Status != change.Deleted
}

func (m *Model) drawCode(s *section, row document.Row) []ui.Line {
	if !m.split(s) {
		if row.New == 0 {
			return m.drawSide(s, row, change.Old, m.width-1)
		}
		return m.drawSide(s, row, change.New, m.width-1)
	}
	half := (m.width - 2) / 2
	left, right := m.drawSide(s, row, change.Old, half), m.drawSide(s, row, change.New, m.width-2-half)
	divider := ui.Border.Text("│")
	if at, _ := m.codeAt(m.cursor); at == row && s == m.sections[m.cursor.file] && m.Spot().Side == change.New {
		divider = ui.Accent.Text("▐")
	}
	rows := make([]ui.Line, max(len(left), len(right)))
	for i := range rows {
		rows[i] = rowOr(left, i).Fit(half).Then(divider).Then(rowOr(right, i)...)
	}
	return rows
}

func rowOr(rows []ui.Line, i int) ui.Line {
	if i < len(rows) {
		return rows[i]
	}
	return nil
}

// lineStyle is how the lines of one kind are marked.
type lineStyle struct {
	sign       string
	tone       ui.Style
	line, word themes.Role
}

func styleOf(row document.Row, side change.Side, moved bool) lineStyle {
	l := lineStyle{"+", ui.Good, themes.AddedLine, themes.AddedWord}
	if side == change.Old {
		l = lineStyle{"-", ui.Bad, themes.DeletedLine, themes.DeletedWord}
	}
	switch {
	case !row.Changed:
		return lineStyle{sign: " ", tone: ui.Faint}
	case moved:
		return lineStyle{sign: l.sign, tone: ui.Moved, line: themes.MovedLine}
	}
	return l
}

// drawSide draws one side of a row: its numbers, its sign and its code.
func (m *Model) drawSide(s *section, row document.Row, side change.Side, width int) []ui.Line {
	line := row.On(side)
	if line == 0 {
		return []ui.Line{ui.Line{ui.Space(width)}.On(themes.Panel)}
	}
	move, moved := s.MoveAt(side, line)
	style := styleOf(row, side, moved)
	number := func(n int) string {
		if n == 0 {
			return strings.Repeat(" ", s.digits()+1)
		}
		return fmt.Sprintf("%*d ", s.digits(), n)
	}
	numbers := number(line)
	if m.twoNumbers() {
		numbers = number(int(row.Old)) + number(int(row.New))
	}
	gutter := ui.Line{style.tone.Text(numbers + style.sign), ui.Space(1)}
	if _, notRun := slices.BinarySearch(s.Uncovered, line); notRun && side == change.New {
		gutter[1] = ui.Warning.Text(ui.NotRun)
	}
	room := width - gutter.Width()

	code := m.styled(s, row, side, style.word, room)
	if moved && line == move.First {
		code = append(code, movedLabel(s, side, move))
	}
	var parts []ui.Line
	if m.wraps(row) {
		parts = code.WrapCode(room)
	} else {
		parts = []ui.Line{code.Cut(m.left, m.left+room+1)}
	}
	for i, part := range parts {
		parts[i] = gutter.Then(part...).Fit(width).On(style.line)
		gutter = ui.Line{ui.Space(gutter.Width() - 2), ui.Faint.Text("↪ ")}
	}
	return parts
}

func movedLabel(s *section, side change.Side, move document.Move) ui.Span {
	direction, place := "from", ui.Place(path.Base(move.File), move.Line)
	if side == change.Old {
		direction = "to"
	}
	if move.File == s.Path {
		place = "line " + strconv.Itoa(move.Line)
	}
	return ui.Style{Fg: themes.Moved, Italic: true}.Textf("   moved %s %s", direction, place)
}

// styled colours as much of a line as can come into view, and marks its changed words and matches.
func (m *Model) styled(s *section, row document.Row, side change.Side, word themes.Role, room int) ui.Line {
	line := row.On(side)
	whole := s.Doc.Text(side, line)
	var words []document.Range
	if word != 0 {
		words = s.Doc.ChangedWords(side, line)
	}
	start, end := m.shownPart(whole, words, m.wraps(row), room)
	text := whole[start:end]

	var marks []highlight.Mark
	for _, r := range words {
		marks = append(marks, highlight.Mark{Start: r.Start - start, End: r.End - start, Bg: word})
	}
	if row.Changed {
		for _, r := range s.Doc.Invisibles(side, line, document.Range{Start: start, End: end}) {
			marks = append(marks, highlight.Mark{Start: r.Start - start, End: r.End - start, Bg: word, Reveal: true})
		}
	}
	marks = append(marks, m.matchesIn(text, impact.Place{File: s.Path, Line: line, Side: side})...)
	code := highlight.Line(text, s.LineTokens(side, line), marks)
	if s.Doc.ChangesBOM(side, line) {
		code = append(highlight.Line("\ufeff", nil, []highlight.Mark{{End: 1, Bg: word, Reveal: true}}), code...)
	}
	if start > 0 {
		code = append(ui.Line{ui.Faint.Textf("%d bytes … ", start)}, code...)
	}
	if end < len(whole) {
		code = append(code, ui.Faint.Textf(" … %d more bytes", len(whole)-end))
	}
	carriageReturn, noNewline := s.Doc.Ending(side, line)
	if carriageReturn && row.Changed {
		code = append(code, ui.Style{Fg: themes.Muted, Bg: word}.Text("\r"))
	}
	if noNewline && row.Changed {
		code = append(code, ui.Faint.Text("  (no newline at the end)"))
	}
	return code
}

// shownPart returns the bytes of a line that can come into view. A wrapped line that is too long to show whole, such
// as minified code, is cut down to what surrounds its changes.
func (m *Model) shownPart(line string, changed []document.Range, wraps bool, room int) (start, end int) {
	const (
		bytesInColumn = 16 // a joined emoji takes more bytes for its two columns than any letter
		lead          = 80
	)
	if !wraps {
		return 0, max(min(len(line), maxColumns+room, m.left*4+max(room, 1)*bytesInColumn), 0)
	}
	if len(line) > maxColumns && len(changed) > 0 {
		start = max(changed[0].Start-lead, 0)
		for start > 0 && !utf8.RuneStart(line[start]) {
			start--
		}
		line = line[:min(changed[len(changed)-1].End+lead, len(line))]
	}
	return start, min(len(line), start+maxColumns)
}

// matchesIn marks the query, and the name that the last jump came to show.
func (m *Model) matchesIn(text string, place impact.Place) []highlight.Mark {
	const most = 64
	var marks []highlight.Mark
	if name := m.marked.name; place == m.marked.Place {
		if at := ui.NameIndex(text, name); at >= 0 {
			marks = append(marks, highlight.Mark{Start: at, End: at + len(name), Bg: themes.Match})
		}
	}
	if m.search.pattern != nil {
		for _, at := range m.search.pattern.FindAllStringIndex(text, most) {
			marks = append(marks, highlight.Mark{Start: at[0], End: at[1], Bg: themes.Match})
		}
	}
	return marks
}
