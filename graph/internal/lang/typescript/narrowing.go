package typescript

import (
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/syntax"
)

// The operations that only this language evaluates.
const (
	guardOp  = "guard"  // X, given that the function List[0] said yes to it
	eitherOp = "either" // a conditional type: X, as a guess
)

func special(e *eval.Eval, at eval.Site) *eval.Value {
	if at.Name() == eitherOp {
		return e.Type(at.X()).Guess()
	}
	old := e.Value(at.X())
	if verdict := e.Value(at.List()[0]); verdict.Is("Predicate") && verdict.Arg(0).Known() {
		return e.Narrow(old, verdict.Arg(0))
	}
	return old
}

func (x *extractor) ifStatement(n syntax.Node) {
	condition, then := n.Field("condition"), n.Field("consequence")
	x.expr(condition, nil)
	for _, holds := range []bool{true, false} {
		branch := then
		if !holds {
			branch = n.Field("alternative")
		}
		if branch.Ok() {
			x.given(condition, holds, func() facts.ExprID {
				x.statement(branch, branch)
				return 0
			})
		}
	}
	if then.Kind() == "statement_block" {
		then = then.Last()
	}
	switch then.Kind() {
	case "return_statement", "throw_statement", "continue_statement", "break_statement":
		x.narrow(condition, false, n.End(), 0)
	}
}

// given lowers code that runs only when a condition holds, or only when it does not.
func (x *extractor) given(condition syntax.Node, holds bool, lower func() facts.ExprID) facts.ExprID {
	x.Open()
	defer x.Close()
	x.narrow(condition, holds, condition.End(), 0)
	return lower()
}

// maxConditions bounds how far into a chain of conditions narrowing looks.
const maxConditions = 6

// narrow refines, from an offset on, the variables whose type a condition tests.
func (x *extractor) narrow(n syntax.Node, holds bool, from uint32, depth int) {
	if x.Around(facts.Function) == nil || depth > maxConditions {
		return
	}
	n = unwrapped(n)
	left, argument := n.Field("left"), n.Field("arguments").First()
	switch operator := n.Field("operator").Kind(); {
	case operator == "!":
		x.narrow(n.Field("argument"), !holds, from, depth+1)
	case operator == "&&" && holds, operator == "||" && !holds:
		x.narrow(left, holds, from, depth+1)
		x.narrow(n.Field("right"), holds, from, depth+1)
	case !holds:
	case operator == "instanceof" && left.Kind() == "identifier":
		x.Refine(left, from, func(old facts.ExprID) facts.ExprID { return x.Of(facts.OpNarrow, old, x.quietly(n.Field("right"))) })
	case n.Kind() == "call_expression" && argument.Kind() == "identifier":
		if guard := x.quietly(n.Field("function")); guard != 0 {
			x.Refine(argument, from, func(old facts.ExprID) facts.ExprID {
				return x.Word(facts.OpSpecial, guardOp, old, x.Of(facts.OpCall, guard, old))
			})
		}
	}
}

// quietly lowers a dotted name a second time, without its references.
func (x *extractor) quietly(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "identifier":
		return x.Name(n, 0, facts.Values)
	case "member_expression":
		return x.Get(x.quietly(n.Field("object")), n.Field("property").Text())
	}
	return 0
}
