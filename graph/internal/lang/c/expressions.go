package c

import (
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func (x *extractor) expr(n syntax.Node) facts.ExprID { return x.expected(n, nil) }

// expected lowers an expression, given the type that its context expects.
func (x *extractor) expected(n syntax.Node, expect lower.Expectation) facts.ExprID {
	return x.Keep(literals, n, x.lowerExpr(n, expect))
}

func (x *extractor) lowerExpr(n syntax.Node, expect lower.Expectation) facts.ExprID {
	switch n.Kind() {
	case "", "statement_identifier", "field_identifier", "primitive_type":
		return 0
	case "identifier", "qualified_identifier", "template_function":
		if n.Text() == "__VA_ARGS__" {
			return x.Add(facts.Expr{Op: facts.OpSpread})
		}
		return x.path(n, facts.Read, facts.Values)
	case "number_literal", "string_literal", "raw_string_literal", "char_literal", "true", "false", "null", "nullptr":
		return x.literal(n.Text(), n.Start())
	case "concatenated_string":
		lower.Map(n, x.expr)
		return x.String("", n.Start())
	case "this":
		return x.Builtin(pointer, x.Group(facts.OpSelf))
	case "field_expression":
		return x.field(n)
	case "call_expression":
		return x.callExpression(n)
	case "new_expression":
		x.expr(n.Field("placement"))
		return x.Builtin(pointer, x.made(n, n.Field("arguments")))
	case "compound_literal_expression":
		return x.made(n, n.Field("value"))
	case "cast_expression":
		x.expr(n.Field("value"))
		return x.Of(facts.OpCast, x.typ(n.Field("type")))
	case "type_descriptor", "type_identifier":
		x.typ(n)
		return 0
	case "initializer_list":
		x.initialiserList(n, expect)
		return 0
	case "lambda_expression":
		return x.lambda(n, expect)
	case "parameter_pack_expansion":
		x.expr(n.First())
		return x.Add(facts.Expr{Op: facts.OpSpread})
	case "compound_statement", "declaration", "ERROR":
		x.statement(n)
		return x.Add(facts.Expr{Op: facts.OpSpread}) // among arguments, it may be any number of them
	}
	return x.operation(n)
}

func (x *extractor) literal(text string, pos uint32) facts.ExprID {
	lowered := strings.ToLower(strings.TrimLeft(text[:min(len(text), maxSpelling)], "+-"))
	switch {
	case strings.HasSuffix(text, `"`):
		return x.String(strings.Trim(text, `"`), pos)
	case strings.HasSuffix(text, "'"):
		return x.Builtin("char")
	case lowered == "true", lowered == "false":
		return x.Builtin("bool")
	case text == "NULL", text == "nullptr":
		return x.Group(facts.OpNull)
	case lowered == "" || !isDigit(lowered[0]) && lowered[0] != '.':
		return 0
	case strings.Contains(lowered, ".") && strings.HasSuffix(lowered, "f"):
		return x.Builtin("float")
	case strings.Contains(lowered, "."):
		return x.Builtin("double")
	}
	suffix := lowered[len(strings.TrimRight(lowered, "ul")):]
	return x.Builtin(primitiveName(strings.Repeat("unsigned ", strings.Count(suffix, "u")) + strings.Repeat("long ", strings.Count(suffix, "l"))))
}

func (x *extractor) field(n syntax.Node) facts.ExprID {
	owner, name := x.expr(n.Field("argument")), n.Field("field")
	if name.Kind() == "qualified_identifier" { // a method of a base class
		return x.path(name, facts.Read, facts.Values)
	}
	if n.Has("->") || owner == 0 {
		owner = x.Word(facts.OpSpecial, pointedAt, owner)
	}
	if x.inExcerpt && x.isMacroParameter(name.Text()) {
		return 0
	}
	return x.step(owner, name, facts.Read, facts.Values)
}

func (x *extractor) isMacroParameter(name string) bool {
	macro := x.Around(facts.Function)
	for i := 0; macro != nil && macro.Space&macros != 0 && i < len(macro.Params()); i++ {
		if x.Text(x.Decl(macro.Params()[i]).Name) == name {
			return true
		}
	}
	return false
}

func (x *extractor) callExpression(n syntax.Node) facts.ExprID {
	callee, arguments := n.Field("function"), n.Field("arguments")
	_, last := unqualify(callee)
	types := last.Field("arguments")
	switch name := nameText(last); {
	case callee.Kind() == "primitive_type":
		x.expr(arguments)
		return x.Of(facts.OpCast, x.typ(callee))
	case last.Kind() == "template_function" && lower.OneOf(name, " static_cast dynamic_cast const_cast reinterpret_cast "):
		x.expr(arguments)
		return x.Of(facts.OpCast, x.typ(types.First()))
	case last.Kind() == "template_function" && lower.OneOf(name, " make_unique make_shared ") && strings.HasPrefix(callee.Text(), "std::"):
		class := x.typ(types.First())
		call := x.call(facts.OpNew, class, arguments)
		if x.At(call).Role != 0 {
			x.At(call).Role = facts.Construct
		}
		return x.Of(facts.OpCast, x.Builtin(name[len("make_"):]+"_ptr", class))
	case callee.Kind() == "identifier", callee.Kind() == "qualified_identifier", callee.Kind() == "template_function":
		space := facts.Values
		if x.plusPlus {
			space |= facts.Types
		}
		return x.call(facts.OpCall, x.path(callee, facts.Read, space), arguments)
	}
	return x.call(facts.OpCall, x.expr(callee), arguments)
}

func (x *extractor) call(op facts.Op, callee facts.ExprID, arguments syntax.Node) facts.ExprID {
	call := x.Call(op, callee)
	if arguments.Kind() == "initializer_list" && arguments.Has("initializer_pair") {
		x.initialiserList(arguments, x.Expect(callee))
		x.SetArgs(call, []facts.ExprID{x.Add(facts.Expr{Op: facts.OpSpread})})
		return call
	}
	return x.Arguments(call, arguments, x.expected)
}

// made lowers new Type(…), Type{…} and (struct type){…}.
func (x *extractor) made(n, arguments syntax.Node) facts.ExprID {
	typeNode := n.Field("type")
	typ := x.typ(typeNode)
	if typeNode.Kind() == "type_descriptor" || n.Has("new_declarator") {
		x.expr(n.Child("new_declarator"))
		x.expected(arguments, x.Expect(x.As(facts.Construct, typ)))
	} else {
		x.call(facts.OpNew, typ, arguments)
	}
	return x.Of(facts.OpCast, typ)
}

// initialiserList lowers the items between braces. One that names its field writes to it.
func (x *extractor) initialiserList(n syntax.Node, expect lower.Expectation) {
	var whole facts.ExprID
	if n.Has("initializer_pair") || n.Has("initializer_list") {
		whole = expect.Make()
	}
	for item := range n.Children() {
		if item.Kind() != "initializer_pair" {
			x.expected(item, func() facts.ExprID { return x.Get(whole, "_item") })
			continue
		}
		part := whole
		for designator := range item.Fields("designator") {
			if designator.Kind() == "field_designator" && part != 0 {
				part = x.Member(part, designator.First(), facts.Write, facts.Values)
			} else {
				x.expr(designator.First())
				part = x.Get(part, "_item")
			}
		}
		x.expected(item.Field("value"), func() facts.ExprID { return part })
	}
}

func (x *extractor) lambda(n syntax.Node, expect lower.Expectation) facts.ExprID {
	context := expect.Make()
	d := x.Define(facts.Function, syntax.Node{}, n)
	d.Context = context
	x.Inside(d, func() {
		for capture := range n.Field("captures").Children() {
			value := x.expr(capture.Field("right").Or(capture))
			if name := capture.Field("left"); name.Ok() {
				local := x.Declare(facts.Local, name, name)
				local.Space, local.From, local.Value = facts.Values, capture.End(), value
			}
		}
		declarator := n.Field("declarator")
		x.templates = append(x.templates, n.Field("template_parameters"))
		x.templateParameters()
		x.parameters(declarator.Field("parameters"))
		d.Type = x.typ(declarator.Child("trailing_return_type").First())
		x.statement(n.Field("body"))
	})
	return x.Ref(d)
}

func (x *extractor) operation(n syntax.Node) facts.ExprID {
	operands := lower.Map(n, x.expr)
	if len(operands) == 0 {
		return 0
	}
	first, last, operator := operands[0], operands[len(operands)-1], n.Field("operator").Kind()
	switch kind := n.Kind(); {
	case kind == "assignment_expression", kind == "update_expression":
		return x.As(facts.Write, first)
	case kind == "pointer_expression" && operator == "&":
		return x.Builtin(pointer, first)
	case kind == "pointer_expression":
		return x.Word(facts.OpSpecial, "operator*", first)
	case kind == "subscript_expression":
		return x.Word(facts.OpSpecial, "operator[]", first)
	case lower.OneOf(operator, " == != < <= > >= && || ! "):
		return x.Builtin("bool")
	case kind == "binary_expression", kind == "unary_expression":
		return x.Word(facts.OpSpecial, "operator"+operator, first, last)
	case kind == "conditional_expression":
		return x.Word(facts.OpSpecial, either, operands[len(operands)/2], last)
	case kind == "sizeof_expression":
		return x.Builtin("size_t")
	case kind == "parenthesized_expression", kind == "comma_expression", kind == "argument_list", kind == "subscript_argument_list":
		return last
	}
	return 0
}
