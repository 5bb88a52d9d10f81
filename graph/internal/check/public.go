package check

import (
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

var removedPublicName = check{
	name: impact.RemovedPublicName,
	help: "a library removes a public name, which code outside the repository may use",
	run:  findRemovedPublic,
}

func findRemovedPublic(p *pass) (found []evidence, err error) {
	for _, s := range p.Symbols {
		if !s.Before.Ok() || s.Before.Is(facts.Override|facts.Overload|facts.Implicit) || !changed.IsPublished(s.Before) || !p.isWithdrawn(s) {
			continue
		}
		// A type's members go with it, and only the type is reported.
		if owner := p.base.Owner(s.Before); !owner.Ok() || !p.isWithdrawn(p.Pair(owner, change.Old)) {
			found = append(found, newEvidence(placeOf(s.Def(), s.Side()), s, nil, "%s; it was public, so code outside this repository may break", whatHappened(s))...)
		}
	}
	return found, nil
}

// isWithdrawn reports whether the name by which other code used a symbol no longer leads to anything.
func (p *pass) isWithdrawn(s changed.Symbol) bool {
	switch {
	case s.LostVisibility():
		return true
	case s.KeepsName():
		// Where the package is part of the name, a move to another changes it. Elsewhere an index file may re-export it.
		return s.Before.Unit.Package != 0 && packageOf(s.Before.Unit) != packageOf(s.After.Unit) && !p.packageKeepsName(s.Before)
	}
	return !p.gainedSyntaxErrors(s.Before) && !s.Before.Is(facts.Constructor) && p.isGoneFromScope(s) && !p.packageKeepsName(s.Before)
}

// packageKeepsName reports whether a symbol's package still declares its name, as with type Cart = shop.Cart.
func (p *pass) packageKeepsName(was eval.Def) bool {
	if was.Unit.Package == 0 || p.base.Owner(was).Ok() {
		return false
	}
	defs, _ := p.Head.Declarations(p.ctx, p.Head.In(was.Unit.Source.Dir(), was.Language()), was.Name()) // the run ends with the context's error
	return slices.ContainsFunc(defs, func(d eval.Def) bool { return query.Name(d) == was.Name() })
}
