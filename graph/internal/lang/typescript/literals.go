package typescript

import "ripple/graph/internal/lower"

var literals = lower.Notation{
	"string":                        lower.Quoted,
	"template_string":               lower.Quoted,
	"string_fragment":               lower.Content,
	"escape_sequence":               lower.Content,
	"object":                        lower.Collection,
	"array":                         lower.Collection,
	"pair":                          lower.Pair,
	"method_definition":             lower.Pair,
	"shorthand_property_identifier": lower.Pair,
	"binary_expression":             lower.Concatenation("+"),
}
