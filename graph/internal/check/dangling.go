package check

import (
	"cmp"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
)

// findDangling reports the uses that still seek a symbol which was deleted, renamed, moved or made private.
func findDangling(p *pass) error {
	gone := p.symbols(func(s changed.Symbol) bool {
		return s.Before.Ok() && s.Before.Kind() != facts.Test && (s.Relocated() || restricted(s) || query.Name(s.Before) != query.Name(s.After))
	})
	return p.checkUses(gone)
}

// checkUses resolves again, in the head, the uses that some symbols had in the base and those that the change adds.
func (p *pass) checkUses(gone []changed.Symbol) error {
	uses, err := p.Base.Uses(p.ctx, befores(gone), nil)
	if err != nil {
		return err
	}
	fresh := p.freshUses(gone, uses)
	for i, s := range gone {
		unique := p.onlyOfItsName(s)
		for _, hit := range uses[i] {
			if at, kept := p.Across(hit.Site, change.Old); kept && !hit.Via.Ok() && (hit.Confidence != symbol.Possible || unique()) {
				p.checkUse(s, at, hit.Confidence)
			}
		}
		for _, at := range fresh[s.Before.Name()] {
			if p.meant(at, s, uses[i]) {
				p.checkUse(s, at, symbol.Exact)
			}
		}
	}
	return nil
}

func befores(symbols []changed.Symbol) []eval.Def {
	defs := make([]eval.Def, len(symbols))
	for i, s := range symbols {
		defs[i] = s.Before
	}
	return defs
}

// checkUse reports a reference in the head if nothing serves it. meant says how surely it means the symbol.
func (p *pass) checkUse(s changed.Symbol, at eval.Site, meant symbol.Confidence) {
	if p.excused(at) {
		return
	}
	verb := map[facts.Role]string{facts.Call: "calls", facts.Import: "imports"}[at.Expr().Role]
	if verb == "" {
		verb = "uses"
	}
	b, subject := p.head.Resolve(at.Head()), query.Name(query.Around(at))
	missing, exact := p.lost(at)
	if !missing && b.Status != eval.Found && meant == symbol.Exact && p.stillLost(s, at, b) && p.goneFromHome(s) {
		missing, exact = true, hidesNothing(s.Before) && len(soughtIn(p.head, at)) > 0
	}
	if !missing && b.Status != eval.Found && len(b.Through) == 0 && p.servedAlone(s) {
		missing, exact = true, true
	}
	sure := false
	switch {
	case b.Status == eval.Found && !missing && p.servedElsewhere(s, b):
		sure, exact = true, true
	case b.Status == eval.Found && !missing:
		if !restricted(s) || !b.Has(s.After) || slices.ContainsFunc(b.Targets, func(t eval.Target) bool { return p.mayUse(at, t.Def) }) {
			return
		}
		sure, exact = compiled(at.Unit.Source), !b.Likely
	case missing && at.Expr().Role == facts.Write && !compiled(at.Unit.Source): // the assignment makes it
		return
	case missing:
		sure = meant != symbol.Possible && !p.nowIgnored(s.Before.Unit.Source.Path) && !p.mayAppear(at)
	case !p.inDoubt(s, at, b):
		return
	}
	if sure && !p.doubted(at, s.Before) {
		p.prove(exact && meant == symbol.Exact, placeAt(at), s, "%s, but %s still %s it", fate(s), subject, verb)
	} else {
		p.report(false, placeAt(at), s, "%s, and %s seems to %s it still", fate(s), subject, verb[:len(verb)-1])
	}
}

// stillLost reports whether the use of a deleted member is lost, though the head cannot tell what else might serve it.
func (p *pass) stillLost(s changed.Symbol, at eval.Site, b eval.Binding) bool {
	own := hidesNothing(s.Before) || seemsOwn(s.Before) && b.Status == eval.Foreign
	return own && len(soughtIn(p.head, at)) > 0 && !p.unparsed(s) || p.followsLost(at)
}

// followsLost reports whether a member is sought in the result of a call that is itself lost, as in a chain of setters.
func (p *pass) followsLost(at eval.Site) bool {
	for at = at.Head(); at.Expr().Op == facts.OpMember && at.X().Expr().IsCall(); at = at.X().Head() {
		if missing, _ := p.lost(at.X()); missing {
			return true
		}
	}
	return false
}

