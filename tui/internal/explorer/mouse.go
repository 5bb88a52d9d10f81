package explorer

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/tui/internal/chrome"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/ui"
)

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
	if m.screen.Dialog() != nil {
		m.mouseInDialog(event, wheel, click)
		return
	}
	under, area, which := m.paneAt(event.X, event.Y)
	switch {
	case click && m.layout.Footer.Holds(event.X, event.Y):
		m.clickFooter(event.X)
	case m.screen.Page() == nil && m.resizeByMouse(event):
	case under == nil:
	case wheel != 0:
		under.Scroll(wheel * wheelRows)
		if which == chrome.Files && m.screen.Page() == nil {
			m.showSelectedFile()
		}
	case sideways != 0:
		m.route(under.Sideways(sideways))
	case click && under == pane(m.trail.Preview()):
		m.route(m.impactPane.Open())
	case click:
		m.screen.Notify(chrome.Notice{})
		m.trail.SetFocus(which)
		m.trail.View().Select(false)
		open := under.Click(event.X-area.X, event.Y-area.Y)
		m.moved()
		spot := m.trail.View().Spot()
		onCode := under == pane(m.trail.View()) && spot.Line > 0 && spot.Card == nil
		if open && onCode {
			m.lookup.GoToWord(m.draw()[event.Y].WordAt(event.X))
		} else if open {
			m.openSelected()
		}
	case event.Action == tea.MouseActionMotion && event.Button == tea.MouseButtonLeft && under == pane(m.trail.View()):
		m.drag(event.X-area.X, event.Y-area.Y)
	}
}

// resizeByMouse reports whether an event was spent on hiding a pane or on moving a divider.
func (m *Model) resizeByMouse(event tea.MouseMsg) bool {
	if event.Action == tea.MouseActionPress {
		return event.Button == tea.MouseButtonLeft && m.sizes.Press(event.X, event.Y)
	}
	return m.sizes.Drag(event.X, event.Y, event.Action == tea.MouseActionRelease)
}

func (m *Model) drag(x, y int) {
	view := m.trail.View()
	started := !view.Selecting()
	if started {
		view.Select(true)
	}
	if still := view.Click(x, y); still && started {
		view.Select(false)
	}
}

func (m *Model) paneAt(x, y int) (pane, ui.Rect, chrome.Pane) {
	if m.screen.Page() != nil {
		return m.screen.Page(), m.layout.Body, m.trail.Focus()
	}
	if m.layout.Preview.Holds(x, y) {
		return m.trail.Preview(), m.layout.Preview, m.trail.Focus()
	}
	for which, area := range m.layout.Pane {
		if area.Holds(x, y) {
			return m.pane(chrome.Pane(which)), area, chrome.Pane(which)
		}
	}
	return nil, ui.Rect{}, m.trail.Focus()
}

func (m *Model) mouseInDialog(event tea.MouseMsg, wheel int, click bool) {
	list, ok := m.screen.Dialog().(*picker.Model)
	if !ok {
		return
	}
	switch area, _ := list.Place(m.area()); {
	case wheel != 0:
		m.route(list.Move(wheel))
	case click && !area.Holds(event.X, event.Y):
		m.route(list.Key(tea.KeyMsg{Type: tea.KeyEsc}))
	case click && event.Y < area.Y+area.H-1:
		m.route(list.Click(event.Y - area.Y))
	}
}

func (m *Model) clickFooter(x int) {
	if m.screen.Notice().Text != "" {
		m.screen.Notify(chrome.Notice{})
		return
	}
	hints := m.hints()
	_, ends := chrome.Footer(hints, m.footerTail(), m.options.Width)
	if i := slices.IndexFunc(ends, func(end int) bool { return x < end }); i >= 0 {
		m.route(intent.Run{Action: hints[i].Action})
	} else if x >= m.options.Width-m.footerTail().Width() {
		m.route(intent.Run{Action: "help"})
	}
}
