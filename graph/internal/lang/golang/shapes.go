package golang

import "ripple/graph/internal/shape"

var shapes = &shape.Kinds{
	Switches:     "expression_switch_statement type_switch_statement",
	Tables:       "literal_value",
	Alternatives: "if_statement binary_expression parenthesized_expression",
	Statements:   "expression_statement",
	Assignments:  "assignment_statement var_spec",
}
