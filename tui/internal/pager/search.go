package pager

import (
	"strings"

	"ripple/themes"
	"ripple/tui/internal/ui"
)

// SetQuery marks a text wherever it shows, in any case. "" ends the search.
func (m *Model) SetQuery(text string) { m.query, m.match = strings.ToLower(text), m.top }

// Query returns the query.
func (m *Model) Query() string { return m.query }

// StepMatch scrolls to the next or the previous row that holds the text, round the ends. A delta of 0
// starts with the first row in view. It reports whether there is one.
func (m *Model) StepMatch(delta int) bool {
	step, n := delta, len(m.rows)
	if delta == 0 {
		step = 1
	}
	for i := range n {
		if at := ((m.match+delta+i*step)%n + n) % n; strings.Contains(strings.ToLower(m.rows[at].Line.String()), m.query) {
			m.match = at
			m.Scroll(at - m.height/3 - m.top)
			return true
		}
	}
	return false
}

func (m *Model) marked(line ui.Line) ui.Line {
	if m.query == "" {
		return line
	}
	before, _, found := strings.Cut(strings.ToLower(line.String()), m.query)
	if !found {
		return line
	}
	start := ui.Plain.Text(before).Width()
	end := start + ui.Plain.Text(m.query).Width()
	return line.Cut(0, start).Then(line.Cut(start, end).On(themes.Match)...).Then(line.Cut(end, ui.Far)...)
}
