package csharp

import (
	"strconv"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func (x *extractor) statements(n syntax.Node) {
	for child := range n.Children() {
		if child.FieldName() != "condition" || !strings.HasPrefix(n.Kind(), "preproc") {
			x.statement(child)
		}
	}
}

func (x *extractor) statement(n syntax.Node) {
	switch kind := n.Kind(); kind {
	case "local_function_statement":
		x.method(n)
	case "variable_declaration":
		typ := x.typ(n.Field("type"))
		for declarator := range n.Children() {
			if declarator.Kind() == "variable_declarator" {
				x.declare(declarator.First(), typ, x.expr(declarator.Child("=").Next(), x.Expect(typ)))
			}
		}
	case "catch_declaration":
		x.variable(n.Field("name"), x.typ(n.Field("type")))
	case "foreach_statement":
		x.Open()
		x.declare(n.Field("left"), x.typ(n.Field("type")), x.Get(x.expr(n.Field("right"), nil), itemMember))
		x.statement(n.Field("body"))
		x.Close()
	case "switch_statement":
		subject := x.expr(n.Field("value"), nil)
		for section := range n.Field("body").Children() {
			x.arm(section, subject, x.statement)
		}
	case "return_statement":
		if n.First().Ok() {
			x.give(x.expr(n.First(), x.gives))
		}
	case "yield_statement":
		x.expr(n.First(), func() facts.ExprID { return x.Get(x.gives.Make(), itemMember) })
	case "block", "for_statement", "using_statement", "catch_clause", "fixed_statement":
		x.Open()
		x.statements(n)
		x.Close()
	case "labeled_statement":
		x.statement(n.Last())
	case "goto_statement", "modifier", "extern_alias_directive":
	case "preproc_if", "preproc_elif", "preproc_else", "finally_clause", "catch_filter_clause", "ERROR":
		x.statements(n)
	default:
		if strings.HasSuffix(kind, "_statement") {
			x.statements(n)
		} else if !strings.HasPrefix(kind, "preproc") {
			x.expr(n, nil)
		}
	}
}

// give records that the function being built returns a value, even if nothing is known of it.
func (x *extractor) give(value facts.ExprID) {
	if value == 0 {
		value = x.Group(0)
	}
	x.Return(value)
}

// variable declares a local from its name on.
func (x *extractor) variable(name syntax.Node, typ facts.ExprID) *lower.Decl {
	d := x.Declare(facts.Local, name, name)
	d.Space, d.Type, d.From = facts.Values, typ, name.Start()
	return d
}

// declare gives a value to a new variable, or takes it apart for several.
func (x *extractor) declare(target syntax.Node, typ, value facts.ExprID) {
	switch target.Kind() {
	case "identifier":
		if d := x.variable(target, typ); typ == 0 && value != 0 {
			d.Value = x.Group(facts.OpUnion, value) // a copy, and no other name for it
		}
	case "declaration_expression":
		x.declare(target.Field("name"), x.typ(target.Field("type")), value)
	case "tuple_pattern", "tuple_expression", "parenthesized_variable_designation":
		index := 0
		for part := range target.Children() {
			if index++; part.Kind() == "argument" && !part.Has("declaration_expression") && !part.Has("tuple_expression") {
				x.As(facts.Write, x.expr(part.Last(), nil))
			} else {
				x.declare(part.Child("declaration_expression").Or(part.Child("tuple_expression")).Or(part), 0, x.Get(value, "Item"+strconv.Itoa(index)))
			}
		}
	}
}

// arm lowers the patterns of one case of a switch, and hands the rest of it to body.
func (x *extractor) arm(n syntax.Node, subject facts.ExprID, body func(syntax.Node)) {
	for part := range n.Children() {
		switch {
		case strings.HasSuffix(part.Kind(), "_pattern"):
			x.pattern(part, subject)
		case part.Kind() == "when_clause":
			x.expr(part.First(), nil)
		default:
			body(part)
		}
	}
}

// pattern declares the variables of a pattern that a value is matched with.
func (x *extractor) pattern(n syntax.Node, subject facts.ExprID) {
	switch n.Kind() {
	case "declaration_pattern", "recursive_pattern", "var_pattern", "type_pattern":
		if typ := x.typ(n.Field("type")); typ != 0 {
			subject = x.Of(facts.OpCast, typ)
		}
		x.declare(n.Field("name").Or(n.Child("parenthesized_variable_designation")), 0, subject)
		for part := range n.Child("property_pattern_clause").Children() {
			x.pattern(part.Last(), x.path(subject, part.First()))
		}
		x.pattern(n.Child("positional_pattern_clause"), 0)
	case "constant_pattern":
		x.receiver(n.First())
	case "relational_pattern":
		x.expr(n.First(), nil)
	default:
		for part := range n.Children() {
			x.pattern(part, subject)
		}
	}
}

// path lowers the A.B of a property pattern.
func (x *extractor) path(subject facts.ExprID, n syntax.Node) facts.ExprID {
	if n.Kind() == "member_access_expression" {
		subject = x.path(subject, n.Field("expression"))
	}
	return x.Member(subject, n.Field("name").Or(n), facts.Read, facts.Values)
}

// query lowers a LINQ query, whose range variables are the items of what they run over.
func (x *extractor) query(n syntax.Node) facts.ExprID {
	var selected facts.ExprID
	x.Open()
	defer x.Close()
	for clause := range n.Children() {
		switch clause.Kind() {
		case "from_clause", "join_clause":
			source := clause.Child("in").Next()
			x.declare(clause.Field("name").Or(clause.First()), x.typ(clause.Field("type")), x.Get(x.expr(source, nil), itemMember))
			for key := source.Next(); key.Ok(); key = key.Next() {
				x.expr(key, nil)
			}
		case "let_clause":
			x.declare(clause.First(), 0, x.expr(clause.Last(), nil))
		case "select_clause":
			selected = x.expr(clause.First(), nil)
		default:
			x.expr(clause, nil)
		}
	}
	return x.Of(facts.OpCast, x.Builtin("IEnumerable", x.Of(facts.OpTypeOf, selected)))
}
