package rust

import (
	"slices"
	"strconv"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// extractor lowers one file.
type extractor struct {
	*lower.Builder
	excerpts *syntax.Excerpts
	// attributes are those before the item being read.
	attributes []syntax.Node
	// generics are the type parameters in scope, innermost last.
	generics   []*lower.Decl
	macroDepth int
}

// statements lowers the items or statements in n, and returns the value of the last.
func (x *extractor) statements(n syntax.Node) (value facts.ExprID) {
	x.attributes = nil
	for child := range n.Children() {
		if child.Kind() == "attribute_item" {
			x.attributes = append(x.attributes, child)
			continue
		}
		if value = 0; !x.item(child) {
			value = x.expr(child)
		}
		x.attributes = nil
	}
	return value
}

// item lowers n if it is an item, and reports whether it was.
func (x *extractor) item(n syntax.Node) bool {
	switch n.Kind() {
	case "function_item", "function_signature_item":
		x.function(n)
	case "struct_item", "union_item":
		x.structure(n)
	case "enum_item":
		d := x.declare(facts.Type, facts.Types, n)
		x.generic(d, n, func() { x.statements(n.Field("body")) })
	case "enum_variant":
		x.variant(n)
	case "field_declaration":
		d := x.declare(facts.Field, facts.Values, n)
		d.Type = x.typ(n.Field("type"))
	case "trait_item":
		x.trait(n)
	case "impl_item":
		x.impl(n)
	case "type_item":
		d := x.declare(facts.Type, facts.Types, n)
		d.Flags |= facts.Synonym
		x.generic(d, n, func() { d.Type = x.typ(n.Field("type")) })
	case "const_item", "static_item":
		x.constant(n)
	case "mod_item":
		x.module(n)
	case "foreign_mod_item":
		x.statements(n.Field("body"))
	case "use_declaration":
		x.use(n, n.Field("argument"), 0, syntax.Node{})
	case "extern_crate_declaration":
		x.alias(n, n.Field("alias").Or(n.Field("name")), x.Member(x.externs(), n.Field("name"), facts.Import, facts.Types))
	case "macro_definition":
		x.macroDefinition(n)
	case "associated_type", "inner_attribute_item":
	default:
		return false
	}
	return true
}

// declare adds the item n, with what its visibility and its attributes say.
func (x *extractor) declare(kind facts.Kind, space facts.Space, n syntax.Node) *lower.Decl {
	d := x.place(x.Define(kind, n.Field("name"), n), n)
	d.Space = space
	if in := x.In(); kind != facts.Field && (isImpl(&in.Decl) || in.Kind == facts.Type) {
		d.Receiver, d.Flags = in.Receiver, d.Flags|facts.Static
		if space == facts.Values {
			d.Space = facts.Methods
		}
		if in.Kind == facts.Type || len(in.Extends) > 0 { // as visible as the trait or the enum
			d.Flags = d.Flags&^facts.Private | facts.Exported
		}
	}
	x.attribute(d)
	return d
}

// place gives a declaration its visibility, and inside a function its scope, unless a cfg may give it a variant.
func (x *extractor) place(d *lower.Decl, n syntax.Node) *lower.Decl {
	visibility := n.Child("visibility_modifier")
	d.Mark(facts.Exported, visibility.Text() == "pub")
	d.Mark(facts.Private, !visibility.Ok())
	if !x.amongItems() && !slices.ContainsFunc(x.attributes, isCfg) {
		x.Bind(d, x.Scope())
	}
	return d
}

func isCfg(attribute syntax.Node) bool { return attribute.First().First().Text() == "cfg" }

func (x *extractor) amongItems() bool {
	return x.In().ID == 0 || x.In().Kind == facts.Namespace || x.In().Kind == facts.Type
}

func isImpl(d *facts.Decl) bool { return d.Kind == facts.Namespace && d.Name == 0 }

// inert lists the attributes that leave an item as it is written.
const inert = " allow cfg cfg_attr cold default deny deprecated derive doc expect forbid ignore inline macro_export macro_use" +
	" must_use non_exhaustive path repr serde should_panic skip track_caller warn async_trait instrument "

func (x *extractor) attribute(d *lower.Decl) {
	for i, item := range x.attributes {
		if i == 0 {
			d.Head, d.Start = d.Start, item.Start()
		}
		name := item.First().First()
		name = name.Field("name").Or(name)
		arguments := strings.ReplaceAll(item.First().Field("arguments").Text(), " ", "")
		switch text := name.Text(); {
		case lower.OneOf(text, " test bench rstest test_case wasm_bindgen_test quickcheck "):
			d.Flags |= facts.TestCase | facts.TestCode
		case text == "cfg":
			d.Mark(facts.TestCode, arguments == "(test)" || strings.HasPrefix(arguments, "(all(test,"))
			d.Mark(unusual, isUnusual(arguments))
		case text == "macro_export":
			d.Flags = d.Flags&^facts.Private | facts.Exported
		case text == "macro_use":
			d.Flags |= sharesMacros
		case text == "derive":
			d.Mark(facts.Open, derivesMembers(arguments))
		case !lower.OneOf(text, inert):
			decorator := x.Name(name, 0, macros)
			if args := x.attributeStrings(item.First().Field("arguments")); len(args) > 0 {
				decorator = x.Of(facts.OpCall, decorator, args...)
			}
			d.Decorated = append(d.Decorated, decorator)
		}
	}
}

// isUnusual guesses whether a condition is false in a build for Linux with the default features.
func isUnusual(condition string) bool {
	other := !strings.Contains(condition, "unix") && !strings.Contains(condition, "linux") &&
		(strings.Contains(condition, "windows") || strings.Contains(condition, "target_") && !strings.Contains(condition, `"64"`))
	return other != strings.HasPrefix(condition, "(not(")
}

// derivesMembers reports whether a list of derives holds one whose methods are not known.
func derivesMembers(list string) bool {
	for name := range strings.SplitSeq(strings.Trim(list, "(),\n\r\t"), ",") {
		name = strings.TrimSpace(name[strings.LastIndexByte(name, ':')+1:])
		if !lower.OneOf(name, " Clone Copy Debug Default Deserialize Eq Error Hash Ord PartialEq PartialOrd Serialize ") {
			return true
		}
	}
	return false
}

func (x *extractor) function(n syntax.Node) {
	d, body := x.declare(facts.Function, facts.Values, n), n.Field("body")
	d.Mark(facts.Abstract, !body.Ok() && x.In().Is(facts.Interface) && !slices.ContainsFunc(x.attributes, isCfg))
	d.Mark(facts.Override, isImpl(&x.In().Decl) && len(x.In().Extends) > 0)
	x.generic(d, n, func() {
		x.parameters(n.Field("parameters"))
		d.Type = x.typ(n.Field("return_type"))
		x.expr(body)
	})
}

func (x *extractor) parameters(list syntax.Node) {
	for n := range list.Tokens() {
		pattern := n.Field("pattern").Or(n)
		switch {
		case n.Kind() == "attribute_item": // a parameter that some builds lack
			x.In().Flags |= facts.Lenient
		case n.Kind() == "self_parameter", pattern.Kind() == "self":
			p := x.Declare(facts.Param, n.Child("self"), n)
			p.Flags, p.Space, p.Value = facts.SelfParam, facts.Values, x.selfType()
			p.Type = x.typ(n.Field("type"))
			x.In().Flags &^= facts.Static
		case pattern.Kind() == "identifier":
			p := x.Declare(facts.Param, pattern, n)
			p.Space, p.Type = facts.Values, x.parameterType(n.Field("type"))
		case n.Named(), n.Kind() == "_":
			p := x.Define(facts.Param, syntax.Node{}, n)
			p.Type = x.parameterType(n.Field("type"))
			p.Mark(facts.Variadic, n.Kind() == "variadic_parameter")
			x.pattern(pattern, x.Ref(p), 0)
		}
	}
}

func (x *extractor) structure(n syntax.Node) {
	d, body := x.declare(facts.Type, facts.Types|facts.Values, n), n.Field("body")
	x.generic(d, n, func() {
		if body.Kind() == "field_declaration_list" {
			d.Space = facts.Types
			x.statements(body)
			return
		}
		constructor := x.Anonymous(facts.Function, d)
		constructor.Name, constructor.Flags = d.Name, facts.Constructor|facts.Implicit|facts.Exported
		for typ := range body.Fields("type") {
			field := x.Define(facts.Field, syntax.Node{}, typ)
			field.Name, field.Space = x.Str(strconv.Itoa(len(constructor.Params()))), facts.Values
			field.Flags, field.Type = facts.Implicit|facts.Exported, x.typ(typ)
			x.Inside(constructor, func() { x.Define(facts.Param, syntax.Node{}, typ).Type = field.Type })
		}
	})
}

// variant lowers a variant with fields as a function that takes them, and any other as a constant.
func (x *extractor) variant(n syntax.Node) {
	enum, body := x.In(), n.Field("body")
	var arguments []facts.ExprID
	for _, p := range x.generics {
		if p.Parent == enum.ID {
			arguments = append(arguments, x.NameAt(x.Text(p.Name), n.Start(), 0, facts.Types))
		}
	}
	result := x.Of(facts.OpApply, x.Ref(enum), arguments...)
	if !body.Ok() {
		d := x.declare(facts.Field, 0, n)
		d.Type, d.Flags = x.Ref(enum), d.Flags&^facts.Private|facts.Static|facts.Exported
		x.expr(n.Field("value"))
		return
	}
	d := x.declare(facts.Function, 0, n)
	d.Type, d.Body = result, d.End
	x.Inside(d, func() {
		for field := range body.Children() {
			if field.Kind() == "field_declaration" {
				x.Define(facts.Param, field.Field("name"), field).Type = x.typ(field.Field("type"))
			} else if field.FieldName() == "type" {
				x.Define(facts.Param, syntax.Node{}, field).Type = x.typ(field)
			}
		}
	})
}

func (x *extractor) trait(n syntax.Node) {
	d := x.declare(facts.Type, facts.Types, n)
	d.Flags |= facts.Interface
	x.generic(d, n, func() {
		for _, bound := range x.bounds(n.Field("bounds")) {
			d.Extends = append(d.Extends, x.As(facts.Inherit, bound))
		}
		for member := range n.Field("body").Children() {
			if member.Kind() == "associated_type" {
				p := x.Define(facts.TypeParam, member.Field("name"), member)
				p.Type = x.allOf(x.bounds(member.Field("bounds")))
			}
		}
		x.statements(n.Field("body"))
	})
}

func (x *extractor) impl(n syntax.Node) {
	d := x.Define(facts.Namespace, syntax.Node{}, n)
	x.attribute(d)
	x.generic(d, n, func() {
		d.Receiver = x.typ(n.Field("type"))
		if d.Receiver == 0 {
			d.Receiver = x.Add(facts.Expr{}) // its functions are methods all the same
		}
		if trait := n.Field("trait"); trait.Ok() && !n.Has("!") {
			d.Extends = append(d.Extends, x.As(facts.Inherit, x.typ(trait)))
		}
		x.statements(n.Field("body"))
	})
}

func (x *extractor) constant(n syntax.Node) {
	d := x.declare(facts.Constant, facts.Values, n)
	if n.Kind() == "static_item" {
		d.Kind = facts.Variable
	}
	d.Mark(facts.Abstract, !n.Field("value").Ok() && x.In().Is(facts.Interface))
	d.SetBody(n.Field("value"))
	x.Inside(d, func() {
		d.Type = x.typ(n.Field("type"))
		x.Initialise(d, x.expr(n.Field("value")))
	})
}

func (x *extractor) module(n syntax.Node) {
	if body := n.Field("body"); body.Ok() {
		x.Inside(x.declare(facts.Namespace, facts.Types, n), func() { x.statements(body) })
		return
	}
	spec := strings.TrimPrefix(n.Field("name").Text(), "r#")
	for _, item := range x.attributes {
		if item.First().First().Text() == "path" {
			spec = strings.Trim(item.First().Field("value").Text(), `"`)
		}
	}
	d := x.declare(facts.Alias, facts.Types, n)
	d.Value = x.Module(spec, d.Pos)
}

// use lowers one tree of a use declaration. prefix is the path before it, whose last name is in last.
func (x *extractor) use(whole, n syntax.Node, prefix facts.ExprID, last syntax.Node) {
	switch n.Kind() {
	case "use_list":
		for child := range n.Children() {
			x.use(whole, child, prefix, last)
		}
	case "scoped_use_list":
		path := n.Field("path")
		x.use(whole, n.Field("list"), x.imported(path, prefix, facts.Types), path.Field("name").Or(path))
	case "use_wildcard":
		x.alias(whole, n.Child("*"), x.imported(n.First(), prefix, facts.Types))
	case "use_as_clause":
		x.alias(whole, n.Field("alias"), x.imported(n.Field("path"), prefix, 0))
	case "self":
		if last.Ok() {
			x.alias(whole, last, prefix).Space = facts.Types
		}
	default:
		x.alias(whole, n.Field("name").Or(n), x.imported(n, prefix, 0))
	}
}

func (x *extractor) imported(n syntax.Node, prefix facts.ExprID, space facts.Space) facts.ExprID {
	switch {
	case !n.Ok(), n.Kind() == "self" && prefix != 0:
		return prefix
	case n.Kind() == "scoped_identifier" && !n.Field("path").Ok():
		return x.Member(x.externs(), n.Field("name"), facts.Import, space)
	case n.Kind() == "scoped_identifier":
		return x.Member(x.imported(n.Field("path"), prefix, facts.Types), n.Field("name"), facts.Import, space)
	case prefix != 0:
		return x.Member(prefix, n, facts.Import, space)
	case n.Kind() == "identifier":
		return x.Name(n, facts.Import, space)
	}
	return x.path(n, 0, facts.Types)
}

// externs returns the module that a path starts in when it starts with "::".
func (x *extractor) externs() facts.ExprID { return x.Word(facts.OpModule, externPrelude, 0) }

func (x *extractor) alias(whole, name syntax.Node, value facts.ExprID) *lower.Decl {
	d := x.place(x.Define(facts.Alias, name, whole), whole)
	d.Value = value
	x.attribute(d)
	return d
}
