package rust

import (
	"strconv"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func (x *extractor) expr(n syntax.Node) facts.ExprID {
	return x.Keep(literals, n, x.lowerExpr(n))
}

func (x *extractor) lowerExpr(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "", "label", "attribute_item", "integer_literal", "float_literal", "metavariable":
		return 0
	case "boolean_literal":
		return x.Builtin("bool")
	case "char_literal":
		return x.Builtin("char")
	case "string_literal", "raw_string_literal":
		if n.Text()[0] == 'b' {
			return x.Builtin("slice", x.Builtin("u8"))
		}
		return x.String(n.First().Text(), n.Start())
	case "self":
		return x.selfType()
	case "identifier", "scoped_identifier":
		if n.Text() == "None" {
			return x.Group(facts.OpNull)
		}
		return x.path(n, facts.Read, facts.Values)
	case "field_expression":
		return x.field(n, facts.Values)
	case "generic_function":
		return x.applied(x.callee(n.Field("function")), n.Field("type_arguments"))
	case "call_expression":
		return x.Arguments(x.Call(facts.OpCall, x.callee(n.Field("function"))), n.Field("arguments"), x.expected)
	case "macro_invocation":
		return x.macro(n)
	case "struct_expression":
		return x.literal(n)
	case "closure_expression":
		return x.closure(n, nil)
	case "parenthesized_expression", "reference_expression", "unsafe_block", "async_block", "const_block", "else_clause":
		return x.expr(n.Last())
	case "try_expression":
		return x.Word(facts.OpUnwrap, "_ok", x.expr(n.First()))
	case "await_expression":
		return x.Word(facts.OpUnwrap, "_output", x.expr(n.First()))
	case "type_cast_expression":
		x.expr(n.Field("value"))
		return x.Of(facts.OpCast, x.typ(n.Field("type")))
	case "tuple_expression":
		return x.Group(facts.OpTuple, lower.Map(n, x.expr)...)
	case "array_expression":
		return x.Builtin("slice", firstOf(lower.Map(n, x.expr)))
	case "range_expression":
		return x.Builtin("Range", firstOf(lower.Map(n, x.expr)))
	case "index_expression", "unary_expression", "binary_expression", "assignment_expression", "compound_assignment_expr":
		return x.operation(n)
	}
	return x.control(n)
}

func firstOf(values []facts.ExprID) facts.ExprID {
	for _, value := range values {
		if value != 0 {
			return value
		}
	}
	return 0
}

func (x *extractor) callee(n syntax.Node) facts.ExprID {
	if n.Kind() == "field_expression" {
		return x.field(n, facts.Methods)
	}
	if n.Text() == "Self" {
		x.constructsSelf(n)
	}
	return x.expr(n)
}

func (x *extractor) field(n syntax.Node, space facts.Space) facts.ExprID {
	value, name := x.expr(n.Field("value")), n.Field("field")
	if index, err := strconv.Atoi(name.Text()); err == nil {
		return x.Item(value, index, name.Text())
	}
	if name.Kind() == "metavariable" {
		return 0
	}
	return x.Member(value, name, facts.Read, space)
}

// expected lowers an expression that its context expects a type of.
func (x *extractor) expected(n syntax.Node, expect lower.Expectation) facts.ExprID {
	switch {
	case n.Kind() == "closure_expression":
		return x.closure(n, expect)
	case n.Kind() == "reference_expression":
		return x.expected(n.Last(), expect)
	case n.Kind() == "attribute_item": // the argument after it may be left out of the build
		return x.Add(facts.Expr{Op: facts.OpSpread})
	}
	return x.expr(n)
}

func (x *extractor) closure(n syntax.Node, expect lower.Expectation) facts.ExprID {
	context := expect.Make()
	d := x.Define(facts.Function, syntax.Node{}, n)
	d.Context = context
	x.Inside(d, func() {
		x.parameters(n.Field("parameters"))
		d.Type = x.typ(n.Field("return_type"))
		x.Return(x.expr(n.Field("body")))
	})
	return x.Ref(d)
}

// constructsSelf adds the use of a type that the name Self hides.
func (x *extractor) constructsSelf(n syntax.Node) {
	if impl := x.Around(facts.Namespace); impl != nil && x.Head(impl.Receiver).Op == facts.OpName {
		x.NameAt(x.Text(x.Head(impl.Receiver).Name), n.Start(), facts.Construct, facts.Types)
	}
}

