package kotlin

import (
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

func (x *extractor) typ(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "user_type":
		return x.userType(n)
	case "type_modifiers":
		return x.typ(n.Next())
	case "not_nullable_type":
		return x.typ(n.First())
	case "nullable_type", "parenthesized_type", "type_projection", "parameter":
		return x.typ(n.Last())
	case "function_type":
		return x.functionType(n)
	}
	return 0
}

// userType lowers the names and the type arguments among a node's children, as far as they go.
func (x *extractor) userType(n syntax.Node) (id facts.ExprID) {
	for part := range n.Children() {
		switch {
		case part.Kind() == "type_arguments":
			id = x.Of(facts.OpApply, id, lower.Map(part, x.typ)...)
		case part.Kind() != "type_identifier":
			return id
		case id == 0:
			id = x.NameAt(plain(part.Text()), part.Start(), facts.Annotation, facts.Types)
		default:
			id = x.MemberAt(id, plain(part.Text()), part.Start(), facts.Annotation, facts.Types)
		}
	}
	return id
}

func (x *extractor) functionType(n syntax.Node) facts.ExprID {
	d := x.Define(facts.Function, syntax.Node{}, n)
	d.Flags = facts.Lenient | facts.Open // a call may pass the receiver first
	x.For(d, func() {
		if n.Has(".") {
			self := x.Define(facts.Param, syntax.Node{}, n)
			if self.Flags, self.Type = facts.SelfParam, x.userType(n); self.Type == 0 {
				self.Type = x.typ(n.First())
			}
		}
		for p := range n.Child("function_type_parameters").Children() {
			if p.Kind() != "type_modifiers" {
				x.Define(facts.Param, syntax.Node{}, p).Type = x.typ(p)
			}
		}
		d.Type = x.typ(n.Last())
	})
	return x.Ref(d)
}

func (x *extractor) typeParams(n syntax.Node) {
	for p := range n.Child("type_parameters").Children() {
		name := p.Child("type_identifier")
		d := x.Declare(facts.TypeParam, name, p)
		d.Space = facts.Types
		var bounds []facts.ExprID
		if p.Has(":") {
			bounds = append(bounds, x.typ(p.Last()))
		}
		for constraint := range n.Child("type_constraints").Children() {
			if constraint.Child("type_identifier").Text() == name.Text() {
				bounds = append(bounds, x.typ(constraint.Last()))
			}
		}
		if len(bounds) > 0 {
			d.Type = x.Group(facts.OpBoth, bounds...)
		}
	}
}
