package php

import (
	"slices"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// implemented is added to the space of a name after implements. Such a supertype supplies no code, wherever it is declared.
const implemented facts.Space = 1 << 7

// class is a class, an interface, a trait or an enum while it is being lowered.
type class struct {
	*lower.Decl
	trait  bool
	parent facts.ExprID
	traits []facts.ExprID
	// untyped holds the properties with no type, and assigned what the methods give to each property.
	untyped  []*lower.Decl
	assigned map[facts.Str][]facts.ExprID
}

func (x *extractor) classDeclaration(n syntax.Node) *lower.Decl {
	d := x.Define(facts.Type, n.Field("name"), n)
	body := n.Field("body").Or(n.Child("declaration_list"))
	c := &class{Decl: d, trait: n.Kind() == "trait_declaration", assigned: map[facts.Str][]facts.ExprID{}}
	d.Space, d.Flags = facts.Types, facts.Exported
	d.SetBody(body)
	d.Mark(facts.Interface, n.Kind() == "interface_declaration")
	d.Mark(facts.Abstract, c.trait || n.Has("abstract_modifier"))

	outer, doc := *x, x.doc
	x.class = c
	x.Inside(d, func() {
		x.attributes(d, n)
		x.declareTemplates(doc)
		supers := x.supertypes(n.Child("base_clause"), facts.Types, doc)
		if len(supers) > 0 {
			c.parent = supers[0]
		}
		d.Mark(facts.OnlyImplements, len(supers) == 0 && n.Has("class_interface_clause"))
		supers = append(supers, x.supertypes(n.Child("class_interface_clause"), facts.Types|implemented, doc)...)
		x.documentedMembers(doc)
		x.sequence(body.Tokens(), x.member)
		d.Extends = slices.Concat(c.traits, supers)
		for _, property := range c.untyped {
			property.Value = x.Union(append(c.assigned[property.Name], property.Value)...)
		}
	})
	x.class, x.templates = outer.class, outer.templates
	return d
}

// supertypes lowers the names in a clause, with the type arguments that a doc comment gives them.
func (x *extractor) supertypes(clause syntax.Node, space facts.Space, doc docblock) (supers []facts.ExprID) {
	for n := range clause.Children() {
		if n.Kind() == "use_list" {
			continue
		}
		super := x.named(n.Text(), n.End(), facts.Inherit, space)
		_, name := split(n.Text())
		for t := range doc.tagged("extends", "implements", "use") {
			reader := x.reader(t)
			if _, documented := split(reader.word()); documented == name && reader.take("<") {
				super = x.Of(facts.OpApply, super, typeArguments(name, reader.list(">"))...)
				break
			}
		}
		supers = append(supers, super)
	}
	return supers
}

func (x *extractor) member(n syntax.Node) {
	switch n.Kind() {
	case "method_declaration":
		x.method(n)
	case "property_declaration":
		x.properties(n)
	case "const_declaration":
		x.constants(n, facts.Field)
	case "enum_case":
		d := x.Define(facts.Field, n.Field("name"), n)
		d.Space, d.Flags, d.Type = facts.Values, facts.Exported|facts.Static, x.Ref(x.class.Decl)
		x.Inside(d, func() { x.expr(n.Field("value")) })
	case "use_declaration":
		x.useTraits(n)
	case "ERROR":
		x.sequence(n.Tokens(), x.member)
	}
}

func modifiers(n syntax.Node) (flags facts.Flags) {
	switch strings.ToLower(n.Child("visibility_modifier").Text()) {
	case "private":
		flags = facts.Private
	case "protected":
		flags = facts.Protected | facts.Exported
	default:
		flags = facts.Exported
	}
	if n.Has("static_modifier") {
		flags |= facts.Static
	}
	return flags
}

func (x *extractor) method(n syntax.Node) {
	d := x.Define(facts.Function, n.Field("name"), n)
	name := n.Field("name").Text()
	d.Space, d.Flags = facts.Methods, modifiers(n)
	d.Mark(facts.Constructor, name == constructorName)
	d.Mark(facts.Abstract, !n.Field("body").Ok())
	d.Mark(facts.Override, hasAttribute(n, "Override"))
	d.Mark(facts.TestCase, !d.Is(facts.Private|facts.Protected|facts.Static) &&
		(strings.HasPrefix(name, "test") || x.doc.has("test") || hasAttribute(n, "Test")))
	x.function(d, n)
}

func (x *extractor) properties(n syntax.Node) {
	for element := range n.Children() {
		if element.Kind() != "property_element" {
			continue
		}
		d := x.Define(facts.Field, element.First().First(), n)
		initializer := element.Child("property_initializer")
		d.Space, d.Flags = facts.Values, modifiers(n)
		hooks, isHooked := x.hooksAfter(element)
		if isHooked {
			d.Body = hooks
		}
		d.SetBody(initializer)
		x.Inside(d, func() {
			x.attributes(d, n)
			d.Type = x.documented(x.typ(n.Field("type")), x.docType("var", ""))
			d.Value = x.exprOrNull(initializer.First())
			if isHooked {
				x.hooks(hooks, d.Type)
			}
		})
		if d.Type == 0 || isVague(n.Field("type")) && !x.doc.has("var") {
			d.Type = 0
			d.Flags |= facts.Inferred
			x.class.untyped = append(x.class.untyped, d)
		}
	}
}

func (x *extractor) constants(n syntax.Node, kind facts.Kind) {
	for element := range n.Children() {
		if element.Kind() == "const_element" {
			d := x.Define(kind, element.First(), n)
			d.Space, d.Flags = facts.Values, modifiers(n)|facts.Static
			d.SetBody(element.Last())
			x.Inside(d, func() { d.Value = x.expr(element.Last()) })
		}
	}
}

// useTraits lowers a use statement in a class. Choosing or renaming a method makes an alias of it.
func (x *extractor) useTraits(n syntax.Node) {
	traits := x.supertypes(n, facts.Types, x.doc)
	x.class.traits = append(x.class.traits, traits...)
	for clause := range n.Child("use_list").Children() {
		method, owner := clause.First(), x.Of(facts.OpCast, x.Union(traits...))
		if method.Kind() == "class_constant_access_expression" {
			method, owner = method.Last(), x.Of(facts.OpCast, x.typ(method.First()))
		}
		name := clause.Last()
		if clause.Kind() == "use_instead_of_clause" || name.Kind() != "name" {
			name = method
		}
		d := x.Define(facts.Alias, name, clause)
		d.Space, d.Value = facts.Methods, x.Member(owner, method, facts.Read, facts.Methods)
	}
}

// attributes lowers the attributes of a declaration, each of which constructs its class.
func (x *extractor) attributes(d *lower.Decl, n syntax.Node) {
	list := n.Child("attribute_list")
	if list.Ok() {
		d.Head = list.End()
	}
	for group := range list.Children() {
		for attribute := range group.Children() {
			call := x.Call(facts.OpNew, x.scope(attribute.First()))
			d.Decorated = append(d.Decorated, x.arguments(call, attribute.Field("parameters")))
			if _, name := split(attribute.First().Text()); name == "DataProvider" {
				x.callable(x.Group(facts.OpSelf), attribute.Field("parameters").First().First())
			}
		}
	}
}

func hasAttribute(n syntax.Node, name string) bool {
	for group := range n.Child("attribute_list").Children() {
		for attribute := range group.Children() {
			if _, last := split(attribute.First().Text()); last == name {
				return true
			}
		}
	}
	return false
}
