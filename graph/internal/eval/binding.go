package eval

import (
	"slices"

	"ripple/graph/internal/facts"
)

// Status says what came of looking a name up. The order is that of precedence when lookups are merged.
type Status uint8

// The outcomes of a lookup.
const (
	Missing   Status = iota // all that could declare it was read, and nothing does
	Foreign                 // it is declared outside the repository
	Uncertain               // it cannot be told
	Found
)

// Binding is what a name stands for.
type Binding struct {
	Status Status
	// Likely is true when the way to it involved a guess.
	Likely  bool
	Targets []Target
	// Through lists the declarations passed on the way: aliases, and for a call, all else that it runs or makes.
	Through []Def
	// Value is set for what has no declaration: a module, or something external.
	Value *Value
}

// Target is a declaration that a name stands for.
type Target struct {
	Def
	// Receiver is the value that it was reached through, if it is a member.
	Receiver *Value
	// Accessor is true for a method that is used as a property.
	Accessor bool
	env      env
}

// Unsure is the binding of a name that cannot be told.
func Unsure() Binding { return Binding{Status: Uncertain} }

// Is returns the binding of a name that stands for a value with no declaration.
func Is(v *Value) Binding {
	switch v.Kind {
	case KindUnknown:
		return Unsure()
	case KindExternal:
		return Binding{Status: Foreign, Value: v}
	}
	return Binding{Status: Found, Value: v}
}

// Ok reports whether the name was found, in the repository or outside it.
func (b Binding) Ok() bool { return b.Status == Found || b.Status == Foreign }

// Guess returns b, marked as inferred.
func (b Binding) Guess() Binding {
	b.Likely = true
	return b
}

// Merge returns a binding for all that either stands for.
func (b Binding) Merge(other Binding) Binding {
	if other.Status > b.Status {
		b, other = other, b
	}
	if other.Status < b.Status {
		return b
	}
	b.Likely = b.Likely || other.Likely
	b.Through = append(slices.Clip(b.Through), other.Through...)
	b.Targets = slices.Clip(b.Targets)
	for _, t := range other.Targets {
		if !b.Has(t.Def) {
			b.Targets = append(b.Targets, t)
		}
	}
	if b.Value == nil {
		b.Value = other.Value
	}
	return b
}

// Has reports whether d is among the targets.
func (b Binding) Has(d Def) bool {
	return slices.ContainsFunc(b.Targets, func(t Target) bool { return t.Same(d) })
}

// Keep returns b with only the targets for which keep is true.
func (b Binding) Keep(keep func(Target) bool) Binding {
	drop := func(t Target) bool { return !keep(t) }
	if slices.ContainsFunc(b.Targets, drop) {
		if b.Targets = slices.DeleteFunc(slices.Clone(b.Targets), drop); len(b.Targets) == 0 && b.Value == nil {
			b.Status = Missing
		}
	}
	return b
}

// Prefer is like [Binding.Keep], but leaves b as it is if no target would remain.
func (b Binding) Prefer(keep func(Target) bool) Binding {
	if len(b.Targets) > 1 && slices.ContainsFunc(b.Targets, keep) {
		return b.Keep(keep)
	}
	return b
}

// Bind returns the binding of a name with these declarations, behind any aliases among them.
func (e *Eval) Bind(defs []Def, space facts.Space) (b Binding) {
	for _, d := range defs {
		switch {
		case !d.Decl().Space.Meets(space):
		case d.Kind() == facts.Alias:
			behind := e.behind(d).Keep(func(t Target) bool { return t.Decl().Space.Meets(space) })
			if len(defs) == 1 {
				return behind
			}
			b = b.Merge(behind)
		case b.Status != Found:
			b = Binding{Status: Found, Targets: []Target{{Def: d}}}
		default:
			b.Targets = append(slices.Clip(b.Targets), Target{Def: d})
		}
	}
	return b
}

// behind returns what an alias stands for.
func (e *Eval) behind(alias Def) Binding {
	v := e.memo(alias.valueSlot(), func() *Value {
		b := e.Resolve(alias.Site(alias.Decl().Value))
		b.Through = append(slices.Clip(b.Through), alias)
		return &Value{bound: &b}
	})
	switch {
	case v.bound != nil:
		return *v.bound
	case v == never: // it stands for itself, so any other declaration of the name decides
		return Binding{}
	}
	return Unsure()
}

