package python

import (
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func (x *extractor) assignment(n syntax.Node) (value facts.ExprID) {
	left, right, annotation := n.Field("left"), n.Field("right"), n.Field("type")
	if left.Kind() != "identifier" || x.outer[left.Text()] {
		typ := x.annotation(annotation)
		value = x.expr(right, x.Expect(typ))
		if d := x.target(left, value, n, n.End()); d != nil {
			d.Type = typ
			d.SetBody(n.Child("="))
		}
		return value
	}
	if isTypeVariable(right) {
		x.typeVariable(left, right, n)
		return 0
	}
	d := x.variable(left, n, n.End())
	d.SetBody(n.Child("="))
	lowerBoth := func() {
		if d.Type = x.annotation(annotation); isTypeAlias(annotation, right) {
			d.Type, value = 0, x.annotation(right)
		} else {
			value = x.expr(right, x.Expect(d.Type))
		}
	}
	if d.Kind == facts.Local || right.Kind() == "assignment" {
		lowerBoth()
	} else {
		x.For(d, lowerBoth)
	}
	if d.Type != 0 {
		x.annotated = set(x.annotated, left.Text(), d.Type)
	}
	x.give(d, left.Text(), value)
	return value
}

// give sets a variable's value. A local is known by what it was last given, and only then by its annotation.
func (x *extractor) give(d *lower.Decl, name string, value facts.ExprID) {
	typ := x.annotated[name]
	if d.Value = value; typ == 0 {
		return
	}
	if d.Type = typ; d.Kind == facts.Local && value != 0 {
		d.Type, d.Value = 0, x.Word(facts.OpSpecial, assignedOp, value, x.Of(facts.OpCast, typ))
	}
}

// variable declares a name that is assigned to, from an offset on.
func (x *extractor) variable(name, whole syntax.Node, from uint32) *lower.Decl {
	kind := facts.Variable
	switch {
	case x.comprehension, x.owner != nil && x.owner.Kind == facts.Function:
		kind = facts.Local
	case x.owner != nil:
		kind = facts.Field
	case name.Text() == strings.ToUpper(name.Text()):
		kind = facts.Constant
	}
	d := x.Define(kind, name, whole)
	if x.comprehension {
		x.Bind(d, x.Scope())
		return d
	}
	if d.From, d.Until = from, x.until; x.leaves {
		d.To = x.until
	}
	if kind != facts.Local {
		d.Parent = x.ownerID()
		markAccess(d, name.Text(), kind == facts.Field)
		d.Mark(facts.Implicit, x.seen[name.Text()]) // only the first assignment is a symbol
		x.seen = set(x.seen, name.Text(), true)
	}
	x.Bind(d, x.scope)
	return d
}

func (f *frame) ownerID() facts.DeclID {
	if f.owner == nil {
		return 0
	}
	return f.owner.ID
}

// target lowers what is assigned a value. It returns the field that this declares, if it does.
func (x *extractor) target(n syntax.Node, value facts.ExprID, whole syntax.Node, from uint32) *lower.Decl {
	switch n.Kind() {
	case "identifier":
		if x.outer[n.Text()] {
			x.Assign(x.Name(n, facts.Write, 0), value)
		} else {
			x.give(x.variable(n, whole, from), n.Text(), value)
		}
	case "pattern_list", "tuple_pattern", "list_pattern", "tuple", "list":
		index, counted := 0, true
		for item := range n.Children() {
			switch {
			case item.Kind() == "list_splat_pattern":
				counted = false
				x.target(item.First(), x.Builtin("list", x.item(value)), whole, from)
			case counted:
				x.target(item, x.Item(value, index, itemMember), whole, from)
			default:
				x.target(item, x.item(value), whole, from)
			}
			index++
		}
	case "attribute":
		x.As(facts.Write, x.expr(n, nil))
		if name := n.Field("attribute"); n.Field("object").Text() == x.self && x.class != nil {
			d := x.AssignedField(x.class, name, whole)
			markAccess(d, name.Text(), true)
			d.Value = value
			return d
		}
	default:
		x.expr(n, nil)
	}
	return nil
}

func isTypeVariable(value syntax.Node) bool {
	name := lastName(value)
	return value.Kind() == "call" && (name == "TypeVar" || name == "ParamSpec" || name == "TypeVarTuple")
}

func (x *extractor) typeVariable(name, call, whole syntax.Node) {
	var d *lower.Decl
	x.For(x.Decl(0), func() { d = x.Define(facts.Variable, name, whole) })
	d.Kind = facts.TypeParam // shared by all that mention it, and so the parameter of none
	x.Bind(d, x.scope)
	var options []facts.ExprID
	for argument := call.Field("arguments").First().Next(); argument.Ok(); argument = argument.Next() {
		switch argument.Field("name").Text() {
		case "bound":
			options = append(options, x.annotation(argument.Field("value")))
		case "default":
			d.Value = x.annotation(argument.Field("value"))
		case "":
			options = append(options, x.annotation(argument))
		}
	}
	d.Type = x.Union(options...)
}

// isTypeAlias reports whether an assignment names a type, so that strings in it are types too.
func isTypeAlias(annotation, value syntax.Node) bool {
	if strings.Contains(annotation.Text(), "TypeAlias") {
		return true
	}
	switch lastName(value) {
	case "Union", "Optional", "Callable", "Annotated", "Literal", "Type", "List", "Dict", "Tuple", "Sequence", "Mapping", "Iterable":
		return value.Kind() == "subscript"
	}
	return false
}
