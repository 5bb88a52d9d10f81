package impactpane

import (
	"path"

	"ripple/tui/internal/chrome"
	"ripple/tui/internal/ui"
)

// Content returns the room that the pane could fill.
func (m *Model) Content() chrome.Content { return m.content }

// measure works the content out from a generous budget, whatever the pane's size, so that resizing cannot alter it.
// While callers are still coming in, the last answer stands, so the panes move once for each hunk.
func (m *Model) measure() {
	const usualWidth, margins, aside = 42, 5, 14
	if m.subject.Pending || m.Untraced() >= 0 {
		return
	}
	atUsualWidth := *m
	atUsualWidth.width = usualWidth
	rows := atUsualWidth.list(budgets[0], m.opened).rows
	m.content = chrome.Content{Height: len(rows) + 1}
	if m.subject.Elsewhere != "" { // it only fills the pane, so it takes little from the others
		m.content.Height = min(m.content.Height, aside)
	}
	for _, r := range rows[:min(len(rows), 200)] {
		if n := r.node; n.label != nil && n.show != nil {
			place := ui.Faint.Text(r.guide + ui.Place(path.Base(n.show.File), n.show.Line))
			m.content.Width = max(m.content.Width, n.label.Width()+r.tags().Width()+place.Width()+margins)
		}
	}
}
