package ruby

import "ripple/graph/internal/shape"

var shapes = &shape.Kinds{
	Switches:     "case case_match",
	Tables:       "hash array symbol_array string_array",
	Alternatives: "if elsif binary parenthesized_statements alternative_pattern",
	Statements:   "body_statement then",
	Assignments:  "assignment",
}
