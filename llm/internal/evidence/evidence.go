// Package evidence ranks the lines outside a change by how likely they are to show a bug in it.
//
// It follows the data. Each name on a changed line is a lead: to the other uses of a field, the body of a callee,
// the lines that use a local. The best lines that the leads reach give the next leads, for three rounds.
// A line scores by the weight of the leads that reach it, so one that several reach comes first.
//
// Invariant: the ranking is a pure function of the change and the graph, its work is bounded whatever their size,
// and it never enters a withheld file.
package evidence

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"ripple/graph"
	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
	"ripple/llm/internal/source"
)

// Role says how a line is related to the change.
type Role string

// The roles of lines.
const (
	Enclosing Role = "enclosing"
	Callee    Role = "callee"
	CallSite  Role = "call-site"
	Type      Role = "type"
	Value     Role = "value"
	Override  Role = "override"
	Test      Role = "test"
	Sibling   Role = "sibling"
	Comment   Role = "comment"
)

// Line is a line of the head.
type Line struct {
	place
	// In is the definition around it, and is zero at the top level.
	In   symbol.Symbol
	Role Role
	// Why is the relation in words, such as "writes Config.dataDir". It never quotes a string, which may be a secret.
	Why   string
	Score float64
}

type place struct {
	File   string
	Number int
}

// Subject is some lines to find evidence about.
type Subject struct {
	File *change.File
	Hunk *change.Hunk
	// Weight is 1 for an ordinary hunk.
	Weight float64
}

// Definition is a symbol on one side of the change.
type Definition struct {
	symbol.Symbol
	Side change.Side
}

// Found is the evidence about some subjects.
type Found struct {
	// Enclosing lists the definitions around the changed lines, and Callees what those lines surely call.
	Enclosing, Callees []Definition
	// Lines is sorted, the best first.
	Lines []Line
}

// Finder finds evidence about one change. It is safe for concurrent use.
type Finder struct {
	Files    *source.Files
	Analysis func() *graph.Analysis
	texts    sync.Map // a path of the head to its *text
}

// round bounds one round of the walk.
type round struct {
	// leads are followed, and a name that more than files files hold is sought only near its lead.
	leads, files int
}

var rounds = []round{{leads: 60, files: 80}, {leads: 50, files: 30}, {leads: 40, files: 15}}

// walk is one search for evidence.
type walk struct {
	*Finder
	ctx  context.Context
	head *graph.Graph
	// err is the first failure of the graph. The walk goes on without that answer.
	err error

	found      Found
	vocabulary vocabulary
	// changed holds the lines that the subjects add, which are no evidence.
	changed map[place]bool
	leads   map[leadKey]*lead
	hits    map[place]*hit
	// wrappers holds the leads through functions that only pass a call on.
	wrappers []*lead
}

// Find returns the evidence about some subjects. With an error, it is what could still be found.
func (f *Finder) Find(ctx context.Context, subjects []Subject) (Found, error) {
	w := &walk{
		Finder: f, ctx: ctx, head: f.Analysis().Head, vocabulary: vocabulary{terms: map[string]float64{}},
		changed: map[place]bool{}, leads: map[leadKey]*lead{}, hits: map[place]*hit{},
	}
	for _, s := range subjects {
		w.seed(s)
	}
	for i, r := range rounds {
		if i > 0 {
			w.expand()
		}
		w.follow(w.nextLeads(r.leads), r.files)
		w.followWrappers(r)
		w.rescore()
	}
	w.found.Lines = w.withSurroundings()
	return w.found, w.err
}

func (w *walk) check(err error) { w.err = cmp.Or(w.err, err) }

// hit is a line that leads have reached.
type hit struct {
	Line
	// The strongest of the reasons gives the line its role and its words.
	reasons
	terms    []string
	expanded bool
}

// reach records that a lead reaches a line with a weight.
func (w *walk) reach(line Line, weight float64) {
	t := w.text(line.File)
	if w.changed[line.place] || !t.hasContent(line.Number) || t.isImport(line.Number) {
		return
	}
	if t.isComment(line.Number) && line.Role != Comment {
		weight *= inComment
	}
	if t.isTest || line.In.Test {
		weight *= inTest
	}
	h := w.hits[line.place]
	if h == nil {
		h = &hit{terms: termsOf(t.line(line.Number))}
		w.hits[line.place] = h
	}
	if h.add(weight) {
		h.Line = line
	}
}

func (w *walk) rescore() {
	rarity := rarityOfTerms(w.hits)
	for _, h := range w.hits {
		h.Score = h.total(0.5, 2.5) * w.vocabulary.affinity(h.terms, rarity)
	}
}

// ranked returns the hits, the best first.
func (w *walk) ranked() []*hit {
	hits := make([]*hit, 0, len(w.hits))
	for _, h := range w.hits {
		hits = append(hits, h)
	}
	slices.SortFunc(hits, func(a, b *hit) int { return compareLines(a.Line, b.Line) })
	return hits
}

func compareLines(a, b Line) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.File, b.File), a.Number-b.Number)
}

// expand takes the names on the best lines so far for new leads.
func (w *walk) expand() {
	const mostLines = 80
	hits := slices.DeleteFunc(w.ranked(), func(h *hit) bool { return h.expanded || h.Role == Comment })
	for _, h := range hits[:min(len(hits), mostLines)] {
		h.expanded = true
		weight := min(h.Score, 1) * nextRound
		edges, err := w.head.EdgesIn(w.ctx, h.File, h.Number, h.Number)
		w.check(err)
		w.addLeads(origin{change.New, h.place, h.In}, edges, func(string) float64 { return weight })
		w.addCallersLead(h, weight)
	}
}
