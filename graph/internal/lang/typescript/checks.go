package typescript

import (
	"regexp"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func checks() eval.Checks {
	return eval.Checks{
		CatchAll:              []string{anyMember},
		PlainBases:            []string{"Object", "Record"},
		Manifests:             []string{"package.json"},
		Futures:               "Promise PromiseLike",
		FlattensFutures:       true,
		DropsFutures:          true,
		Settlers:              "then catch finally",
		IndexFile:             "index",
		PrivateNeverOverrides: true,
		CalledImplicitly: func(fn eval.Def) bool {
			isComputed := strings.HasPrefix(fn.Name(), "[") // [Symbol.iterator]
			return fn.Parent().Kind() == facts.Type && (isComputed || lower.OneOf(fn.Name(), " toString toJSON valueOf then next inspect "))
		},
	}
}

var conditionals = lower.Conditionals{
	Operators: " binary_expression unary_expression parenthesized_expression ",
	Branches:  " if_statement while_statement ternary_expression ",
	Exits:     " return_statement throw_statement continue_statement break_statement ",
}

var runsAsMain = regexp.MustCompile(`^\(\s*(require\.main\s*===?\s*module|import\.meta\.main)`)

// regions notes the guards and the reflection of a file.
func (x *extractor) regions(root syntax.Node) {
	for n := range root.Descendants() {
		switch n.Kind() {
		case "comment":
			x.directive(n, root)
		case "if_statement":
			if n.Parent() == root && runsAsMain.MatchString(n.Field("condition").Text()) {
				x.Region(facts.MainBlock, n)
			}
		case "unary_expression":
			x.typeofGuard(n)
		case "subscript_expression": // Cart.prototype[name] = …
			if isPrototypeAccess(n.Field("object")) {
				x.Region(facts.Reflection, n)
			}
		case "call_expression":
			if n.Field("function").Text() == "Object.assign" && isPrototypeAccess(n.Field("arguments").First()) {
				x.Region(facts.Reflection, n)
			}
		}
	}
}

func isPrototypeAccess(n syntax.Node) bool { return n.Field("property").Text() == "prototype" }

// directive notes the code that a comment tells the compiler to let pass.
func (x *extractor) directive(comment, root syntax.Node) {
	lastLine := comment.Text()[strings.LastIndexByte(comment.Text(), '\n')+1:]
	switch text := strings.TrimLeft(lastLine, "/* \t"); { // prose that only names a directive is none
	case strings.HasPrefix(text, "@ts-expect-error"), strings.HasPrefix(text, "@ts-ignore"):
		x.LineRegion(facts.AnyGuard, comment.End(), 1)
	case strings.HasPrefix(text, "@ts-nocheck") && comment.Start() < root.First().Start():
		x.Region(facts.AnyGuard, root)
	}
}

// typeofGuard notes typeof jQuery !== "undefined", and in JavaScript typeof x.close === "function".
// TypeScript's compiler rejects the second if x has no such member.
func (x *extractor) typeofGuard(n syntax.Node) {
	if !n.Has("typeof") {
		return
	}
	switch operand := n.Field("argument"); {
	case operand.Kind() == "identifier":
		x.Guard(conditionals, facts.NameGuard, operand.Text(), n)
	case x.untyped:
		x.Guard(conditionals, facts.MemberGuard, operand.Field("property").Text(), n)
	}
}
