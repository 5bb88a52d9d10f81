package kotlin

import "ripple/graph/internal/shape"

var shapes = &shape.Kinds{
	Switches:     "when_expression",
	Tables:       "collection_literal",
	Alternatives: "if_expression disjunction_expression parenthesized_expression type_test user_type navigation_expression navigation_suffix",
	Statements:   "statements",
	Assignments:  "assignment property_declaration",
}
