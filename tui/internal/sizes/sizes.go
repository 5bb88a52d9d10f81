// Package sizes owns the user's choices about the panes: which are hidden, and how large they are.
//
// Invariant: a choice is saved as soon as it is made, and applies to every repository.
package sizes

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"ripple/tui/internal/chrome"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/screen"
	"ripple/tui/internal/trail"
	"ripple/tui/internal/ui"
)

// Model is the choices.
type Model struct {
	screen *screen.Model
	trail  *trail.Model
	// file keeps the choices, unless it is "". Problem says why it could not be read; it is then never written.
	file    string
	problem error
	choices

	layout chrome.Layout
	// grown is the pane that a key last gave the focus. A click grows none, or rows would move under the pointer.
	grown   chrome.Pane
	byMouse bool
	// dragged is the divider that the mouse holds, as it was when the button went down, or nil.
	dragged *chrome.Divider
}

// New reads the choices that a file keeps.
func New(s *screen.Model, t *trail.Model, file string) *Model {
	m := &Model{screen: s, trail: t, file: file}
	m.choices, m.problem = read(file)
	return m
}

// Problem says why the saved choices could not be read, or is nil.
func (m *Model) Problem() error { return m.problem }

// Arrange divides the screen, with the user's choices added to what the content wants.
func (m *Model) Arrange(wants chrome.Wants) chrome.Layout {
	if !m.byMouse {
		m.grown = wants.Focus
	}
	wants.Grown, wants.Hidden, wants.Sizes = m.grown, m.hidden, m.sizes
	m.layout = chrome.Arrange(wants)
	return m.layout
}

// SetByMouse records whether the latest input came from the mouse or from a key.
func (m *Model) SetByMouse(byMouse bool) { m.byMouse = byMouse }

// Hidden reports whether a pane shows only while it has the focus.
func (m *Model) Hidden(pane chrome.Pane) bool { return m.hidden[pane] }

// Toggle hides a side pane, or shows it again.
func (m *Model) Toggle(pane chrome.Pane) {
	if m.hidden[pane] = !m.hidden[pane]; m.hidden[pane] {
		if m.trail.Focus() == pane {
			m.trail.SetFocus(chrome.Code)
		}
		m.screen.Say(fmt.Sprintf("%s shows the %s pane again.", m.screen.Key("pane."+paneNames[pane]), paneNames[pane]))
	}
	m.save()
}

// Grow makes the pane with the focus larger by some steps, or smaller.
func (m *Model) Grow(steps int) {
	const columns, rows = 4, 2
	own := []chrome.Size{chrome.SideWidth, chrome.BelowHeight}
	switch m.trail.Focus() {
	case chrome.Code:
		steps = -steps // it has what the side panes leave
	case chrome.Files:
		own = append([]chrome.Size{chrome.FilesWidth, chrome.FilesHeight}, own...)
	}
	for _, size := range own {
		if i := slices.IndexFunc(m.layout.Dividers, func(d chrome.Divider) bool { return d.Size == size }); i >= 0 {
			d, step := m.layout.Dividers[i], rows
			if d.Vertical {
				step = columns
			}
			m.set(d, d.Length+steps*step)
			m.save()
			return
		}
	}
	m.screen.Say("This pane has the whole screen.")
}

func (m *Model) set(d chrome.Divider, length int) {
	m.sizes[d.Size] = min(max(length, d.Least), d.Most)
}

// Reset shows every pane, at the size that its content asks for.
func (m *Model) Reset() {
	m.choices = noChoices()
	m.save()
}

// Press takes a click on a pane's close button or on a divider. It reports whether the click is spent: one on a title
// may start a drag, and still gives its pane the focus.
func (m *Model) Press(x, y int) bool {
	m.dragged = nil
	for pane := range paneNames {
		if ui.CloseButton(m.layout.Pane[pane]).Holds(x, y) {
			m.Toggle(pane)
			return true
		}
	}
	for _, d := range slices.Backward(m.layout.Dividers) { // a rule lies over the title that it crosses
		if d.Holds(x, y) {
			m.dragged = &d
			return d.Vertical
		}
	}
	return false
}

// Drag moves the divider that the mouse holds, and on release saves its size. It reports whether there is one.
func (m *Model) Drag(x, y int, release bool) bool {
	d := m.dragged
	if d == nil {
		return false
	}
	moved := y - d.Y
	if d.Vertical {
		moved = x - d.X
	}
	_, isSet := m.sizes[d.Size]
	if moved != 0 || isSet {
		m.set(*d, d.Length+moved*d.Sign)
	}
	if release {
		if m.dragged = nil; moved != 0 {
			m.save()
		}
	}
	return true
}

func (m *Model) save() {
	if m.file == "" || m.screen.Failed(m.problem) {
		return
	}
	file, saved := m.file, choices{m.hidden, maps.Clone(m.sizes)}
	jobs.Queue(m.screen.Jobs(), func(context.Context) (struct{}, error) { return struct{}{}, write(file, saved) }, func(_ struct{}, err error) {
		if err != nil {
			m.screen.Failed(fmt.Errorf("the layout will last until you quit, but could not be saved: %w", err))
		}
	})
}
