package php

import (
	"iter"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/syntax"
)

// sequence lowers statements or members, each with the doc comment before it.
func (x *extractor) sequence(nodes iter.Seq[syntax.Node], each func(syntax.Node)) {
	var doc docblock
	for n := range nodes {
		switch {
		case n.IsComment() && strings.HasPrefix(n.Text(), "/*"):
			doc = readDoc(n)
			x.documentedVariables(doc)
		case n.Named():
			x.doc, doc = doc, docblock{}
			each(n)
		}
	}
	x.doc = docblock{}
}

func (x *extractor) statement(n syntax.Node) {
	switch n.Kind() {
	case "namespace_definition":
		x.statement(n.Field("body"))
	case "namespace_use_declaration":
		x.use(n)
	case "class_declaration", "interface_declaration", "trait_declaration", "enum_declaration":
		x.classDeclaration(n)
	case "function_definition":
		x.functionDefinition(n)
	case "const_declaration":
		x.constants(n, facts.Constant)
	case "compound_statement", "colon_block", "finally_clause", "else_clause", "ERROR":
		x.sequence(n.Tokens(), x.statement)
	case "if_statement", "else_if_clause":
		x.ifStatement(n)
	case "foreach_statement":
		x.foreach(n)
	case "while_statement", "for_statement", "do_statement", "case_statement", "default_statement":
		x.flow.Maybe(func() { x.sequence(n.Tokens(), x.statement) })
	case "switch_statement", "switch_block", "declare_statement":
		x.sequence(n.Tokens(), x.statement)
	case "try_statement":
		x.try(n)
	case "return_statement":
		x.Return(x.exprOrNull(n.First()))
		x.flow.Stop()
	case "continue_statement", "exit_statement":
		x.expr(n.First())
		x.flow.Stop()
	case "global_declaration", "function_static_declaration":
		for variable := range n.Children() {
			x.expr(variable.Field("value"))
			x.assign(variable.Field("name").Or(variable), 0)
		}
	case "expression_statement":
		x.expr(n.First())
		x.asserted(n.First())
	case "method_declaration", "declare_directive", "named_label_statement", "goto_statement":
	default:
		x.expr(n)
	}
}

func (x *extractor) ifStatement(n syntax.Node) {
	otherwise := n.Field("alternative")
	if n.Kind() == "else_if_clause" {
		otherwise = n.Next()
	}
	x.branch(n.Field("condition"), func() { x.statement(n.Field("body")) }, func() { x.statement(otherwise) })
}

// branch lowers a condition and the code for each of its outcomes.
func (x *extractor) branch(condition syntax.Node, then, otherwise func()) facts.ExprID {
	value := x.expr(condition)
	x.outcomes(condition, then, otherwise)
	return value
}

func (x *extractor) outcomes(condition syntax.Node, then, otherwise func()) {
	x.flow.Either(
		func() { x.narrow(condition, true, 0); then() },
		func() { x.narrow(condition, false, 0); otherwise() },
	)
}

// maxConditions bounds how far into a chain of conditions narrowing looks.
const maxConditions = 8

// narrow refines the variables and properties whose class a condition tests.
func (x *extractor) narrow(n syntax.Node, holds bool, depth int) {
	if depth > maxConditions {
		return
	}
	switch operator := strings.ToLower(n.Field("operator").Text()); {
	case n.Kind() == "parenthesized_expression":
		x.narrow(n.First(), holds, depth)
	case n.Kind() == "unary_op_expression" && n.Has("!"):
		x.narrow(n.Last(), !holds, depth+1)
	case holds && (operator == "&&" || operator == "and"), !holds && (operator == "||" || operator == "or"):
		x.narrow(n.Field("left"), holds, depth+1)
		x.narrow(n.Field("right"), holds, depth+1)
	case holds:
		if subject, types := x.tested(n, depth); subject.Ok() {
			x.refine(subject, x.Union(types...))
		}
	}
}

// tested returns what a condition of the form $a instanceof B || $a instanceof C tests, and for which classes.
func (x *extractor) tested(n syntax.Node, depth int) (subject syntax.Node, types []facts.ExprID) {
	left, right := n.Field("left"), n.Field("right")
	switch operator := n.Field("operator").Text(); {
	case operator == "instanceof" && strings.HasSuffix(right.Kind(), "name") && right.Kind() != "variable_name":
		return left, []facts.ExprID{x.typeNamed(right.Text(), right.End(), 0)}
	case operator == "||" && depth < maxConditions:
		first, some := x.tested(left, depth+1)
		if second, more := x.tested(right, depth+1); first.Ok() && second.Ok() && first.Text() == second.Text() {
			return first, append(some, more...)
		}
	}
	return syntax.Node{}, nil
}

