package prompt

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ripple/graph"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/llm/internal/retrieve"
	"ripple/llm/internal/source"
	"ripple/llm/tokens"
)

// How many chunks of similar code are offered: ahead of the graph's lesser pieces, and in all.
const (
	firstSimilar = 3
	mostSimilar  = 8
)

// gatherer fills one page.
type gatherer struct {
	*Builder
	*page
	ctx      context.Context
	unit     Unit
	analysis *graph.Analysis
	// failed is true once a query of the graph has failed. The steps go on without its answer.
	failed bool

	// enclosing are the definitions around the lines in question, and uses is what those lines name.
	enclosing []definition
	uses      []use
	locals    []definition
	radii     []impact.Radius
	similar   []retrieve.Chunk
}

// definition is a symbol on one side of the change.
type definition struct {
	symbol.Symbol
	side change.Side
}

// fill offers the page all that bears on the unit. This list is the ranking.
func (g *gatherer) fill(request Request) error {
	if request.Mode.Retrieves() {
		if err := g.retrieve(request.Search); err != nil {
			return err
		}
	}
	if request.Mode.UsesGraph() {
		g.analysis = g.Analysis()
		g.survey(request.Finding)
		g.offerHeads()
		g.offerChecks()
		g.offerCallSites(firstSites, 0)
		g.offerCallees()
		g.offerCallSites(firstSites, nearLines)
		g.offerEnclosing()
		g.offerUnread()
		g.offerCommits()
		g.offerSimilar(firstSimilar)
		g.offerLikelyCallees()
		g.offerValues()
		g.offerOverrides()
		g.offerSiblings()
		g.offerTypes()
		g.offerTests()
		g.offerDeeperCallees()
		g.offerCallSites(mostSites, nearLines)
		g.offerGuards()
		g.offerComments()
	}
	g.offerSimilar(mostSimilar)
	return g.ctx.Err()
}

func (g *gatherer) check(err error) {
	if err != nil && !g.failed {
		g.failed = true
		g.note("The graph could not answer in full, so code may be missing here: " + err.Error())
	}
}

// survey asks the graph about the finding's lines, if there is one, and then about the unit's changed lines.
func (g *gatherer) survey(f *finding.Finding) {
	if f != nil && f.Line > 0 {
		var lines []int
		for n := f.Line; n <= f.EndLine; n++ {
			lines = append(lines, n)
		}
		g.surveyLines(f.Side, f.File, lines)
		for _, d := range g.enclosing {
			g.surveyRadius(impact.Changed{Symbol: d.Symbol, Side: d.side, Change: impact.Body})
		}
	}
	for _, side := range []change.Side{change.New, change.Old} {
		g.surveyLines(side, g.unit.File.PathOn(side), g.unit.changed(side))
	}
	changed, analysed := g.analysis.Changed(g.unit.File, g.unit.Hunk)
	if !analysed {
		g.note("The graph cannot read this file, so its callers are unknown.")
	}
	for _, c := range changed {
		g.surveyRadius(c)
	}
	for _, c := range changed {
		for _, outer := range g.outerFunctions(definition{c.Symbol, c.Side}) {
			g.surveyRadius(impact.Changed{Symbol: outer.Symbol, Side: outer.side, Change: impact.Body})
		}
	}
}

// outerFunctions returns the functions that a definition is nested in. A change to a closure is one to its maker too.
func (g *gatherer) outerFunctions(d definition) []definition {
	var outer []definition
	outline, _ := g.analysis.Side(d.side).Outline(d.File)
	for _, s := range slices.Backward(outline) {
		if s.Kind != symbol.Type && !s.TestCase && s.Offset < d.Offset && s.Start <= d.Start && d.End <= s.End && s.Start < s.End {
			outer = append(outer, definition{s, d.side})
		}
	}
	return outer
}

// offer shows a definition whole, or notes that it was left out.
func (g *gatherer) offer(role Role, d definition, why string) {
	e, whole := excerpt{role, d.side, d.File, d.Name + ", " + why}, span{d.Start, d.End}
	if !g.add(e, whole) {
		g.miss(d.Name, e, whole)
	}
}