// Resolve returns what the name, the member or the import in an expression stands for.
func (e *Eval) Resolve(at Site) Binding {
	x := at.Expr()
	switch x.Op {
	case facts.OpName:
		return e.name(at)
	case facts.OpMember:
		return e.Member(at, e.Value(at.X()), at.Name(), x.Space)
	case facts.OpModule:
		return at.Language().Import(e, at, at.Name())
	case facts.OpApply:
		return e.Resolve(at.X())
	case facts.OpDecl:
		if d := (Def{at.Unit, facts.DeclID(x.N())}); d.Decl().Name != 0 {
			return e.Bind([]Def{d}, 0)
		}
	case facts.OpSupplied:
		return at.Language().Supplied(e, at, at.Name())
	}
	return Is(e.Value(at))
}

func (e *Eval) name(at Site) Binding {
	x, language := at.Expr(), at.Language()
	local := at.In().list(x.List)
	var outer Binding
	if language.Rules.ImplicitSelf {
		if outer = e.implicitMember(at, local); outer.Status == Found {
			return outer
		}
	}
	if len(local) > 0 {
		return e.Bind(local, x.Space)
	}
	return language.Global(e, at, at.Name(), x.Space).Merge(outer)
}

// implicitMember looks a bare name up in the types around it, out to where its file's scopes declare it.
func (e *Eval) implicitMember(at Site, local []Def) (b Binding) {
	x := at.Expr()
	for d := at.In(); d.ID != 0 && (len(local) == 0 || d.ID != local[0].Decl().Parent); d = d.Parent() {
		var self *Value
		switch decl := d.Decl(); {
		case x.Pos < decl.Body && (decl.Kind == facts.Type || x.Space == facts.Types): // in a header, such as a list of supertypes
			continue
		case decl.Kind == facts.Type:
			self = variable(d)
		case decl.Receiver != 0:
			self = e.Type(d.Site(decl.Receiver))
		default:
			continue
		}
		found := e.Member(at, self, at.Name(), x.Space)
		if found.Status == Found {
			return found
		}
		b = b.Merge(found)
	}
	return b
}

// ValueOf returns the value of what a name stands for.
func (e *Eval) ValueOf(b Binding) *Value {
	switch {
	case len(b.Targets) == 0 && b.Value != nil:
		return b.Value.guessIf(b.Likely)
	case len(b.Targets) == 0 && b.Status == Foreign:
		return External
	case len(b.Targets) == 0:
		return Unknown
	case b.Value != nil && b.Value.Kind == KindModule: // a module that also stands for a declaration
		module := b.Value
		b.Value = nil
		return Both(module, e.ValueOf(b))
	case len(b.Targets) == 1:
		return e.targetValue(b.Targets[0]).guessIf(b.Likely)
	}
	b = b.Prefer(func(t Target) bool { return !t.Is(facts.Setter) })
	// Of several declarations of one variable, one with an annotation says it all.
	b = b.Prefer(func(t Target) bool {
		return t.Kind() != facts.Field || t.Decl().Type != 0 || t.Receiver != b.Targets[0].Receiver
	})
	values := mapped(b.Targets, e.targetValue)
	if slices.ContainsFunc(b.Targets, func(t Target) bool { return !t.declaresOnce() || t.Receiver != b.Targets[0].Receiver }) {
		return Union(values...).guessIf(b.Likely)
	}
	return Both(values...).guessIf(b.Likely)
}

// declaresOnce reports whether a namesake of the target adds to it, as an overload does, rather than replacing it.
func (t Target) declaresOnce() bool {
	return t.Kind() == facts.Function && !t.Is(facts.Getter) || t.Kind() == facts.Type || t.Kind() == facts.Namespace
}

func (e *Eval) targetValue(t Target) *Value {
	v := e.substitute(e.DeclValue(t.Def), t.env)
	if t.Accessor {
		return e.returns(v)
	}
	isMethod := t.Kind() == facts.Function && !t.Is(facts.Getter) && t.Receiver != nil
	// pen.use is bound to pen, but Pen.use still takes its receiver as an argument.
	if isMethod && (!t.Receiver.isType() || t.Is(facts.Static)) {
		bound := *v
		bound.Self = t.Receiver
		return &bound
	}
	return v
}

func (v *Value) isType() bool { return v.Kind == KindType }
