package golang

import (
	"go/token"
	"path"
	"strconv"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

type extractor struct{ *lower.Builder }

func (x *extractor) file(root syntax.Node) {
	for n := range root.Children() {
		switch n.Kind() {
		case "package_clause":
			x.Header().Package = x.Str(n.First().Text())
		case "import_declaration":
			for spec := range n.Descendants() {
				if spec.Kind() == "import_spec" {
					x.importSpec(spec)
				}
			}
		case "ERROR":
			x.file(n)
		default:
			x.statement(n)
		}
	}
}

func (x *extractor) importSpec(n syntax.Node) {
	spec := strings.Trim(n.Field("path").Text(), "\"`")
	d := x.Define(facts.Alias, n.Field("name"), n)
	switch name := n.Field("name").Text(); name {
	case "":
		d.Name, d.Flags = x.Str(usualName(spec)), facts.Implicit
	case ".":
		d.Name = x.Str("*")
	}
	x.Bind(d, 0)
	d.Value = x.Module(spec, n.Field("path").Start())
}

// usualName guesses the name of the package at an import path.
func usualName(spec string) string {
	name := path.Base(spec)
	if _, err := strconv.Atoi(strings.TrimPrefix(name, "v")); err == nil && strings.Contains(spec, "/") {
		name = path.Base(path.Dir(spec))
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "go-"), ".")
	return strings.TrimSuffix(name, "-go")
}

// declare declares a name: in the package if it is at the top level, else in the current scope.
func (x *extractor) declare(kind facts.Kind, name, whole syntax.Node) *lower.Decl {
	d := x.Define(kind, name, whole)
	switch {
	case name.Text() == "_":
		d.Hide()
	case d.Parent != 0 && kind != facts.Field && kind != facts.Function:
		x.Bind(d, x.Scope())
	default:
		d.Mark(facts.Exported, token.IsExported(name.Text()))
		if d.Parent == 0 && kind != facts.Function {
			x.Bind(d, 0)
		}
	}
	return d
}

func (x *extractor) function(n syntax.Node) {
	name, receiver := n.Field("name"), n.Field("receiver").First()
	d := x.declare(facts.Function, name, n)
	if !receiver.Ok() {
		x.Bind(d, 0)
	}
	d.Mark(facts.TestCase, isTestName(name.Text()))
	x.Inside(d, func() {
		if receiver.Ok() {
			x.receiver(d, receiver)
		}
		x.signature(d, n)
		x.walk(n.Field("body"))
	})
}

func isTestName(name string) bool {
	for _, prefix := range []string{"Test", "Benchmark", "Fuzz", "Example"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			return name != "TestMain" && (rest == "" || rest[0] < 'a' || rest[0] > 'z')
		}
	}
	return false
}

// receiver declares a method's receiver. The type arguments in it declare the method's own type parameters.
func (x *extractor) receiver(method *lower.Decl, n syntax.Node) {
	for part := range n.Field("type").Descendants() {
		if part.Kind() == "type_identifier" && part.Parent().Kind() == "type_elem" {
			x.Declare(facts.TypeParam, part, part)
		}
	}
	method.Receiver = x.typ(n.Field("type"))
	self := x.Declare(facts.Param, n.Field("name"), n)
	self.Type, self.Flags, self.From = method.Receiver, facts.SelfParam, method.Body
}

func (x *extractor) typeParams(list syntax.Node) {
	for n := range list.Children() {
		bound := x.typ(n.Field("type"))
		for name := range n.Fields("name") {
			x.Declare(facts.TypeParam, name, n).Type = bound
		}
	}
}

// signature lowers the type parameters, parameters and results of any kind of function.
func (x *extractor) signature(fn *lower.Decl, n syntax.Node) {
	x.typeParams(n.Field("type_parameters"))
	x.params(fn, facts.Param, n.Field("parameters"))
	result := n.Field("result")
	if result.Kind() != "parameter_list" {
		fn.Type = x.typ(result)
	} else if types := x.params(fn, facts.Local, result); len(types) == 1 {
		fn.Type = types[0]
	} else if len(types) > 1 {
		fn.Type = x.Group(facts.OpTuple, types...)
	}
}

// params declares each name in a list, and returns the type of each.
func (x *extractor) params(fn *lower.Decl, kind facts.Kind, list syntax.Node) (types []facts.ExprID) {
	for n := range list.Children() {
		typ := x.typ(n.Field("type"))
		add := func(name syntax.Node) {
			if types = append(types, typ); kind == facts.Param || name.Ok() {
				d := x.Declare(kind, name, n)
				d.Type, d.From = typ, fn.Body // in f(url *url.URL), the second url is the package
				d.Mark(facts.Variadic, n.Kind() == "variadic_parameter_declaration")
			}
		}
		for name := range n.Fields("name") {
			add(name)
		}
		if name := n.Field("name"); !name.Ok() {
			add(name)
		}
	}
	return types
}

