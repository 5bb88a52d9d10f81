// Package pages writes the explorer's pages: the help, the overview, a hunk's history, and what goes to
// and comes from a model.
//
// Invariant: a page is a pure function of its data and the width.
package pages

import (
	"slices"

	"ripple/tui/internal/intent"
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

func (s *sheet) link(line ui.Line, open intent.Intent) {
	s.rows = append(s.rows, pager.Row{Line: line.Fit(s.width), Open: open})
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

// marks explains what the panes draw.
var marks = []struct {
	mark ui.Span
	help string
}{
	{ui.Accent.Text("○"), "a caller that the change left alone"}, {ui.Good.Text("●"), "a caller that the change updated"},
	{ui.Warning.Text("possible"), "matched by its name alone"}, {ui.Faint.Text("×3"), "three calls from one caller"},
	{ui.Warning.Text("▲5"), "risk, from 0 to 10"}, {ui.Warning.Text("●2"), "findings in a file"},
	{ui.Good.Text("✓"), "viewed"}, {ui.Moved.Text("+ -"), "lines that only moved"},
	{ui.Warning.Text(ui.NotRun), "no test ran it (with --coverage)"},
}

// Help lists every key and mark, in as many columns as fit.
func Help(groups []KeyGroup, width int) []pager.Row {
	const least, between = 50, 3
	columns := make([][]ui.Line, max((width+between)/(least+between), 1))
	each := (width+between)/len(columns) - between
	add := func(title string, labels []ui.Span, helps []string) {
		shortest := slices.MinFunc(indexes(len(columns)), func(a, b int) int { return len(columns[a]) - len(columns[b]) })
		column := append(slices.Clip(columns[shortest]), heading(title, nil, each))
		widest := slices.MaxFunc(labels, func(a, b ui.Span) int { return a.Width() - b.Width() })
		for i, label := range labels {
			lead := ui.Line{label}.Fit(max(widest.Width(), 6) + 2)
			for _, row := range ui.Paragraphs(ui.Plain, helps[i], each-lead.Width()) {
				column, lead = append(column, lead.Then(row...)), ui.Line{ui.Space(lead.Width())}
			}
		}
		columns[shortest] = append(column, nil)
	}
	var labels []ui.Span
	var helps []string
	for _, group := range groups {
		for _, key := range group.Keys {
			labels, helps = append(labels, ui.Warning.Text(keymap.Labels(key.Keys, " "))), append(helps, key.Help)
		}
		add(group.Title, labels, helps)
		labels, helps = nil, nil
	}
	for _, m := range marks {
		labels, helps = append(labels, m.mark), append(helps, m.help)
	}
	add("Marks", labels, helps)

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
	s.text(ui.Muted, "A count repeats a move, as in 5j. The mouse scrolls, drags over a range and, with a second click, follows a name; "+
		"hold Shift to select text. The [keys] table of config.toml remaps any key.")
	return s.rows
}

func indexes(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}
