package csharp

import (
	"strconv"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func (x *extractor) typ(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "predefined_type":
		return x.Builtin(keywords[n.Text()])
	case "identifier", "qualified_name", "alias_qualified_name", "member_access_expression":
		if n.Text() == "dynamic" {
			return x.Group(0)
		}
		return x.named(n, facts.Annotation, facts.Types)
	case "generic_name":
		if n.First().Text() == "Expression" { // a lambda fits it as it fits the delegate inside
			return x.typ(n.Last().First())
		}
		return x.named(n, facts.Annotation, facts.Types)
	case "nullable_type":
		if inner := n.First(); inner.Kind() == "predefined_type" && !lower.OneOf(inner.Text(), " string object ") {
			return x.Builtin("Nullable", x.typ(inner))
		}
		return x.typ(n.First())
	case "array_type":
		lower.Map(n.Field("rank"), x.value)
		return x.Builtin(arrayType, x.typ(n.Field("type")))
	case "ref_type", "scoped_type", "pointer_type":
		return x.typ(n.Field("type"))
	case "tuple_type":
		return x.structure(n, func(element syntax.Node, field *lower.Decl) syntax.Node {
			field.Type = x.typ(element.Field("type"))
			return element.Field("name")
		})
	}
	return 0
}

// named lowers a name that may have a qualifier and type arguments. The qualifier may be a value, a type or a namespace.
func (x *extractor) named(n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	var owner facts.ExprID
	name := n.Field("name")
	switch n.Kind() {
	case "qualified_name":
		owner = x.named(n.Field("qualifier"), facts.Annotation, facts.Types|facts.Values)
	case "alias_qualified_name":
		owner = x.Word(facts.OpModule, "", 0)
	case "member_access_expression":
		owner = x.receiver(n.Field("expression"))
	case "conditional_access_expression":
		owner, name = x.receiver(n.Field("condition")), n.Last().Field("name")
	case "identifier", "generic_name":
		name = n
	default:
		return x.typ(n)
	}
	types := lower.Map(name.Child("type_argument_list"), x.typ)
	count := len(types)
	if list := name.Child("type_argument_list"); list.Ok() {
		name, count = name.First(), max(count, 1)
	}
	var id facts.ExprID
	if name == n || name.Parent() == n && n.Kind() == "generic_name" {
		id = x.Name(name, role, space)
	} else {
		id = x.Member(owner, name, role, space)
	}
	if id == 0 {
		return 0
	}
	if x.At(id).Takes = uint8(min(count, facts.TakesAll-1)); len(types) == 0 {
		return id
	}
	return x.Of(facts.OpApply, id, types...)
}

// structure lowers a tuple or its type. element fills a field in, and returns the name that it has besides ItemN.
func (x *extractor) structure(n syntax.Node, element func(syntax.Node, *lower.Decl) syntax.Node) facts.ExprID {
	d := x.Define(facts.Type, syntax.Node{}, n)
	index := 0
	for item := range n.Children() {
		index++
		field := x.Anonymous(facts.Field, d)
		field.Name, field.Space, field.Flags = x.Str("Item"+strconv.Itoa(index)), facts.Values, facts.Implicit|facts.Exported
		if name := element(item, field); name.Ok() {
			x.fieldOf(d, name).Value = x.Group(facts.OpUnion, x.Ref(field))
		}
	}
	return x.Ref(d)
}

func (x *extractor) fieldOf(d *lower.Decl, name syntax.Node) *lower.Decl {
	field := x.Define(facts.Field, name, name)
	field.Parent, field.Space, field.Flags = d.ID, facts.Values, facts.Implicit|facts.Exported
	return field
}
