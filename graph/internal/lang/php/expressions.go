package php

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
	case "variable_name":
		return x.variable(n)
	case "name", "qualified_name":
		return x.constant(n)
	case "string", "encapsed_string":
		return x.str(n)
	case "null":
		return x.Group(facts.OpNull)
	case "boolean":
		id, _ := x.primitive(n.Text())
		return id
	case "integer", "float":
		return x.Builtin("int")
	case "parenthesized_expression", "clone_expression", "error_suppression_expression", "by_ref":
		return x.expr(n.First())
	case "member_access_expression", "nullsafe_member_access_expression", "scoped_property_access_expression":
		property := x.property(n)
		if isProperty(n) && x.flow.Has(n.Text()[1:]) {
			return x.flow.Use(n.Text()[1:], n.Start(), 0)
		}
		return property
	case "class_constant_access_expression":
		if n.Last().Text() == "class" {
			return x.className(n.First())
		}
		return x.memberOf(x.scope(n.First()), n.Last(), facts.Values)
	case "function_call_expression", "member_call_expression", "nullsafe_member_call_expression", "scoped_call_expression":
		return x.call(n)
	case "object_creation_expression":
		return x.creation(n)
	case "anonymous_function_creation_expression", "arrow_function":
		return x.closure(n, nil)
	case "assignment_expression", "reference_assignment_expression", "augmented_assignment_expression":
		return x.assignment(n)
	case "subscript_expression":
		return x.subscript(n)
	case "array_creation_expression":
		return x.array(n)
	}
	return x.operation(n)
}

// operation lowers the expressions that choose among values or steer the flow, and passes through all others.
func (x *extractor) operation(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "binary_expression":
		return x.binary(n)
	case "conditional_expression":
		var then, otherwise facts.ExprID
		condition := x.branch(n.Field("condition"), func() { then = x.expr(n.Field("body")) }, func() { otherwise = x.expr(n.Field("alternative")) })
		if !n.Field("body").Ok() {
			then = condition
		}
		return x.Union(then, otherwise)
	case "match_expression":
		x.expr(n.Field("condition"))
		return x.Union(lower.Map(n.Field("body"), x.matchArm)...)
	case "throw_expression":
		x.expr(n.First())
		x.flow.Stop()
		return x.Group(facts.OpNull)
	case "yield_expression":
		x.Return(x.Builtin("Generator", x.element(n.First())))
		return 0
	case "require_expression", "require_once_expression", "include_expression", "include_once_expression":
		x.include(n.First())
	}
	for child := range n.Children() {
		x.expr(child)
	}
	return 0
}

func (x *extractor) exprOrNull(n syntax.Node) facts.ExprID {
	if !n.Ok() {
		return x.Group(facts.OpNull)
	}
	return x.expr(n)
}

func (x *extractor) variable(n syntax.Node) facts.ExprID {
	name := n.First()
	if name.Text() == "this" && !x.flow.Has("this") {
		return x.Group(facts.OpSelf)
	}
	return x.flow.Use(name.Text(), name.Start(), facts.Read)
}

func (x *extractor) constant(n syntax.Node) facts.ExprID {
	if strings.HasPrefix(n.Text(), "__") {
		return 0
	}
	return x.named(n.Text(), n.End(), facts.Read, facts.Values)
}

// className lowers X::class, which stands for the class wherever it is passed.
func (x *extractor) className(n syntax.Node) facts.ExprID {
	if n.Kind() == "variable_name" {
		return x.Of(facts.OpTypeOf, x.expr(n))
	}
	return x.scope(n)
}

func (x *extractor) str(n syntax.Node) facts.ExprID {
	if n.Count() == 1 && n.First().Kind() == "string_content" {
		return x.String(n.First().Text(), n.First().Start())
	}
	for part := range n.Children() {
		x.expr(part)
	}
	return x.String("", n.Start())
}

func (x *extractor) property(n syntax.Node) facts.ExprID {
	if scope := n.Field("scope"); scope.Ok() {
		return x.memberOf(x.scope(scope), n.Field("name").First(), facts.Values)
	}
	return x.memberOf(x.expr(n.Field("object")), n.Field("name"), facts.Values)
}

