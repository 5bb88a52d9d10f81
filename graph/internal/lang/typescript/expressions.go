package typescript

import (
	"cmp"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func (x *extractor) expr(n syntax.Node, expect lower.Expectation) facts.ExprID {
	return x.Keep(literals, n, x.lowerExpr(n, expect))
}

func (x *extractor) lowerExpr(n syntax.Node, expect lower.Expectation) facts.ExprID {
	switch n.Kind() {
	case "", "regex", "jsx_text", "jsx_closing_element":
		return 0
	case "identifier", "shorthand_property_identifier_pattern":
		if module := x.importedType(n); module != 0 {
			return module
		}
		if fn := x.Around(facts.Function); n.Text() == "arguments" && fn != nil {
			fn.Flags |= facts.Open
		}
		return x.Name(n, facts.Read, facts.Values)
	case "this":
		return x.this.Make()
	case "super":
		return x.super()
	case "null", "undefined":
		return x.Group(facts.OpNull)
	case "number":
		return x.Builtin("Number")
	case "true", "false":
		return x.Builtin("Boolean")
	case "string", "template_string":
		return x.str(n)
	case "member_expression":
		return x.Member(x.expr(n.Field("object"), nil), n.Field("property"), facts.Read, facts.Values)
	case "subscript_expression":
		return x.property(x.expr(n.Field("object"), nil), n.Field("index"), 0)
	case "call_expression":
		return x.call(n)
	case "new_expression":
		callee := x.applied(x.expr(n.Field("constructor"), nil), n.Field("type_arguments"))
		return x.Arguments(x.Call(facts.OpNew, callee), n.Field("arguments"), x.expr)
	case "arrow_function", "function_expression", "generator_function":
		return x.lambda(n, expect)
	case "class":
		return x.classExpression(n)
	case "object":
		return x.object(n, expect)
	case "array":
		return x.array(n, expect)
	case "spread_element":
		return x.Add(facts.Expr{Op: facts.OpSpread, X: x.expr(n.First(), nil)})
	case "jsx_opening_element", "jsx_self_closing_element":
		x.element(n)
		return 0
	}
	return x.operation(n, expect)
}

func (x *extractor) operation(n syntax.Node, expect lower.Expectation) facts.ExprID {
	switch n.Kind() {
	case "parenthesized_expression", "non_null_expression", "jsx_expression":
		return x.expr(n.First(), expect)
	case "await_expression":
		if isRequire(n) {
			return x.module(n.First().Field("arguments").First())
		}
		return x.await(x.expr(n.First(), expect))
	case "as_expression":
		if n.Has("const") {
			return x.expr(n.First(), expect)
		}
		return x.cast(n.First(), n.Last())
	case "type_assertion":
		return x.cast(n.Last(), n.First().First())
	case "satisfies_expression":
		return x.expr(n.First(), x.Expect(x.typ(n.Last())))
	case "instantiation_expression":
		return x.applied(x.expr(n.First(), nil), n.Field("type_arguments"))
	case "assignment_expression", "augmented_assignment_expression":
		return x.assignment(n)
	case "update_expression":
		x.As(facts.Write, x.expr(n.First(), nil))
		return 0
	case "ternary_expression":
		return x.ternary(n, expect)
	case "binary_expression":
		return x.binary(n, expect)
	case "statement_block", "ERROR":
		x.control(n)
		return 0
	}
	var last facts.ExprID
	for child := range n.Children() {
		last = x.expr(child, nil)
	}
	if n.Kind() != "sequence_expression" {
		return 0
	}
	return last
}

func (x *extractor) super() facts.ExprID {
	self := x.this.Make()
	if x.At(self).Op != facts.OpSelf {
		return 0
	}
	x.At(self).Op = facts.OpSuper
	return self
}

func (x *extractor) str(n syntax.Node) facts.ExprID {
	for part := range n.Children() {
		if part.Kind() == "template_substitution" {
			x.expr(part.First(), nil)
		}
	}
	return x.String(stringText(n), n.Start())
}

func (x *extractor) cast(value, to syntax.Node) facts.ExprID {
	typ := x.typ(to)
	x.expr(value, x.Expect(typ))
	return x.Of(facts.OpCast, typ)
}

func (x *extractor) await(value facts.ExprID) facts.ExprID {
	if value == 0 {
		return 0
	}
	return x.Word(facts.OpUnwrap, awaitedMember, value)
}

// property lowers the member that a key names. A key that is an expression is lowered too; its role is then 0.
func (x *extractor) property(object facts.ExprID, key syntax.Node, role facts.Role) facts.ExprID {
	switch key.Kind() {
	case "string":
		return x.MemberAt(object, stringText(key), key.Start()+1, cmp.Or(role, facts.Read), 0)
	case "number":
		if text := key.Text(); len(text) == 1 {
			return x.Item(object, int(text[0]-'0'), indexMember)
		}
	case "computed_property_name":
		x.expr(key.First(), nil)
	default:
		if role != 0 {
			return x.Member(object, key, role, 0)
		}
		x.expr(key, nil)
	}
	return x.Get(object, indexMember)
}

func (x *extractor) classExpression(n syntax.Node) facts.ExprID {
	x.Open()
	defer x.Close()
	d := x.declare(facts.Type, n.Field("name"), n, 0)
	x.class(d, n)
	return x.Of(facts.OpClass, x.Ref(d))
}

func (x *extractor) array(n syntax.Node, expect lower.Expectation) facts.ExprID {
	var items []facts.ExprID
	spread := false
	for item := range n.Children() {
		index := len(items)
		if item.Kind() == "spread_element" {
			items, spread = append(items, x.Get(x.expr(item.First(), nil), itemMember)), true
			continue
		}
		items = append(items, x.expr(item, func() facts.ExprID { return x.Item(expect.Make(), index, itemMember) }))
	}
	if short := len(items) >= 2 && len(items) <= 6; short && !spread {
		return x.Group(facts.OpTuple, items...)
	}
	return x.Builtin("Array", x.Union(items...))
}

func (x *extractor) binary(n syntax.Node, expect lower.Expectation) facts.ExprID {
	switch left, right := n.Field("left"), n.Field("right"); n.Field("operator").Kind() {
	case "&&":
		x.expr(left, nil)
		return x.given(left, true, func() facts.ExprID { return x.expr(right, expect) })
	case "||", "??":
		first := x.expr(left, expect)
		if expect == nil {
			expect = func() facts.ExprID { return first }
		}
		second := x.given(left, false, func() facts.ExprID { return x.expr(right, expect) })
		if right.Count() == 0 && (right.Kind() == "object" || right.Kind() == "array") {
			return first // an empty default adds nothing
		}
		return x.Union(first, second)
	default:
		x.expr(left, nil)
		x.expr(right, nil)
		return 0
	}
}

func (x *extractor) ternary(n syntax.Node, expect lower.Expectation) facts.ExprID {
	condition := n.Field("condition")
	x.expr(condition, nil)
	return x.Union(
		x.given(condition, true, func() facts.ExprID { return x.expr(n.Field("consequence"), expect) }),
		x.given(condition, false, func() facts.ExprID { return x.expr(n.Field("alternative"), expect) }),
	)
}

// element lowers a JSX tag as a call of its component, and its attributes as members of the first argument.
func (x *extractor) element(n syntax.Node) {
	var props facts.ExprID
	if name := n.Field("name"); name.Ok() && (name.Kind() != "identifier" || name.Text()[0] < 'a' || name.Text()[0] > 'z') {
		props = x.Nth(facts.OpParam, x.As(facts.Call, x.qualified(name, facts.Values)), 0)
	}
	for attribute := range n.Fields("attribute") {
		if attribute.Kind() != "jsx_attribute" {
			x.expr(attribute, nil)
			continue
		}
		var expected facts.ExprID
		if props != 0 {
			expected = x.Member(props, attribute.First(), facts.Write, 0)
		}
		x.expr(attribute.First().Next(), func() facts.ExprID { return expected })
	}
}
