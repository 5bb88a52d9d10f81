package java

import "ripple/graph/internal/lower"

var literals = lower.Notation{
	"string_literal":                  lower.Quoted,
	"string_fragment":                 lower.Content,
	"multiline_string_fragment":       lower.Content,
	"escape_sequence":                 lower.Content,
	"array_initializer":               lower.Collection,
	"element_value_array_initializer": lower.Collection,
	"binary_expression":               lower.Concatenation("+"),
	"array_creation_expression":       lower.CollectionIn("value"),
}
