package eval

import (
	"slices"

	"ripple/graph/internal/facts"
)

// Value returns the value of an expression.
func (e *Eval) Value(at Site) *Value {
	x := at.Expr()
	switch x.Op {
	case 0, facts.OpSpread:
		return Unknown
	case facts.OpName, facts.OpModule, facts.OpSupplied:
		return e.ValueOf(e.Resolve(at))
	case facts.OpDecl:
		d := Def{at.Unit, facts.DeclID(x.N())}
		if d.Kind() == facts.Type && !d.Is(facts.Synonym) {
			return Instance(d)
		}
		return e.DeclValue(d)
	case facts.OpSelf:
		return e.self(at)
	case facts.OpString:
		return e.Builtin(at.Language(), at.Language().Names.String)
	case facts.OpNull:
		return Null
	case facts.OpNamed:
		return e.Value(at.X())
	}
	return e.memo(at.slot(), func() *Value { return e.compute(at) })
}

func (s Site) slot() *slot { return s.Unit.exprs.slot(int(s.ID), len(s.Unit.Exprs)) }

func (e *Eval) compute(at Site) *Value {
	x := at.Expr()
	switch x.Op {
	case facts.OpMember:
		if receiver := e.Value(at.X()); receiver.Kind == KindNever {
			return never
		}
		return e.ValueOf(e.Resolve(at))
	case facts.OpCall, facts.OpNew:
		return e.call(at)
	case facts.OpApply:
		return e.Value(at.X()).Each(func(v *Value) *Value { return e.apply(at, v) })
	case facts.OpSuper:
		return e.super(at)
	case facts.OpCast:
		return e.Type(at.X())
	case facts.OpTypeOf:
		return classOf(e.Value(at.X()))
	case facts.OpClass:
		return classOf(e.Type(at.X()))
	case facts.OpPick:
		return e.Value(at.X()).Each(func(v *Value) *Value { return e.pick(at, v) })
	case facts.OpUnwrap:
		return e.Value(at.X()).Each(func(v *Value) *Value { return e.unwrap(at, v) })
	case facts.OpNarrow:
		return e.Narrow(e.Value(at.X()), e.Type(at.List()[0]))
	case facts.OpArgument:
		return e.expected(at.X(), x.N())
	case facts.OpParam:
		return e.ParamOf(at, e.Value(at.X()), x.N())
	case facts.OpResult:
		return e.ResultOf(at, e.Value(at.X()))
	}
	return e.compound(at, e.Value)
}

// compound evaluates the operations that values and types share, given how to evaluate their parts.
func (e *Eval) compound(at Site, part func(Site) *Value) *Value {
	switch at.Expr().Op {
	case facts.OpBuiltin:
		return e.Builtin(at.Language(), at.Name(), mapped(at.List(), part)...)
	case facts.OpTuple:
		return Tuple(mapped(at.List(), part)...)
	case facts.OpUnion:
		return Union(mapped(at.List(), part)...)
	case facts.OpBoth:
		return Both(mapped(at.List(), part)...)
	case facts.OpSpecial:
		return at.Language().Special(e, at)
	}
	return Unknown
}

// Type returns an instance of the type that an expression names.
func (e *Eval) Type(at Site) *Value {
	switch at.Expr().Op {
	case facts.OpName, facts.OpMember, facts.OpModule:
		return e.TypeOf(e.Resolve(at), nil)
	case facts.OpApply:
		return e.TypeOf(e.Resolve(at.X()), mapped(at.List(), e.Type))
	case facts.OpTypeOf:
		return e.Value(at.X())
	case facts.OpCall, facts.OpSuper: // a class that is computed, as by a mixin function
		return e.instanceOf(at, e.Value(at))
	case facts.OpBuiltin, facts.OpTuple, facts.OpUnion, facts.OpBoth:
		return e.compound(at, e.Type)
	}
	return e.Value(at)
}

// TypeOf returns an instance of the type that a name stands for, with these type arguments.
func (e *Eval) TypeOf(b Binding, args []*Value) *Value {
	if len(b.Targets) == 0 {
		v := e.ValueOf(b)
		if v.Kind == KindExternal {
			return v.with(args)
		}
		return e.instanceOf(Site{}, v)
	}
	b = b.Prefer(func(t Target) bool { return t.Kind() == facts.Type || t.Kind() == facts.TypeParam })
	return Both(mapped(b.Targets, func(t Target) *Value { return e.substitute(e.typeNamed(t.Def, args), t.env) })...).guessIf(b.Likely)
}

func (e *Eval) typeNamed(d Def, args []*Value) *Value {
	decl := d.Decl()
	switch {
	case decl.Kind == facts.TypeParam:
		return variable(d)
	case decl.Kind == facts.Type && !decl.Is(facts.Synonym):
		return Instance(d, args...)
	case decl.Kind == facts.Function, decl.Kind == facts.Namespace:
		return Unknown
	}
	body := e.memo(d.typeSlot(), func() *Value {
		if decl.Kind == facts.Type {
			return e.Type(d.Site(decl.Type))
		}
		if op := d.Site(decl.Value).Expr().Op; decl.Type != 0 || decl.Kind == facts.Param || op == facts.OpDecl {
			return e.instanceOf(d.Site(0), e.DeclValue(d))
		}
		return e.Type(d.Site(decl.Value)) // a variable that holds a type
	})
	params := d.list(decl.TypeParams)
	if len(params) == 0 && len(args) > 0 {
		if body.Kind == KindInstance && len(body.Args) == 0 && d.Kind() != facts.Type { // as in List = list
			return body.with(args)
		}
		params = freeVariables(nil, body)
	}
	return e.substitute(body, e.bindAll(nil, params, args))
}