// spanOf returns the whole declaration for a spec that is alone in it, so that its keyword is part of it.
func spanOf(spec syntax.Node) syntax.Node {
	if parent := spec.Parent(); strings.HasSuffix(parent.Kind(), "_declaration") && !parent.Has("(") {
		return parent
	}
	return spec
}

func (x *extractor) typeSpec(n syntax.Node) {
	d := x.declare(facts.Type, n.Field("name"), spanOf(n))
	// The grammar lacks generic aliases, so rewrite turns their "=" into a space; the source still has it.
	typ, params := n.Field("type"), n.Field("type_parameters")
	isGenericAlias := params.Ok() && strings.Contains(n.Text()[params.End()-n.Start():max(typ.Start(), params.End())-n.Start()], "=")
	d.Mark(facts.Synonym, n.Kind() == "type_alias" || isGenericAlias)
	x.Inside(d, func() {
		x.typeParams(params)
		if kind := typ.Kind(); kind == "struct_type" || kind == "interface_type" {
			d.Flags &^= facts.Synonym
			x.members(d, typ)
		} else {
			d.Type = x.typ(typ)
		}
	})
}

// members lowers the body of a struct or of an interface.
func (x *extractor) members(t *lower.Decl, n syntax.Node) {
	body := n.Child("field_declaration_list").Or(n)
	t.SetBody(body.Child("{"))
	t.Mark(facts.Interface, n.Kind() == "interface_type")
	for member := range body.Children() {
		switch member.Kind() {
		case "field_declaration":
			x.field(t, member)
		case "method_elem":
			m := x.declare(facts.Function, member.Field("name"), member)
			m.Flags |= facts.Abstract
			x.Inside(m, func() { x.signature(m, member) })
		case "type_elem":
			t.Extends = append(t.Extends, x.As(facts.Inherit, x.typ(member)))
		}
	}
}

func (x *extractor) field(t *lower.Decl, n syntax.Node) {
	if !n.Field("name").Ok() {
		embedded := x.As(facts.Inherit, x.typ(n.Field("type")))
		t.Extends = append(t.Extends, embedded)
		name := n.Field("type")
		name = name.Field("type").Or(name)
		d := x.declare(facts.Field, name.Field("name").Or(name), n)
		d.Type = embedded
		return
	}
	var typ facts.ExprID
	for name := range n.Fields("name") {
		d := x.declare(facts.Field, name, n)
		if typ == 0 {
			x.Inside(d, func() { typ = x.typ(n.Field("type")) })
		}
		d.Type, d.Decorated = typ, x.tags(n.Field("tag"))
	}
}

// variables lowers a var or const declaration. A constant with no value repeats the one before it.
func (x *extractor) variables(n syntax.Node) {
	var previous *lower.Decl
	for spec := range n.Child("var_spec_list").Or(n).Children() {
		kind := facts.Variable
		if x.In().ID != 0 {
			kind = facts.Local
		} else if spec.Kind() == "const_spec" {
			kind = facts.Constant
		}
		var names []*lower.Decl
		for name := range spec.Fields("name") {
			d := x.declare(kind, name, spanOf(spec))
			d.SetBody(spec.Child("="))
			names = append(names, d)
		}
		if len(names) == 0 {
			continue
		}
		if kind == facts.Local {
			x.initialise(names, spec)
		} else {
			x.Inside(names[0], func() { x.initialise(names, spec) })
		}
		if spec.Kind() == "const_spec" && !spec.Has("=") && previous != nil {
			names[0].Type, names[0].Value = previous.Type, x.Of(facts.OpCast, x.Of(facts.OpTypeOf, previous.Value))
			continue
		}
		previous = names[0]
	}
}

func (x *extractor) initialise(names []*lower.Decl, spec syntax.Node) {
	typ, values := x.typ(spec.Field("type")), x.values(spec.Field("value"), len(names))
	for i, d := range names {
		if d.Type, d.Value = typ, values[i]; d.Kind == facts.Local {
			d.From = spec.End()
		}
	}
}

// values lowers the right side of an assignment to a number of names.
func (x *extractor) values(list syntax.Node, names int) []facts.ExprID {
	values := lower.Map(list, x.expr)
	if len(values) == 1 {
		x.take(values[0], names)
	}
	if len(values) == 1 && names > 1 {
		only := list.First()
		for only.Kind() == "parenthesized_expression" {
			only = only.First()
		}
		if call := values[0]; only.Kind() == "call_expression" || only.Kind() == "type_conversion_expression" {
			values = values[:0]
			for i := range names {
				values = append(values, x.Nth(facts.OpPick, call, i))
			}
		}
	}
	return append(values, make([]facts.ExprID, max(names-len(values), 0))...)
}
