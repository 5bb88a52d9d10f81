package java

import "ripple/graph/internal/shape"

var shapes = &shape.Kinds{
	Switches:     "switch_expression switch_statement",
	Tables:       "array_initializer",
	Alternatives: "if_statement ternary_expression binary_expression parenthesized_expression",
	Assignments:  "variable_declarator assignment_expression",
	Wrappers:     "parenthesized_expression ternary_expression",
	Statements:   "expression_statement",
	Returns:      "return_statement",
	Lambdas:      "lambda_expression",
	Members:      "method_invocation",
	Arguments:    "argument_list",
}
