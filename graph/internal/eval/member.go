package eval

import (
	"slices"

	"ripple/graph/internal/facts"
)

// Member returns what a name stands for as a member of a value. at is where it is asked for.
func (e *Eval) Member(at Site, receiver *Value, name string, space facts.Space) Binding {
	b := e.member(at, receiver, receiver, name, space)
	if extension := at.Language().Extension; extension != nil && receiver.Kind != KindModule && e.enter() {
		b = extension(e, at, receiver, name, b)
		e.leave()
	}
	b.Likely = b.Likely || receiver.Likely
	return b
}

// member looks in v, which is the receiver itself, or one of the things that it is known to be.
func (e *Eval) member(at Site, receiver, v *Value, name string, space facts.Space) (b Binding) {
	language := at.Language()
	switch v = e.concrete(v); v.Kind {
	case KindModule:
		return v.Language.ModuleMember(e, at, v, name, space)
	case KindInstance, KindType:
		return e.inherited(at, receiver, v, name, space)
	case KindExternal:
		if v.ours() {
			return Binding{Status: Foreign, Value: Unknown}
		}
		if v.Name == "" || len(v.Args) > 0 {
			return Is(External)
		}
		return Is(Outside(v.Name + "." + name))
	case KindUnion, KindBoth:
		if !e.enter() {
			return Unsure()
		}
		defer e.leave()
		for _, part := range v.Args {
			if v.Kind == KindUnion {
				receiver = part
			}
			found := e.member(at, receiver, part, name, space)
			found.Likely = found.Likely || part.Likely || v.Likely
			b = b.Merge(found)
		}
		return b
	case KindTuple:
		return e.member(at, receiver, e.sequence(at, v), name, space)
	case KindFunc:
		if b = e.Bind(Keep(v.Def.Children(name), func(d Def) bool { return d.Is(facts.Static) }), space); b.Status == Found {
			return b
		}
		if language.Names.Function != "" {
			if b = e.member(at, receiver, e.Builtin(language, language.Names.Function), name, space); b.Status != Missing {
				return b
			}
		}
	}
	return Unsure()
}

func (e *Eval) sequence(at Site, tuple *Value) *Value {
	return e.Builtin(at.Language(), at.Language().Names.Sequence, Union(tuple.Args...))
}

// inherited looks a member up in a type and then in its supertypes.
func (e *Eval) inherited(at Site, receiver, v *Value, name string, space facts.Space) (b Binding) {
	language := v.Def.Language()
	lineage := e.Lineage(v.Def)
	if v.Super {
		lineage = lineage[1:]
	}
	for i, ancestor := range lineage {
		if ancestor.Kind != KindInstance {
			if b.Status != Found {
				b = b.Merge(e.opaque(ancestor, v))
			}
			continue
		}
		members := e.OwnMembers(at.Unit, ancestor.Def, name)
		if language.Rules.SeparateStatics && space == facts.Methods {
			members = Keep(members, func(m Def) bool { return m.Is(facts.Static) == v.isType() })
		}
		found := e.Bind(members, space)
		if found.Status != Found {
			if b.Status != Found {
				b = b.Merge(found).Merge(Binding{Status: completeness(ancestor.Def)})
			}
			continue
		}
		// In class Cart(LibraryModel, Saver), the base that cannot be read comes first, and may define the member too.
		mayBeHidden := (b.Status == Uncertain || b.Status == Foreign) && language.Rules.Dynamic && !ancestor.Def.IsStub()
		promised := ancestor.Def.Is(facts.Interface) && slices.ContainsFunc(found.Targets, func(t Target) bool { return t.Is(facts.Abstract) })
		if mayBeHidden && b.Status == Foreign && promised && !v.Def.Is(facts.Interface|facts.Abstract) {
			break // the class must have it, so it gets it from outside
		}
		e.reach(&found, at, receiver, v, ancestor)
		found.Likely = found.Likely || ancestor.Likely || mayBeHidden
		// self.pen = anything says less than the "pen: Pen" of a base class.
		if language.Rules.Dynamic && !slices.ContainsFunc(found.Targets, Target.declaredOutright) {
			if above := e.declaredAbove(at, receiver, v, lineage[i+1:], name); above.Status == Found {
				return above
			}
		}
		if b.Status == Found {
			found = found.Keep(func(t Target) bool { return t.Kind() == facts.Function && !e.hidden(t, b.Targets) })
		}
		b = b.Merge(found)
		inheritsOverloads := language.Rules.Overloading && b.Targets[0].Kind() == facts.Function && !b.Targets[0].Is(facts.Constructor)
		if !inheritsOverloads {
			break
		}
	}
	if wildcard := language.Names.Any; b.Status != Found && wildcard != "" && name != wildcard {
		if other := e.inherited(at, receiver, v, wildcard, space); other.Status == Found {
			return Binding{Status: Foreign, Value: e.ValueOf(other)}
		}
	}
	return b.Prefer(func(t Target) bool { return language.Rules.Overloading || t.Is(facts.Static) == v.isType() })
}