// refine takes a variable, or a property of one, to be of a type.
func (x *extractor) refine(subject syntax.Node, typ facts.ExprID) {
	name := strings.TrimPrefix(subject.Text(), "$")
	switch {
	case typ == 0:
	case x.flow.Has(name):
		x.flow.Narrow(name, subject.Start(), x.Of(facts.OpNarrow, x.flow.Use(name, subject.Start(), 0), typ))
	case subject.Kind() == "variable_name", isProperty(subject):
		x.flow.Narrow(name, subject.Start(), x.Of(facts.OpCast, typ))
	}
}

// isProperty reports whether an expression has the form $a->b.
func isProperty(n syntax.Node) bool {
	return n.Kind() == "member_access_expression" && n.Field("object").Kind() == "variable_name"
}

// asserted narrows by a statement that goes on only if a value is of a class.
func (x *extractor) asserted(call syntax.Node) {
	first := call.Field("arguments").First()
	switch _, name := split(call.Field("function").Or(call.Field("name")).Text()); name {
	case "assert":
		x.narrow(first.Last(), true, 0)
	case "assertInstanceOf":
		if class := first.Last(); class.Kind() == "class_constant_access_expression" {
			x.refine(first.Next().Last(), x.typeNamed(class.First().Text(), class.First().End(), 0))
		}
	}
}

func (x *extractor) foreach(n syntax.Node) {
	doc, target := x.doc, n.First().Next()
	item := x.item(x.expr(n.First()))
	x.flow.Maybe(func() {
		if target.Kind() == "pair" {
			x.assign(target.First(), 0)
			x.assign(target.Last(), item)
		} else {
			x.assign(target, item)
		}
		x.documentedVariables(doc)
		x.statement(target.Next())
	})
}

func (x *extractor) try(n syntax.Node) {
	x.flow.Maybe(func() { x.statement(n.Field("body")) })
	for clause := range n.Children() {
		if clause.Kind() == "catch_clause" {
			x.flow.Maybe(func() {
				x.assign(clause.Field("name"), x.Of(facts.OpCast, x.typ(clause.Field("type"))))
				x.statement(clause.Field("body"))
			})
		}
	}
	x.statement(n.Child("finally_clause"))
}

// assign gives a value to a variable, a property, an item or a list of them.
func (x *extractor) assign(target syntax.Node, value facts.ExprID) {
	switch target.Kind() {
	case "variable_name":
		x.flow.Set(target.First().Text(), target.First().Start(), value)
	case "by_ref", "array_element_initializer":
		x.assign(target.Last(), value)
	case "list_literal", "array_creation_expression":
		x.destructure(target, value)
	case "subscript_expression":
		x.expr(target.First().Next())
		if holder := target.First(); value != 0 && (holder.Kind() == "variable_name" || isProperty(holder)) {
			x.store(holder, value)
		} else {
			x.expr(holder)
		}
	case "member_access_expression", "scoped_property_access_expression":
		x.remember(target, x.As(facts.Write, x.property(target)), value)
		if name := strings.TrimPrefix(target.Text(), "$"); isProperty(target) && x.flow.Has(name) {
			x.flow.Narrow(name, target.Start(), value)
		}
	default:
		x.expr(target)
	}
}

// store records that an array gains an item.
func (x *extractor) store(holder syntax.Node, item facts.ExprID) {
	if isProperty(holder) {
		x.remember(holder, x.property(holder), x.Builtin(arrayType, item))
		return
	}
	x.assign(holder, x.Word(facts.OpSpecial, storeOp, x.expr(holder), item))
}

// remember notes a value that a class gives to a property of its own.
func (x *extractor) remember(target syntax.Node, property, value facts.ExprID) {
	own := target.Field("object").Text() == "$this" || target.Field("scope").Kind() == "relative_scope"
	if name := x.At(property).Name; own && x.class != nil {
		x.class.assigned[name] = append(x.class.assigned[name], value)
	}
}

func (x *extractor) destructure(list syntax.Node, value facts.ExprID) {
	index, key := 0, facts.ExprID(0)
	for n := range list.Tokens() {
		switch {
		case n.Kind() == ",":
			index, key = index+1, 0
		case n.Kind() == "string":
			key = x.expr(n)
		case n.Named() && key != 0:
			x.assign(n, x.Word(facts.OpSpecial, indexOp, value, key))
		case n.Named():
			x.assign(n, x.Item(value, index, itemMember))
		}
	}
}
