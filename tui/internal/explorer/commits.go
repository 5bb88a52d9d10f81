package explorer

import (
	"context"
	"fmt"

	"ripple/internal/app"
	"ripple/internal/data/change"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/ui"
)

// listCommits learns the commits of the whole change, for the header. What needs them reports any fault.
func (m *Model) listCommits() {
	whole := m.change.whole
	jobs.Run(m.jobs, jobCommits, func(context.Context) ([]change.Commit, error) { return whole.Change.Commits() }, func(commits []change.Commit, err error) {
		if err == nil && whole == m.change.whole && m.change.commit == 0 {
			m.change.commits = commits
		}
	})
}

// withCommits runs then once the commits of the whole change are known.
func (m *Model) withCommits(then func()) {
	if len(m.change.commits) > 0 {
		then()
		return
	}
	list := m.change.whole.Change.Commits
	jobs.Run(m.jobs, jobOpen, func(context.Context) ([]change.Commit, error) { return list() }, func(commits []change.Commit, err error) {
		if m.failed(err) {
			return
		}
		if m.change.commits = commits; len(commits) == 0 {
			m.say(fmt.Sprintf("This change holds no commits. %s compares with another base.", m.keys.Key("base")))
			return
		}
		then()
	})
}

// stepCommit goes through the commits, with the whole change before the first and after the last.
func (m *Model) stepCommit(delta int) {
	m.withCommits(func() {
		stops := len(m.change.commits) + 1
		from := m.change.commit
		if m.jobs.Running(jobOpen) {
			from = m.change.opening
		}
		m.toCommit((from + delta + stops) % stops)
	})
}

// toCommit shows one commit, counted from 1, or the whole change for 0.
func (m *Model) toCommit(n int) {
	whole, commits := m.change.whole, m.change.commits
	m.change.opening = n
	m.load(func(ctx context.Context) (*app.Session, error) {
		if n == 0 {
			return whole.Reload(ctx)
		}
		return whole.OpenCommit(ctx, commits[n-1].ID)
	}, func() { m.change.commit, m.change.commits = n, commits })
}

// load shows the change that a job loads. Before that, it runs note.
func (m *Model) load(session func(context.Context) (*app.Session, error), note func()) {
	marks := m.remarks.review
	jobs.Run(m.jobs, jobOpen, func(ctx context.Context) (prepared, error) {
		s, err := session(ctx)
		if err != nil {
			return prepared{}, err
		}
		return prepare(s, marks), nil
	}, func(p prepared, err error) {
		if !m.failed(err) {
			note()
			m.open(p)
		}
	})
}

func (m *Model) pickCommit() {
	m.withCommits(func() {
		items := []picker.Item{{Text: "The whole change", Choose: func() { m.toCommit(0) }}}
		for i, c := range m.change.commits {
			items = append(items, picker.Item{
				Tag: ui.Line{ui.Warning.Textf("%.7s ", c.ID)}, Text: c.Subject, Also: c.ID,
				Detail: ui.Line{ui.Muted.Text(c.Author)}, Choose: func() { m.toCommit(i + 1) },
			})
		}
		m.dialog = picker.New("Commits", items, m.change.commit)
	})
}

func (m *Model) pickBase() {
	whole := m.change.whole
	choose := func(base string) func() {
		return func() {
			m.load(func(ctx context.Context) (*app.Session, error) { return whole.PickBase(ctx, base) },
				func() { m.change.commit, m.change.commits, m.options.Arguments = 0, nil, "" })
		}
	}
	jobs.Run(m.jobs, jobOpen, whole.Repo.Bases, func(bases []string, err error) {
		if m.failed(err) {
			return
		}
		var items []picker.Item
		for _, base := range bases {
			items = append(items, picker.Item{Text: base, Choose: choose(base)})
		}
		items = append(items, picker.Item{Text: "Its own parent", Detail: ui.Line{ui.Muted.Text("forget the choice")}, Choose: choose("")})
		list := picker.New("Compare this branch with", items, 0)
		list.Typed = func(revision string) picker.Item {
			return picker.Item{Text: revision, Detail: ui.Line{ui.Muted.Text("as a revision")}, Choose: choose(revision)}
		}
		m.dialog = list
	})
}
