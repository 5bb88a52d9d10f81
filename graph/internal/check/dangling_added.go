package check

import (
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
)

// This file is the part of dangling-reference for a change that both deletes a symbol and writes a new use of it.

// addedUses returns, by name, the references on added lines that spell one of the symbols.
func (p *pass) addedUses(gone []changed.Symbol, uses [][]query.Hit) map[string][]eval.Site {
	if len(gone) == 0 {
		return nil
	}
	added := map[string][]eval.Site{}
	for _, s := range gone {
		added[s.Before.Name()] = nil
	}
	collect := func(u *eval.Unit, isAdded func(line int) bool) {
		for id := 0; u != nil && id < len(u.Exprs); id++ {
			at := eval.Site{Unit: u, ID: facts.ExprID(id)}
			if sites, wanted := added[at.Name()]; wanted && at.Expr().Role != 0 && isAdded(u.Line(at.Expr().Pos)) {
				added[at.Name()] = append(sites, at)
			}
		}
	}
	for _, f := range p.Files() {
		collect(f.New().Unit(), func(line int) bool { return f.New().Across(line) == 0 })
	}
	// After "-- PATH", a file may differ and yet be no part of the change. It has no diff, so every line counts.
	seen := map[*eval.File]bool{}
	for _, hit := range slices.Concat(uses...) {
		was := hit.Site.Unit.Source
		if now := p.Head.File(was.Path); now != nil && now.ID != was.ID && !seen[now] && p.File(was.Path, change.Old) == nil {
			seen[now] = true
			collect(now.Whole(), func(int) bool { return true })
		}
	}
	return added
}

// wouldHaveResolvedTo reports whether a new reference looks where a symbol was. uses are those that it had in the base.
func (p *pass) wouldHaveResolvedTo(s changed.Symbol, at eval.Site, uses []query.Hit) bool {
	was, name := s.Before, at.Head()
	if !at.Language().Sees(was.Language()) {
		return false
	}
	if b := p.head.Resolve(name); b.Status == eval.Found {
		return s.After.Ok() && b.Has(s.After)
	}
	if !name.Expr().Space.Meets(was.Decl().Space) { // Input(title: "a") in a macro calls no struct with named fields
		return false
	}
	oldPath := at.Unit.Source.Path
	if f := p.File(oldPath, change.New); f != nil {
		oldPath = f.PathOn(change.Old)
	}
	if a := p.absenceInHead(at); !a.missing || !mayExplain(was, a) || p.wasUnresolved(oldPath, at.Name()) {
		return false
	}
	fileUsedIt := slices.ContainsFunc(uses, func(hit query.Hit) bool {
		return hit.Confidence == symbol.Exact && hit.Site.Unit.Source.Path == oldPath
	})
	switch owner := p.base.Owner(was); {
	case owner.Ok():
		return p.looksIn(at, p.Pair(owner, change.Old).After, fileUsedIt)
	case len(p.receivers(at)) > 0: // cart.total never meant a free function
		return false
	case fileUsedIt:
		return true
	case isLocal(was):
		return false
	case name.Expr().Op != facts.OpName || namesModule(name): // shop.total, or a total that is imported
		return was.Kind() != facts.Alias || was.Is(facts.Exported)
	}
	isSibling := at.Language().Checks.SiblingsVisible && was.Unit.Source.Dir() == at.Unit.Source.Dir() && was.Kind() != facts.Alias
	return was.Unit.Source.Path == oldPath || isSibling
}

// mayExplain reports whether the loss of a symbol can be why a new reference is missing. It cannot if what is
// missing is something else on the way to the name:
//
//	from alembic import op  # beside a folder of migrations that is named alembic too
//	op.create_index(…)      # has nothing to do with a create_index that the change deletes
func mayExplain(was eval.Def, a absence) bool {
	if a.root.Expr().Op == facts.OpModule {
		return true
	}
	way := strings.FieldsFunc(was.Unit.Source.Path+"/"+query.Name(was), func(r rune) bool { return r == '/' || r == '.' })
	return slices.Contains(way, a.root.Name())
}

// looksIn reports whether a reference's receiver is of a type. If the receiver is unknown, it returns fallback.
func (p *pass) looksIn(at eval.Site, t eval.Def, fallback bool) bool {
	receivers := p.receivers(at)
	if self := at.In().Around(facts.Type); self.Ok() && at.Head().Expr().Op == facts.OpName && at.Language().Rules.ImplicitSelf {
		receivers = []eval.Def{self}
	}
	if len(receivers) == 0 {
		return fallback
	}
	return t.Ok() && slices.ContainsFunc(receivers, func(r eval.Def) bool { return p.head.Upcast(eval.Instance(r), t) != nil })
}

// wasUnresolved reports whether a file of the base already used a name that the graph could not find. The fault is then the graph's.
func (p *pass) wasUnresolved(path, name string) bool {
	u := p.Base.Whole(path)
	return u != nil && slices.ContainsFunc(named(u, name), func(at eval.Site) bool {
		return at.Expr().Role != 0 && findAbsence(p.base, at).missing
	})
}
