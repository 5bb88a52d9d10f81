package golang

import (
	"regexp"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

var literals = lower.Notation{
	"interpreted_string_literal": lower.Quoted,
	"raw_string_literal":         lower.Quoted,
	"escape_sequence":            lower.Delimiter, // the grammar has no node for the text around it, so the whole is read from its quotes
	"literal_value":              lower.Collection,
	"keyed_element":              lower.Pair,
	"binary_expression":          lower.Concatenation("+"),
	"composite_literal":          lower.CollectionIn("body"),
}

var tagPair = regexp.MustCompile(`(\w+):"([^"]*)"`)

// tags lowers a field's tag, such as `json:"id" db:"cart_id"`, to a pair for each key.
func (x *extractor) tags(tag syntax.Node) (pairs []facts.ExprID) {
	text := tag.Text()
	for _, at := range tagPair.FindAllStringSubmatchIndex(text, -1) {
		value := x.Quote(text[at[4]:at[5]], tag.Start()+uint32(at[4]))
		pairs = append(pairs, x.Pair(text[at[2]:at[3]], tag.Start()+uint32(at[2]), 0, value))
	}
	return pairs
}
