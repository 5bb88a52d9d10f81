package java

import (
	"slices"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

type extractor struct {
	*lower.Builder
	usesLombok bool
}

func (x *extractor) file(root syntax.Node) {
	for n := range root.Children() {
		switch n.Kind() {
		case "package_declaration":
			x.Header().Package = x.Str(dotted(n.Last()))
		case "import_declaration":
			x.importDeclaration(n)
		case "module_declaration":
		case "ERROR":
			x.file(n)
		default:
			x.statement(n)
		}
	}
}

func dotted(n syntax.Node) string { return strings.Join(strings.Fields(n.Text()), "") }

func (x *extractor) importDeclaration(n syntax.Node) {
	name := n.First()
	if n.Has("asterisk") {
		d := x.Define(facts.Alias, syntax.Node{}, n)
		d.Name, d.Value = x.Str("*"), x.Word(facts.OpModule, dotted(name), 0)
		return
	}
	if dotted(name.Field("scope")) == "java.lang" { // it is there without
		return
	}
	d := x.Declare(facts.Alias, name.Field("name"), n)
	if !n.Has("static") {
		d.Space = facts.Types
	}
	d.Value = x.Member(x.Word(facts.OpModule, dotted(name.Field("scope")), 0), name.Field("name"), facts.Import, d.Space)
}

// modifiers sets what the keywords and the annotations before a declaration say. It must be the one being built.
func (x *extractor) modifiers(d *lower.Decl, n syntax.Node) {
	inInterface := x.Decl(d.Parent).Is(facts.Interface)
	list := n.Child("modifiers")
	d.Mark(facts.Private, list.Has("private"))
	d.Mark(facts.Protected, list.Has("protected"))
	d.Mark(facts.Exported, list.Has("public") || list.Has("protected") || inInterface && !list.Has("private"))
	d.Mark(facts.Static, list.Has("static") || inInterface && d.Kind != facts.Function)
	d.Mark(facts.Abstract, list.Has("abstract") || inInterface && d.Kind == facts.Function && !n.Field("body").Ok() && !n.Has("default"))
	d.Decorated = x.annotations(list)
	leading := true
	for token := range list.Tokens() {
		if leading = leading && (token.Named() || token.IsComment()); leading {
			d.Head = token.End()
		}
		switch name := token.Field("name"); name.Field("name").Or(name).Text() {
		case "Override":
			d.Flags |= facts.Override
		case "Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory":
			d.Mark(facts.TestCase, d.Kind == facts.Function)
		}
	}
}

func (x *extractor) annotations(modifiers syntax.Node) []facts.ExprID {
	return lower.Map(modifiers, x.annotation)
}

// annotation lowers an annotation as a call that refers to its type, but runs nothing.
func (x *extractor) annotation(n syntax.Node) facts.ExprID {
	name := x.typ(n.Field("name"))
	if !n.Field("arguments").Ok() {
		return name
	}
	return x.Of(facts.OpCall, name, lower.Map(n.Field("arguments"), func(argument syntax.Node) facts.ExprID {
		if key := argument.Field("key"); key.Ok() {
			x.Member(name, key, facts.Write, facts.Methods)
			return x.Word(facts.OpNamed, key.Text(), x.expr(argument.Field("value"), nil))
		}
		return x.expr(argument, nil)
	})...)
}

func (x *extractor) typeDeclaration(n syntax.Node) {
	d := x.Define(facts.Type, n.Field("name"), n)
	if d.Space = facts.Types; x.In().Kind != facts.Type {
		x.Bind(d, x.Scope())
	}
	d.Mark(facts.Interface, n.Kind() == "interface_declaration" || n.Kind() == "annotation_type_declaration")
	d.Mark(facts.Static, n.Kind() != "class_declaration")
	x.Inside(d, func() {
		x.modifiers(d, n)
		x.typeParams(n.Field("type_parameters"))
		if n.Kind() == "enum_declaration" {
			x.enum(d, n)
		}
		for _, clause := range []syntax.Node{n.Field("superclass"), n.Field("interfaces").First(), n.Child("extends_interfaces").First()} {
			for super := range clause.Children() {
				d.Extends = append(d.Extends, x.As(facts.Inherit, x.typ(super)))
			}
		}
		d.Mark(facts.OnlyImplements, n.Field("interfaces").Ok() && !n.Field("superclass").Ok())
		lower.Map(n.Field("permits").First(), x.typ)
		if n.Kind() == "record_declaration" {
			x.record(n)
		}
		x.members(n.Field("body"))
		if x.usesLombok {
			x.generate(d, n, x.Children(d))
		}
	})
}

func (x *extractor) typeParams(list syntax.Node) {
	for n := range list.Children() {
		d := x.Declare(facts.TypeParam, n.Child("type_identifier"), n)
		d.Space = facts.Types
		if bounds := lower.Map(n.Child("type_bound"), x.typ); len(bounds) > 0 {
			d.Type = x.Group(facts.OpBoth, bounds...)
		}
	}
}

// implied adds a method that the compiler writes, at the place of a name.
func (x *extractor) implied(name string, at syntax.Node, flags facts.Flags) *lower.Decl {
	d := x.Define(facts.Function, at, at)
	d.Name, d.Space, d.Flags = x.Str(name), facts.Methods, flags|facts.Exported
	return d
}

func (x *extractor) enum(d *lower.Decl, n syntax.Node) {
	d.Extends = append(d.Extends, x.Builtin("Enum", x.Ref(d)))
	x.implied("values", n.Field("name"), facts.Static|facts.Implicit).Type = x.Builtin(arrayType, x.Ref(d))
	valueOf := x.implied("valueOf", n.Field("name"), facts.Static|facts.Implicit)
	x.For(valueOf, func() { x.Define(facts.Param, syntax.Node{}, n.Field("name")).Type = x.Builtin("String") })
	valueOf.Type = x.Ref(d)
}

// record declares a record's fields, and the accessors and the constructor that it does not write itself.
func (x *extractor) record(n syntax.Node) {
	components := n.Field("parameters")
	written := map[string]bool{}
	for member := range n.Field("body").Children() {
		count := member.Field("parameters").Count()
		if member.Kind() == "method_declaration" && count == 0 || member.Kind() == "compact_constructor_declaration" ||
			member.Kind() == "constructor_declaration" && count == components.Count() {
			written[member.Field("name").Text()] = true
		}
	}
	for component := range components.Children() {
		name, typ := x.parameterParts(component)
		if component.Kind() == "spread_parameter" {
			typ = x.Builtin(arrayType, typ)
		}
		field := x.Define(facts.Field, name, component)
		field.Space, field.Flags, field.Type = facts.Values, facts.Private|facts.Implicit, typ
		if !written[name.Text()] {
			accessor := x.implied(name.Text(), name, 0)
			accessor.Start, accessor.Type = component.Start(), typ
		}
	}
	if name := n.Field("name"); !written[name.Text()] {
		x.Inside(x.implied(name.Text(), name, facts.Constructor|facts.Implicit), func() { x.params(components) })
	}
}

func (x *extractor) members(body syntax.Node) {
	for n := range body.Children() {
		switch n.Kind() {
		case "field_declaration", "constant_declaration":
			x.fields(n)
		case "enum_constant":
			x.enumConstant(n)
		case "enum_body_declarations", "ERROR":
			x.members(n)
		default:
			x.statement(n)
		}
	}
}

func (x *extractor) fields(n syntax.Node) {
	var typ facts.ExprID
	for declarator := range n.Fields("declarator") {
		kind := facts.Field
		if list := n.Child("modifiers"); list.Has("static") && list.Has("final") || n.Kind() == "constant_declaration" {
			kind = facts.Constant
		}
		d := x.Define(kind, declarator.Field("name"), n)
		d.Space = facts.Values
		d.SetBody(declarator.Child("="))
		x.Inside(d, func() {
			if x.modifiers(d, n); typ == 0 {
				typ = x.typ(n.Field("type"))
			}
			d.Type = x.dimensions(typ, declarator.Field("dimensions"))
			x.Initialise(d, x.expr(declarator.Field("value"), x.Expect(d.Type)))
		})
	}
}

func (x *extractor) enumConstant(n syntax.Node) {
	enum := x.In()
	d := x.Define(facts.Constant, n.Field("name"), n)
	d.Space, d.Flags, d.Type, d.Body = facts.Values, facts.Static|facts.Exported, x.Ref(enum), n.Field("name").End()
	x.Inside(d, func() {
		d.Decorated = x.annotations(n.Child("modifiers"))
		x.chain(facts.OpSelf, facts.Construct, n.Field("name"), n.Field("arguments"))
		if body := n.Field("body"); body.Ok() {
			enum.Flags |= facts.Abstract // its constants may supply its methods
			x.anonymous(body, func() facts.ExprID { return x.Ref(enum) })
		}
	})
}

// anonymous lowers the body of an anonymous class.
func (x *extractor) anonymous(body syntax.Node, super func() facts.ExprID) facts.ExprID {
	d := x.Define(facts.Type, syntax.Node{}, body)
	d.Body = body.Start()
	x.Inside(d, func() {
		d.Extends = []facts.ExprID{super()}
		x.members(body)
	})
	return x.Ref(d)
}

func (x *extractor) method(n syntax.Node) {
	name := n.Field("name")
	d := x.Define(facts.Function, name, n)
	d.Space = facts.Methods
	d.Mark(facts.Constructor, strings.HasSuffix(n.Kind(), "constructor_declaration"))
	if d.Parent == 0 { // a compact source file has methods outside any class
		x.Bind(d, 0)
	}
	x.Inside(d, func() {
		x.modifiers(d, n)
		x.typeParams(n.Field("type_parameters"))
		if n.Kind() == "compact_constructor_declaration" {
			x.params(n.Parent().Parent().Field("parameters"))
		}
		x.params(n.Field("parameters"))
		d.Type = x.dimensions(x.typ(n.Field("type")), n.Field("dimensions"))
		lower.Map(n.Child("throws"), x.typ)
		x.expr(n.Field("value"), nil)
		x.statements(n.Field("body"))
	})
	d.Mark(facts.TestCase, strings.HasPrefix(name.Text(), "test") && d.Is(facts.Exported) && len(d.Params()) == 0)
	if slices.Contains([]string{"equals", "hashCode", "toString"}, name.Text()) && x.In().Is(facts.Interface) {
		d.Flags &^= facts.Abstract // every class has these
	}
}

func (x *extractor) parameterParts(n syntax.Node) (name syntax.Node, typ facts.ExprID) {
	if n.Kind() != "spread_parameter" {
		return n.Field("name"), x.dimensions(x.typ(n.Field("type")), n.Field("dimensions"))
	}
	typeNode := n.First()
	if typeNode.Kind() == "modifiers" {
		typeNode = typeNode.Next()
	}
	return n.Last().Field("name"), x.typ(typeNode)
}

func (x *extractor) params(list syntax.Node) {
	for n := range list.Children() {
		if n.Kind() == "receiver_parameter" {
			continue
		}
		name, typ := x.parameterParts(n)
		d := x.Declare(facts.Param, name.Or(n), n)
		d.Space, d.Type, d.Decorated = facts.Values, typ, x.annotations(n.Child("modifiers"))
		d.Mark(facts.Variadic, n.Kind() == "spread_parameter")
	}
}
