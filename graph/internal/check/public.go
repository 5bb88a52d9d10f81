package check

import (
	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
)

// findRemovedPublic reports the names that code outside the repository can no longer use.
func findRemovedPublic(p *pass) error {
	for _, s := range p.Symbols {
		if !s.Before.Ok() || s.Before.Is(facts.Override|facts.Overload|facts.Implicit) || !query.Symbol(s.Before).Public || !p.withdrawn(s) {
			continue
		}
		// A type's members go with it.
		if owner := p.base.Owner(s.Before); !owner.Ok() || !p.withdrawn(p.Pair(owner, change.Old)) {
			p.report(false, placeOf(s.Def(), s.Side()), s, "%s; it was public, so code outside this repository may break", fate(s))
		}
	}
	return nil
}

// withdrawn reports whether the way in which other code named a symbol no longer leads to anything.
func (p *pass) withdrawn(s changed.Symbol) bool {
	switch {
	case restricted(s):
		return true
	case s.After.Ok() && s.After.Name() == s.Before.Name():
		// Where the package is the name, a move to another changes it. Elsewhere an index may pass it on unchanged.
		return s.Before.Unit.Package != 0 && s.Before.Unit.String(s.Before.Unit.Package) != s.After.Unit.String(s.After.Unit.Package) && !p.aliased(s)
	}
	if f := p.File(s.Before.Unit.Source.Path, change.Old); f != nil && f.New().Unit() != nil && f.New().Unit().Errors > s.Before.Unit.Errors {
		return false
	}
	return !s.Before.Is(facts.Constructor) && p.goneFromHome(s) && !p.aliased(s)
}

// aliased reports whether a symbol's package still has its name, as it does when an alias is left behind.
func (p *pass) aliased(s changed.Symbol) bool {
	was := s.Before
	if was.Unit.Package == 0 || p.base.Owner(was).Ok() {
		return false
	}
	defs, _ := p.Head.Declarations(p.ctx, p.Head.In(was.Unit.Source.Dir(), was.Language()), was.Name()) // the run ends with the context's error
	return len(eval.Keep(defs, func(d eval.Def) bool { return query.Name(d) == was.Name() })) > 0
}
