package check

import (
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
)

// checkConformers is the missing-method rule for a language in which types implement interfaces without saying so.
// There a type may conform by chance, so a break needs a place where one of its values is used as the interface.
func (p *pass) checkConformers(s changed.Symbol) error {
	home := p.homeOf(s)
	if !home.Ok() || s.Def().Kind() == facts.Field {
		return nil
	}
	was := p.Pair(home, change.New).Before
	if !was.Ok() {
		return p.checkNewConformer(s, home)
	}
	var kin []query.Kin
	var err error
	if home.Is(facts.Interface) {
		kin, err = p.Base.Subs(p.ctx, was)
	} else if s.Def().Kind() == facts.Function && s.Before.Ok() {
		kin, err = p.Base.Supers(p.ctx, s.Before)
	}
	for _, k := range kin {
		if k.Kind() != facts.Type {
			k.Def = p.base.Owner(k.Def)
		}
		t, iface := home, p.Pair(k.Def, change.Old).After
		if home.Is(facts.Interface) {
			t, iface = iface, t
		}
		if err == nil && t.Ok() && iface.Ok() && !t.Is(facts.Interface) && iface.Is(facts.Interface) {
			err = p.checkConformer(s, t, iface)
		}
	}
	return err
}

// checkConformer reports a type that conformed to an interface in the base, if it does not in the head.
func (p *pass) checkConformer(s changed.Symbol, t, iface eval.Def) error {
	if p.head.IsSubtype(t, iface) || len(abstracts(p.head, iface)) == 0 {
		return nil
	}
	uses, err := p.conversions(t, iface)
	if err != nil {
		return err
	}
	gap := p.firstGap(s, t, iface)
	at, fault := placeOf(t, change.New), "it lacks "+gap.wanted.Name()
	if gap.found.Ok() {
		at, fault = placeOf(gap.found, change.New), "its "+gap.wanted.Name()+" is not `"+query.Symbol(gap.wanted).Signature+"`"
	}
	switch {
	case len(uses) > 0:
		p.report(t.Unit.Errors == 0 && iface.Unit.Errors == 0, at, s, "%s no longer implements %s, as %s needs: %s", t.Name(), iface.Name(), spell(placeAt(uses[0].site)), fault)
	case len(iface.TypeParams()) > 0: // whether a type fits a generic interface depends on its arguments
	case len(abstracts(p.head, iface)) > 2 || p.knowsOf(t, iface):
		p.report(false, at, s, "%s no longer implements %s: %s", t.Name(), iface.Name(), fault)
	}
	return nil
}

// checkNewConformer reports a new type that is declared to be of an interface whose methods it lacks.
func (p *pass) checkNewConformer(s changed.Symbol, t eval.Def) error {
	if s.Def().Kind() != facts.Type || t.Is(facts.Interface|facts.Synonym) || opaque(p.head, t) {
		return nil
	}
	uses, err := p.Head.Uses(p.ctx, []eval.Def{t}, nil)
	if err != nil {
		return err
	}
	for _, use := range p.conversionsIn(t, uses[0], false) {
		for _, wanted := range abstracts(p.head, use.iface) {
			b := p.head.Member(use.site, eval.Instance(t), wanted.Name(), 0)
			if b.Status == eval.Missing || len(b.Targets) == 1 && len(ownParams(b.Targets[0].Def)) != len(ownParams(wanted)) {
				p.report(true, placeOf(t, change.New), s, "%s does not implement %s, as %s needs: it lacks `%s`",
					t.Name(), use.iface.Name(), spell(placeAt(use.site)), query.Symbol(wanted).Signature)
			}
		}
	}
	return nil
}

// firstGap returns the method that keeps a type from conforming: one that it lacks, else the one that changed.
func (p *pass) firstGap(s changed.Symbol, t, iface eval.Def) (first gap) {
	for _, wanted := range abstracts(p.head, iface) {
		b := p.head.Member(t.Site(0), eval.Instance(t), wanted.Name(), 0)
		if b.Status == eval.Missing {
			return gap{wanted: wanted}
		}
		if !first.wanted.Ok() || wanted.Name() == s.Def().Name() {
			if first = (gap{wanted: wanted}); len(b.Targets) > 0 && !b.Targets[0].IsStub() {
				first.found = b.Targets[0].Def
			}
		}
	}
	return first
}

