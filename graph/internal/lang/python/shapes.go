package python

import "ripple/graph/internal/shape"

var shapes = &shape.Kinds{
	Switches:     "match_statement",
	Tables:       "dictionary list tuple set",
	Alternatives: "if_statement elif_clause boolean_operator parenthesized_expression union_pattern class_pattern",
	Assignments:  "assignment named_expression",
	Awaits:       "await yield",
	Wrappers:     "parenthesized_expression conditional_expression keyword_argument list_splat list_comprehension generator_expression pair",
	Statements:   "expression_statement",
	Returns:      "return_statement",
	Lambdas:      "lambda",
	Members:      "attribute",
	Arguments:    "argument_list",
}
