package rust

import (
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/source"
)

// standardMethods lists what the standard library's traits give to a type, derived or by default.
const standardMethods = " as_mut as_ref borrow borrow_mut by_ref bytes cause chain clamp clone_from clone_into cmp description" +
	" eq fmt ge gt hash into into_future into_iter le lines lt max min ne partial_cmp read_exact read_line read_to_end read_to_string" +
	" read_until read_vectored rewind source split stream_position take try_from try_into type_id write_all write_char write_fmt" +
	" write_vectored serialize deserialize "

// extension finishes the search for a member as the compiler does: it picks the impl that applies,
// then tries the impls for any type, then what the receiver points to.
func extension(e *eval.Eval, at eval.Site, receiver *eval.Value, name string, found eval.Binding) eval.Binding {
	if receiver.Kind == eval.KindUnion {
		return e.Member(at, mostSpecific(receiver.Args), name, spaceAt(at, name))
	}
	self, onType := instanceOf(e, receiver)
	if found.Status == eval.Found {
		if found = applicable(e, at, self, found); found.Status == eval.Found {
			return found
		}
	}
	if !self.Known() && receiver.Kind != eval.KindVar {
		return found
	}
	space := spaceAt(at, name)
	if space != facts.Values && name[0] != '_' {
		if b := unlisted(e, at, self, receiver, name); b.Status == eval.Found {
			return b
		}
		for _, m := range e.Stub(at.Language(), "builtin").Declared(name) {
			if m.Decl().Receiver != 0 && selfOf(e, m).Kind == eval.KindVar {
				return eval.Binding{Status: eval.Found, Targets: []eval.Target{e.Receive(at, m, self)}}
			}
		}
	}
	if target := pointee(e, self); target != nil && !onType {
		if b := e.Member(at, target, name, space); b.Status != eval.Missing || self.Def.IsStub() && !lower.OneOf(name, standardMethods) {
			return b
		}
	}
	if found.Status == eval.Missing && (lower.OneOf(name, standardMethods) || mayHide(e, self, name)) {
		return eval.Binding{Status: eval.Foreign, Value: eval.Unknown}
	}
	return found
}

// spaceAt returns the space in which a member is sought. What the source only implies is in any.
func spaceAt(at eval.Site, name string) facts.Space {
	if at.Expr().Op == facts.OpMember && at.Name() == name {
		return at.Expr().Space
	}
	return 0
}

// mostSpecific returns the most fully known of some values that the compiler knows to be of one type.
func mostSpecific(options []*eval.Value) *eval.Value {
	return slices.MaxFunc(options, func(a, b *eval.Value) int { return detail(a) - detail(b) })
}

func detail(v *eval.Value) (parts int) {
	for _, arg := range v.Args {
		parts += detail(arg)
	}
	if v.Known() && (v.Kind != eval.KindExternal || v.Name != "") {
		parts++
	}
	return parts
}

// instanceOf returns what is known of a receiver, as an instance even if it is a type.
func instanceOf(e *eval.Eval, receiver *eval.Value) (v *eval.Value, onType bool) {
	if v = e.Static(receiver); v.Kind == eval.KindType {
		return eval.Instance(v.Def, v.Args...), true
	}
	return v, false
}

// pointee returns what a smart pointer dereferences to, or nil.
func pointee(e *eval.Eval, v *eval.Value) *eval.Value {
	if v.Kind != eval.KindInstance {
		return nil
	}
	deref := e.Upcast(v, e.Builtin(v.Def.Language(), "Deref").Def)
	if deref == nil || deref.Arg(0).Def.Same(v.Def) && deref.Arg(0).Equal(v) {
		return nil
	}
	return deref.Arg(0)
}

// applicable keeps the one of a type's namesakes whose block is for this receiver and for the call's argument.
func applicable(e *eval.Eval, at eval.Site, self *eval.Value, b eval.Binding) eval.Binding {
	foreign := self.Kind == eval.KindInstance && self.Def.IsStub()
	if len(b.Targets) == 0 || len(b.Targets) == 1 && b.Targets[0].Decl().Receiver == 0 && (!foreign || b.Targets[0].IsStub()) {
		return b
	}
	b = b.Keep(func(t eval.Target) bool {
		return (t.Decl().Receiver == 0 || agrees(selfOf(e, t.Def), self) != eval.No) && (!foreign || t.IsStub() || inScope(at, t.Def))
	})
	b = b.Prefer(func(t eval.Target) bool { return !t.Is(facts.Override) && t.Decl().Receiver != 0 })
	if b.Status == eval.Found && takesTypeArgument(b.Targets[0].Def) {
		fit := func(t eval.Target) eval.Fit { return argumentFit(e, at, t.Def) }
		b = b.Keep(func(t eval.Target) bool { return fit(t) != eval.No })
		b = b.Prefer(func(t eval.Target) bool { return fit(t) == eval.Yes })
		if b.Status == eval.Found && fit(b.Targets[0]) != eval.Yes && (foreign || len(b.Targets) > 1) {
			return eval.Unsure()
		}
	}
	if b.Status != eval.Found {
		return eval.Binding{Status: eval.Foreign, Value: eval.Unknown}
	}
	b = b.Prefer(func(t eval.Target) bool { return inScope(at, t.Def) })
	b = b.Prefer(func(t eval.Target) bool { return namesTraitOf(e, at, t.Def) })
	b.Likely = b.Likely || len(b.Targets) > 1
	return defaultVariant(b)
}

