// Package pages writes the explorer's pages: the help, the overview, a hunk's history, and what goes to
// and comes from a model.
//
// Invariant: a page is a pure function of its data and the width.
package pages

import (
	"slices"

	"ripple/tui/internal/keymap"
	"ripple/tui/internal/pager"
	"ripple/tui/internal/ui"
)

// Prose is a page of plain text.
func Prose(text string, width int) []pager.Row {
	return pager.Rows(ui.Paragraphs(ui.Muted, text, width)...)
}

// sheet collects a page's rows.
type sheet struct {
	rows  []pager.Row
	width int
}

func (s *sheet) add(lines ...ui.Line) { s.rows = append(s.rows, pager.Rows(lines...)...) }

func (s *sheet) text(style ui.Style, text string) { s.add(ui.Paragraphs(style, text, s.width)...) }

func (s *sheet) link(line ui.Line, open func()) {
	s.rows = append(s.rows, pager.Row{Line: line, Open: open})
}

func (s *sheet) heading(title string, detail ...ui.Span) {
	if len(s.rows) > 0 {
		s.add(nil)
	}
	s.add(heading(title, detail, s.width))
}

func heading(title string, detail ui.Line, width int) ui.Line {
	line := ui.Line{ui.Accent.Bolder().Text(title), ui.Space(1)}
	if len(detail) > 0 {
		line = append(append(line, detail...), ui.Space(1))
	}
	return append(line, ui.Border.Repeat("─", width-line.Width()))
}

// Key is an action with its keys.
type Key struct {
	Action, Help string
	Keys         []string
}

// KeyGroup is some keys under a heading.
type KeyGroup struct {
	Title string
	Keys  []Key
}

// Help lists every key, in as many columns as fit.
func Help(groups []KeyGroup, width int) []pager.Row {
	const keysWidth, least, between = 13, 48, 3
	columns := make([][]ui.Line, max((width+between)/(least+between), 1))
	each := (width+between)/len(columns) - between
	for _, group := range groups {
		shortest := slices.MinFunc(indexes(len(columns)), func(a, b int) int { return len(columns[a]) - len(columns[b]) })
		column := append(columns[shortest], heading(group.Title, nil, each))
		for _, key := range group.Keys {
			label := ui.Line{ui.Warning.Text(keymap.Labels(key.Keys, " ") + " ")}
			column = append(column, label.Fit(max(keysWidth, label.Width())).Then(ui.Plain.Text(key.Help)))
		}
		columns[shortest] = append(column, nil)
	}
	s := sheet{width: width}
	for y := range len(slices.MaxFunc(columns, func(a, b []ui.Line) int { return len(a) - len(b) })) {
		var row ui.Line
		for x, column := range columns {
			if y < len(column) {
				row = row.Fit(x * (each + between)).Then(column[y].Clip(each)...)
			}
		}
		s.add(row)
	}
	s.text(ui.Muted, "The mouse scrolls, clicks and drags over a range; hold Shift to select text. The [keys] table of config.toml remaps any key.")
	return s.rows
}

func indexes(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}