// knowsOf reports whether a type's own file speaks of an interface, so that it is unlikely to conform by chance.
func (p *pass) knowsOf(t, iface eval.Def) bool {
	content, _ := t.Unit.Source.Read(nil)
	return t.Unit.Source.Dir() == iface.Unit.Source.Dir() || source.NewWord(iface.Name()).In(content) && distinctive(iface.Name())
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
	var makers []eval.Def
	for _, hit := range uses[0] {
		if in := query.Around(hit.Site); in.Kind() == facts.Function && in.Decl().Receiver == 0 && hit.Site.Expr().Pos < in.Decl().Body {
			makers = append(makers, in)
		}
	}
	if uses, err = p.Head.Uses(p.ctx, makers, nil); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(p.conversionsIn(t, append(hits, slices.Concat(uses...)...), true), func(c conversion) bool {
		return p.head.Upcast(eval.Instance(c.iface), iface) == nil
	}), nil
}

// conversionsIn looks for conversions of a type in the definitions around some references.
// Unless thorough is set, it leaves out arguments, which take other files to judge.
func (p *pass) conversionsIn(t eval.Def, hits []query.Hit, thorough bool) (found []conversion) {
	note := func(value eval.Site, expected func() *eval.Value, at eval.Site) {
		v := p.head.Value(value)
		if v.Kind == eval.KindVar && v.Def.Kind() == facts.Type {
			v = eval.Instance(v.Def)
		}
		if v.Kind != eval.KindInstance || !v.Def.Same(t) || v.Likely {
			return
		}
		if want := expected(); want.Kind == eval.KindInstance && want.Def.Is(facts.Interface) && !want.Def.IsStub() && !want.Likely {
			found = append(found, conversion{located(value, at), want.Def})
		}
	}
	seen := map[eval.Key]bool{}
	for _, hit := range hits {
		if in := query.Around(hit.Site); !seen[in.Key()] {
			seen[in.Key()] = true
			p.declaredSlots(in, func(value eval.Site, expected func() *eval.Value) { note(value, expected, hit.Site) })
			if thorough {
				p.passedSlots(in, note)
			}
		}
	}
	return found
}

// located returns the nearest expression in a value that has a place, or else the fallback.
func located(value, fallback eval.Site) eval.Site {
	for ; value.ID != 0; value = value.X() {
		if value.Expr().Role != 0 {
			return value
		}
	}
	return fallback
}

// declaredSlots visits what is given to a variable that has a type, and what is returned from a function that has one.
func (p *pass) declaredSlots(in eval.Def, visit func(value eval.Site, expected func() *eval.Value)) {
	var match func(value, typ eval.Site)
	match = func(value, typ eval.Site) {
		switch op := value.Expr().Op; {
		case op == facts.OpUnion:
			for _, option := range value.List() {
				match(option, typ)
			}
		case op == facts.OpTuple && typ.Expr().Op == facts.OpTuple:
			for i, item := range value.List()[:min(len(value.List()), len(typ.List()))] {
				match(item, typ.List()[i])
			}
		case value.ID != 0:
			visit(value, func() *eval.Value { return p.head.Type(typ) })
		}
	}
	for id := range in.Unit.Decls {
		if d := &in.Unit.Decls[id]; d.Type != 0 && d.Value != 0 && d.Kind != facts.TypeParam && in.Unit.Listed(facts.DeclID(id)) == in.ID {
			match(in.Site(d.Value), in.Site(d.Type))
		}
	}
}

// passedSlots visits the arguments of the calls in a definition.
func (p *pass) passedSlots(in eval.Def, visit func(value eval.Site, expected func() *eval.Value, at eval.Site)) {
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
