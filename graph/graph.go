// Package graph tells what code touches: who calls a definition, what it calls, and what a change to it breaks.
//
// It needs no build and no index. Each question parses only the files that its answer depends on.
//
// Invariant: source comes from snapshots alone, never from the disk, and the cache changes no answer.
package graph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/mention"
	"ripple/graph/internal/query"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
)

// Cache says where to keep work between runs. The zero Cache keeps none.
type Cache struct {
	// Dir is a folder that is safe to delete.
	Dir string
	// Repository tells apart the repositories that share it.
	Repository string
}

// Graph answers questions about one snapshot. It is safe for concurrent use.
type Graph struct {
	snapshot change.Snapshot
	query    *query.Query
	store    *source.Store
	outlines sync.Map // a path to its outline
}

// New returns the graph of a snapshot. It reads nothing yet.
func New(snapshot change.Snapshot, cache Cache) *Graph {
	return newGraph(snapshot, source.NewStore(cache.Dir, cache.Repository))
}

func newGraph(snapshot change.Snapshot, store *source.Store) *Graph {
	return &Graph{snapshot: snapshot, query: query.New(eval.NewWorld(snapshot, store, languages()), frameworks), store: store}
}

// Parses reports whether src has no syntax errors, and whether the graph knows the language of its path at all.
func Parses(path string, src []byte) (clean, known bool) {
	_, dialect := eval.Recognise(languages(), path)
	if dialect == nil {
		return false, false
	}
	f := dialect.Read(src)
	return f != nil && f.Errors == 0, true
}

// Find returns every symbol that "Name", "Type.Name", "package.Name" or "FILE:LINE" can mean.
func (g *Graph) Find(ctx context.Context, text string) ([]symbol.Symbol, error) {
	defer g.store.Flush()
	defs, err := g.query.Find(ctx, text)
	return describe(defs), err
}

func describe(defs []eval.Def) []symbol.Symbol {
	symbols := make([]symbol.Symbol, len(defs))
	for i, d := range defs {
		symbols[i] = query.Symbol(d)
	}
	return symbols
}

// outline is the symbols of one file, kept since each of its hunks asks for them.
type outline struct {
	defs    []eval.Def
	symbols []symbol.Symbol
}

func (g *Graph) outline(path string) *outline {
	if known, ok := g.outlines.Load(path); ok {
		return known.(*outline)
	}
	u := g.query.Whole(path)
	if u == nil {
		return nil
	}
	defs := query.Listed(u)
	o := &outline{defs, slices.Clip(describe(defs))}
	g.outlines.Store(path, o)
	return o
}

// Outline returns the symbols of a file in the order of its source, and whether the graph could read it.
// The caller must not change the slice.
func (g *Graph) Outline(path string) (symbols []symbol.Symbol, analysed bool) {
	if o := g.outline(path); o != nil {
		return o.symbols, true
	}
	return nil, false
}

// Enclosing returns the innermost symbol that spans a line, if there is one.
func (g *Graph) Enclosing(path string, line int) (symbol.Symbol, bool) {
	o := g.outline(path)
	if o == nil {
		return symbol.Symbol{}, false
	}
	var around []eval.Def
	for i := range o.symbols {
		if o.symbols[i].Start <= line && line <= o.symbols[i].End {
			around = append(around, o.defs[i])
		}
	}
	if d := query.Innermost(around, line); d.Ok() {
		return query.Symbol(d), true
	}
	return symbol.Symbol{}, false
}

func (g *Graph) def(s symbol.Symbol) (eval.Def, error) {
	d, ok := g.query.Def(s)
	if !ok {
		return d, fmt.Errorf("%s:%d does not define %s in this snapshot", s.File, s.Line, s.Name)
	}
	return d, nil
}

// Callers returns the calls that lead to a symbol, to a depth. A function that is passed as a value counts as
// called there; a type is called where it is constructed, and a field or a variable where it is used.
func (g *Graph) Callers(ctx context.Context, s symbol.Symbol, depth int) (symbol.Reach, error) {
	defer g.store.Flush()
	d, err := g.def(s)
	if err != nil {
		return symbol.Reach{}, err
	}
	trails, err := g.query.Reach(ctx, []eval.Def{d}, query.Walk{Depth: depth, Budget: query.DefaultBudget})
	if err != nil {
		return symbol.Reach{}, err
	}
	reach := symbol.Reach{Callers: trails[0].Callers(), Partial: trails[0].Partial}
	uses, err := g.query.Uses(ctx, []eval.Def{d}, nil)
	if err == nil {
		err = g.query.Each(ctx, 1, func(e *eval.Eval, _ int) { reach.Callback = g.query.Callback(e, d, uses[0]) })
	}
	if err != nil {
		return symbol.Reach{}, err
	}
	return g.withUnread(ctx, d, reach)
}

