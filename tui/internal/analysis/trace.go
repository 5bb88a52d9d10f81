package analysis

import (
	"context"
	"fmt"
	"slices"
	"time"

	"ripple/internal/app"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/tui/internal/diffpane"
	"ripple/tui/internal/document"
	"ripple/tui/internal/impactpane"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
)

// trace finds a hunk's changed symbols, or else its file's, and then what the first few reach.
func (m *Model) trace(spot diffpane.Spot, subject *impactpane.Subject, stream bool) {
	session, options, file, hunk := m.change.Session(), m.options, spot.File.File, spot.File.Doc.Hunks[spot.Hunk].Source
	const few = 6
	review, next := m.screen.Key("review.hunk"), m.screen.Key("hunk.next")
	m.jobs.Stream(jobs.Tracing, func(ctx context.Context, post jobs.Post) {
		update := func(change func()) {
			post(func() {
				change()
				m.dirty = m.dirty || stream
			})
		}
		changed, analysed := session.Analysis().Changed(file, hunk)
		var note, elsewhere string
		if !analysed {
			note = fmt.Sprintf("Callers are unknown: ripple cannot analyse this language. %s still reviews the hunk.", review)
		} else if len(changed) == 0 {
			note = fmt.Sprintf("This hunk changes no definition. %s goes to the next.", next)
			if changed, _ = session.Analysis().Changed(file, nil); len(changed) > 0 {
				elsewhere = "Elsewhere in this file"
			}
		}
		changed = outermost(changed)
		trees := make([]*impactpane.Tree, len(changed))
		for i, c := range changed {
			trees[i] = impactpane.Build(impactpane.Facts{Radius: impact.Radius{Changed: c}})
		}
		update(func() { subject.Trees, subject.Note, subject.Elsewhere = trees, note, elsewhere })
		for i := 0; i < min(len(changed), few) && ctx.Err() == nil; i++ {
			traceSymbol(ctx, session, changed[i], options, func(tree *impactpane.Tree) { update(func() { subject.Trees[i] = tree }) })
		}
		siblings, _ := session.Analysis().Siblings(ctx, file, hunk) // they are optional, and the search for callers reports the same errors
		post(func() { subject.Siblings, m.traced[subject.Key], m.dirty = siblings, subject, true })
	})
}

// outermost leaves out what was added inside a function that was itself added.
func outermost(changed []impact.Changed) []impact.Changed {
	var outer symbol.Symbol
	return slices.DeleteFunc(changed, func(c impact.Changed) bool {
		inside := c.Change == impact.Added && c.Kind != symbol.Field && outer.Start < c.Start && c.End <= outer.End
		callable := c.Kind == symbol.Function || c.Kind == symbol.Method
		if !inside && c.Change == impact.Added && callable {
			outer = c.Symbol
		}
		return inside
	})
}

// traceOne finds what one more of a hunk's symbols reaches, now that the pane shows it.
func (m *Model) traceOne(subject *impactpane.Subject, i int) {
	session, options, changed := m.change.Session(), m.options, subject.Trees[i].Changed()
	m.jobs.Stream(jobs.Tracing, func(ctx context.Context, post jobs.Post) {
		traceSymbol(ctx, session, changed, options, func(tree *impactpane.Tree) { post(func() { subject.Trees[i], m.dirty = tree, true }) })
	})
}

// traceSymbol traces one symbol, and shows its tree whenever it has grown.
func traceSymbol(ctx context.Context, session *app.Session, changed impact.Changed, options Options, show func(*impactpane.Tree)) {
	var shownAt time.Time
	analysis, err := session.AnalysisWith(ctx, options.With)
	if err != nil {
		show(impactpane.Build(impactpane.Facts{Radius: impact.Radius{Changed: changed}, Err: err}))
		return
	}
	radius, err := analysis.Radius(ctx, changed, options.Depth, func(sofar impact.Radius) {
		if time.Since(shownAt) > 50*time.Millisecond {
			show(impactpane.Build(impactpane.Facts{Radius: sofar}))
			shownAt = time.Now()
		}
	})
	radius.Changed = changed
	facts := impactpane.Facts{Radius: radius, Done: err == nil, Err: err}
	show(impactpane.Build(facts))
	if facts.Callees, err = session.Analysis().Side(changed.Side).Callees(ctx, changed.Symbol); err == nil {
		show(impactpane.Build(facts))
	}
}

// FetchCallers finds the callers of a caller in the tree.
func (m *Model) FetchCallers(asked intent.Callers) {
	session := m.change.Session()
	var partial bool
	var unread []impact.Unread
	jobs.Run(m.jobs, fmt.Sprint("callers ", asked.ID), func(ctx context.Context) ([]impact.Caller, error) {
		reach, err := session.Analysis().Side(asked.Side).Callers(ctx, asked.Of, 1)
		partial, unread = reach.Partial, impact.UnreadOn(asked.Side, reach.Unread)
		return asCallers(session.Change, asked.Side, reach), err
	}, func(callers []impact.Caller, err error) {
		m.impactPane.SetCallers(asked.ID, callers, unread, partial, err)
	})
}

// asCallers marks which uses lie on lines that the change alters.
func asCallers(c *change.Change, side change.Side, reach symbol.Reach) []impact.Caller {
	altered := map[string]map[int]bool{}
	callers := make([]impact.Caller, len(reach.Callers))
	for i, use := range reach.Callers {
		if _, ok := altered[use.File]; !ok {
			altered[use.File] = alteredLines(c.File(use.File, side), side)
		}
		callers[i] = impact.Caller{Caller: use, Side: side, Updated: altered[use.File][use.Line]}
	}
	return callers
}

func alteredLines(file *change.File, side change.Side) map[int]bool {
	if file == nil {
		return nil
	}
	diff, err := file.Diff()
	if err != nil {
		return nil
	}
	return document.Altered(diff, side)
}
