package csharp

import "ripple/graph/internal/lower"

var literals = lower.Notation{
	"string_literal":                      lower.Quoted,
	"verbatim_string_literal":             lower.Quoted,
	"raw_string_literal":                  lower.Quoted,
	"interpolated_string_expression":      lower.Quoted,
	"string_content":                      lower.Content,
	"string_literal_content":              lower.Content,
	"raw_string_content":                  lower.Content,
	"escape_sequence":                     lower.Content,
	"interpolation_start":                 lower.Delimiter,
	"interpolation_quote":                 lower.Delimiter,
	"raw_string_start":                    lower.Delimiter,
	"raw_string_end":                      lower.Delimiter,
	"string_literal_encoding":             lower.Delimiter,
	"initializer_expression":              lower.Collection,
	"collection_expression":               lower.Collection,
	"assignment_expression":               lower.Pair,
	"attribute_argument":                  lower.Pair,
	"binary_expression":                   lower.Concatenation("+"),
	"attribute":                           lower.CollectionIn("attribute_argument_list"),
	"object_creation_expression":          lower.CollectionIn("initializer_expression"),
	"implicit_object_creation_expression": lower.CollectionIn("initializer_expression"),
	"array_creation_expression":           lower.CollectionIn("initializer_expression"),
	"implicit_array_creation_expression":  lower.CollectionIn("initializer_expression"),
}
