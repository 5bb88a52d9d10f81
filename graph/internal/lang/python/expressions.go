package python

import (
	"strconv"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func (x *extractor) expr(n syntax.Node, expect lower.Expectation) facts.ExprID {
	return x.Keep(literals, n, x.lowerExpr(n, expect))
}

func (x *extractor) lowerExpr(n syntax.Node, expect lower.Expectation) facts.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "identifier":
		return x.Name(n, facts.Read, 0)
	case "attribute":
		object, name := x.object(n.Field("object")), n.Field("attribute")
		if name.Text() == "__class__" {
			return x.Of(facts.OpTypeOf, object)
		}
		return x.Member(object, name, facts.Read, 0)
	case "call":
		return x.call(n)
	case "subscript":
		return x.subscript(n)
	case "none":
		return x.Group(facts.OpNull)
	case "integer", "float":
		return x.Builtin("int")
	case "true", "false":
		return x.Builtin("bool")
	case "string", "concatenated_string":
		return x.str(n)
	case "lambda":
		return x.lambda(n, expect)
	case "parenthesized_expression", "await":
		return x.expr(n.First(), expect)
	case "keyword_argument":
		return x.Word(facts.OpNamed, n.Field("name").Text(), x.expr(n.Field("value"), expect))
	case "list_splat", "dictionary_splat":
		return x.Add(facts.Expr{Op: facts.OpSpread, X: x.expr(n.First(), nil)})
	case "list", "set", "dictionary", "tuple", "expression_list":
		return x.display(n)
	case "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression":
		return x.comprehend(n)
	}
	return x.operation(n, expect)
}

func (x *extractor) operation(n syntax.Node, expect lower.Expectation) facts.ExprID {
	switch n.Kind() {
	case "assignment":
		return x.assignment(n)
	case "augmented_assignment":
		x.expr(n.Field("right"), nil)
		x.As(facts.Write, x.expr(n.Field("left"), nil))
		return 0
	case "named_expression":
		value := x.expr(n.Field("value"), expect)
		x.target(n.Field("name"), value, n, n.End())
		return value
	case "conditional_expression":
		then, condition, otherwise := n.First(), n.First().Next(), n.Last()
		x.expr(condition, nil)
		x.narrow(condition, true, then.Start(), then.End(), 0)
		x.narrow(condition, false, otherwise.Start(), otherwise.End(), 0)
		return x.Union(x.expr(then, expect), x.expr(otherwise, expect))
	case "boolean_operator":
		left, right := x.expr(n.Field("left"), expect), n.Field("right")
		x.narrow(n.Field("left"), n.Has("and"), right.Start(), right.End(), 0)
		if n.Has("and") {
			return x.expr(right, expect)
		}
		return x.Union(left, x.expr(right, expect))
	case "binary_operator":
		return x.binary(n)
	case "yield":
		value := x.expr(n.First(), nil)
		if n.Has("from") {
			value = x.item(value)
		}
		x.yields = append(x.yields, value)
		return 0
	case "block", "ERROR":
		x.control(n)
		return 0
	}
	for child := range n.Children() {
		x.expr(child, nil)
	}
	return 0
}

func (x *extractor) binary(n syntax.Node) facts.ExprID {
	left, right := x.expr(n.Field("left"), nil), x.expr(n.Field("right"), nil)
	switch operator := n.Field("operator").Kind(); operator {
	case "|": // of types, their union; of values, mostly one of their own kind
		return x.Union(left, right)
	case "+":
		return x.Invoke(left, "__add__", right)
	case "-":
		return x.Invoke(left, "__sub__", right)
	case "*":
		return x.Invoke(left, "__mul__", right)
	case "/":
		return x.Invoke(left, "__truediv__", right)
	case "&":
		return x.Invoke(left, "__and__", right)
	}
	return 0
}

func (x *extractor) str(n syntax.Node) facts.ExprID {
	for part := range n.Children() {
		if part.Kind() != "string_content" {
			x.expr(part, nil)
		}
	}
	if strings.HasPrefix(n.Text(), "b") {
		return x.Builtin("bytes")
	}
	return x.String(n.Child("string_content").Text(), n.Start())
}

