package lookup

import (
	"context"
	"fmt"

	"ripple/tui/internal/chrome"
	"ripple/tui/internal/diffpane"
	"ripple/tui/internal/input"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
)

// Searchable is code or a page.
type Searchable interface {
	SetQuery(text string)
	Query() string
}

// Searched returns what a search applies to.
func (m *Model) Searched() Searchable {
	if m.screen.Page() != nil {
		return m.screen.Page()
	}
	return m.trail.View()
}

// Search asks for text to find in the code or the page or, in the list of files, for a filter.
func (m *Model) Search() {
	if m.trail.Focus() == chrome.Files && m.screen.Page() == nil {
		m.AskFilter()
		return
	}
	m.lastQuery = m.Searched().Query()
	m.screen.OpenDialog(input.NewPrompt(intent.SearchField, "/", "", m.lastQuery))
}

func (m *Model) searchInput(in intent.Input) {
	if in.Event != intent.Entered {
		m.Searched().SetQuery(in.Text)
		return
	}
	if in.Text == "" { // Enter alone repeats the last search
		m.Searched().SetQuery(m.lastQuery)
	}
	m.StepMatch(0)
}

// AskFilter asks for a filter on the paths of the files.
func (m *Model) AskFilter() {
	before := m.change.Filter()
	m.trail.ToDiff()
	m.trail.SetFocus(chrome.Files)
	m.screen.OpenDialog(input.NewPrompt(intent.FilterField, "Show paths with (!word hides): ", before, before))
}

// StepMatch goes to the next or the previous match of the search.
func (m *Model) StepMatch(delta int) {
	if m.Searched().Query() == "" {
		return
	}
	if m.screen.Page() != nil {
		if !m.screen.Page().StepMatch(delta) {
			m.screen.Say(fmt.Sprintf("%q is not on this page.", m.screen.Page().Query()))
		}
		return
	}
	view := m.trail.View()
	if find := view.Finder(); find != nil {
		jobs.Run(m.jobs, jobs.Searching, func(ctx context.Context) (*diffpane.Matches, error) { return find(ctx), nil },
			func(found *diffpane.Matches, _ error) {
				view.SetMatches(found)
				m.showMatch(view, delta)
			})
		return
	}
	m.showMatch(view, delta)
}

func (m *Model) showMatch(view *diffpane.Model, delta int) {
	m.trail.SetFocus(chrome.Code)
	number, total := view.StepMatch(delta)
	text := fmt.Sprintf("/%s  %d of %d", view.Query(), number, total)
	if total == 0 {
		text = fmt.Sprintf("%q is not in the lines shown. %s searches the whole repository.", view.Query(), m.screen.Key("grep"))
	}
	if m.jobs.Running(jobs.Reading) {
		text += " (some files are still being read)"
	}
	m.screen.Notify(chrome.Notice{Text: text, Brief: total > 0})
}
