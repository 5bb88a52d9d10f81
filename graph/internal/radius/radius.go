// Package radius works out what changed definitions reach: their callers, their hierarchy, and the tests and
// entry points above them.
//
// Invariant: the callers to the depth that was asked for are the answer, and only a gap in them makes it
// partial. All else is sought within a [Budget], so that it cannot cost much more than they do.
package radius

import (
	"context"
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
)

// Reach is what one changed symbol reaches.
type Reach struct {
	changed.Symbol
	Trail     *query.Trail
	Callers   []impact.Caller
	Unread    []impact.Unread
	Hierarchy symbol.Hierarchy
	Above
}

// Describe returns the reach as plain data.
func (r *Reach) Describe() impact.Radius {
	described := impact.Radius{
		Changed: r.Symbol.Describe(), Callers: r.Callers, Unread: r.Unread, Hierarchy: r.Hierarchy,
		Entries: r.Entries, MoreTests: !r.Complete, Tested: r.Tested, Partial: r.Trail.Partial,
	}
	for _, test := range r.Tests {
		described.Tests = append(described.Tests, query.Symbol(test))
	}
	return described
}

// Finder finds the reach of the symbols of one change.
type Finder struct {
	*changed.Set
	Depth int
	// Found, if not nil, is told of direct callers as they turn up, in no fixed order.
	Found func([]impact.Caller)
}

// Callers returns the reach of each symbol, with only its callers and its unread places filled in.
func (f Finder) Callers(ctx context.Context, symbols []changed.Symbol) ([]*Reach, error) {
	all := make([]*Reach, len(symbols))
	for i, s := range symbols {
		all[i] = &Reach{Symbol: s}
	}
	for _, side := range []change.Side{change.New, change.Old} {
		if err := f.follow(ctx, on(all, side), side); err != nil {
			return nil, err
		}
	}
	if err := f.addDangling(ctx, all); err != nil {
		return nil, err
	}
	return all, f.addUnread(ctx, all)
}

func on(all []*Reach, side change.Side) []*Reach {
	return slices.DeleteFunc(slices.Clone(all), func(r *Reach) bool { return r.Side() != side })
}

func (f Finder) follow(ctx context.Context, all []*Reach, side change.Side) error {
	if len(all) == 0 {
		return nil
	}
	roots := make([]eval.Def, len(all))
	for i, r := range all {
		roots[i] = r.Def()
	}
	var describe query.Describer
	walk := query.Walk{Depth: f.Depth, Users: true, Budget: query.DefaultBudget}
	if f.Found != nil {
		walk.Found = func(d eval.Def, hits []query.Hit) {
			var callers []impact.Caller
			for _, hit := range hits {
				if query.Counts(hit, d, true) {
					callers = append(callers, f.caller(&describe, query.Step{Hit: hit, Of: d, Depth: 1, Parent: -1}, side))
				}
			}
			f.Found(callers)
		}
	}
	trails, err := f.Query(side).Reach(ctx, roots, walk)
	for i, trail := range trails {
		all[i].Trail, all[i].Callers = trail, make([]impact.Caller, len(trail.Steps))
		for j, step := range trail.Steps {
			all[i].Callers[j] = f.caller(&describe, step, side)
		}
	}
	return err
}

// caller describes a step. One that was found in the base is placed in the head, if its line is still there.
func (f Finder) caller(describe *query.Describer, step query.Step, side change.Side) impact.Caller {
	if side == change.Old {
		if now, kept := f.Across(step.Site, side); kept {
			step.Site, side = now, change.New
		}
	}
	use := symbol.Caller{Edge: describe.Hit(step.Hit, step.Of), Depth: step.Depth, Parent: step.Parent}
	return impact.Caller{Caller: use, Side: side, Updated: f.Updated(step.Site, side)}
}

// addDangling adds the uses that still name a renamed or moved symbol as it was.
func (f Finder) addDangling(ctx context.Context, all []*Reach) error {
	all = slices.DeleteFunc(on(all, change.New), func(r *Reach) bool { return !r.Relocated() })
	former := make([]eval.Def, len(all))
	for i, r := range all {
		former[i] = r.Before
	}
	uses, err := f.Base.Uses(ctx, former, nil)
	if err != nil {
		return err
	}
	var describe query.Describer
	e := f.Head.NewEval()
	for i, r := range all {
		var dangling []impact.Caller
		for _, hit := range uses[i] {
			if hit.Confidence == symbol.Possible || hit.Role == facts.Import {
				continue
			}
			if now, kept := f.Across(hit.Site, change.Old); kept && !e.Use(now).Ok() {
				hit.Site = now
				dangling = append(dangling, f.caller(&describe, query.Step{Hit: hit, Of: r.After, Depth: 1, Parent: -1}, change.New))
			}
		}
		r.prepend(dangling)
	}
	return nil
}

// prepend puts direct callers first, unless their places are listed already.
func (r *Reach) prepend(direct []impact.Caller) {
	direct = slices.DeleteFunc(direct, func(c impact.Caller) bool {
		return slices.ContainsFunc(r.Callers, func(known impact.Caller) bool {
			return known.Line == c.Line && known.Column == c.Column && known.File == c.File
		})
	})
	for i := range r.Callers {
		if r.Callers[i].Parent >= 0 {
			r.Callers[i].Parent += len(direct)
		}
	}
	r.Callers = append(direct, r.Callers...)
}

// Widen fills in the rest of each reach: its hierarchy, its tests and its entry points.
func (f Finder) Widen(ctx context.Context, all []*Reach) error {
	for _, side := range []change.Side{change.New, change.Old} {
		if err := searchAbove(ctx, f.Set, f.Query(side), on(all, side), NewBudget(f.Head, f.Depth)); err != nil {
			return err
		}
		if err := findHierarchy(ctx, f.Query(side), on(all, side), NewBudget(f.Head, f.Depth)); err != nil {
			return err
		}
	}
	return nil
}
