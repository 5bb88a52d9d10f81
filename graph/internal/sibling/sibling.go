// Package sibling finds code that is neither caller nor callee of a hunk, but often holds the proof
// of a fault in it: the other writers of the fields that it uses, and unchanged twins of its old lines.
//
// Invariant: it is a hint, so it is bounded, and leaves out what would be too common to mean anything.
package sibling

import (
	"context"
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/graph/internal/radius"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
)

const (
	// maxFields is how many of a hunk's fields are looked into, and maxWriters how many writers each one lists.
	maxFields  = 12
	maxWriters = 6
)

// Find returns the siblings of a hunk, in the head: twins first, then writers.
func Find(ctx context.Context, set *changed.Set, f *changed.File, hunk *change.Hunk) ([]impact.Sibling, error) {
	twins, err := Twins(ctx, set, f, hunk)
	if err != nil {
		return nil, err
	}
	writers, err := findWriters(ctx, set, f, hunk)
	return append(twins, writers...), err
}

func findWriters(ctx context.Context, set *changed.Set, f *changed.File, hunk *change.Hunk) (found []impact.Sibling, err error) {
	fields, err := radius.NewBudget(set.Head, 2).Spend(ctx, set.Head, fieldsUsed(set, f, hunk))
	if err != nil {
		return nil, err
	}
	uses, err := set.Head.Uses(ctx, fields, nil)
	if err != nil {
		return nil, err
	}
	own := f.In(hunk)
	for i, field := range fields {
		var writers []eval.Def
		for _, hit := range uses[i] {
			in := query.Around(hit.Site)
			isWrite := hit.Role == facts.Write && hit.Confidence != symbol.Possible
			isTestSetup := query.IsTest(in) && !query.IsTest(field)
			isShown := slices.ContainsFunc(writers, in.Same) || slices.ContainsFunc(own, func(s changed.Symbol) bool { return s.After.Same(in) })
			if !isWrite || isTestSetup || isShown {
				continue
			}
			if writers = append(writers, in); len(writers) <= maxWriters {
				line := in.Unit.Line(hit.Site.Expr().Pos)
				found = append(found, impact.Sibling{In: query.Symbol(in), File: in.Unit.Source.Path, Line: line, Why: "also writes " + query.Name(field)})
			}
		}
	}
	return found, nil
}

// fieldsUsed returns the fields and variables that a hunk's altered lines use, as the head has them.
func fieldsUsed(set *changed.Set, f *changed.File, hunk *change.Hunk) (fields []eval.Def) {
	evals := map[change.Side]*eval.Eval{change.Old: set.Base.NewEval(), change.New: set.Head.NewEval()}
	byLine := map[change.Side]map[int][]eval.Site{}
	for _, line := range hunk.Lines {
		side, number := change.New, line.New
		if line.Op == change.Delete {
			side, number = change.Old, line.Old
		}
		u := f.On(side).Unit()
		if line.Op == change.Keep || u == nil || len(fields) >= maxFields {
			continue
		}
		if byLine[side] == nil {
			byLine[side] = referencesByLine(u, number, number+len(hunk.Lines))
		}
		for _, at := range byLine[side][number] {
			for _, t := range evals[side].Use(at).Targets {
				if holdsState := t.Kind() == facts.Field || t.Kind() == facts.Variable; !holdsState || t.IsStub() {
					continue
				}
				field := t.Def
				if side == change.Old {
					field = set.Pair(field, side).After
				}
				if field.Ok() && !slices.ContainsFunc(fields, field.Same) {
					fields = append(fields, field)
				}
			}
		}
	}
	return fields
}

// referencesByLine passes over a file once. A pass for each line would cost the square of a long hunk.
func referencesByLine(u *eval.Unit, first, last int) map[int][]eval.Site {
	byLine := map[int][]eval.Site{}
	start, end := query.Span(u, first, last)
	for _, at := range query.References(u, start, end) {
		line := u.Line(at.Expr().Pos)
		byLine[line] = append(byLine[line], at)
	}
	return byLine
}
