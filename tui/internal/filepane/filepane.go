// Package filepane lists the changed files, as a tree or in a given order.
//
// Invariant: a row holds a file, not its figures, so counts, risk and marks fill in with no rebuilding.
package filepane

import (
	"path"
	"slices"
	"strings"

	"ripple/themes"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/document"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/ui"
)

// Model is the pane.
type Model struct {
	files []*document.File
	// order names the order of a flat list. It is "" for the tree.
	order  string
	filter string
	closed map[string]bool
	// left is true while the code in view is none of these files.
	left bool

	rows          []row
	content       chrome.Content
	rowOf         map[string]int
	scroll        ui.Scroll
	width, height int
}

// row is a file, or a folder with the files under it.
type row struct {
	label, path string
	depth       int
	file        *document.File
	under       []*document.File
}

// New returns an empty pane.
func New() *Model { return &Model{closed: map[string]bool{}} }

// SetFiles replaces the files. With no order, they are sorted by path and shown as a tree.
func (m *Model) SetFiles(files []*document.File, order, filter string) {
	m.files, m.order, m.filter = files, order, filter
	if m.rebuild(); filter == "" {
		m.content = m.measure()
	}
}

func (m *Model) rebuild() {
	m.rows, m.rowOf = make([]row, 0, len(m.files)), make(map[string]int, len(m.files))
	if m.order == "" {
		m.addFolder(m.files, "", 0)
	} else {
		for _, file := range m.files {
			m.add(row{label: file.Path, path: file.Path, file: file})
		}
	}
	m.scroll.Move(0, len(m.rows))
}

func (m *Model) add(r row) {
	m.rowOf[r.path] = len(m.rows)
	m.rows = append(m.rows, r)
}

// addFolder adds the files under a folder. A chain of folders that hold nothing else takes one row.
func (m *Model) addFolder(files []*document.File, folder string, depth int) {
	for len(files) > 0 {
		name, _, nested := strings.Cut(files[0].Path[len(folder):], "/")
		if !nested {
			m.add(row{label: name, path: files[0].Path, depth: depth, file: files[0]})
			files = files[1:]
			continue
		}
		prefix, n := folder+name+"/", 1
		for n < len(files) && strings.HasPrefix(files[n].Path, prefix) {
			n++
		}
		shared := path.Dir(files[0].Path) + "/"
		for !strings.HasPrefix(files[n-1].Path, shared) {
			shared = path.Dir(shared[:len(shared)-1]) + "/"
		}
		m.add(row{label: shared[len(folder):], path: shared, depth: depth, under: files[:n]})
		if !m.closed[shared] {
			m.addFolder(files[:n], shared, depth+1)
		}
		files = files[n:]
	}
}

// Resize sets the pane's size.
func (m *Model) Resize(width, height int) { m.width, m.height = width, height }

// Content returns the room that the pane could fill when it last got all the files, so that a filter moves no pane.
func (m *Model) Content() chrome.Content { return m.content }

func (m *Model) measure() chrome.Content {
	const indent, marks, figures = 2, 4, 16
	width := 0
	for _, r := range m.rows {
		if r.file != nil {
			width = max(width, r.depth*indent+len(r.label))
		}
	}
	return chrome.Content{Width: width + marks + figures, Height: len(m.rows) + 1}
}

// Follow puts the cursor on a file, or on the closed folder that holds it.
func (m *Model) Follow(file string) {
	m.left = false
	for at := file; at != "./" && at != "//"; at = path.Dir(strings.TrimSuffix(at, "/")) + "/" {
		if i, ok := m.rowOf[at]; ok {
			m.scroll.Cursor = i
			return
		}
	}
}

// Leave hides the cursor until the next [Model.Follow], except while the pane has the focus.
func (m *Model) Leave() { m.left = true }

// Selected returns the file under the cursor, or the files of the folder there.
func (m *Model) Selected() []*document.File {
	if len(m.rows) == 0 {
		return nil
	}
	if r := m.rows[m.scroll.Cursor]; r.file != nil {
		return []*document.File{r.file}
	}
	return m.rows[m.scroll.Cursor].under
}

// Move steps the cursor.
func (m *Model) Move(delta int) { m.scroll.Move(delta, len(m.rows)) }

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
	again := m.scroll.Cursor == i
	m.scroll.Cursor = i
	return again || m.rows[i].file == nil
}

// Open goes to the file under the cursor, or opens or closes the folder there.
func (m *Model) Open() intent.Intent {
	if len(m.rows) == 0 {
		return nil
	}
	r := m.rows[m.scroll.Cursor]
	if r.file != nil {
		return intent.Reveal{File: r.path}
	}
	m.closed[r.path] = !m.closed[r.path]
	m.rebuild()
	return nil
}

// Sideways opens a folder to the right, and closes it or goes up to it to the left.
func (m *Model) Sideways(delta int) intent.Intent {
	if len(m.rows) == 0 {
		return nil
	}
	r := m.rows[m.scroll.Cursor]
	if r.file == nil && m.closed[r.path] == (delta > 0) {
		return m.Open()
	}
	for delta < 0 && r.depth > 0 && m.rows[m.scroll.Cursor].depth >= r.depth {
		m.scroll.Cursor--
	}
	return nil
}

