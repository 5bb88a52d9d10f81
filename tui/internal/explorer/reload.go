package explorer

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"time"

	"ripple/internal/app"
	"ripple/internal/data/change"
	"ripple/tui/internal/document"
	"ripple/tui/internal/highlight"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/watch"
)

// watch reloads the change whenever the working tree, the index or HEAD changes.
func (m *Model) watch() {
	session := m.change.session
	if !m.options.Watch || !session.Change.Live && !session.Target.Staged {
		m.jobs.Cancel(jobWatch)
		return
	}
	m.jobs.Stream(jobWatch, func(ctx context.Context, post jobs.Post) {
		watch.Run(ctx, foldersOf(session), session.Repo.GitDir(), func() { post(m.reload) })
	})
}

// foldersOf lists the folders to watch, those with changed files first.
func foldersOf(session *app.Session) []string {
	var folders []string
	seen := map[string]bool{}
	add := func(folder string) {
		if folder = filepath.Join(session.Repo.Root(), filepath.FromSlash(folder)); !seen[folder] {
			seen[folder], folders = true, append(folders, folder)
		}
	}
	for _, f := range session.Change.Files {
		add(path.Dir(f.Path))
	}
	for _, folder := range session.Change.Folders {
		add(folder)
	}
	return folders
}

// reload loads the change again and keeps the user's place. One reload runs at a time, and then rests
// for as long as it took, so that a stream of writes leaves the screen most of the machine.
func (m *Model) reload() {
	c := &m.change
	if c.stale = m.jobs.Running(jobReload) || c.commit > 0; c.stale {
		return
	}
	session, marks := c.session, m.remarks.review
	visible := map[string]bool{}
	for _, f := range m.diff.Visible() {
		visible[f.Path] = true
	}
	m.jobs.Stream(jobReload, func(ctx context.Context, post jobs.Post) {
		start := time.Now()
		fresh, err := session.Reload(ctx)
		if err != nil {
			post(func() { m.failed(err) })
		} else if !same(session.Change, fresh.Change) {
			p := prepare(fresh, marks)
			p.readAhead(ctx, visible)
			post(func() { m.reloaded(p) })
		}
		time.Sleep(max(time.Since(start), 100*time.Millisecond))
		post(func() {
			if m.jobs.Cancel(jobReload); c.stale {
				m.reload()
			}
		})
	})
}

func same(a, b *change.Change) bool {
	return a.Provisional == b.Provisional && a.Title == b.Title && a.Key == b.Key && a.BaseCommit == b.BaseCommit && a.HeadCommit == b.HeadCommit &&
		slices.EqualFunc(a.Files, b.Files, sameFile)
}

func sameFile(a, b *change.File) bool { return a.Path == b.Path && a.Old == b.Old && a.New == b.New }

// readAhead reads and colours the files on screen, so that they do not flicker when they are replaced.
func (p prepared) readAhead(ctx context.Context, visible map[string]bool) {
	ctx, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
	defer cancel()
	for _, f := range p.files {
		if !visible[f.Path] {
			continue
		}
		if !f.Loaded() {
			read(f.File, p.review).into(f)
		}
		for _, side := range [...]change.Side{change.New, change.Old} {
			if f.Doc != nil {
				highlight.File(ctx, f.PathOn(side), *f.Doc.Lines.On(side), func(tokens [][]highlight.Token) { *f.Tokens.On(side) = tokens })
			}
		}
		f.Coloured = ctx.Err() == nil
	}
}

func (m *Model) reloaded(p prepared) {
	wasEmpty := len(m.change.files) == 0
	for _, f := range p.files {
		if before := m.change.byPath[f.Path]; before != nil {
			carryOver(f, before, p.session.Change.Key == m.change.session.Change.Key)
		}
	}

	m.change.commits = nil
	m.adopt(p)
	if wasEmpty {
		m.diff.ToStart()
	}
}

// carryOver keeps what is known of a file until the jobs have caught up, and for good what cannot have changed.
func carryOver(f, before *document.File, sameReview bool) {
	f.Risk, f.Findings, f.Outline = before.Risk, before.Findings, before.Outline
	if sameFile(f.File, before.File) && sameReview && before.Doc != nil && !f.Loaded() {
		f.Doc, f.Viewed, f.Moves = before.Doc, before.Viewed, before.Moves
	}
}

// resume picks up after the terminal was lent to the shell or the editor.
func (m *Model) resume(err error) {
	m.takeMouse() // Bubble Tea does not turn it back on
	m.failed(err)
	if m.change.session.Change.Live {
		m.reload()
	}
}
