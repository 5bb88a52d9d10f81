package golang

import (
	"slices"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// walk lowers each child of a node for the references in it.
func (x *extractor) walk(n syntax.Node) {
	for child := range n.Children() {
		x.statement(child)
	}
}

func (x *extractor) statement(n syntax.Node) {
	switch n.Kind() {
	case "function_declaration", "method_declaration":
		x.function(n)
	case "type_spec", "type_alias":
		x.typeSpec(n)
	case "var_declaration", "const_declaration":
		x.variables(n)
	case "short_var_declaration":
		x.define(n, x.values(n.Field("right"), n.Field("left").Count()))
	case "assignment_statement":
		x.assign(n.Field("left"))
		x.values(n.Field("right"), n.Field("left").Count())
		if n.Has("=") && n.Field("left").Count() == 1 {
			x.KeepAssignment(n.Field("left").First(), n.Field("right").First())
		}
	case "inc_statement", "dec_statement":
		x.assign(n)
	case "receive_statement":
		x.define(n, []facts.ExprID{x.expr(n.Field("right"))})
	case "range_clause":
		over := x.expr(n.Field("right"))
		x.define(n, []facts.ExprID{x.Word(facts.OpSpecial, keyMember, over), x.Word(facts.OpSpecial, valueMember, over)})
	case "type_switch_statement":
		x.typeSwitch(n)
	case "block", "if_statement", "for_statement", "expression_switch_statement",
		"expression_case", "default_case", "communication_case":
		x.Open()
		x.walk(n)
		x.Close()
	case "return_statement":
		x.returnStatement(n)
	case "expression_statement", "go_statement", "defer_statement":
		x.take(x.expr(n.First()), 0)
	case "expression_list", "type_declaration", "ERROR":
		x.walk(n)
	default:
		x.expr(n)
	}
}

func (x *extractor) returnStatement(n syntax.Node) {
	values, fn := lower.Map(n.First(), x.expr), x.Around(facts.Function)
	if len(values) == 1 && fn != nil && x.At(fn.Type).Op == facts.OpTuple {
		x.take(values[0], x.Len(x.At(fn.Type).List))
	}
}

// take records how many results the code needs of a value, if that is a call. A call starts out with one.
func (x *extractor) take(value facts.ExprID, results int) {
	if call := x.At(value); call.Op == facts.OpCall {
		call.Takes = uint8(min(results, facts.TakesAll))
	}
}

func (x *extractor) assign(targets syntax.Node) {
	for target := range targets.Children() {
		id := x.expr(target)
		if x.At(id).Op != facts.OpCast {
			x.As(facts.Write, id)
		}
	}
}

// define declares the names on the left of :=, or assigns to them if the statement has a plain =.
func (x *extractor) define(n syntax.Node, values []facts.ExprID) {
	if !n.Has(":=") {
		x.assign(n.Field("left"))
		return
	}
	i := 0
	for name := range n.Field("left").Children() {
		if name.Text() != "_" && !x.Declares(name.Text()) { // := only assigns to a name that its scope already has
			d := x.Declare(facts.Local, name, n)
			if d.From = n.End(); i < len(values) {
				d.Value = values[i]
			}
		}
		i++
	}
}

// typeSwitch gives each clause its own variable, of the type that the clause names.
func (x *extractor) typeSwitch(n syntax.Node) {
	x.Open()
	defer x.Close()
	x.statement(n.Field("initializer"))
	subject, name := x.expr(n.Field("value")), n.Field("alias").First()
	for clause := range n.Children() {
		if clause.Kind() != "type_case" && clause.Kind() != "default_case" {
			continue
		}
		x.Open()
		var types []facts.ExprID
		for typ := range clause.Fields("type") {
			types = append(types, x.typ(typ))
		}
		if name.Ok() {
			d := x.Declare(facts.Local, name, name)
			if d.From = clause.Child(":").End(); len(types) == 1 && clause.Field("type").Text() != "nil" {
				d.Type = types[0]
			} else {
				d.Value = x.Of(facts.OpCast, x.Of(facts.OpTypeOf, subject))
			}
		}
		for child := range clause.Children() {
			if child.FieldName() != "type" {
				x.statement(child)
			}
		}
		x.Close()
	}
}

// typ lowers a type. Go has one space for types and values, so only the role differs from a value's.
func (x *extractor) typ(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "type_identifier", "identifier":
		return x.Name(n, facts.Annotation, 0)
	case "qualified_type":
		return x.Member(x.Name(n.Field("package"), 0, 0), n.Field("name"), facts.Annotation, 0)
	case "pointer_type", "parenthesized_type", "negated_type":
		return x.typ(n.First())
	case "type_elem", "type_constraint":
		return x.Union(lower.Map(n, x.typ)...)
	case "generic_type":
		return x.Of(facts.OpApply, x.typ(n.Field("type")), lower.Map(n.Field("type_arguments"), x.typ)...)
	case "slice_type", "array_type", "implicit_length_array_type":
		x.expr(n.Field("length"))
		return x.Builtin("slice", x.typ(n.Field("element")))
	case "map_type":
		return x.Builtin("table", x.typ(n.Field("key")), x.typ(n.Field("value")))
	case "channel_type":
		return x.Builtin("channel", x.typ(n.Field("value")))
	case "function_type":
		return x.lambda(n)
	case "struct_type", "interface_type":
		d := x.Define(facts.Type, syntax.Node{}, n)
		x.Inside(d, func() { x.members(d, n) })
		return x.Ref(d)
	}
	return x.As(facts.Annotation, x.expr(n))
}

var typeKinds = [...]string{
	"type_identifier", "qualified_type", "pointer_type", "parenthesized_type", "generic_type", "slice_type", "array_type",
	"implicit_length_array_type", "map_type", "channel_type", "function_type", "struct_type", "interface_type",
}

func isTypeNode(n syntax.Node) bool { return slices.Contains(typeKinds[:], n.Kind()) }

func (x *extractor) lambda(n syntax.Node) facts.ExprID {
	d := x.Define(facts.Function, syntax.Node{}, n)
	x.Inside(d, func() {
		x.signature(d, n)
		x.walk(n.Field("body"))
	})
	return x.Ref(d)
}
