package csharp

import (
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

type extractor struct {
	*lower.Builder
	// part is the type that the members being lowered belong to, if that is partial.
	part facts.ExprID
	// gives is what the code being lowered should return.
	gives lower.Expectation
	// block is the extension block around the members being lowered, if any.
	block syntax.Node
}

// members lowers a declaration and all that follow it.
func (x *extractor) members(n syntax.Node) {
	for ; n.Ok(); n = n.Next() {
		switch n.Kind() {
		case "file_scoped_namespace_declaration":
			x.namespace(n, n.Next()).End = n.Parent().End()
			return
		case "namespace_declaration":
			x.namespace(n, n.Field("body").First())
		case "using_directive":
			x.using(n)
		case "preproc_if", "preproc_elif":
			x.members(n.Field("condition").Next())
		case "preproc_else", "ERROR", "declaration_list":
			x.members(n.First())
		default:
			x.member(n)
		}
	}
}

func (x *extractor) member(n syntax.Node) {
	switch n.Kind() {
	case "class_declaration", "struct_declaration", "interface_declaration", "record_declaration", "enum_declaration", "delegate_declaration":
		if isExtensionBlock(n) {
			x.extensionBlock(n)
		} else {
			x.typeDeclaration(n)
		}
	case "method_declaration", "constructor_declaration", "destructor_declaration", "operator_declaration", "conversion_operator_declaration":
		x.method(n)
	case "field_declaration", "event_field_declaration":
		x.fields(n)
	case "property_declaration", "indexer_declaration", "event_declaration":
		x.property(n)
	case "enum_member_declaration":
		enum := x.Ref(x.In())
		d := x.Define(facts.Constant, n.Field("name"), n)
		d.Space, d.Flags, d.Type, d.Body = facts.Values, facts.Static|facts.Exported, enum, n.Field("name").End()
		x.Inside(d, func() { x.expr(n.Field("value"), nil) })
	default:
		x.statement(n)
	}
}

func dotted(n syntax.Node) string {
	return strings.TrimPrefix(strings.Join(strings.Fields(n.Text()), ""), "global::")
}

// namespace lowers a namespace, under its full name, and the declarations from first on.
func (x *extractor) namespace(n, first syntax.Node) *lower.Decl {
	d := x.Define(facts.Namespace, n.Field("name"), n)
	d.Name, d.Flags = x.Str(join(x.Text(x.In().Name), dotted(n.Field("name")))), facts.Exported
	if x.Header().Package == 0 {
		x.Header().Package = d.Name
	}
	x.Inside(d, func() { x.members(first) })
	return d
}

func (x *extractor) using(n syntax.Node) {
	d := x.Define(facts.Alias, n.Field("name"), n)
	d.Mark(facts.Exported, n.Has("global"))
	d.Mark(facts.Static, n.Has("static"))
	x.For(d, func() {
		switch {
		case d.Name != 0:
			d.Value, d.Space, d.From = x.As(facts.Import, x.named(n.Last(), facts.Import, facts.Types|facts.Values)), facts.Types, n.End()
			x.Bind(d, x.Scope())
		case n.Has("static"):
			d.Name, d.Value = x.Str("*"), x.named(n.Last(), facts.Import, facts.Types)
		default:
			d.Name, d.Value = x.Str("*"), x.Word(facts.OpModule, dotted(n.Last()), 0)
		}
	})
}

func has(n syntax.Node, modifier string) bool {
	for child := range n.Children() {
		if child.Kind() == "modifier" && child.Text() == modifier {
			return true
		}
	}
	return false
}

// modifiers sets what the keywords and the attributes before a declaration say. It must be the one being built.
func (x *extractor) modifiers(d *lower.Decl, n syntax.Node) {
	owner := x.Decl(d.Parent)
	inInterface, explicit := owner.Is(facts.Interface), n.Has("explicit_interface_specifier")
	open := has(n, "public") || has(n, "protected") || inInterface && !has(n, "private") && !has(n, "internal")
	d.Mark(facts.Exported, open)
	d.Mark(facts.Protected, has(n, "protected") && !has(n, "internal"))
	d.Mark(facts.Private, !open && !explicit && !has(n, "internal") && owner.Kind == facts.Type || has(n, "file"))
	d.Mark(facts.Static, has(n, "static") || has(n, "const"))
	d.Mark(facts.Abstract, has(n, "abstract"))
	d.Mark(facts.Override, has(n, "override") || explicit)
	if d.Kind != facts.Type && owner.Kind == facts.Type {
		d.Receiver = x.part
	}
	if explicit {
		d.Space = unnamed
		x.typ(n.Child("explicit_interface_specifier").First())
	}
	x.attributes(d, n)
}

func (x *extractor) attributes(d *lower.Decl, n syntax.Node) {
	for list := range n.Children() {
		if list.Kind() != "attribute_list" {
			continue
		}
		d.Head = list.End()
		for attribute := range list.Children() {
			if name := attribute.Field("name"); name.Ok() {
				d.Decorated = append(d.Decorated, x.attribute(attribute))
				last := name.Field("name").Or(name).Text()
				if t := x.Around(facts.Type); t != nil && mayGenerate(last) {
					t.Mark(facts.Open, t.Is(facts.Partial))
				}
				d.Mark(facts.TestCase, d.Kind == facts.Function && (strings.HasSuffix(last, "Fact") || strings.HasSuffix(last, "Theory") ||
					lower.OneOf(last, " Test TestCase TestCaseSource TestMethod DataTestMethod ")))
			}
		}
	}
}

// mayGenerate reports whether an attribute could ask a source generator for more members.
func mayGenerate(attribute string) bool {
	return !lower.OneOf(attribute, " Obsolete Serializable Fact Theory InlineData MemberData Test TestCase TestMethod TestFixture TestClass MethodImpl SuppressMessage "+
		"NotNull NotNullWhen MaybeNullWhen DebuggerDisplay DebuggerStepThrough EditorBrowsable Pure ExcludeFromCodeCoverage ")
}

// attribute lowers an attribute as a call of its constructor. Name = value sets a property, and is no argument.
func (x *extractor) attribute(n syntax.Node) facts.ExprID {
	call := x.Call(facts.OpNew, x.named(n.Field("name"), facts.Annotation, facts.Types|unnamed))
	var args []facts.ExprID
	for argument := range n.Child("attribute_argument_list").Children() {
		if value := argument.Last(); value.Kind() == "assignment_expression" || argument.Has("=") {
			x.Member(call, value.Field("left").Or(argument.First()), facts.Write, facts.Values)
			x.expr(value.Field("right").Or(value), nil)
		} else {
			args = append(args, x.argument(argument, nil))
		}
	}
	x.SetArgs(call, args)
	return x.Keep(literals, n, call)
}

func (x *extractor) typeDeclaration(n syntax.Node) {
	d := x.Define(facts.Type, n.Field("name"), n)
	d.Space = facts.Types
	d.Mark(facts.Interface, n.Kind() == "interface_declaration")
	d.Mark(facts.Partial, has(n, "partial"))
	d.Mark(facts.Static, x.In().Kind != facts.Type)
	outer := x.part
	x.Inside(d, func() {
		x.modifiers(d, n)
		params := x.typeParams(n)
		if n.Kind() == "delegate_declaration" {
			fn := x.Anonymous(facts.Function, d)
			x.Inside(fn, func() {
				x.params(n.Field("parameters"))
				fn.Type = x.typ(n.Field("type"))
			})
			d.Type = x.Ref(fn)
			return
		}
		if x.part = 0; d.Is(facts.Partial) {
			x.part = x.NameAt(n.Field("name").Text(), d.Pos, 0, facts.Types)
			if x.At(x.part).Takes = uint8(len(params)); len(params) > 0 {
				x.part = x.Of(facts.OpApply, x.part, params...)
			}
		}
		x.bases(d, n)
		x.members(n.Field("body").First())
	})
	x.part = outer
}

// bases lowers a type's supertypes, and its primary constructor, which may pass arguments to one.
func (x *extractor) bases(d *lower.Decl, n syntax.Node) {
	var base, arguments syntax.Node
	for item := range n.Child("base_list").Children() {
		switch {
		case item.Kind() == "argument_list":
			base, arguments = n.Child("base_list").First(), item
		case item.Kind() == "primary_constructor_base_type":
			base, arguments, item = item.Field("type"), item.Last(), item.Field("type")
			fallthrough
		case n.Kind() != "enum_declaration":
			d.Extends = append(d.Extends, x.As(facts.Inherit, x.typ(item)))
		}
	}
	if n.Kind() == "enum_declaration" {
		d.Extends = []facts.ExprID{x.Builtin("Enum")}
	}
	if n.Has("struct") { // one with no arguments is always there
		blank := x.Anonymous(facts.Function, d)
		blank.Name, blank.Space, blank.Flags = d.Name, unnamed, facts.Constructor|facts.Implicit|facts.Exported
		blank.Pos = n.Child("struct").Start()
	}
	list := n.Child("parameter_list")
	if !list.Ok() {
		return
	}
	constructor := x.Define(facts.Function, n.Field("name"), list)
	constructor.Space, constructor.Flags, constructor.Start = unnamed, facts.Constructor|facts.Implicit|facts.Exported, d.Pos
	x.Inside(constructor, func() {
		x.params(list)
		if base.Ok() {
			x.Arguments(x.Call(facts.OpNew, x.typ(base)), arguments, x.argument)
		}
	})
	for _, id := range constructor.Params() {
		p := x.Decl(id)
		field := x.Anonymous(facts.Field, d)
		field.Name, field.Space, field.Type, field.Flags = p.Name, facts.Values, p.Type, facts.Private|facts.Implicit
		field.Pos, field.Start, field.Body, field.End = p.Pos, p.Start, p.End, p.End
		if n.Kind() == "record_declaration" {
			field.Flags = facts.Exported
		}
	}
}

// typeParams declares a declaration's type parameters with their constraints, and returns an expression for each.
func (x *extractor) typeParams(n syntax.Node) (params []facts.ExprID) {
	declared := map[string]*lower.Decl{}
	for p := range n.Child("type_parameter_list").Children() {
		d := x.Declare(facts.TypeParam, p.Field("name"), p)
		d.Space, declared[p.Field("name").Text()] = facts.Types, d
		params = append(params, x.Name(p.Field("name"), 0, facts.Types))
	}
	for clause := range n.Children() {
		if d := declared[clause.First().Text()]; d != nil && clause.Kind() == "type_parameter_constraints_clause" {
			var bounds []facts.ExprID
			for constraint := range clause.Children() {
				if bound := x.typ(constraint.Field("type")); bound != 0 {
					bounds = append(bounds, bound)
				}
			}
			if len(bounds) > 0 {
				d.Type = x.Group(facts.OpBoth, bounds...)
			}
		}
	}
	return params
}

func (x *extractor) method(n syntax.Node) {
	d := x.Define(facts.Function, n.Field("name").Or(n.Child("operator")), n)
	d.Space = facts.Methods
	switch n.Kind() {
	case "local_function_statement":
		d.Space |= facts.Values
		x.Bind(d, x.Scope())
	case "constructor_declaration":
		d.Space = unnamed
		d.Mark(facts.Constructor, !has(n, "static"))
	case "destructor_declaration":
		d.Name = x.Str("~" + n.Field("name").Text())
	case "operator_declaration", "conversion_operator_declaration":
		d.Name = x.Str("operator " + n.Field("operator").Or(n.Child("implicit")).Or(n.Child("explicit")).Text())
	}
	initializer, body := n.Child("constructor_initializer"), n.Field("body")
	d.SetBody(initializer)
	d.Mark(facts.Abstract, x.In().Is(facts.Interface) && !body.Ok())
	x.Inside(d, func() {
		x.modifiers(d, n)
		x.extend(d)
		x.typeParams(n)
		x.params(n.Field("parameters"))
		d.Type = x.typ(n.Field("returns").Or(n.Field("type")))
		if keyword := initializer.Child("base").Or(initializer.Child("this")); keyword.Ok() {
			call := x.Add(facts.Expr{Op: facts.OpNew, X: x.expr(keyword, nil), Role: facts.Call, Name: x.Str(keyword.Text()), Pos: keyword.Start()})
			x.Arguments(call, initializer.Last(), x.argument)
		}
		x.body(body, x.awaited(x.Expect(d.Type)))
	})
}

// awaited returns what an async function that gives a task should return.
func (x *extractor) awaited(task lower.Expectation) lower.Expectation {
	return func() facts.ExprID { return x.Word(facts.OpUnwrap, "_awaited", task.Make()) }
}

// body lowers a block or an arrow's expression, and returns the value of the latter.
func (x *extractor) body(n syntax.Node, gives lower.Expectation) facts.ExprID {
	outer := x.gives
	x.gives = gives
	defer func() { x.gives = outer }()
	switch n.Kind() {
	case "block":
		x.statements(n)
		return 0
	case "arrow_expression_clause":
		n = n.First()
	}
	return x.expr(n, gives)
}

func (x *extractor) params(list syntax.Node) {
	for n := range list.Children() {
		typ := n.Field("type")
		if n.FieldName() == "name" { // the grammar gives a params array no node of its own
			d := x.Declare(facts.Param, n, n)
			typ = list.Field("type")
			if typ.Kind() == "nullable_type" {
				typ = typ.First()
			}
			d.Space, d.Flags, d.Type = facts.Values, facts.Variadic, x.typ(typ.Field("type").Or(typ.Last().First()))
		}
		if n.Kind() != "parameter" {
			continue
		}
		d := x.Declare(facts.Param, n.Field("name"), n)
		d.Space, d.Type = facts.Values, x.typ(typ)
		d.Mark(facts.SelfParam, has(n, "this"))
		if before := list.Text()[:typ.Or(n).Start()-list.Start()]; strings.HasSuffix(before, "params ") { // params List<int> items
			d.Flags, d.Type = facts.Variadic, x.Of(facts.OpTypeOf, x.Get(x.Of(facts.OpCast, d.Type), itemMember))
		}
		if x.attributes(d, n); n.Has("=") {
			d.Flags |= facts.Optional
			x.expr(n.Last(), x.Expect(d.Type))
		}
	}
}

func (x *extractor) fields(n syntax.Node) {
	list, kind := n.Child("variable_declaration"), facts.Field
	if has(n, "const") {
		kind = facts.Constant
	}
	var typ facts.ExprID
	for declarator := range list.Children() {
		if declarator.Kind() != "variable_declarator" {
			continue
		}
		d := x.Define(kind, declarator.Field("name"), n)
		d.Space = facts.Values
		d.SetBody(declarator.Child("="))
		x.Inside(d, func() {
			if x.modifiers(d, n); typ == 0 {
				typ = x.typ(list.Field("type"))
			}
			d.Type = typ
			x.Initialise(d, x.expr(declarator.Child("=").Next(), x.Expect(typ)))
		})
	}
}

// property lowers a property, an event or an indexer, as a field that has code.
func (x *extractor) property(n syntax.Node) {
	d := x.Define(facts.Field, n.Field("name").Or(n.Child("this")), n)
	if d.Space = facts.Values; n.Kind() == "indexer_declaration" {
		d.Name = x.Str(indexer)
	}
	if x.block.Ok() { // only a function has a receiver
		d.Kind, d.Flags = facts.Function, facts.Getter
	}
	accessors, value := n.Field("accessors"), n.Field("value")
	d.SetBody(accessors.Or(value))
	d.Mark(facts.Abstract, x.In().Is(facts.Interface) && !value.Ok() && !accessors.First().Field("body").Ok())
	x.Inside(d, func() {
		x.modifiers(d, n)
		x.extend(d)
		d.Type = x.typ(n.Field("type"))
		for p := range n.Field("parameters").Children() {
			x.variable(p.Field("name"), x.typ(p.Field("type")))
		}
		for accessor := range accessors.Children() {
			if name := accessor.Field("name"); accessor.Field("body").Ok() && name.Text() != "get" {
				local := x.Define(facts.Local, name, name)
				local.Name, local.Space, local.Type, local.From = x.Str("value"), facts.Values, d.Type, name.Start()
				x.Bind(local, x.Scope())
			}
			x.body(accessor.Field("body"), x.Expect(d.Type))
		}
		x.body(value, x.Expect(d.Type))
	})
}
