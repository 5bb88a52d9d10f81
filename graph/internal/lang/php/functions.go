package php

import (
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func (x *extractor) functionDefinition(n syntax.Node) {
	d := x.Define(facts.Function, n.Field("name"), n)
	d.Space, d.Flags = facts.Methods, facts.Exported
	x.function(d, n)
}

// function lowers a named function or a method, which sees no variable from outside.
func (x *extractor) function(d *lower.Decl, n syntax.Node) {
	outer := x.flow
	x.flow = x.NewFlow()
	x.signatureAndBody(d, n, x.doc)
	x.flow = outer
}

func (x *extractor) closure(n syntax.Node, expect lower.Expectation) facts.ExprID {
	context := expect.Make()
	d := x.Define(facts.Function, syntax.Node{}, n)
	d.Context = context
	x.flow.Aside(func() { x.signatureAndBody(d, n, docblock{}) })
	// What a closure assigns to a variable that it takes by reference may be seen outside.
	for captured := range n.Child("anonymous_function_use_clause").Children() {
		if captured.Kind() == "by_ref" {
			x.flow.Maybe(func() { x.assign(captured, 0) })
		}
	}
	return x.Ref(d)
}

func (x *extractor) signatureAndBody(d *lower.Decl, n syntax.Node, doc docblock) {
	outer, body := *x, n.Field("body")
	x.doc = doc
	x.Inside(d, func() {
		x.attributes(d, n)
		x.declareTemplates(doc)
		for t := range doc.tagged("dataProvider", "depends") {
			x.MemberAt(x.guess(x.Group(facts.OpSelf)), x.reader(t).word(), t.pos, facts.Read, facts.Methods)
		}
		for p := range n.Field("parameters").Children() {
			x.param(p)
		}
		declared := n.Field("return_type")
		d.Type = x.documented(x.typ(declared), x.docType("return", ""))
		if n.Kind() == "arrow_function" {
			x.Return(x.expr(body))
		} else {
			x.statement(body)
		}
		d.Mark(facts.Inferred, d.Type == 0)
		if x.mayInherit(d) && isVague(declared) && !doc.has("return") {
			d.Type, d.Value = 0, x.Word(facts.OpSpecial, inheritedOp, x.Union(append(d.Returns, x.Of(facts.OpCast, d.Type))...))
		}
	})
	x.templates, x.doc = outer.templates, outer.doc
}

// mayInherit reports whether a function may override a method, whose doc comment would then speak for it.
func (x *extractor) mayInherit(fn *lower.Decl) bool {
	return x.class != nil && fn.Parent == x.class.ID && !fn.Is(facts.Constructor|facts.Private)
}

// isVague reports whether a declared type is absent, or leaves open what the value is or holds.
func isVague(n syntax.Node) bool {
	switch n.Text() {
	case "", "array", "?array", "iterable", "mixed", "object":
		return true
	}
	return false
}

func (x *extractor) param(n syntax.Node) {
	name, fn := n.Field("name"), x.In()
	if name.Kind() == "by_ref" {
		name = name.First()
	}
	d := x.Define(facts.Param, name.First(), n)
	fallback := n.Field("default_value")
	x.attributes(d, n)
	documented := x.docType("param", name.Text())
	d.Type, d.Value = x.documented(x.typ(n.Field("type")), documented), x.expr(fallback)
	d.Mark(facts.Optional, fallback.Ok())
	d.Mark(facts.Variadic, n.Kind() == "variadic_parameter")
	x.flow.Bind(d)
	switch {
	case n.Kind() == "property_promotion_parameter" && x.class != nil:
		property := x.Define(facts.Field, name.First(), n)
		property.Parent, property.Space, property.Flags, property.Type = x.class.ID, facts.Values, modifiers(n), d.Type
		if hooks, isHooked := x.hooksAfter(n); isHooked {
			x.hooks(hooks, d.Type)
		}
	case x.mayInherit(fn) && documented == 0 && isVague(n.Field("type")) && !d.Is(facts.Variadic):
		x.flow.Set(name.First().Text(), d.Pos, x.Word(facts.OpSpecial, inheritedOp, 0, x.Ref(d)))
	}
}
