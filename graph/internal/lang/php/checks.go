package php

import (
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func checks() eval.Checks {
	return eval.Checks{
		Manifests:        []string{"composer.json"},
		CalledImplicitly: func(fn eval.Def) bool { return fn.Parent().Kind() == facts.Type && strings.HasPrefix(fn.Name(), "__") },
	}
}

var conditionals = lower.Conditionals{
	Operators: " binary_expression unary_op_expression parenthesized_expression ",
	Branches:  " if_statement else_if_clause conditional_expression ",
	Exits:     " return_statement continue_statement break_statement ",
}

// regions notes the guards of a file.
func (x *extractor) regions(root syntax.Node) {
	for n := range root.Descendants() {
		if n.Kind() != "function_call_expression" {
			continue
		}
		switch arguments := n.Field("arguments"); strings.TrimPrefix(n.Field("function").Text(), `\`) {
		case "method_exists", "property_exists":
			x.Guard(conditionals, facts.MemberGuard, testedName(arguments.Last()), n)
		case "function_exists", "class_exists", "interface_exists", "defined": // a name is a member of its namespace
			x.Guard(conditionals, facts.NameGuard|facts.MemberGuard, testedName(arguments.First()), n)
		}
	}
}

// testedName returns Cart for 'Shop\Cart' and for Cart::class.
func testedName(argument syntax.Node) string {
	name := strings.TrimSuffix(strings.Trim(argument.Text(), `"'`), "::class")
	return name[strings.LastIndexByte(name, '\\')+1:]
}
