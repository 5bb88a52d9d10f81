package explorer

import (
	"slices"

	"ripple/internal/data/finding"
	"ripple/internal/data/impact"
	"ripple/themes"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/ui"
)

func (m *Model) area() ui.Rect { return ui.Rect{W: m.options.Width, H: m.options.Height} }

// arrange gives each pane its size. A hidden pane keeps one, so that it can still be scrolled.
func (m *Model) arrange() {
	m.layout = m.sizes.Arrange(chrome.Wants{
		Width: m.options.Width, Height: m.options.Height, Focus: m.trail.Focus(), Zoom: m.zoom,
		Split: m.diff.Layout().Split, Preview: m.trail.Preview() != nil, CardRows: m.trail.View().CardRows(),
		Files: m.filePane.Content(), Impact: m.impactPane.Content(),
	})
	for which, area := range m.layout.Pane {
		if area.Empty() {
			area = m.layout.Body
		}
		m.pane(chrome.Pane(which)).Resize(area.W, area.H)
	}
	if !m.layout.Preview.Empty() {
		m.trail.Preview().Resize(m.layout.Preview.W, m.layout.Preview.H)
	}
	if m.screen.Page() != nil {
		m.screen.Page().Resize(m.layout.Body.W, m.layout.Body.H)
	}
}

// View implements [tea.Model].
func (m *Model) View() string { return m.theme.Painter().Paint(m.draw()) }

func (m *Model) draw() []ui.Line {
	canvas := ui.NewCanvas(m.options.Width, m.options.Height)
	canvas.Draw(m.layout.Header, []ui.Line{chrome.Header(m.change.Branch(), m.change.Title(), m.about(), m.totals(), m.options.Width)}, themes.Panel)
	switch {
	case m.screen.Page() != nil:
		canvas.Draw(m.layout.Body, m.screen.Page().View(true), themes.Background)
	case m.change.Empty():
		canvas.Draw(m.layout.Body, m.emptyChange(), themes.Background)
	default:
		m.drawPanes(canvas)
	}
	foot := m.foot()
	if m.layout.Footer.Empty() && m.screen.Notice().Text == "" {
		foot = nil
	}
	canvas.Draw(ui.Rect{Y: m.options.Height - len(foot), W: m.options.Width, H: len(foot)}, foot, themes.Bar)
	if list, ok := m.screen.Dialog().(*picker.Model); ok && !list.Narrow {
		canvas.Dim()
	}
	if m.screen.Dialog() != nil {
		area, rows := m.screen.Dialog().Place(m.area())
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
		rows := m.pane(which).View(which == m.trail.Focus())
		if which == chrome.Code {
			background = themes.Background
			if len(rows) == 0 {
				rows = []ui.Line{nil, {ui.Muted.Textf("  No changed path matches %q. Esc clears the filter.", m.change.Filter())}}
			}
		}
		canvas.Draw(area, rows, background)
	}
	if !m.layout.Preview.Empty() {
		canvas.Draw(m.layout.Preview, m.trail.Preview().View(false), themes.Background)
	}
	for _, rule := range m.layout.Dividers {
		if !rule.Vertical {
			continue
		}
		rows := slices.Repeat([]ui.Line{{ui.Border.Text("│")}}, rule.H)
		rows[0] = rows[0].On(themes.Bar) // beside the panes' titles
		canvas.Draw(rule.Rect, rows, themes.Panel)
	}
}

func (m *Model) emptyChange() []ui.Line {
	text := "Nothing has changed here.\n"
	if m.change.Session().Change.Live {
		text += "Edit a file, and it appears.\n"
	}
	rows := append([]ui.Line{nil}, ui.Paragraphs(ui.Plain, text, m.options.Width-4)...)
	rows = append(rows, nil, ui.Hints(m.keys.Key("base"), "compares with another base"), ui.Hints(m.keys.Key("find"), "finds any file or symbol"),
		ui.Hints("ripple --commit HEAD", "shows the last commit"))
	if round := m.change.Round(); round > 0 {
		rows = []ui.Line{nil, {ui.Plain.Textf("Nothing is new since round %d of your review.", round)}, nil,
			ui.Hints(m.keys.Key("since"), "shows the whole change"), ui.Hints(m.keys.Key("round.list"), "picks another round")}
	}
	if m.trail.Visiting() {
		return m.trail.View().View(true)
	}
	return ui.Indent(rows, ui.Space(2), ui.Space(2))
}

// about is the subject of the change's only commit. A request's title is in the header already.
func (m *Model) about() string {
	if m.findings.Request() != nil {
		return ""
	}
	return m.change.Subject()
}

func (m *Model) totals() chrome.Totals {
	t := m.change.Totals()
	t.Open, t.Accepted = m.findings.Count(finding.Open), m.findings.Count(finding.Accepted)
	if report := m.analysis.Report(); report != nil {
		t.Risk, t.InCommits = &report.Risk, len(m.analysis.BreaksInCommits())
		for i := range report.Checks {
			if report.Checks[i].Level == impact.Break {
				t.Breaks++
			}
		}
	}
	return t
}

// foot returns the footer, or the notice in its place, below the progress of a running review.
func (m *Model) foot() []ui.Line {
	rows, tail := m.reviewer.Progress(chrome.Spinner(m.spinner.frame), m.options.Width, m.options.Height), m.footerTail()
	if m.screen.Notice().Text == "" {
		footer, _ := chrome.Footer(m.hints(), tail, m.options.Width)
		return append(rows, footer)
	}
	notice := m.screen.Notice().Rows(m.options.Width)
	if last := len(notice) - 1; m.screen.Notice().Brief || notice[last].Width()+tail.Width() <= m.options.Width {
		return append(append(rows, notice[:last]...), ui.Spread(notice[last], tail, m.options.Width))
	}
	return append(append(rows, notice...), ui.Spread(nil, tail, m.options.Width))
}

func (m *Model) hints() []chrome.Hint {
	if m.screen.Dialog() != nil { // it takes every key, and names its own
		return nil
	}
	var hints []chrome.Hint
	for _, action := range m.keys.Hints(m) {
		if m.screen.Page() == nil || worksOnPages(action.Name) {
			hints = append(hints, chrome.Hint{Action: action.Name, Key: m.keys.Key(action.Name), Word: action.Hint})
		}
	}
	return hints
}

func (m *Model) footerTail() ui.Line {
	tail := ui.Line{ui.Space(1)}
	if pending := m.keys.Pending(); pending != "" {
		tail = append(tail, ui.Warning.Text(pending+"…  "))
	} else if busy := m.jobs.Busy(); busy != "" && !m.jobs.Running(jobs.Reviewing) {
		tail = append(tail, chrome.Spinner(m.spinner.frame), ui.Faint.Text(" "+busy+"  "))
	}
	viewed, hunks := m.change.Progress()
	tail = append(append(tail, chrome.Progress(viewed, hunks, m.options.Width)...), ui.Space(2))
	return append(tail, ui.Hints(m.keys.Key("help"), "help")...).Then(ui.Space(1))
}
