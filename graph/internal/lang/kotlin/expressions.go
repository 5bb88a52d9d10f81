package kotlin

import (
	"slices"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// operand returns a node's last child. The grammar does not count null as one.
func operand(n syntax.Node) syntax.Node { return n.Child("null").Or(n.Last()) }

func (x *extractor) value(n syntax.Node) facts.ExprID { return x.expr(n, nil) }

func (x *extractor) expr(n syntax.Node, expect lower.Expectation) facts.ExprID {
	return x.Keep(literals, n, x.lowerExpr(n, expect))
}

func (x *extractor) lowerExpr(n syntax.Node, expect lower.Expectation) facts.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "class_declaration", "object_declaration", "companion_object", "type_alias":
		x.class(n)
		return 0
	case "object_literal":
		return x.Ref(x.class(n))
	case "function_declaration":
		x.function(n, nil)
		return 0
	case "anonymous_function":
		return x.Ref(x.function(n, expect))
	case "lambda_literal":
		return x.lambda(n, "", expect)
	case "simple_identifier", "interpolated_identifier", "navigation_expression", "directly_assignable_expression":
		return x.access(n, facts.Values|facts.Types, nil)
	case "call_expression":
		return x.call(n)
	case "callable_reference":
		return x.reference(n)
	case "this_expression":
		return x.this(n.First().Text())
	case "super_expression":
		if named := x.typ(n.Child("user_type")); named != 0 {
			return x.Of(facts.OpSuper, named) // super<Base>
		}
		return x.Group(facts.OpSuper)
	case "annotation":
		return x.annotation(n)
	}
	if value, ok := x.control(n, expect); ok {
		return value
	}
	if value, ok := x.literal(n); ok {
		return value
	}
	return x.operation(n, expect)
}

func (x *extractor) this(name string) facts.ExprID {
	for _, l := range slices.Backward(x.labels) {
		if name != "" && l.name == name {
			return x.Group(facts.OpUnion, l.receiver)
		}
	}
	return x.Word(facts.OpSpecial, thisOp, x.chain)
}

// name adds a use of a name, with the receivers around it.
func (x *extractor) name(n syntax.Node, space facts.Space) facts.ExprID {
	id := x.NameAt(plain(n.Text()), n.Start(), facts.Read, space)
	if id != 0 {
		x.At(id).X = x.chain
	}
	return id
}

// member adds a use of a member, with the receivers around it, whose own extensions count too.
func (x *extractor) member(owner facts.ExprID, name string, pos uint32, role facts.Role, space facts.Space) facts.ExprID {
	id := x.MemberAt(owner, plain(name), pos, role, space)
	if id != 0 {
		x.At(id).List = x.List(x.chain)
	}
	return id
}

// implicitCall adds a call of a method that an operator stands for.
func (x *extractor) implicitCall(owner facts.ExprID, name string, args ...facts.ExprID) facts.ExprID {
	if owner == 0 {
		return 0
	}
	return x.Of(facts.OpCall, x.member(owner, name, 0, 0, facts.Methods), args...)
}

// access lowers a name that may have a receiver. before, if set, runs just before the name is added.
func (x *extractor) access(n syntax.Node, space facts.Space, before func()) facts.ExprID {
	if before == nil {
		before = func() {}
	}
	suffix := n.Last()
	switch {
	case n.Kind() == "simple_identifier", n.Kind() == "interpolated_identifier":
		before()
		return x.name(n, space)
	case suffix.Kind() == "navigation_suffix" && suffix.Has("::"):
		return x.bound(x.value(n.First()), suffix)
	case suffix.Kind() == "navigation_suffix":
		owner := x.prefix(n, suffix)
		before()
		return x.member(owner, suffix.Last().Text(), suffix.Last().Start(), facts.Read, space)
	case n.Kind() == "directly_assignable_expression":
		return x.prefix(n, n.Child(""))
	}
	value := x.value(n)
	before()
	return x.Group(facts.OpUnion, value)
}

