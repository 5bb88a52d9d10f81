package kotlin

import "ripple/graph/internal/lower"

var literals = lower.Notation{
	"string_literal":      lower.Quoted,
	"string_content":      lower.Content,
	"collection_literal":  lower.Collection,
	"additive_expression": lower.Concatenation("+"),
}
