package rust

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/shape"
)

var shapes = &shape.Kinds{
	Switches:      "match_expression",
	Tables:        "array_expression token_tree",
	Alternatives:  "if_expression else_clause binary_expression or_pattern tuple_struct_pattern struct_pattern scoped_identifier scoped_type_identifier call_expression struct_expression",
	Assignments:   "let_declaration assignment_expression",
	BorrowsToRead: true,
	Awaits:        "await_expression",
	Wrappers:      "parenthesized_expression",
	Statements:    "expression_statement",
	Returns:       "return_expression block",
	Lambdas:       "closure_expression",
	Members:       "field_expression",
	Unparsed:      "token_tree",
	Arguments:     "arguments",
}

// form tells the three kinds of variant apart. Each is made and matched in a way of its own.
func form(d eval.Def) string {
	_, rest, _ := strings.Cut(d.Unit.String(d.Decl().Signature), d.Name())
	owner := d.Parent()
	switch rest = strings.TrimSpace(rest); {
	case owner.Kind() != facts.Type || !slices.Contains(strings.Fields(owner.Unit.String(owner.Decl().Signature)), "enum"):
		return ""
	case strings.HasPrefix(rest, "("):
		return "a tuple variant"
	case strings.HasPrefix(rest, "{"):
		return "a struct variant"
	}
	return "a unit variant"
}
