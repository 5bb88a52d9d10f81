package eval

import (
	"slices"

	"ripple/graph/internal/facts"
)

// maxLineage bounds the supertypes of one type.
const maxLineage = 200

// Supers returns a type's direct supertypes, in terms of its own type parameters.
func (e *Eval) Supers(t Def) (supers []*Value) {
	var add func(v *Value)
	add = func(v *Value) {
		if v.Kind != KindBoth {
			supers = append(supers, v)
			return
		}
		for _, part := range v.Args {
			add(part.guessIf(v.Likely))
		}
	}
	for _, id := range t.Unit.ExprList(t.Decl().Supers) {
		add(e.Type(t.Site(id)))
	}
	if underlying := t.Decl().Type; underlying != 0 {
		add(e.Type(t.Site(underlying)))
	}
	if more := t.Language().Supers; more != nil {
		supers = append(supers, more(e, t)...)
	}
	return supers
}

// Lineage returns a type and then all its supertypes, in the order in which members are looked up.
// A supertype that is no instance, such as an external one, stands for members that cannot be listed.
func (e *Eval) Lineage(t Def) []*Value {
	lineage := e.memo(t.typeSlot(), func() *Value { return &Value{Kind: KindTuple, Args: e.linearise(t)} })
	if lineage.Kind != KindTuple { // asked for while the type's own supertypes are being resolved
		return []*Value{e.ownInstance(t)}
	}
	return lineage.Args
}

func (e *Eval) linearise(t Def) []*Value {
	language := t.Language()
	var lines [][]*Value
	for _, super := range e.Supers(t) {
		if super.Kind != KindInstance {
			lines = append(lines, []*Value{super})
			continue
		}
		n := e.envOf(super)
		lines = append(lines, mapped(e.Lineage(super.Def), func(v *Value) *Value {
			return e.substitute(v, n).guessIf(super.Likely)
		}))
	}
	lineage := []*Value{e.ownInstance(t)}
	if language.Rules.Embedding {
		lineage = interleave(lineage, lines)
	} else {
		lineage = merge(lineage, lines)
	}
	if name := language.Names.Object; name != "" {
		lineage = addOnce(lineage, e.Builtin(language, name))
	}
	return lineage[:min(len(lineage), maxLineage)]
}

func sameType(a, b *Value) bool { return a.Kind == b.Kind && a.Name == b.Name && a.Def.Same(b.Def) }

func addOnce(lineage []*Value, v *Value) []*Value {
	if slices.ContainsFunc(lineage, func(other *Value) bool { return sameType(v, other) }) {
		return lineage
	}
	return append(lineage, v)
}

// interleave takes one from each line in turn, so that shallow parts come before deep ones.
func interleave(lineage []*Value, lines [][]*Value) []*Value {
	for depth, more := 0, true; more; depth++ {
		more = false
		for _, line := range lines {
			if depth < len(line) {
				lineage, more = addOnce(lineage, line[depth]), true
			}
		}
	}
	return lineage
}

// merge is C3 linearisation: it keeps the order of the lines, and puts no type before one of its subtypes.
func merge(lineage []*Value, lines [][]*Value) []*Value {
	for len(lines) > 0 {
		next := lines[0][0] // also the way out of a hierarchy that has no consistent order
		for _, line := range lines {
			isHead := func(v *Value) bool { return sameType(v, line[0]) }
			if !slices.ContainsFunc(lines, func(other []*Value) bool { return slices.ContainsFunc(other[1:], isHead) }) {
				next = line[0]
				break
			}
		}
		lineage = addOnce(lineage, next)
		for i, line := range lines {
			if sameType(line[0], next) {
				lines[i] = line[1:]
			}
		}
		lines = slices.DeleteFunc(lines, func(line []*Value) bool { return len(line) == 0 })
	}
	return lineage
}

// Upcast returns an instance as one of its supertypes, or nil if t is none of them.
func (e *Eval) Upcast(v *Value, t Def) *Value {
	if v.Kind != KindInstance || !t.Ok() {
		return nil
	}
	if v.Def.Same(t) {
		return v
	}
	for _, ancestor := range e.Lineage(v.Def) {
		if ancestor.Kind == KindInstance && ancestor.Def.Same(t) {
			return e.substitute(ancestor, e.envOf(v))
		}
	}
	return nil
}

// IsSubtype reports whether an instance of t can be used as one of super: by declaration,
// by being a literal of that type, or by conforming to it.
func (e *Eval) IsSubtype(t, super Def) bool {
	language := t.Language()
	if t.Same(super) {
		return true
	}
	if language.Rules.Embedding && !super.Is(facts.Interface) {
		return false
	}
	if e.Upcast(Instance(t), super) != nil {
		return true
	}
	for _, expected := range e.Value(t.Site(t.Decl().Context)).Options() {
		if e.Upcast(e.concrete(expected), super) != nil {
			return true
		}
	}
	if language.Conforms == nil || !super.Is(facts.Interface) {
		return false
	}
	if language.Rules.Dynamic { // its members are inferred, so an answer from the middle of a cycle must not be kept
		return language.Conforms(e, t, super)
	}
	return Memo(e.World, conformsKey{t.Key(), super.Key()}, func() bool { return language.Conforms(e, t, super) })
}

type conformsKey struct{ t, iface Key }

// Overrides reports whether a call of the method base can run the method m in its place.
func (e *Eval) Overrides(m, base Def) bool {
	if m.Same(base) || m.Name() != base.Name() || m.Is(facts.Constructor|facts.Static) || base.Is(facts.Private) {
		return false
	}
	owner, super := e.Owner(m), e.Owner(base)
	if !owner.Ok() || !super.Ok() || owner.Same(super) || !e.IsSubtype(owner, super) {
		return false
	}
	if !m.Language().Rules.Overloading || m.Kind() != facts.Function || base.Kind() != facts.Function {
		return true
	}
	inherited := Target{Def: base}
	if seen := e.Upcast(e.ownInstance(owner), super); seen != nil {
		inherited.env = e.envOf(seen)
	}
	return e.sameParams(Target{Def: m}, inherited)
}

// Dispatches reports whether a use of a member can run the method m instead, given its receiver.
func (e *Eval) Dispatches(t Target, m Def) bool {
	if t.Receiver == nil || t.Receiver.Super || t.Receiver.NonVirtual || !e.Overrides(m, t.Def) {
		return false
	}
	static, owner := e.concrete(t.Receiver), e.Owner(m)
	if static.Kind != KindInstance || static.Def.Same(e.Owner(t.Def)) || e.IsSubtype(owner, static.Def) {
		return true
	}
	return m.Language().Rules.Embedding && !static.Def.Is(facts.Interface) // a struct that embeds the interface
}
