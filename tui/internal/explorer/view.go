package explorer

import (
	"fmt"
	"slices"

	"ripple/internal/data/finding"
	"ripple/internal/data/impact"
	"ripple/themes"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/ui"
)

func (m *Model) screen() ui.Rect { return ui.Rect{W: m.options.Width, H: m.options.Height} }

// arrange gives each pane its size. A hidden pane keeps one, so that it can still be scrolled.
func (m *Model) arrange() {
	m.layout = chrome.Arrange(chrome.Wants{
		Width: m.options.Width, Height: m.options.Height, Focus: m.focus, Zoom: m.zoom,
		Split: m.diff.Layout().Split, Preview: m.trail.preview != nil, FileRows: m.files.Rows(), CardRows: m.trail.view.CardRows(),
	})
	for which, area := range m.layout.Pane {
		if area.Empty() {
			area = m.layout.Body
		}
		m.pane(chrome.Pane(which)).Resize(area.W, area.H)
	}
	if !m.layout.Preview.Empty() {
		m.trail.preview.Resize(m.layout.Preview.W, m.layout.Preview.H)
	}
	if m.page != nil {
		m.page.Resize(m.layout.Body.W, m.layout.Body.H)
	}
}

// View implements [tea.Model].
func (m *Model) View() string { return m.look.painter.Paint(m.draw()) }

func (m *Model) draw() []ui.Line {
	canvas := ui.NewCanvas(m.options.Width, m.options.Height)
	canvas.Draw(m.layout.Header, []ui.Line{chrome.Header(m.title(), m.about(), m.totals(), m.options.Width)}, themes.Panel)
	switch {
	case m.page != nil:
		canvas.Draw(m.layout.Body, m.page.View(true), themes.Background)
	case len(m.change.files) == 0:
		canvas.Draw(m.layout.Body, m.emptyChange(), themes.Background)
	default:
		m.drawPanes(canvas)
	}
	foot := m.foot()
	if m.layout.Footer.Empty() && m.notice.Text == "" {
		foot = nil
	}
	canvas.Draw(ui.Rect{Y: m.options.Height - len(foot), W: m.options.Width, H: len(foot)}, foot, themes.Bar)
	if list, ok := m.dialog.(*picker.Model); ok && !list.Narrow {
		canvas.Dim()
	}
	if m.dialog != nil {
		area, rows := m.dialog.Place(m.screen())
		canvas.Draw(area, rows, themes.Bar)
	}
	return canvas.Rows
}

func (m *Model) drawPanes(canvas ui.Canvas) {
	for _, which := range [...]chrome.Pane{chrome.Files, chrome.Code, chrome.Impact} {
		area, background := m.layout.Pane[which], themes.Panel
		if area.Empty() {
			continue
		}
		rows := m.pane(which).View(which == m.focus)
		if which == chrome.Code {
			background = themes.Background
			if len(rows) == 0 {
				rows = []ui.Line{nil, {ui.Muted.Textf("  No changed path matches %q. Esc clears the filter.", m.change.filter)}}
			}
		}
		canvas.Draw(area, rows, background)
	}
	if !m.layout.Preview.Empty() {
		canvas.Draw(m.layout.Preview, m.trail.preview.View(false), themes.Background)
	}
	for _, rule := range m.layout.Rules {
		rows := slices.Repeat([]ui.Line{{ui.Border.Text("│")}}, rule.H)
		rows[0] = rows[0].On(themes.Bar) // beside the panes' titles
		canvas.Draw(rule, rows, themes.Panel)
	}
}

func (m *Model) emptyChange() []ui.Line {
	text := "Nothing has changed here.\n"
	if m.change.session.Change.Live {
		text += "Edit a file, and it appears.\n"
	}
	rows := append([]ui.Line{nil}, ui.Paragraphs(ui.Plain, text, m.options.Width-4)...)
	rows = append(rows, nil, ui.Hints(m.keys.Key("base"), "compares with another base"), ui.Hints(m.keys.Key("find"), "finds any file or symbol"),
		ui.Hints("ripple --commit HEAD", "shows the last commit"))
	if m.trail.view != m.diff {
		return m.trail.view.View(true)
	}
	return ui.Indent(rows, ui.Space(2), ui.Space(2))
}

