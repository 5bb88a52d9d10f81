package trail

import (
	"context"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/diffpane"
	"ripple/tui/internal/document"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/shown"
)

// Visit goes to some code, in a view of its own.
func (m *Model) Visit(show intent.Show) {
	m.withSource(jobs.Looking, show, func(view *diffpane.Model) {
		m.Remember()
		m.view, m.focus, m.preview = view, chrome.Code, nil
		m.screen.ShowPage(nil)
		m.screen.Send(intent.PlaceCards{})
	})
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
		m.withSource(jobs.Previewing, *selected, func(view *diffpane.Model) { m.preview = view })
	}
}

// withSource calls use with a view of a place, as soon as its file has been read.
func (m *Model) withSource(job string, show intent.Show, use func(*diffpane.Model)) {
	const kept = 32
	if show.Side == "" {
		show.Side = change.New
	}
	key, c := impact.Place{File: show.File, Side: show.Side}, m.change.Session().Change
	done := func(f *document.File, err error) {
		if m.screen.Failed(err) {
			return
		}
		if m.sources == nil || len(m.sources) >= kept {
			m.sources = map[impact.Place]*document.File{}
		}
		m.sources[key] = f
		m.change.Highlight(f, "source ")
		view := diffpane.NewSingle(f, show.Place, show.Name, show.Note, m.screen.Key)
		view.CardHints = m.diff.CardHints
		use(view)
	}
	if f := m.sources[key]; f != nil {
		m.jobs.Cancel(job)
		done(f, nil)
		return
	}
	jobs.Run(m.jobs, job, func(context.Context) (*document.File, error) { return readSource(c, key) }, done)
}

func readSource(c *change.Change, at impact.Place) (*document.File, error) {
	text, diff, err := shown.TextOf(c, at.File, at.Side)
	if err != nil {
		return nil, err
	}
	return &document.File{File: &change.File{Path: at.File}, Doc: document.Whole(text, at.Side, diff)}, nil
}
