package typescript

import (
	"ripple/graph/internal/facts"
	"ripple/graph/internal/syntax"
)

func (x *extractor) call(n syntax.Node) facts.ExprID {
	function, arguments := n.Field("function"), n.Field("arguments")
	switch {
	case isRequire(n):
		return x.module(arguments.First())
	case function.Kind() == "import" && arguments.First().Kind() == "string":
		module := x.module(arguments.First())
		if isLazyComponent(n) {
			x.MemberAt(module, defaultExport, function.Start(), facts.Call, 0)
		}
		return x.Builtin("Promise", module)
	case function.Kind() == "super":
		call := x.Call(facts.OpNew, x.super())
		e := x.At(call)
		e.Role, e.Name, e.Pos = facts.Call, x.Str("super"), function.Start()
		return x.Arguments(call, arguments, x.expr)
	case function.Kind() == "await_expression": // the grammar reads await f<T>(x) as a call of await f
		return x.await(x.callOf(function.First(), n))
	}
	return x.callOf(function, n)
}

func (x *extractor) callOf(function, n syntax.Node) facts.ExprID {
	arguments := n.Field("arguments")
	callee := x.applied(x.expr(function, nil), n.Field("type_arguments"))
	if method := function.Field("property").Text(); method == "call" || method == "apply" {
		x.As(facts.Call, x.At(callee).X) // f.call(…) runs f, with arguments that cannot be checked
	}
	call := x.Call(facts.OpCall, callee)
	if arguments.Kind() == "template_string" {
		x.str(arguments)
		x.SetArgs(call, []facts.ExprID{x.Group(facts.OpSpread)})
		return call
	}
	isBlock, isCase := testFunction(function)
	if title := arguments.First(); isBlock && hasTitleAndBody(arguments) {
		d := x.Define(facts.Test, title, n)
		if d.Name = x.Str(stringText(title)); d.Name != 0 {
			d.Mark(facts.TestCase, isCase)
		}
		d.SetBody(title.Next())
		x.Inside(d, func() { x.Arguments(call, arguments, x.expr) })
		return call
	}
	return x.Arguments(call, arguments, x.expr)
}

// testFunction tells whether a callee opens a block of tests, as describe.each(…) does, and whether that is one case.
func testFunction(n syntax.Node) (isBlock, isCase bool) {
	last := n.Field("property").Text()
	for range 4 {
		n = n.Field("object").Or(n.Field("function")).Or(n)
	}
	switch n.Text() {
	case "describe", "suite", "context", "xdescribe", "fdescribe":
		return true, false
	case "it", "test", "specify", "bench", "xit", "fit":
		return last != "step", last != "describe"
	case "Deno", "QUnit", "t":
		return last == "test", true
	}
	return false, false
}

func hasTitleAndBody(arguments syntax.Node) bool {
	if kind := arguments.First().Kind(); kind != "string" && kind != "template_string" {
		return false
	}
	for argument := range arguments.Children() {
		if kindFor(argument, 0) == facts.Function {
			return true
		}
	}
	return false
}
