package python

import "ripple/graph/internal/lower"

var literals = lower.Notation{
	"string":              lower.Quoted,
	"concatenated_string": lower.Quoted,
	"string_content":      lower.Content,
	"string_start":        lower.Delimiter,
	"string_end":          lower.Delimiter,
	"list":                lower.Collection,
	"set":                 lower.Collection,
	"tuple":               lower.Collection,
	"dictionary":          lower.Collection,
	"interpolation":       lower.Interpolation,
	"pair":                lower.Pair,
	"binary_operator":     lower.Concatenation("+"),
}