// servedElsewhere reports whether all that is left for a use are a deleted symbol's twins for other builds. They were
// there before, so they cannot be built with its file, which remains. The use could be, and that build now fails.
func (p *pass) servedElsewhere(s changed.Symbol, b eval.Binding) bool {
	keepsBuilds := func(was *eval.Unit) bool {
		now := p.Head.File(was.Source.Path)
		return now != nil && now.Outline() != nil && now.Outline().Errors == 0 && now.Outline().String(now.Outline().Condition) == was.String(was.Condition)
	}
	return s.Before.Language().Rules.Embedding && len(b.Targets) > 0 && !slices.ContainsFunc(b.Targets, func(t eval.Target) bool {
		if t.IsStub() || query.Name(t.Def) != query.Name(s.Before) || t.Unit.Source.Dir() != s.Before.Unit.Source.Dir() || t.Parent().ID != 0 {
			return true
		}
		twin := p.Pair(t.Def, change.New).Before
		return !twin.Ok() || twin.Unit.Source.Path != t.Unit.Source.Path || twin.Unit.Source == s.Before.Unit.Source || !keepsBuilds(twin.Unit)
	}) && keepsBuilds(s.Before.Unit) && s.Before.Unit.Package != 0 && !strings.Contains(s.Before.Unit.String(s.Before.Unit.Condition), "ignore")
}

// inDoubt reports whether a use that is neither served nor provably lost is worth a warning.
func (p *pass) inDoubt(s changed.Symbol, at eval.Site, b eval.Binding) bool {
	if p.unparsed(s) {
		return false
	}
	if owner := p.base.Owner(s.Before); b.Status == eval.Uncertain && (!owner.Ok() || !buildsOnLibrary(p.base, owner)) {
		return !s.After.Ok() || s.Before.Name() != s.After.Name()
	}
	// The name may now be that of a supertype or a module from outside. It is unlikely to be, if it is an unusual one.
	types := soughtIn(p.head, at)
	return s.Before.Kind() != facts.Alias && len(b.Through) == 0 && len(types) > 0 && !inheritsStandard(p.head, types[0], at.Name()) &&
		!s.Before.Is(facts.Override|facts.Constructor) && distinctive(s.Before.Name()) && !extendsNamesake(s.Before)
}

// mayAppear reports whether a member that is provably not declared may yet be there at run time.
func (p *pass) mayAppear(at eval.Site) bool {
	receivers := p.receivers(at)
	return !compiled(at.Unit.Source) && len(receivers) > 0 && (p.supplied(at, receivers) || p.reflective())
}

// receivers returns the types of the repository in which a reference of the head seeks a member.
func (p *pass) receivers(at eval.Site) (types []eval.Def) {
	if at = at.Head(); at.Expr().Op != facts.OpMember {
		return nil
	}
	for _, v := range p.head.Value(at.X()).Options() {
		if v = p.head.Static(v); v.Def.Ok() && v.Def.Kind() == facts.Type && !v.Def.IsStub() {
			types = append(types, v.Def)
		}
	}
	return types
}

// restricted reports whether less code may use a symbol than before.
func restricted(s changed.Symbol) bool {
	if !s.Paired() {
		return false
	}
	gained, lost := s.After.Decl().Flags&^s.Before.Decl().Flags, s.Before.Decl().Flags&^s.After.Decl().Flags
	return lost&facts.Private == 0 && (gained&facts.Private != 0 || lost&facts.Exported != 0 ||
		gained&facts.Protected != 0 && s.Before.Is(facts.Exported) || lost&facts.Protected != 0 && !s.After.Is(facts.Exported))
}

// mayUse reports whether a reference may be allowed to name a declaration. Where languages differ, it says yes.
func (p *pass) mayUse(at eval.Site, d eval.Def) bool {
	owner := p.head.Owner(d)
	samePackage := d.Unit.Package != 0 && d.Unit.String(d.Unit.Package) == at.Unit.String(at.Unit.Package)
	within := func(related func(eval.Def) bool) bool {
		for in := at.In(); in.ID != 0; in = in.Parent() {
			if t := p.head.Owner(in); in.Kind() == facts.Type && related(in) || t.Ok() && related(t) {
				return true
			}
		}
		return false
	}
	switch {
	case d.Is(facts.Private) && owner.Ok():
		outermost := owner
		for outermost.Parent().Around(facts.Type).Ok() {
			outermost = outermost.Parent().Around(facts.Type)
		}
		return within(func(t eval.Def) bool { return t.Name() == outermost.Name() }) || d.Decl().Receiver != 0 && at.Unit.Source.Dir() == d.Unit.Source.Dir()
	case d.Is(facts.Private):
		return at.Unit.Source == d.Unit.Source
	case d.Is(facts.Protected) && owner.Ok():
		return samePackage || within(func(t eval.Def) bool { return p.head.IsSubtype(t, owner) || opaque(p.head, t) })
	}
	return d.Is(facts.Exported) || d.Unit.Package == 0 || samePackage || !d.Language().Rules.PackagePrivate
}

