package typescript

import (
	"cmp"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func stringText(n syntax.Node) string {
	if text := n.Text(); len(text) >= 2 && (n.Kind() == "string" || n.Kind() == "template_string") {
		return text[1 : len(text)-1]
	}
	return n.Text()
}

func (x *extractor) module(spec syntax.Node) facts.ExprID {
	x.isModule = x.isModule || x.outermost == 0 // an import inside `declare module "x" { … }` leaves the file global
	return x.Module(stringText(spec), spec.Start())
}

// isRequire reports whether an expression is require("x"), a member of that, or an awaited import("x").
func isRequire(n syntax.Node) bool {
	for n.Kind() == "member_expression" {
		n = n.Field("object")
	}
	callee := "require"
	if n.Kind() == "await_expression" {
		n, callee = n.First(), "import"
	}
	return n.Kind() == "call_expression" && n.Field("function").Text() == callee && n.Field("arguments").First().Kind() == "string"
}

func (x *extractor) importStatement(n syntax.Node) {
	if clause := n.Child("import_require_clause"); clause.Ok() {
		x.declare(facts.Alias, clause.First(), n, 0).Value = x.module(clause.Field("source"))
		return
	}
	module := x.module(n.Field("source"))
	for part := range n.Child("import_clause").Children() {
		switch part.Kind() {
		case "identifier":
			x.declare(facts.Alias, part, n, 0).Value = x.MemberAt(module, defaultExport, part.Start(), facts.Import, 0)
		case "namespace_import":
			x.declare(facts.Alias, part.First(), n, 0).Value = module
		case "named_imports":
			for specifier := range part.Children() {
				name := specifier.Field("name")
				x.declare(facts.Alias, specifier.Field("alias").Or(name), n, 0).Value = x.property(module, name, facts.Import)
			}
		}
	}
}

// exportAlias adds a name to the table of the module or namespace.
func (x *extractor) exportAlias(name string, at syntax.Node, value facts.ExprID) {
	x.isModule = x.isModule || x.outermost == 0
	d := x.Define(facts.Alias, syntax.Node{}, at)
	d.Name, d.Flags, d.Value = x.Str(name), facts.Exported, value
	if x.outermost == 0 {
		d.Parent = 0 // CommonJS may export from inside a function
	}
}

// exportDeclared exports what an export statement declares.
func (x *extractor) exportDeclared(d *lower.Decl, name, statement syntax.Node) {
	d.Flags |= facts.Exported
	if statement.Has("default") {
		x.exportAlias(defaultExport, statement.Child("default"), x.Ref(d))
	} else if x.In().ID == 0 {
		x.exportAlias(name.Text(), name, x.Ref(d))
	}
}

func (x *extractor) exportStatement(n syntax.Node) {
	var module facts.ExprID
	if source := n.Field("source"); source.Ok() {
		module = x.module(source)
	}
	switch {
	case n.Field("declaration").Ok():
		x.statement(n.Field("declaration"), n)
	case n.Field("value").Ok():
		x.exportValue(defaultExport, n.Child("default"), n.Field("value"), n)
	case n.Has("="):
		x.exportValue(wholeExport, n.Child("="), n.Last(), n)
	case n.Has("namespace_export"):
		name := n.Child("namespace_export").Last()
		x.exportAlias(cmp.Or(stringText(name), defaultExport), n, module)
	case n.Has("*"):
		x.exportAlias(starExport, n, module)
	}
	x.isModule = x.isModule || x.In().ID == 0
	for specifier := range n.Child("export_clause").Children() {
		name := specifier.Field("name")
		value := x.property(module, name, facts.Import)
		if module == 0 {
			x.At(value).Role = 0
			value, x.exported = x.Name(name, facts.Import, 0), append(x.exported, name.Text())
		}
		x.exportAlias(stringText(specifier.Field("alias").Or(name)), specifier, value)
	}
}

// exportValue exports an expression under a name, which is written at a token.
func (x *extractor) exportValue(name string, at, value, whole syntax.Node) {
	inner := unwrapped(value)
	if inner.Kind() == "assignment_expression" && x.declaringAssignment(inner, whole) { // exports.a = exports.b = value
		x.exportAlias(name, at, x.As(facts.Import, x.expr(inner.Field("left"), nil)))
		return
	}
	if kind := inner.Kind(); kind == "identifier" || isRequire(inner) {
		id := x.As(facts.Import, x.expr(inner, nil))
		x.At(id).Space, x.exported = 0, append(x.exported, inner.Text())
		x.exportAlias(name, at, id)
		return
	}
	if inner.Kind() == "object" && name == wholeExport && x.exportItems(inner) {
		return
	}
	anonymous := name == wholeExport || name == defaultExport
	if own := inner.Field("name"); anonymous && own.Ok() {
		at, anonymous = own, false
	}
	d := x.Define(kindFor(inner, facts.Constant), at, whole)
	if d.Flags |= facts.Exported; anonymous {
		d.Name = x.Str(defaultExport)
	}
	d.SetBody(value)
	x.exportAlias(name, at, x.Ref(d))
	x.Open()
	defer x.Close()
	if inner.Field("name").Text() == at.Text() {
		x.Bind(d, x.Scope()) // it may call itself
	}
	if d.Kind == facts.Constant {
		x.Inside(d, func() { x.define(d, value, nil) })
	} else {
		x.define(d, value, nil)
	}
}

// exportItems exports each item of module.exports = {…}, if they all only name something.
func (x *extractor) exportItems(object syntax.Node) bool {
	for item := range object.Children() {
		isShorthand := item.Kind() == "shorthand_property_identifier"                                               // { save }
		isRename := item.Field("key").Kind() == "property_identifier" && item.Field("value").Kind() == "identifier" // { save: store }
		if !isShorthand && !isRename {
			return false
		}
	}
	for item := range object.Children() {
		value := item.Field("value").Or(item)
		x.exported = append(x.exported, value.Text())
		x.exportAlias(item.Field("key").Or(item).Text(), item, x.Name(value, facts.Import, 0))
	}
	x.isModule = true
	return true
}