// classOf returns the type that v is an instance of.
func classOf(v *Value) *Value {
	return v.Each(func(v *Value) *Value {
		switch v.Kind {
		case KindInstance:
			return v.as(KindType)
		case KindVar:
			return (&Value{Kind: KindType}).with([]*Value{v}) // settled when the variable is
		case KindBoth:
			return Both(mapped(v.Args, classOf)...)
		}
		return v
	})
}

// instanceOf undoes [classOf]. What can be constructed counts as a class too, if the site is known.
func (e *Eval) instanceOf(at Site, v *Value) *Value {
	return v.Each(func(v *Value) *Value {
		switch {
		case v.Kind == KindType && !v.Def.Ok():
			return v.Args[0]
		case v.Kind == KindType:
			return v.as(KindInstance)
		case v.Kind == KindBoth:
			return Both(mapped(v.Args, func(v *Value) *Value { return e.instanceOf(at, v) })...)
		case v.Kind == KindExternal, v.Kind == KindNever, v.Kind == KindNull:
			return v
		case v.Kind == KindInstance && at.Unit != nil && at.Language().Names.New != "":
			return e.ResultOf(at, e.ValueOf(e.Member(at, v, at.Language().Names.New, 0)))
		}
		return Unknown
	})
}

// apply gives a generic its type arguments, or indexes any other value.
func (e *Eval) apply(at Site, v *Value) *Value {
	switch v.Kind {
	case KindType:
		if !v.Def.Ok() { // cls[name]: its one argument is the variable that it stands for
			return e.concrete(v).Each(func(class *Value) *Value { return e.apply(at, class) })
		}
		return v.with(mapped(at.List(), e.Type))
	case KindFunc:
		applied := *v
		params := v.Def.list(v.Def.Decl().TypeParams)
		args := mapped(at.List(), e.Type)
		applied.env = e.bindAll(slices.Clip(v.env), params[:min(len(params), len(args))], args)
		return &applied
	case KindBoth:
		return Both(mapped(v.Args, func(v *Value) *Value { return e.apply(at, v) })...)
	case KindExternal:
		return v.with(append(slices.Clip(v.Args), mapped(at.List(), e.Type)...))
	}
	if index := at.Language().Names.Index; index != "" {
		found := e.ValueOf(e.Member(at, v, index, 0))
		if found.Kind == KindFunc && found.Self != nil || found.Kind == KindBoth {
			return e.callValue(at, found)
		}
		return found
	}
	return v // a callable instance with type arguments
}

func (e *Eval) pick(at Site, v *Value) *Value {
	switch n := at.Expr().N(); {
	case v.Kind == KindTuple:
		return v.Arg(n)
	case v.Kind == KindNever:
		return v
	case v.Kind == KindExternal && v.ours():
		return Unknown
	case v.Kind == KindExternal:
		return External
	case at.Expr().Name != 0: // the member that gives the items of a sequence
		return e.ValueOf(e.Member(at, v, at.Name(), 0))
	}
	return Unknown
}

func (e *Eval) unwrap(at Site, v *Value) *Value {
	if v.Kind == KindInstance {
		if b := e.Member(at, v, at.Name(), 0); b.Status == Found && b.Targets[0].Name() == at.Name() && e.enter() {
			defer e.leave()
			return e.ValueOf(b)
		}
	}
	return v
}

// Narrow returns the options of v that are of the type to, or else that type.
func (e *Eval) Narrow(v, to *Value) *Value {
	var kept []*Value
	for _, option := range v.Options() {
		if option.Kind == KindInstance && slices.ContainsFunc(to.Options(), func(t *Value) bool { return e.Upcast(option, t.Def) != nil }) {
			kept = append(kept, option)
		}
	}
	if len(kept) == 0 {
		return to
	}
	return Union(kept...).guessIf(v.Likely)
}

// self returns the receiver of the method around an expression.
func (e *Eval) self(at Site) *Value {
	static := false
	for d := at.In(); d.ID != 0; d = d.Parent() {
		var self *Value
		switch decl := d.Decl(); {
		case decl.Receiver != 0:
			self = e.Type(d.Site(decl.Receiver))
		case decl.Kind == facts.Type:
			self = variable(d)
		default:
			static = static || decl.Is(facts.Static) && at.Expr().Space != facts.Types
			continue
		}
		if static {
			return classOf(self)
		}
		return self
	}
	return Unknown
}

func (e *Eval) super(at Site) *Value {
	if at.Expr().X != 0 { // Kotlin's super<Base>
		named := *e.Type(at.X())
		named.NonVirtual = true
		return &named
	}
	self := e.self(at)
	v := *e.concrete(self)
	v.Super, v.Self = v.Def.Ok(), self
	return &v
}