// literal lowers Name { field: value }, where the name is that of a struct or of a variant.
func (x *extractor) literal(n syntax.Node) facts.ExprID {
	name := n.Field("name")
	if name.Text() == "Self" {
		x.constructsSelf(name)
	}
	made := x.path(name, facts.Construct, facts.Types)
	value := x.Word(facts.OpSpecial, instance, made)
	for field := range n.Field("body").Children() {
		key := field.Field("field").Or(field.Child("identifier"))
		var written facts.ExprID
		if field.Kind() != "base_field_initializer" && !isUpper(name.Field("path").Text()) {
			written = x.Member(value, key, facts.Write, facts.Values)
		}
		x.expected(field.Last(), func() facts.ExprID { return written })
	}
	return value
}

func (x *extractor) operation(n syntax.Node) facts.ExprID {
	left := x.expr(n.First())
	if n.Kind() == "unary_expression" {
		if n.Has("*") {
			return x.Word(facts.OpUnwrap, "_pointee", left)
		}
		return left
	}
	right := x.expr(n.Last())
	switch {
	case n.Kind() == "index_expression" && n.Last().Kind() == "range_expression":
		return x.Word(facts.OpSpecial, sliced, left)
	case n.Kind() == "index_expression":
		return x.Word(facts.OpSpecial, indexed, left, right)
	case n.Kind() != "binary_expression":
		x.Assign(x.As(facts.Write, left), right)
		return 0
	case lower.OneOf(n.Field("operator").Kind(), " == != < <= > >= && || "):
		return x.Builtin("bool")
	}
	return x.Word(facts.OpSpecial, operated, left, x.String(operatorMethod(n.Field("operator").Kind()), 0))
}

func operatorMethod(operator string) string {
	if i := strings.Index("+-*/%&|^", operator); i >= 0 {
		return [...]string{"add", "sub", "mul", "div", "rem", "bitand", "bitor", "bitxor"}[i]
	}
	return "shl"
}

// control lowers statements and the expressions that hold them.
func (x *extractor) control(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "expression_statement":
		if value := x.expr(n.First()); !n.Has(";") || x.At(value).Op == facts.OpNull {
			return value
		}
		return 0
	case "let_declaration", "let_condition":
		x.let(n)
		return 0
	case "return_expression", "break_expression", "continue_expression":
		if value := x.expr(n.Last()); n.Kind() == "return_expression" {
			x.Return(value)
		}
		return x.Group(facts.OpNull)
	case "if_expression":
		x.Open()
		x.expr(n.Field("condition"))
		then := x.expr(n.Field("consequence"))
		x.Close()
		return x.Union(then, x.expr(n.Field("alternative")))
	case "match_expression":
		return x.match(n)
	case "block", "for_expression", "while_expression":
		x.Open()
		defer x.Close()
		if n.Kind() == "for_expression" {
			x.pattern(n.Field("pattern"), x.Word(facts.OpSpecial, iterated, x.expr(n.Field("value"))), n.Field("value").End())
			return x.expr(n.Field("body"))
		}
		return x.statements(n)
	}
	x.statements(n)
	return 0
}

func (x *extractor) let(n syntax.Node) {
	typ := x.typ(n.Field("type"))
	value := x.expected(n.Field("value"), x.Expect(typ))
	if typ != 0 && n.Field("type").Text() != "_" {
		value = x.Word(facts.OpSpecial, annotated, typ, value)
	}
	x.expr(n.Field("alternative"))
	x.pattern(n.Field("pattern"), value, n.End())
}

func (x *extractor) match(n syntax.Node) facts.ExprID {
	subject := x.expr(n.Field("value"))
	var values []facts.ExprID
	for arm := range n.Field("body").Children() {
		x.Open()
		pattern := arm.Field("pattern")
		if first := pattern.First(); first.FieldName() != "condition" {
			x.pattern(first, subject, first.Start())
		}
		x.expr(pattern.Field("condition"))
		values = append(values, x.expr(arm.Field("value")))
		x.Close()
	}
	return x.Union(values...)
}
