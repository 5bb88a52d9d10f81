package ruby

import (
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// The methods of containers, by what they give.
const (
	giveItem = " first last pop shift sample find detect min_by max_by min max fetch at delete delete_at [] "
	giveSame = " select filter reject sort sort_by reverse uniq compact flatten to_a values take drop each reverse_each "
	giveSelf = " dup clone freeze tap itself "
)

// call lowers a call, or a bare name that is no variable.
func (x *extractor) call(n syntax.Node) facts.ExprID {
	method, object := n.Field("method").Or(n), n.Field("receiver")
	name, first := method.Text(), n.Field("arguments").First()
	switch {
	case n.Field("block").Ok() && (!object.Ok() || object.Text() == "RSpec") && x.spec(name, n):
		return 0
	case !object.Ok() && x.class != nil && x.method == nil && !x.inSpec && x.macro(name, n):
		return 0
	case !object.Ok() && (name == "require" || name == "require_relative") && isLiteral(first):
		x.Module(map[bool]string{true: "./"}[name != "require"]+literalText(first), first.Start()+1)
		return 0
	case name == "described_class":
		return x.described
	case lower.OneOf(name, " define_method define_singleton_method class_eval module_eval attr_accessor attr_reader alias_method include "):
		x.open()
	}
	if method.Kind() == "super" {
		return x.super(method, n)
	}
	if !object.Ok() {
		return x.ownCall(method, n)
	}
	return x.callOn(x.receiver(object), method, n)
}

// ownCall lowers a call with no receiver.
func (x *extractor) ownCall(method, n syntax.Node) facts.ExprID {
	if x.class != nil && !x.inSpec {
		return x.callOn(x.self(), method, n)
	}
	if isConstant(method.Text()) { // as in Integer(text)
		return x.arguments(x.Call(facts.OpCall, 0), n, 0)
	}
	return x.arguments(x.Call(facts.OpCall, x.Name(method, facts.Read, facts.Methods)), n, 0)
}

func (x *extractor) super(keyword, n syntax.Node) facts.ExprID {
	var callee facts.ExprID
	if x.method != nil && x.class != nil {
		callee = x.MemberAt(x.Group(facts.OpSuper), x.Text(x.method.Name), keyword.Start(), facts.Read, facts.Methods)
	}
	call := x.arguments(x.Call(facts.OpCall, callee), n, 0)
	if !n.Field("arguments").Ok() { // it passes on all that the method was given
		x.SetArgs(call, []facts.ExprID{x.Group(facts.OpSpread)})
	}
	return call
}

// receiver lowers what a method is called on. If nothing else tells what that is, its name may.
func (x *extractor) receiver(n syntax.Node) facts.ExprID {
	value, name := x.expr(n), n.Field("method").Or(n)
	if kind := name.Kind(); kind != "identifier" && kind != "instance_variable" {
		return value
	}
	return x.Word(facts.OpSpecial, namedOp, value, x.String(name.Text(), name.Start()))
}

func (x *extractor) callOn(receiver facts.ExprID, method, n syntax.Node) facts.ExprID {
	name, first := method.Text(), n.Field("arguments").First()
	switch {
	case method.Kind() == "call": // f.(x)
		return x.arguments(x.Call(facts.OpCall, 0), n, 0)
	case name == "class":
		return x.Of(facts.OpTypeOf, receiver)
	case name == "new":
		return x.creation(receiver, method, n)
	case lower.OneOf(name, " send __send__ public_send try try! method ") && isLiteral(first):
		role := map[bool]facts.Role{true: facts.Read, false: facts.Call}[name == "method"]
		x.arguments(x.Call(facts.OpCall, 0), n, 0)
		return x.Of(facts.OpResult, x.named(x.Word(facts.OpSpecial, guessOp, receiver), first, role))
	}
	yielded := x.Word(facts.OpSpecial, itemOp, receiver, 0)
	if name == "tap" || name == "then" {
		yielded = receiver
	}
	call := x.arguments(x.Call(facts.OpCall, x.Member(receiver, method, facts.Read, facts.Methods)), n, yielded)
	switch {
	case lower.OneOf(name, giveSelf):
		return receiver
	case lower.OneOf(name, giveItem):
		return x.Word(facts.OpSpecial, itemOp, receiver, call)
	case lower.OneOf(name, giveSame):
		return x.Word(facts.OpSpecial, sameOp, receiver, call)
	}
	return call
}

func (x *extractor) creation(class facts.ExprID, method, n syntax.Node) facts.ExprID {
	object := n.Field("receiver")
	if own := !object.Ok() || object.Text() == "self.class"; own && x.method != nil && (object.Ok() || x.method.Is(facts.Static)) {
		call := x.Add(facts.Expr{Op: facts.OpNew, X: x.Group(facts.OpSelf), Role: facts.Call, Name: x.Str("new"), Pos: method.Start()})
		return x.arguments(call, n, 0)
	}
	if makesClass(n) && n.Field("block").Ok() {
		d := x.Define(facts.Type, syntax.Node{}, n)
		d.Flags, d.Body = facts.Static, n.Field("block").Start()
		x.classBody(d, n, n.Field("block").Field("body"))
		return x.Of(facts.OpClass, x.Ref(d))
	}
	if object.Kind() != "constant" && object.Kind() != "scope_resolution" {
		class = x.Word(facts.OpSpecial, selfOp, class) // so that the call takes over no reference
	}
	return x.arguments(x.Call(facts.OpNew, class), n, 0)
}

// arguments lowers those of a call, and its block, whose first parameter is given a value.
func (x *extractor) arguments(call facts.ExprID, n syntax.Node, yielded facts.ExprID) facts.ExprID {
	var args []facts.ExprID
	for arg := range n.Field("arguments").Children() {
		switch key := arg.Field("key"); {
		case arg.Kind() == "block_argument" && arg.First().Kind() == "simple_symbol":
			x.named(yielded, arg.First(), facts.Call)
		case arg.Kind() == "block_argument", arg.Kind() == "heredoc_body":
			x.expr(arg)
		case key.Kind() == "hash_key_symbol", key.Kind() == "simple_symbol":
			args = append(args, x.Word(facts.OpNamed, literalText(key), x.expr(arg)))
		case key.Ok(), strings.HasSuffix(arg.Kind(), "splat_argument"), arg.Kind() == "forward_argument":
			args = append(args, x.Add(facts.Expr{Op: facts.OpSpread, X: x.expr(arg)}))
		default:
			args = append(args, x.expr(arg))
		}
	}
	x.At(call).End = n.Field("arguments").End()
	if n.Field("block").Ok() {
		block := x.block(n.Field("block"), yielded)
		switch name := n.Field("method").Text(); {
		case name == "map":
			x.SetArgs(call, args)
			return x.Builtin(arrayType, block.value)
		case lower.OneOf(name, " get post put patch delete ") && !n.Field("receiver").Ok() && x.method == nil: // a route's handler
			args = append(args, x.Ref(block.decl))
		}
	}
	x.SetArgs(call, args)
	return call
}

type closure struct {
	decl  *lower.Decl
	value facts.ExprID
}

// block lowers a block or a lambda.
func (x *extractor) block(n syntax.Node, yielded facts.ExprID) (c closure) {
	c.decl = x.Define(facts.Function, syntax.Node{}, n)
	inner := x.context
	inner.inBlock = true
	body := n.Field("body")
	if n.Kind() == "lambda" {
		body = body.Field("body")
	}
	x.Inside(c.decl, func() {
		x.within(inner, func() {
			// It may not run, and what it assigns to a variable outside may be seen after it.
			x.flow.Aside(func() {
				for p := range n.Field("parameters").Children() {
					x.expr(p.Field("value"))
					x.assign(p.Field("name").Or(p), yielded, p)
					yielded = 0
				}
				c.value = x.expr(body)
			})
		})
	})
	for _, name := range x.assignedIn(body) {
		x.flow.Maybe(func() { x.flow.Set(name.Text(), name.Start(), 0) })
	}
	return c
}

// assignedIn returns the variables from outside that the statements of a block assign to.
func (x *extractor) assignedIn(body syntax.Node) (names []syntax.Node) {
	for statement := range body.Children() {
		if name := statement.Field("left"); statement.Kind() == "assignment" && name.Kind() == "identifier" && x.flow.Has(name.Text()) {
			names = append(names, name)
		}
	}
	return names
}