// prefix lowers the children of n that come before end. The target of an assignment has its suffixes side by side.
func (x *extractor) prefix(n, end syntax.Node) facts.ExprID {
	part := n.First()
	if part.Next().Kind() == "call_suffix" {
		part = part.Next()
	}
	value := x.applied(n.First(), part)
	for part = part.Next(); part != end && part.Ok(); part = part.Next() {
		switch next := part.Next(); {
		case part.Kind() == "navigation_suffix" && next.Kind() == "call_suffix":
			callee := x.member(value, part.Last().Text(), part.Last().Start(), facts.Read, facts.Methods)
			value, part = x.arguments(callee, part.Last().Text(), next), next
		case part.Kind() == "navigation_suffix":
			value = x.member(value, part.Last().Text(), part.Last().Start(), facts.Read, facts.Values|facts.Types)
		case part.Kind() == "indexing_suffix":
			value = x.implicitCall(value, "get", lower.Map(part, x.value)...)
		}
	}
	return value
}

func (x *extractor) applied(n, suffix syntax.Node) facts.ExprID {
	if suffix.Kind() == "call_suffix" {
		return x.callOf(n, suffix)
	}
	return x.value(n)
}

func (x *extractor) call(n syntax.Node) facts.ExprID {
	callee, suffix := n.First(), n.Last()
	// The grammar joins these two statements into one call, though a line break ends a statement:
	//
	//	prepare()
	//	(other as Ink).use()
	if list := suffix.First(); list.Kind() == "value_arguments" && list.Count() == 1 {
		if gap := n.Text()[callee.End()-n.Start() : list.Start()-n.Start()]; strings.Contains(gap, "\n") {
			x.value(callee)
			return x.value(operand(list.First()))
		}
	}
	// The grammar takes the lambda in f(x) { } for a second call.
	if callee.Kind() == "call_expression" && suffix.First().Kind() == "annotated_lambda" && !callee.Last().Has("annotated_lambda") {
		return x.callOf(callee.First(), callee.Last(), suffix)
	}
	return x.callOf(callee, suffix)
}

func (x *extractor) callOf(n syntax.Node, suffixes ...syntax.Node) facts.ExprID {
	var types []facts.ExprID
	callee := x.access(n, facts.Methods|facts.Types, func() { types = lower.Map(suffixes[0].Child("type_arguments"), x.typ) })
	name := x.Text(x.At(callee).Name)
	if len(types) > 0 {
		callee = x.Of(facts.OpApply, callee, types...)
	}
	call := x.arguments(callee, name, suffixes...)
	if first := suffixes[0].Child("value_arguments").First(); lower.OneOf(name, " require check assertTrue ") {
		x.assume(first.Last(), true, suffixes[0].End())
	}
	return call
}

func (x *extractor) arguments(callee facts.ExprID, name string, suffixes ...syntax.Node) facts.ExprID {
	call := x.Arguments(x.Call(facts.OpCall, callee), suffixes[0].Child("value_arguments"), func(n syntax.Node, expect lower.Expectation) facts.ExprID {
		if n.Last().Kind() == "lambda_literal" && !n.Has("=") {
			return x.lambda(n.Last(), name, expect)
		}
		return x.argument(n, expect)
	})
	if trailing := suffixes[len(suffixes)-1].Child("annotated_lambda"); trailing.Ok() {
		index := x.Len(x.At(call).List)
		if trailing.Has("label") {
			name = strings.TrimSuffix(trailing.Child("label").Text(), "@")
		}
		lambda := x.lambda(trailing.Last(), name, func() facts.ExprID {
			return x.Word(facts.OpSpecial, samOp, x.Nth(facts.OpArgument, call, index), callee)
		})
		x.AddArg(call, x.Word(facts.OpNamed, "", lambda))
	}
	return call
}

func (x *extractor) argument(n syntax.Node, expect lower.Expectation) facts.ExprID {
	switch value := x.expr(operand(n), expect); {
	case n.Has("spread_expression"):
		return x.Add(facts.Expr{Op: facts.OpSpread, X: value})
	case n.Has("="):
		return x.Word(facts.OpNamed, plain(n.Child("simple_identifier").Text()), value)
	default:
		return value
	}
}

