// Package chapters lets the user go through the change by chapter.
//
// Invariant: it acts only on a report of the very change that is on screen, since a reload numbers the hunks anew.
package chapters

import (
	"fmt"
	"slices"

	"ripple/internal/app/brief"
	"ripple/internal/data/impact"
	"ripple/tui/internal/analysis"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/diffpane"
	"ripple/tui/internal/findings"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/picker"
	"ripple/tui/internal/screen"
	"ripple/tui/internal/shown"
	"ripple/tui/internal/trail"
	"ripple/tui/internal/ui"
)

// Model knows whether the user goes by chapter.
type Model struct {
	screen   *screen.Model
	change   *shown.Model
	trail    *trail.Model
	findings *findings.Model
	analysis *analysis.Model
	diff     *diffpane.Model

	// following is true from a move to a chapter until a move to a file. Hunks then come in the chapters' order.
	following bool
}

// New returns a model that goes by file.
func New(s *screen.Model, c *shown.Model, t *trail.Model, f *findings.Model, a *analysis.Model, diff *diffpane.Model) *Model {
	return &Model{screen: s, change: c, trail: t, findings: f, analysis: a, diff: diff}
}

// All returns the chapters, or none until the change on screen has been checked.
func (m *Model) All() []impact.Chapter {
	report := m.analysis.Report()
	if report == nil || len(report.Files) == 0 || !slices.Contains(m.change.Session().Change.Files, report.Files[0].File) {
		return nil
	}
	return report.Chapters
}

// Following reports whether hunks come in the chapters' order.
func (m *Model) Following() bool { return m.following && len(m.All()) > 0 }

// Leave goes back to the files' order.
func (m *Model) Leave() { m.following = false }

// stop is one part of one chapter.
type stop struct {
	chapter int
	impact.Part
}

// stops lists all parts in order, and says at which the cursor is.
func (m *Model) stops() (all []stop, here int) {
	spot := m.diff.Spot()
	for i, c := range m.All() {
		for _, p := range c.Parts {
			if isAt(p, spot) {
				here = len(all)
			}
			all = append(all, stop{i, p})
		}
	}
	return all, here
}

func isAt(p impact.Part, spot diffpane.Spot) bool {
	return spot.File != nil && p.Index == max(spot.Hunk, 0) && p.Of.Path == spot.File.Path
}

// OnMechanical reports whether the cursor is in a mechanical chapter.
func (m *Model) OnMechanical() bool {
	spot := m.diff.Spot()
	return slices.ContainsFunc(m.All(), func(c impact.Chapter) bool {
		return c.Mechanical && slices.ContainsFunc(c.Parts, func(p impact.Part) bool { return isAt(p, spot) })
	})
}

// Step goes to the next or the previous chapter. The first step forward goes to the first, wherever the cursor is.
func (m *Model) Step(delta int) {
	stops, here := m.stops()
	switch to := stops[here].chapter + delta; {
	case !m.following && delta > 0:
		m.Open(0)
	case to < 0:
		m.screen.Say("This is the first chapter.")
	case to >= len(m.All()):
		m.screen.Say("This is the last chapter.")
	default:
		m.Open(to)
	}
}

// Open goes to the start of a chapter, counted from 0.
func (m *Model) Open(chapter int) {
	if all := m.All(); chapter < len(all) {
		m.screen.ShowPage(nil)
		m.following = true
		m.goTo(stop{chapter, all[chapter].Parts[0]})
	}
}

// StepHunk goes to the next or the previous hunk in the chapters' order.
func (m *Model) StepHunk(delta int) {
	if stops, here := m.stops(); here+delta < 0 || here+delta >= len(stops) {
		m.screen.Say(fmt.Sprintf("No chapter follows this hunk. %s goes by file again.", m.screen.Key("file.next")))
	} else {
		m.goTo(stops[here+delta])
	}
}

func (m *Model) goTo(to stop) {
	all := m.All()
	c := all[to.chapter]
	at := slices.IndexFunc(c.Parts, func(p impact.Part) bool { return p == to.Part })
	note := fmt.Sprintf("Chapter %d/%d, hunk %d/%d: %s", to.chapter+1, len(all), at+1, len(c.Parts), c.Title)
	if c.Mechanical {
		note = fmt.Sprintf("%s marks all as viewed · %s", m.screen.Key("chapter.viewed"), note)
	}
	m.change.WhenRead(m.change.File(to.Of.Path), jobs.Looking, func() {
		m.trail.ToDiff()
		if !m.diff.ToLine(to.Of.Path, to.Side, to.Line) {
			m.change.FilterFiles("")
			m.diff.ToLine(to.Of.Path, to.Side, to.Line)
		}
		m.screen.Notify(chrome.Notice{Text: note, Style: ui.Muted, Brief: true})
	})
}

func (m *Model) isViewed(p impact.Part) bool { return m.change.File(p.Of.Path).HunkViewed(p.Index) }

func (m *Model) allViewed(parts []impact.Part) bool {
	return !slices.ContainsFunc(parts, func(p impact.Part) bool { return !m.isViewed(p) })
}

// ToggleHunk marks the cursor's hunk as viewed, and goes on in the chapters' order.
func (m *Model) ToggleHunk() {
	stops, here := m.stops()
	m.toggle([]impact.Part{stops[here].Part})
}

// ToggleChapter marks the cursor's whole chapter as viewed, and goes on.
func (m *Model) ToggleChapter() {
	stops, here := m.stops()
	m.following = true
	m.toggle(m.All()[stops[here].chapter].Parts)
}

func (m *Model) toggle(parts []impact.Part) {
	stops, here := m.stops()
	viewed := !m.allViewed(parts)
	if m.findings.MarkParts(parts, viewed); !viewed {
		return
	}
	for i := range stops {
		if next := stops[(here+i)%len(stops)]; !slices.Contains(parts, next.Part) && !m.isViewed(next.Part) {
			m.goTo(next)
			return
		}
	}
	m.screen.Send(intent.Run{Action: "finish"})
}

// List opens the list of chapters.
func (m *Model) List() {
	var items []picker.Item
	for i, c := range m.All() {
		tag := ui.Line{ui.Faint.Textf("%d", i+1)}
		if m.allViewed(c.Parts) {
			tag = ui.Line{ui.Good.Text("✓")}
		}
		items = append(items, picker.Item{Tag: tag.Fit(3), Text: c.Title, Detail: ui.Line{ui.Faint.Text(brief.Extent(c))}, Choose: intent.OpenChapter{Index: i}})
	}
	stops, here := m.stops()
	m.screen.OpenDialog(picker.New("Chapters", items, stops[here].chapter))
}
