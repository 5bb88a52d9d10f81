package eval

import (
	"slices"

	"ripple/graph/internal/facts"
)

// Intrinsic is like [Eval.Member], without the language's Extension.
func (e *Eval) Intrinsic(at Site, receiver *Value, name string, space facts.Space) Binding {
	b := e.member(at, receiver, receiver, name, space)
	b.Likely = b.Likely || receiver.Likely
	return b
}

// Extends returns the parameter through which a function extends a type that it is no member of, if it does.
func (d Def) Extends() (Def, bool) {
	if params := d.Unit.DeclList(d.Decl().Params); len(params) > 0 && d.Unit.Decls[params[0]].Is(facts.SelfParam) {
		return Def{d.Unit, params[0]}, true
	}
	return Def{}, false
}

// Extend returns those of b's extensions that suit a receiver, as reached through it.
// If none is sure to suit it, those that may are a guess, so long as they all extend one type.
func (e *Eval) Extend(at Site, b Binding, receiver *Value) Binding {
	var suited [Yes + 1][]Target
	for _, t := range b.Targets {
		self, ok := t.Extends()
		if !ok {
			continue
		}
		wanted := e.substitute(e.ParamType(self), t.env)
		in := inference{Eval: e, at: at, fixed: t.env, owner: t.Def}
		in.unify(wanted, receiver)
		t.Receiver, t.env = receiver, append(in.found, t.env...)
		fit := e.Fits(at, receiver, wanted)
		suited[fit] = append(suited[fit], t)
	}
	extended := func(t Target) *Value { return e.ParamType(t.Params()[0]) }
	for fit := Yes; fit > No; fit-- {
		b.Targets = suited[fit]
		switch best := e.Applicable(at, b); {
		case len(best.Targets) == 0:
		case fit > Maybe:
			return best
		case slices.ContainsFunc(best.Targets, func(t Target) bool { return !sameType(extended(t), extended(best.Targets[0])) }):
			return Unsure()
		default:
			return best.Guess()
		}
	}
	return Binding{}
}

// Applicable returns b without the functions and the classes that cannot take the arguments, if at is the name in a call.
func (e *Eval) Applicable(at Site, b Binding) Binding {
	call, ok := at.Call()
	if !ok {
		return b
	}
	givesTypeArguments := call.X().Expr().Op == facts.OpApply
	return b.Keep(func(t Target) bool {
		// arrayOf<Type>(x) passes over a nearer arrayOf that has no type parameters. The stubs leave some out.
		isPlainFunction := t.Kind() == facts.Function && !t.Is(facts.Getter) && len(t.TypeParams()) == 0
		if givesTypeArguments && isPlainFunction && !t.IsStub() {
			return false
		}
		v := e.targetValue(t)
		signatures := e.signatures(call, v)
		if v.isType() {
			if signatures = e.constructors(call, v); len(signatures) == 0 {
				return len(call.List()) == 0 || v.Def.Ok() && (v.Def.Is(facts.Interface) || v.Def.IsStub())
			}
		}
		return !v.Known() || v.Kind == KindExternal || slices.ContainsFunc(signatures, func(fn *Value) bool {
			return Misfit(call, fn.params()) == "" && e.judge(call, fn, mapped(call.List(), e.Value)).worst != No
		})
	})
}

// ReceiverOf returns what "this" is in a lambda of an expected type: [Null] if that type gives it none.
func (e *Eval) ReceiverOf(at Site, expected *Value) *Value {
	for _, fn := range e.contextual(at, expected) {
		if self, ok := fn.Def.Extends(); ok {
			return e.substitute(e.ParamType(self), fn.env).guessIf(expected.Likely)
		}
	}
	return Null
}

// Takes returns how many arguments a lambda of an expected type is given, if that is known.
func (e *Eval) Takes(at Site, expected *Value) (count int, known bool) {
	signatures := e.contextual(at, expected)
	if len(signatures) == 0 {
		return 0, false
	}
	return len(signatures[0].params()), true
}
