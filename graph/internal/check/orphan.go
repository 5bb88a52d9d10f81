package check

import (
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/mention"
	"ripple/graph/internal/query"
	"ripple/graph/internal/radius"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

// NoCaller is the rule of a function that has lost its last use.
const NoCaller = "no-caller"

var noCaller = check{
	name: NoCaller,
	help: "the change removes the last use of a function",
	run:  findOrphans,
}

// maxDeletedUses bounds the deleted references that are resolved.
const maxDeletedUses = 2000

func findOrphans(p *pass) (found []evidence, err error) {
	budget := radius.NewBudget(p.Head, p.Depth)
	deletedAt := map[eval.Key]impact.Place{}
	var candidates []eval.Def
	for _, at := range p.deletedUses(budget.Tight) {
		if d := p.survivingCallee(at); d.Ok() && deletedAt[d.Key()].File == "" && !p.mayRunImplicitly(d) {
			place := placeAt(at)
			place.Side = change.Old
			candidates, deletedAt[d.Key()] = append(candidates, d), place
		}
	}
	if candidates, err = budget.Spend(p.ctx, p.Head, candidates); err != nil {
		return nil, err
	}
	unread, err := mention.Unread(p.ctx, p.Head, p.Head, candidates)
	if err != nil {
		return nil, err
	}
	uses, err := p.Head.Uses(p.ctx, candidates, nil)
	for i := range uses {
		d, deleted := candidates[i], deletedAt[candidates[i].Key()]
		isUsed := slices.ContainsFunc(uses[i], func(hit query.Hit) bool {
			if file := hit.Site.Unit.Source; hit.Role == facts.Import { // a third file may import it to pass it on
				isThird := file != d.Unit.Source && file.Path != deleted.File
				return isThird || file.Hosted() // markup may use it
			}
			return !hit.Site.In().Within(d) // recursion is no use
		})
		if !isUsed && len(unread[i]) == 0 && !p.overrides(d) && p.Head.Links.Callback(p.head, d) == "" {
			found = append(found, evidence{
				at: placeOf(d, change.New), cause: changed.Symbol{After: d}, causeAt: deleted,
				message: "this change removes the last use of " + query.Name(d) + " in this repository",
			})
		}
	}
	return onceAFile(found, ", and of "), err
}

// survivingCallee returns, in the head, the function that a reference of the base surely meant.
func (p *pass) survivingCallee(at eval.Site) eval.Def {
	use := p.base.Use(at)
	if len(use.Targets) != 1 || use.Likely {
		return eval.Def{}
	}
	d := use.Targets[0].Def
	if d.IsStub() || !isLogic(d) || d.Is(facts.Constructor|facts.Override|facts.Implicit) || changed.IsPublished(d) {
		return eval.Def{}
	}
	return p.Pair(d, change.Old).After
}

// deletedUses returns the references on deleted lines whose names their files no longer use.
// A tight budget leaves out members, since those take other files to resolve.
func (p *pass) deletedUses(tight bool) (deleted []eval.Site) {
	isUse := func(x *facts.Expr) bool { return x.Role == facts.Call || x.Role == facts.Read }
	for _, f := range p.Edited {
		before, after := f.Old().Unit(), f.New().Unit()
		isMisparsed := after != nil && after.Errors > 0
		if before == nil || !f.Analysed() || isMisparsed {
			continue
		}
		remains := map[string]bool{}
		for id := 0; after != nil && id < len(after.Exprs); id++ {
			if x := &after.Exprs[id]; isUse(x) {
				remains[after.String(x.Name)] = true
			}
		}
		for _, at := range query.References(before, 0, before.Decls[0].End) {
			isGone := isUse(at.Expr()) && !remains[at.Name()] && f.Old().Across(before.Line(at.Expr().Pos)) == 0
			isCheap := !tight || at.Head().Expr().Op == facts.OpName
			if isGone && isCheap && len(deleted) < maxDeletedUses {
				deleted = append(deleted, at)
			}
		}
	}
	return deleted
}

// overrides reports whether a method is there for the sake of a supertype.
func (p *pass) overrides(m eval.Def) bool {
	supers, err := p.Head.Supers(p.ctx, m)
	return err != nil || len(supers) > 0
}
