// Package flow follows calls down from each entry point, and finds the entry points that a change lies below.
//
// Invariant: whether a flow is touched does not depend on the depth to which its calls are listed.
package flow

import (
	"context"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
)

// All returns the flows of a change's head, with their calls to a depth and on to whatever changed.
func All(ctx context.Context, set *changed.Set, depth int) ([]impact.Flow, error) {
	symbols, err := set.Symbols(ctx)
	if err != nil {
		return nil, err
	}
	t := tracer{Set: set, depth: depth, changed: map[eval.Key]bool{}, uses: map[eval.Key][]eval.Def{}}
	for _, s := range symbols {
		t.changed[s.After.Key()] = s.How != impact.Cosmetic
	}
	files := slices.DeleteFunc(slices.Clone(set.Head.Files()), func(f *eval.File) bool { return f.IsTest() || strings.Contains("/"+f.Path, "/vendor/") })
	found := make([][]*link.Link, len(files))
	err = set.Head.Each(ctx, len(files), func(e *eval.Eval, i int) {
		if u := files[i].Whole(); u != nil {
			found[i] = slices.DeleteFunc(slices.Clone(set.Head.Links.Declared(e, u)), func(l *link.Link) bool { return !l.IsEntry() })
		}
	})
	points := slices.Concat(found...)
	if err == nil {
		err = t.explore(ctx, points)
	}
	if err != nil {
		return nil, err
	}
	flows := make([]impact.Flow, len(points))
	return flows, set.Head.Each(ctx, len(points), func(_ *eval.Eval, i int) { flows[i] = t.trace(points[i]) })
}

type tracer struct {
	*changed.Set
	depth   int
	changed map[eval.Key]bool
	// uses lists, for each definition below an entry point, what it calls and the changed data that it uses.
	uses map[eval.Key][]eval.Def
}

// explore fills in the uses of all that the points lead to, level by level.
func (t tracer) explore(ctx context.Context, points []*link.Link) error {
	var next []eval.Def
	for _, p := range points {
		next = append(next, p.Runs...)
	}
	for len(next) > 0 {
		level := slices.DeleteFunc(next, func(d eval.Def) bool {
			_, known := t.uses[d.Key()]
			if !known {
				t.uses[d.Key()] = nil
			}
			return known
		})
		found := make([][]eval.Def, len(level))
		if err := t.Head.Each(ctx, len(level), func(e *eval.Eval, i int) { found[i] = t.usesOf(ctx, e, level[i]) }); err != nil {
			return err
		}
		for i, d := range level {
			t.uses[d.Key()] = found[i]
		}
		next = slices.Concat(found...)
	}
	return nil
}

func (t tracer) usesOf(ctx context.Context, e *eval.Eval, d eval.Def) (used []eval.Def) {
	if d.Is(facts.Abstract) && d.Kind() == facts.Function {
		subs, _ := t.Head.Subs(ctx, d) // it fails only when ctx does, which the caller sees
		for _, sub := range subs {
			used = append(used, sub.Def)
		}
		return eval.Keep(used, func(sub eval.Def) bool { return !query.IsTest(sub) })
	}
	u := d.Unit.Source.Whole()
	if u == nil || d.Kind() == facts.Type && t.changed[d.Key()] {
		return nil
	}
	for _, at := range query.References(u, d.Decl().Start, d.Decl().End) {
		if at.Expr().Role == facts.Import || d.ID == 0 && query.Around(at).Around(facts.Function).Ok() {
			continue
		}
		for _, target := range e.Use(at).Targets {
			runs := target.Kind() == facts.Function || holdsCode(target.Def)
			if (runs || t.changed[target.Key()]) && target.Is(facts.Listed) && !target.IsStub() && !slices.ContainsFunc(used, target.Same) {
				used = append(used, target.Def)
			}
		}
	}
	return append(used, t.linkedFrom(e, u, d)...)
}

// linkedFrom returns what a definition runs by naming it in a string, or by asking for a link.
func (t tracer) linkedFrom(e *eval.Eval, u *eval.Unit, d eval.Def) (used []eval.Def) {
	for _, use := range t.Head.Links.Used(e, u) {
		inFunction := query.Around(use.Site).Around(facts.Function).Ok()
		if use.Pos < d.Decl().Start || d.Decl().End <= use.Pos || use.IsInert() || d.ID == 0 && inFunction {
			continue
		}
		used = append(used, use.Names...)
		for _, l := range t.Head.Links.Resolve(use.Name) {
			used = append(used, l.Runs...)
		}
	}
	return used
}

// holdsCode reports whether a variable is made by wrapping a lambda, as a memoised function or a middleware is.
func holdsCode(d eval.Def) bool {
	value := d.Site(d.Decl().Value)
	return (d.Kind() == facts.Variable || d.Kind() == facts.Constant) && value.Expr().IsCall() &&
		slices.ContainsFunc(value.List(), func(arg eval.Site) bool { return arg.Expr().Op == facts.OpDecl })
}

// step is a definition that a flow reaches, at its least depth. A handler has depth 0 and the parent -1.
type step struct {
	def           eval.Def
	depth, parent int
	listed        bool
}

func (t tracer) trace(p *link.Link) impact.Flow {
	flow := impact.Flow{Entry: query.Entry(p)}
	if f := t.File(flow.File, change.New); f != nil {
		flow.Touched = f.New().Altered(p.Line(), p.Line())
	}
	var steps []step
	seen := map[eval.Key]bool{}
	add := func(defs []eval.Def, depth, parent int) {
		for _, d := range defs {
			if !seen[d.Key()] {
				seen[d.Key()], steps = true, append(steps, step{d, depth, parent, depth <= t.depth})
			}
		}
	}
	add(p.Runs, 0, -1)
	for i := 0; i < len(steps); i++ {
		add(t.uses[steps[i].def.Key()], steps[i].depth+1, i)
		if t.altered(steps[i].def) {
			flow.Touched = true
			for at := i; at >= 0; at = steps[at].parent {
				steps[at].listed = true
			}
		}
	}
	flow.Reaches = len(steps)
	index := map[int]int{-1: -1}
	for i, s := range steps {
		if s.listed {
			index[i] = len(flow.Calls)
			flow.Calls = append(flow.Calls, impact.Call{Symbol: describe(s.def), Depth: s.depth, Parent: index[s.parent], Changed: t.altered(s.def)})
		}
	}
	return flow
}

// altered reports whether the change alters a definition. A lambda and a file's top level go by their lines.
func (t tracer) altered(d eval.Def) bool {
	f := t.File(d.Unit.Source.Path, change.New)
	if f == nil || d.Is(facts.Listed) {
		return t.changed[d.Key()]
	}
	if d.ID != 0 {
		return f.New().Altered(d.Unit.Line(d.Decl().Start), d.Unit.Line(d.Decl().End-1))
	}
	return slices.ContainsFunc(query.References(d.Unit, 0, d.Decl().End), func(at eval.Site) bool {
		return query.Around(at).ID == 0 && at.Expr().Role != facts.Import && f.New().Across(d.Unit.Line(at.Expr().Pos)) == 0
	})
}

func describe(d eval.Def) symbol.Symbol {
	s := query.Symbol(d)
	if s.Name == "" {
		s.Name, s.Line = "(inline)", s.Start
	}
	return s
}
