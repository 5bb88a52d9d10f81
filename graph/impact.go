package graph

import (
	"context"
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/check"
	"ripple/graph/internal/flow"
	"ripple/graph/internal/radius"
	"ripple/graph/internal/risk"
	"ripple/graph/internal/sibling"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

func (a *Analysis) file(f *change.File) *changed.File {
	if f.Status == change.Deleted {
		return a.set().File(f.Path, change.Old)
	}
	return a.set().File(f.Path, change.New)
}

// Changed returns the symbols that a hunk alters, and whether the graph could read its file.
// With no hunk, it returns those of the whole file.
func (a *Analysis) Changed(file *change.File, hunk *change.Hunk) (symbols []impact.Changed, analysed bool) {
	f := a.file(file)
	if f == nil || !f.Analysed() {
		return nil, false
	}
	found := f.Pairs()
	if hunk != nil {
		found = f.In(hunk)
	}
	for _, s := range found {
		if s.How != "" {
			symbols = append(symbols, s.Describe())
		}
	}
	return symbols, true
}

// Radius returns what a symbol reaches, with its callers to a depth. sofar, if not nil, is given
// the callers that have been found up to then, one call at a time and from any goroutine.
func (a *Analysis) Radius(ctx context.Context, c impact.Changed, depth int, sofar func(impact.Radius)) (impact.Radius, error) {
	defer a.Head.store.Flush()
	d, err := a.Side(c.Side).def(c.Symbol)
	if err != nil {
		return impact.Radius{}, err
	}
	finder := radius.Finder{Set: a.set(), Depth: depth}
	if sofar != nil {
		var callers []impact.Caller
		finder.Found = func(more []impact.Caller) {
			callers = append(callers, more...)
			sofar(impact.Radius{Changed: c, Callers: slices.Clip(callers)})
		}
	}
	reach, err := finder.Callers(ctx, []changed.Symbol{a.set().Pair(d, c.Side)})
	if err != nil {
		return impact.Radius{}, err
	}
	if sofar != nil {
		sofar(impact.Radius{Changed: c, Callers: reach[0].Callers, Unread: reach[0].Unread})
	}
	if err := a.contain(func() error { return finder.Widen(ctx, reach) }); err != nil {
		return impact.Radius{}, err
	}
	radii := []impact.Radius{reach[0].Describe()}
	for _, o := range a.others {
		if err := o.addCallers(ctx, radii, depth); err != nil {
			return impact.Radius{}, err
		}
	}
	described := radii[0]
	breaks, err := check.Breaks(ctx, check.Scope{Set: a.set(), Symbols: []changed.Symbol{reach[0].Symbol}})
	risk.Score(&described, a.Muting.without(breaks))
	return described, err
}

// Siblings returns code that neither calls a hunk nor is called by it, but bears on it.
func (a *Analysis) Siblings(ctx context.Context, file *change.File, hunk *change.Hunk) ([]impact.Sibling, error) {
	defer a.Head.store.Flush()
	f := a.file(file)
	if f == nil || !f.Analysed() {
		return nil, nil
	}
	return sibling.Find(ctx, a.set(), f, hunk)
}

// Twins returns those of a hunk's [Analysis.Siblings] that are unchanged copies of the lines that it replaces.
func (a *Analysis) Twins(ctx context.Context, file *change.File, hunk *change.Hunk) ([]impact.Sibling, error) {
	f := a.file(file)
	if f == nil || !f.Analysed() {
		return nil, nil
	}
	return sibling.Twins(ctx, a.set(), f, hunk)
}

// Flows returns the entry points of the head, each with its calls to a depth and on to whatever the change alters.
func (a *Analysis) Flows(ctx context.Context, depth int) ([]impact.Flow, error) {
	defer a.Head.store.Flush()
	return flow.All(ctx, a.set(), depth)
}