func (g *Graph) withUnread(ctx context.Context, d eval.Def, reach symbol.Reach) (symbol.Reach, error) {
	unread, err := mention.Unread(ctx, g.query, g.query, []eval.Def{d})
	if err != nil {
		return symbol.Reach{}, err
	}
	reach.Unread = unread[0]
	return reach, nil
}

// References returns every use of a symbol, imports included.
func (g *Graph) References(ctx context.Context, s symbol.Symbol) (symbol.Reach, error) {
	defer g.store.Flush()
	d, err := g.def(s)
	if err != nil {
		return symbol.Reach{}, err
	}
	uses, err := g.query.Uses(ctx, []eval.Def{d}, nil)
	if err != nil {
		return symbol.Reach{}, err
	}
	reach := symbol.Reach{Partial: g.query.Incomplete()}
	var describer query.Describer
	for _, hit := range uses[0] {
		reach.Callers = append(reach.Callers, symbol.Caller{Edge: describer.Hit(hit, d), Depth: 1, Parent: -1})
	}
	return g.withUnread(ctx, d, reach)
}

// Callees returns the calls that a symbol makes into the repository.
func (g *Graph) Callees(ctx context.Context, s symbol.Symbol) (calls []symbol.Edge, err error) {
	d, err := g.def(s)
	if err != nil {
		return nil, err
	}
	edges, err := g.edges(ctx, d.Unit, d.Decl().Start, d.Decl().End, false)
	for _, edge := range edges {
		if edge.Relation == symbol.Calls {
			calls = append(calls, edge)
		}
	}
	return calls, err
}

// EdgesIn returns what each name on some lines stands for, if the repository declares it. Locals count too.
func (g *Graph) EdgesIn(ctx context.Context, path string, first, last int) ([]symbol.Edge, error) {
	var all []symbol.Edge
	for _, u := range g.query.Links.Units(path) {
		start, end := query.Span(u, first, last)
		edges, err := g.edges(ctx, u, start, end, true)
		if err != nil {
			return nil, err
		}
		all = append(all, edges...)
	}
	return all, nil
}

func (g *Graph) edges(ctx context.Context, u *eval.Unit, start, end uint32, locals bool) (edges []symbol.Edge, err error) {
	add := func(edge symbol.Edge) { edges = append(edges, edge) }
	err = g.query.Each(ctx, 1, func(e *eval.Eval, _ int) {
		g.query.Edges(e, query.References(u, start, end), locals, add)
		g.query.LinkEdges(e, u, start, end, add)
	})
	return edges, err
}

// Hierarchy returns a type's supertypes and subtypes, or what a method overrides and what overrides it.
func (g *Graph) Hierarchy(ctx context.Context, s symbol.Symbol) (symbol.Hierarchy, error) {
	defer g.store.Flush()
	d, err := g.def(s)
	if err != nil {
		return symbol.Hierarchy{}, err
	}
	supers, err := g.query.Supers(ctx, d)
	if err != nil {
		return symbol.Hierarchy{}, err
	}
	subs, err := g.query.Subs(ctx, d)
	return symbol.Hierarchy{Supers: query.Describe(supers), Subs: query.Describe(subs)}, err
}

// Edges hands out the whole graph, in the same order on every run. progress, if not nil, is called
// from any goroutine as files are read.
func (g *Graph) Edges(ctx context.Context, progress func(done, total int), emit func(symbol.Edge) error) error {
	defer g.store.Flush()
	var done atomic.Int64
	units, err := g.query.Load(ctx, func() {
		if progress != nil {
			progress(int(done.Add(1)), len(g.query.Files()))
		}
	})
	if err == nil {
		err = g.query.Graph(ctx, units, emit)
	}
	if err == nil {
		err = g.query.Err()
	}
	if faults := g.query.Faults(); err == nil && len(faults) > 0 {
		err = fmt.Errorf("the graph is incomplete, as ripple failed on %s (%s); please report it", cmp.Or(faults[0].Path, "some code"), faults[0].Cause)
	}
	return err
}
