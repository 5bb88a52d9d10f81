package explorer

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/tui/internal/chrome"
	"ripple/tui/internal/keymap"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/ui"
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
	case m.dialog != nil:
		m.notice = chrome.Notice{}
		m.obey(m.dialog.Key(key))
	case key.Paste: // pasted text is never a run of commands
	case len(key.Runes) > 1:
		for _, r := range key.Runes {
			m.key(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
		}
	default:
		m.notice = chrome.Notice{}
		if action, times := m.keys.Press(keymap.Name(key)); action != nil {
			m.repeat(action, times)
		}
	}
}

// isEscapeThen reports whether a key with Alt is rather Esc and then that key, which a terminal sends alike.
func (m *Model) isEscapeThen(key tea.KeyMsg) bool {
	if m.dialog == nil {
		return !m.keys.Bound(keymap.Name(key))
	}
	return key.Type == tea.KeyEsc || key.Type == tea.KeyRunes && !slices.Contains([]rune("bfd"), key.Runes[0]) // these edit by words
}

func (m *Model) run(action *action) { m.repeat(action, 1) }

func (m *Model) repeat(action *action, times int) {
	if lacking := action.Lacks(m); lacking != "" {
		m.say(lacking)
		return
	}
	if !worksOnPages(action.Name) {
		m.page = nil
	}
	for range times {
		action.Run(m)
	}
	m.followCursor()
	m.arrange()
}

func (m *Model) takeMouse() {
	if m.options.Settings.Mouse {
		m.send(tea.EnableMouseCellMotion)
	}
}

const wheelRows = 3

func (m *Model) mouse(event tea.MouseMsg) {
	press := event.Action == tea.MouseActionPress
	wheel := map[tea.MouseButton]int{tea.MouseButtonWheelUp: -1, tea.MouseButtonWheelDown: 1}[event.Button]
	sideways := map[tea.MouseButton]int{tea.MouseButtonWheelLeft: -1, tea.MouseButtonWheelRight: 1}[event.Button]
	click := press && event.Button == tea.MouseButtonLeft
	if m.dialog != nil {
		m.mouseInDialog(event, wheel, click)
		return
	}
	under, area, which := m.paneAt(event.X, event.Y)
	switch {
	case click && m.layout.Footer.Holds(event.X, event.Y):
		m.clickFooter(event.X)
	case under == nil:
	case wheel != 0:
		under.Scroll(wheel * wheelRows)
		if which == chrome.Files && m.page == nil {
			m.showSelectedFile()
		}
	case sideways != 0:
		m.obey(under.Sideways(sideways))
	case click && under == pane(m.trail.preview):
		m.obey(m.impact.Open())
	case click:
		m.notice, m.focus = chrome.Notice{}, which
		m.trail.view.Select(false)
		open := under.Click(event.X-area.X, event.Y-area.Y)
		if m.moved(); open && under == pane(m.trail.view) && m.trail.view.Spot().Line > 0 && m.trail.view.Spot().Card == nil {
			m.goToWord(m.draw()[event.Y].WordAt(event.X))
		} else if open {
			m.openSelected()
		}
	case event.Action == tea.MouseActionMotion && event.Button == tea.MouseButtonLeft && under == pane(m.trail.view):
		m.drag(event.X-area.X, event.Y-area.Y)
	}
}

func (m *Model) drag(x, y int) {
	view := m.trail.view
	started := !view.Selecting()
	if started {
		view.Select(true)
	}
	if still := view.Click(x, y); still && started {
		view.Select(false)
	}
}

func (m *Model) paneAt(x, y int) (pane, ui.Rect, chrome.Pane) {
	if m.page != nil {
		return m.page, m.layout.Body, m.focus
	}
	if m.layout.Preview.Holds(x, y) {
		return m.trail.preview, m.layout.Preview, m.focus
	}
	for which, area := range m.layout.Pane {
		if area.Holds(x, y) {
			return m.pane(chrome.Pane(which)), area, chrome.Pane(which)
		}
	}
	return nil, ui.Rect{}, m.focus
}

func (m *Model) mouseInDialog(event tea.MouseMsg, wheel int, click bool) {
	list, ok := m.dialog.(*picker.Model)
	if !ok {
		return
	}
	switch area, _ := list.Place(m.screen()); {
	case wheel != 0:
		m.obey(list.Move(wheel))
	case click && !area.Holds(event.X, event.Y):
		m.obey(list.Key(tea.KeyMsg{Type: tea.KeyEsc}))
	case click && event.Y < area.Y+area.H-1:
		m.obey(list.Click(event.Y - area.Y))
	}
}

func (m *Model) clickFooter(x int) {
	if m.notice.Text != "" {
		m.notice = chrome.Notice{}
		return
	}
	hints := m.hints()
	_, ends := chrome.Footer(hints, m.footerTail(), m.options.Width)
	if i := slices.IndexFunc(ends, func(end int) bool { return x < end }); i >= 0 {
		m.run(m.keys.Named(hints[i].Action))
	} else if x >= m.options.Width-m.footerTail().Width() {
		m.run(m.keys.Named("help"))
	}
}

func (m *Model) move(delta int) {
	m.active().Move(delta)
	m.moved()
}

// turnPage moves by a share of the active pane's height.
func (m *Model) turnPage(halves int) {
	height := m.layout.Pane[m.focus].H
	if m.page != nil {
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
	m.obey(m.active().Sideways(delta))
	m.moved()
}

// moved lets the other panes follow a move in a side pane.
func (m *Model) moved() {
	m.trail.hidePreview = false
	if m.page == nil && m.focus == chrome.Files {
		m.showSelectedFile()
	}
}

func (m *Model) showSelectedFile() {
	if files := m.files.Selected(); len(files) > 0 {
		m.trail.view = m.diff
		m.diff.ToFile(files[0].Path)
	}
}

func (m *Model) openSelected() {
	if c := m.trail.view.Spot().Card; c != nil && m.page == nil && m.focus == chrome.Code {
		m.openEvidence(c)
	} else {
		m.obey(m.active().Open())
	}
}

func (m *Model) cycleFocus(delta int) {
	m.focus = (m.focus + chrome.Panes + chrome.Pane(delta)) % chrome.Panes
	m.trail.hidePreview = false
}

// escape undoes the innermost of the states that the user can be in.
func (m *Model) escape() {
	switch view := m.trail.view; {
	case m.page != nil:
		m.closePage()
	case view.Selecting():
		view.Select(false)
	case m.jobs.Cancel(jobVisit):
	case view != m.diff && m.focus == chrome.Code:
		m.back()
	case m.cancelReview():
	case m.focus == chrome.Files && m.change.filter != "":
		m.filterFiles("")
	case m.focus != chrome.Code:
		m.focus = chrome.Code
	case view.Sought() != "":
		view.Seek("")
	case m.zoom:
		m.zoom = false
	case m.change.filter != "":
		m.filterFiles("")
	case m.change.commit > 0:
		m.toCommit(0)
	}
}

func (m *Model) closePage() {
	m.page = nil
	m.jobs.Cancel(jobPage)
}
