// Package impactpane shows what the hunk under the cursor touches: its changed symbols, their callers as
// a tree, and the checks, callees, hierarchy, tests, entry points and siblings that bear on it.
//
// Invariant: unknown never looks like none. The pane says that a symbol has no callers only after a
// complete search, and whatever it cuts to fit, it counts.
package impactpane

import (
	"path"
	"slices"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/ui"
)

// Subject is what the pane shows for one hunk. It fills in as a job goes on.
type Subject struct {
	// Key tells one hunk from another, and stays the same over a reload.
	Key string
	// File is the hunk's file.
	File string
	// Note stands in for the hunk's symbols while there are none to show.
	Note string
	// Elsewhere is the heading of Trees when they are not the hunk's own.
	Elsewhere string
	// Unchanged is true for code outside the change, to which a jump has led.
	Unchanged bool
	// Pending is true until the hunk's symbols are known.
	Pending  bool
	Trees    []*Tree
	Checks   []impact.Check
	Siblings []impact.Sibling
}

// Model is the pane.
type Model struct {
	subject Subject
	// current is the tree of the symbol around the diff's cursor.
	current int
	// opened holds the user's choices, and fetched the callers asked for beyond the first depth, by row key.
	opened      map[string]bool
	fetched     map[string][]*node
	requests    map[int]request
	lastRequest int
	// userMoved is true once the user has moved the cursor, which then stays on its row as others arrive.
	userMoved bool
	// left holds how the user left earlier subjects, by key, so that going back finds the tree as it was.
	left map[string]explored

	rows          []row
	scroll        ui.Scroll
	width, height int
	content       chrome.Content
}

// New returns an empty pane.
func New() *Model {
	return &Model{opened: map[string]bool{}, fetched: map[string][]*node{}, requests: map[int]request{}, left: map[string]explored{}}
}

// explored is what the user has done in one subject's tree.
type explored struct {
	opened  map[string]bool
	fetched map[string][]*node
	rows    []row
	scroll  ui.Scroll
	current int
}

// Forget drops what the user has opened, because another change is shown.
func (m *Model) Forget() {
	clear(m.left)
	m.subject.Key, m.userMoved = "", false
}

// switchTo puts aside what the user has done in this subject, and takes up what they did in another.
func (m *Model) switchTo(key string) {
	if m.userMoved {
		m.left[m.subject.Key] = explored{m.opened, m.fetched, m.rows, m.scroll, m.current}
	}
	before, known := m.left[key]
	if delete(m.left, key); !known {
		before = explored{opened: map[string]bool{}, fetched: map[string][]*node{}}
	}
	m.opened, m.fetched, m.rows, m.scroll, m.current, m.userMoved = before.opened, before.fetched, before.rows, before.scroll, before.current, known
}

// Show sets the subject.
func (m *Model) Show(subject Subject) {
	if subject.Key != m.subject.Key {
		m.switchTo(subject.Key)
	}
	m.subject, m.current = subject, max(min(m.current, len(subject.Trees)-1), 0)
	m.rebuild()
}

// Follow brings the innermost changed symbol around a line into view.
func (m *Model) Follow(side change.Side, line int) {
	if m.subject.Elsewhere != "" {
		return
	}
	current, least := m.current, ui.Far
	for i, tree := range m.subject.Trees {
		s := &tree.changed.Symbol
		if side == change.Old && tree.changed.Side != change.Old {
			s = &tree.changed.Before
		} else if side != tree.changed.Side {
			continue
		}
		if s.Start <= line && line <= s.End && s.End-s.Start < least {
			current, least = i, s.End-s.Start
		}
	}
	if current != m.current {
		m.current, m.userMoved = current, false
		m.rebuild()
	}
}

// Untraced returns the index of an open symbol whose callers have yet to be found, or -1.
func (m *Model) Untraced() int {
	for _, r := range m.rows {
		if r.tree >= 0 && r.open && r.depth == 0 && !m.subject.Trees[r.tree].Traced() {
			return r.tree
		}
	}
	return -1
}

// Resize sets the pane's size.
func (m *Model) Resize(width, height int) {
	if width != m.width || height != m.height {
		m.width, m.height = width, height
		m.rebuild()
	}
}

func (m *Model) rebuild() {
	var key string
	if len(m.rows) > 0 {
		key = m.rows[m.scroll.Cursor].key
	}
	m.rows = m.fit()
	m.measure()
	if at := slices.IndexFunc(m.rows, func(r row) bool { return r.key == key }); m.userMoved && at >= 0 {
		m.scroll.Cursor = at
	} else {
		m.toCurrent()
	}
}

// toCurrent puts the cursor on the current symbol's first caller, with the symbol above it in view.
func (m *Model) toCurrent() {
	m.scroll = ui.Scroll{}
	head := slices.IndexFunc(m.rows, func(r row) bool { return r.tree == m.current && r.node.label != nil })
	if head < 0 {
		return
	}
	m.scroll.Cursor = head
	end := head
	for end < len(m.rows) && m.rows[end].tree == m.current {
		end++
	}
	if first := slices.IndexFunc(m.rows[head:end], func(r row) bool { return r.node.caller != nil }); first >= 0 {
		m.scroll.Cursor += first
	}
	if m.current > 0 && end >= m.height {
		m.scroll.Top = head
	}
}

