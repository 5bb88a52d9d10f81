package ruby

import (
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// sequence lowers statements, and returns the value of the last that is no handler.
func (x *extractor) sequence(n syntax.Node) (value facts.ExprID) {
	value = x.Group(facts.OpNull)
	for child := range n.Children() {
		switch child.Kind() {
		case "rescue":
			x.flow.Maybe(func() { x.rescue(child) })
		case "ensure", "heredoc_body":
			x.expr(child)
		default:
			value = x.expr(child)
		}
	}
	return value
}

func (x *extractor) rescue(n syntax.Node) {
	classes := lower.Map(n.Field("exceptions"), x.expr)
	x.assign(n.Field("variable").First(), x.Of(facts.OpCast, x.Union(classes...)), n.Field("variable"))
	x.expr(n.Field("body"))
}

func (x *extractor) expr(n syntax.Node) facts.ExprID {
	return x.Keep(literals, n, x.lowerExpr(n))
}

func (x *extractor) lowerExpr(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "identifier":
		if x.flow.Has(n.Text()) {
			return x.flow.Use(n.Text(), n.Start(), facts.Read)
		}
		return x.call(n)
	case "call", "super":
		return x.call(n)
	case "constant":
		return x.Name(n, facts.Read, facts.Types)
	case "scope_resolution":
		scope := x.expr(n.Field("scope"))
		if !n.Field("scope").Ok() {
			scope = x.Word(facts.OpSpecial, topOp, 0)
		}
		return x.Member(scope, n.Field("name"), facts.Read, facts.Types)
	case "instance_variable":
		return x.field(n, facts.Read)
	case "self":
		return x.self()
	case "element_reference":
		holder := x.receiver(n.Field("object"))
		for key := n.Field("object").Next(); key.Ok(); key = key.Next() {
			x.expr(key)
		}
		return x.Word(facts.OpSpecial, itemOp, holder, x.Invoke(holder, "[]", 0))
	case "assignment", "operator_assignment":
		return x.assignment(n)
	case "lambda":
		x.block(n, 0)
		return x.Builtin("Proc")
	case "class", "module":
		x.classDefinition(n)
	case "singleton_class":
		x.singletonClass(n)
	case "method", "singleton_method":
		x.methodDefinition(n)
	case "alias":
		x.alias(n.Field("name"), n.Field("alias"), n)
	default:
		return x.control(n)
	}
	return 0
}

func (x *extractor) control(n syntax.Node) facts.ExprID {
	var values []facts.ExprID
	branch := func(n syntax.Node) func() {
		return func() {
			if n.Ok() {
				values = append(values, x.expr(n))
			}
		}
	}
	switch n.Kind() {
	case "body_statement", "block_body", "parenthesized_statements", "begin", "then", "else", "do", "ERROR":
		return x.sequence(n)
	case "if", "unless", "elsif", "conditional", "if_modifier", "unless_modifier", "while", "until", "while_modifier", "until_modifier":
		x.expr(n.Field("condition"))
		x.flow.Either(branch(n.Field("consequence").Or(n.Field("body"))), branch(n.Field("alternative")))
	case "case", "case_match":
		x.expr(n.Field("value"))
		for clause := n.Field("value").Next().Or(n.First()); clause.Ok(); clause = clause.Next() {
			x.flow.Maybe(branch(clause))
		}
	case "when", "in_clause":
		for pattern := range n.Fields("pattern") {
			x.pattern(pattern, n.Kind() == "in_clause")
		}
		x.expr(n.Field("guard"))
		return x.expr(n.Field("body"))
	case "for":
		x.assign(n.Field("pattern"), x.Word(facts.OpSpecial, itemOp, x.expr(n.Field("value").First()), 0), n.Field("pattern"))
		x.flow.Maybe(branch(n.Field("body")))
	case "binary":
		return x.binary(n)
	case "return":
		x.result(n.First())
		return x.Group(facts.OpNull)
	default:
		return x.literal(n)
	}
	return x.Union(values...)
}

// result records what a return statement gives to its method, from however many blocks inside it.
func (x *extractor) result(values syntax.Node) {
	if value := x.Union(lower.Map(values, x.expr)...); x.method != nil && values.Ok() {
		x.method.Returns = append(x.method.Returns, value)
	}
	x.flow.Stop()
}

