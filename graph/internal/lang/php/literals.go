package php

import "ripple/graph/internal/lower"

var literals = lower.Notation{
	"string":                    lower.Quoted,
	"encapsed_string":           lower.Quoted,
	"heredoc":                   lower.Quoted,
	"heredoc_body":              lower.Quoted,
	"nowdoc":                    lower.Quoted,
	"nowdoc_body":               lower.Quoted,
	"string_content":            lower.Content,
	"nowdoc_string":             lower.Content,
	"escape_sequence":           lower.Content,
	"heredoc_start":             lower.Delimiter,
	"heredoc_end":               lower.Delimiter,
	"array_creation_expression": lower.Collection,
	"array_element_initializer": lower.Pair,
	"binary_expression":         lower.Concatenation("."),
}
