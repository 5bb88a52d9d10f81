package check

import (
	"cmp"
	"slices"
	"sync"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
)

var danglingReference = check{
	name:     "dangling-reference",
	help:     "something deleted, renamed, moved or made private is still used or imported",
	canBreak: true,
	run:      findDangling,
}

func findDangling(p *pass) ([]evidence, error) {
	found, err := p.danglingUses(p.symbols(func(s changed.Symbol) bool {
		if !s.Before.Ok() || s.Before.Kind() == facts.Test {
			return false
		}
		return s.Relocated() || s.LostVisibility() || query.Name(s.Before) != query.Name(s.After)
	}))
	if err != nil {
		return nil, err
	}
	// A line that uses a symbol of a deleted file is reported for the symbol alone.
	reported := map[impact.Place]bool{}
	for _, e := range found {
		reported[e.at] = true
	}
	links, err := p.danglingLinks()
	if err != nil {
		return nil, err
	}
	files, err := p.danglingFiles()
	if err != nil {
		return nil, err
	}
	found = slices.Concat(found, links, files)
	imports, err := p.danglingImports()
	return append(found, slices.DeleteFunc(imports, func(e evidence) bool { return reported[e.at] })...), err
}

// danglingUses resolves again, in the head, the uses that some symbols had in the base and those that the change adds.
func (p *pass) danglingUses(gone []changed.Symbol) (found []evidence, err error) {
	uses, err := p.Base.Uses(p.ctx, befores(gone), nil)
	if err != nil {
		return nil, err
	}
	added := p.addedUses(gone, uses)
	for i, s := range gone {
		nameSuffices := sync.OnceValue(func() bool { return p.isKnownByName(s) })
		for _, hit := range uses[i] {
			at, kept := p.Across(hit.Site, change.Old)
			if !kept || hit.Via.Ok() || hit.Link != nil {
				continue
			}
			if hit.Confidence != symbol.Possible || nameSuffices() {
				found = append(found, p.danglingUse(s, at, hit.Confidence)...)
			}
			if !s.KeepsName() {
				found = append(found, p.linkError(s, hit, at)...)
			}
		}
		for _, at := range added[s.Before.Name()] {
			if p.wouldHaveResolvedTo(s, at, uses[i]) {
				found = append(found, p.danglingUse(s, at, symbol.Exact)...)
			}
		}
	}
	return found, nil
}

// isKnownByName reports whether x.total_weight(), where the type of x is unknown, can only have meant a deleted method.
func (p *pass) isKnownByName(s changed.Symbol) bool {
	if s.How == impact.Moved || s.Before.Is(facts.Override) || !distinctive(s.Before.Name()) {
		return false
	}
	return !hasUnreadBase(p.base, cmp.Or(p.base.Owner(s.Before), s.Before), anyUnread) && !p.hasNamesake(s)
}

// danglingUse reports a reference of the head if it fails. confidence says how surely it meant the symbol.
func (p *pass) danglingUse(s changed.Symbol, at eval.Site, confidence symbol.Confidence) []evidence {
	if p.isGuarded(at) {
		return nil
	}
	if owner := p.typeInHead(s); s.Before.Is(facts.Assigned) && owner.Ok() && hasGeneratedSetter(owner, s.Before.Name()) { // attr_accessor sets @size
		return nil
	}
	d, fails := p.failsInHead(s, at, confidence)
	if !fails {
		return p.danglingInTemplate(s, at, confidence)
	}
	d = d.when(confidence == symbol.Likely, doubtInferred).when(confidence == symbol.Possible, doubtByName).when(isPassedProp(s, at), doubtIgnoredProp)
	verb := cmp.Or(map[facts.Role]string{facts.Call: "calls", facts.Import: "imports"}[at.Expr().Role], "uses")
	return failingUse(at, s, p.withLanguageDoubts(d, at, s.Before), "%s, but %s still %s it", whatHappened(s), query.Name(query.Around(at)), verb)
}

// failsInHead reports whether a use of a symbol of the base fails in the head, and with what doubts.
func (p *pass) failsInHead(s changed.Symbol, at eval.Site, confidence symbol.Confidence) (doubts, bool) {
	b, a := p.head.Resolve(at.Head()), p.absenceInHead(at)
	switch {
	case a.missing:
	case b.Status == eval.Found:
		return p.failsThoughResolved(s, at, b)
	case b.Status == eval.Uncertain && at.Unit.Source.Hosted() && at.Head().Expr().Op == facts.OpName: // a component may get it from ...mapState(["profile"])
		return p.mayFail(s, at, b)
	case confidence == symbol.Exact && p.isUnlikelyInherited(s, at, b) && p.isGoneFromScope(s):
		a.inferred = !cannotOverride(s.Before) || len(lookupTypes(p.head, at)) == 0
	case len(b.Through) == 0 && p.wasOnlyDefinition(s):
	default:
		return p.mayFail(s, at, b)
	}
	if at.Expr().Role == facts.Write && !at.Unit.Compiled() { // cart.note = "" makes the field anew
		return nil, false
	}
	return because(a.inferred, doubtInferred).
		when(p.NewlyIgnores(s.Before.Unit.Source.Path), doubtIgnoredFile).
		when(p.mayExistAtRunTime(at), doubtDynamic), true
}

