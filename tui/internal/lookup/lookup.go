// Package lookup finds things: text on screen or in the repository, files, definitions, references and history.
//
// Invariant: it changes nothing but the search, the filter and where the user is.
package lookup

import (
	"ripple/tui/internal/diffpane"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/screen"
	"ripple/tui/internal/shown"
	"ripple/tui/internal/trail"
)

// Model runs the searches.
type Model struct {
	screen *screen.Model
	jobs   *jobs.Runner
	change *shown.Model
	trail  *trail.Model
	diff   *diffpane.Model

	// lastQuery is the search from before the prompt opened.
	lastQuery string
	// finder is the list that [Model.Find] opened last, and actions are the actions that it offers.
	finder  *picker.Model
	actions []picker.Item
}

// New returns a model with no search running.
func New(s *screen.Model, c *shown.Model, t *trail.Model, diff *diffpane.Model) *Model {
	return &Model{screen: s, jobs: s.Jobs(), change: c, trail: t, diff: diff}
}

// Input handles an event of one of this package's prompts.
func (m *Model) Input(in intent.Input) {
	switch {
	case in.Field == intent.FinderField:
		m.queryFinder(in.Text)
	case in.Field == intent.FilterField:
		m.change.FilterFiles(in.Text)
	case in.Field == intent.GrepField && in.Event == intent.Entered:
		m.Grep(in.Text, false)
	case in.Field == intent.SearchField:
		m.searchInput(in)
	}
}