func (m *Model) title() string {
	if c := m.change; c.commit > 0 {
		commit := c.commits[c.commit-1]
		return fmt.Sprintf("commit %d/%d · %.7s vs its parent · %s", c.commit, len(c.commits), commit.ID, commit.Subject)
	}
	return m.change.session.Change.Title
}

// about is the subject of the change's only commit.
func (m *Model) about() string {
	if c := m.change; c.commit == 0 && len(c.commits) == 1 && !c.session.Change.Live && m.remarks.request == nil {
		return c.commits[0].Subject
	}
	return ""
}

func (m *Model) totals() chrome.Totals {
	t := chrome.Totals{Files: len(m.change.files)}
	for _, f := range m.change.files {
		if f.Loaded() {
			t.Read++
		}
		if f.Doc != nil {
			t.Added, t.Deleted = t.Added+f.Doc.Diff.Added, t.Deleted+f.Doc.Diff.Deleted
		}
		t.Uncovered += len(f.Uncovered)
		if f.AllViewed() {
			t.Viewed++
		}
	}
	t.Open, t.Accepted = m.remarks.count[finding.Open], m.remarks.count[finding.Accepted]
	if report := m.graph.report; report != nil {
		t.Risk = &report.Risk
		for i := range report.Checks {
			if report.Checks[i].Level == impact.Break {
				t.Breaks++
			}
		}
	}
	return t
}

// foot returns the footer, or the notice in its place, below the news of a review that is going on.
func (m *Model) foot() []ui.Line {
	rows, tail := m.reviewStrip(), m.footerTail()
	if m.notice.Text == "" {
		footer, _ := chrome.Footer(m.hints(), tail, m.options.Width)
		return append(rows, footer)
	}
	if m.notice.Brief {
		return append(rows, ui.Spread(m.notice.Rows(m.options.Width)[0], tail, m.options.Width))
	}
	return append(rows, m.notice.Rows(m.options.Width)...)
}

func (m *Model) hints() []chrome.Hint {
	var hints []chrome.Hint
	for _, action := range m.keys.Hints(m) {
		if m.page == nil || worksOnPages(action.Name) {
			hints = append(hints, chrome.Hint{Action: action.Name, Key: m.keys.Key(action.Name), Word: action.Hint})
		}
	}
	return hints
}

func (m *Model) footerTail() ui.Line {
	tail := ui.Line{ui.Space(1)}
	if pending := m.keys.Pending(); pending != "" {
		tail = append(tail, ui.Warning.Text(pending+"…  "))
	} else if busy := m.busy(); busy != "" && !m.jobs.Running(jobReview) {
		tail = append(tail, chrome.Spinner(m.spinner.frame), ui.Faint.Text(" "+busy+"  "))
	}
	return append(tail, ui.Hints(m.keys.Key("help"), "help")...).Then(ui.Space(1))
}

// busy names the slow work that the user is most likely to be waiting for, or returns "".
func (m *Model) busy() string {
	for _, job := range [...]struct{ name, doing string }{
		{jobReview, "reviewing"}, {jobPost, "posting"}, {jobPage, "working"}, {jobOpen, "loading"}, {jobVisit, "looking"},
		{jobSearch, "searching"}, {jobImpact, "tracing"}, {jobFill, "reading"}, {jobReport, "checking"},
	} {
		if m.jobs.Running(job.name) {
			return job.doing
		}
	}
	return ""
}

// The names of the jobs of which only the latest matters.
const (
	jobOpen    = "open"
	jobReload  = "reload"
	jobFill    = "fill"
	jobWatch   = "watch"
	jobImpact  = "impact"
	jobReport  = "report"
	jobVisit   = "visit"
	jobPreview = "preview"
	jobSearch  = "search"
	jobFind    = "find"
	jobPage    = "page"
	jobReview  = "review"
	jobPost    = "post"
	jobRequest = "request"
	jobRefresh = "refresh"
	jobCommits = "commits"
)
