package typescript

import (
	"cmp"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// binder says how the names in a pattern are declared.
type binder struct {
	kind  facts.Kind
	scope lower.Scope
	whole syntax.Node
}

func (x *extractor) variable(n, declaration, whole syntax.Node) {
	if n.Kind() != "variable_declarator" {
		return
	}
	b := binder{kind: facts.Variable, scope: x.Scope(), whole: whole}
	if declaration.Kind() == "variable_declaration" {
		b.scope = x.hoisted
	}
	name, value := n.Field("name"), unwrapped(n.Field("value"))
	switch {
	case isRequire(value) && !n.Field("type").Ok():
		b.kind = facts.Alias
	case b.scope != x.outermost:
		b.kind = facts.Local
	case declaration.Has("const"):
		b.kind = facts.Constant
	}
	if name.Kind() != "identifier" {
		typ := x.typ(n.Field("type"))
		x.pattern(name, cmp.Or(x.Of(facts.OpCast, typ), x.expr(n.Field("value"), x.Expect(typ))), b)
		return
	}
	d := x.declareIn(b.scope, kindFor(value, b.kind), name, whole, facts.Values)
	if declaration.Count() > 1 {
		d.Start, d.End = n.Start(), n.End()
	}
	x.initialise(d, n)
}

// kindFor returns the kind of declaration that a variable or a property with this value amounts to.
func kindFor(value syntax.Node, otherwise facts.Kind) facts.Kind {
	switch value.Kind() {
	case "arrow_function", "function_expression", "generator_function":
		return facts.Function
	case "class":
		return facts.Type
	}
	return otherwise
}

// unwrapped returns the expression inside any parentheses.
func unwrapped(n syntax.Node) syntax.Node {
	for n.Kind() == "parenthesized_expression" || n.Kind() == "satisfies_expression" {
		n = n.First()
	}
	return n
}

// initialise lowers the type and the value of a variable or a field, whose kind [kindFor] chose.
func (x *extractor) initialise(d *lower.Decl, n syntax.Node) {
	d.SetBody(n.Child("="))
	lowerBoth := func() {
		typ := x.typ(n.Field("type"))
		if d.Kind != facts.Function && d.Kind != facts.Type {
			d.Type = typ
		}
		x.define(d, n.Field("value"), x.Expect(typ))
	}
	if d.Kind == facts.Local || d.Kind == facts.Alias || d.Kind == facts.Function || d.Kind == facts.Type {
		lowerBoth()
	} else {
		x.Inside(d, lowerBoth)
	}
}

// define gives a declaration, whose kind [kindFor] chose, its value.
func (x *extractor) define(d *lower.Decl, value syntax.Node, expect lower.Expectation) {
	switch d.Kind {
	case facts.Function:
		if value.Kind() == "satisfies_expression" {
			expect = x.Expect(x.typ(value.Last()))
		}
		d.Context = expect.Make()
		d.Mark(facts.Open, x.At(d.Context).Op == facts.OpCast) // the type, not the function, says what a call must pass
		x.function(d, unwrapped(value))
	case facts.Type:
		d.Space = 0
		x.class(d, unwrapped(value))
	case facts.Alias:
		d.Space, d.Value = 0, x.As(facts.Import, x.expr(value, nil))
	default:
		d.Value = x.expr(value, expect)
	}
}

// pattern declares the names in a destructuring pattern, as parts of a value.
func (x *extractor) pattern(n syntax.Node, value facts.ExprID, b binder) {
	role := facts.Read
	if b.kind == facts.Alias {
		role = facts.Import
	}
	switch n.Kind() {
	case "identifier", "shorthand_property_identifier_pattern":
		d := x.declareIn(b.scope, b.kind, n, b.whole, facts.Values)
		if d.Value = value; b.kind == facts.Alias {
			d.Space = 0
		}
	case "assignment_pattern", "object_assignment_pattern":
		x.pattern(n.Field("left"), x.orDefault(value, n.Field("right")), b)
	case "rest_pattern":
		x.pattern(n.First(), x.Of(facts.OpCast, x.Of(facts.OpTypeOf, value)), b)
	case "array_pattern":
		index := 0
		for item := range n.Tokens() {
			switch {
			case item.Kind() == ",":
				index++
			case item.Kind() == "rest_pattern":
				x.pattern(item, value, b)
			case item.Named():
				x.pattern(item, x.Item(value, index, itemMember), b)
			}
		}
	case "object_pattern":
		for item := range n.Children() {
			switch item.Kind() {
			case "pair_pattern":
				x.pattern(item.Field("value"), x.property(value, item.Field("key"), role), b)
			case "rest_pattern":
				x.pattern(item, value, b)
			default:
				x.pattern(item, x.property(value, item.Field("left").Or(item), role), b)
			}
		}
	}
}

// orDefault lowers the default of a destructured value, which stands in for it only when nothing is known of it.
func (x *extractor) orDefault(value facts.ExprID, fallback syntax.Node) facts.ExprID {
	return cmp.Or(value, x.expr(fallback, func() facts.ExprID { return value }))
}
