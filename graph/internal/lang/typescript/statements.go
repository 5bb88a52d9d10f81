package typescript

import (
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

type extractor struct {
	*lower.Builder
	// untyped is true for JavaScript, where assignments declare members.
	untyped bool
	// hoisted is the scope that var declares in, and outermost the one whose variables are not locals.
	hoisted, outermost lower.Scope
	// this makes the expression for the keyword, or is nil where nothing is known of it.
	this lower.Expectation

	isModule bool
	// top holds the file's top-level declarations, and exported the names among them that it exports.
	top      map[string][]*lower.Decl
	exported []string
	// classes are the functions whose prototype the file uses; holders, what takes members by assignment.
	classes map[string]bool
	holders map[string]*lower.Decl
}

func (x *extractor) file(root syntax.Node) {
	if x.untyped {
		x.classes = prototypes(root)
	}
	x.statements(root)
	for _, name := range x.exported {
		for _, d := range x.top[name] {
			d.Flags |= facts.Exported
		}
	}
	if !x.isModule {
		x.Header().Package = x.Str(script)
	}
}

func (x *extractor) statements(n syntax.Node) {
	for child := range n.Children() {
		x.statement(child, child)
	}
}

// statement lowers a statement. whole is what a declaration in it spans: itself, or the export around it.
func (x *extractor) statement(n, whole syntax.Node) {
	switch n.Kind() {
	case "import_statement":
		x.importStatement(n)
	case "import_alias":
		d := x.declare(facts.Alias, n.First(), whole, 0)
		d.Value = x.As(facts.Import, x.qualified(n.Last(), 0))
	case "export_statement":
		x.exportStatement(n)
	case "function_declaration", "generator_function_declaration", "function_signature":
		x.functionDeclaration(n, whole)
	case "class_declaration", "abstract_class_declaration":
		x.class(x.declare(facts.Type, n.Field("name"), whole, facts.Values|facts.Types), n)
	case "interface_declaration", "type_alias_declaration":
		x.typeDeclaration(n, whole)
	case "enum_declaration":
		x.enum(n, whole)
	case "internal_module", "module":
		x.namespace(n.Field("name"), n.Field("body"), whole)
	case "lexical_declaration", "variable_declaration":
		for declarator := range n.Children() {
			x.variable(declarator, n, whole)
		}
	case "ambient_declaration":
		if block := n.Child("statement_block"); block.Ok() { // declare global
			x.statements(block)
		} else {
			x.statement(n.First(), whole)
		}
	default:
		x.control(n)
	}
}

func (x *extractor) control(n syntax.Node) {
	switch n.Kind() {
	case "expression_statement":
		if inner := n.First(); inner.Kind() == "internal_module" {
			x.statement(inner, n)
		} else if !x.declaringAssignment(inner, n) {
			x.expr(inner, nil)
		}
	case "return_statement":
		if n.First().Ok() {
			x.Return(x.expr(n.First(), x.ExpectResult()))
		}
	case "if_statement":
		x.ifStatement(n)
	case "for_in_statement":
		x.forIn(n)
	case "catch_clause":
		x.Open()
		x.pattern(n.Field("parameter"), 0, binder{kind: facts.Local, scope: x.Scope(), whole: n})
		x.statements(n.Field("body"))
		x.Close()
	case "statement_block", "for_statement", "switch_body":
		x.Open()
		x.statements(n)
		x.Close()
	case "ERROR", "else_clause", "try_statement", "finally_clause", "switch_statement", "switch_case", "switch_default",
		"while_statement", "do_statement", "labeled_statement", "with_statement":
		x.statements(n)
	default:
		x.expr(n, nil)
	}
}

func (x *extractor) forIn(n syntax.Node) {
	x.Open()
	defer x.Close()
	item := x.Get(x.expr(n.Field("right"), nil), itemMember)
	if n.Has("in") {
		item = x.Builtin("String")
	} else if n.Has("await") {
		item = x.await(item)
	}
	if n.Field("kind").Ok() {
		x.pattern(n.Field("left"), item, binder{kind: facts.Local, scope: x.Scope(), whole: n.Field("left")})
	} else {
		x.As(facts.Write, x.expr(n.Field("left"), nil))
	}
	x.statement(n.Field("body"), n.Field("body"))
}

// declare declares a name in the current scope.
func (x *extractor) declare(kind facts.Kind, name, whole syntax.Node, space facts.Space) *lower.Decl {
	return x.declareIn(x.Scope(), kind, name, whole, space)
}

func (x *extractor) declareIn(scope lower.Scope, kind facts.Kind, name, whole syntax.Node, space facts.Space) *lower.Decl {
	d := x.Define(kind, name, whole)
	d.Space = space
	x.Bind(d, scope)
	if scope == 0 {
		x.top[name.Text()] = append(x.top[name.Text()], d)
	}
	if whole.Kind() == "export_statement" {
		x.exportDeclared(d, name, whole)
	}
	return d
}

func (x *extractor) namespace(name, body, whole syntax.Node) {
	first := name
	for first.Kind() == "nested_identifier" || first.Kind() == "member_expression" {
		first = first.First()
	}
	var nest func(name, whole syntax.Node)
	nest = func(part, whole syntax.Node) {
		d := x.declare(facts.Namespace, part, whole, 0)
		d.SetBody(body)
		x.Inside(d, func() {
			outer := *x
			x.hoisted, x.outermost = x.Scope(), x.Scope()
			if next := part.Next().Or(part.Parent().Next()); part.End() < name.End() {
				nest(next, body.Parent())
			} else {
				x.statements(body)
			}
			x.hoisted, x.outermost = outer.hoisted, outer.outermost
		})
	}
	nest(first, whole)
}
