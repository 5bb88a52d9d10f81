package c

import (
	"slices"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// inFunction reports whether what is declared now is local.
func (x *extractor) inFunction() bool {
	in := x.In()
	return in.ID != 0 && in.Kind != facts.Namespace && in.Kind != facts.Type
}

// add adds a declaration where the extractor stands. What an excerpt declares is no symbol.
func (x *extractor) add(kind facts.Kind, name, whole syntax.Node, space facts.Space) *lower.Decl {
	if outer := whole.Parent(); outer.Kind() == "template_declaration" {
		whole = outer
	}
	d := x.Define(kind, name, whole)
	if d.Space = space; x.inFunction() {
		x.Bind(d, x.Scope())
	} else if x.In().Kind == facts.Type {
		d.Flags |= x.access
	}
	d.Mark(facts.Implicit, x.inExcerpt)
	d.Mark(unusual, x.anyBranch(d.Pos, func(b branch) bool { return !b.usual }))
	return d
}

// scopeFlags says whether other files can use a declaration that is no member.
func (x *extractor) scopeFlags(d *lower.Decl, static bool) {
	if x.Decl(d.Parent).Kind == facts.Type {
		d.Mark(facts.Static, static)
		return
	}
	for in := x.Decl(d.Parent); in.ID != 0; in = x.Decl(in.Parent) {
		static = static || in.Is(facts.Private)
	}
	private := static && x.kind != header // each file that includes a header has its own copy
	d.Mark(facts.Private, private)
	d.Mark(facts.Exported, !private)
	d.Mark(unusual, x.anyBranch(d.Pos, func(b branch) bool { return !b.usual }))
}

func hasWord(n syntax.Node, word string) bool {
	for t := range n.Tokens() {
		if t.Text() == word && t.FieldName() == "" {
			return true
		}
	}
	return false
}

// declaration lowers variables, fields and prototypes.
func (x *extractor) declaration(n syntax.Node) {
	var base facts.ExprID
	if typ := n.Field("type"); typ.Field("body").Ok() || !n.Field("declarator").Ok() {
		base = x.tagged(typ, syntax.Node{})
	}
	for declarator := range n.Fields("declarator") {
		switch parts := split(declarator); {
		case x.inFunction():
			x.local(n, declarator, base)
		case parts.function.Ok():
			x.function(n, declarator)
		default:
			x.variable(n, declarator, base)
		}
	}
}

func (x *extractor) variable(n, declarator syntax.Node, base facts.ExprID) {
	parts := split(declarator)
	if !parts.name.Ok() {
		return
	}
	kind, value := facts.Variable, parts.value.Or(n.Field("default_value"))
	constant := hasWord(n, "constexpr") || hasWord(n, "const") && !parts.indirect
	switch {
	case x.In().Kind == facts.Type && (!constant || !hasWord(n, "static")):
		kind = facts.Field
	case constant:
		kind = facts.Constant
	}
	d := x.add(kind, parts.name, n, facts.Values)
	x.scopeFlags(d, hasWord(n, "static"))
	d.Mark(facts.Forward, !value.Ok() && (hasWord(n, "extern") || d.Is(facts.Static)))
	d.Mark(readOnly, hasWord(n, "const"))
	d.SetBody(value)
	x.Inside(d, func() {
		x.templateParameters()
		d.Receiver = x.qualifier(parts.scopes)
		x.initialise(d, n, declarator, base, value)
		x.catchUp(n.End())
	})
}

func (x *extractor) local(n, declarator syntax.Node, base facts.ExprID) {
	parts := split(declarator)
	if parts.function.Ok() && (!x.plusPlus || hasWord(n, "extern") || parts.function.Field("parameters").Count() == 0) {
		prototype := x.add(facts.Function, parts.name, n, facts.Values)
		prototype.Flags, prototype.Type = facts.Forward|facts.Implicit|facts.Open, x.derived(x.typ(n.Field("type")), declarator)
		return
	}
	d := x.Declare(facts.Local, parts.name, declarator)
	d.Space, d.From = facts.Values, d.Pos
	d.Mark(readOnly, hasWord(n, "const"))
	value := parts.value.Or(n.Field("value"))
	if list := parts.function.Field("parameters"); list.Ok() { // Type name(a, b) reads as a prototype
		root, _ := x.excerpts.Parse("f", list.Start(), list.End(), ";")
		value = root.First().First().Field("arguments")
	}
	x.initialise(d, n, declarator, base, value)
	if parts.bindings.Ok() {
		x.bindings(parts.bindings, d.Value)
	}
}

// bindings declares the names of auto [a, b].
func (x *extractor) bindings(list syntax.Node, value facts.ExprID) {
	for i, name := range slices.Collect(list.Children()) {
		d := x.Declare(facts.Local, name, name)
		if d.Space, d.From = facts.Values, d.Pos; i < 2 {
			d.Value = x.Item(value, i, [...]string{"first", "second"}[i])
		}
	}
}

// initialise gives a variable its type and its value. To declare one of a class is to construct it.
func (x *extractor) initialise(d *lower.Decl, n, declarator syntax.Node, base facts.ExprID, value syntax.Node) {
	parts, typeNode := split(declarator), n.Field("type")
	if base == 0 {
		base = x.typ(typeNode)
	}
	d.Type = x.derived(base, declarator)
	direct := value.Kind() == "argument_list" || value.Kind() == "initializer_list" && !parts.assigned && !n.Has("=")
	constructs := x.plusPlus && !parts.indirect && !parts.reference && x.Head(base).Role != 0 && !strings.HasSuffix(typeNode.Kind(), "_specifier")
	switch {
	case constructs && direct:
		x.call(facts.OpNew, base, value)
	case constructs && !value.Ok() && d.Kind != facts.Field && !d.Is(facts.Forward) && n.Kind() == "declaration":
		x.At(x.Call(facts.OpNew, base)).Role = facts.Construct
	default:
		x.Initialise(d, x.expected(value, x.Expect(d.Type)))
	}
}

// function lowers a definition or a prototype.
func (x *extractor) function(n, declarator syntax.Node) {
	parts, body := split(declarator), n.Field("body").Or(n.Child("try_statement"))
	if head := x.heads[n.Start()]; head != nil && !x.inExcerpt {
		x.macroFunction(n, head)
		return
	}
	if n.Has("pure_virtual_clause") && !parts.function.Ok() { // the grammar reads "size_t count = 0;" so
		x.variable(n, declarator, 0)
		return
	}
	if x.inFunction() || !parts.name.Ok() || !parts.function.Ok() { // it is a macro's block, or cannot be read
		x.statement(body)
		return
	}
	d := x.add(facts.Function, parts.name, n, facts.Values)
	d.Name = x.Str(nameText(parts.name))
	d.SetBody(n.Child("field_initializer_list").Or(body))
	x.scopeFlags(d, hasWord(n, "static"))
	x.functionFlags(d, n, parts)
	d.Mark(facts.Forward, !body.Ok() && !n.Has("default_method_clause") && !n.Has("delete_method_clause"))
	x.Inside(d, func() {
		x.templateParameters()
		d.Receiver = x.qualifier(parts.scopes)
		d.Type = x.derived(x.typ(n.Field("type")), declarator)
		x.parameters(parts.function.Field("parameters"))
		if trailing := parts.function.Child("trailing_return_type"); trailing.Ok() {
			d.Type = x.typ(trailing.First())
		}
		for initialiser := range n.Child("field_initializer_list").Children() {
			x.initialiser(initialiser)
		}
		x.statement(body)
		x.catchUp(n.End())
	})
}

func (x *extractor) functionFlags(d *lower.Decl, n syntax.Node, parts declaratorParts) {
	name, class := x.Text(d.Name), ""
	if len(parts.scopes) > 0 {
		class = nameText(parts.scopes[len(parts.scopes)-1])
	} else if x.In().Kind == facts.Type {
		class = x.Text(x.In().Name)
	}
	if name == class {
		d.Flags, d.Space = d.Flags|facts.Constructor, constructors
	}
	pure := n.Field("default_value").Text() == "0" || n.Has("pure_virtual_clause")
	d.Mark(facts.Abstract, pure && name[0] != '~')
	d.Mark(facts.Override, hasWord(parts.function, "override"))
	d.Mark(constMethod, hasWord(parts.function, "const"))
	d.Mark(readOnly, hasWord(n, "const"))
	if pure || hasWord(n, "virtual") || parts.function.Has("virtual_specifier") {
		d.Flags = d.Flags&^facts.Private | virtual // a private one is overridden all the same
	}
	d.Mark(facts.Lenient, !x.plusPlus && parts.function.Field("parameters").Count() == 0) // in C, () says nothing
	if !isWord(name) || parts.name.Kind() == "operator_name" || parts.name.Kind() == "operator_cast" {
		d.Decorated = append(d.Decorated, x.Add(facts.Expr{})) // it runs with no call that names it
	}
}

// initialiser lowers what a constructor gives to a field, to a base class or to another constructor.
func (x *extractor) initialiser(n syntax.Node) {
	name, arguments := n.First(), n.Last()
	if arguments.Kind() != "argument_list" && arguments.Kind() != "initializer_list" {
		return
	}
	if text := nameText(name); name.Kind() != "field_identifier" || 'A' <= text[0] && text[0] <= 'Z' && !strings.HasSuffix(text, "_") ||
		text == x.Text(x.In().Name) {
		x.call(facts.OpNew, x.path(name, facts.Annotation, facts.Types|facts.Values), arguments)
		return
	}
	x.Member(x.Group(facts.OpSelf), name, facts.Write, facts.Values|facts.Types)
	x.expr(arguments)
}

func (x *extractor) parameters(list syntax.Node) {
	for n := range list.Tokens() {
		if n.Kind() == "..." || n.Kind() == "variadic_parameter" {
			x.Define(facts.Param, syntax.Node{}, n).Flags = facts.Variadic
		}
		if n.Kind() == "identifier" { // its type is declared after the list, as before C89
			x.Declare(facts.Param, n, n).Space = facts.Values
		}
		declarator := n.Field("declarator")
		if n.Kind() == "ERROR" {
			x.In().Flags |= facts.Open
		}
		if !strings.HasSuffix(n.Kind(), "parameter_declaration") || n.Field("type").Text() == "void" && !declarator.Ok() {
			continue
		}
		parts := split(declarator)
		p := x.Declare(facts.Param, parts.name, n)
		p.Space, p.Type, p.Signature = facts.Values, x.derived(x.typ(n.Field("type")), declarator), x.Str(spelling(n))
		if parts.function.Ok() {
			p.Type = x.functionType(parts.function, p.Type)
		}
		p.Mark(readOnly, hasWord(n, "const"))
		p.Mark(facts.Optional, n.Field("default_value").Ok())
		p.Mark(facts.Variadic, n.Kind() == "variadic_parameter_declaration")
		x.expr(n.Field("default_value"))
	}
}