// memberOf lowers an access to a member, unless its name is computed.
func (x *extractor) memberOf(receiver facts.ExprID, name syntax.Node, space facts.Space) facts.ExprID {
	if name.Kind() != "name" {
		x.expr(name)
		return 0
	}
	return x.Member(receiver, name, facts.Read, space)
}

func (x *extractor) assignment(n syntax.Node) facts.ExprID {
	target, doc := n.Field("left"), x.doc
	value := x.expr(n.Field("right"))
	if n.Kind() == "augmented_assignment_expression" {
		if !n.Has("??=") {
			return x.As(facts.Write, x.expr(target))
		}
		x.flow.Maybe(func() { x.assign(target, value) })
		return value
	}
	x.doc = doc
	if target.Kind() == "variable_name" && n.Parent().Kind() == "expression_statement" {
		if documented := x.docType("var", target.Text()); documented != 0 {
			value = x.Of(facts.OpCast, documented)
		}
	}
	x.assign(target, value)
	return value
}

func (x *extractor) binary(n syntax.Node) facts.ExprID {
	left, right := n.Field("left"), n.Field("right")
	first, second := x.expr(left), func() { x.expr(right) }
	switch strings.ToLower(n.Field("operator").Text()) {
	case "&&", "and":
		x.outcomes(left, second, func() {})
	case "||", "or":
		x.outcomes(left, func() {}, second)
	case "instanceof":
		x.As(facts.Annotation, x.scope(right))
	case "??":
		var fallback facts.ExprID
		x.flow.Maybe(func() { fallback = x.expr(right) })
		return x.Union(first, fallback)
	default:
		second()
	}
	return 0
}

func (x *extractor) matchArm(n syntax.Node) (value facts.ExprID) {
	conditions := n.Field("conditional_expressions")
	x.expr(conditions)
	x.flow.Aside(func() {
		if conditions.Count() == 1 {
			x.narrow(conditions.First(), true, 0)
		}
		value = x.expr(n.Field("return_expression"))
	})
	return value
}

func (x *extractor) subscript(n syntax.Node) facts.ExprID {
	holder, key := x.expr(n.First()), n.First().Next()
	if index, err := strconv.Atoi(key.Text()); err == nil && index >= 0 && index < 100 && holder != 0 {
		return x.Word(facts.OpSpecial, nthOp, holder, x.Item(holder, index, itemMember))
	}
	if index := x.expr(key); holder != 0 {
		return x.Word(facts.OpSpecial, indexOp, holder, index)
	}
	return 0
}

func (x *extractor) item(holder facts.ExprID) facts.ExprID {
	if holder == 0 {
		return 0
	}
	return x.Word(facts.OpSpecial, itemOp, holder)
}

// maxTuple is the length up to which a list keeps the type of each of its items.
const maxTuple = 4

func (x *extractor) array(n syntax.Node) facts.ExprID {
	items := lower.Map(n, x.element)
	if len(items) == 0 {
		return x.Builtin(arrayType, x.Group(facts.OpNull))
	}
	if len(items) > maxTuple || n.First().Has("=>") || n.Last().Has("variadic_unpacking") {
		return x.Builtin(arrayType, x.Union(items...))
	}
	if len(items) == 2 {
		x.callable(items[0], n.Last().First())
	}
	return x.Group(facts.OpTuple, items...)
}

// element lowers an item of an array, and returns its value.
func (x *extractor) element(n syntax.Node) facts.ExprID {
	if n.Kind() != "array_element_initializer" { // what yield from is followed by
		return x.item(x.expr(n))
	}
	if n.Count() > 1 {
		x.expr(n.First())
	}
	if value := n.Last(); value.Kind() == "variadic_unpacking" {
		return x.item(x.expr(value.First()))
	}
	return x.expr(n.Last())
}

// include records the file that require names by a literal path, from the current file's folder.
func (x *extractor) include(n syntax.Node) {
	if n.Kind() == "parenthesized_expression" {
		n = n.First()
	}
	if n.Field("left").Text() == "__DIR__" {
		n = n.Field("right")
	}
	if path := n.First(); path.Kind() == "string_content" && n.Count() == 1 {
		x.Module("./"+strings.TrimPrefix(path.Text(), "/"), path.Start())
	}
}