// Selected returns the code that the row under the cursor stands for, or nil.
func (m *Model) Selected() *intent.Show {
	if len(m.rows) == 0 {
		return nil
	}
	return m.rows[m.scroll.Cursor].node.show
}

// Move steps the cursor, over the rows that are only text.
func (m *Model) Move(delta int) {
	from := m.scroll.Cursor
	m.userMoved = true
	m.scroll.Move(delta, len(m.rows))
	step := delta / max(delta, -delta, 1)
	for at := m.scroll.Cursor; step != 0 && at >= 0 && at < len(m.rows) && max(at-from, from-at) < m.height-2; at += step {
		if m.rows[at].node.label != nil {
			m.scroll.Cursor = at
			return
		}
	}
}

// Page steps the cursor by many rows.
func (m *Model) Page(rows int) { m.Move(rows) }

// Scroll follows the mouse's wheel.
func (m *Model) Scroll(rows int) { m.Move(rows / max(rows, -rows, 1)) }

// Click puts the cursor on a row of the pane. It reports whether that should open the row too.
func (m *Model) Click(_, y int) bool {
	i := m.scroll.Top + y - 1
	if y < 1 || i >= len(m.rows) {
		return false
	}
	again := m.scroll.Cursor == i && m.userMoved
	m.scroll.Cursor, m.userMoved = i, true
	return again || m.rows[i].node.show == nil
}

// Open shows the code under the cursor, or opens or closes the group there.
func (m *Model) Open() intent.Intent {
	if show := m.Selected(); show != nil {
		m.userMoved = true
		return *show
	}
	if len(m.rows) > 0 && m.rows[m.scroll.Cursor].open {
		return m.Sideways(-1)
	}
	return m.Sideways(1)
}

// Sideways expands the row under the cursor to the right, and closes it or goes up from it to the left.
// Expanding a caller asks for its callers, so the tree goes to any depth.
func (m *Model) Sideways(delta int) intent.Intent {
	if len(m.rows) == 0 {
		return nil
	}
	m.userMoved = true
	r := m.rows[m.scroll.Cursor]
	if delta < 0 && !r.open {
		for r.depth > 0 && m.scroll.Cursor > 0 && m.rows[m.scroll.Cursor].depth >= r.depth {
			m.scroll.Cursor--
		}
		return nil
	}
	m.opened[r.key] = delta > 0
	defer m.rebuild()
	if _, asked := m.fetched[r.key]; delta < 0 || asked || r.node.caller == nil || len(r.node.children) > 0 {
		return nil
	}
	return m.ask(r)
}

// request is a row that waits for its callers.
type request struct {
	row row
	// fetched is the map of the subject that was shown then. A later subject has a map of its own.
	fetched map[string][]*node
}

func (m *Model) ask(r row) intent.Intent {
	m.fetched[r.key] = []*node{}
	r.node.caller.note = "looking…"
	m.lastRequest++
	m.requests[m.lastRequest] = request{r, m.fetched}
	return intent.Callers{ID: m.lastRequest, Of: r.node.caller.Symbol, Side: r.node.caller.side}
}

// SetCallers takes the answer to an [intent.Callers].
func (m *Model) SetCallers(id int, callers []impact.Caller, unread []impact.Unread, partial bool, err error) {
	asked := m.requests[id]
	delete(m.requests, id)
	caller := asked.row.node.caller
	asked.fetched[asked.row.key], caller.note = append(callerNodes(callers), unreadNodes(unread, caller.Name)...), ""
	switch {
	case err != nil:
		caller.note = "callers unknown: " + err.Error()
	case partial:
		caller.note = "partial"
	case len(callers) == 0 && len(unread) == 0:
		caller.note = "no callers found"
	}
	m.rebuild()
}

// View returns the rows on screen.
func (m *Model) View(focused bool) []ui.Line {
	var legend ui.Line
	if len(m.subject.Trees) > 0 && m.width >= 34 {
		legend = ui.Line{ui.Accent.Text("○"), ui.Faint.Text(" left alone  "), ui.Good.Text("●"), ui.Faint.Text(" updated")}
	}
	lines := []ui.Line{ui.PaneTitle("Impact", legend, m.width, focused)}
	first, end := m.scroll.Window(len(m.rows), m.height-1)
	for i := first; i < end; i++ {
		line := m.rows[i].draw(m.width, path.Dir(m.subject.File))
		if i == m.scroll.Cursor && focused {
			line = ui.Selected(line, m.width, true)
		}
		lines = append(lines, line)
	}
	if below := len(m.rows) - end; below > 0 {
		lines[0] = ui.PaneTitle("Impact", legend.Then(ui.Faint.Textf("  ↓%d", below)), m.width, focused)
	}
	return lines
}
