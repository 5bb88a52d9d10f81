package explorer

import (
	"context"
	"fmt"

	"ripple/tui/internal/chrome"
	"ripple/tui/internal/diffpane"
	"ripple/tui/internal/input"
	"ripple/tui/internal/jobs"
)

// searchable is code or a page.
type searchable interface {
	Seek(text string)
	Sought() string
}

func (m *Model) searched() searchable {
	if m.page != nil {
		return m.page
	}
	return m.trail.view
}

// search asks for text to find in the code or the page or, in the list of files, for a filter.
func (m *Model) search() {
	if m.focus == chrome.Files && m.page == nil {
		m.askFilter()
		return
	}
	view := m.searched()
	before := view.Sought()
	m.dialog = &input.Prompt{
		Field: input.NewField(""), Label: "/", Changed: view.Seek, Cancelled: func() { view.Seek(before) },
		Done: func(text string) {
			if text == "" {
				view.Seek(before)
			}
			m.stepMatch(0)
		},
	}
}

func (m *Model) askFilter() {
	before := m.change.filter
	m.toDiff()
	m.focus = chrome.Files
	m.dialog = &input.Prompt{
		Field: input.NewField(before), Label: "Show paths with (!word hides): ",
		Changed: m.filterFiles, Done: m.filterFiles, Cancelled: func() { m.filterFiles(before) },
	}
}

func (m *Model) stepMatch(delta int) {
	if m.searched().Sought() == "" {
		return
	}
	if m.page != nil {
		if !m.page.StepMatch(delta) {
			m.say(fmt.Sprintf("%q is not on this page.", m.page.Sought()))
		}
		return
	}
	view := m.trail.view
	if find := view.Finder(); find != nil {
		jobs.Run(m.jobs, jobSearch, func(ctx context.Context) (*diffpane.Matches, error) { return find(ctx), nil },
			func(found *diffpane.Matches, _ error) {
				view.SetMatches(found)
				m.showMatch(view, delta)
			})
		return
	}
	m.showMatch(view, delta)
}

func (m *Model) showMatch(view *diffpane.Model, delta int) {
	m.focus = chrome.Code
	number, total := view.StepMatch(delta)
	text := fmt.Sprintf("/%s  %d of %d", view.Sought(), number, total)
	if total == 0 {
		text = fmt.Sprintf("%q is not in the lines shown. %s searches the whole repository.", view.Sought(), m.keys.Key("grep"))
	}
	if m.jobs.Running(jobFill) {
		text += " (some files are still being read)"
	}
	m.notice = chrome.Notice{Text: text, Brief: total > 0}
}
