package php

import "ripple/graph/internal/shape"

var shapes = &shape.Kinds{
	Switches:     "switch_statement match_expression",
	Tables:       "array_creation_expression",
	Alternatives: "if_statement else_if_clause else_clause binary_expression parenthesized_expression",
	Statements:   "expression_statement",
	Assignments:  "assignment_expression property_initializer",
}
