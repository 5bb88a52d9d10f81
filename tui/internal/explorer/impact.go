package explorer

import (
	"context"
	"fmt"
	"slices"
	"time"

	"ripple/internal/app"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/diffpane"
	"ripple/tui/internal/document"
	"ripple/tui/internal/impactpane"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
)

// graphState is what the graph has said about the change on screen.
type graphState struct {
	// checked has no report until the whole change has been checked. After a reload it is the old one for a while.
	checked
	asked bool

	// key names the hunk that the impact pane shows, and subject is what is known of it.
	key     string
	subject *impactpane.Subject
	// traced holds the subjects that are complete. Dirty is true when the pane has yet to see a change.
	traced map[string]*impactpane.Subject
	dirty  bool
}

func (m *Model) forgetGraph() {
	m.jobs.Cancel(jobImpact)
	m.jobs.Cancel(jobReport)
	m.graph.traced, m.graph.subject, m.graph.asked = map[string]*impactpane.Subject{}, nil, false
	m.trail.sources = nil
}

// followCursor makes the side panes show the file and the hunk under the diff's cursor.
func (m *Model) followCursor() {
	g, spot := &m.graph, m.diff.Spot()
	if m.focus != chrome.Files {
		m.followFile()
	}
	if key := keyOf(spot); key != g.key || g.subject == nil {
		reloaded := key == g.key
		m.jobs.Cancel(jobImpact)
		if g.key, g.subject, g.dirty = key, g.traced[key], true; g.subject == nil {
			g.subject = &impactpane.Subject{Key: key, Note: m.noteFor(spot)}
			if spot.Hunk >= 0 {
				m.trace(spot, g.subject, !reloaded)
				g.dirty = !reloaded // the old answer stays up until the new one is whole
			}
		}
	}
	if g.dirty {
		g.dirty = false
		m.impact.Show(m.subjectAt(spot))
	}
	if spot.Line > 0 && m.focus != chrome.Impact {
		m.impact.Follow(spot.Side, spot.Line)
	}
	if i := m.impact.Untraced(); i >= 0 && i < len(g.subject.Trees) && !m.jobs.Running(jobImpact) {
		m.traceOne(g.subject, i)
	}
	if !g.asked && !m.jobs.Running(jobImpact) && (spot.File == nil || spot.File.Loaded()) {
		m.check()
	}
}

// subjectAt adds what the whole change's report says to what is known of the hunk.
func (m *Model) subjectAt(spot diffpane.Spot) impactpane.Subject {
	g := &m.graph
	subject := *g.subject
	if spot.File != nil {
		subject.File, subject.Checks = spot.File.Path, m.checksOn(spot)
	}
	subject.Trees = slices.Clone(subject.Trees)
	for i, tree := range subject.Trees {
		if risk, ok := g.risks[tree.Changed()]; ok {
			subject.Trees[i] = tree.WithRisk(risk)
		}
	}
	if len(subject.Trees) == 0 && len(g.riskiest) > 0 && subject.Note != tracing {
		subject.Elsewhere, subject.Trees = "Elsewhere in this change", g.riskiest
	}
	return subject
}

func (m *Model) followFile() {
	if file := m.diff.Spot().File; file != nil {
		m.files.Follow(file.Path)
	}
}

func keyOf(spot diffpane.Spot) string {
	if spot.File == nil {
		return "no file"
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
		return fmt.Sprintf("No lines changed in this file. %s goes to the next hunk.", m.keys.Key("hunk.next"))
	}
	return fmt.Sprintf("Callers are unknown: the graph does not read this file. %s goes to the next hunk.", m.keys.Key("hunk.next"))
}

// trace finds a hunk's changed symbols, or else its file's, and then what the first few reach.
func (m *Model) trace(spot diffpane.Spot, subject *impactpane.Subject, stream bool) {
	session, depth, file, hunk := m.change.session, m.options.Depth, spot.File.File, spot.File.Doc.Hunks[spot.Hunk].Source
	const few = 6
	review, next := m.keys.Key("review.hunk"), m.keys.Key("hunk.next")
	m.jobs.Stream(jobImpact, func(ctx context.Context, post jobs.Post) {
		update := func(change func()) {
			post(func() {
				change()
				m.graph.dirty = m.graph.dirty || stream
			})
		}
		changed, analysed := session.Analysis().Changed(file, hunk)
		var note, elsewhere string
		if !analysed {
			note = fmt.Sprintf("Callers are unknown: the graph cannot read this file's language. %s still reviews the hunk.", review)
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
			reach(ctx, session, changed[i], depth, func(tree *impactpane.Tree) { update(func() { subject.Trees[i] = tree }) })
		}
		siblings, _ := session.Analysis().Siblings(ctx, file, hunk) // they are a bonus, and callers report the same faults
		post(func() { subject.Siblings, m.graph.traced[subject.Key], m.graph.dirty = siblings, subject, true })
	})
}

// outermost leaves out what was added inside a function that was itself added.
func outermost(changed []impact.Changed) []impact.Changed {
	var outer symbol.Symbol
	return slices.DeleteFunc(changed, func(c impact.Changed) bool {
		inside := c.Change == impact.Added && c.Kind != symbol.Field && outer.Start < c.Start && c.End <= outer.End
		if !inside && c.Change == impact.Added && (c.Kind == symbol.Function || c.Kind == symbol.Method) {
			outer = c.Symbol
		}
		return inside
	})
}

// traceOne finds what one more of a hunk's symbols reaches, now that the pane shows it.
func (m *Model) traceOne(subject *impactpane.Subject, i int) {
	session, depth, changed := m.change.session, m.options.Depth, subject.Trees[i].Changed()
	m.jobs.Stream(jobImpact, func(ctx context.Context, post jobs.Post) {
		reach(ctx, session, changed, depth, func(tree *impactpane.Tree) { post(func() { subject.Trees[i], m.graph.dirty = tree, true }) })
	})
}

// reach traces one symbol, and shows its tree whenever it has grown.
func reach(ctx context.Context, session *app.Session, changed impact.Changed, depth int, show func(*impactpane.Tree)) {
	var shownAt time.Time
	radius, err := session.Analysis().Radius(ctx, changed, depth, func(sofar impact.Radius) {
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

func (m *Model) outline(session *app.Session, f *document.File, side change.Side, job string) {
	path := f.PathOn(side)
	jobs.Run(m.jobs, job, func(context.Context) ([]symbol.Symbol, error) {
		symbols, _ := session.Analysis().Side(side).Outline(path)
		return symbols, nil
	}, func(symbols []symbol.Symbol, _ error) { *f.Outline.On(side) = symbols })
}

// fetchCallers goes one level further up from a caller in the tree.
func (m *Model) fetchCallers(asked intent.Callers) {
	session := m.change.session
	var partial bool
	jobs.Run(m.jobs, fmt.Sprintf("callers %p", &asked), func(ctx context.Context) ([]impact.Caller, error) {
		reach, err := session.Analysis().Side(asked.Side).Callers(ctx, asked.Of, 1)
		partial = reach.Partial
		return asCallers(session.Change, asked.Side, reach), err
	}, func(callers []impact.Caller, err error) { asked.Deliver(callers, partial, err) })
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
