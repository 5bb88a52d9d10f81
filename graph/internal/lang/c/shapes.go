package c

import "ripple/graph/internal/shape"

var shapes = &shape.Kinds{
	Switches:     "switch_statement",
	Tables:       "initializer_list",
	Alternatives: "if_statement else_clause condition_clause conditional_expression binary_expression parenthesized_expression",
	Statements:   "expression_statement",
	Assignments:  "assignment_expression init_declarator field_declaration",
}
