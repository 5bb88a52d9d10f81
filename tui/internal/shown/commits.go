package shown

import (
	"context"
	"fmt"
	"slices"

	"ripple/internal/app"
	"ripple/internal/data/change"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/ui"
)

// listCommits loads the commits of the whole change, for the header. An error is reported when the user asks for commits.
func (m *Model) listCommits() {
	whole := m.whole
	jobs.Run(m.jobs, jobs.ListingCommits, func(context.Context) ([]change.Commit, error) { return whole.Change.Commits() }, func(commits []change.Commit, err error) {
		if err == nil && whole == m.whole && m.commit == 0 {
			m.commits = commits
		}
	})
}

// uncommitted stands for the working tree's own edits, as the step after the last commit.
var uncommitted = change.Commit{Subject: "Uncommitted work"}

// stepsOf lists a change's commits and, if there are some and the working tree goes beyond them, [uncommitted].
func stepsOf(c *change.Change) ([]change.Commit, error) {
	commits, err := c.Commits()
	if len(commits) == 0 || c.Uncommitted == nil {
		return commits, err
	}
	files, err := c.Uncommitted()
	if len(files) > 0 {
		commits = append(slices.Clip(commits), uncommitted)
	}
	return commits, err
}

// markUncommitted marks the files that are not committed as they stand.
func (m *Model) markUncommitted() {
	list, files := m.session.Change.Uncommitted, m.files
	if list == nil {
		return
	}
	jobs.Run(m.jobs, jobs.ListingUncommitted, func(context.Context) (map[string]change.Tracking, error) { return list() }, func(found map[string]change.Tracking, err error) {
		m.screen.Failed(err)
		for _, f := range files {
			f.Uncommitted = found[f.Path]
		}
	})
}

// withCommits runs then once the commits of the whole change are known.
func (m *Model) withCommits(then func()) {
	if len(m.commits) > 0 {
		then()
		return
	}
	whole := m.whole.Change
	jobs.Run(m.jobs, jobs.Loading, func(context.Context) ([]change.Commit, error) { return stepsOf(whole) }, func(commits []change.Commit, err error) {
		if m.screen.Failed(err) {
			return
		}
		if m.commits = commits; len(commits) == 0 {
			m.screen.Say(fmt.Sprintf("This change holds no commits. %s compares with another base.", m.screen.Key("base")))
			return
		}
		then()
	})
}

// StepCommit goes through the commits, with the whole change before the first and after the last.
func (m *Model) StepCommit(delta int) {
	m.withCommits(func() {
		stops := len(m.commits) + 1
		from := m.commit
		if m.jobs.Running(jobs.Loading) {
			from = m.opening
		}
		m.ToCommit((from + delta + stops) % stops)
	})
}

// ToCommit shows one commit, counted from 1, or the whole change for 0.
func (m *Model) ToCommit(n int) {
	whole, commits := m.whole, m.commits
	m.opening = n
	m.load(func(ctx context.Context) (*app.Session, error) {
		if n == 0 {
			return whole.Reload(ctx)
		}
		if commits[n-1] == uncommitted {
			return whole.OpenUncommitted(ctx)
		}
		return whole.OpenCommit(ctx, commits[n-1].ID)
	}, func() { m.commit, m.commits = n, commits })
}

// load shows the change that a job loads. It runs beforeShowing once that has succeeded.
func (m *Model) load(session func(context.Context) (*app.Session, error), beforeShowing func()) {
	store := m.review
	jobs.Run(m.jobs, jobs.Loading, func(ctx context.Context) (prepared, error) {
		s, err := session(ctx)
		if err != nil {
			return prepared{}, err
		}
		return prepare(s, store), nil
	}, func(p prepared, err error) {
		if !m.screen.Failed(err) {
			beforeShowing()
			m.open(p)
		}
	})
}

// PickCommit opens the list of commits.
func (m *Model) PickCommit() {
	m.withCommits(func() {
		items := []picker.Item{{Text: "The whole change", Choose: intent.OpenCommit{}}}
		for i, c := range m.commits {
			items = append(items, picker.Item{
				Tag: ui.Line{ui.Warning.Textf("%-7.7s ", c.ID)}, Text: c.Subject, Also: c.ID,
				Detail: ui.Line{ui.Muted.Text(c.Author)}, Choose: intent.OpenCommit{Number: i + 1},
			})
		}
		m.screen.OpenDialog(picker.New("Commits", items, m.commit))
	})
}

// PickBase opens the list of bases.
func (m *Model) PickBase() {
	jobs.Run(m.jobs, jobs.Loading, m.whole.Repo.Bases, func(bases []string, err error) {
		if m.screen.Failed(err) {
			return
		}
		var items []picker.Item
		for _, base := range bases {
			items = append(items, picker.Item{Text: base, Choose: intent.OpenBase{Revision: base}})
		}
		items = append(items, picker.Item{Text: "Its parent branch", Detail: ui.Line{ui.Muted.Text("detect the base automatically")}, Choose: intent.OpenBase{Revision: ""}})
		list := picker.New("Compare this branch with", items, 0)
		list.Typed = func(revision string) picker.Item {
			return picker.Item{Text: revision, Detail: ui.Line{ui.Muted.Text("as a revision")}, Choose: intent.OpenBase{Revision: revision}}
		}
		m.screen.OpenDialog(list)
	})
}

// ToBase compares the branch with another revision, or for "" with its own parent.
func (m *Model) ToBase(revision string) {
	whole := m.whole
	m.load(func(ctx context.Context) (*app.Session, error) { return whole.PickBase(ctx, revision) },
		func() { m.commit, m.commits, m.options.Arguments = 0, nil, "" })
}
