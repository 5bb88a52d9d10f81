package python

import (
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

type extractor struct {
	*lower.Builder
	*frame
	// until is the end of the block being lowered, and leaves whether control never falls out of it.
	until  uint32
	leaves bool
	// comprehension is true while the variables of one are declared, which have a scope of their own.
	comprehension bool
}

// frame is a module, a class or a function: what an assignment declares a name in.
type frame struct {
	scope lower.Scope
	owner *lower.Decl // nil for the module
	// annotated holds the declared types of names, and outer the names that global and nonlocal hand on.
	annotated map[string]facts.ExprID
	outer     map[string]bool
	seen      map[string]bool
	// self is the name of a method's receiver, and class the class that it is of.
	self     string
	class    *lower.Decl
	yields   []facts.ExprID
	narrowed []narrowedPath
}

func (x *extractor) block(n syntax.Node) {
	until, leaves := x.until, x.leaves
	x.until = n.End() + 1
	x.leaves = leavesBlock(n) && n.Parent().Kind() != "function_definition" && n.Parent().Kind() != "try_statement" && n.Kind() != "module"
	if first := n.First(); first.Kind() == "expression_statement" && first.First().Kind() == "string" {
		x.Ignore(first) // a docstring
	}
	x.statements(n)
	x.until, x.leaves = until, leaves
}

func leavesBlock(block syntax.Node) bool {
	return block.Last().Kind() == "return_statement" || block.Last().Kind() == "raise_statement"
}

func (x *extractor) statements(n syntax.Node) {
	for child := range n.Children() {
		x.statement(child)
	}
}

func (x *extractor) statement(n syntax.Node) {
	switch n.Kind() {
	case "import_statement":
		x.importStatement(n)
	case "import_from_statement":
		x.importFrom(n)
	case "function_definition":
		x.function(n, n)
	case "class_definition":
		x.classDefinition(n, n)
	case "decorated_definition":
		if inner := n.Field("definition"); inner.Kind() == "class_definition" {
			x.classDefinition(inner, n)
		} else {
			x.function(inner, n)
		}
	case "type_alias_statement":
		x.typeAlias(n)
	case "global_statement", "nonlocal_statement":
		for name := range n.Children() {
			x.outer = set(x.outer, name.Text(), true)
		}
	case "return_statement":
		if n.First().Ok() {
			x.Return(x.expr(n.First(), x.ExpectResult()))
		}
	case "future_import_statement":
	default:
		x.control(n)
	}
}

func set[V any](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}

func (x *extractor) control(n syntax.Node) {
	switch n.Kind() {
	case "block":
		x.block(n)
	case "if_statement":
		x.ifStatement(n)
	case "assert_statement":
		x.statements(n)
		x.narrow(n.First(), true, n.End(), x.until, 0)
	case "for_statement":
		item := x.item(x.expr(n.Field("right"), nil))
		x.within(n.Field("body"), func() { x.target(n.Field("left"), item, n.Field("left"), n.Field("right").End()) })
		x.block(n.Field("body"))
		x.statements(n.Field("alternative"))
	case "with_statement":
		for item := range n.Child("with_clause").Children() {
			x.withItem(item.Field("value"), n.Has("async"))
		}
		x.statements(n.Field("body")) // it always runs, so what it assigns holds after it
	case "except_clause", "except_group_clause":
		x.except(n)
	case "match_statement":
		x.match(n)
	case "ERROR", "try_statement", "finally_clause", "else_clause", "while_statement":
		x.statements(n)
	default:
		x.expr(n, nil)
	}
}

// within declares names that are sure to have their values only in a block.
func (x *extractor) within(block syntax.Node, declare func()) {
	until := x.until
	x.until = block.End() + 1
	declare()
	x.until = until
}

func (x *extractor) withItem(n syntax.Node, async bool) {
	for n.Kind() == "parenthesized_expression" {
		n = n.First()
	}
	if n.Kind() != "as_pattern" {
		x.expr(n, nil)
		return
	}
	enter := "__enter__"
	if async {
		enter = "__aenter__"
	}
	x.target(n.Field("alias").First(), x.Invoke(x.expr(n.First(), nil), enter), n, n.End())
}

func (x *extractor) except(n syntax.Node) {
	for part := range n.Children() {
		if part.Kind() != "as_pattern" {
			x.statement(part)
			continue
		}
		caught := x.Of(facts.OpCast, x.alternatives(part.First(), facts.Read))
		x.within(n, func() { x.target(part.Field("alias").First(), caught, part, part.End()) })
	}
}

func (x *extractor) importStatement(n syntax.Node) {
	for name := range n.Fields("name") {
		dotted := name.Field("name").Or(name)
		module := x.Module(dotted.Text(), dotted.Start())
		if alias := name.Field("alias"); alias.Ok() {
			x.alias(alias, n, module)
		} else if dotted.Count() == 1 {
			x.alias(dotted, n, module)
		} else {
			x.alias(dotted.First(), n, x.Word(facts.OpModule, dotted.First().Text(), 0))
		}
	}
}

func (x *extractor) importFrom(n syntax.Node) {
	from := n.Field("module_name")
	module := x.Module(strings.Join(strings.Fields(from.Text()), ""), from.Start())
	if n.Has("wildcard_import") {
		d := x.Define(facts.Alias, syntax.Node{}, n)
		d.Name, d.Value = x.Str("*"), module
	}
	for name := range n.Fields("name") {
		imported := name.Field("name").Or(name)
		x.alias(name.Field("alias").Or(imported), n, x.Member(module, imported, facts.Import, 0))
	}
}

func (x *extractor) alias(name, whole syntax.Node, value facts.ExprID) {
	d := x.Define(facts.Alias, name, whole)
	d.Value = value
	x.Bind(d, x.scope)
}

func (x *extractor) typeAlias(n syntax.Node) {
	name := n.First().First()
	d := x.define(facts.Type, name.Child("identifier").Or(name), n)
	d.Flags |= facts.Synonym
	d.SetBody(n.Child("="))
	x.Inside(d, func() {
		x.typeParams(name.Child("type_parameter"))
		d.Type = x.annotation(n.Last())
	})
}

// define declares a function or a class in the current frame.
func (x *extractor) define(kind facts.Kind, name, whole syntax.Node) *lower.Decl {
	d := x.Define(kind, name, whole)
	markAccess(d, name.Text(), x.In().Kind == facts.Type)
	x.Bind(d, x.scope)
	return d
}

func markAccess(d *lower.Decl, name string, member bool) {
	special := strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
	d.Mark(facts.Exported, special || !strings.HasPrefix(name, "_"))
	d.Mark(facts.Private, member && !special && strings.HasPrefix(name, "__"))
}
