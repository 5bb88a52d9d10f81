package radius

import (
	"context"
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
)

// findHierarchy fills in the hierarchy of each type and method, as far as the budget goes.
func findHierarchy(ctx context.Context, q *query.Query, all []*Reach, budget *Budget) error {
	e := q.NewEval()
	all = slices.DeleteFunc(all, func(r *Reach) bool { return r.How == impact.Cosmetic || !typeOf(e, r.Def()).Ok() })
	var types []eval.Def
	for _, r := range all {
		if t := typeOf(e, r.Def()); t.Overridable() {
			types = append(types, t)
		}
	}
	types, err := budget.Spend(ctx, q, union([][]eval.Def{types}, eval.Def.Key))
	paid := map[eval.Key]bool{}
	for _, t := range types {
		paid[t.Key()] = true
	}
	if err == nil {
		_, err = q.Uses(ctx, types, nil) // one search for all
	}
	for _, r := range all {
		var supers, subs []query.Relative
		if err == nil {
			supers, err = r.supers(ctx, q, budget.Tight)
		}
		if err == nil && paid[typeOf(e, r.Def()).Key()] {
			subs, err = q.Subs(ctx, r.Def())
		}
		r.Hierarchy = symbol.Hierarchy{Supers: query.Describe(supers), Subs: query.Describe(subs)}
	}
	return err
}

// typeOf returns a type itself, the type of a method, and none for anything else.
func typeOf(e *eval.Eval, d eval.Def) eval.Def {
	switch d.Kind() {
	case facts.Type:
		return d
	case facts.Function:
		return e.Owner(d)
	}
	return eval.Def{}
}

// supers returns what the symbol inherits or overrides. Where types conform without saying so, that takes a search
// for each method's name, so a tight answer holds only the interfaces that the symbol is called through.
func (r *Reach) supers(ctx context.Context, q *query.Query, tight bool) (relatives []query.Relative, err error) {
	if !tight || !r.Def().Language().Checks.Structural {
		return q.Supers(ctx, r.Def())
	}
	for _, step := range r.Trail.Steps {
		if step.Depth == 1 && step.Via.Ok() && !step.Via.IsStub() && !slices.ContainsFunc(relatives, func(k query.Relative) bool { return k.Same(step.Via) }) {
			relatives = append(relatives, query.Relative{Def: step.Via, Relation: symbol.Implements, Depth: 1})
		}
	}
	return relatives, nil
}
