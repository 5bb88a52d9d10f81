package check

import (
	"cmp"
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
)

var missingMethod = check{
	name:     "missing-method",
	help:     "a type no longer implements its interface or abstract class",
	canBreak: true,
	run:      findMissingMethods,
}

func findMissingMethods(p *pass) ([]evidence, error) {
	seen := map[eval.Key]bool{}
	return gather(p.symbols(altersContract), func(s changed.Symbol) ([]evidence, error) {
		t := p.typeInHead(s)
		switch {
		case !t.Ok() || t.Kind() != facts.Type: // a class may have become a constant
			return nil, nil
		case t.Language().Checks.Structural:
			return p.lostConformance(s, t)
		}
		overrides, err := p.lostOverrides(s)
		if err != nil || seen[t.Key()] {
			return overrides, err
		}
		seen[t.Key()] = true
		classes, err := p.incompleteSubtypes(s, t)
		return append(overrides, classes...), err
	})
}

// gather joins the evidence about each of some items, and stops at an error.
func gather[T any](items []T, judge func(T) ([]evidence, error)) (all []evidence, err error) {
	for _, item := range items {
		found, err := judge(item)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// altersContract reports whether a symbol's change can make a type disagree with its supertypes or subtypes.
func altersContract(s changed.Symbol) bool {
	d := s.Def()
	switch {
	case d.Kind() == facts.Type:
		interfaceChanged := d.Is(facts.Interface) && s.BodyChanged()
		return !s.Before.Ok() || s.SignatureChanged() || interfaceChanged
	case d.Kind() != facts.Function && d.Kind() != facts.Field, d.Is(facts.Constructor | facts.Static), !isMember(d):
		return false
	case !s.Before.Ok():
		return d.Is(facts.Abstract)
	}
	return !s.After.Ok() || s.SignatureChanged() || query.Name(s.Before) != query.Name(s.After) || d.Is(facts.Abstract) != s.Before.Is(facts.Abstract)
}

// incompleteSubtypes checks a type and all its subtypes, in a language where they name their supertypes.
func (p *pass) incompleteSubtypes(s changed.Symbol, t eval.Def) ([]evidence, error) {
	if len(abstractMembers(p.head, t)) == 0 {
		return nil, nil
	}
	subs, err := p.Head.Subs(p.ctx, t)
	if err != nil {
		return nil, err
	}
	return gather(append(subs, query.Relative{Def: t}), func(class query.Relative) ([]evidence, error) {
		if class.Is(facts.Interface|facts.Abstract|facts.Synonym) || len(p.head.Supers(class.Def)) == 0 {
			return nil, nil
		}
		return p.incompleteClass(s, class.Def)
	})
}

// incompleteClass reports what a class now lacks, and did not before.
func (p *pass) incompleteClass(s changed.Symbol, t eval.Def) (found []evidence, err error) {
	gaps := unimplemented(p.head, t)
	mayBeGenerated := t.Is(facts.Open) && t.Language().Checks.GeneratesMethods // class Log(out: Sink) : Sink by out
	if len(gaps) == 0 || mayBeGenerated {
		return nil, nil
	}
	was := p.Pair(t, change.New).Before
	if was.Ok() && len(unimplemented(p.base, was)) > 0 {
		return nil, nil // it is abstract in all but name, or the graph misreads it
	}
	d, err := p.doubtsOfIncomplete(t, was.Ok())
	if isNew := !was.Ok(); err != nil || (isNew && len(d) > 0) {
		return nil, err
	}
	for _, gap := range gaps {
		cause := cmp.Or(p.causeOfGap(t, gap.wanted), s)
		if gap.found.Ok() {
			found = append(found, newEvidence(placeOf(gap.found, change.New), cause, d.when(!t.Unit.Compiled(), doubtNotCompiled),
				"%s no longer agrees with %s, which is `%s`", query.Name(gap.found), query.Name(gap.wanted), query.Symbol(gap.wanted).Signature)...)
		} else {
			found = append(found, newEvidence(placeOf(t, change.New), cause, d,
				"%s does not implement %s", cmp.Or(t.Name(), "this anonymous class"), query.Name(gap.wanted))...)
		}
	}
	return found, nil
}

// causeOfGap returns the abstract member if that changed, else the implementation that did, else nothing.
func (p *pass) causeOfGap(t, wanted eval.Def) changed.Symbol {
	if s := p.Pair(wanted, change.New); s.How != "" {
		return s
	}
	for _, s := range p.Symbols {
		if s.Before.Ok() && s.Before.Name() == wanted.Name() && p.typeInHead(s).Ok() && p.head.IsSubtype(t, p.typeInHead(s)) {
			return s
		}
	}
	return changed.Symbol{}
}

// doubtsOfIncomplete returns the reasons why it may be no error for a class to leave a member abstract.
func (p *pass) doubtsOfIncomplete(t eval.Def, wasComplete bool) (doubts, error) {
	implicitlyAbstract := t.Language().Rules.AbstractUnsaid
	switch {
	case hasUnreadBase(p.head, t, openBase|outsideSuperclass):
		return doubts{doubtUnreadBase}, nil
	case !wasComplete && t.Decl().Decorators != 0: // a generator may write the rest
		return doubts{doubtDecorator}, nil
	case t.Unit.Compiled() && !implicitlyAbstract:
		return nil, nil
	}
	// Otherwise it fails only once an instance is made. A class that was complete, and has no subclass, is there for that.
	uses, err := p.Head.Uses(p.ctx, []eval.Def{t}, nil)
	isUsedAs := func(roles ...facts.Role) bool {
		return slices.ContainsFunc(slices.Concat(uses...), func(hit query.Hit) bool {
			return slices.Contains(roles, hit.Role) && hit.Site.Name() == t.Name() && !p.isCallGuarded(hit.Site)
		})
	}
	isLeaf := wasComplete && !implicitlyAbstract && !isUsedAs(facts.Inherit)
	return because(!isLeaf && !isUsedAs(facts.Call, facts.Construct), doubtNoInstance), err
}

// gap is an abstract member that a class does not supply. found is its method of that name that does not fit, if any.
type gap struct{ wanted, found eval.Def }

// abstractMembers returns the abstract members that the repository declares for a type and its supertypes.
func abstractMembers(e *eval.Eval, t eval.Def) (members []eval.Def) {
	for _, ancestor := range e.Lineage(t) {
		if isRepositoryType(ancestor) {
			members = append(members, eval.Keep(e.AllMembers(ancestor.Def), func(m eval.Def) bool { return m.Is(facts.Abstract) && m.Kind() != facts.Type })...)
		}
	}
	return members
}

func unimplemented(e *eval.Eval, t eval.Def) (gaps []gap) {
	for _, wanted := range abstractMembers(e, t) {
		declarer := e.Owner(wanted)
		if declarer.Same(t) {
			return nil // a class that declares an abstract member is abstract
		}
		// A block such as impl Ord for Cart answers for the members of Ord, and not for those of its supertraits.
		if t.Decl().Supers == 0 && !slices.ContainsFunc(e.Supers(t), func(v *eval.Value) bool { return v.Def.Same(declarer) }) {
			continue
		}
		candidates := concreteMembers(e, t, wanted.Name())
		if slices.ContainsFunc(candidates, func(m eval.Def) bool { return implements(e, m, wanted) }) {
			continue
		}
		g := gap{wanted: wanted}
		if len(candidates) == 1 && !candidates[0].IsStub() {
			g.found = candidates[0]
		}
		gaps = append(gaps, g)
	}
	return gaps
}

// concreteMembers returns the members of one name that a type declares or inherits, and that have an implementation.
func concreteMembers(e *eval.Eval, t eval.Def, name string) (members []eval.Def) {
	for _, ancestor := range e.Lineage(t) {
		if ancestor.Kind != eval.KindInstance {
			continue
		}
		members = append(members, eval.Keep(e.OwnMembers(t.Unit, ancestor.Def, name), func(m eval.Def) bool {
			onlyAllowed := m.Is(facts.Optional) && ancestor.Def.Is(facts.Interface) // interface Job { stop?(): void }
			return !m.Is(facts.Abstract) && !onlyAllowed
		})...)
	}
	return members
}

// implements reports whether a member can stand for an abstract one of its name.
func implements(e *eval.Eval, m, wanted eval.Def) bool {
	if m.Kind() != facts.Function || wanted.Kind() != facts.Function || m.Is(facts.Getter|facts.Setter) || isWrapped(m) {
		return true
	}
	has, wants := ownParams(m), ownParams(wanted)
	if m.Language().Rules.Overloading {
		// A superclass that never heard of the interface may supply the method. Only its parameters can then be counted.
		isUnrelated := m.IsStub() || !e.IsSubtype(e.Owner(m), e.Owner(wanted))
		areStatic := m.Is(facts.Static) && wanted.Is(facts.Static) // static abstract void Fit(int n), which no call dispatches
		return len(has) == len(wants) && (isUnrelated || areStatic || e.Overrides(m, wanted))
	}
	if slices.ContainsFunc(wants, isVariadic) || len(wanted.Parent().Children(wanted.Name())) > 1 {
		return true
	}
	required := eval.Keep(has, func(p eval.Def) bool { return !p.Is(facts.Optional) && !isVariadic(p) })
	// In TypeScript, run() {} implements run(job: Job). In Python it would be passed one argument too many.
	takesThemAll := m.Unit.Compiled() || m.Is(facts.Lenient) || len(has) >= len(wants) || slices.ContainsFunc(has, isVariadic)
	return len(required) <= len(wants) && takesThemAll
}

// lostOverrides reports a changed method, and those that overrode it, if they are marked as overrides and no longer are.
func (p *pass) lostOverrides(s changed.Symbol) ([]evidence, error) {
	if !s.Before.Ok() || s.Before.Kind() != facts.Function || !s.Before.Unit.Compiled() {
		return nil, nil
	}
	overriders, err := p.Base.Subs(p.ctx, s.Before)
	if err != nil {
		return nil, err
	}
	return gather(append(overriders, query.Relative{Def: s.Before}), func(was query.Relative) ([]evidence, error) {
		m := p.Pair(was.Def, change.Old).After
		if !m.Ok() || !m.Is(facts.Override) || !p.head.Owner(m).Ok() || p.isMemberOfRootType(m) {
			return nil, nil
		}
		before, errBefore := p.Base.Supers(p.ctx, was.Def)
		now, errNow := p.Head.Supers(p.ctx, m)
		if len(before) == 0 || len(now) > 0 {
			return nil, cmp.Or(errBefore, errNow)
		}
		isUnread := hasUnreadBase(p.head, p.head.Owner(m), anyUnread)
		if isUnread && !distinctive(m.Name()) { // a library may well have a close() for it to override
			return nil, errNow
		}
		return newEvidence(placeOf(m, change.New), s, because(isUnread, doubtUnreadBase),
			"%s is marked as an override, but no longer matches %s", query.Name(m), query.Name(before[0].Def)), errNow
	})
}

// isMemberOfRootType knows a method such as toString, which overrides Object's whatever else is deleted.
func (p *pass) isMemberOfRootType(m eval.Def) bool {
	object := p.head.Builtin(m.Language(), m.Language().Names.Object)
	return object.Def.Ok() && len(object.Def.Children(m.Name())) > 0
}
