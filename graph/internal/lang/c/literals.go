package c

import "ripple/graph/internal/lower"

var literals = lower.Notation{
	"string_literal":       lower.Quoted,
	"raw_string_literal":   lower.Quoted,
	"concatenated_string":  lower.Quoted,
	"string_content":       lower.Content,
	"raw_string_content":   lower.Content,
	"escape_sequence":      lower.Content,
	"raw_string_delimiter": lower.Delimiter,
	"initializer_list":     lower.Collection,
	"initializer_pair":     lower.Pair,
	"binary_expression":    lower.Concatenation("+"),
}
