package check

import (
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/mention"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
)

// lostConformance is the part of missing-method for a language in which types implement interfaces without saying so.
// There a type may conform by chance, so a break needs a place where one of its values is used as the interface.
// t is the type that the symbol is or belongs to.
func (p *pass) lostConformance(s changed.Symbol, t eval.Def) ([]evidence, error) {
	was := p.Pair(t, change.New).Before
	var relatives []query.Relative
	var err error
	switch {
	case s.Def().Kind() == facts.Field:
	case !was.Ok():
		return p.incompleteNewType(s, t)
	case t.Is(facts.Interface):
		relatives, err = p.Base.Subs(p.ctx, was)
	case s.Def().Kind() == facts.Function && s.Before.Ok():
		relatives, err = p.Base.Supers(p.ctx, s.Before)
	}
	if err != nil {
		return nil, err
	}
	return gather(relatives, func(k query.Relative) ([]evidence, error) {
		if k.Kind() != facts.Type {
			k.Def = p.base.Owner(k.Def)
		}
		concrete, iface := t, p.Pair(k.Def, change.Old).After
		if t.Is(facts.Interface) {
			concrete, iface = iface, concrete
		}
		if !concrete.Ok() || !iface.Ok() || concrete.Is(facts.Interface) || !iface.Is(facts.Interface) {
			return nil, nil
		}
		return p.nonconformance(s, concrete, iface)
	})
}

// nonconformance reports a type that conformed to an interface in the base, if it does not in the head.
func (p *pass) nonconformance(s changed.Symbol, t, iface eval.Def) ([]evidence, error) {
	if p.head.IsSubtype(t, iface) || len(abstractMembers(p.head, iface)) == 0 {
		return nil, nil
	}
	uses, err := p.conversions(t, iface)
	if err != nil {
		return nil, err
	}
	gap := p.firstGap(s, t, iface)
	at, fault := placeOf(t, change.New), "it lacks "+gap.wanted.Name()
	if gap.found.Ok() {
		at, fault = placeOf(gap.found, change.New), "its "+gap.wanted.Name()+" is not `"+query.Symbol(gap.wanted).Signature+"`"
	}
	switch {
	case len(uses) > 0:
		return newEvidence(at, s, because(t.Unit.Errors > 0 || iface.Unit.Errors > 0, doubtSyntaxError),
			"%s no longer implements %s, as %s needs: %s", t.Name(), iface.Name(), fileAndLine(placeAt(uses[0].site)), fault), nil
	case len(iface.TypeParams()) > 0: // whether a type fits a generic interface depends on its arguments
	case p.conformedOnPurpose(t, iface):
		return newEvidence(at, s, doubts{doubtNoConversion}, "%s no longer implements %s: %s", t.Name(), iface.Name(), fault), nil
	}
	return nil, nil
}

// conformedOnPurpose tells an implementation from a type that merely had a Close(). The interface must be large,
// or lie beside the type, or be named in its file: // Get implements CartStore.
func (p *pass) conformedOnPurpose(t, iface eval.Def) bool {
	const maxMethodsByChance = 2
	if len(abstractMembers(p.head, iface)) > maxMethodsByChance || t.Unit.Source.Dir() == iface.Unit.Source.Dir() {
		return true
	}
	return distinctive(iface.Name()) && mention.InFile(t.Unit.Source, iface.Name())
}

// incompleteNewType reports a new type that lacks a method of an interface that it is declared as: var _ Store = Disk{}.
func (p *pass) incompleteNewType(s changed.Symbol, t eval.Def) (found []evidence, err error) {
	if s.Def().Kind() != facts.Type || t.Is(facts.Interface|facts.Synonym) || hasUnreadBase(p.head, t, anyUnread) {
		return nil, nil
	}
	uses, err := p.Head.Uses(p.ctx, []eval.Def{t}, nil)
	for _, use := range p.conversionsIn(t, slices.Concat(uses...), false) {
		for _, wanted := range abstractMembers(p.head, use.iface) {
			b := p.head.Member(use.site, eval.Instance(t), wanted.Name(), 0)
			arityDiffers := len(b.Targets) == 1 && len(ownParams(b.Targets[0].Def)) != len(ownParams(wanted))
			if b.Status == eval.Missing || arityDiffers {
				found = append(found, newEvidence(placeOf(t, change.New), s, nil, "%s does not implement %s, as %s needs: it lacks `%s`",
					t.Name(), use.iface.Name(), fileAndLine(placeAt(use.site)), query.Symbol(wanted).Signature)...)
			}
		}
	}
	return found, err
}

