package shown

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"time"

	"ripple/internal/app"
	"ripple/internal/data/change"
	"ripple/tui/internal/document"
	"ripple/tui/internal/highlight"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/watch"
)

// watchFiles reloads the change whenever the working tree, the index or HEAD changes.
func (m *Model) watchFiles() {
	session := m.session
	canChange := session.Change.Live || session.Target.Staged
	if !m.options.Watch || !canChange {
		m.jobs.Cancel(jobs.Watching)
		return
	}
	m.jobs.Stream(jobs.Watching, func(ctx context.Context, post jobs.Post) {
		watch.Run(ctx, foldersOf(session), session.Repo.GitDir(), func() { post(m.Reload) })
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

// Reload loads the change again and keeps the cursor in place. One reload runs at a time, and then sleeps
// for as long as it took, so that a stream of writes, such as a build, cannot starve the screen.
func (m *Model) Reload() {
	if m.stale = m.jobs.Running(jobs.Reloading) || m.commit > 0 && !m.session.Change.Live; m.stale {
		return
	}
	session, store := m.session, m.review
	visible := map[string]bool{}
	for _, f := range m.diff.Visible() {
		visible[f.Path] = true
	}
	m.jobs.Stream(jobs.Reloading, func(ctx context.Context, post jobs.Post) {
		start := time.Now()
		fresh, err := session.Reload(ctx)
		if err != nil {
			post(func() { m.screen.Failed(err) })
		} else if !same(session.Change, fresh.Change) || !sameTracking(session.Change, fresh.Change) {
			p := prepare(fresh, store)
			p.readAhead(ctx, visible)
			post(func() { m.showReloaded(p) })
		}
		time.Sleep(max(time.Since(start), 100*time.Millisecond))
		post(func() {
			if m.jobs.Cancel(jobs.Reloading); m.stale {
				m.Reload()
			}
		})
	})
}

func same(a, b *change.Change) bool {
	return a.Provisional == b.Provisional && a.Title == b.Title && a.Key == b.Key && a.BaseCommit == b.BaseCommit && a.HeadCommit == b.HeadCommit &&
		slices.Equal(a.Notes, b.Notes) && slices.EqualFunc(a.AllFiles(), b.AllFiles(), sameFile)
}

// sameTracking is false after a `git add` of a new file, which alters no text.
func sameTracking(a, b *change.Change) bool {
	if a.Uncommitted == nil || b.Uncommitted == nil {
		return true
	}
	before, _ := a.Uncommitted() // the job that marks the files reports any error
	after, _ := b.Uncommitted()
	return maps.Equal(before, after)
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

func (m *Model) showReloaded(p prepared) {
	wasEmpty := len(m.files) == 0
	for _, f := range p.files {
		if before := m.byPath[f.Path]; before != nil {
			carryOver(f, before, p.session.Change.Key == m.session.Change.Key)
		}
	}

	if m.commit == 0 {
		m.commits = nil
	}
	m.replace(p)
	m.screen.Send(intent.Loaded{Reload: true})
	if wasEmpty {
		m.diff.ToStart()
	}
}

// carryOver copies what is known of a file from before a reload: some of it until the jobs have caught up,
// and its content for good if the file did not change.
func carryOver(f, before *document.File, sameReview bool) {
	f.Risk, f.Findings, f.Outline, f.Uncommitted = before.Risk, before.Findings, before.Outline, before.Uncommitted
	if sameFile(f.File, before.File) && sameReview && before.Doc != nil && !f.Loaded() {
		f.Doc, f.Viewed, f.Moves = before.Doc, before.Viewed, before.Moves
	}
}
