package rust

import (
	"strconv"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/syntax"
)

// pattern declares the names in a pattern as parts of a value, in scope from an offset on.
func (x *extractor) pattern(n syntax.Node, value facts.ExprID, from uint32) {
	switch n.Kind() {
	case "identifier", "shorthand_field_identifier":
		if isUpper(n.Text()) {
			x.expr(n)
			return
		}
		d := x.Declare(facts.Local, n, n)
		d.Space, d.Value, d.From = facts.Values, value, from
	case "scoped_identifier", "macro_invocation":
		x.expr(n)
	case "tuple_pattern":
		eachPart(n, func(part syntax.Node, index string) {
			var item facts.ExprID
			if i, err := strconv.Atoi(index); err == nil {
				item = x.Item(value, i, "")
			}
			x.pattern(part, item, from)
		})
	case "tuple_struct_pattern":
		shape := x.path(n.Field("type"), facts.Read, facts.Values)
		eachPart(n, func(part syntax.Node, index string) { x.pattern(part, x.part(value, shape, index), from) })
	case "struct_pattern":
		shape := x.path(n.Field("type"), facts.Read, facts.Types)
		for field := range n.Children() {
			if name := field.Field("name"); field.Kind() == "field_pattern" {
				x.pattern(field.Field("pattern").Or(name), x.part(value, shape, name.Text()), from)
			}
		}
	case "slice_pattern":
		item := x.Word(facts.OpSpecial, iterated, value)
		for part := range n.Children() {
			if part.Kind() == "captured_pattern" {
				x.pattern(part, value, from)
			} else {
				x.pattern(part, item, from)
			}
		}
	default:
		for part := range n.Children() {
			x.pattern(part, value, from)
		}
	}
}

func (x *extractor) part(value, shape facts.ExprID, field string) facts.ExprID {
	return x.Word(facts.OpSpecial, matched, value, shape, x.String(field, 0))
}

// eachPart visits the patterns between brackets with their positions, which are "" after a "..".
func eachPart(n syntax.Node, visit func(part syntax.Node, index string)) {
	index, known := 0, true
	for part := range n.Tokens() {
		switch {
		case part.Kind() == ",":
			index++
		case part.Kind() == "remaining_field_pattern":
			known = false
		case !part.Named(), part.FieldName() == "type":
		case known:
			visit(part, strconv.Itoa(index))
		default:
			visit(part, "")
		}
	}
}
