package c

import (
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// tagged lowers a struct, a class, a union or an enum that is defined or only announced, and returns it as a type.
// One with no name takes that of its typedef, if it has one.
func (x *extractor) tagged(n, typedef syntax.Node) facts.ExprID {
	scopes, name := unqualify(n.Field("name"))
	body, inClass := n.Field("body"), x.In().Kind == facts.Type
	switch {
	case !strings.HasSuffix(n.Kind(), "_specifier") || !body.Ok() && !name.Ok():
		return 0
	case !body.Ok():
		x.announce(name, n)
		return 0
	case !name.Ok() && !typedef.Ok() && n.Kind() == "enum_specifier":
		x.enumerators(body, 0)
		return x.Builtin("int")
	case !name.Ok() && inClass && n.Parent().Kind() == "field_declaration" && !n.Parent().Field("declarator").Ok():
		x.statements(body) // its fields are those of the class around it
		return 0
	}
	whole := n
	if typedef.Ok() && !name.Ok() {
		whole, name = n.Parent(), typedef
	}
	qualifier := x.qualifier(scopes)
	d := x.add(facts.Type, name.Field("name").Or(name), whole, facts.Types|tags)
	d.Value, d.Body = qualifier, body.Start()
	x.scopeFlags(d, false)
	d.Mark(specialised, name.Kind() == "template_type")
	d.Mark(unscoped, n.Kind() == "enum_specifier" && !n.Has("class") && !n.Has("struct"))
	outer := x.access
	if x.access = facts.Exported; n.Kind() == "class_specifier" {
		x.access = facts.Private
	}
	x.Inside(d, func() {
		x.templateParameters()
		for base := range n.Child("base_class_clause").Children() {
			if base.Kind() != "access_specifier" && base.Kind() != "virtual" {
				d.Extends = append(d.Extends, x.As(facts.Inherit, x.typ(base)))
			}
		}
		if n.Kind() == "enum_specifier" {
			d.Extends = append(d.Extends, x.Builtin("_enum"))
			x.enumerators(body, x.Ref(d))
		} else {
			x.members(d, body)
		}
	})
	x.access = outer
	return x.Ref(d)
}

// announce lowers class Name;, which stands for a definition elsewhere.
func (x *extractor) announce(name, n syntax.Node) {
	x.templates = nil
	switch {
	case name.Kind() != "type_identifier" || x.inFunction():
	case x.In().Kind == facts.Type:
		d := x.add(facts.Alias, name, n, facts.Types|tags)
		d.Value = x.Word(facts.OpSupplied, name.Text(), 0)
	default:
		x.add(facts.Type, name, n, facts.Types|tags).Flags |= facts.Forward | facts.Implicit | facts.Open
	}
}

func (x *extractor) members(class *lower.Decl, body syntax.Node) {
	constructed := false
	for n := range body.Children() {
		// A macro among the members may declare more of them.
		class.Mark(facts.Open, len(x.erasures) > 0 && x.erasures[0].macro && x.erasures[0].tokens[0].at < n.Start())
		if n.Kind() == "access_specifier" {
			x.access = accessOf(n.Text())
			continue
		}
		_, last := unqualify(n.Last())
		if scope := n.Last().Field("scope"); n.Kind() == "using_declaration" && scope.Ok() && nameText(scope) == last.Text() {
			x.implied(class, facts.Open, func(p *lower.Decl) { p.Flags = facts.Variadic }) // it inherits constructors
		}
		x.statement(n)
		if n.Kind() == "template_declaration" {
			n = n.Last()
		}
		constructed = constructed || n.Field("declarator").Field("declarator").Text() == x.Text(class.Name)
	}
	class.Mark(facts.Open, len(x.erasures) > 0 && x.erasures[0].macro && x.erasures[0].tokens[0].at < body.End())
	x.catchUp(body.End())
	if constructed && x.plusPlus {
		x.implied(class, 0, func(p *lower.Decl) { p.Type = x.Ref(class) }) // it can be copied
	}
}

// implied adds a constructor with one parameter that the compiler writes.
func (x *extractor) implied(class *lower.Decl, flags facts.Flags, describe func(param *lower.Decl)) {
	d := x.Anonymous(facts.Function, class)
	d.Name, d.Space, d.Flags = class.Name, constructors, flags|facts.Constructor|facts.Implicit|facts.Exported
	x.For(d, func() {
		p := x.Define(facts.Param, syntax.Node{}, x.root)
		p.Pos, p.Start, p.End = d.Pos, d.Start, d.End
		describe(p)
	})
}

func accessOf(keyword string) facts.Flags {
	switch {
	case strings.HasPrefix(keyword, "private"):
		return facts.Private
	case strings.HasPrefix(keyword, "protected"):
		return facts.Protected | facts.Exported
	}
	return facts.Exported
}

func (x *extractor) enumerators(body syntax.Node, typ facts.ExprID) {
	local := x.In().Kind == facts.Type && x.Around(facts.Function) != nil && x.In().Is(unscoped)
	for n := range body.Children() {
		if n.Kind() != "enumerator" {
			continue
		}
		d := x.add(facts.Constant, n.Field("name"), n, facts.Values)
		if d.Type = typ; typ == 0 {
			d.Type = x.Builtin("int")
		}
		x.scopeFlags(d, x.kind != header || x.In().Kind == facts.Type)
		d.Mark(facts.Implicit, local)
		d.SetBody(n.Field("value"))
		x.For(d, func() { x.expr(n.Field("value")) })
	}
	x.catchUp(body.End())
}

// friend lowers a function that a class defines for the namespace around it.
func (x *extractor) friend(n syntax.Node) {
	if definition := n.Child("function_definition"); definition.Ok() {
		outer := x.access
		x.access = facts.Exported | facts.Static | hiddenFriend
		x.statement(definition)
		x.access = outer
	}
	x.templates = nil
}

func (x *extractor) typedef(n syntax.Node) {
	typeNode := n.Field("type")
	var base facts.ExprID
	var taken syntax.Node
	if first := n.Field("declarator"); typeNode.Field("body").Ok() {
		if first.IsLeaf() && !typeNode.Field("name").Ok() {
			taken = first
		}
		base = x.tagged(typeNode, taken)
	}
	for declarator := range n.Fields("declarator") {
		parts := split(declarator)
		if declarator == taken || !parts.name.Ok() {
			continue
		}
		x.synonym(parts.name, n, func() facts.ExprID {
			typ := base
			if typ == 0 {
				typ = x.typ(typeNode)
			}
			if typ = x.derived(typ, declarator); parts.function.Ok() {
				return x.functionType(parts.function, typ)
			}
			return typ
		})
	}
}

func (x *extractor) synonym(name, whole syntax.Node, typ func() facts.ExprID) {
	d := x.add(facts.Type, name, whole, facts.Types)
	x.scopeFlags(d, false)
	d.Flags |= facts.Synonym
	d.SetBody(whole.Field("type").Field("body"))
	x.Inside(d, func() {
		x.templateParameters()
		d.Type = typ()
		x.catchUp(whole.End())
	})
}

// templateParameters declares, in what is being built, the parameters of the templates that stand before it.
func (x *extractor) templateParameters() {
	lists := x.templates
	x.templates = nil
	for _, list := range lists {
		for n := range list.Children() {
			if n.Kind() == "template_template_parameter_declaration" {
				n = n.Last()
			}
			name := n.Field("name").Or(split(n.Field("declarator")).name).Or(n.Child("type_identifier"))
			x.Declare(facts.TypeParam, name, n).Value = x.typ(n.Field("default_type"))
		}
	}
}

func (x *extractor) namespace(n syntax.Node) {
	d := x.Define(facts.Namespace, syntax.Node{}, n)
	if name := n.Field("name"); !name.Ok() {
		d.Flags |= facts.Private
	} else if !n.Has("inline") {
		d.Name = x.Str(strings.Join(strings.Fields(name.Text()), ""))
	}
	x.For(d, func() { x.statements(n.Field("body")) })
}

// using lowers a directive as an import of all names, and a declaration as one of a single name.
func (x *extractor) using(n syntax.Node) {
	scopes, name := unqualify(n.Last())
	switch {
	case n.Has("namespace"):
		d := x.Define(facts.Alias, syntax.Node{}, n)
		d.Name, d.Value = x.Str("*"), x.Word(facts.OpModule, "::"+strings.Join(strings.Fields(n.Last().Text()), ""), 0)
	case len(scopes) > 0 && name.Text() != nameText(scopes[len(scopes)-1]):
		value := x.path(n.Last(), facts.Import, facts.Values|facts.Types)
		x.add(facts.Alias, name, n, facts.Values|facts.Types).Value = value
	}
}