// pattern lowers what when compares with, or what in matches, whose bare names are new variables.
func (x *extractor) pattern(n syntax.Node, binds bool) {
	switch kind := n.Kind(); {
	case !binds, kind == "constant", kind == "scope_resolution":
		x.expr(n)
	case kind == "expression_reference_pattern", kind == "variable_reference_pattern": // in ^(limit(a))
		x.expr(n.First())
	case kind == "identifier", kind == "hash_key_symbol":
		x.flow.Set(n.Text(), n.Start(), 0)
	default:
		for part := range n.Children() {
			x.pattern(part, true)
		}
	}
}

func (x *extractor) binary(n syntax.Node) (value facts.ExprID) {
	left := x.expr(n.Field("left"))
	right := func() { value = x.expr(n.Field("right")) }
	switch n.Field("operator").Kind() {
	case "||", "or":
		x.flow.Maybe(right)
		return x.Union(left, value)
	case "&&", "and":
		x.flow.Maybe(right)
		return value
	}
	right()
	return 0
}

func (x *extractor) literal(n syntax.Node) facts.ExprID {
	if n.Kind() == "pair" {
		if key := n.Field("key"); !n.Field("value").Ok() { // { user: } stands for { user: user }
			return x.flow.Use(key.Text(), key.Start(), facts.Read)
		}
		x.expr(n.Field("key"))
		return x.expr(n.Field("value"))
	}
	parts := lower.Map(n, x.expr)
	switch n.Kind() {
	case "nil":
		return x.Group(facts.OpNull)
	case "string", "heredoc_beginning":
		return x.String(n.Child("string_content").Text(), n.Start())
	case "simple_symbol":
		return x.String(literalText(n), n.Start()) // as a string, it shows that the name may be sent
	case "array", "hash", "string_array", "symbol_array":
		return x.Builtin(arrayType, x.Union(parts...))
	case "integer", "float", "true", "false", "regex", "range":
		return x.Builtin(n.Kind())
	}
	return 0
}

func (x *extractor) field(name syntax.Node, role facts.Role) facts.ExprID {
	if x.inSpec || x.class == nil {
		return x.Name(name, role, facts.Values)
	}
	return x.Member(x.self(), name, role, facts.Values)
}

func (x *extractor) assignment(n syntax.Node) (value facts.ExprID) {
	target, right := n.Field("left"), n.Field("right")
	if kind := target.Kind(); (kind == "constant" || kind == "scope_resolution") && x.method == nil {
		x.constantAssignment(target, right, n)
		return 0
	}
	value = x.expr(right)
	switch operator := n.Field("operator").Kind(); operator {
	case "":
		x.assign(target, value, n)
	case "||=":
		x.flow.Maybe(func() { x.assign(target, value, n) })
	default:
		return x.As(facts.Write, x.expr(target))
	}
	return value
}

func (x *extractor) constantAssignment(name, value, whole syntax.Node) {
	if makesClass(value) {
		d := x.constantDecl(facts.Type, name, whole)
		d.Body = value.Field("arguments").Or(value.Field("method")).End()
		x.classBody(d, value, value.Field("block").Field("body"))
		return
	}
	d := x.constantDecl(facts.Constant, name, whole)
	d.Body = name.End()
	x.Inside(d, func() { d.Value = x.expr(value) })
}

func (x *extractor) assign(target syntax.Node, value facts.ExprID, whole syntax.Node) {
	switch target.Kind() {
	case "identifier":
		x.flow.Set(target.Text(), target.Start(), value)
	case "instance_variable":
		x.assignField(target, value, whole)
	case "call":
		x.Member(x.receiver(target.Field("receiver")), target.Field("method"), facts.Write, facts.Methods)
	case "left_assignment_list", "destructured_left_assignment", "destructured_parameter", "rest_assignment":
		for part := range target.Children() {
			x.assign(part, 0, whole)
		}
	default:
		x.expr(target)
	}
}

func (x *extractor) assignField(name syntax.Node, value facts.ExprID, whole syntax.Node) {
	x.field(name, facts.Write)
	if x.class != nil && !x.inSpec {
		d := x.AssignedField(x.class, name, whole)
		d.Space, d.Value, d.Body = facts.Values, value, name.End()
		d.Mark(facts.Static, x.method == nil && !x.inBlock || x.method != nil && x.method.Is(facts.Static))
		return
	}
	// What a before block sets, the examples beside it see.
	d := x.Define(facts.Local, name, name)
	d.Space, d.Value, d.Flags = facts.Values, value, facts.Inferred
	x.Bind(d, x.specScope)
}
