package java

import (
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func (x *extractor) expr(n syntax.Node, expect lower.Expectation) facts.ExprID {
	return x.Keep(literals, n, x.lowerExpr(n, expect))
}

func (x *extractor) lowerExpr(n syntax.Node, expect lower.Expectation) facts.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "identifier", "field_access":
		return x.name(n, facts.Values)
	case "this":
		return x.Group(facts.OpSelf)
	case "super":
		return x.Group(facts.OpSuper)
	case "method_invocation":
		return x.invocation(n)
	case "object_creation_expression":
		return x.creation(n)
	case "lambda_expression":
		return x.lambda(n, expect)
	case "method_reference":
		return x.methodReference(n)
	case "parenthesized_expression":
		return x.expr(n.First(), expect)
	case "cast_expression":
		var types []facts.ExprID
		for typ := range n.Fields("type") {
			types = append(types, x.typ(typ))
		}
		typ := x.Group(facts.OpBoth, types...)
		x.expr(n.Field("value"), x.Expect(typ))
		return x.Of(facts.OpCast, typ)
	case "array_access":
		x.expr(n.Field("index"), nil)
		return x.Get(x.expr(n.Field("array"), nil), ItemMember)
	case "array_creation_expression":
		return x.arrayCreation(n)
	case "array_initializer":
		for item := range n.Children() {
			x.expr(item, func() facts.ExprID { return x.Get(expect.Make(), ItemMember) })
		}
		return 0
	case "class_literal":
		return x.Of(facts.OpCast, x.Builtin("Class", x.typ(n.First())))
	case "switch_expression":
		return x.switchExpression(n, expect)
	case "annotation", "marker_annotation":
		return x.annotation(n)
	}
	if literal, ok := x.literal(n); ok {
		return literal
	}
	return x.operation(n, expect)
}

func (x *extractor) literal(n syntax.Node) (facts.ExprID, bool) {
	suffix := func() byte { return n.Text()[len(n.Text())-1] | 0x20 }
	switch kind := n.Kind(); {
	case kind == "string_literal":
		return x.String(strings.Trim(n.Text(), `"`), n.Start()), true
	case kind == "null_literal":
		return x.Group(facts.OpNull), true
	case kind == "true", kind == "false":
		return x.Builtin("boolean"), true
	case kind == "character_literal":
		return x.Builtin("char"), true
	case strings.HasSuffix(kind, "integer_literal") && suffix() == 'l':
		return x.Builtin("long"), true
	case strings.HasSuffix(kind, "integer_literal"):
		return x.Builtin("int"), true
	case strings.HasSuffix(kind, "floating_point_literal") && suffix() == 'f':
		return x.Builtin("float"), true
	case strings.HasSuffix(kind, "floating_point_literal"):
		return x.Builtin("double"), true
	}
	return 0, false
}

func (x *extractor) operation(n syntax.Node, expect lower.Expectation) facts.ExprID {
	switch n.Kind() {
	case "assignment_expression":
		target := x.As(facts.Write, x.expr(n.Field("left"), nil))
		x.expr(n.Field("right"), func() facts.ExprID { return target })
		return target
	case "update_expression":
		return x.As(facts.Write, x.expr(n.First(), nil))
	case "ternary_expression":
		x.expr(n.Field("condition"), nil)
		return x.Union(x.expr(n.Field("consequence"), expect), x.expr(n.Field("alternative"), expect))
	case "instanceof_expression":
		x.expr(n.Field("left"), nil)
		if typ := x.typ(n.Field("right")); n.Field("name").Ok() {
			x.variable(n.Field("name"), typ)
		}
		x.pattern(n.Field("pattern"))
		return x.Builtin("boolean")
	case "binary_expression", "unary_expression":
		operands := lower.Map(n, func(operand syntax.Node) facts.ExprID { return x.expr(operand, nil) })
		switch operator := n.Field("operator").Kind(); operator {
		case "==", "!=", "<", "<=", ">", ">=", "&&", "||", "!":
			return x.Builtin("boolean")
		case "<<", ">>", ">>>":
			return x.Word(facts.OpSpecial, operator, 0, operands[:min(len(operands), 1)]...)
		default:
			return x.Word(facts.OpSpecial, operator, 0, operands...)
		}
	case "block", "ERROR":
		x.statement(n)
		return 0
	}
	for child := range n.Children() {
		x.expr(child, nil)
	}
	return 0
}

