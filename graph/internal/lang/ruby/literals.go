package ruby

import "ripple/graph/internal/lower"

var literals = lower.Notation{
	"string":           lower.Quoted,
	"chained_string":   lower.Quoted,
	"bare_string":      lower.Quoted,
	"heredoc_body":     lower.Quoted,
	"simple_symbol":    lower.Quoted,
	"delimited_symbol": lower.Quoted,
	"bare_symbol":      lower.Quoted,
	"hash_key_symbol":  lower.Quoted,
	"string_content":   lower.Content,
	"heredoc_content":  lower.Content,
	"escape_sequence":  lower.Content,
	"heredoc_end":      lower.Delimiter,
	"array":            lower.Collection,
	"hash":             lower.Collection,
	"string_array":     lower.Collection,
	"symbol_array":     lower.Collection,
	"interpolation":    lower.Interpolation,
	"pair":             lower.Pair,
	"binary":           lower.Concatenation("+"),
}
