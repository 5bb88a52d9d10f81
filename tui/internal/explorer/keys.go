package explorer

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/tui/internal/chrome"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/keymap"
)

// key handles one message from the keyboard, which holds several presses when they came fast.
func (m *Model) key(key tea.KeyMsg) {
	switch {
	case key.Type == tea.KeyCtrlC:
		m.send(tea.Quit)
	case key.Type == tea.KeyCtrlZ:
		m.send(tea.Suspend)
	case key.Alt && m.isEscapeThen(key):
		m.key(tea.KeyMsg{Type: tea.KeyEsc})
		key.Alt = false
		m.key(key)
	case m.screen.Dialog() != nil:
		m.screen.Notify(chrome.Notice{})
		m.route(m.screen.Dialog().Key(key))
	case key.Paste: // pasted text is never a run of commands
	case len(key.Runes) > 1:
		for _, r := range key.Runes {
			m.key(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
		}
	default:
		m.screen.Notify(chrome.Notice{})
		if action, times := m.keys.Press(keymap.Name(key)); action != nil {
			m.repeat(action, times)
		}
	}
}

// isEscapeThen reports whether a key with Alt is rather Esc and then that key, which a terminal sends alike.
func (m *Model) isEscapeThen(key tea.KeyMsg) bool {
	if m.screen.Dialog() == nil {
		return !m.keys.Bound(keymap.Name(key))
	}
	if key.Type == tea.KeyRunes {
		return !slices.Contains([]rune("bfd"), key.Runes[0]) // Alt-B, Alt-F and Alt-D edit by words
	}
	return key.Type == tea.KeyEsc
}

func (m *Model) repeat(action *action, times int) {
	if missing := action.Missing(m); missing != "" {
		m.screen.Say(missing)
		return
	}
	if !worksOnPages(action.Name) {
		m.screen.ShowPage(nil)
	}
	for range times {
		action.Run(m)
	}
	m.trail.Follow()
	m.analysis.FollowCursor()
	m.arrange()
}

// active returns the pane that has the focus.
func (m *Model) active() pane {
	if m.screen.Page() != nil {
		return m.screen.Page()
	}
	return m.pane(m.trail.Focus())
}

func (m *Model) pane(which chrome.Pane) pane {
	return [...]pane{chrome.Code: m.trail.View(), chrome.Impact: m.impactPane, chrome.Files: m.filePane}[which]
}

func (m *Model) move(delta int) {
	m.active().Move(delta)
	m.moved()
}

// turnPage moves by a share of the active pane's height.
func (m *Model) turnPage(halves int) {
	height := m.layout.Pane[m.trail.Focus()].H
	if m.screen.Page() != nil {
		height = m.layout.Body.H
	}
	m.active().Page(halves * max((height-2)/2, 1))
	m.moved()
}

func (m *Model) scroll(rows int) {
	m.active().Scroll(rows)
	m.moved()
}

func (m *Model) sideways(delta int) {
	m.route(m.active().Sideways(delta))
	m.moved()
}

// moved lets the other panes follow a move in a side pane.
func (m *Model) moved() {
	m.trail.AllowPreview()
	if m.screen.Page() == nil && m.trail.Focus() == chrome.Files {
		m.showSelectedFile()
	}
}

func (m *Model) showSelectedFile() {
	if files := m.filePane.Selected(); len(files) > 0 {
		m.trail.ShowDiff()
		m.diff.ToFile(files[0].Path)
	}
}

func (m *Model) openSelected() {
	if c := m.trail.View().Spot().Card; c != nil && m.screen.Page() == nil && m.trail.Focus() == chrome.Code {
		m.findings.OpenEvidence(c)
	} else {
		m.route(m.active().Open())
	}
}

// escape undoes the innermost of the states that the user can be in.
func (m *Model) escape() {
	switch view := m.trail.View(); {
	case m.screen.Page() != nil:
		m.screen.ClosePage()
	case view.Selecting():
		view.Select(false)
	case m.jobs.Cancel(jobs.Looking):
	case m.trail.Visiting() && m.trail.Focus() == chrome.Code:
		m.trail.Back()
	case m.reviewer.CancelReview():
	case m.trail.Away() && m.trail.Focus() == chrome.Code:
		m.trail.Back()
	case m.trail.Focus() == chrome.Files && m.change.Filter() != "":
		m.change.FilterFiles("")
	case m.trail.Focus() != chrome.Code:
		m.trail.SetFocus(chrome.Code)
	case view.Query() != "":
		view.SetQuery("")
	case m.zoom:
		m.zoom = false
	case m.change.Filter() != "":
		m.change.FilterFiles("")
	case m.change.Commit() > 0:
		m.change.ToCommit(0)
	}
}
