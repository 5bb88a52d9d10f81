package eval

import (
	"slices"

	"ripple/graph/internal/facts"
)

// call returns the result of a call.
func (e *Eval) call(at Site) *Value {
	return e.callee(at).Each(func(callee *Value) *Value {
		if e.constructs(at, callee) {
			return e.construct(at, callee)
		}
		return e.callValue(at, callee)
	})
}

// callee returns what a call is of. Constructing the receiver, or its super, stands for chaining constructors.
func (e *Eval) callee(at Site) *Value {
	v := e.Value(at.X())
	switch op := at.X().Expr().Op; {
	case at.Expr().Op != facts.OpNew:
	case op == facts.OpSelf && !v.isType():
		return classOf(e.concrete(v))
	case op == facts.OpSuper && v.Super:
		if lineage := e.Lineage(v.Def); len(lineage) > 1 {
			return classOf(lineage[1])
		}
		return Unknown
	}
	if v.Kind == KindBoth {
		if i := slices.IndexFunc(v.Args, (*Value).isType); i >= 0 {
			return v.Args[i].guessIf(v.Likely)
		}
	}
	return v
}

func (e *Eval) constructs(at Site, callee *Value) bool {
	return callee.isType() || at.Expr().Op == facts.OpNew && callee.Kind != KindFunc
}

func (e *Eval) construct(at Site, class *Value) *Value {
	if class.Kind == KindVar {
		class = e.concrete(class)
	}
	instance := e.instanceOf(at, class)
	if instance.Kind != KindInstance || len(instance.Args) > 0 {
		return instance
	}
	params := e.typeParams(instance.Def)
	if len(params) == 0 {
		return instance
	}
	chosen, _ := e.choose(at, e.constructors(at, class))
	if len(chosen) == 0 {
		return instance
	}
	n := e.infer(at, chosen[0], -1, params)
	return instance.with(mapped(params, n.lookup))
}

// constructors returns the functions that can make an instance of a class, in terms of its own type parameters
// unless it has been given arguments.
func (e *Eval) constructors(at Site, class *Value) (signatures []*Value) {
	if class = e.concrete(class); !class.isType() {
		return nil
	}
	instance := class.as(KindInstance)
	if len(instance.Args) == 0 {
		instance = e.ownInstance(class.Def)
	}
	name := class.Def.Language().Names.Constructor
	if name == "" {
		name = class.Def.Name()
	}
	for _, t := range e.member(at, instance, instance, name, 0).Targets {
		if t.Is(facts.Constructor) {
			t.env = slices.DeleteFunc(slices.Clone(t.env), func(a assignment) bool { return a.value.Kind == KindVar && a.value.Def.Same(a.variable) })
			signatures = append(signatures, e.targetValue(t))
		}
	}
	return signatures
}

// callValue returns the result of calling a value that is no class, with the arguments at a site.
func (e *Eval) callValue(at Site, callee *Value) *Value {
	switch callee.Kind {
	case KindNever:
		return never
	case KindExternal:
		if args := at.List(); len(args) > 0 && at.Expr().IsCall() {
			// Given a class, as in inject(Store) or container.get(Store), it most likely hands out one of those.
			if class := e.Value(args[0]); class.isType() && class.Def.Ok() && class.ours() {
				return Union(class.as(KindInstance), Unknown)
			}
		}
		// Only what is handed to outside code can come back out of it.
		if callee.ours() || slices.ContainsFunc(at.List(), func(arg Site) bool { return e.Value(arg).ours() }) {
			return Unknown
		}
		return External
	}
	chosen, sure := e.choose(at, e.signatures(at, callee))
	if len(chosen) == 0 {
		return Unknown
	}
	if at.Expr().Op == facts.OpNew && len(chosen) == 1 && chosen[0].Def.Decl().Type == 0 {
		return Unknown // a function that is used as a class
	}
	return Union(mapped(chosen, func(fn *Value) *Value {
		result := e.Result(fn.Def)
		if result.open {
			result = e.substitute(result, e.infer(at, fn, -1, nil))
		}
		return result.guessIf(fn.Likely)
	})...).guessIf(!sure && len(chosen) > 1)
}

// signatures returns the functions that calling a value can run.
func (e *Eval) signatures(at Site, v *Value) (found []*Value) {
	if !e.enter() {
		return nil
	}
	defer e.leave()
	switch v = e.concrete(v); v.Kind {
	case KindFunc:
		return []*Value{v}
	case KindUnion, KindBoth:
		for _, part := range v.Args {
			found = append(found, e.signatures(at, part)...)
		}
	case KindInstance:
		for _, ancestor := range e.Lineage(v.Def) {
			if ancestor.Kind == KindFunc { // a type that is defined as a function type
				return []*Value{e.substitute(ancestor, e.envOf(v))}
			}
		}
		if name := v.Def.Language().Names.Call; name != "" {
			if b := e.member(at, v, v, name, 0); b.Status == Found {
				return e.signatures(at, e.ValueOf(b))
			}
		}
	}
	return found
}

