package eval

import (
	"slices"

	"ripple/graph/internal/facts"
)

// env gives values to type variables. A type as the key stands for the receiver of its methods.
type env []assignment

type assignment struct {
	variable Def
	value    *Value
}

func (n env) lookup(variable Def) *Value {
	for _, a := range n {
		if a.variable.Same(variable) {
			return a.value
		}
	}
	return nil
}

// typeParams returns a type's parameters: those that it declares, else the variables that its supertypes mention.
func (e *Eval) typeParams(t Def) []Def {
	params := t.list(t.Decl().TypeParams)
	if len(params) > 0 || !t.Language().Rules.Dynamic {
		return params
	}
	for _, id := range t.Unit.ExprList(t.Decl().Supers) {
		if super := t.Site(id); super.Expr().Op == facts.OpApply {
			params = freeVariables(params, mapped(super.List(), e.Type)...)
		}
	}
	return params
}

func freeVariables(found []Def, values ...*Value) []Def {
	for _, v := range values {
		if v.Kind == KindVar && v.Def.Kind() == facts.TypeParam && !slices.ContainsFunc(found, v.Def.Same) {
			found = append(found, v.Def)
		}
		found = freeVariables(found, v.Args...)
	}
	return found
}

// bindAll adds to n an argument for each parameter. One that is left out takes its default.
func (e *Eval) bindAll(n env, params []Def, args []*Value) env {
	for i, param := range params {
		if i < len(args) {
			n = append(n, assignment{param, args[i]})
		} else {
			n = append(n, assignment{param, e.fallback(param, n)})
		}
	}
	return n
}

// fallback returns what a type parameter is taken to be when nothing says.
func (e *Eval) fallback(param Def, n env) *Value {
	v := Unknown
	if decl := param.Decl(); decl.Value != 0 {
		v = e.memo(param.valueSlot(), func() *Value { return e.Type(param.Site(decl.Value)) })
	}
	if !v.Known() && param.Decl().Type != 0 {
		v = e.bound(param)
	}
	return e.substitute(v, append(slices.Clip(n), assignment{param, Unknown}))
}

// envOf returns the values that an instance gives to the variables of its type.
func (e *Eval) envOf(v *Value) env {
	return append(e.bindAll(nil, e.typeParams(v.Def), v.Args), v.env...)
}

// substitute replaces the variables in v that n has values for.
func (e *Eval) substitute(v *Value, n env) *Value {
	if !v.open || len(n) == 0 {
		return v
	}
	each := func(v *Value) *Value { return e.substitute(v, n) }
	switch {
	case v.Kind == KindVar:
		if value := n.lookup(v.Def); value != nil {
			return value.guessIf(v.Likely)
		}
		return v
	case v.Kind == KindUnion, v.Kind == KindBoth:
		return join(v.Kind, mapped(v.Args, each)).guessIf(v.Likely)
	case v.Kind == KindType && !v.Def.Ok():
		return classOf(each(v.Args[0]))
	}
	result := v.with(mapped(v.Args, each))
	if v.Kind == KindFunc || v.Def.Ok() && nested(v.Def) {
		result.env = nil
		for _, a := range v.env {
			result.env = append(result.env, assignment{a.variable, each(a.value)})
		}
		for _, a := range n {
			if inScope(a.variable, v.Def) && v.env.lookup(a.variable) == nil {
				result.env = append(result.env, a)
			}
		}
		for _, a := range result.env {
			result.size += a.value.size + 1
		}
		if result.size > maxSize {
			result.env, result.size = nil, 0
		}
	}
	return result
}

// inScope reports whether the declaration d could mention a type variable that is not its own.
func inScope(variable, d Def) bool {
	owner := variable
	if variable.Kind() == facts.TypeParam {
		if owner = variable.Parent(); owner.ID == 0 { // declared on its own, and shared by all who use it
			return true
		}
		if owner.Same(d) {
			return owner.Decl().Receiver != 0
		}
	}
	return d.Within(owner)
}

