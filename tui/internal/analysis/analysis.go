// Package analysis owns what the graph has said about the change on screen, and feeds the impact pane with it.
//
// Invariant: the hunk under the cursor is traced before the whole change is checked.
package analysis

import (
	"fmt"
	"slices"

	"ripple/internal/app"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/diffpane"
	"ripple/tui/internal/findings"
	"ripple/tui/internal/impactpane"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/screen"
	"ripple/tui/internal/shown"
	"ripple/tui/internal/trail"
)

// Options is how the change is analysed.
type Options struct {
	// Depth is how many levels of callers show before any is expanded.
	Depth int
	// With lists the other repositories in which to find callers and breaks.
	With []app.Other
	// Coverage, if it is not nil, marks in a report the added lines that no test ran.
	Coverage func(report *impact.Report, head change.Snapshot) error
}

// Model is the graph's results.
type Model struct {
	options    Options
	screen     *screen.Model
	jobs       *jobs.Runner
	change     *shown.Model
	trail      *trail.Model
	findings   *findings.Model
	diff       *diffpane.Model
	impactPane *impactpane.Model

	// checked has no report until the whole change has been checked. After a reload it is the old one for a while.
	checked
	asked     bool
	committed committed

	// key names the hunk that the impact pane shows, and subject is what is known of it.
	key     string
	subject *impactpane.Subject
	// traced holds the subjects that are complete. Dirty is true when the pane has yet to see a change.
	traced map[string]*impactpane.Subject
	dirty  bool
}

// New returns a model with no results.
func New(s *screen.Model, c *shown.Model, t *trail.Model, f *findings.Model, diff *diffpane.Model, impactPane *impactpane.Model, options Options) *Model {
	return &Model{options: options, screen: s, jobs: s.Jobs(), change: c, trail: t, findings: f, diff: diff, impactPane: impactPane}
}

// Reset drops the results. After a reload of the same change, the old report stays until the new one is ready.
func (m *Model) Reset(reload bool) {
	m.jobs.Cancel(jobs.Tracing)
	m.jobs.Cancel(jobs.Checking)
	m.jobs.Cancel(jobs.CheckingCommits)
	m.traced, m.subject, m.asked = map[string]*impactpane.Subject{}, nil, false
	if !reload {
		m.checked, m.key = checked{}, ""
		m.impactPane.Forget()
	}
}

// Report returns the report on the whole change, or nil until there is one.
func (m *Model) Report() *impact.Report { return m.report }

// FollowCursor makes the side panes show the file and the hunk under the cursor or, outside the change, the definition there.
func (m *Model) FollowCursor() {
	spot, inChange := m.trail.Spot(), m.trail.InChange()
	if m.trail.Focus() != chrome.Files && spot.File != nil {
		m.change.SelectFile(spot.File.Path)
	}
	if key := keyOf(spot, inChange); key != m.key || m.subject == nil {
		reloaded := key == m.key
		m.jobs.Cancel(jobs.Tracing)
		if m.key, m.subject, m.dirty = key, m.traced[key], true; m.subject == nil {
			m.subject = &impactpane.Subject{Key: key, Note: m.noteFor(spot)}
			if !inChange {
				m.describeUnchanged(spot, m.subject)
			} else if spot.Hunk >= 0 {
				m.trace(spot, m.subject, !reloaded)
				m.dirty = !reloaded // the old answer stays up until the new one is whole
			}
		}
	}
	if m.dirty {
		m.dirty = false
		m.impactPane.Show(m.subjectAt(spot))
	}
	if spot.Line > 0 && m.trail.Focus() != chrome.Impact {
		m.impactPane.Follow(spot.Side, spot.Line)
	}
	if i := m.impactPane.Untraced(); i >= 0 && i < len(m.subject.Trees) && !m.jobs.Running(jobs.Tracing) {
		m.traceOne(m.subject, i)
	}
	reading := spot.File != nil && !spot.File.Loaded()
	if !m.asked && !m.jobs.Running(jobs.Tracing) && !reading {
		m.startChecks()
	}
}

// subjectAt adds what the whole change's report says to what is known of the hunk.
func (m *Model) subjectAt(spot diffpane.Spot) impactpane.Subject {
	subject := *m.subject
	subject.Pending = subject.Note == tracing
	if spot.File != nil {
		subject.File, subject.Checks = spot.File.Path, m.checksOn(spot)
	}
	subject.Trees = slices.Clone(subject.Trees)
	for i, tree := range subject.Trees {
		if risk, ok := m.risks[tree.Changed()]; ok {
			subject.Trees[i] = tree.WithRisk(risk)
		}
	}
	if len(subject.Trees) == 0 && len(m.riskiest) > 0 && !subject.Pending && !subject.Unchanged {
		subject.Elsewhere, subject.Trees = "Elsewhere in this change", m.riskiest
	}
	return subject
}

// describeUnchanged makes the definition around the cursor the subject. Its callers are traced once the pane shows it.
func (m *Model) describeUnchanged(spot diffpane.Spot, subject *impactpane.Subject) {
	subject.Note, subject.Unchanged = "", true
	if around, ok := spot.File.Enclosing(spot.Side, spot.Line); ok {
		subject.Trees = []*impactpane.Tree{impactpane.Build(impactpane.Facts{Radius: impact.Radius{Changed: impact.Changed{Symbol: around, Side: spot.Side}}})}
	} else {
		subject.Note = fmt.Sprintf("This code is not part of the change. %s goes back.", m.screen.Key("escape"))
	}
	m.traced[subject.Key] = subject
}

func keyOf(spot diffpane.Spot, inChange bool) string {
	if spot.File == nil {
		return "no file"
	}
	if !inChange {
		around, _ := spot.File.Enclosing(spot.Side, spot.Line)
		return fmt.Sprint("unchanged ", spot.File.Path, spot.Side, around.Name, around.Line)
	}
	return fmt.Sprint(spot.File.Path, spot.Hunk, spot.File.Loaded())
}

const tracing = "Tracing…"

func (m *Model) noteFor(spot diffpane.Spot) string {
	switch {
	case spot.File == nil:
		return "No file is shown."
	case spot.Hunk >= 0 || !spot.File.Loaded():
		return tracing
	case spot.File.Doc != nil && !spot.File.Doc.Diff.Binary && !spot.File.Doc.Diff.TooLarge:
		return fmt.Sprintf("No lines changed in this file. %s goes to the next hunk.", m.screen.Key("hunk.next"))
	}
	return fmt.Sprintf("Callers are unknown: ripple cannot analyse this file. %s goes to the next hunk.", m.screen.Key("hunk.next"))
}