// freshUses returns, by name, the references that spell a gone symbol on lines that have no twin in the base.
func (p *pass) freshUses(gone []changed.Symbol, uses [][]query.Hit) map[string][]eval.Site {
	fresh := map[string][]eval.Site{}
	for _, s := range gone {
		fresh[s.Before.Name()] = nil
	}
	collect := func(u *eval.Unit, added func(line int) bool) {
		for id := 0; u != nil && id < len(u.Exprs); id++ {
			at := eval.Site{Unit: u, ID: facts.ExprID(id)}
			if sites, wanted := fresh[at.Name()]; at.Expr().Role != 0 && wanted && added(u.Line(at.Expr().Pos)) {
				fresh[at.Name()] = append(sites, at)
			}
		}
	}
	for _, f := range p.Files() {
		if len(gone) > 0 {
			collect(f.New().Unit(), func(line int) bool { return f.New().Across(line) == 0 })
		}
	}
	// A file that differs, but that the user's paths leave out of the change, has no lines to go by.
	seen := map[*eval.File]bool{}
	for _, hit := range slices.Concat(uses...) {
		was := hit.Site.Unit.Source
		if now := p.Head.File(was.Path); now != nil && now.ID != was.ID && !seen[now] && p.File(was.Path, change.Old) == nil {
			seen[now] = true
			collect(now.Whole(), func(int) bool { return true })
		}
	}
	return fresh
}

// meant reports whether a new reference seeks a name where the symbol was, and so would have found it in the base.
func (p *pass) meant(at eval.Site, s changed.Symbol, uses []query.Hit) bool {
	if !at.Language().Sees(s.Before.Language()) {
		return false
	}
	if b := p.head.Resolve(at.Head()); b.Status == eval.Found {
		return s.After.Ok() && b.Has(s.After)
	}
	was := at.Unit.Source.Path
	if f := p.File(was, change.New); f != nil {
		was = f.PathOn(change.Old)
	}
	if missing, _ := p.lost(at); !missing || p.lackedBefore(was, at.Name()) {
		return false
	}
	usedHere := slices.ContainsFunc(uses, func(hit query.Hit) bool { return hit.Confidence == symbol.Exact && hit.Site.Unit.Source.Path == was })
	home, head := s.Before.Unit.Source, at.Head()
	if owner := p.base.Owner(s.Before); owner.Ok() {
		now, receivers := p.Pair(owner, change.Old).After, p.receivers(at)
		if head.Expr().Op == facts.OpName && at.Language().Rules.ImplicitSelf && at.In().Around(facts.Type).Ok() {
			receivers = []eval.Def{at.In().Around(facts.Type)}
		}
		return now.Ok() && slices.ContainsFunc(receivers, func(t eval.Def) bool { return p.head.Upcast(eval.Instance(t), now) != nil }) ||
			usedHere && len(receivers) == 0
	}
	if len(p.receivers(at)) > 0 || s.Before.Parent().Around(facts.Function).Ok() && !usedHere {
		return false
	}
	if head.Expr().Op != facts.OpName || namesModule(head) {
		return usedHere || s.Before.Kind() != facts.Alias || s.Before.Is(facts.Exported)
	}
	return usedHere || home.Path == was || !at.Language().Rules.Dynamic && home.Dir() == at.Unit.Source.Dir() && s.Before.Kind() != facts.Alias
}

// lackedBefore reports whether a file already used a name that the graph could not find. The fault is then the graph's.
func (p *pass) lackedBefore(path, name string) bool {
	u := p.Base.Whole(path)
	return u != nil && slices.ContainsFunc(named(u, name), func(at eval.Site) bool {
		return at.Expr().Role != 0 && absent(p.base, at).missing
	})
}

// onlyOfItsName returns a function that tells whether a call by a deleted method's name can only have meant it.
func (p *pass) onlyOfItsName(s changed.Symbol) func() bool {
	var known, unique bool
	return func() bool {
		if !known && s.How != impact.Moved && distinctive(s.Before.Name()) && !s.Before.Is(facts.Override) && !opaque(p.base, cmp.Or(p.base.Owner(s.Before), s.Before)) {
			unique = !p.hasNamesake(s)
		}
		known = true
		return unique
	}
}

// hasNamesake reports whether the head declares anything else under the name that a symbol had.
func (p *pass) hasNamesake(s changed.Symbol) bool {
	defs, err := p.Head.Declarations(p.ctx, p.Head.All(s.Before.Language()), s.Before.Name())
	return err != nil || slices.ContainsFunc(defs, func(other eval.Def) bool { return other.Kind() != facts.Alias && !other.Same(s.After) })
}