// failsThoughResolved judges a use whose name is still found: it may be another build's, or out of reach.
func (p *pass) failsThoughResolved(s changed.Symbol, at eval.Site, b eval.Binding) (doubts, bool) {
	if p.leavesOnlyOtherBuilds(s.Before, b) {
		return nil, true
	}
	isAccessible := func(t eval.Target) bool { return p.isAccessible(at, t.Def) }
	isDenied := s.LostVisibility() && b.Has(s.After) && !slices.ContainsFunc(b.Targets, isAccessible)
	return because(!at.Unit.Compiled(), doubtNotCompiled).when(b.Likely, doubtInferred), isDenied
}

// isUnlikelyInherited reports whether an unread supertype can hardly replace a deleted member, because that was private,
// or because the receiver itself comes from a deleted call, as in builder.name("a").name("b").
func (p *pass) isUnlikelyInherited(s changed.Symbol, at eval.Site, b eval.Binding) bool {
	wasPrivate := cannotOverride(s.Before) || (b.Status == eval.Foreign && isPrivateByConvention(s.Before))
	if wasPrivate && at.Name() == s.Before.Name() && p.keepsSupertypes(s.Before) && len(lookupTypes(p.head, at)) > 0 && !p.gainedSyntaxErrors(s.Before) {
		return true
	}
	for at = at.Head(); at.Expr().Op == facts.OpMember && at.X().Expr().IsCall(); at = at.X().Head() {
		if p.absenceInHead(at.X()).missing {
			return true
		}
	}
	return false
}

// mayFail reports whether a use that neither resolves nor provably fails is worth a warning.
func (p *pass) mayFail(s changed.Symbol, at eval.Site, b eval.Binding) (doubts, bool) {
	if p.gainedSyntaxErrors(s.Before) {
		return nil, false
	}
	owner := p.base.Owner(s.Before)
	extendsLibrary := owner.Ok() && hasUnreadBase(p.base, owner, libraryBase)
	if b.Status == eval.Uncertain && !extendsLibrary { // the class has a __getattr__, or the receiver is now unknown
		return because(at.Unit.Compiled(), doubtUnresolved).when(!at.Unit.Compiled(), doubtDynamic), !s.KeepsName()
	}
	// A library's base class may define the name too, so only an unusual one is reported:
	//
	//	class User(Model):
	//	    def save(self): ...       # deleted: no warning
	//	    def full_name(self): ...  # deleted: a warning
	types := lookupTypes(p.head, at)
	if len(types) == 0 || len(b.Through) > 0 || s.Before.Kind() == facts.Alias || s.Before.Is(facts.Constructor) {
		return nil, false
	}
	return doubts{doubtUnreadBase}, !inheritsStandard(p.head, types[0], at.Name()) && seemsNoOverride(s.Before)
}

// leavesOnlyOtherBuilds reports whether a use resolves only to a deleted symbol's variants for other builds.
// If open_linux.go loses its open(), the one in open_windows.go does not save the Linux build.
func (p *pass) leavesOnlyOtherBuilds(was eval.Def, b eval.Binding) bool {
	isOtherBuild := func(t eval.Target) bool {
		isNamesake := !t.IsStub() && t.Parent().ID == 0 && query.Name(t.Def) == query.Name(was)
		if !isNamesake || t.Unit.Source.Dir() != was.Unit.Source.Dir() {
			return false
		}
		// It lay beside the deleted one in the base, so no build had both.
		before := p.Pair(t.Def, change.New).Before
		return before.Ok() && before.Unit.Source.Path == t.Unit.Source.Path && before.Unit.Source != was.Unit.Source && p.keepsBuildCondition(before.Unit)
	}
	if !hasBuildVariants(was) || len(b.Targets) == 0 {
		return false
	}
	return !slices.ContainsFunc(b.Targets, func(t eval.Target) bool { return !isOtherBuild(t) }) && p.keepsBuildCondition(was.Unit)
}

func hasBuildVariants(d eval.Def) bool {
	hook := d.Language().Checks.HasBuildVariants
	return hook != nil && hook(d)
}

// keepsBuildCondition reports whether a file of the base is still there, and part of the same builds.
func (p *pass) keepsBuildCondition(was *eval.Unit) bool {
	f := p.Head.File(was.Source.Path)
	if f == nil || f.Outline() == nil {
		return false
	}
	now := f.Outline()
	return now.Errors == 0 && now.String(now.Condition) == was.String(was.Condition)
}

// linkError reports a use whose prototype is still there, though the definition is gone or no longer agrees with it.
func (p *pass) linkError(s changed.Symbol, was query.Hit, at eval.Site) []evidence {
	if s.Before.Kind() != facts.Function || s.Before.Is(facts.Forward) || !isDirect(was) {
		return nil
	}
	use := p.head.Use(at)
	if !use.Undefined || !p.base.Use(was.Site).Has(s.Before) {
		return nil
	}
	d := p.withLanguageDoubts(because(was.Confidence != symbol.Exact || use.Likely, doubtGuessed), at, s.Before)
	user, prototype := query.Name(query.Around(at)), fileAndLine(placeOf(use.Targets[0].Def, change.New))
	if s.KeepsName() {
		return failingUse(at, s, d, "%s uses %s as %s declares it, but it is now defined as `%s`", user, query.Name(s.After), prototype, query.Symbol(s.After).Signature)
	}
	return failingUse(at, s, d, "%s, but %s still uses it, and %s only declares it", whatHappened(s), user, prototype)
}