// declaredOutright reports whether a member has a declaration, unlike one that an assignment in a method implies.
func (t Target) declaredOutright() bool { return !t.Is(facts.Assigned) || t.Decl().Type != 0 }

// declaredAbove finds the supertype's declaration of a member that a subtype only assigns to.
func (e *Eval) declaredAbove(at Site, receiver, v *Value, lineage []*Value, name string) Binding {
	for _, ancestor := range lineage {
		if ancestor.Kind != KindInstance {
			continue
		}
		typed := Keep(e.OwnMembers(at.Unit, ancestor.Def, name), func(d Def) bool { return d.Decl().Type != 0 || d.Kind() == facts.Function })
		if b := e.Bind(typed, 0); b.Status == Found {
			e.reach(&b, at, receiver, v, ancestor)
			return b
		}
	}
	return Binding{}
}

// opaque returns what can be said of a member that may come from a supertype that cannot be read.
func (e *Eval) opaque(ancestor, v *Value) Binding {
	switch {
	case ancestor.Kind == KindUnknown, ancestor.Kind == KindVar:
		return Unsure()
	case ancestor.Kind != KindExternal:
		return Binding{}
	case ancestor.ours() || v.Def.Language().Rules.Dynamic:
		return Binding{Status: Foreign, Value: Unknown}
	}
	return Is(External)
}

// completeness returns the status of a member that a type's declaration lacks.
func completeness(t Def) Status {
	switch {
	case t.IsStub() && t.Name() != t.Language().Names.Object: // stubs list only what carries types
		return Foreign
	case t.Is(facts.Open), t.Unit.Errors > 0:
		return Uncertain
	}
	return Missing
}

// reach records how the members that were found in an ancestor of v are reached from the receiver.
func (e *Eval) reach(b *Binding, at Site, receiver, v, ancestor *Value) {
	owner := e.substitute(ancestor, e.envOf(v))
	self := receiver
	if v.Super {
		self = v.Self
	}
	if self.isType() {
		self = e.instanceOf(at, self)
	}
	n := append(e.envOf(owner), assignment{owner.Def, self})
	b.Targets = slices.Clone(b.Targets)
	for i := range b.Targets {
		t := &b.Targets[i]
		t.Receiver, t.env = receiver, n
		if receiver.Kind == KindVar && v.isType() {
			t.Receiver = v
		}
		if len(owner.Args) > 0 && t.Decl().Receiver != 0 {
			t.env = e.Receive(at, t.Def, owner).env
		}
	}
}

// Receive returns a member that is declared outside its type as reached through a receiver,
// with the type parameters that its declaration of the receiver mentions worked out.
func (e *Eval) Receive(at Site, member Def, receiver *Value) Target {
	in := inference{Eval: e, at: at, owner: member}
	in.unify(e.Type(member.Site(member.Decl().Receiver)), receiver)
	return Target{Def: member, Receiver: receiver, env: in.found}
}

// OwnMembers returns what a type itself declares under a name, in its body or outside it.
func (e *Eval) OwnMembers(from *Unit, t Def, name string) []Def {
	members := t.Children(name)
	if outside := t.Language().Members; outside != nil {
		members = append(members, outside(e, from, t, name)...)
	}
	return members
}

// AllMembers returns all that a type itself declares.
func (e *Eval) AllMembers(t Def) []Def {
	members := slices.Collect(t.AllChildren())
	if outside := t.Language().Members; outside != nil {
		members = append(members, outside(e, t.Unit, t, "")...)
	}
	return members
}

// hidden reports whether one of the methods that were found earlier overrides m.
func (e *Eval) hidden(m Target, earlier []Target) bool {
	return slices.ContainsFunc(earlier, func(other Target) bool { return e.sameParams(other, m) })
}

// sameParams reports whether two methods take the same types, type arguments aside.
func (e *Eval) sameParams(a, b Target) bool {
	return slices.EqualFunc(a.Params(), b.Params(), func(p, q Def) bool {
		x, y := e.ParamType(p), e.ParamType(q)
		if at := a.Site(0); a.Language() != b.Language() { // each has its own names for the same types
			x, y = e.substitute(x, a.env), e.substitute(y, b.env)
			return e.Fits(at, x, y) != No && e.Fits(at, y, x) != No
		}
		return e.sameErasure(x, y) || e.sameErasure(e.substitute(x, a.env), e.substitute(y, b.env))
	})
}

func (e *Eval) sameErasure(x, y *Value) bool {
	if x.Vague() || y.Vague() || x.Kind == KindVar && y.Kind == KindVar {
		return true
	}
	x, y = e.concrete(x), e.concrete(y)
	if x.Kind == KindInstance && x.Is(x.Def.Language().Names.Sequence) && y.Def.Same(x.Def) {
		return e.sameErasure(x.Arg(0), y.Arg(0))
	}
	return x.Kind == y.Kind && x.Name == y.Name && (x.Kind == KindFunc || x.Def.Same(y.Def))
}
