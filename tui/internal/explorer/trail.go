package explorer

import (
	"context"
	"fmt"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/text"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/diffpane"
	"ripple/tui/internal/document"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
)

// trail is where the user is in the code, and how they came there.
type trail struct {
	// view is the diff, or a file that the user has gone to.
	view          *diffpane.Model
	behind, ahead []stop

	// preview shows previewed, the impact pane's selection. It hides from a return to the pane until a move.
	preview     *diffpane.Model
	previewed   intent.Show
	hidePreview bool

	// sources holds the files that were last opened.
	sources map[impact.Place]*document.File
}

type stop struct {
	view  *diffpane.Model
	mark  diffpane.Bookmark
	focus chrome.Pane
}

func (t *trail) restart(diff *diffpane.Model) { *t = trail{view: diff} }

func (m *Model) here() stop { return stop{m.trail.view, m.trail.view.Bookmark(), m.focus} }

// leave notes the present place, to come back to.
func (m *Model) leave() { m.trail.behind, m.trail.ahead = append(m.trail.behind, m.here()), nil }

// toDiff puts the keys in the diff, wherever the user had gone.
func (m *Model) toDiff() {
	if m.trail.view != m.diff {
		m.leave()
	}
	m.trail.view, m.focus = m.diff, chrome.Code
	m.arrange()
}

func (m *Model) back() {
	if !m.retrace(&m.trail.behind, &m.trail.ahead) {
		m.trail.view = m.diff
	}
}

func (m *Model) forward() { m.retrace(&m.trail.ahead, &m.trail.behind) }

func (m *Model) retrace(from, to *[]stop) bool {
	if len(*from) == 0 {
		return false
	}
	s := (*from)[len(*from)-1]
	*from, *to = (*from)[:len(*from)-1], append(*to, m.here())
	m.trail.view, m.focus, m.trail.preview, m.trail.hidePreview = s.view, s.focus, nil, true
	m.arrange()
	s.view.Return(s.mark)
	return true
}

// visit goes to some code, in a view of its own.
func (m *Model) visit(show intent.Show) {
	m.withSource(jobVisit, show, func(view *diffpane.Model) {
		m.leave()
		m.trail.view, m.focus, m.page, m.trail.preview = view, chrome.Code, nil, nil
		m.hangCards()
	})
}

// followSelection previews the code of the impact pane's selection.
func (m *Model) followSelection() {
	t, selected := &m.trail, m.impact.Selected()
	switch {
	case m.focus != chrome.Impact || t.hidePreview:
		m.jobs.Cancel(jobPreview)
		t.preview, t.previewed = nil, intent.Show{}
	case selected != nil && *selected != t.previewed:
		t.previewed = *selected
		m.withSource(jobPreview, *selected, func(view *diffpane.Model) { t.preview = view })
	}
}

// withSource hands over a view of a place, as soon as its file has been read.
func (m *Model) withSource(job string, show intent.Show, use func(*diffpane.Model)) {
	const kept = 32
	if show.Side == "" {
		show.Side = change.New
	}
	key, c := impact.Place{File: show.File, Side: show.Side}, m.change.session.Change
	done := func(f *document.File, err error) {
		if m.failed(err) {
			return
		}
		if m.trail.sources == nil || len(m.trail.sources) >= kept {
			m.trail.sources = map[impact.Place]*document.File{}
		}
		m.trail.sources[key] = f
		m.enrich(f, "source ")
		view := diffpane.NewSingle(f, show.Place, show.Name, show.Note, m.keys.Key)
		view.CardHints = m.cardHints
		use(view)
	}
	if f := m.trail.sources[key]; f != nil {
		m.jobs.Cancel(job)
		done(f, nil)
		return
	}
	jobs.Run(m.jobs, job, func(context.Context) (*document.File, error) { return readSource(c, key) }, done)
}

func readSource(c *change.Change, at impact.Place) (*document.File, error) {
	text, diff, err := textOf(c, at.File, at.Side)
	if err != nil {
		return nil, err
	}
	return &document.File{File: &change.File{Path: at.File}, Doc: document.Whole(text, at.Side, diff)}, nil
}

// textOf returns one side of any file, with its diff if it has changed.
func textOf(c *change.Change, path string, side change.Side) (string, *change.Diff, error) {
	if file := c.File(path, side); file != nil {
		diff, err := file.Diff()
		if err == nil && len(diff.Hunks) > 0 {
			texts := document.Sides[string]{Old: diff.OldText, New: diff.NewText}
			return *texts.On(side), diff, nil
		}
	}
	content, err := change.ReadFile(c.Snapshot(side), path)
	switch content = text.Decode(content); {
	case err != nil:
		return "", nil, err
	case len(content) > change.MaxSize:
		return "", nil, fmt.Errorf("%s is over %d MB; open it in an editor", path, change.MaxSize>>20)
	case text.IsBinary(content):
		return "", nil, fmt.Errorf("%s is a binary file", path)
	}
	return string(content), nil, nil
}

// stepDiff moves in the diff by hunks or files, and says so when there are no more.
func (m *Model) stepDiff(step func(int) bool, delta int, noun string) {
	if m.focus != chrome.Impact || m.trail.view != m.diff {
		m.toDiff()
	}
	m.trail.hidePreview = true
	if step(delta) {
		return
	}
	if delta < 0 {
		m.say("This is the first " + noun + ".")
	} else {
		m.say(fmt.Sprintf("This is the last %s. %s gives an overview.", noun, m.keys.Key("overview")))
	}
}
