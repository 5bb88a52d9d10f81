package csharp

import "ripple/graph/internal/shape"

var shapes = &shape.Kinds{
	Switches:     "switch_statement switch_expression",
	Tables:       "initializer_expression collection_expression",
	Alternatives: "if_statement conditional_expression binary_expression parenthesized_expression or_pattern",
	Assignments:  "variable_declarator assignment_expression",
	Awaits:       "await_expression",
	Wrappers:     "parenthesized_expression conditional_expression argument",
	Statements:   "expression_statement",
	Returns:      "return_statement arrow_expression_clause",
	Lambdas:      "lambda_expression",
	Members:      "member_access_expression",
	Arguments:    "argument_list",
}
