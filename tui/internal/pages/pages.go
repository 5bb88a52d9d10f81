// Package pages writes the explorer's pages: the help, the overview, a hunk's history, and what goes to
// and comes from a model.
//
// Invariant: a page is a pure function of its data and the width.
package pages

import (
	"slices"
	"strings"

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
	{ui.Accent.Text("○"), "a caller, left alone"}, {ui.Good.Text("●"), "a caller, updated"},
	{ui.Warning.Text("possible"), "matched by its name alone"}, {ui.Faint.Text("×3"), "calls from one caller"},
	{ui.Warning.Text("▲5"), "risk, from 0 to 10"}, {ui.Warning.Text("●2"), "findings in a file"},
	{ui.Good.Text("✓"), "viewed"}, {ui.Moved.Text("+ -"), "lines that only moved"},
	{ui.Warning.Text(ui.NotRun), "no test ran it (coverage)"},
}

// essentials are the ten steps that a whole review takes, in the order of their use.
var essentials = []struct {
	actions []string
	help    string
}{
	{[]string{"viewed"}, "mark as viewed, and go on"},
	{[]string{"hunk.next", "hunk.previous"}, "next or previous hunk"},
	{[]string{"pane.next"}, "go to callers, then files"},
	{[]string{"open", "escape"}, "open, and go back"},
	{[]string{"review.hunk", "review.all"}, "model review: hunk or all"},
	{[]string{"finding.next"}, "next open finding"},
	{[]string{"finding.accept", "finding.reject"}, "accept or reject it"},
	{[]string{"comment", "suggest"}, "comment, or suggest code"},
	{[]string{"finish"}, "finish: copy, save, post"},
	{[]string{"quit"}, "quit; all is saved"},
}

// entry is a key or a mark with what it means.
type entry struct {
	label ui.Span
	help  string
}

type section struct {
	title   string
	entries []entry
}

// Help starts with the keys that matter most and the legend of the marks, and then lists every key.
// Key returns the label of an action's key.
func Help(groups []KeyGroup, key func(action string) string, width int) []pager.Row {
	start, legend := section{title: "Start here"}, section{title: "Marks"}
	for _, e := range essentials {
		var labels []string
		for _, action := range e.actions {
			labels = append(labels, key(action))
		}
		start.entries = append(start.entries, entry{ui.Warning.Text(strings.Join(labels, " ")), e.help})
	}
	for _, m := range marks {
		legend.entries = append(legend.entries, entry{m.mark, m.help})
	}
	all := make([]section, len(groups))
	for i, group := range groups {
		all[i].title = group.Title
		for _, k := range group.Keys {
			all[i].entries = append(all[i].entries, entry{ui.Warning.Text(keymap.Labels(k.Keys, " ")), k.Help})
		}
	}
	s := sheet{width: width}
	s.columns([]section{start, legend}, min(max(width/37, 1), 2))
	s.columns(all, max(width/51, 1))
	s.text(ui.Muted, "In a comment: Tab sets the severity, Ctrl-g adds a suggestion and Ctrl-o opens your editor.")
	s.text(ui.Muted, "A count repeats a move, as in 5j. The mouse scrolls, drags over a range and, with a second click, follows a name; "+
		"hold Shift to select text. The [keys] table of config.toml remaps any key.")
	return s.rows
}

// columns puts each section under the shortest of some columns.
func (s *sheet) columns(sections []section, count int) {
	const between = 3
	columns := make([][]ui.Line, count)
	each := (s.width+between)/count - between
	for _, section := range sections {
		shortest := slices.MinFunc(indexes(count), func(a, b int) int { return len(columns[a]) - len(columns[b]) })
		column := append(slices.Clip(columns[shortest]), heading(section.title, nil, each))
		widest := slices.MaxFunc(section.entries, func(a, b entry) int { return a.label.Width() - b.label.Width() }).label
		for _, e := range section.entries {
			lead := ui.Line{e.label}.Fit(max(widest.Width(), 6) + 2)
			for _, row := range ui.Paragraphs(ui.Plain, e.help, each-lead.Width()) {
				column, lead = append(column, lead.Then(row...)), ui.Line{ui.Space(lead.Width())}
			}
		}
		columns[shortest] = append(column, nil)
	}
	for y := range len(slices.MaxFunc(columns, func(a, b []ui.Line) int { return len(a) - len(b) })) {
		var row ui.Line
		for x, column := range columns {
			if y < len(column) {
				row = row.Fit(x * (each + between)).Then(column[y].Clip(each)...)
			}
		}
		s.add(row)
	}
}

func indexes(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}