// reference lowers ::name and Type::name.
func (x *extractor) reference(n syntax.Node) facts.ExprID {
	if owner := n.Child("type_identifier"); owner.Ok() {
		if isTypeName(owner.Text()) {
			return x.bound(x.Of(facts.OpCast, x.NameAt(owner.Text(), owner.Start(), facts.Annotation, facts.Types)), n)
		}
		return x.bound(x.name(owner, facts.Values), n)
	}
	return x.As(facts.Call, x.name(n.Last(), facts.Methods|facts.Types|facts.Values))
}

// bound lowers the name after ::, as a call whose arguments come later.
func (x *extractor) bound(owner facts.ExprID, n syntax.Node) facts.ExprID {
	if n.Has("class") {
		return x.Of(facts.OpCast, x.Of(facts.OpApply, x.NameAt("_Class", n.Start(), 0, facts.Types), x.Of(facts.OpTypeOf, owner)))
	}
	x.member(owner, n.Last().Text(), n.Last().Start(), facts.Call, facts.Methods|facts.Values)
	return 0
}

func (x *extractor) literal(n syntax.Node) (facts.ExprID, bool) {
	switch n.Kind() {
	case "string_literal":
		for part := range n.Children() {
			if part.Kind() != "string_content" {
				x.value(part)
			}
		}
		return x.String(strings.Trim(n.Text(), `"`), n.Start()), true
	case "null":
		return x.Group(facts.OpNull), true
	case "boolean_literal":
		return x.Builtin("Boolean"), true
	case "character_literal":
		return x.Builtin("Character"), true
	case "integer_literal", "hex_literal", "bin_literal":
		return x.Builtin("Integer"), true
	case "long_literal":
		return x.Builtin("Long"), true
	case "real_literal":
		if strings.HasSuffix(strings.ToLower(n.Text()), "f") {
			return x.Builtin("Float"), true
		}
		return x.Builtin("Double"), true
	}
	return 0, false
}

var operators = map[string]string{"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}

func (x *extractor) operation(n syntax.Node, expect lower.Expectation) facts.ExprID {
	switch n.Kind() {
	case "parenthesized_expression", "prefix_expression", "postfix_expression":
		if n.Has("annotation") {
			x.annotation(n.First())
		}
		value := x.expr(operand(n), expect)
		if n.Has("++") || n.Has("--") {
			x.As(facts.Write, value)
		}
		return value
	case "assignment":
		target := x.As(facts.Write, x.value(n.First()))
		x.expr(operand(n), func() facts.ExprID { return target })
	case "as_expression":
		x.value(n.First())
		if n.Has("as") {
			x.narrow(n.First(), n.Last(), n.End())
		}
		return x.Of(facts.OpCast, x.typ(n.Last()))
	case "elvis_expression":
		return x.Union(x.expr(n.First(), expect), x.expr(operand(n), expect))
	case "indexing_expression":
		return x.prefix(n, n.Child(""))
	case "infix_expression":
		name := n.First().Next()
		call := x.Call(facts.OpCall, x.member(x.value(n.First()), name.Text(), name.Start(), facts.Read, facts.Methods))
		x.AddArg(call, x.expr(name.Following(), func() facts.ExprID { return x.Nth(facts.OpArgument, call, 0) }))
		return call
	case "additive_expression", "multiplicative_expression":
		left, right := x.value(n.First()), x.value(n.Last())
		return x.implicitCall(left, operators[n.First().Following().Kind()], right)
	case "conjunction_expression", "disjunction_expression":
		x.value(n.First())
		x.assuming(n.First(), n.Kind() == "conjunction_expression", func() { x.value(n.Last()) })
		return x.Builtin("Boolean")
	case "check_expression", "comparison_expression", "equality_expression":
		lower.Map(n, x.value)
		return x.Builtin("Boolean")
	case "user_type", "nullable_type":
		x.typ(n)
	case "ERROR", "statements":
		x.members(n)
	default:
		lower.Map(n, x.value)
	}
	return 0
}