// namesTraitOf reports whether a site has imported the very trait that a method implements, and not a namesake:
// after "use quiet::Speak", pen.speak() is not the method of loud::Speak.
func namesTraitOf(e *eval.Eval, at eval.Site, m eval.Def) bool {
	supers := m.Unit.ExprList(m.Parent().Decl().Supers)
	if !isImpl(m.Parent().Decl()) || len(supers) == 0 {
		return false
	}
	trait := e.Type(m.Site(supers[0])).Def
	return trait.Ok() && at.Language().Global(e, at, trait.Name(), facts.Types).Has(trait)
}

// takesTypeArgument reports whether a method implements a trait such as From<T>, which a type can have many times.
func takesTypeArgument(m eval.Def) bool {
	supers := m.Unit.ExprList(m.Parent().Decl().Supers)
	return m.Decl().Receiver != 0 && len(supers) > 0 && (m.Site(supers[0]).Expr().Op == facts.OpApply || m.Name() == "eq")
}

// argumentFit judges the last argument of the call whose callee is at a site against a method's last parameter.
func argumentFit(e *eval.Eval, at eval.Site, m eval.Def) eval.Fit {
	call, params := eval.Site{Unit: at.Unit, ID: at.ID + 1}, m.Params() // a call directly follows its callee
	if int(call.ID) == len(at.Unit.Exprs) || !call.Expr().IsCall() || call.X() != at || len(call.List()) == 0 || len(params) == 0 {
		return eval.Maybe
	}
	args := call.List()
	return agrees(e.Static(mostSpecific(e.Value(args[len(args)-1]).Options())), e.ParamType(params[len(params)-1]))
}

// inScope reports whether the file of a site could have imported the trait that a method belongs to.
func inScope(at eval.Site, m eval.Def) bool {
	trait := m.Parent()
	if supers := m.Unit.ExprList(trait.Decl().Supers); isImpl(trait.Decl()) {
		if len(supers) == 0 {
			return true
		}
		name := m.Site(supers[0]).Head().Name()
		return lower.OneOf(name, prelude) || mentions(at, name)
	}
	return mentions(at, trait.Name())
}

func mentions(at eval.Site, name string) bool {
	return at.Unit.Source.MayDeclare("*") || len(at.Unit.Source.MayHold([]source.Word{source.NewWord(name)})) > 0
}

// unlisted finds a method whose impl names no type of the repository: it is for a type from outside,
// for another name of a type, or for every type that meets some bounds.
func unlisted(e *eval.Eval, at eval.Site, self, receiver *eval.Value, name string) eval.Binding {
	for _, m := range methodsNamed(e, at.Language(), name) {
		for _, block := range blocksWith(e, m) {
			fit := covers(e, block, self)
			if fit == eval.No || !inScope(at, m) || takesTypeArgument(m) && argumentFit(e, at, m) != eval.Yes {
				continue
			}
			t := e.Receive(at, block, self)
			t.Def, t.Receiver = m, receiver
			if own := block.Children(name); len(own) > 0 {
				t.Def = own[0]
			}
			return eval.Binding{Status: eval.Found, Likely: fit == eval.Maybe, Targets: []eval.Target{t}}
		}
	}
	return eval.Binding{}
}

// blocksWith returns the block that a method lies in, or for one of a trait, the trait's impls in its own file.
func blocksWith(e *eval.Eval, m eval.Def) (blocks []eval.Def) {
	if m.Decl().Receiver != 0 {
		return []eval.Def{m.Parent()}
	}
	for id := range m.Unit.Decls {
		if block := (eval.Def{Unit: m.Unit, ID: facts.DeclID(id)}); isImpl(block.Decl()) && isShared(block) {
			if trait := traitOf(e, block); trait != nil && trait.Def.Same(m.Parent()) {
				blocks = append(blocks, block)
			}
		}
	}
	return blocks
}

// covers judges whether an impl block is for a type.
func covers(e *eval.Eval, block eval.Def, self *eval.Value) eval.Fit {
	wanted := selfOf(e, block)
	if wanted.Kind != eval.KindVar {
		if agrees(wanted, self) == eval.Yes {
			return eval.Yes
		}
		return eval.No
	}
	fit, trait := eval.Yes, traitOf(e, block)
	for _, bound := range parts(e.Static(wanted)) {
		has := func(v *eval.Value) bool { return e.Upcast(v, bound.Def) != nil }
		switch {
		case trait != nil && bound.Def.Ok() && bound.Def.Same(trait.Def): // it only forwards, as from &T to T
			return eval.No
		case slices.ContainsFunc(parts(self), has), !bound.Known():
		case bound.Kind == eval.KindInstance && !bound.Def.IsStub(), bound.Kind == eval.KindFunc && self.Kind != eval.KindFunc:
			return eval.No
		default:
			fit = eval.Maybe
		}
	}
	return fit
}

func parts(v *eval.Value) []*eval.Value {
	if v.Kind == eval.KindBoth {
		return v.Args
	}
	return []*eval.Value{v}
}

// mayHide reports whether a type could have a member that was not found: through a macro or a file with errors.
func mayHide(e *eval.Eval, self *eval.Value, name string) bool {
	if self.Kind != eval.KindInstance {
		return true
	}
	return macroMayDeclare(e.World, self.Def.Unit.Source, name) || len(self.Def.Unit.ExprList(self.Def.Decl().Decorators)) > 0 ||
		slices.ContainsFunc(impls(e, self.Def), func(block eval.Def) bool { return block.Unit.Errors > 0 })
}
