package radius

import (
	"context"
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
	"ripple/graph/internal/query"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
)

// Above is what lies at the top of the chains of calls that lead to a symbol, at any depth.
type Above struct {
	// Tests are the test cases that reach it, nearest first. A test file's own code stands for all its cases.
	Tests   []eval.Def
	Entries []impact.Entry
	// Tested is true when any test code reaches it, or may.
	Tested bool
	// Complete is true when every chain was followed to its end.
	Complete bool
	// passed are the definitions on the way, the symbol included. A file stands for its code outside all others.
	// If group is not nil, more lie on the way of its searches; see [Passing].
	passed []eval.Def
	group  *group
}

// upwardSearch is the search above one symbol.
type upwardSearch struct {
	*Reach
	query    *query.Query
	links    *link.Index
	frontier []eval.Def
	seen     map[eval.Key]bool
	// peers holds all the searches by their symbols. This one has passed retraced of those, and stopped at the lenders.
	peers    map[eval.Key]*upwardSearch
	retraced int
	lenders  []*upwardSearch
}

// searchAbove follows the callers of all symbols together, level by level, for as long as the budget lasts.
func searchAbove(ctx context.Context, set *changed.Set, q *query.Query, all []*Reach, budget *Budget) error {
	var searches []*upwardSearch
	e := q.NewEval()
	paid := map[eval.Key]bool{} // the definitions whose uses are known
	peers := map[eval.Key]*upwardSearch{}
	for _, r := range all {
		a := &upwardSearch{Reach: r, peers: peers, query: q, links: q.Links, seen: map[eval.Key]bool{}}
		a.Complete, paid[r.Def().Key()] = true, true
		for _, step := range r.Trail.Steps {
			paid[step.Of.Key()] = true
		}
		if r.How != impact.Cosmetic {
			a.visit(e, r.Def())
			a.enterInline(e, set)
			searches, peers[r.Def().Key()] = append(searches, a), a
		}
	}
	defer share(slices.Clone(searches))
	for len(searches) > 0 {
		uses, err := nextLevel(ctx, q, searches, paid, budget)
		if err != nil {
			return err
		}
		if err := q.Each(ctx, len(searches), func(e *eval.Eval, i int) { searches[i].advance(e, uses, budget.Tight) }); err != nil {
			return err
		}
		searches = slices.DeleteFunc(searches, func(a *upwardSearch) bool { return len(a.frontier) == 0 })
	}
	return nil
}

// nextLevel returns the uses of as much of the frontiers as can be paid for.
func nextLevel(ctx context.Context, q *query.Query, searches []*upwardSearch, paid map[eval.Key]bool, budget *Budget) (map[eval.Key][]query.Hit, error) {
	var known, unknown []eval.Def
	listed := map[eval.Key]bool{}
	for _, a := range searches {
		for _, d := range a.frontier {
			free, priced := paid[d.Key()]
			switch {
			case listed[d.Key()]:
			case free:
				known = append(known, d)
			case !priced:
				unknown, paid[d.Key()] = append(unknown, d), false
			}
			listed[d.Key()] = true
		}
	}
	afforded, err := budget.Spend(ctx, q, unknown)
	if err != nil {
		return nil, err
	}
	known = append(known, afforded...)
	hits, err := q.Uses(ctx, known, nil)
	uses := make(map[eval.Key][]query.Hit, len(known))
	for i := range hits {
		uses[known[i].Key()], paid[known[i].Key()] = hits[i], true
	}
	return uses, err
}

func (a *upwardSearch) advance(e *eval.Eval, uses map[eval.Key][]query.Hit, tight bool) {
	frontier := a.frontier
	a.frontier = nil
	for _, d := range frontier {
		hits, searched := uses[d.Key()]
		a.Complete = a.Complete && searched
		// In a very large repository, the evidence is sought for the changed symbol alone.
		if searched && (!tight || d.Same(a.Def())) {
			if how := a.query.Callback(e, d, hits); how != "" {
				a.Entries = append(a.Entries, impact.Entry{Symbol: query.Symbol(d), EntryKind: impact.Callback, Label: query.Name(d) + ": " + how})
			}
		}
		for _, hit := range hits {
			switch {
			case !query.Counts(hit, d, d == a.Def()), hit.IsInert():
			case hit.Confidence == symbol.Possible:
				// A guess by name is not followed, so where it leads stays unknown.
				a.Tested = a.Tested || query.IsTest(hit.Site.In())
				a.Complete = a.Complete && query.IsTest(hit.Site.In())
			default:
				a.enter(a.links.Through(e, hit.Site, d))
				a.visit(e, query.Around(hit.Site))
			}
		}
	}
	if tight && a.Tested && len(a.frontier) > 0 {
		a.frontier, a.Complete = nil, false
	}
}

func (a *upwardSearch) visit(e *eval.Eval, d eval.Def) {
	if a.seen[d.Key()] {
		return
	}
	if a.seen[d.Key()] = true; a.borrows(d) {
		return
	}
	a.enter(a.links.Own(e, d))
	test := query.IsTest(d)
	a.Tested, a.passed = a.Tested || test, append(a.passed, d)
	switch {
	case test && (d.ID == 0 || d.Kind() == facts.Test || d.Is(facts.TestCase)):
		a.Tests = append(a.Tests, d)
	case d.ID != 0:
		a.frontier = append(a.frontier, d)
		// What a function makes, such as a closure or an object literal, is handed on by that function.
		inLiteral := d.Parent().Kind() == facts.Type && d.Parent().Name() == ""
		isWrapped := d.Kind() == facts.Function && (d.Parent().Kind() == facts.Constant || d.Parent().Kind() == facts.Variable) // forwardRef(function Field() {…})
		if inLiteral || isWrapped || d.Parent().Around(facts.Function).Ok() {
			a.visit(e, eval.Def{Unit: d.Unit, ID: d.Unit.Listed(d.Decl().Parent)})
		}
	}
}

// enter notes the entry points among some links, and goes on to whatever asks for them.
func (a *upwardSearch) enter(links []*link.Link) {
	for _, l := range links {
		if l.IsEntry() && !slices.Contains(a.Entries, query.Entry(l)) {
			a.Entries = append(a.Entries, query.Entry(l))
		}
		if a.links.IsUsed(l.Declares.Namespace) && !a.seen[l.Key()] {
			a.seen[l.Key()], a.frontier = true, append(a.frontier, l.Def)
		}
	}
}

// enterInline adds the entry points whose handlers are written inside the symbol, if the change alters them.
func (a *upwardSearch) enterInline(e *eval.Eval, set *changed.Set) {
	d := a.Def()
	f := set.File(d.Unit.Source.Path, a.Side())
	if f == nil {
		return
	}
	a.enter(slices.DeleteFunc(slices.Clone(a.links.Declared(e, d.Unit)), func(l *link.Link) bool {
		return !l.Registered || !slices.ContainsFunc(l.Runs, func(run eval.Def) bool {
			return run.Within(d) && f.On(a.Side()).Altered(d.Unit.Line(run.Decl().Start), d.Unit.Line(run.Decl().End-1))
		})
	}))
}
