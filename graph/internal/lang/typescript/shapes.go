package typescript

import "ripple/graph/internal/shape"

var shapes = &shape.Kinds{
	Switches:     "switch_statement",
	Tables:       "object array",
	Alternatives: "if_statement else_clause ternary_expression binary_expression parenthesized_expression",
	Assignments:  "variable_declarator assignment_expression public_field_definition field_definition",
	Awaits:       "await_expression yield_expression",
	Wrappers:     "parenthesized_expression ternary_expression as_expression satisfies_expression non_null_expression pair",
	Statements:   "expression_statement",
	Returns:      "return_statement",
	Lambdas:      "arrow_function",
	Members:      "member_expression",
	Arguments:    "arguments",
}
