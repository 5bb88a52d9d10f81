package trail

import (
	"cmp"
	"context"

	"ripple/internal/app"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/diffpane"
	"ripple/tui/internal/document"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/shown"
	"ripple/tui/internal/ui"
)

// Visit goes to some code: in the diff if it is part of the change, and otherwise in a view of its own.
func (m *Model) Visit(show intent.Show) {
	show.Side = cmp.Or(show.Side, change.New)
	m.withSource(jobs.Looking, show.Place, func(source *document.File) {
		changed := m.changedFile(show.Place)
		if changed == nil {
			m.visitAlone(source, show)
			return
		}
		m.change.WhenRead(changed, jobs.Looking, func() {
			if isChangedCode(changed, source, show.Place) {
				m.visitInDiff(changed, show)
			} else {
				m.visitAlone(source, show)
			}
		})
	})
}

func (m *Model) visitAlone(source *document.File, show intent.Show) {
	m.Remember()
	m.view, m.focus, m.preview = m.viewOf(source, show), chrome.Code, nil
	m.current[m.view] = true
	m.screen.ShowPage(nil)
	m.screen.Send(intent.PlaceCards{})
}

func (m *Model) visitInDiff(file *document.File, show intent.Show) {
	m.Remember()
	m.view, m.focus, m.preview = m.diff, chrome.Code, nil
	m.screen.ShowPage(nil)
	m.screen.Send(intent.Arrange{})
	if !m.diff.ShowLine(file.Path, show.Side, show.Line, show.Name) {
		m.change.FilterFiles("")
		m.diff.ShowLine(file.Path, show.Side, show.Line, show.Name)
	}
	m.jumped = true
	m.screen.Notify(chrome.Notice{Text: show.Note, Style: ui.Muted, Brief: true})
}

// changedFile returns the changed file that holds a place, or nil.
func (m *Model) changedFile(at impact.Place) *document.File {
	if file := m.change.Session().Change.File(at.File, at.Side); file != nil {
		return m.change.File(file.Path)
	}
	return nil
}

// isChangedCode reports whether a place lies in a hunk of a changed file, or in a function that the file's diff alters.
func isChangedCode(changed, source *document.File, at impact.Place) bool {
	if changed.Doc == nil {
		return false
	}
	if changed.Doc.HunkAt(at.Side, at.Line) >= 0 {
		return true
	}
	around, ok := source.Enclosing(at.Side, at.Line)
	callable := around.Kind == symbol.Function || around.Kind == symbol.Method
	return ok && callable && changed.Doc.Alters(at.Side, around.Start, around.End)
}

// Preview returns the view of the impact pane's selection, or nil.
func (m *Model) Preview() *diffpane.Model { return m.preview }

// AllowPreview shows the preview again after a jump hid it.
func (m *Model) AllowPreview() { m.hidePreview = false }

// FollowSelection previews the code of the impact pane's selection.
func (m *Model) FollowSelection(selected *intent.Show) {
	switch {
	case m.focus != chrome.Impact || m.hidePreview:
		m.jobs.Cancel(jobs.Previewing)
		m.preview, m.previewed = nil, intent.Show{}
	case selected != nil && *selected != m.previewed:
		m.previewed = *selected
		show := *selected
		show.Side = cmp.Or(show.Side, change.New)
		m.withSource(jobs.Previewing, show.Place, func(source *document.File) { m.preview = m.viewOf(source, show) })
	}
}

func (m *Model) viewOf(source *document.File, show intent.Show) *diffpane.Model {
	view := diffpane.NewSingle(source, show.Place, show.Name, show.Note, m.screen.Key)
	view.CardHints = m.diff.CardHints
	view.SetWrap(m.diff.Wrap())
	return view
}

// withSource calls use with the file of a place, as soon as it has been read.
func (m *Model) withSource(job string, at impact.Place, use func(*document.File)) {
	const kept = 32
	key, session := impact.Place{File: at.File, Side: at.Side}, m.change.Session()
	if f := m.sources[key]; f != nil {
		m.jobs.Cancel(job)
		use(f)
		return
	}
	jobs.Run(m.jobs, job, func(context.Context) (*document.File, error) { return readSource(session, key) }, func(f *document.File, err error) {
		if session != m.change.Session() { // reloaded meanwhile, so the text may be old
			m.withSource(job, at, use)
			return
		}
		if m.screen.Failed(err) {
			return
		}
		if m.sources == nil || len(m.sources) >= kept {
			m.sources = map[impact.Place]*document.File{}
		}
		m.sources[key] = f
		m.change.Highlight(f, "source ")
		use(f)
	})
}

func readSource(session *app.Session, at impact.Place) (*document.File, error) {
	text, diff, err := shown.TextOf(session.Change, at.File, at.Side)
	if err != nil {
		return nil, err
	}
	f := &document.File{File: &change.File{Path: at.File}, Doc: document.Whole(text, at.Side, diff), Outlined: true}
	*f.Outline.On(at.Side), _ = session.Analysis().Side(at.Side).Outline(at.File)
	return f, nil
}