// name lowers a name that may have dots in it. What comes before a dot may be a value, a type or a package.
func (x *extractor) name(n syntax.Node, space facts.Space) facts.ExprID {
	switch field := n.Field("field"); {
	case n.Kind() == "identifier":
		return x.Name(n, facts.Read, space)
	case n.Kind() != "field_access":
		return x.expr(n, nil)
	case field.Kind() == "this":
		return x.Of(facts.OpCast, x.name(n.Field("object"), facts.Types))
	default:
		return x.Member(x.name(n.Field("object"), facts.Values|facts.Types), field, facts.Read, space)
	}
}

func (x *extractor) invocation(n syntax.Node) facts.ExprID {
	var callee facts.ExprID
	switch object, name := n.Field("object"), n.Field("name"); {
	case name.Text() == "super": // after other statements; see [rewriteNewer]
		x.chain(facts.OpSuper, facts.Call, name, n.Field("arguments"))
		return 0
	case name.Text() == "this":
		x.chain(facts.OpSelf, facts.Call, name, n.Field("arguments"))
		return 0
	case !object.Ok():
		callee = x.Name(name, facts.Read, facts.Methods)
	case object.Next().Kind() == "super": // Outer.super.m(), or Interface.super.m()
		owner := x.name(object, facts.Types)
		callee = x.Member(x.Word(facts.OpSpecial, superOf, owner), name, facts.Read, facts.Methods)
	default:
		callee = x.Member(x.name(object, facts.Values|facts.Types), name, facts.Read, facts.Methods)
	}
	if types := n.Field("type_arguments"); types.Ok() {
		callee = x.Of(facts.OpApply, callee, lower.Map(types, x.typ)...)
	}
	return x.Arguments(x.Call(facts.OpCall, callee), n.Field("arguments"), x.expr)
}

func (x *extractor) creation(n syntax.Node) facts.ExprID {
	typeNode := n.Field("type")
	class := func() facts.ExprID { return x.typ(typeNode) }
	if outer := n.First(); outer.Start() < n.Child("new").Start() { // outer.new Inner()
		instance := x.expr(outer, nil)
		class = func() facts.ExprID {
			return x.Member(instance, typeNode.Child("type_identifier").Or(typeNode), facts.Annotation, facts.Types)
		}
	}
	call := x.Arguments(x.Call(facts.OpNew, class()), n.Field("arguments"), x.expr)
	if body := n.Child("class_body"); body.Ok() {
		return x.anonymous(body, func() facts.ExprID { return x.As(facts.Inherit, class()) })
	}
	return call
}

func (x *extractor) arrayCreation(n syntax.Node) facts.ExprID {
	typ := x.typ(n.Field("type"))
	for brackets := range n.Fields("dimensions") {
		x.expr(brackets.First(), nil)
		typ = x.dimensions(typ, brackets)
	}
	x.expr(n.Field("value"), x.Expect(typ))
	return x.Of(facts.OpCast, typ)
}

func (x *extractor) lambda(n syntax.Node, expect lower.Expectation) facts.ExprID {
	d := x.Define(facts.Function, syntax.Node{}, n)
	d.Context = expect.Make()
	x.Inside(d, func() {
		if params := n.Field("parameters"); params.Kind() == "identifier" {
			x.Declare(facts.Param, params, params).Space = facts.Values
		} else {
			x.params(params)
		}
		if body := n.Field("body"); body.Kind() == "block" {
			x.statements(body)
		} else {
			x.Return(x.expr(body, x.ExpectResult()))
		}
	})
	return x.Ref(d)
}

// methodReference lowers Type::method as a call of that method, whose arguments come later.
func (x *extractor) methodReference(n syntax.Node) facts.ExprID {
	owner := x.typ(n.First())
	if kind := n.First().Kind(); kind == "identifier" || owner == 0 {
		x.At(owner).Role = 0
		owner = x.name(n.First(), facts.Values|facts.Types)
	}
	if n.Has("new") {
		return x.Of(facts.OpClass, x.As(facts.Call, owner))
	}
	return x.Member(owner, n.Last(), facts.Call, facts.Methods)
}