// firstGap returns the method that keeps a type from conforming: one that it lacks, else the one that changed.
func (p *pass) firstGap(s changed.Symbol, t, iface eval.Def) (first gap) {
	for _, wanted := range abstractMembers(p.head, iface) {
		b := p.head.Member(t.Site(0), eval.Instance(t), wanted.Name(), 0)
		if b.Status == eval.Missing {
			return gap{wanted: wanted}
		}
		if !first.wanted.Ok() || wanted.Name() == s.Def().Name() {
			first = gap{wanted: wanted}
			if len(b.Targets) > 0 && !b.Targets[0].IsStub() {
				first.found = b.Targets[0].Def
			}
		}
	}
	return first
}

// conversion is a place where a value is used as an interface.
type conversion struct {
	site  eval.Site
	iface eval.Def
}

// conversions returns the places where a value of a type is used as an interface, or as one that includes it.
// It looks in the code that names either, and in the callers of the functions whose signatures do.
func (p *pass) conversions(t, iface eval.Def) ([]conversion, error) {
	uses, err := p.Head.Uses(p.ctx, []eval.Def{t, iface}, nil)
	if err != nil {
		return nil, err
	}
	hits := slices.Concat(uses...)
	var factories []eval.Def // serve(NewDisk()) names neither
	for _, hit := range uses[0] {
		if in := query.Around(hit.Site); in.Kind() == facts.Function && in.Decl().Receiver == 0 && hit.Site.Expr().Pos < in.Decl().Body {
			factories = append(factories, in)
		}
	}
	if uses, err = p.Head.Uses(p.ctx, factories, nil); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(p.conversionsIn(t, append(hits, slices.Concat(uses...)...), true), func(c conversion) bool {
		return p.head.Upcast(eval.Instance(c.iface), iface) == nil
	}), nil
}

// conversionsIn looks for conversions of a type in the definitions around some references.
// Unless withArguments is set, it leaves out arguments, which take other files to judge.
func (p *pass) conversionsIn(t eval.Def, hits []query.Hit, withArguments bool) (found []conversion) {
	note := func(value eval.Site, expected func() *eval.Value, at eval.Site) {
		v := p.head.Value(value)
		if v.Kind == eval.KindVar && v.Def.Kind() == facts.Type {
			v = eval.Instance(v.Def)
		}
		if v.Kind != eval.KindInstance || !v.Def.Same(t) || v.Likely {
			return
		}
		if want := expected(); isRepositoryType(want) && want.Def.Is(facts.Interface) && !want.Likely {
			found = append(found, conversion{nearestReference(value, at), want.Def})
		}
	}
	seen := map[eval.Key]bool{}
	for _, hit := range hits {
		if in := query.Around(hit.Site); !seen[in.Key()] {
			seen[in.Key()] = true
			p.visitAssignments(in, func(value eval.Site, expected func() *eval.Value) { note(value, expected, hit.Site) })
			if withArguments {
				p.visitArguments(in, note)
			}
		}
	}
	return found
}

// nearestReference returns the nearest expression in a value that has a place, or else the fallback.
func nearestReference(value, fallback eval.Site) eval.Site {
	for ; value.ID != 0; value = value.X() {
		if value.Expr().Role != 0 {
			return value
		}
	}
	return fallback
}

// visitAssignments visits the initialisers of the variables in a definition that have a declared type.
func (p *pass) visitAssignments(in eval.Def, visit func(value eval.Site, expected func() *eval.Value)) {
	for id := range in.Unit.Decls {
		if d := &in.Unit.Decls[id]; d.Type != 0 && d.Value != 0 && d.Kind != facts.TypeParam && in.Unit.Listed(facts.DeclID(id)) == in.ID {
			visit(in.Site(d.Value), func() *eval.Value { return p.head.Type(in.Site(d.Type)) })
		}
	}
}

// visitArguments visits the arguments of the calls in a definition.
func (p *pass) visitArguments(in eval.Def, visit func(value eval.Site, expected func() *eval.Value, at eval.Site)) {
	for id := range facts.ExprID(len(in.Unit.Exprs)) {
		at := in.Site(id)
		if !at.Expr().IsCall() || query.Around(at) != in {
			continue
		}
		for i, value := range at.List() {
			visit(value, func() *eval.Value { return p.head.ParamOf(at, p.head.Value(at.X()), i) }, at)
		}
	}
}
