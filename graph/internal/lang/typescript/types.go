package typescript

import (
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func (x *extractor) typ(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "type_identifier", "nested_type_identifier", "member_expression":
		return x.As(facts.Annotation, x.qualified(n, facts.Types))
	case "type_annotation", "opting_type_annotation", "omitting_type_annotation", "adding_type_annotation",
		"type_predicate_annotation", "parenthesized_type", "readonly_type", "optional_type":
		return x.typ(n.First())
	case "required_parameter", "optional_parameter":
		return x.typ(n.Field("type"))
	case "predefined_type", "literal_type", "template_literal_type":
		return x.primitive(n)
	case "this_type":
		return x.Add(facts.Expr{Op: facts.OpSelf, Space: facts.Types})
	case "generic_type":
		return x.generic(n)
	case "array_type":
		return x.Builtin("Array", x.typ(n.First()))
	case "rest_type":
		return x.memberType(x.typ(n.First()), itemMember)
	case "tuple_type":
		return x.Group(facts.OpTuple, lower.Map(n, x.typ)...)
	case "union_type":
		return x.Union(x.flattened(nil, n)...)
	case "intersection_type":
		return x.Group(facts.OpBoth, x.flattened(nil, n)...)
	case "function_type":
		return x.lambda(n, nil)
	case "constructor_type":
		return x.Of(facts.OpClass, x.Of(facts.OpTypeOf, x.Of(facts.OpResult, x.lambda(n, nil))))
	case "object_type":
		return x.objectType(n)
	case "type_predicate":
		return x.Builtin("Predicate", x.typ(n.Field("type")))
	}
	return x.computedType(n)
}

func (x *extractor) computedType(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "type_query":
		return x.Of(facts.OpTypeOf, x.expr(n.First(), nil))
	case "infer_type":
		x.Local(facts.TypeParam, n.First(), facts.Types).Type = x.typ(n.First().Next())
		return 0
	case "lookup_type":
		object, key := x.typ(n.First()), n.Last()
		if key.First().Kind() == "string" {
			return x.Of(facts.OpTypeOf, x.property(x.Of(facts.OpCast, object), key.First(), facts.Read))
		}
		x.typ(key)
		return x.memberType(object, indexMember)
	case "conditional_type":
		x.Open()
		defer x.Close()
		x.typ(n.Field("left"))
		x.typ(n.Field("right"))
		return x.Word(facts.OpSpecial, eitherOp, x.Union(x.typ(n.Field("consequence")), x.typ(n.Field("alternative"))))
	}
	for child := range n.Children() {
		x.typ(child)
	}
	return 0
}

func (x *extractor) memberType(typ facts.ExprID, member string) facts.ExprID {
	return x.Of(facts.OpTypeOf, x.Get(x.Of(facts.OpCast, typ), member))
}

// flattened appends the members of a union or an intersection, which the grammar nests to the left.
func (x *extractor) flattened(list []facts.ExprID, n syntax.Node) []facts.ExprID {
	for part := range n.Children() {
		if part.Kind() == n.Kind() {
			list = x.flattened(list, part)
		} else if id := x.typ(part); len(list) == 0 || x.At(id).Op != facts.OpString || x.At(list[len(list)-1]).Op != facts.OpString {
			list = append(list, id)
		}
	}
	return list
}

func (x *extractor) primitive(n syntax.Node) facts.ExprID {
	kind := n.Text()
	if n.Kind() != "predefined_type" {
		kind = n.First().Kind()
	}
	switch kind {
	case "any", "unknown", "object", "symbol":
		return 0
	case "void", "never", "null", "undefined":
		return x.Group(facts.OpNull)
	case "number", "unary_expression", "bigint":
		return x.Builtin("Number")
	case "boolean", "true", "false":
		return x.Builtin("Boolean")
	}
	return x.String("", n.Start())
}

// qualified lowers a name that may have dots in it.
func (x *extractor) qualified(n syntax.Node, space facts.Space) facts.ExprID {
	switch n.Kind() {
	case "identifier", "type_identifier":
		if module := x.importedType(n); module != 0 {
			return module
		}
		return x.Name(n, facts.Read, space)
	case "nested_type_identifier", "nested_identifier", "member_expression":
		return x.Member(x.qualified(n.First(), 0), n.Last(), facts.Read, space)
	case "call_expression": // import("x"), which does not make its file a module
		spec := n.Field("arguments").First()
		return x.Module(stringText(spec), spec.Start())
	}
	return x.expr(n, nil)
}

// applied gives a generic the type arguments in a list, if there is one.
func (x *extractor) applied(generic facts.ExprID, arguments syntax.Node) facts.ExprID {
	if !arguments.Ok() {
		return generic
	}
	return x.Of(facts.OpApply, generic, lower.Map(arguments, x.typ)...)
}

// generic lowers Name<…>. The library's types that take another apart have no stub: they are operations.
func (x *extractor) generic(n syntax.Node) facts.ExprID {
	arguments := n.Field("type_arguments")
	value := func() facts.ExprID { return x.Of(facts.OpCast, x.typ(arguments.First())) }
	switch n.Field("name").Text() {
	case "ReturnType":
		return x.Of(facts.OpTypeOf, x.Of(facts.OpResult, value()))
	case "InstanceType":
		return x.Of(facts.OpTypeOf, x.Of(facts.OpNew, value()))
	case "Awaited":
		return x.Of(facts.OpTypeOf, x.await(value()))
	case "Parameters":
		fn := value()
		return x.Of(facts.OpTypeOf, x.Group(facts.OpTuple, x.Nth(facts.OpParam, fn, 0), x.Nth(facts.OpParam, fn, 1), x.Nth(facts.OpParam, fn, 2)))
	}
	return x.applied(x.typ(n.Field("name")), arguments)
}

func isMapped(object syntax.Node) bool { return object.First().Has("mapped_type_clause") }

func (x *extractor) objectType(n syntax.Node) facts.ExprID {
	if isMapped(n) {
		x.Open()
		defer x.Close()
		clause, value := n.First().Child("mapped_type_clause"), n.First().Field("type").First()
		x.Local(facts.TypeParam, clause.Field("name"), facts.Types)
		// {[K in keyof T]: T[K]} has the members of T.
		if keys := clause.Field("type"); keys.Kind() == "index_type_query" && value.Kind() == "lookup_type" && keys.First().Text() == value.First().Text() {
			return x.typ(keys.First())
		}
		x.typ(clause.Field("type"))
	}
	d := x.Define(facts.Type, syntax.Node{}, n)
	d.Flags |= facts.Interface | facts.Exported
	x.Inside(d, func() { x.members(d, n) })
	return x.Ref(d)
}
