package kotlin

import (
	"slices"
	"strconv"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

type extractor struct {
	*lower.Builder
	excerpts *syntax.Excerpts
	// chain holds the receivers around the code being lowered, and labels the names that this@ knows them by.
	chain  facts.ExprID
	labels []label
	// it is the implicit parameter of the innermost lambda that has one.
	it facts.ExprID
}

type label struct {
	name     string
	receiver facts.ExprID
}

// with lowers code that has one more receiver.
func (x *extractor) with(name string, receiver facts.ExprID, lower func()) {
	chain, labels := x.chain, x.labels
	if receiver != 0 {
		x.chain, x.labels = x.Word(facts.OpSpecial, scopeOp, chain, receiver), append(x.labels, label{name, receiver})
	}
	lower()
	x.chain, x.labels = chain, labels
}

func (x *extractor) define(kind facts.Kind, name, whole syntax.Node) *lower.Decl {
	d := x.Define(kind, name, whole)
	d.Name = x.Str(plain(name.Text()))
	return d
}

func (x *extractor) members(body syntax.Node) {
	for n := range body.Children() {
		switch n.Kind() {
		case "package_header":
			x.Header().Package = x.Str(dotted(n.First()))
		case "import_header":
			x.importHeader(n)
		case "import_list", "ERROR":
			x.members(n)
		case "property_declaration":
			x.property(n)
		case "secondary_constructor":
			x.secondaryConstructor(n)
		case "enum_entry":
			x.enumEntry(n)
		case "anonymous_initializer":
			x.block(n, nil)
		case "getter", "setter", "file_annotation":
		default:
			x.expr(n, nil)
		}
	}
}

func dotted(n syntax.Node) string {
	var parts []string
	for part := range n.Children() {
		parts = append(parts, plain(part.Text()))
	}
	return strings.Join(parts, ".")
}

// What needs no import: these packages, and these types of java.util.
const (
	defaultImports = " java.lang kotlin kotlin.annotation kotlin.collections kotlin.comparisons kotlin.io kotlin.jvm kotlin.ranges kotlin.sequences kotlin.text "
	adopted        = " ArrayList HashMap HashSet LinkedHashMap LinkedHashSet Comparator RandomAccess NoSuchElementException ConcurrentModificationException "
)

func (x *extractor) importHeader(n syntax.Node) {
	path, name := dotted(n.First()), n.First().Last()
	pkg := path[:max(strings.LastIndexByte(path, '.'), 0)]
	isPlainImport := !n.Has("import_alias") && !n.Has("wildcard_import")
	isAdopted := pkg == "java.util" && lower.OneOf(name.Text(), adopted)
	if isPlainImport && (lower.OneOf(pkg, defaultImports) || isAdopted) { // import java.util.ArrayList changes nothing
		return
	}
	d := x.define(facts.Alias, n.Child("import_alias").First().Or(name), n)
	if n.Has("wildcard_import") {
		d.Name, d.Value = x.Str("*"), x.Word(facts.OpModule, path, 0)
		return
	}
	d.Value = x.MemberAt(x.Word(facts.OpModule, pkg, 0), plain(name.Text()), name.Start(), facts.Import, 0)
}

func has(n syntax.Node, modifier string) bool {
	for child := range n.Child("modifiers").Children() {
		if child.Text() == modifier {
			return true
		}
	}
	return false
}

// modifiers sets what the keywords and the annotations before a declaration say. It must be the one being built.
func (x *extractor) modifiers(d *lower.Decl, n syntax.Node) {
	d.Mark(facts.Private, has(n, "private"))
	d.Mark(facts.Protected, has(n, "protected"))
	d.Mark(facts.Exported, !has(n, "private") && !has(n, "internal"))
	d.Mark(facts.Override, has(n, "override"))
	d.Mark(facts.Optional, has(n, "expect"))
	d.Mark(facts.Abstract, d.Kind != facts.Field && (has(n, "abstract") || has(n, "sealed")))
	for annotation := range n.Child("modifiers").Children() {
		if annotation.Kind() == "annotation" {
			d.Head, d.Decorated = annotation.End(), append(d.Decorated, x.annotation(annotation))
			if annotationName(annotation) == "Deprecated" && strings.Contains(annotation.Text(), "HIDDEN") { // only old binaries can use it
				d.Space, d.Flags = unnamed, d.Flags&^facts.Constructor
			}
			d.Mark(facts.TestCase, d.Kind == facts.Function && lower.OneOf(annotationName(annotation), " Test ParameterizedTest RepeatedTest TestFactory "))
		}
	}
}

func annotationName(n syntax.Node) string {
	return n.Last().Child("user_type").Or(n.Last()).Last().Text()
}

// annotation lowers an annotation as a call that refers to its type, but runs nothing.
func (x *extractor) annotation(n syntax.Node) facts.ExprID {
	call := n.Child("constructor_invocation")
	if !call.Ok() {
		return x.typ(n.Last())
	}
	return x.Of(facts.OpCall, x.typ(call.First()), lower.Map(call.Last(), func(arg syntax.Node) facts.ExprID { return x.argument(arg, nil) })...)
}

// jvmName returns the name that an annotation gives to a function or an accessor, or else its usual one.
func jvmName(n syntax.Node, target, usual string) string {
	for annotation := range n.Child("modifiers").Children() {
		if annotationName(annotation) == "JvmName" && strings.TrimSuffix(annotation.Child("use_site_target").Text(), ":") == target {
			return annotation.Last().Last().First().Last().First().Text()
		}
	}
	return usual
}

func (x *extractor) class(n syntax.Node) *lower.Decl {
	name, owner := n.Child("type_identifier"), x.In()
	d := x.define(facts.Type, name, n)
	body := n.Child("class_body").Or(n.Child("enum_class_body"))
	d.SetBody(body)
	d.Space = facts.Types
	d.Mark(facts.Interface, n.Has("interface"))
	d.Mark(facts.Singleton, n.Has("object"))
	d.Mark(facts.Static, name.Ok() && !has(n, "inner") && owner.Kind != facts.Function)
	if n.Kind() == "companion_object" {
		if owner.Kind == facts.Type {
			owner.Value = x.Ref(d)
		}
		if d.Flags |= facts.Static; !name.Ok() {
			d.Name, d.Pos = x.Str("Companion"), n.Child("companion").Start()
		}
	} else if owner.ID != 0 && owner.Kind != facts.Type {
		x.Bind(d, x.Scope())
	}
	x.Inside(d, func() {
		x.modifiers(d, n)
		x.typeParams(n)
		if n.Kind() == "type_alias" {
			d.Flags, d.Type = d.Flags|facts.Synonym, x.typ(n.Last())
			return
		}
		x.with(name.Text(), x.Group(facts.OpSelf), func() {
			x.implied(d, n)
			x.primaryConstructor(n)
		})
		x.supertypes(d, n)
		x.with(name.Text(), x.Group(facts.OpSelf), func() { x.members(body) })
	})
	return d
}

// supertypes lowers a class's supertypes, its superclass first.
func (x *extractor) supertypes(d *lower.Decl, n syntax.Node) {
	delegate := false
	for specifier := range n.Tokens() {
		if specifier.Kind() == delegates {
			delegate = specifier.Text() != delegates
		}
		if d.Mark(facts.Open, delegate); specifier.Kind() != "delegation_specifier" || delegate {
			continue
		}
		super := specifier.First()
		switch super.Kind() {
		case "constructor_invocation":
			d.Extends = slices.Insert(d.Extends, 0, x.As(facts.Inherit, x.typ(super.First())))
			x.Arguments(x.Call(facts.OpNew, x.typ(super.First())), super.Last(), x.argument)
		case "explicit_delegation":
			d.Flags |= facts.Open // it has the interface's methods without declaring them
			d.Extends = append(d.Extends, x.As(facts.Inherit, x.typ(super.First())))
			x.expr(super.Last(), nil)
		default:
			d.Extends = append(d.Extends, x.As(facts.Inherit, x.typ(super)))
		}
	}
}

// unwritten adds a member that the compiler writes, at the place of another declaration.
func (x *extractor) unwritten(kind facts.Kind, name string, at *lower.Decl, flags facts.Flags) *lower.Decl {
	d := x.Anonymous(kind, x.In())
	d.Name, d.Space, d.Flags = x.Str(name), facts.Values, flags|facts.Implicit|facts.Exported
	d.Pos, d.Start, d.Body, d.End = at.Pos, at.Pos, at.Pos, at.Pos+1
	if kind == facts.Function {
		d.Space = facts.Methods
	}
	return d
}

// implied adds the members of an enum, and the field through which Java sees an object.
func (x *extractor) implied(d *lower.Decl, n syntax.Node) {
	if n.Kind() == "object_declaration" {
		x.unwritten(facts.Field, "INSTANCE", d, facts.Static).Type = x.Ref(d)
	}
	if n.Has("enum") {
		d.Extends = append(d.Extends, x.Builtin("Enum", x.Ref(d)))
		all := x.Builtin(arrayType, x.Ref(d))
		x.unwritten(facts.Field, "entries", d, facts.Static).Type = all
		x.unwritten(facts.Function, "values", d, facts.Static).Type = all
		valueOf := x.unwritten(facts.Function, "valueOf", d, facts.Static)
		x.For(valueOf, func() { x.Define(facts.Param, syntax.Node{}, n) })
		valueOf.Type = x.Ref(d)
	}
}

// primaryConstructor lowers the parameters in a class's header. Those that are no properties stay in scope, for initialisers.
func (x *extractor) primaryConstructor(n syntax.Node) {
	class, list := x.In(), n.Child("primary_constructor")
	if !list.Ok() {
		return
	}
	d := x.define(facts.Function, n.Child("type_identifier"), list)
	d.Space, d.Flags, d.Start = unnamed, facts.Constructor|facts.Implicit, d.Pos
	var nodes []syntax.Node
	x.For(d, func() {
		x.modifiers(d, list)
		for p := range list.Children() {
			if p.Kind() == "class_parameter" {
				nodes = append(nodes, p)
				param := x.param(p, p.Child("=").Ok(), has(p, "vararg"))
				x.initializer(p, x.Expect(param.Type))
				if !p.Has("binding_pattern_kind") {
					x.Bind(param, x.Scope())
				}
			}
		}
	})
	for i, p := range nodes {
		if param := x.Decl(d.Params()[i]); p.Has("binding_pattern_kind") {
			field := x.define(facts.Field, p.Child("simple_identifier"), p)
			if field.Space, field.Type = param.Space, param.Type; param.Is(facts.Variadic) {
				field.Type = x.Builtin(arrayType, param.Type)
			}
			x.For(field, func() { x.modifiers(field, p) })
			x.accessors(field, p)
			if has(n, "data") {
				x.unwritten(facts.Function, "component"+strconv.Itoa(i+1), field, 0).Type = field.Type
			}
		}
	}
	if has(n, "data") {
		duplicate := x.unwritten(facts.Function, "copy", class, 0)
		x.For(duplicate, func() {
			duplicate.Type = x.Group(facts.OpSelf)
			for i, p := range nodes {
				param := x.define(facts.Param, p.Child("simple_identifier"), p)
				param.Flags, param.Type = facts.Optional, x.Decl(d.Params()[i]).Type
			}
		})
	}
}

func (x *extractor) secondaryConstructor(n syntax.Node) {
	d := x.Define(facts.Function, n.Child("constructor"), n)
	d.Name, d.Space, d.Flags, d.Body = x.In().Name, unnamed, facts.Constructor, n.Child("function_value_parameters").End()
	x.Inside(d, func() {
		x.modifiers(d, n)
		x.params(n)
		if other := n.Child("constructor_delegation_call"); other.Ok() {
			op, keyword := facts.OpSelf, other.Child("this")
			if !keyword.Ok() {
				op, keyword = facts.OpSuper, other.Child("super")
			}
			call := x.Add(facts.Expr{Op: facts.OpNew, X: x.Group(op), Role: facts.Call, Name: x.Str(keyword.Text()), Pos: keyword.Start()})
			x.Arguments(call, other.Last(), x.argument)
		}
		x.block(n, nil)
	})
}

func (x *extractor) enumEntry(n syntax.Node) {
	name, enum := n.Child("simple_identifier"), x.In()
	d := x.define(facts.Constant, name, n)
	d.Space, d.Flags, d.Type, d.Body = facts.Values, facts.Static|facts.Exported, x.Ref(enum), name.End()
	x.Inside(d, func() {
		call := x.Add(facts.Expr{Op: facts.OpNew, X: x.Group(facts.OpSelf), Role: facts.Construct, Name: d.Name, Pos: d.Pos})
		x.Arguments(call, n.Child("value_arguments"), x.argument)
		if body := n.Child("class_body"); body.Ok() {
			enum.Flags |= facts.Abstract // its entries may supply its methods
			own := x.Define(facts.Type, syntax.Node{}, body)
			own.Body, own.Extends = body.Start(), []facts.ExprID{x.Ref(enum)}
			x.Inside(own, func() { x.with(name.Text(), x.Group(facts.OpSelf), func() { x.members(body) }) })
		}
	})
}
