package typescript

import (
	"slices"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func (x *extractor) class(d *lower.Decl, n syntax.Node) {
	d.SetBody(n.Field("body"))
	d.Mark(facts.Abstract, n.Has("abstract"))
	x.Inside(d, func() {
		d.Decorated = x.decorators(n)
		if export := n.Parent(); export.Kind() == "export_statement" && export.Has("decorator") {
			d.Decorated, d.Head = slices.Concat(x.decorators(export), d.Decorated), export.Child("export").Start()
		} else if n.Has("decorator") {
			d.Head = n.Child("abstract").Or(n.Child("class")).Start()
		}
		x.typeParams(n.Field("type_parameters"))
		for clause := range n.Child("class_heritage").Children() {
			x.heritage(d, clause)
		}
		x.members(d, n.Field("body"))
		if len(d.Decorated) > 0 {
			x.inlineTemplate(d, n)
			if export := n.Parent(); export.Kind() == "export_statement" {
				x.inlineTemplate(d, export)
			}
		}
	})
}

func (x *extractor) heritage(d *lower.Decl, clause syntax.Node) {
	if clause.Kind() == "implements_clause" || clause.Kind() == "extends_type_clause" {
		d.Mark(facts.OnlyImplements, len(d.Extends) == 0)
		for n := range clause.Children() {
			d.Extends = append(d.Extends, x.As(facts.Inherit, x.typ(n)))
		}
		return
	}
	base := x.As(facts.Inherit, x.expr(clause.Field("value").Or(clause), nil))
	if op := x.At(base).Op; op != facts.OpName && op != facts.OpMember && op != facts.OpCall {
		base = x.Of(facts.OpTypeOf, x.Of(facts.OpNew, base))
	}
	d.Extends = append(d.Extends, x.applied(base, clause.Field("type_arguments")))
}

func (x *extractor) typeDeclaration(n, whole syntax.Node) {
	d := x.declare(facts.Type, n.Field("name"), whole, facts.Types)
	body := n.Field("body").Or(n.Field("value"))
	d.SetBody(body)
	x.Inside(d, func() {
		x.typeParams(n.Field("type_parameters"))
		if clause := n.Child("extends_type_clause"); clause.Ok() {
			x.heritage(d, clause)
		}
		if body.Kind() == "interface_body" || body.Kind() == "object_type" && !isMapped(body) {
			d.Flags |= facts.Interface
			x.members(d, body)
		} else {
			d.Flags, d.Type = d.Flags|facts.Synonym, x.typ(body)
		}
	})
}

func (x *extractor) enum(n, whole syntax.Node) {
	d := x.declare(facts.Type, n.Field("name"), whole, 0)
	d.SetBody(n.Field("body"))
	x.Inside(d, func() {
		for item := range n.Field("body").Children() {
			member := x.member(facts.Field, item.Field("name").Or(item), item)
			member.Flags |= facts.Static
			member.SetBody(item.Child("="))
			x.Bind(member, x.Scope())
			x.Inside(member, func() { x.expr(item.Field("value"), nil) })
			member.Type = x.Ref(d)
		}
	})
}

// members lowers the body of a class, an interface or an object type.
func (x *extractor) members(t *lower.Decl, body syntax.Node) {
	for n := range body.Children() {
		if name := n.Field("name").Or(n.Field("property")); x.untyped && name.Ok() {
			x.NoteMember(t, name.Text())
		}
	}
	var decorators []syntax.Node
	for n := range body.Children() {
		var d *lower.Decl
		switch n.Kind() {
		case "decorator":
			decorators = append(decorators, n)
			continue
		case "method_definition", "method_signature", "abstract_method_signature":
			d = x.method(n)
		case "call_signature", "construct_signature":
			d = x.Define(facts.Function, syntax.Node{}, n)
			d.Name, d.Flags = x.Str(map[bool]string{true: callMember, false: newMember}[n.Kind() == "call_signature"]), facts.Implicit
			x.function(d, n)
		case "public_field_definition", "field_definition", "property_signature":
			d = x.field(n)
		case "index_signature":
			x.indexSignature(n)
		case "ERROR":
			x.members(t, n)
		default:
			x.statements(n)
		}
		if d != nil {
			d.Mark(facts.Abstract, t.Is(facts.Interface) && !d.Is(facts.Optional|facts.Implicit))
			x.decorate(d, decorators, n)
		}
		decorators = nil
	}
}

// decorate lowers a member's decorators, which one grammar puts before its node and the other inside it.
func (x *extractor) decorate(d *lower.Decl, before []syntax.Node, n syntax.Node) {
	x.Inside(d, func() {
		for _, decorator := range before {
			d.Decorated = append(d.Decorated, x.decorator(decorator))
			d.Start, d.Head = before[0].Start(), n.Start()
		}
		d.Decorated = append(d.Decorated, x.decorators(n)...)
	})
}

// member defines a member, with the modifiers that its node has.
func (x *extractor) member(kind facts.Kind, name, n syntax.Node) *lower.Decl {
	d := x.Define(kind, name, n)
	switch name.Kind() {
	case "string":
		d.Name = x.Str(stringText(name))
	case "computed_property_name":
		x.expr(name.First(), nil)
	}
	access := n.Child("accessibility_modifier").Text()
	d.Mark(facts.Private, access == "private" || strings.HasPrefix(name.Text(), "#"))
	d.Mark(facts.Protected, access == "protected")
	d.Mark(facts.Exported, !d.Is(facts.Private))
	d.Mark(facts.Static, n.Has("static") || n.Has("static get"))
	d.Mark(facts.Abstract, n.Has("abstract"))
	d.Mark(facts.Override, n.Has("override_modifier"))
	d.Mark(facts.Optional, n.Has("?"))
	return d
}

func (x *extractor) method(n syntax.Node) *lower.Decl {
	d := x.member(facts.Function, n.Field("name"), n)
	d.Mark(facts.Constructor, n.Field("name").Text() == "constructor")
	d.Mark(facts.Getter, n.Has("get") || n.Has("static get"))
	d.Mark(facts.Setter, n.Has("set"))
	x.function(d, n)
	return d
}

func (x *extractor) field(n syntax.Node) *lower.Decl {
	d := x.member(kindFor(unwrapped(n.Field("value")), facts.Field), n.Field("name").Or(n.Field("property")), n)
	outer := x.this
	x.this = x.receiverOf(d)
	x.initialise(d, n)
	x.this = outer
	return d
}

func (x *extractor) indexSignature(n syntax.Node) {
	d := x.Define(facts.Field, syntax.Node{}, n)
	d.Name, d.Flags = x.Str(anyMember), facts.Implicit
	if n.Field("index_type").Text() == "number" {
		d.Name = x.Str(indexMember)
	}
	d.Type = x.typ(n.Field("type"))
}

// object lowers an object literal as the one instance of a type with no name.
func (x *extractor) object(n syntax.Node, expect lower.Expectation) facts.ExprID {
	t := x.Define(facts.Type, syntax.Node{}, n)
	t.Context = expect.Make()
	t.Flags |= facts.Exported
	t.Mark(facts.Open, x.untyped && n.Count() == 0)
	x.Inside(t, func() {
		for item := range n.Children() {
			x.objectItem(t, item)
		}
	})
	return x.Ref(t)
}

func (x *extractor) objectItem(t *lower.Decl, n syntax.Node) {
	key := n.Field("key").Or(n.Field("name")).Or(n)
	var expected facts.ExprID
	if n.Kind() != "spread_element" && t.Context != 0 && key.Kind() != "computed_property_name" {
		expected = x.property(t.Context, key, facts.Write)
	}
	t.Mark(facts.Open, key.Kind() == "computed_property_name")
	switch n.Kind() {
	case "pair":
		value := n.Field("value")
		d := x.member(kindFor(unwrapped(value), facts.Field), key, n)
		x.define(d, value, func() facts.ExprID { return expected })
		if d.Kind == facts.Function {
			x.Keep(literals, value, x.Ref(d))
		}
	case "method_definition":
		d := x.method(n)
		d.Context = expected
		x.Keep(literals, n, x.Ref(d))
	case "shorthand_property_identifier":
		d := x.member(facts.Field, n, n)
		d.Flags, d.Value = d.Flags|facts.Implicit, x.Keep(literals, n, x.Name(n, facts.Read, facts.Values))
	case "spread_element":
		t.Extends = slices.Insert(t.Extends, 0, x.Of(facts.OpTypeOf, x.expr(n.First(), nil))) // the later one wins
	}
}