// contextual returns the signatures that a lambda takes on where a value of this type is expected.
func (e *Eval) contextual(at Site, expected *Value) []*Value {
	if expected = e.concrete(expected); !at.Language().Rules.Lambdas || expected.Kind != KindInstance {
		return e.signatures(at, expected)
	}
	for _, ancestor := range e.Lineage(expected.Def) {
		if ancestor.Kind != KindInstance || !ancestor.Def.Is(facts.Interface) {
			continue
		}
		for m := range ancestor.Def.AllChildren() {
			if m.Kind() == facts.Function && m.Is(facts.Abstract) {
				b := e.member(at, expected, expected, m.Name(), m.Decl().Space).Prefer(func(t Target) bool { return t.Is(facts.Abstract) })
				if b.Status == Found {
					return []*Value{e.targetValue(b.Targets[0])}
				}
			}
		}
	}
	return e.signatures(at, expected)
}

// params returns the parameters that a call of the function must fill.
func (v *Value) params() []Def {
	params := v.Def.Params()
	if len(params) > 0 && params[0].Is(facts.SelfParam) && (v.Self != nil || v.Def.Decl().Name == 0) {
		return params[1:]
	}
	return params
}

// ParamOf returns the type of a parameter of a function type.
func (e *Eval) ParamOf(at Site, expected *Value, index int) *Value {
	var types []*Value
	for _, fn := range e.contextual(at, expected) {
		if p := positional(fn.params(), index); p.Ok() {
			types = append(types, e.substitute(e.ParamType(p), fn.env))
		}
	}
	if len(types) == 0 {
		return Unknown
	}
	return Union(types...).guessIf(expected.Likely)
}

// ResultOf returns the result of a function or of a function type, with no call to go by.
func (e *Eval) ResultOf(at Site, v *Value) *Value {
	signatures := e.contextual(at, v)
	if len(signatures) == 0 {
		return Unknown
	}
	return e.returns(signatures[0]).guessIf(v.Likely)
}

// expected returns the type that a call asks for as one of its arguments.
func (e *Eval) expected(call Site, index int) *Value {
	return e.callee(call).Each(func(callee *Value) *Value {
		var signatures []*Value
		var params []Def
		if callee.isType() {
			if signatures = e.constructors(call, callee); len(callee.Args) == 0 {
				params = e.typeParams(callee.Def)
			}
		} else {
			signatures = e.signatures(call, callee)
		}
		chosen, _ := e.choose(call, signatures)
		if len(chosen) == 0 {
			return Unknown
		}
		p := paramFor(chosen[0].params(), call.List()[index], index)
		if !p.Ok() {
			return Unknown
		}
		wanted := e.ParamType(p)
		if wanted.open {
			wanted = e.substitute(wanted, e.infer(call, chosen[0], index, params))
		}
		return wanted
	})
}

// infer returns the type arguments of a call, for the function's own type parameters and for more.
// Unless asking is -1, it leaves out the lambdas and literals from that argument on, which wait for its answer.
func (e *Eval) infer(at Site, fn *Value, asking int, more []Def) env {
	in := inference{Eval: e, at: at, fixed: fn.env, owner: fn.Def}
	if all := fn.Def.Params(); fn.Self != nil && len(all) > 0 && all[0].Is(facts.SelfParam) {
		in.unify(e.ParamType(all[0]), fn.Self)
	}
	params := fn.params()
	for _, late := range []bool{false, true} {
		for i, arg := range at.List() {
			if isLiteral(arg) != late || late && asking >= 0 && i >= asking {
				continue
			}
			if p := paramFor(params, arg, i); p.Ok() {
				if wanted := e.ParamType(p); wanted.open {
					in.unify(wanted, e.Value(arg))
				}
			}
		}
	}
	n := slices.Concat(in.found, fn.env)
	for _, param := range append(fn.Def.list(fn.Def.Decl().TypeParams), more...) {
		if n.lookup(param) == nil {
			n = append(n, assignment{param, e.fallback(param, n)})
		}
	}
	return n
}

// isLiteral reports whether an argument is a lambda or an object literal, whose type may come from the call.
func isLiteral(arg Site) bool {
	if arg.Expr().Op == facts.OpNamed {
		arg = arg.X()
	}
	return arg.Expr().Op == facts.OpDecl
}