func (x *extractor) call(n syntax.Node) facts.ExprID {
	function, arguments := n.Field("function"), n.Field("arguments")
	first := arguments.First()
	switch name := lastName(function); {
	case function.Text() == "super":
		if first.Ok() && (x.class == nil || first.Text() != x.Text(x.class.Name)) {
			x.expr(first.Next(), nil)
			return x.Word(facts.OpSpecial, superOp, x.Of(facts.OpCast, x.expr(first, nil)))
		}
		x.expr(arguments, nil)
		return x.Group(facts.OpSuper)
	case function.Text() == "type" && arguments.Count() == 1:
		return x.Of(facts.OpTypeOf, x.expr(first, nil))
	case name == "cast" && arguments.Count() == 2 && (function.Kind() == "identifier" || strings.HasPrefix(function.Text(), "t")):
		x.Call(facts.OpCall, x.expr(function, nil))
		x.expr(first.Next(), nil)
		return x.Of(facts.OpCast, x.annotation(first))
	case function.Text() == "globals", function.Text() == "setattr" && first.Text() == x.self && x.class != nil:
		x.opens(function.Text() == "globals")
	}
	call := x.Call(facts.OpCall, x.expr(function, nil))
	if arguments.Kind() == "generator_expression" {
		x.SetArgs(call, []facts.ExprID{x.expr(arguments, nil)})
		return call
	}
	return x.Arguments(call, arguments, x.expr)
}

// opens notes that code makes names at run time: the module's, or else those of the class around it.
func (x *extractor) opens(module bool) {
	if module {
		x.Header().Open = 1
	} else {
		x.class.Flags |= facts.Open
	}
}

func (x *extractor) subscript(n syntax.Node) facts.ExprID {
	value, key := x.expr(n.Field("value"), nil), n.Field("subscript")
	var keys []facts.ExprID
	for key := range n.Fields("subscript") {
		keys = append(keys, x.expr(key, nil))
	}
	if key.Kind() == "slice" {
		return x.Of(facts.OpCast, x.Of(facts.OpTypeOf, value))
	}
	indexed := x.Of(facts.OpApply, value, keys...)
	if index, err := strconv.Atoi(key.Text()); err == nil && index >= 0 && value != 0 {
		return x.Word(facts.OpSpecial, indexOp, value, x.Nth(facts.OpPick, value, index), indexed)
	}
	return indexed
}

// item returns what a loop over a value yields.
func (x *extractor) item(value facts.ExprID) facts.ExprID {
	if value == 0 {
		return 0
	}
	return x.Word(facts.OpSpecial, itemOp, value)
}

func (x *extractor) display(n syntax.Node) facts.ExprID {
	var keys, items []facts.ExprID
	exact := n.Kind() == "tuple" || n.Kind() == "expression_list"
	for item := range n.Children() {
		switch item.Kind() {
		case "pair":
			keys, items = append(keys, x.expr(item.Field("key"), nil)), append(items, x.expr(item.Field("value"), nil))
		case "list_splat":
			items, exact = append(items, x.item(x.expr(item.First(), nil))), false
		default:
			items = append(items, x.expr(item, nil))
		}
	}
	switch {
	case n.Kind() == "dictionary":
		return x.Builtin("dict", x.Union(keys...), x.Union(items...))
	case exact && len(items) <= maxTuple:
		return x.Group(facts.OpTuple, items...)
	case n.Kind() == "set":
		return x.Builtin("set", x.Union(items...))
	}
	return x.Builtin("list", x.Union(items...))
}

// maxTuple is the length up to which a tuple's items are told apart.
const maxTuple = 12

func (x *extractor) comprehend(n syntax.Node) facts.ExprID {
	body := n.Field("body")
	for clause := body.Next(); clause.Ok(); clause = clause.Next() {
		if clause.Kind() != "for_in_clause" {
			x.expr(clause, nil)
			x.Open()
			x.narrowHere(clause.First())
		} else {
			item := x.item(x.expr(clause.Field("right"), nil))
			x.Open()
			x.comprehension = true
			x.target(clause.Field("left"), item, clause, 0)
			x.comprehension = false
		}
		defer x.Close()
	}
	switch n.Kind() {
	case "dictionary_comprehension":
		return x.Builtin("dict", x.expr(body.Field("key"), nil), x.expr(body.Field("value"), nil))
	case "generator_expression":
		return x.Builtin("Generator", x.expr(body, nil))
	}
	return x.Builtin(strings.TrimSuffix(n.Kind(), "_comprehension"), x.expr(body, nil))
}

func (x *extractor) lambda(n syntax.Node, expect lower.Expectation) facts.ExprID {
	d := x.Define(facts.Function, syntax.Node{}, n)
	d.Context = expect.Make()
	inner := &frame{owner: d}
	x.For(d, func() { x.params(inner, n.Field("parameters"), false) })
	x.body(inner, func() { x.Return(x.expr(n.Field("body"), nil)) })
	return x.Ref(d)
}
