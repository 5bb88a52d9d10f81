package explorer

import (
	"context"
	"slices"

	"ripple/internal/app"
	"ripple/internal/data/impact"
	"ripple/tui/internal/diffpane"
	"ripple/tui/internal/impactpane"
	"ripple/tui/internal/jobs"
)

// checksOn lists the checks that a hunk causes or suffers, the breaks first.
func (m *Model) checksOn(spot diffpane.Spot) []impact.Check {
	if m.graph.report == nil {
		return nil
	}
	here := func(p impact.Place) bool {
		return p.File == spot.File.PathOn(p.Side) && (spot.Hunk < 0 || spot.File.Doc.Nearest(p.Side, p.Line) == spot.Hunk)
	}
	var breaks, warnings []impact.Check
	for _, check := range m.graph.report.Checks {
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

// check runs the graph over the whole change, and saves what it finds as findings.
func (m *Model) check() {
	session, options, isWhole := m.change.session, m.options, m.change.commit == 0
	m.graph.asked = true
	if session.Change.Provisional {
		return // its renames would look like deletions that break things
	}
	if !isWhole {
		options.Coverage = nil // its lines are those of the whole change's head
	}
	jobs.Run(m.jobs, jobReport, func(ctx context.Context) (checked, error) { return runChecks(ctx, session, options) }, func(c checked, err error) {
		if m.failed(err); c.report == nil {
			return
		}
		g := &m.graph
		g.checked = c
		g.dirty = g.dirty || !m.jobs.Running(jobImpact) || len(g.subject.Trees) > 0
		for _, f := range c.report.Files {
			m.change.byPath[f.Path].Risk, m.change.byPath[f.Path].Uncovered = f.Risk, f.Uncovered
		}
		if m.change.order != byPath {
			m.listFiles()
		}
		m.refreshPage(pageOverview)
		if isWhole { // what one commit breaks, a later one may mend
			m.saveChecks(c.report)
		}
	})
}

// checked is the graph's account of the whole change.
type checked struct {
	report *impact.Report
	// riskiest holds the riskiest symbols, for the pane to show beside a hunk that has none.
	riskiest []*impactpane.Tree
	risks    map[impact.Changed]impact.Risk
}

// runChecks returns a report even when the coverage profile has gone bad.
func runChecks(ctx context.Context, session *app.Session, options Options) (checked, error) {
	report, err := session.Impact(ctx, options.Depth)
	if err != nil {
		return checked{}, err
	}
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
