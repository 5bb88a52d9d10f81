package explorer

import (
	"context"

	"ripple/internal/app"
	"ripple/internal/data/change"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/keymap"
	"ripple/tui/internal/pager"
	"ripple/tui/internal/pages"
	"ripple/tui/internal/screen"
)

func (m *Model) showHelp() {
	if m.screen.OnPage(screen.HelpPage) {
		m.screen.ClosePage()
		return
	}
	m.screen.ShowPage(pager.New(screen.HelpPage, "Keys", func(width int) []pager.Row { return pages.Help(keyGroups(m.keys), m.keys.Key, width) }))
}

func keyGroups(keys *keymap.Map[*Model]) []pages.KeyGroup {
	groups := make([]pages.KeyGroup, len(keys.Groups))
	for i, group := range keys.Groups {
		groups[i].Title = group.Title
		for _, a := range group.Actions {
			groups[i].Keys = append(groups[i].Keys, pages.Key{Action: a.Name, Keys: a.Keys, Help: a.Help})
		}
	}
	return groups
}

func (m *Model) showOverview() {
	if m.screen.OnPage(screen.OverviewPage) {
		m.screen.ClosePage()
		return
	}
	c, overview := m.change.Session().Change, &pages.Overview{ReviewKey: m.keys.Key("review.all")}
	m.screen.ShowPage(pager.New(screen.OverviewPage, "Overview", func(width int) []pager.Row {
		overview.Change, overview.Totals, overview.Report = m.change.Session().Change, m.totals(), m.analysis.Report()
		overview.Warnings, overview.Request = m.options.Settings.Warnings, m.findings.Request()
		overview.InCommits = m.analysis.BreaksInCommits()
		overview.Summary, overview.Summarised = m.change.Review().Summary()
		return overview.Page(width)
	}))
	jobs.Run(m.jobs, jobs.Working, func(context.Context) ([]change.Commit, error) { return c.Commits() }, func(commits []change.Commit, err error) {
		m.screen.Failed(err)
		overview.Commits = commits
		m.screen.RefreshPage(screen.OverviewPage)
	})
}

func (m *Model) showCollisions() {
	session := m.change.Session()
	m.screen.LoadPage(screen.CollisionsPage, "Collisions", func(ctx context.Context) (pager.Content, error) {
		found, err := session.Collisions(ctx, app.DefaultStaleDays)
		return func(width int) []pager.Row { return pages.Collisions(found, width) }, err
	})
}
