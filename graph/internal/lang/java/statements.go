package java

import (
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func (x *extractor) statements(n syntax.Node) {
	for child := range n.Children() {
		x.statement(child)
	}
}

func (x *extractor) statement(n syntax.Node) {
	switch n.Kind() {
	case "class_declaration", "interface_declaration", "enum_declaration", "record_declaration", "annotation_type_declaration":
		x.typeDeclaration(n)
	case "method_declaration", "constructor_declaration", "compact_constructor_declaration", "annotation_type_element_declaration":
		x.method(n)
	case "local_variable_declaration":
		x.annotations(n.Child("modifiers"))
		typ := x.typ(n.Field("type"))
		for declarator := range n.Fields("declarator") {
			x.local(declarator, typ)
		}
	case "resource":
		if n.Field("name").Ok() {
			x.local(n, x.typ(n.Field("type")))
		} else {
			x.expr(n.First(), nil)
		}
	case "catch_formal_parameter":
		x.variable(n.Field("name"), x.Union(lower.Map(n.Child("catch_type"), x.typ)...))
	case "enhanced_for_statement":
		x.Open()
		item := x.Get(x.expr(n.Field("value"), nil), ItemMember)
		d := x.variable(n.Field("name"), x.typ(n.Field("type")))
		d.Value, d.From = item, n.Field("value").End()
		x.statement(n.Field("body"))
		x.Close()
	case "explicit_constructor_invocation":
		x.expr(n.Field("object"), nil)
		op, keyword := facts.OpSelf, n.Field("constructor")
		if keyword.Kind() == "super" {
			op = facts.OpSuper
		}
		x.chain(op, facts.Call, keyword, n.Field("arguments"))
	case "return_statement":
		if n.First().Ok() {
			x.Return(x.expr(n.First(), x.ExpectResult()))
		}
	case "block", "for_statement", "try_with_resources_statement", "catch_clause":
		x.Open()
		x.statements(n)
		x.Close()
	case "labeled_statement":
		x.statement(n.Last())
	case "break_statement", "continue_statement":
	default:
		if kind := n.Kind(); strings.HasSuffix(kind, "_statement") || kind == "resource_specification" || kind == "finally_clause" ||
			kind == "static_initializer" || kind == "ERROR" {
			x.statements(n)
		} else {
			x.expr(n, nil)
		}
	}
}

// variable declares a local from its name on.
func (x *extractor) variable(name syntax.Node, typ facts.ExprID) *lower.Decl {
	d := x.Declare(facts.Local, name, name)
	d.Space, d.Type, d.From = facts.Values, typ, name.Start()
	return d
}

func (x *extractor) local(n syntax.Node, typ facts.ExprID) {
	d := x.variable(n.Field("name"), x.dimensions(typ, n.Field("dimensions")))
	x.Initialise(d, x.expr(n.Field("value"), x.Expect(d.Type)))
}

// chain lowers a call of a constructor of the class itself, or of its superclass, that a token stands for.
func (x *extractor) chain(op facts.Op, role facts.Role, token, arguments syntax.Node) {
	call := x.Add(facts.Expr{Op: facts.OpNew, X: x.Group(op), Role: role, Name: x.Str(token.Text()), Pos: token.Start()})
	x.Arguments(call, arguments, x.expr)
}

// pattern declares the variables of a type pattern or of a record pattern.
func (x *extractor) pattern(n syntax.Node) {
	switch n.Kind() {
	case "type_pattern", "record_pattern_component":
		x.variable(n.Last(), x.typ(n.First()))
	case "record_pattern":
		x.typ(n.First())
		x.pattern(n.Last())
	default:
		for part := range n.Children() {
			x.pattern(part)
		}
	}
}

func (x *extractor) switchExpression(n syntax.Node, expect lower.Expectation) facts.ExprID {
	subject := x.expr(n.Field("condition"), nil)
	var results []facts.ExprID
	x.Open()
	defer x.Close()
	for group := range n.Field("body").Children() {
		for part := range group.Children() {
			switch {
			case part.Kind() == "switch_label":
				x.label(part, subject)
			case part.Kind() == "expression_statement" && group.Kind() == "switch_rule":
				results = append(results, x.expr(part.First(), expect))
			default:
				x.statement(part)
			}
		}
	}
	return x.Union(results...)
}

func (x *extractor) label(n syntax.Node, subject facts.ExprID) {
	for part := range n.Children() {
		if part.Kind() == "pattern" {
			x.pattern(part)
			continue
		}
		if part.Kind() == "identifier" && subject != 0 { // an enum's constant is named bare, and so is any other
			x.Member(subject, part, facts.Read, facts.Values)
		}
		x.expr(part, nil)
	}
}

func (x *extractor) typ(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "type_identifier", "identifier":
		if n.Text() == "var" {
			return 0
		}
		return x.dottedType(n)
	case "scoped_type_identifier", "scoped_identifier":
		return x.Member(x.typ(n.First()), n.Last(), facts.Annotation, facts.Types)
	case "generic_type":
		if n.Last().Count() == 0 { // the diamond
			return x.typ(n.First())
		}
		return x.Of(facts.OpApply, x.typ(n.First()), lower.Map(n.Last(), x.typ)...)
	case "array_type":
		return x.dimensions(x.typ(n.Field("element")), n.Field("dimensions"))
	case "integral_type", "floating_point_type", "boolean_type", "void_type":
		return x.Builtin(n.Text())
	case "wildcard":
		if !n.Has("extends") && !n.Has("super") {
			return x.Builtin("Object")
		}
		return x.typ(n.Last())
	case "annotated_type":
		return x.typ(n.Last())
	}
	return 0
}

// dottedType lowers a type's name, in which [rewritePattern] may have joined several.
func (x *extractor) dottedType(n syntax.Node) (typ facts.ExprID) {
	pos := n.Start()
	for part := range strings.SplitSeq(n.Text(), ".") {
		if typ == 0 {
			typ = x.NameAt(part, pos, facts.Annotation, facts.Types)
		} else {
			typ = x.MemberAt(typ, part, pos, facts.Annotation, facts.Types)
		}
		pos += uint32(len(part)) + 1
	}
	return typ
}

// dimensions wraps a type in an array for each pair of brackets.
func (x *extractor) dimensions(typ facts.ExprID, n syntax.Node) facts.ExprID {
	for token := range n.Tokens() {
		if token.Kind() == "[" {
			typ = x.Builtin(arrayType, typ)
		}
	}
	return typ
}
