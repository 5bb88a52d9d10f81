package csharp

import (
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func (x *extractor) value(n syntax.Node) facts.ExprID { return x.expr(n, nil) }

func (x *extractor) expr(n syntax.Node, expect lower.Expectation) facts.ExprID {
	return x.Keep(literals, n, x.lowerExpr(n, expect))
}

func (x *extractor) lowerExpr(n syntax.Node, expect lower.Expectation) facts.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "conditional_access_expression", "element_access_expression":
		if n.Has("member_binding_expression") {
			return x.named(n, facts.Read, facts.Values|facts.Methods)
		}
		holder := x.value(n.Field("condition").Or(n.Field("expression")))
		lower.Map(n.Last(), func(index syntax.Node) facts.ExprID { return x.argument(index, nil) })
		return x.MemberAt(holder, indexer, n.Last().Start(), facts.Read, facts.Values)
	case "identifier", "generic_name", "member_access_expression", "qualified_name", "alias_qualified_name":
		return x.named(n, facts.Read, facts.Values|facts.Methods)
	case "this":
		return x.Add(facts.Expr{Op: facts.OpSelf, Space: facts.Types})
	case "base":
		return x.Group(facts.OpSuper)
	case "predefined_type":
		return x.Of(facts.OpClass, x.typ(n))
	case "invocation_expression":
		return x.invocation(n)
	case "object_creation_expression", "implicit_object_creation_expression":
		return x.creation(n, expect)
	case "anonymous_object_creation_expression":
		return x.anonymous(n)
	case "lambda_expression", "anonymous_method_expression":
		return x.lambda(n, expect)
	case "parenthesized_expression", "checked_expression", "ref_expression", "interpolation":
		if n.Kind() == "interpolation" {
			return x.value(n.First().Next())
		}
		return x.expr(operand(n), expect)
	case "cast_expression", "as_expression", "default_expression":
		typ := x.typ(n.Field("type").Or(n.Field("right")))
		x.expr(n.Field("value").Or(n.Field("left")), x.Expect(typ))
		return x.Of(facts.OpCast, typ)
	case "array_creation_expression", "stackalloc_expression":
		array := x.Of(facts.OpCast, x.typ(n.Field("type")))
		x.initializer(n.Child("initializer_expression"), array)
		return array
	case "implicit_array_creation_expression":
		return x.Builtin(arrayType, x.Union(lower.Map(n.Last(), x.value)...))
	case "initializer_expression", "element_binding_expression", "collection_expression":
		x.initializer(n, expect.Make())
		return 0
	case "tuple_expression":
		return x.structure(n, func(item syntax.Node, field *lower.Decl) syntax.Node {
			field.Value = x.Group(facts.OpUnion, x.value(operand(item)))
			return item.Field("name")
		})
	case "query_expression":
		return x.query(n)
	}
	if literal, ok := x.literal(n); ok {
		return literal
	}
	return x.operation(n, expect)
}

// operand returns the last child that is an expression. The grammar does not count "this" as a child.
func operand(n syntax.Node) syntax.Node { return n.Child("this").Or(n.Last()) }

// receiver lowers what stands before a dot.
func (x *extractor) receiver(n syntax.Node) facts.ExprID {
	if lower.OneOf(n.Kind(), " identifier generic_name member_access_expression qualified_name alias_qualified_name ") {
		return x.named(n, facts.Read, facts.Values|facts.Types)
	}
	return x.value(n)
}

func (x *extractor) literal(n syntax.Node) (facts.ExprID, bool) {
	switch n.Kind() {
	case "string_literal", "verbatim_string_literal", "raw_string_literal":
		return x.String(strings.Trim(n.Text(), `@"`), n.Start()), true
	case "interpolated_string_expression":
		lower.Map(n, x.value)
		return x.Builtin("String"), true
	case "null_literal":
		return x.Group(facts.OpNull), true
	case "boolean_literal":
		return x.Builtin("Boolean"), true
	case "character_literal":
		return x.Builtin("Char"), true
	case "typeof_expression":
		x.typ(n.Field("type"))
		return x.Builtin("Type"), true
	case "integer_literal":
		suffix := strings.ToLower(strings.TrimLeft(n.Text(), "0123456789abcdefABCDEFxX_"))
		return x.Builtin(map[string]string{"": "Int32", "u": "UInt32", "l": "Int64", "ul": "UInt64", "lu": "UInt64"}[suffix]), true
	case "real_literal":
		suffix := strings.ToLower(strings.TrimLeft(n.Text(), "0123456789eE+-._"))
		return x.Builtin(map[string]string{"": "Double", "d": "Double", "f": "Single", "m": "Decimal"}[suffix]), true
	}
	return 0, false
}

