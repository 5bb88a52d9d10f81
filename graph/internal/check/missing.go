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
)

// findMissingMethods reports the types that no longer agree with an interface or an abstract class.
func findMissingMethods(p *pass) error {
	seen := map[eval.Key]bool{}
	for _, s := range p.symbols(altersContract) {
		check := func() error { return p.checkDeclared(s, seen) }
		if s.Def().Language().Rules.Embedding {
			check = func() error { return p.checkConformers(s) }
		}
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

// altersContract reports whether a symbol's change can make a type disagree with its supertypes or subtypes.
func altersContract(s changed.Symbol) bool {
	d := s.Def()
	switch {
	case d.Kind() == facts.Type:
		return s.After.Ok() && (!s.Before.Ok() || s.Resigned() || d.Is(facts.Interface) && s.Rewritten())
	case d.Kind() != facts.Function && d.Kind() != facts.Field, d.Is(facts.Constructor | facts.Static):
		return false
	case d.Decl().Receiver == 0 && d.Parent().Kind() != facts.Type:
		return false
	case !s.Before.Ok():
		return d.Is(facts.Abstract)
	}
	return !s.After.Ok() || s.Resigned() || query.Name(s.Before) != query.Name(s.After) || d.Is(facts.Abstract) != s.Before.Is(facts.Abstract)
}

// homeOf returns, in the head, the type that a symbol is or belongs to.
func (p *pass) homeOf(s changed.Symbol) eval.Def {
	if s.Def().Kind() == facts.Type {
		return s.After
	}
	if !s.Before.Ok() {
		return p.head.Owner(s.After)
	}
	if owner := p.base.Owner(s.Before); owner.Ok() {
		return p.Pair(owner, change.Old).After
	}
	return eval.Def{}
}

// checkDeclared checks a symbol's type and all its subtypes, in a language where they name their supertypes.
func (p *pass) checkDeclared(s changed.Symbol, seen map[eval.Key]bool) error {
	home := p.homeOf(s)
	if !home.Ok() || home.Kind() != facts.Type { // a class may have become a constant
		return nil
	}
	if err := p.checkOverrides(s); err != nil || seen[home.Key()] || len(abstracts(p.head, home)) == 0 {
		return err
	}
	seen[home.Key()] = true
	subs, err := p.Head.Subs(p.ctx, home)
	for _, t := range append(subs, query.Kin{Def: home}) {
		if err == nil && !t.Is(facts.Interface|facts.Abstract|facts.Synonym) && len(p.head.Supers(t.Def)) > 0 {
			err = p.checkImplementer(s, t.Def)
		}
	}
	return err
}

// checkImplementer reports what a class now lacks, and did not before.
func (p *pass) checkImplementer(s changed.Symbol, t eval.Def) error {
	lacks := unmet(p.head, t)
	if len(lacks) == 0 || t.Is(facts.Open) && t.Language().Rules.Overloading { // a delegate or a generator may supply them
		return nil
	}
	was := p.Pair(t, change.New).Before
	if was.Ok() && len(unmet(p.base, was)) > 0 {
		return nil // it is abstract in all but name, or the graph misreads it
	}
	sure, err := p.mustImplement(t, was.Ok())
	if err != nil || !sure && !was.Ok() {
		return err
	}
	for _, gap := range lacks {
		cause, name := s, cmp.Or(t.Name(), "this anonymous class")
		if pair := p.Pair(gap.wanted, change.New); pair.How != "" {
			cause = pair
		} else if i := slices.IndexFunc(p.Symbols, func(o changed.Symbol) bool {
			return o.Before.Ok() && o.Before.Name() == gap.wanted.Name() && p.homeOf(o).Ok() && p.head.IsSubtype(t, p.homeOf(o))
		}); i >= 0 {
			cause = p.Symbols[i]
		}
		if gap.found.Ok() {
			p.report(sure && compiled(t.Unit.Source), placeOf(gap.found, change.New), cause, "%s no longer agrees with %s, which is `%s`",
				query.Name(gap.found), query.Name(gap.wanted), query.Symbol(gap.wanted).Signature)
		} else {
			p.report(sure, placeOf(t, change.New), cause, "%s does not implement %s", name, query.Name(gap.wanted))
		}
	}
	return nil
}

// mustImplement reports whether it is an error for a class to leave a member abstract. Where nothing compiles
// it, that takes an instance, or a class that was complete and has no subclass to complete it now.
func (p *pass) mustImplement(t eval.Def, wasComplete bool) (bool, error) {
	if inheritsUnseen(p.head, t) || !wasComplete && t.Decl().Decorators != 0 {
		return false, nil
	}
	if compiled(t.Unit.Source) && !t.Language().Rules.AbstractUnsaid {
		return true, nil
	}
	uses, err := p.Head.Uses(p.ctx, []eval.Def{t}, nil)
	if err != nil {
		return false, err
	}
	has := func(role facts.Role) bool {
		return slices.ContainsFunc(uses[0], func(hit query.Hit) bool {
			return (hit.Role == role || role == facts.Call && hit.Role == facts.Construct) && !p.excused(hit.Site) && hit.Site.Name() == t.Name()
		})
	}
	return has(facts.Call) || wasComplete && !has(facts.Inherit) && !t.Language().Rules.AbstractUnsaid, nil
}

// inheritsUnseen reports whether a class may get methods from code that the graph cannot read.
func inheritsUnseen(e *eval.Eval, t eval.Def) bool {
	for _, ancestor := range e.Lineage(t) {
		class := ancestor.Def
		if ancestor.Kind != eval.KindInstance || class.IsStub() {
			continue
		}
		if class.Is(facts.Open) || class.Unit.Errors > 0 {
			return true
		}
		// What a class only implements gives it nothing, and its one superclass comes first.
		signature := " " + query.Symbol(class).Signature
		supers := e.Supers(class)
		if class.Is(facts.Interface) || strings.Contains(signature, " implements ") && !strings.Contains(signature, " extends ") {
			continue
		}
		if compiled(class.Unit.Source) {
			supers = supers[:min(len(supers), 1)]
		}
		if slices.ContainsFunc(supers, hidesMethods) {
			return true
		}
	}
	return false
}

func hidesMethods(super *eval.Value) bool {
	name := super.Name[strings.LastIndexByte(super.Name, '.')+1:]
	if super.Kind == eval.KindInstance {
		if name = super.Def.Name(); !super.Def.IsStub() {
			return false
		}
	}
	return !slices.Contains([]string{"ABC", "Generic", "Protocol", "object", "Object", "Any", "Enum", "Record"}, name)
}

// gap is an abstract member that a class does not supply. found is its method of that name that does not fit, if any.
type gap struct{ wanted, found eval.Def }

// abstracts returns the abstract members that the repository declares for a type and its supertypes.
func abstracts(e *eval.Eval, t eval.Def) (members []eval.Def) {
	for _, ancestor := range e.Lineage(t) {
		if ancestor.Kind == eval.KindInstance && !ancestor.Def.IsStub() {
			members = append(members, eval.Keep(e.AllMembers(ancestor.Def), func(m eval.Def) bool { return m.Is(facts.Abstract) && m.Kind() != facts.Type })...)
		}
	}
	return members
}

func unmet(e *eval.Eval, t eval.Def) (gaps []gap) {
	for _, wanted := range abstracts(e, t) {
		if e.Owner(wanted).Same(t) {
			return nil // a class that declares an abstract member is abstract
		}
		// Where a block for each supertype joins it to the type, that block answers for its members alone.
		if t.Decl().Supers == 0 && !slices.ContainsFunc(e.Supers(t), func(v *eval.Value) bool { return v.Def.Same(e.Owner(wanted)) }) {
			continue
		}
		var offered []eval.Def
		for _, ancestor := range e.Lineage(t) {
			if ancestor.Kind == eval.KindInstance {
				offered = append(offered, eval.Keep(e.OwnMembers(t.Unit, ancestor.Def, wanted.Name()), func(m eval.Def) bool {
					return !m.Is(facts.Abstract) && (!m.Is(facts.Optional) || !ancestor.Def.Is(facts.Interface))
				})...)
			}
		}
		if !slices.ContainsFunc(offered, func(m eval.Def) bool { return serves(e, m, wanted) }) {
			g := gap{wanted: wanted}
			if len(offered) == 1 && !offered[0].IsStub() {
				g.found = offered[0]
			}
			gaps = append(gaps, g)
		}
	}
	return gaps
}

// serves reports whether a member can stand for an abstract one of its name.
func serves(e *eval.Eval, m, wanted eval.Def) bool {
	if m.Kind() != facts.Function || wanted.Kind() != facts.Function || m.Is(facts.Getter|facts.Setter) || wrapped(m) {
		return true
	}
	has, wants := ownParams(m), ownParams(wanted)
	if m.Language().Rules.Overloading {
		return len(has) == len(wants) && (m.IsStub() || !e.IsSubtype(e.Owner(m), e.Owner(wanted)) || e.Overrides(m, wanted))
	}
	variadic := func(p eval.Def) bool { return p.Is(facts.Variadic | facts.Keywords) }
	if slices.ContainsFunc(wants, variadic) || len(wanted.Parent().Children(wanted.Name())) > 1 {
		return true
	}
	required := eval.Keep(has, func(p eval.Def) bool { return !p.Is(facts.Optional) && !variadic(p) })
	// Where surplus arguments are dropped, which is where a compiler checks a dynamic language, a method may take fewer.
	return len(required) <= len(wants) && (compiled(m.Unit.Source) || m.Is(facts.Lenient) || len(has) >= len(wants) || slices.ContainsFunc(has, variadic))
}

func ownParams(fn eval.Def) []eval.Def {
	return eval.Keep(fn.Params(), func(p eval.Def) bool { return !p.Is(facts.SelfParam) })
}

// checkOverrides reports the methods that say that they override a changed one, or it another, and no longer do.
func (p *pass) checkOverrides(s changed.Symbol) error {
	if !s.Before.Ok() || s.Before.Kind() != facts.Function || !compiled(s.Before.Unit.Source) {
		return nil
	}
	overriders, err := p.Base.Subs(p.ctx, s.Before)
	for _, was := range append(overriders, query.Kin{Def: s.Before}) {
		m := p.Pair(was.Def, change.Old).After
		if err != nil || !m.Ok() || !m.Is(facts.Override) || !p.head.Owner(m).Ok() {
			continue
		}
		var before, now []query.Kin
		if before, err = p.Base.Supers(p.ctx, was.Def); err == nil {
			now, err = p.Head.Supers(p.ctx, m)
		}
		if owner := p.head.Owner(m); err == nil && len(before) > 0 && len(now) == 0 && !p.inObject(m) && (!opaque(p.head, owner) || distinctive(m.Name())) {
			p.report(!opaque(p.head, owner), placeOf(m, change.New), s, "%s says that it overrides, but it no longer matches %s", query.Name(m), query.Name(before[0].Def))
		}
	}
	return err
}

// inObject reports whether the supertype of all types has a member of a method's name.
func (p *pass) inObject(m eval.Def) bool {
	object := p.head.Builtin(m.Language(), m.Language().Names.Object)
	return object.Def.Ok() && len(object.Def.Children(m.Name())) > 0
}