// inference works out the type arguments of one call from its arguments.
type inference struct {
	*Eval
	at    Site
	fixed env
	found env
	owner Def // whose type parameters are sought
}

func (in *inference) seeks(variable Def) bool {
	if variable.Kind() != facts.TypeParam || in.fixed.lookup(variable) != nil {
		return false
	}
	declarer := variable.Parent()
	return declarer.ID == 0 || in.owner.Within(declarer)
}

// unify matches what a parameter asks for against what it is given.
func (in *inference) unify(want, got *Value) {
	if !want.open || !got.Known() || got.Kind == KindNull || !in.enter() {
		return
	}
	defer in.leave()
	switch want.Kind {
	case KindVar:
		if in.seeks(want.Def) && in.found.lookup(want.Def) == nil {
			in.found = append(in.found, assignment{want.Def, got})
		}
	case KindUnion, KindBoth:
		in.unifyOptions(want, got)
	case KindType:
		if got.Kind == KindType || got.Kind == KindExternal {
			in.unify(in.instanceOf(in.at, want), in.instanceOf(in.at, got))
		}
	case KindFunc:
		in.unifyFunctions(want, got)
	case KindTuple, KindExternal:
		if got.Kind == want.Kind && got.Name == want.Name {
			in.unifyAll(want.Args, got.Args)
		}
	case KindInstance:
		for _, option := range got.Options() {
			in.unifyInstance(want, option)
		}
	}
}

func (in *inference) unifyAll(want, got []*Value) {
	for i := range min(len(want), len(got)) {
		in.unify(want[i], got[i])
	}
}

// unifyOptions tries a bare variable last: given T | Promise<T> and a promise, T is what it holds.
func (in *inference) unifyOptions(want, got *Value) {
	for _, bare := range []bool{false, true} {
		for _, option := range want.Args {
			if (option.Kind == KindVar) == bare {
				in.unify(option, got)
			}
		}
	}
}

func (in *inference) unifyInstance(want, got *Value) {
	if got.Kind == KindTuple {
		got = in.sequence(in.at, got)
	}
	if same := in.Upcast(in.concrete(got), want.Def); same != nil {
		in.unifyAll(want.Args, same.Args)
		return
	}
	language := in.at.Language()
	switch {
	case got.Kind == KindFunc, got.Kind == KindBoth, got.Kind == KindType && language.Rules.Lambdas:
		for _, signature := range in.contextual(in.at, want) {
			in.unifyFunctions(signature, got)
			return
		}
	case got.Kind == KindType && language.Names.New != "":
		for _, signature := range in.signatures(in.at, in.ValueOf(in.Member(in.at, want, language.Names.New, 0))) {
			in.unify(in.returns(signature), in.instanceOf(in.at, got))
		}
	case got.Kind == KindInstance && got.Def.Decl().Name == 0 && !language.Rules.Nominal: // an object literal
		for member := range got.Def.AllChildren() {
			if asked := in.Member(in.at, want, member.Name(), 0); asked.Status == Found {
				if wanted := in.ValueOf(asked); wanted.open && member.Kind() != facts.Function {
					in.unify(wanted, in.ValueOf(in.Member(in.at, got, member.Name(), 0)))
				}
			}
		}
	}
}

func (in *inference) unifyFunctions(want, got *Value) {
	if got.Kind == KindType {
		in.unify(in.returns(want), in.instanceOf(in.at, got))
		return
	}
	signatures := in.signatures(in.at, got)
	if len(signatures) == 0 {
		return
	}
	got = signatures[0]
	asked, given := want.params(), got.params()
	for i := range min(len(asked), len(given)) {
		in.unify(in.substitute(in.ParamType(asked[i]), want.env), in.substitute(in.ParamType(given[i]), got.env))
	}
	if result := in.returns(want); result.open {
		in.unify(result, in.returns(got))
	}
}

// returns gives a function's result, with the type arguments that it already has.
func (e *Eval) returns(fn *Value) *Value { return e.substitute(e.Result(fn.Def), fn.env) }
