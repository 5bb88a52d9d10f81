package c

import (
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/syntax"
)

func (x *extractor) statements(n syntax.Node) {
	for child := range n.Children() {
		x.statement(child)
	}
}

// statement lowers a statement or a declaration.
func (x *extractor) statement(n syntax.Node) {
	if !n.Ok() {
		return
	}
	x.catchUp(n.Start())
	switch kind := n.Kind(); kind {
	case "declaration", "field_declaration":
		x.declaration(n)
	case "function_definition":
		x.function(n, n.Field("declarator"))
	case "struct_specifier", "class_specifier", "union_specifier", "enum_specifier":
		x.tagged(n, syntax.Node{})
	case "type_definition":
		x.typedef(n)
	case "alias_declaration":
		x.synonym(n.Field("name"), n, func() facts.ExprID { return x.typ(n.Field("type")) })
	case "template_declaration":
		x.templates = append(x.templates, n.Field("parameters"))
		x.statement(n.Last())
		x.templates = nil
	case "namespace_definition":
		x.namespace(n)
	case "namespace_alias_definition":
		value := x.Word(facts.OpModule, "::"+strings.Join(strings.Fields(n.Last().Text()), ""), 0)
		x.add(facts.Alias, n.Field("name"), n, facts.Types).Value = value
	case "using_declaration":
		x.using(n)
	case "friend_declaration":
		x.friend(n)
	case "template_instantiation", "concept_definition":
	case "return_statement":
		x.Return(x.expected(n.First(), x.ExpectResult()))
	case "for_range_loop":
		x.rangeLoop(n)
	case "compound_statement", "for_statement", "if_statement", "while_statement", "switch_statement", "catch_clause":
		x.Open()
		x.statements(n)
		x.catchUp(n.End())
		x.Close()
	case "parameter_list":
		for caught := range n.Children() {
			x.declaration(caught)
		}
	case "ERROR", "translation_unit", "linkage_specification", "declaration_list", "field_declaration_list", "condition_clause", "else_clause":
		x.statements(n)
	default:
		if strings.HasSuffix(kind, "_statement") {
			x.statements(n)
		} else {
			x.expr(n)
		}
	}
}

func (x *extractor) rangeLoop(n syntax.Node) {
	x.Open()
	defer x.Close()
	x.statement(n.Field("initializer"))
	item, declarator := x.Word(facts.OpSpecial, iterated, x.expr(n.Field("right"))), n.Field("declarator")
	parts := split(declarator)
	d := x.Declare(facts.Local, parts.name, declarator)
	d.Space, d.From, d.Type, d.Value = facts.Values, n.Field("right").End(), x.derived(x.typ(n.Field("type")), declarator), item
	d.Mark(readOnly, hasWord(n, "const"))
	x.bindings(parts.bindings, item)
	x.statement(n.Field("body"))
}
