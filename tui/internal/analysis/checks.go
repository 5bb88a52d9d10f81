package analysis

import (
	"context"
	"slices"

	"ripple/internal/app"
	"ripple/internal/data/impact"
	"ripple/tui/internal/diffpane"
	"ripple/tui/internal/impactpane"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/screen"
)

// checksOn lists the checks whose cause or place is in a hunk, the breaks first.
func (m *Model) checksOn(spot diffpane.Spot) []impact.Check {
	if m.report == nil {
		return nil
	}
	here := func(p impact.Place) bool {
		if p.File != spot.File.PathOn(p.Side) {
			return false
		}
		if !m.trail.InChange() { // the subject is then the definition around the cursor, or the file's top level
			subject, _ := spot.File.Enclosing(spot.Side, spot.Line)
			around, _ := spot.File.Enclosing(p.Side, p.Line)
			return p.Side == spot.Side && around == subject
		}
		return spot.Hunk < 0 || spot.File.Doc.Nearest(p.Side, p.Line) == spot.Hunk
	}
	var breaks, warnings []impact.Check
	for _, check := range m.report.Checks {
		switch check = check.InChange(); {
		case !here(check.Cause) && !here(check.Place):
		case check.Level == impact.Break:
			breaks = append(breaks, check)
		default:
			warnings = append(warnings, check)
		}
	}
	return slices.Concat(breaks, warnings)
}

// startChecks runs the graph over the whole change, and saves what it finds as findings.
func (m *Model) startChecks() {
	session, options, isWhole := m.change.Session(), m.options, m.change.Commit() == 0
	m.asked = true
	if session.Change.Provisional {
		return // its renames would look like deletions that break things
	}
	if !isWhole {
		options.Coverage = nil // its lines are those of the whole change's head
	}
	jobs.Run(m.jobs, jobs.Checking, func(ctx context.Context) (checked, error) { return runChecks(ctx, session, options) }, func(c checked, err error) {
		if m.screen.Failed(err); c.report == nil {
			return
		}
		m.checked = c
		m.dirty = m.dirty || !m.jobs.Running(jobs.Tracing) || len(m.subject.Trees) > 0
		m.change.SetReport(c.report)
		m.screen.RefreshPage(screen.OverviewPage)
		if isWhole { // what one commit breaks, a later one may fix
			m.findings.SaveChecks(c.report)
			m.checkCommits(session, c.report)
		}
	})
}

// checked is the result of checking the whole change.
type checked struct {
	report *impact.Report
	// riskiest holds the riskiest symbols, for the pane to show beside a hunk that has none.
	riskiest []*impactpane.Tree
	risks    map[impact.Changed]impact.Risk
}

// runChecks returns a report even when the coverage profile cannot be read.
func runChecks(ctx context.Context, session *app.Session, options Options) (checked, error) {
	analysis, err := session.AnalysisWith(ctx, options.With)
	if err != nil {
		return checked{}, err
	}
	report, err := analysis.Report(ctx, options.Depth)
	if err != nil {
		return checked{}, err
	}
	_ = session.CheckWhole(ctx) // the user's first own write says what is wrong
	if options.Coverage != nil {
		err = options.Coverage(report, session.Change.Head)
	}
	risks := make(map[impact.Changed]impact.Risk, len(report.Symbols))
	for _, r := range report.Symbols {
		risks[r.Changed] = r.Risk
	}
	return checked{report, riskiestOf(report), risks}, err
}

// riskiestOf makes trees of the few riskiest symbols that have callers and are no test code.
func riskiestOf(report *impact.Report) []*impactpane.Tree {
	const few = 3
	var trees []*impactpane.Tree
	for _, r := range slices.SortedStableFunc(slices.Values(report.Symbols), func(a, b impact.Radius) int { return b.Risk.Score - a.Risk.Score }) {
		if len(trees) < few && !r.Test && len(r.Callers) > 0 {
			trees = append(trees, impactpane.Build(impactpane.Facts{Radius: r, Done: true}))
		}
	}
	return trees
}
