package php

import (
	"slices"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// importKey is a name that a use statement gives: a class or namespace in Types, a function in Methods, a constant in Values.
type importKey struct {
	name  string
	space facts.Space
}

type imported struct {
	full    string
	renamed bool
}

// split returns the namespace and the last part of a full name.
func split(full string) (namespace, name string) {
	at := strings.LastIndexByte(full, '\\')
	return full[:max(at, 0)], full[at+1:]
}

func join(namespace, name string) string { return strings.TrimPrefix(namespace+`\`+name, `\`) }

// file lowers the top level. Its first namespace is the file's package; any other gets a declaration.
func (x *extractor) file(root syntax.Node) {
	sections := [][]syntax.Node{nil}
	for n := range root.Tokens() {
		if n.Kind() == "namespace_definition" {
			sections = append(sections, nil)
		}
		sections[len(sections)-1] = append(sections[len(sections)-1], n)
	}
	for i, nodes := range sections {
		x.imports = map[importKey]imported{}
		section := func() { x.sequence(slices.Values(nodes), x.statement) }
		if i > 0 {
			x.namespace = nodes[0].Field("name").Text()
		}
		if i <= 1 {
			x.Header().Package = x.Str(x.namespace)
			x.Inside(x.In(), section)
			continue
		}
		d := x.Define(facts.Namespace, nodes[0].Field("name"), nodes[0])
		d.End = nodes[len(nodes)-1].End()
		x.Inside(d, section)
	}
}

func (x *extractor) use(n syntax.Node) {
	space := importSpace(n, facts.Types)
	for clause := range n.Child("namespace_use_group").Or(n).Children() {
		target := clause.First()
		full := strings.TrimPrefix(join(n.Child("namespace_name").Text(), target.Text()), `\`)
		_, name := split(full)
		space := importSpace(clause, space)
		x.qualified(full, target.End(), facts.Import, space)
		alias := clause.Child("namespace_aliasing_clause").First()
		if alias.Ok() {
			d := x.Declare(facts.Alias, alias, clause)
			d.Space, d.Value, name = space, x.qualified(full, target.End(), 0, space), alias.Text()
			d.Hide()
		}
		x.imports[importKey{name, space}] = imported{full, alias.Ok()}
	}
}

func importSpace(n syntax.Node, otherwise facts.Space) facts.Space {
	switch {
	case n.Has("function"):
		return facts.Methods
	case n.Has("const"):
		return facts.Values
	}
	return otherwise
}

// qualified adds a use of a full name, whose text ends at an offset.
func (x *extractor) qualified(full string, end uint32, role facts.Role, space facts.Space) facts.ExprID {
	namespace, name := split(full)
	if x.modules[namespace] == 0 {
		x.modules[namespace] = x.Word(facts.OpModule, `\`+namespace, 0)
	}
	return x.MemberAt(x.modules[namespace], name, end-min(end, uint32(len(name))), role, space)
}

// named adds a use of a class, a function or a constant, as it is written.
func (x *extractor) named(text string, end uint32, role facts.Role, space facts.Space) facts.ExprID {
	first, rest, qualified := strings.Cut(text, `\`)
	if qualified {
		prefix, isImported := x.imports[importKey{first, facts.Types}]
		switch {
		case first == "":
			text = rest
		case first == "namespace":
			text = join(x.namespace, rest)
		case isImported:
			text = join(prefix.full, rest)
		default:
			text = join(x.namespace, text)
		}
		return x.qualified(text, end, role, space)
	}
	switch target, isImported := x.imports[importKey{text, space &^ implemented}]; {
	case isImported && !target.renamed:
		return x.qualified(target.full, end, role, space)
	case !isImported && space&facts.Types != 0:
		return x.qualified(join(x.namespace, text), end, role, space)
	}
	return x.NameAt(text, end-uint32(len(text)), role, space)
}

// typeNamed lowers the name of a class as a type, be it self, static or parent.
func (x *extractor) typeNamed(text string, end uint32, role facts.Role) facts.ExprID {
	switch lowered := strings.ToLower(text); {
	case lowered == "self" && x.class != nil && !x.class.trait:
		return x.Ref(x.class.Decl)
	case lowered == "self", lowered == "static", lowered == "$this":
		return x.Add(facts.Expr{Op: facts.OpSelf, Space: facts.Types})
	case lowered == "parent" && x.class != nil:
		return x.class.parent
	}
	return x.named(text, end, role, facts.Types)
}

// typ lowers a declared type.
func (x *extractor) typ(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "name", "qualified_name", "relative_scope":
		return x.typeNamed(n.Text(), n.End(), facts.Annotation)
	case "named_type", "optional_type":
		return x.typ(n.First())
	case "primitive_type":
		id, _ := x.primitive(n.Text())
		return id
	case "union_type", "type_list", "disjunctive_normal_form_type":
		return x.Union(lower.Map(n, x.typ)...)
	case "intersection_type":
		return x.Group(facts.OpBoth, lower.Map(n, x.typ)...)
	}
	return 0
}

// primitive lowers one of the types that are no classes, and reports whether name is one.
func (x *extractor) primitive(name string) (facts.ExprID, bool) {
	switch name = strings.ToLower(name); name {
	case "array", "iterable", "list", "non-empty-array", "non-empty-list":
		return x.Builtin(arrayType), true
	case "null", "void", "never", "false":
		return x.Group(facts.OpNull), true
	case "string", "int", "integer", "float", "double", "bool", "boolean", "true", "resource", "scalar", "numeric":
		return x.Builtin(name), true
	case "mixed", "object", "callable":
		return 0, true
	case "static":
		return x.typeNamed(name, 0, 0), true
	}
	return 0, strings.Contains(name, "-")
}

// scope lowers what stands before :: or after new, as a value.
func (x *extractor) scope(n syntax.Node) facts.ExprID {
	if kind := n.Kind(); kind != "name" && kind != "qualified_name" && kind != "relative_scope" {
		return x.expr(n)
	}
	switch strings.ToLower(n.Text()) {
	case "parent":
		return x.Group(facts.OpSuper)
	case "self", "static":
		return x.Of(facts.OpClass, x.typ(n))
	}
	return x.named(n.Text(), n.End(), facts.Read, facts.Types)
}
