package php

import (
	"bytes"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func (x *extractor) call(n syntax.Node) facts.ExprID {
	if class := n.Field("function"); class.Ok() && x.followsNew(class) {
		return x.arguments(x.Call(facts.OpNew, x.scope(class)), n.Field("arguments"))
	}
	callee, arguments := x.callee(n), n.Field("arguments")
	if arguments.Has("variadic_placeholder") { // f(...) makes a closure of f
		return x.As(facts.Call, callee)
	}
	call := x.Call(facts.OpCall, callee)
	title, body := arguments.First().First(), arguments.First().Next().First()
	switch function := n.Field("function").Text(); function {
	case "define":
		if name := title.First(); title.Count() == 1 && name.Kind() == "string_content" && x.namespace == "" {
			d := x.Define(facts.Constant, name, n)
			d.Space, d.Flags = facts.Values, facts.Exported
			d.SetBody(body)
		}
	case "it", "test", "describe":
		if title.First().Kind() == "string_content" && isClosure(body) {
			d := x.Define(facts.Test, title.First(), n)
			d.Mark(facts.TestCase, function != "describe")
			d.SetBody(body)
			x.Inside(d, func() { x.arguments(call, arguments) })
			return call
		}
	}
	return x.arguments(call, arguments)
}

// followsNew knows the class in new Cart()->total(), whose keyword [rewriteBareNew] blanked.
func (x *extractor) followsNew(class syntax.Node) bool {
	before, isNew := bytes.CutSuffix(bytes.TrimRight(x.src[:class.Start()], " \t"), []byte("new"))
	return isNew && len(before) > 0 && !isWord(before[len(before)-1])
}

func (x *extractor) callee(n syntax.Node) facts.ExprID {
	switch function := n.Field("function"); {
	case function.Kind() == "name", function.Kind() == "qualified_name":
		return x.named(function.Text(), function.End(), facts.Read, facts.Methods)
	case function.Ok():
		return x.expr(function)
	case n.Field("scope").Ok():
		return x.memberOf(x.scope(n.Field("scope")), n.Field("name"), facts.Methods)
	}
	return x.memberOf(x.expr(n.Field("object")), n.Field("name"), facts.Methods)
}

func isClosure(n syntax.Node) bool {
	return n.Kind() == "anonymous_function_creation_expression" || n.Kind() == "arrow_function"
}

func (x *extractor) arguments(call facts.ExprID, list syntax.Node) facts.ExprID {
	return x.Arguments(call, list, func(n syntax.Node, expect lower.Expectation) (value facts.ExprID) {
		switch argument := n.Last(); {
		case argument.Kind() == "variadic_unpacking":
			return x.Add(facts.Expr{Op: facts.OpSpread, X: x.expr(argument.First())})
		case isClosure(argument):
			value = x.closure(argument, expect)
		default:
			value = x.expr(argument)
		}
		if name := n.Field("name"); name.Ok() {
			return x.Word(facts.OpNamed, name.Text(), value)
		}
		return value
	})
}

func (x *extractor) creation(n syntax.Node) facts.ExprID {
	class, arguments := n.First(), n.Child("arguments")
	if n.Has("declaration_list") {
		x.arguments(x.Call(facts.OpNew, 0), arguments)
		x.doc = docblock{}
		return x.Ref(x.classDeclaration(n))
	}
	if name := strings.ToLower(class.Text()); name == "self" || name == "static" {
		call := x.Call(facts.OpNew, x.Group(facts.OpSelf))
		e := x.At(call)
		e.Role, e.Name, e.Pos = facts.Call, x.Str(name), class.Start()
		x.arguments(call, arguments)
		return x.Of(facts.OpCast, x.typ(class))
	}
	return x.arguments(x.Call(facts.OpNew, x.scope(class)), arguments)
}

// callable records that a string may name a method of a receiver, as in [$this, 'save'].
func (x *extractor) callable(receiver facts.ExprID, name syntax.Node) {
	if text := name.First(); receiver != 0 && x.At(receiver).Op != facts.OpString && name.Count() == 1 && text.Kind() == "string_content" {
		x.Member(x.guess(receiver), text, facts.Read, facts.Methods)
	}
}

func (x *extractor) guess(value facts.ExprID) facts.ExprID {
	return x.Word(facts.OpSpecial, guessOp, value)
}
