package explorer

import (
	"context"
	"fmt"

	"ripple/internal/app"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/tui/internal/document"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/keymap"
	"ripple/tui/internal/pager"
	"ripple/tui/internal/pages"
	"ripple/tui/internal/ui"
)

// The names of the pages.
const (
	pageHelp     = "help"
	pageOverview = "overview"
	pageHistory  = "history"
	pageLog      = "log"
	pagePrompt   = "prompt"
	pageTalk     = "talk"
	pagePost     = "post"
)

type page = func(width int) []pager.Row

func (m *Model) onPageNamed(name string) bool { return m.page != nil && m.page.Name == name }

func (m *Model) refreshPage(name string) {
	if m.onPageNamed(name) {
		m.page.Invalidate()
	}
}

// loadPage opens a page at once, and fills it when a job has made its content.
func (m *Model) loadPage(name, title string, load func(context.Context) (page, error)) {
	content := func(width int) []pager.Row { return pages.Prose("Working…", width) }
	m.page = pager.New(name, title, func(width int) []pager.Row { return content(width) })
	jobs.Run(m.jobs, jobPage, load, func(loaded page, err error) {
		if content = loaded; err != nil {
			content = func(width int) []pager.Row { return pager.Rows(ui.Paragraphs(ui.Warning, err.Error(), width)...) }
		}
		m.refreshPage(name)
	})
}

func (m *Model) showHelp() {
	if m.onPageNamed(pageHelp) {
		m.closePage()
		return
	}
	m.page = pager.New(pageHelp, "Keys", func(width int) []pager.Row { return pages.Help(keyGroups(m.keys), width) })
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
	if m.onPageNamed(pageOverview) {
		m.closePage()
		return
	}
	c, overview := m.change.session.Change, &pages.Overview{
		Visit: func(place impact.Place, name, note string) {
			m.visit(intent.Show{Place: place, Name: name, Note: note})
		},
		Copy:   func(command string) { m.copy("the command", func() string { return command }) },
		Reveal: m.revealLine, ReviewKey: m.keys.Key("review.all"),
	}
	m.page = pager.New(pageOverview, "Overview", func(width int) []pager.Row {
		overview.Change, overview.Totals, overview.Report = m.change.session.Change, m.totals(), m.graph.report
		overview.Warnings, overview.Request = m.options.Settings.Warnings, m.remarks.request
		overview.Summary, overview.Summarised = m.remarks.review.Summary()
		return overview.Page(width)
	})
	jobs.Run(m.jobs, jobPage, func(context.Context) ([]change.Commit, error) { return c.Commits() }, func(commits []change.Commit, err error) {
		m.failed(err)
		overview.Commits = commits
		m.refreshPage(pageOverview)
	})
}

// revealLine goes to the hunk nearest to a line of a changed file.
func (m *Model) revealLine(place impact.Place) {
	file := changedFile(m.change.session.Change, place.File, place.Side)
	if file == nil {
		return
	}
	m.whenRead(m.change.byPath[file.Path], jobVisit, func() {
		m.revealFile(file.Path)
		m.diff.ToLine(file.Path, place.Side, place.Line)
	})
}

// showHistory shows who last changed the lines that the hunk replaces, and the commits that did before.
func (m *Model) showHistory() {
	spot, session := m.diff.Spot(), m.change.session
	file, doc := spot.File, spot.File.Doc
	first, last := doc.Hunks[spot.Hunk].Replaced()
	if last < first {
		m.say("This file is new, so its lines have no history.")
		return
	}
	path, tokens := file.PathOn(change.Old), file.Tokens.Old
	m.loadPage(pageHistory, fmt.Sprintf("History of %s:%d–%d", path, first, last), func(ctx context.Context) (page, error) {
		history, err := historyOf(ctx, session, path, first, last)
		history.Source = &document.File{Doc: doc}
		history.Source.Tokens.Old = tokens
		return history.Page, err
	})
}

func historyOf(ctx context.Context, session *app.Session, path string, first, last int) (h pages.History, err error) {
	const most = 20
	h.First = first
	if h.Blame, err = session.Repo.Blame(ctx, session.Change, path, first, last); err != nil {
		return h, err
	}
	h.Commits, err = session.Repo.LineHistory(ctx, session.Change, path, first, last, most)
	return h, err
}
