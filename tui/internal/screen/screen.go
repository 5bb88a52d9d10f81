// Package screen holds what every part of the explorer may put over the panes: a notice, a dialog and a page.
// It also gives the parts the job runner, the labels of keys, and a way to send intents.
//
// Invariant: it knows none of those parts.
package screen

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/tui/internal/chrome"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/pager"
	"ripple/tui/internal/pages"
	"ripple/tui/internal/ui"
)

// Dialog takes every key while it is open.
type Dialog interface {
	Key(tea.KeyMsg) intent.Intent
	Place(screen ui.Rect) (ui.Rect, []ui.Line)
}

// The names of the pages.
const (
	HelpPage         = "help"
	OverviewPage     = "overview"
	HistoryPage      = "history"
	CollisionsPage   = "collisions"
	LogPage          = "log"
	PromptPage       = "prompt"
	ConversationPage = "conversation"
	PostPage         = "post"
	FinishPage       = "finish"
	CardPage         = "card"
)

// Model is the notice, the dialog and the page.
type Model struct {
	jobs   *jobs.Runner
	keyFor func(action string) string
	route  func(intent.Intent)

	notice chrome.Notice
	dialog Dialog
	page   *pager.Model
}

// New returns a screen with nothing open. Route is the root model's handler of intents.
func New(runner *jobs.Runner, keyFor func(action string) string, route func(intent.Intent)) *Model {
	return &Model{jobs: runner, keyFor: keyFor, route: route}
}

// Jobs returns the job runner.
func (m *Model) Jobs() *jobs.Runner { return m.jobs }

// Key returns the label of an action's key.
func (m *Model) Key(action string) string { return m.keyFor(action) }

// Send has the root model route an intent, and returns when it has been handled.
func (m *Model) Send(asked intent.Intent) { m.route(asked) }

// Notice returns the message in the footer.
func (m *Model) Notice() chrome.Notice { return m.notice }

// Notify replaces the message in the footer.
func (m *Model) Notify(notice chrome.Notice) { m.notice = notice }

// Say shows a message until the next key.
func (m *Model) Say(text string) { m.notice = chrome.Notice{Text: text} }

// Failed shows an error, if there is one, and reports whether there was.
func (m *Model) Failed(err error) bool {
	if err != nil {
		m.notice = chrome.Notice{Text: err.Error(), Style: ui.Warning}
	}
	return err != nil
}

// Dialog returns the open dialog, or nil.
func (m *Model) Dialog() Dialog { return m.dialog }

// OpenDialog replaces the open dialog.
func (m *Model) OpenDialog(dialog Dialog) { m.dialog = dialog }

// CloseTop closes the dialog or, if there is none, the page.
func (m *Model) CloseTop() {
	if m.dialog == nil {
		m.page = nil
	}
	m.dialog = nil
}

// Page returns the open page, or nil.
func (m *Model) Page() *pager.Model { return m.page }

// ShowPage replaces the open page. Nil shows the panes again.
func (m *Model) ShowPage(page *pager.Model) { m.page = page }

// OnPage reports whether the page of that name is open.
func (m *Model) OnPage(name string) bool { return m.page != nil && m.page.Name == name }

// RefreshPage redraws the page of that name, if it is open.
func (m *Model) RefreshPage(name string) {
	if m.OnPage(name) {
		m.page.Invalidate()
	}
}

// LoadPage opens a page at once, and fills it when a job has made its content.
func (m *Model) LoadPage(name, title string, load func(context.Context) (pager.Content, error)) {
	content := func(width int) []pager.Row { return pages.Prose("Working…", width) }
	m.page = pager.New(name, title, func(width int) []pager.Row { return content(width) })
	jobs.Run(m.jobs, jobs.Working, load, func(loaded pager.Content, err error) {
		if content = loaded; err != nil {
			content = func(width int) []pager.Row { return pager.Rows(ui.Paragraphs(ui.Warning, err.Error(), width)...) }
		}
		m.RefreshPage(name)
	})
}

// ClosePage closes the page and cancels its job.
func (m *Model) ClosePage() {
	m.page = nil
	m.jobs.Cancel(jobs.Working)
}