func (x *extractor) operation(n syntax.Node, expect lower.Expectation) facts.ExprID {
	switch n.Kind() {
	case "assignment_expression":
		if n.Field("left").Kind() == "tuple_expression" {
			x.declare(n.Field("left"), 0, x.value(n.Field("right")))
			return 0
		}
		target := x.As(facts.Write, x.value(n.Field("left")))
		x.expr(n.Field("right"), func() facts.ExprID { return target })
		return target
	case "await_expression":
		return x.Word(facts.OpUnwrap, "_awaited", x.value(operand(n)))
	case "conditional_expression":
		x.value(n.Field("condition"))
		return x.Union(x.expr(n.Field("consequence"), expect), x.expr(n.Field("alternative"), expect))
	case "is_pattern_expression", "is_expression":
		x.pattern(n.Field("pattern"), x.value(n.Field("expression").Or(n.Field("left"))))
		x.typ(n.Field("right"))
		return x.Builtin("Boolean")
	case "switch_expression":
		subject := x.value(n.Child("this").Or(n.First()))
		var results []facts.ExprID
		for arm := range n.Children() {
			if arm.Kind() == "switch_expression_arm" {
				x.arm(arm, subject, func(result syntax.Node) {
					if result.Kind() != "discard" {
						results = append(results, x.expr(result, expect))
					}
				})
			}
		}
		return x.Union(results...)
	case "with_expression":
		original := x.value(n.Child("this").Or(n.First()))
		for change := range n.Children() {
			if change.Kind() == "with_initializer" {
				x.set(original, change.First(), change.Last())
			}
		}
		return original
	case "throw_expression":
		x.value(n.First())
		return x.Group(facts.OpNull)
	case "prefix_unary_expression", "postfix_unary_expression":
		if n.Has("++") || n.Has("--") {
			return x.As(facts.Write, x.value(operand(n)))
		}
		return x.Group(facts.OpUnion, x.expr(operand(n), expect))
	case "binary_expression":
		left := x.value(n.Field("left"))
		right := x.expr(n.Field("right"), func() facts.ExprID { return left })
		switch operator := n.Field("operator").Kind(); {
		case operator == "??":
			return x.Union(x.Word(facts.OpUnwrap, "_present", left), right)
		case lower.OneOf(operator, " == != < <= > >= && || "):
			return x.Builtin("Boolean")
		default:
			return x.Word(facts.OpSpecial, operator, 0, left, right)
		}
	case "declaration_expression":
		x.declare(n, 0, expect.Make())
		return x.Of(facts.OpCast, x.typ(n.Field("type")))
	case "block", "ERROR":
		x.statement(n)
	default:
		lower.Map(n, x.value)
	}
	return 0
}

func (x *extractor) argument(n syntax.Node, expect lower.Expectation) facts.ExprID {
	value := x.expr(operand(n), expect)
	if n.Has(":") {
		return x.Word(facts.OpNamed, n.First().Text(), value)
	}
	return value
}

func (x *extractor) invocation(n syntax.Node) facts.ExprID {
	function, arguments := n.Field("function"), n.Field("arguments")
	if function.Text() == "nameof" {
		x.named(arguments.First().First(), facts.Read, facts.Values|facts.Types|facts.Methods)
		return x.Builtin("String")
	}
	callee := x.value(function)
	if head := x.Head(callee); x.Text(head.Name) == indexer {
		callee = x.Group(facts.OpUnion, callee) // an item is called, and not its table
	}
	return x.Arguments(x.Call(facts.OpCall, callee), arguments, x.argument)
}

func (x *extractor) creation(n syntax.Node, expect lower.Expectation) facts.ExprID {
	var call facts.ExprID
	if typ := n.Field("type"); typ.Ok() {
		class := x.typ(typ)
		if x.At(class).Op == facts.OpBuiltin {
			class = x.Of(facts.OpClass, class)
		}
		call = x.Call(facts.OpNew, class)
	} else {
		call = x.Add(facts.Expr{Op: facts.OpNew, X: x.Of(facts.OpTypeOf, expect.Make()), Role: facts.Call, Name: x.Str("new"), Pos: n.Start()})
	}
	x.Arguments(call, n.Child("argument_list"), x.argument)
	x.initializer(n.Child("initializer_expression"), call)
	return call
}

// initializer lowers the braces that set the members of a value, or add its items.
func (x *extractor) initializer(n syntax.Node, made facts.ExprID) {
	for item := range n.Children() {
		switch left := item.Field("left"); {
		case item.Kind() == "assignment_expression" && left.Kind() == "identifier":
			x.set(made, left, item.Field("right"))
		case item.Kind() == "assignment_expression":
			x.value(left)
			x.expr(item.Field("right"), func() facts.ExprID { return x.Get(made, indexer) })
		case item.Kind() == "argument":
			x.expr(operand(item), func() facts.ExprID { return x.Get(made, itemMember) })
		default:
			x.expr(item, func() facts.ExprID { return x.Nth(facts.OpParam, x.Get(made, "Add"), 0) })
		}
	}
}

func (x *extractor) set(holder facts.ExprID, name, value syntax.Node) {
	member := x.Member(holder, name, facts.Write, facts.Values)
	x.expr(value, func() facts.ExprID { return member })
}

// anonymous lowers new { A = 1, x.B }.
func (x *extractor) anonymous(n syntax.Node) facts.ExprID {
	d := x.Define(facts.Type, syntax.Node{}, n)
	name, assigned := n.First(), false
	for token := range n.Tokens() {
		switch {
		case token.Kind() == "=":
			assigned = true
		case token.Named() && !assigned:
			name = token
		case token.Named():
			x.fieldOf(d, name).Value = x.Group(facts.OpUnion, x.value(token))
		case token.Kind() == "," || token.Kind() == "}":
			if !assigned && name.Ok() {
				x.fieldOf(d, name.Field("name").Or(name)).Value = x.Group(facts.OpUnion, x.value(name))
			}
			name, assigned = n.Field("name"), false
		}
	}
	return x.Ref(d)
}

func (x *extractor) lambda(n syntax.Node, expect lower.Expectation) facts.ExprID {
	d := x.Define(facts.Function, syntax.Node{}, n)
	d.Context = expect.Make()
	params, body := n.Field("parameters"), n.Field("body").Or(n.Last())
	d.Mark(facts.Lenient, !params.Ok()) // delegate { } takes whatever it is given
	x.Inside(d, func() {
		if params.Kind() == "implicit_parameter" {
			x.Declare(facts.Param, params, params).Space = facts.Values
		}
		x.params(params)
		if value := x.body(body, x.awaited(x.ExpectResult())); body.Kind() != "block" {
			x.give(value)
		}
		if has(n, "async") {
			d.Value = x.Builtin("Task", x.Union(d.Returns...))
		}
	})
	return x.Ref(d)
}
