package golang

import (
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func (x *extractor) expr(n syntax.Node) facts.ExprID {
	return x.Keep(literals, n, x.lowerExpr(n))
}

func (x *extractor) lowerExpr(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "identifier":
		if n.Text() == "_" {
			return 0
		}
		return x.Name(n, facts.Read, 0)
	case "", "int_literal", "float_literal", "rune_literal", "imaginary_literal", "true", "false", "nil", "iota",
		"interpreted_string_literal", "raw_string_literal", "label_name":
		return 0
	case "selector_expression":
		return x.Member(x.expr(n.Field("operand")), n.Field("field"), facts.Read, 0)
	case "call_expression":
		return x.call(n)
	case "type_conversion_expression":
		return x.conversion(n)
	case "parenthesized_expression", "literal_element":
		return x.expr(n.First())
	case "unary_expression":
		if n.Has("<-") {
			return x.Get(x.expr(n.Field("operand")), keyMember)
		}
		return x.sameType(x.expr(n.Field("operand")), n.Has("&"))
	case "binary_expression":
		return x.binary(n)
	case "index_expression":
		return x.Of(facts.OpApply, x.expr(n.Field("operand")), x.expr(n.Field("index")))
	case "slice_expression":
		operand := x.expr(n.Field("operand"))
		for bound := n.Field("operand").Next(); bound.Ok(); bound = bound.Next() {
			x.expr(bound)
		}
		return x.sameType(operand, false)
	case "type_assertion_expression":
		x.expr(n.Field("operand"))
		return x.Of(facts.OpCast, x.typ(n.Field("type")))
	case "type_instantiation_expression":
		types := lower.Map(n, x.typ)
		return x.Of(facts.OpApply, x.As(facts.Read, types[0]), types[1:]...)
	case "composite_literal":
		literal := x.Of(facts.OpCast, x.As(facts.Construct, x.typ(n.Field("type"))))
		x.elements(n.Field("body"), literal, n.Field("type").Kind())
		return literal
	case "func_literal":
		return x.lambda(n)
	case "variadic_argument":
		return x.Add(facts.Expr{Op: facts.OpSpread, X: x.expr(n.First())})
	}
	if isTypeNode(n) {
		return x.typ(n)
	}
	x.walk(n)
	return 0
}

// sameType returns a value of the type of another, which is not just another name for it.
func (x *extractor) sameType(value facts.ExprID, plain bool) facts.ExprID {
	if op := x.At(value).Op; plain && op != facts.OpName && op != facts.OpMember {
		return value
	}
	return x.Of(facts.OpCast, x.Of(facts.OpTypeOf, value))
}

func (x *extractor) binary(n syntax.Node) facts.ExprID {
	left, right := x.expr(n.Field("left")), x.expr(n.Field("right"))
	switch n.Field("operator").Kind() {
	case "==", "!=", "<", "<=", ">", ">=", "&&", "||":
		return 0
	case "<<", ">>":
	default:
		if !x.Typed(left) { // an untyped constant takes the type of the other side
			left = right
		}
	}
	if kind := n.Parent().Kind(); kind == "argument_list" || kind == "literal_element" {
		return 0 // no name is looked up in it
	}
	if !x.Typed(left) {
		return 0
	}
	return x.sameType(left, true)
}

func (x *extractor) call(n syntax.Node) facts.ExprID {
	function, arguments := n.Field("function"), n.Field("arguments")
	if function.Kind() == "identifier" && arguments.First().Ok() {
		if result, ok := x.builtinCall(function.Text(), arguments); ok {
			return result
		}
	}
	callee := x.expr(function)
	if types := n.Field("type_arguments"); types.Ok() {
		callee = x.Of(facts.OpApply, callee, lower.Map(types, x.typ)...)
	}
	call := x.Call(facts.OpCall, callee)
	args := lower.Map(arguments, x.argument)
	if len(args) == 1 {
		x.take(args[0], facts.TakesAll)
	}
	x.SetArgs(call, args)
	x.At(call).End = arguments.End()
	x.take(call, 1)
	return call
}

func (x *extractor) argument(n syntax.Node) facts.ExprID {
	if kind := n.Kind(); kind == "interpreted_string_literal" && n.End()-n.Start() >= 2 {
		return x.String(n.Text()[1:len(n.Text())-1], n.Start())
	}
	return x.expr(n)
}

// builtinCall lowers the built-in functions whose result follows from their first argument.
func (x *extractor) builtinCall(name string, arguments syntax.Node) (result facts.ExprID, ok bool) {
	first := arguments.First()
	switch {
	case name == "make":
		result = x.Of(facts.OpCast, x.typ(first))
	case name == "new" && isTypeNode(first):
		result = x.Of(facts.OpCast, x.As(facts.Construct, x.typ(first)))
	case name == "new", name == "append":
		result = x.sameType(x.expr(first), true)
	default:
		return 0, false
	}
	for rest := first.Next(); rest.Ok(); rest = rest.Next() {
		x.expr(rest)
	}
	return result, true
}

// conversion lowers T(x). The grammar also reads F[int](x) and table[key](x) as conversions.
func (x *extractor) conversion(n syntax.Node) facts.ExprID {
	typ := x.typ(n.Field("type"))
	if n.Field("type").Kind() != "generic_type" {
		x.expr(n.Field("operand"))
		return x.Of(facts.OpCast, typ)
	}
	call := x.Call(facts.OpCall, typ)
	x.SetArgs(call, []facts.ExprID{x.argument(n.Field("operand"))})
	return call
}

// elements lowers the body of a composite literal, whose type has the given kind of node, if it is written.
func (x *extractor) elements(body syntax.Node, literal facts.ExprID, kind string) {
	container := kind == "map_type" || kind == "slice_type" || kind == "array_type" || kind == "implicit_length_array_type"
	var item facts.ExprID // what an element with no type of its own is
	element := func(n syntax.Node, member string) {
		if n = n.First(); n.Kind() != "literal_value" {
			x.expr(n)
			return
		}
		if member == keyMember {
			x.elements(n, x.Get(literal, member), "")
			return
		}
		if item == 0 {
			item = x.Get(literal, member)
		}
		x.elements(n, item, "")
	}
	for n := range body.Children() {
		if n.Kind() != "keyed_element" {
			element(n, indexMember)
			continue
		}
		if key := n.First().First(); key.Kind() == "identifier" && !container {
			x.Keep(literals, key, x.Member(literal, key, facts.Write, 0))
		} else {
			element(n.First(), keyMember)
		}
		element(n.Last(), indexMember)
	}
}
