package pages

import (
	"ripple/internal/data/impact"
	"ripple/tui/internal/pager"
	"ripple/tui/internal/ui"
)

// Collisions shows, for each other branch, what breaks when the change meets it. A break leads to its cause in the change.
func Collisions(found impact.Collisions, width int) []pager.Row {
	s := &sheet{width: min(width, 120)}
	s.text(ui.Strong, found.Summary())
	for _, c := range found.Troubled() {
		if c.Worktree == "" {
			s.heading(c.Branch)
		} else {
			s.heading(c.Branch, ui.Muted.Text("with uncommitted work"))
		}
		for _, check := range c.Checks {
			check.Message = check.Finding()
			s.check(check.InChange())
		}
		for _, note := range c.Notes(found.Trunk) {
			s.text(ui.Muted, note)
		}
	}
	return s.rows
}
