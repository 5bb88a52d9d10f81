package trail

import (
	"fmt"

	"ripple/tui/internal/diffpane"
	"ripple/tui/internal/document"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
)

// InChange reports whether the cursor on screen stands in the change: anywhere in the diff, or on a line of a
// visited file that a hunk holds. Only then does the diff's cursor say what a key should act on.
func (m *Model) InChange() bool {
	if !m.Visiting() {
		return true
	}
	file, hunk := m.visitedHunk()
	spot := m.diff.Spot()
	return hunk >= 0 && spot.File == file && spot.Hunk == hunk
}

// Spot returns the one cursor. Outside the change its file is the visited one, and it has no hunk.
func (m *Model) Spot() diffpane.Spot {
	if m.InChange() {
		return m.diff.Spot()
	}
	spot := m.view.Spot()
	spot.Hunk = -1
	return spot
}

// visitedHunk returns the changed file and the hunk under the cursor of a visited file. The hunk is -1 if there is none.
func (m *Model) visitedHunk() (*document.File, int) {
	at := m.view.Spot().Place()
	file := m.changedFile(at)
	if file == nil || file.Doc == nil {
		return nil, -1
	}
	return file, file.Doc.HunkAt(at.Side, at.Line)
}

// Follow keeps a visited file's text up to date, and takes the diff's cursor along when the file's enters a hunk.
func (m *Model) Follow() {
	if !m.Visiting() {
		return
	}
	view, at := m.view, m.view.Spot().Place()
	if !m.current[view] {
		m.current[view] = true
		m.withSource(fmt.Sprintf("%s %p", jobs.Rereading, view), at, func(source *document.File) {
			view.SetSource(source)
			m.screen.Send(intent.PlaceCards{})
		})
	}
	file, hunk := m.visitedHunk()
	if behind := !m.InChange() || m.diff.Spot().Line != at.Line; hunk >= 0 && behind {
		m.diff.ToLine(file.Path, at.Side, at.Line)
	}
}
