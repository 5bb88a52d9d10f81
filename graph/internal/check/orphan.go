package check

import (
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/graph/internal/radius"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

// maxLostCalls bounds the deleted calls that are resolved.
const maxLostCalls = 2000

// findOrphans reports the functions whose last use this change removes.
func findOrphans(p *pass) error {
	allowance := radius.Allow(p.Head, p.Depth)
	lostAt := map[eval.Key]impact.Place{}
	var suspects []eval.Def
	for _, at := range p.lostCalls(allowance.Frugal) {
		use := p.base.Use(at)
		if len(use.Targets) != 1 || use.Likely || !isLogic(use.Targets[0].Def) || use.Targets[0].IsStub() || use.Targets[0].Is(facts.Constructor|facts.Override) {
			continue
		}
		if d := p.Pair(use.Targets[0].Def, change.Old).After; d.Ok() && lostAt[d.Key()].File == "" && !p.runsUnseen(d) {
			place := placeAt(at)
			place.Side = change.Old
			suspects, lostAt[d.Key()] = append(suspects, d), place
		}
	}
	suspects, err := allowance.Afford(p.ctx, p.Head, suspects)
	if err != nil {
		return err
	}
	uses, err := p.Head.Uses(p.ctx, suspects, nil)
	for i := range uses {
		d, lost := suspects[i], lostAt[suspects[i].Key()]
		used := slices.ContainsFunc(uses[i], func(hit query.Hit) bool {
			if file := hit.Site.Unit.Source; hit.Role == facts.Import { // another file may import it to pass it on
				return file != d.Unit.Source && file.Path != lost.File
			}
			return !hit.Site.In().Within(d)
		})
		if !used && !p.implements(d) {
			p.report(false, placeOf(d, change.New), changed.Symbol{After: d}, "this change removes the last use of %s in this repository", query.Name(d))
			p.found[len(p.found)-1].Cause = lost
		}
	}
	return err
}

// lostCalls returns the references on deleted lines whose names their files no longer use.
// A frugal search keeps to what is named bare, since a member takes other files to resolve.
func (p *pass) lostCalls(frugal bool) (lost []eval.Site) {
	for _, f := range p.Edited {
		before, after := f.Old().Unit(), f.New().Unit()
		if before == nil || !f.Analysed() || after != nil && after.Errors > 0 {
			continue
		}
		remains := map[string]bool{}
		for id := 0; after != nil && id < len(after.Exprs); id++ {
			if x := &after.Exprs[id]; x.Role == facts.Call || x.Role == facts.Read {
				remains[after.String(x.Name)] = true
			}
		}
		for _, at := range query.References(before, 0, before.Decls[0].End) {
			x := at.Expr()
			if (x.Role == facts.Call || x.Role == facts.Read) && !remains[at.Name()] && f.Old().Across(before.Line(x.Pos)) == 0 &&
				(!frugal || at.Head().Expr().Op == facts.OpName) && len(lost) < maxLostCalls {
				lost = append(lost, at)
			}
		}
	}
	return lost
}

// implements reports whether a method is there for the sake of a supertype.
func (p *pass) implements(m eval.Def) bool {
	supers, err := p.Head.Supers(p.ctx, m)
	return err != nil || len(supers) > 0
}
