package kotlin

import (
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func (x *extractor) function(n syntax.Node, expect lower.Expectation) *lower.Decl {
	name, owner := n.Child("simple_identifier"), x.In()
	d := x.define(facts.Function, name, n)
	body, receiver := n.Child("function_body"), receiverType(n)
	d.SetBody(body)
	d.Space, d.Context = facts.Methods, expect.Make()
	d.Mark(facts.Abstract, owner.Is(facts.Interface) && !body.Ok())
	if owner.ID != 0 && owner.Kind != facts.Type && !receiver.Ok() {
		x.Bind(d, x.Scope())
	}
	x.Inside(d, func() {
		x.modifiers(d, n)
		x.typeParams(n)
		x.contextParams(n)
		x.with(name.Text(), x.selfParam(receiver), func() {
			x.params(n)
			d.Type = x.typ(n.Child(":").Next())
			x.body(body)
		})
	})
	if other := jvmName(n, "", ""); other != "" {
		alias := x.unwritten(facts.Alias, other, d, 0)
		alias.Space, alias.Value = facts.Methods, x.Ref(d)
	}
	return d
}

// body lowers that of the function or the property being built.
func (x *extractor) body(n syntax.Node) {
	d := x.In()
	if !n.Has("=") {
		x.block(n, nil)
	} else if value := x.initializer(n, x.Expect(d.Type)); d.Type == 0 && value != 0 {
		d.Value = x.Group(facts.OpUnion, value)
	}
}

// receiverType returns the type before the dot in fun T.name.
func receiverType(n syntax.Node) (typ syntax.Node) {
	for token := range n.Tokens() {
		switch {
		case token.Kind() == ".":
			return typ
		case token.Kind() == ":", token.Kind() == "=":
			return n.Child("")
		case token.Named():
			typ = token
		}
	}
	return n.Child("")
}

// selfParam declares the receiver of an extension, if there is one, and returns its value.
func (x *extractor) selfParam(typ syntax.Node) facts.ExprID {
	if !typ.Ok() {
		return 0
	}
	d := x.Define(facts.Param, syntax.Node{}, typ)
	d.Flags, d.Type = facts.SelfParam, x.typ(typ)
	return x.Ref(d)
}

func (x *extractor) params(n syntax.Node) {
	variadic := false
	for p := range n.Child("function_value_parameters").Children() {
		switch p.Kind() {
		case "parameter_modifiers":
			for modifier := range p.Children() {
				if variadic = variadic || modifier.Text() == "vararg"; modifier.Kind() == "annotation" {
					x.annotation(modifier)
				}
			}
		case "parameter":
			fallback := p.Following()
			// An override has the defaults of what it overrides.
			d := x.param(p, fallback.Kind() == "=" || has(n, "override"), variadic)
			if variadic = false; fallback.Kind() == "=" {
				x.expr(fallback.Following(), x.Expect(d.Type))
			}
			d.From = p.Start()
			x.Bind(d, x.Scope())
		}
	}
}

func (x *extractor) param(n syntax.Node, optional, variadic bool) *lower.Decl {
	d := x.define(facts.Param, n.Child("simple_identifier"), n)
	x.annotate(d, n)
	d.Mark(facts.Optional, optional)
	d.Mark(facts.Variadic, variadic)
	return d
}

// annotate gives a variable the type after the colon in n. One of a function type can be called.
func (x *extractor) annotate(d *lower.Decl, n syntax.Node) {
	d.Space, d.Type = facts.Values, x.typ(n.Child(":").Next())
	if x.At(d.Type).Op == facts.OpDecl {
		d.Space |= facts.Methods
	}
}

// initializer lowers what follows the = or the by in a declaration.
func (x *extractor) initializer(n syntax.Node, expect lower.Expectation) facts.ExprID {
	if delegate := n.Child("property_delegate"); delegate.Ok() {
		return x.Get(x.expr(delegate.First(), nil), "value")
	}
	return x.expr(n.Child("=").Following(), expect)
}

// property lowers one of a class or a file. An extension property is a getter, since it has a receiver.
func (x *extractor) property(n syntax.Node) {
	variable, receiver, kind := n.Child("variable_declaration"), receiverType(n), facts.Field
	switch {
	case receiver.Ok():
		kind = facts.Function
	case has(n, "const"):
		kind = facts.Constant
	case x.In().ID == 0:
		kind = facts.Variable
	}
	d := x.define(kind, variable.First(), n)
	d.Body = variable.Or(n).End()
	d.Mark(facts.Getter, receiver.Ok())
	isAccessor := func(n syntax.Node) bool { return n.Kind() == "getter" || n.Kind() == "setter" }
	var written []syntax.Node // the grammar puts one that starts a line beside its property
	for _, next := range []syntax.Node{n.Child("getter"), n.Child("setter"), n.Next(), n.Next().Next()} {
		if isAccessor(next) && (next != n.Next().Next() || isAccessor(n.Next())) {
			written, d.End = append(written, next), max(d.End, next.End())
		}
	}
	x.Inside(d, func() {
		x.modifiers(d, n)
		x.typeParams(n)
		x.contextParams(n)
		x.with(variable.First().Text(), x.selfParam(receiver), func() {
			x.annotate(d, variable)
			if value := x.initializer(n, x.Expect(d.Type)); value != 0 {
				d.Value = x.Group(facts.OpUnion, value)
			}
			for _, accessor := range written {
				x.accessorBody(d, accessor)
			}
		})
	})
	d.Flags &^= facts.Abstract
	x.accessors(d, n)
}

func (x *extractor) accessorBody(property *lower.Decl, n syntax.Node) {
	x.Open()
	defer x.Close()
	x.hidden("field", x.Of(facts.OpCast, property.Type), n)
	if name := n.Child("parameter_with_optional_type").First(); name.Ok() {
		x.local(name).Value = x.Group(facts.OpUnion, x.Ref(property))
	}
	x.body(n.Child("function_body"))
}

// accessors adds the getter and the setter through which Java uses a property.
func (x *extractor) accessors(property *lower.Decl, n syntax.Node) {
	if property.Is(facts.Private) || property.Name == 0 || property.Kind == facts.Constant {
		return
	}
	add := func(name string, more int) {
		d := x.unwritten(facts.Function, name, property, 0)
		d.Value = x.Ref(property)
		for range len(property.Params()) + more {
			x.For(d, func() { x.Define(facts.Param, syntax.Node{}, n) })
		}
	}
	getter, setter := accessors(x.Text(property.Name))
	if has(n.Parent().Parent(), "annotation") {
		getter = x.Text(property.Name)
	}
	add(jvmName(n, "get", jvmName(n.Next(), "", getter)), 0)
	if n.Child("binding_pattern_kind").Has("var") {
		add(jvmName(n, "set", setter), 1)
	}
}

// lambda lowers a lambda, which this@ knows by a name.
func (x *extractor) lambda(n syntax.Node, name string, expect lower.Expectation) facts.ExprID {
	d := x.Define(facts.Function, syntax.Node{}, n)
	d.Context = expect.Make()
	var receiver facts.ExprID
	if d.Context != 0 {
		receiver = x.Word(facts.OpSpecial, receiverOp, d.Context)
	}
	outer := x.it
	x.Inside(d, func() {
		params := n.Child("lambda_parameters")
		if !params.Ok() {
			x.it = x.Word(facts.OpSpecial, itOp, d.Context, outer)
			x.hidden("it", x.it, n)
		}
		for p := range params.Children() {
			param := x.Declare(facts.Param, p.Child("simple_identifier"), p)
			if x.annotate(param, p); p.Kind() == "multi_variable_declaration" {
				x.declare(p, x.Ref(param), p.End())
			}
		}
		x.with(name, receiver, func() { x.Return(x.block(n, x.ExpectResult())) })
	})
	x.it = outer
	return x.Ref(d)
}

// hidden declares a local that the source does not.
func (x *extractor) hidden(name string, value facts.ExprID, scope syntax.Node) {
	d := x.Define(facts.Local, syntax.Node{}, scope)
	d.Name, d.Space, d.Value = x.Str(name), facts.Values, value
	x.Bind(d, x.Scope())
}
