package typescript

import (
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func (x *extractor) functionDeclaration(n, whole syntax.Node) {
	name := n.Field("name")
	if x.classes[name.Text()] {
		x.constructorFunction(x.declare(facts.Type, name, whole, 0), n)
		return
	}
	x.function(x.declare(facts.Function, name, whole, facts.Values), n)
}

// lambda lowers a function expression that no variable or property names.
func (x *extractor) lambda(n syntax.Node, expect lower.Expectation) facts.ExprID {
	x.Open()
	defer x.Close()
	d := x.declare(facts.Function, n.Field("name"), n, facts.Values)
	d.Context = expect.Make()
	x.function(d, n)
	return x.Ref(d)
}

// function lowers the signature and the body of any kind of function into d.
func (x *extractor) function(d *lower.Decl, n syntax.Node) {
	body, outer := n.Field("body"), *x
	d.SetBody(body)
	d.Mark(facts.Overload, !body.Ok() && d.Name != 0)
	d.Mark(facts.Lenient, x.untyped)
	x.Inside(d, func() {
		x.hoisted = x.Scope()
		if n.Kind() != "arrow_function" && body.Ok() {
			x.this = x.receiverOf(d)
		}
		x.typeParams(n.Field("type_parameters"))
		if only := n.Field("parameter"); only.Ok() {
			x.param(only)
		}
		for p := range n.Field("parameters").Children() {
			x.param(p)
		}
		d.Type = x.typ(n.Field("return_type").Or(n.Field("type")))
		if body.Kind() == "statement_block" {
			x.statements(body)
		} else if body.Ok() {
			x.Return(x.expr(body, x.ExpectResult()))
		}
		if n.Has("*") {
			d.Returns = nil
		} else if n.Has("async") && d.Type == 0 {
			d.Value = x.Builtin("Promise", x.await(x.Union(d.Returns...)))
		}
	})
	x.hoisted, x.this = outer.hoisted, outer.this
}

// receiverOf returns what this is inside d, which is known only if d is a member.
func (x *extractor) receiverOf(d *lower.Decl) lower.Expectation {
	if x.Decl(d.Parent).Kind != facts.Type {
		return nil
	}
	return func() facts.ExprID {
		self := x.Group(facts.OpSelf)
		x.At(self).In = d.ID // past any object literal that an arrow function lies in
		return self
	}
}

func (x *extractor) param(n syntax.Node) {
	pattern, fallback := n.Field("pattern").Or(n.Field("left")).Or(n), n.Field("value").Or(n.Field("right"))
	typ := x.typ(n.Field("type"))
	if pattern.Kind() == "this" {
		x.this = x.Expect(typ)
		return
	}
	decorators := x.decorators(n)
	rest := pattern.Kind() == "rest_pattern"
	if rest {
		pattern, typ = pattern.First(), x.Of(facts.OpTypeOf, x.Get(x.Of(facts.OpCast, typ), itemMember))
	}
	var d *lower.Decl
	if pattern.Kind() == "identifier" {
		d = x.declare(facts.Param, pattern, n, facts.Values)
	} else {
		d = x.Define(facts.Param, syntax.Node{}, n)
		x.pattern(pattern, x.Ref(d), binder{kind: facts.Local, scope: x.Scope(), whole: n})
	}
	d.Type, d.Value, d.Decorated = typ, x.expr(fallback, x.Expect(typ)), decorators
	d.Mark(facts.Variadic, rest)
	d.Mark(facts.Optional, fallback.Ok() || n.Kind() == "optional_parameter" || takesVoid(n.Field("type")))
	if n.Has("accessibility_modifier") || n.Has("readonly") || n.Has("override_modifier") {
		property := x.member(facts.Field, pattern, n)
		property.Parent, property.Type, property.Value = x.In().Parent, typ, d.Value
	}
}

// takesVoid reports whether a type lets its parameter be left out.
func takesVoid(annotation syntax.Node) bool {
	for t := annotation.First(); t.Ok(); t = t.First() {
		if t.Text() == "void" || t.Kind() == "union_type" && t.Last().Text() == "void" {
			return true
		}
		if t.Kind() != "union_type" {
			break
		}
	}
	return false
}

func (x *extractor) typeParams(list syntax.Node) {
	for n := range list.Children() {
		d := x.declare(facts.TypeParam, n.Field("name"), n, facts.Types)
		d.Type, d.Value = x.typ(n.Field("constraint").First()), x.typ(n.Field("value").First())
	}
}

func (x *extractor) decorators(n syntax.Node) (list []facts.ExprID) {
	for child := range n.Children() {
		if child.Kind() == "decorator" {
			list = append(list, x.decorator(child))
		}
	}
	return list
}

func (x *extractor) decorator(n syntax.Node) facts.ExprID {
	return x.As(facts.Call, x.expr(n.First(), nil))
}
