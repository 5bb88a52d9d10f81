package kotlin

import (
	"strconv"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// block lowers the statements in a node, and returns the value of the last.
func (x *extractor) block(n syntax.Node, expect lower.Expectation) (value facts.ExprID) {
	chain := x.chain
	x.Open()
	for statement := range n.Child("statements").Children() {
		if statement.Next().Ok() {
			x.expr(statement, nil)
		} else {
			value = x.expr(statement, expect)
		}
	}
	x.Close()
	x.chain = chain
	return value
}

func (x *extractor) local(name syntax.Node) *lower.Decl {
	d := x.define(facts.Local, name, name)
	d.Space, d.From = facts.Values, name.End()
	x.Bind(d, x.Scope())
	return d
}

// declare gives a value to a variable from an offset on, or takes it apart for several.
func (x *extractor) declare(n syntax.Node, value facts.ExprID, from uint32) {
	if n.Kind() == "multi_variable_declaration" {
		index := 0
		for part := range n.Children() {
			index++
			x.declare(part, x.implicitCall(value, "component"+strconv.Itoa(index)), from)
		}
	} else if n.Ok() {
		d := x.local(n.First())
		x.annotate(d, n)
		d.Value, d.From = value, from
	}
}

func (x *extractor) localProperty(n syntax.Node) {
	variable := n.Child("variable_declaration")
	if !variable.Ok() {
		x.declare(n.Child("multi_variable_declaration"), x.initializer(n, nil), n.End())
		return
	}
	d := x.local(variable.First())
	x.annotate(d, variable)
	if d.From, d.Value = n.End(), x.initializer(n, x.Expect(d.Type)); x.At(d.Value).Op == facts.OpDecl {
		d.Space |= facts.Methods
	}
}

func (x *extractor) control(n syntax.Node, expect lower.Expectation) (facts.ExprID, bool) {
	switch n.Kind() {
	case "property_declaration":
		x.localProperty(n)
	case "control_structure_body":
		if n.Has("{") {
			return x.block(n, expect), true
		}
		return x.expr(operand(n), expect), true
	case "for_statement":
		source := n.Child("in").Following()
		items := x.Get(x.expr(source, nil), "_item")
		x.Open()
		x.declare(n.Child("variable_declaration").Or(n.Child("multi_variable_declaration")), items, source.End())
		x.expr(n.Child("control_structure_body"), nil)
		x.Close()
	case "while_statement":
		x.expr(n.First(), nil)
		x.assuming(n.First(), true, func() { x.expr(n.Child("control_structure_body"), nil) })
	case "if_expression":
		return x.conditional(n, expect), true
	case "when_expression":
		return x.when(n, expect), true
	case "try_expression":
		results := []facts.ExprID{x.block(n, expect)}
		for handler := range n.Children() {
			if handler.Kind() == "catch_block" {
				x.Open()
				x.annotate(x.local(handler.Child("simple_identifier")), handler)
				results = append(results, x.block(handler, expect))
				x.Close()
			}
		}
		x.block(n.Child("finally_block"), nil)
		return x.Union(results...), true
	case "jump_expression":
		if value := n.Last(); value.Kind() != "label" {
			x.expr(value, x.ExpectResult())
		}
		return x.Group(facts.OpNull), true
	default:
		return 0, false
	}
	return 0, true
}

func (x *extractor) conditional(n syntax.Node, expect lower.Expectation) facts.ExprID {
	condition, then, otherwise := n.First(), n.Child(")").Following(), n.Child("else").Following()
	x.expr(condition, nil)
	var a, b facts.ExprID
	x.assuming(condition, true, func() { a = x.expr(then, expect) })
	x.assuming(condition, false, func() { b = x.expr(otherwise, expect) })
	if leaves(then) || leaves(otherwise) {
		x.assume(condition, leaves(otherwise), n.End())
	}
	return x.Union(a, b)
}

// leaves reports whether a branch ends in a jump.
func leaves(branch syntax.Node) bool {
	last := branch.Child("statements").Or(branch).Last()
	return last.Kind() == "jump_expression" || last.Kind() == "call_expression" && lower.OneOf(last.First().Text(), " error fail TODO ")
}

func (x *extractor) when(n syntax.Node, expect lower.Expectation) facts.ExprID {
	header := n.Child("when_subject")
	subject := header.Child("variable_declaration").First().Or(header.Last())
	x.Open()
	defer x.Close()
	if header.Has("variable_declaration") {
		x.localProperty(header)
	} else {
		x.expr(subject, nil)
	}
	var results []facts.ExprID
	for entry := range n.Children() {
		if entry.Kind() != "when_entry" {
			continue
		}
		test, chain := entry.First().First(), x.chain
		var before, guard syntax.Node
		conditions := 0
		for condition := range entry.Children() {
			switch part := condition.First(); {
			case isGuard(condition, before):
				guard = part
			case part.Kind() == "type_test":
				x.typ(part.Last())
				conditions++
			case condition.Kind() == "when_condition":
				x.expr(part, nil)
				conditions++
			}
			before = condition
		}
		x.Open()
		if conditions == 1 && test.Kind() == "type_test" && test.Has("is") {
			x.narrow(subject, test.Last(), test.End())
		} else if conditions == 1 && !header.Ok() {
			x.assume(test, true, test.End())
		}
		if guard.Ok() {
			x.expr(guard, nil)
			x.assume(guard, true, guard.End())
		}
		results = append(results, x.expr(entry.Child("control_structure_body"), expect))
		x.Close()
		x.chain = chain
	}
	return x.Union(results...)
}

// assuming lowers code that runs only if a condition has an outcome.
func (x *extractor) assuming(condition syntax.Node, outcome bool, lower func()) {
	chain := x.chain
	x.Open()
	x.assume(condition, outcome, condition.End())
	lower()
	x.Close()
	x.chain = chain
}

// assume makes the smart casts that follow from a condition's outcome, from an offset to the end of the scope.
func (x *extractor) assume(n syntax.Node, outcome bool, from uint32) {
	const maxTerms = 16
	for pending, terms := []syntax.Node{n}, 0; len(pending) > 0 && terms < maxTerms; terms++ {
		n, pending = pending[0], pending[1:]
		switch kind := n.Kind(); {
		case kind == "parenthesized_expression":
			pending = append(pending, n.First())
		case kind == "conjunction_expression" && outcome, kind == "disjunction_expression" && !outcome:
			pending = append(pending, n.First(), n.Last())
		case kind == "check_expression" && (n.Has("is") && outcome || n.Has("!is") && !outcome):
			x.narrow(n.First(), n.Last(), from)
		}
	}
}

func (x *extractor) narrow(subject, typ syntax.Node, from uint32) {
	if subject.Kind() != "simple_identifier" && subject.Text() != "this" {
		return
	}
	old, to := x.As(0, x.expr(subject, nil)), x.As(0, x.typ(typ))
	if value := x.Of(facts.OpNarrow, old, to); subject.Text() == "this" {
		x.chain = x.Word(facts.OpSpecial, scopeOp, x.chain, value)
	} else {
		d := x.local(subject)
		d.Value, d.From = value, from
	}
}