// View returns the rows on screen.
func (m *Model) View(focused bool) []ui.Line {
	detail := ui.Line{ui.Faint.Text(m.order)}
	if len(m.rows) >= max(m.height, 1) && m.order == "" {
		detail = ui.Line{ui.Faint.Textf("%d of %d", slices.Index(m.files, m.Selected()[0])+1, len(m.files))}
	}
	if m.filter != "" {
		detail = ui.Line{ui.Warning.Text("/" + m.filter)}
	}
	rows := []ui.Line{ui.PaneTitle("Files", detail, m.width, focused)}
	if len(m.rows) == 0 && m.filter != "" {
		return append(rows, ui.Indent(ui.Paragraphs(ui.Muted, "No path matches. Esc clears the filter.", m.width-2), ui.Space(1), ui.Space(1))...)
	}
	if !focused { // the files to come stay in sight
		m.scroll.Top = max(m.scroll.Top, m.scroll.Cursor-(m.height-1)*2/3)
	}
	first, end := m.scroll.Window(len(m.rows), m.height-1)
	columns := m.columnsOf(m.rows[first:end])
	for i := first; i < end; i++ {
		line := m.draw(m.rows[i], columns)
		if i == m.scroll.Cursor && (focused || !m.left) {
			line = ui.Selected(line, m.width, focused)
		}
		rows = append(rows, line)
	}
	return rows
}

func (m *Model) draw(r row, columns columns) ui.Line {
	indent := ui.Space(m.indentOf(r))
	if r.file == nil {
		mark, count := "▾ ", ui.Line(nil)
		if m.closed[r.path] {
			mark, count = "▸ ", ui.Line{ui.Faint.Textf(" %d ", len(r.under))}
		}
		label := ui.Line{ui.Muted.Text(r.label)}.ClipPath(m.width - indent.Width() - count.Width() - 3)
		return ui.Spread(slices.Concat(ui.Line{indent, ui.Faint.Text(mark)}, label), count, m.width)
	}
	status, style := ui.Status(r.file.Status), ui.Plain
	if r.file.AllViewed() {
		status, style = ui.Good.Text("✓"), ui.Faint
	} else if r.file.Doc != nil && r.file.Doc.Diff.Folded != "" {
		style = ui.Style{Fg: themes.Muted, Italic: true}
	}
	var pending ui.Line
	if columns.tracking {
		mark, _ := ui.Tracking(r.file.Uncommitted)
		pending = ui.Line{mark}.Fit(1)
	}
	name, room := ui.Line{style.Text(r.label)}, m.width-indent.Width()-pending.Width()-3
	list := figures(r.file)
	if !columns.lineCounts {
		list[2], list[3] = nil, nil
	}
	var marks ui.Line
	for i, figure := range list {
		if len(marks)+len(figure) > 0 { // a name may run into the empty columns after it
			marks = append(append(marks, ui.Space(columns.widths[i]-figure.Width())), figure...)
		}
	}
	room -= marks.Width()
	if m.order == "" {
		name = name.ClipMiddle(room)
	}
	name = name.ClipPath(room)
	return ui.Spread(slices.Concat(ui.Line{indent, status}, pending, ui.Line{ui.Space(1)}, name), marks.Then(ui.Space(1)), m.width)
}

const figureCount = 4

// figures returns a file's findings, its risk, and its added and deleted lines.
func figures(f *document.File) (list [figureCount]ui.Line) {
	if f.Findings > 0 {
		list[0] = ui.Line{ui.Warning.Textf(" ●%d", f.Findings)}
	}
	if f.Risk > 0 {
		list[1] = ui.Line{ui.Risk(f.Risk).Textf(" ▲%d", f.Risk)}
	}
	if f.Doc != nil {
		list[2], list[3] = ui.Stat(f.Doc.Diff.Added, 0), ui.Stat(0, f.Doc.Diff.Deleted)
	}
	return list
}

func (m *Model) indentOf(r row) int { return 1 + min(r.depth*min(m.width/15, 2), m.width/5) }

// columns is what the rows on screen have room for, and need.
type columns struct {
	widths               [figureCount]int
	tracking, lineCounts bool
}

// columnsOf lines the figures up. The line counts give way to the names, unless those are very long.
func (m *Model) columnsOf(rows []row) columns {
	const enough, marks = 28, 3
	var c columns
	names := 0
	for _, r := range rows {
		if r.file == nil {
			continue
		}
		names, c.tracking = max(names, min(m.indentOf(r)+len(r.label), enough)), c.tracking || r.file.Uncommitted != 0
		for i, figure := range figures(r.file) {
			c.widths[i] = max(c.widths[i], figure.Width())
		}
	}
	c.lineCounts = names+marks+c.widths[0]+c.widths[1]+c.widths[2]+c.widths[3] <= m.width
	if !c.lineCounts {
		c.widths[2], c.widths[3] = 0, 0
	}
	return c
}
