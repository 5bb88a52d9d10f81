package rust

import (
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

var literals = lower.Notation{
	"string_literal":     lower.Quoted,
	"raw_string_literal": lower.Quoted,
	"string_content":     lower.Content,
	"escape_sequence":    lower.Content,
	"array_expression":   lower.Collection,
	"tuple_expression":   lower.Collection,
	"field_initializer":  lower.Pair,
	"binary_expression":  lower.Concatenation("+"),
	"struct_expression":  lower.CollectionIn("body"),
}

// attributeStrings lowers the strings among an attribute's raw tokens, as in #[route("/carts", method = "GET")].
func (x *extractor) attributeStrings(tokens syntax.Node) (args []facts.ExprID) {
	key := ""
	for token := range tokens.Children() {
		switch {
		case token.Following().Kind() == "=":
			key = token.Text()
			continue
		case literals[token.Kind()] != lower.Quoted:
		case key != "":
			args = append(args, x.Word(facts.OpNamed, key, x.expr(token)))
		default:
			args = append(args, x.expr(token))
		}
		key = ""
	}
	return args
}
