package prompt

import (
	"context"
	"slices"
	"strings"

	"ripple/graph"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/llm/internal/evidence"
	"ripple/llm/internal/retrieve"
	"ripple/llm/internal/source"
)

// How many chunks of similar code are offered: ahead of the ranked evidence, and in all.
const (
	firstSimilar = 3
	mostSimilar  = 8
)

// gatherer fills one page.
type gatherer struct {
	*Builder
	*page
	ctx      context.Context
	batch    Batch
	analysis *graph.Analysis
	// failed is true once a query of the graph has failed. The steps go on without its answer.
	failed bool

	found   evidence.Found
	radii   []impact.Radius
	similar []retrieve.Chunk
}

// fill offers the page all that bears on the batch, in the order of this list.
func (g *gatherer) fill(request Request) error {
	g.offerAlike()
	needsEvidence := !g.batch.isHarmless || request.Finding != nil
	if request.Mode.Retrieves() && needsEvidence {
		if err := g.retrieve(request.Search); err != nil {
			return err
		}
	}
	if request.Mode.UsesGraph() {
		g.analysis = g.Analysis()
		g.surveyChanged()
		if needsEvidence {
			g.findEvidence(request.Finding)
		}
		g.offerHeads()
		g.offerChecks()
		if needsEvidence {
			g.limited(0.25, g.offerCallSites)
			g.limited(0.5, g.offerCallees)
		}
		g.limited(0.1, g.offerUnread)
		g.offerCommits()
		g.offerRestOfChange()
		g.offerSimilar(firstSimilar)
		g.offerEvidence()
		g.missUses()
	}
	g.offerSimilar(mostSimilar)
	return g.ctx.Err()
}

// limited lets a step use only a share of the room that is left.
func (g *gatherer) limited(share float64, step func()) {
	kept := int(float64(max(g.page.room, 0)) * (1 - share))
	g.page.room -= kept
	step()
	g.page.room += kept
}

func (g *gatherer) check(err error) {
	if err != nil && !g.failed {
		g.failed = true
		g.note("The graph could not answer in full, so code may be missing here: " + err.Error())
	}
}

// surveyChanged asks the graph for the callers of what the batch alters.
func (g *gatherer) surveyChanged() {
	var unread []string
	for _, u := range g.batch.Units {
		changed, analysed := g.analysis.Changed(u.File, u.Hunk)
		if !analysed && u.File.MayHoldLogic() && !slices.Contains(unread, u.File.Path) {
			unread = append(unread, u.File.Path)
		}
		for _, c := range changed {
			g.surveyRadius(c)
		}
	}
	if len(unread) > 0 {
		g.note("The graph cannot read " + some(unread) + ", so its callers are unknown.")
	}
}

// findEvidence ranks the lines that bear on the batch's changed lines, and above all on the finding's, if there is one.
func (g *gatherer) findEvidence(f *finding.Finding) {
	var subjects []evidence.Subject
	weight := 1.0
	if f != nil && f.Line > 0 {
		subjects, weight = append(subjects, g.subjectOf(*f)), 0.5
	}
	for _, u := range g.batch.Units {
		subjects = append(subjects, evidence.Subject{File: u.File, Hunk: u.Hunk, Weight: weight})
	}
	var err error
	g.found, err = g.Evidence.Find(g.ctx, subjects)
	g.check(err)
}

// subjectOf presents a finding's lines as if they had been changed.
func (g *gatherer) subjectOf(f finding.Finding) evidence.Subject {
	s := evidence.Subject{File: g.Files.Changed(f.Side, f.File), Hunk: new(change.Hunk), Weight: 1}
	if s.File == nil {
		s.File = &change.File{Path: f.File}
	}
	lines, _ := g.Files.Lines(f.Side, f.File) // with no lines there is no evidence
	for n := f.Line; n <= min(f.EndLine, len(lines)); n++ {
		if f.Side == change.Old {
			s.Hunk.OldStart, s.Hunk.OldLines = f.Line, n-f.Line+1
			s.Hunk.Lines = append(s.Hunk.Lines, change.Line{Op: change.Delete, Old: n, Text: lines[n-1]})
		} else {
			s.Hunk.NewStart, s.Hunk.NewLines = f.Line, n-f.Line+1
			s.Hunk.Lines = append(s.Hunk.Lines, change.Line{Op: change.Add, New: n, Text: lines[n-1]})
		}
	}
	return s
}

// offer shows a definition whole, or notes that it was left out.
func (g *gatherer) offer(role Role, d evidence.Definition, why string) {
	e, whole := excerpt{role, d.Side, d.File, d.Name + " " + why}, span{d.Start, d.End}
	if !g.add(e, whole) {
		g.miss(d.Name, e, whole)
	}
}

// offerHeads adds the first line of each enclosing definition, so that no hunk stands nameless.
// Whatever else is shown of that definition then joins the hunk.
func (g *gatherer) offerHeads() {
	for _, d := range g.found.Enclosing {
		if d.Side == change.New {
			g.addToHunks(d.File, span{d.Line, d.Line})
		}
	}
}

// offerCallees adds the bodies of what the changed lines call, the shortest first. The bug that a diff hides is most
// often in one of them. Of those that do not fit, the ranked evidence has the lines that matter.
func (g *gatherer) offerCallees() {
	callees := slices.Clone(g.found.Callees)
	slices.SortStableFunc(callees, func(a, b evidence.Definition) int { return (a.End - a.Start) - (b.End - b.Start) })
	for _, d := range callees {
		g.offer(evidence.Callee, d, "is called")
	}
}

// offerEvidence adds the ranked lines for as long as there is room.
func (g *gatherer) offerEvidence() {
	const leastRoom = 12 // tokens, about a line's
	for _, line := range g.found.Lines {
		if g.page.room < leastRoom {
			return
		}
		e, spans := excerpt{line.Role, change.New, line.File, line.Why}, []span{{line.Number, line.Number}}
		if line.In.File != "" && line.In.Kind != symbol.File {
			e.title, spans = strings.TrimSpace(line.In.Name+" "+line.Why), append(spans, span{line.In.Line, line.In.Line})
			if lines, _ := g.Files.Lines(change.New, line.File); line.In.End == line.Number+1 && line.In.End <= len(lines) && source.IsFiller(lines[line.Number]) {
				spans[0].end++ // or the definition would seem to go on
			}
		}
		g.add(e, spans...)
	}
}

// retrieve looks for code like the changed lines.
func (g *gatherer) retrieve(options retrieve.Options) error {
	var query []string
	for _, s := range g.sections {
		for _, r := range s.rows {
			if r.role == Hunk && r.op != change.Keep {
				query = append(query, r.text)
			}
		}
	}
	// The hunks' own chunks rank first, and are dropped where they add nothing.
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
		chunk := symbol.Symbol{Name: c.Name, File: c.File, Start: c.Start, End: c.End}
		if chunk.Name == "" {
			chunk.Name = "part of " + c.File
		}
		g.offer(Similar, evidence.Definition{Symbol: chunk, Side: change.New}, "is similar code")
	}
}
