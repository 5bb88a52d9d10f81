// Package trail owns where the user is: the pane with the focus, the code in view, and the history of jumps.
//
// Invariant: only this package changes the view or the focus.
package trail

import (
	"fmt"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/diffpane"
	"ripple/tui/internal/document"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/screen"
	"ripple/tui/internal/shown"
)

// Model is where the user is, and how they came there.
type Model struct {
	screen *screen.Model
	jobs   *jobs.Runner
	change *shown.Model
	diff   *diffpane.Model

	view          *diffpane.Model
	focus         chrome.Pane
	behind, ahead []location
	// jumped is true from a jump that landed in the diff until the user goes back or on, so that Esc returns from it.
	jumped bool

	// preview shows previewed, the impact pane's selection. After a return to that pane it is hidden until a move.
	preview     *diffpane.Model
	previewed   intent.Show
	hidePreview bool

	// sources caches the files that were last visited.
	sources map[impact.Place]*document.File
	// current holds the views of single files that have been read since the last reload.
	current map[*diffpane.Model]bool
}

// location is an entry of the history.
type location struct {
	view   *diffpane.Model
	mark   diffpane.Bookmark
	focus  chrome.Pane
	jumped bool
}

// New returns a trail that starts in the diff.
func New(s *screen.Model, c *shown.Model, diff *diffpane.Model) *Model {
	return &Model{screen: s, jobs: s.Jobs(), change: c, diff: diff, view: diff, current: map[*diffpane.Model]bool{}}
}

// Reset drops the cached files and, unless the same change was reloaded, the history too.
func (m *Model) Reset(reload bool) {
	m.sources, m.current, m.previewed = nil, map[*diffpane.Model]bool{}, intent.Show{}
	if !reload {
		*m = *New(m.screen, m.change, m.diff)
	}
}

// View returns the code in view: the diff, or a file that is being visited.
func (m *Model) View() *diffpane.Model { return m.view }

// Visiting reports whether a file is in view in place of the diff.
func (m *Model) Visiting() bool { return m.view != m.diff }

// Away reports whether a jump led to the code in view, so that Esc goes back.
func (m *Model) Away() bool { return m.Visiting() || m.jumped }

// ShowDiff puts the diff in view, and leaves the focus and the history as they are.
func (m *Model) ShowDiff() { m.view = m.diff }

// Focus returns the pane that has the focus.
func (m *Model) Focus() chrome.Pane { return m.focus }

// SetFocus gives the focus to a pane.
func (m *Model) SetFocus(pane chrome.Pane) { m.focus = pane }

// CycleFocus moves the focus to the next or the previous pane.
func (m *Model) CycleFocus(delta int) {
	m.focus = (m.focus + chrome.Panes + chrome.Pane(delta)) % chrome.Panes
	m.hidePreview = false
}

func (m *Model) here() location { return location{m.view, m.view.Bookmark(), m.focus, m.jumped} }

// Remember adds the current location to the history.
func (m *Model) Remember() { m.behind, m.ahead = append(m.behind, m.here()), nil }

// ToDiff shows the diff and gives it the focus.
func (m *Model) ToDiff() {
	if m.view != m.diff {
		m.Remember()
	}
	m.view, m.focus, m.jumped = m.diff, chrome.Code, false
	m.screen.Send(intent.Arrange{})
}

// Back returns to the previous location, or to the diff if there is none.
func (m *Model) Back() {
	if !m.step(&m.behind, &m.ahead) {
		m.view = m.diff
	}
}

// Forward undoes [Model.Back].
func (m *Model) Forward() { m.step(&m.ahead, &m.behind) }

func (m *Model) step(from, to *[]location) bool {
	if len(*from) == 0 {
		return false
	}
	s := (*from)[len(*from)-1]
	*from, *to = (*from)[:len(*from)-1], append(*to, m.here())
	m.view, m.focus, m.preview, m.hidePreview = s.view, s.focus, nil, true
	m.jumped = s.jumped
	m.screen.Send(intent.Arrange{})
	s.view.Return(s.mark)
	return true
}

// StepDiff moves in the diff by hunks or files, and says so when there are no more.
func (m *Model) StepDiff(step func(int) bool, delta int, noun string) {
	if m.focus != chrome.Impact || m.view != m.diff {
		m.ToDiff()
	}
	m.hidePreview, m.jumped = true, false
	if step(delta) {
		return
	}
	if delta < 0 {
		m.screen.Say("This is the first " + noun + ".")
	} else {
		m.screen.Say(fmt.Sprintf("This is the last %s. %s gives an overview.", noun, m.screen.Key("overview")))
	}
}

// JumpToFile goes to a changed file, even if the filter hides it.
func (m *Model) JumpToFile(path string) {
	m.Remember()
	m.view, m.focus = m.diff, chrome.Code
	if !m.diff.ToFile(path) {
		m.change.FilterFiles("")
		m.diff.ToFile(path)
	}
}

// JumpToLine goes to the hunk nearest to a line of a changed file.
func (m *Model) JumpToLine(place impact.Place) {
	file := shown.ChangedFile(m.change.Session().Change, place.File, place.Side)
	if file == nil {
		return
	}
	m.change.WhenRead(m.change.File(file.Path), jobs.Looking, func() {
		m.JumpToFile(file.Path)
		m.diff.ToLine(file.Path, place.Side, place.Line)
	})
}

// GoToLine goes to a line of the file in view, or to its last if it has fewer.
func (m *Model) GoToLine(line int) {
	spot := m.view.Spot()
	if spot.File == nil || spot.Hunk < 0 {
		m.screen.Say("There are no lines here to go to.")
		return
	}
	if len(spot.File.Doc.Lines.New) > 0 {
		spot.Side = change.New
	}
	m.Remember()
	m.focus, m.jumped = chrome.Code, true
	m.view.ShowLine(spot.File.Path, spot.Side, min(max(line, 1), len(*spot.File.Doc.Lines.On(spot.Side))), "")
}

// CycleWrap switches which long lines wrap, in the diff and in the file in view.
func (m *Model) CycleWrap() {
	wrap := m.view.Wrap().Next()
	m.diff.SetWrap(wrap)
	m.view.SetWrap(wrap)
	m.screen.Say(map[diffpane.Wrap]string{
		diffpane.WrapChanged: "Changed lines wrap.", diffpane.WrapAll: "All long lines wrap.", diffpane.WrapNone: "Long lines scroll sideways.",
	}[wrap])
}