// offerShort shows a definition whole if it has at most the given lines, and else as many from its start.
func (g *gatherer) offerShort(role Role, d definition, why string, lines int) {
	if d.End-d.Start >= lines {
		g.miss("the rest of "+d.Name, excerpt{side: d.side, file: d.File}, span{d.Start, d.End})
		d.End, why = d.Start+lines-1, why+" (its start)"
	}
	g.offer(role, d, why)
}

// offerComments adds the comments that document the enclosing definitions and the callees: their contracts.
func (g *gatherer) offerComments() {
	const longest = 12 // lines
	for _, d := range slices.Concat(g.enclosing, g.callees(true)) {
		lines, _ := g.Files.Lines(d.side, d.File) // with no lines there is no comment
		if start := source.CommentStart(lines, d.Start); d.Start-start <= longest && g.shows(d.side, d.File, span{d.Start, d.Start}) {
			g.add(excerpt{Comment, d.side, d.File, d.Name}, span{start, d.Start})
		}
	}
}

// offerCommits adds the newest messages: all their subjects, and their bodies as far as a small share of the budget goes.
func (g *gatherer) offerCommits() {
	const most, share = 8, 16
	if g.Change.Commits == nil {
		return
	}
	commits, _ := g.Change.Commits() // a history that cannot be read is no reason to stop a review
	commits = commits[max(len(commits)-most, 0):]
	var lines []string
	for _, commit := range commits {
		lines = append(lines, "- "+commit.Subject)
		body := source.Split(g.Files.Prose(strings.TrimSpace(commit.Body)))
		lines = append(lines, body[:tokens.Fit(body, g.Budget/share/len(commits))]...)
	}
	if len(lines) > 0 && !g.note("## Commit messages\n"+strings.Join(lines, "\n")) {
		g.miss("the commit messages", excerpt{}, span{})
	}
}

// offerChecks adds what the graph found wrong with these lines, and the places that it found broken.
func (g *gatherer) offerChecks() {
	const most = 6
	all, err := g.whole(g.ctx)
	g.check(err)
	var lines []string
	var checks []impact.Check
	for _, c := range all.checks {
		here := g.unit.Covers(c.Cause.Side, c.Cause.File, c.Cause.Line) || g.unit.Covers(c.Side, c.File, c.Line)
		if here && !g.Files.Withheld(c.File, c.Cause.File) {
			checks = append(checks, c)
		}
	}
	for _, c := range checks[:min(len(checks), most)] {
		lines = append(lines, fmt.Sprintf("- %s in %s: %s", c.Level, c.File, c.Message))
	}
	if len(checks) > most {
		lines = append(lines, fmt.Sprintf("- and %d more", len(checks)-most))
	}
	if len(lines) > 0 && !g.note("## The graph's checks, which the user has seen\n"+strings.Join(lines, "\n")) {
		g.miss("the graph's checks", excerpt{}, span{})
	}
	for _, c := range checks[:min(len(checks), most)] {
		if !g.unit.Covers(c.Side, c.File, c.Line) {
			g.add(excerpt{CallSite, c.Side, c.File, "named by the check " + c.Rule}, span{c.Line, c.Line})
		}
	}
}

// retrieve looks for code like the hunk's changed lines.
func (g *gatherer) retrieve(options retrieve.Options) error {
	var query []string
	for _, r := range g.sections[0].rows {
		if r.role == Hunk && r.op != change.Keep {
			query = append(query, r.text)
		}
	}
	// The hunk's own chunks rank first, and are dropped where they add nothing.
	chunks, err := g.Index.Search(g.ctx, strings.Join(query, "\n"), 2*mostSimilar, options)
	for _, c := range chunks {
		if len(g.similar) < mostSimilar && !g.shows(change.New, c.File, span{c.Start, c.End}) {
			g.similar = append(g.similar, c)
		}
	}
	return err
}

func (g *gatherer) offerSimilar(most int) {
	for _, c := range g.similar[:min(most, len(g.similar))] {
		name := c.Name
		if name == "" {
			name = "part of " + c.File
		}
		g.offer(Similar, definition{symbol.Symbol{Name: name, File: c.File, Start: c.Start, End: c.End}, change.New}, "similar code")
	}
}
