package rust

import (
	"slices"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// typ lowers a type.
func (x *extractor) typ(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "type_identifier", "identifier", "scoped_type_identifier", "scoped_identifier":
		return x.typeName(n)
	case "primitive_type":
		return x.Builtin(n.Text())
	case "reference_type", "higher_ranked_trait_bound":
		return x.typ(n.Field("type"))
	case "pointer_type":
		return x.Builtin("pointer", x.typ(n.Field("type")))
	case "dynamic_type", "abstract_type":
		return x.typ(n.Field("trait"))
	case "bracketed_type":
		return x.typ(n.First())
	case "qualified_type":
		return x.Word(facts.OpSpecial, asTrait, x.typ(n.Field("type")), x.typ(n.Field("alias")))
	case "generic_type", "generic_type_with_turbofish":
		return x.applied(x.typ(n.Field("type")), n.Field("type_arguments"))
	case "bounded_type":
		return x.allOf(x.bounds(n))
	case "array_type":
		x.expr(n.Field("length"))
		return x.Builtin("slice", x.typ(n.Field("element")))
	case "tuple_type", "unit_type":
		return x.Group(facts.OpTuple, lower.Map(n, x.typ)...)
	case "function_type":
		return x.functionType(n)
	case "macro_invocation", "block":
		x.expr(n)
	}
	return 0
}

func (x *extractor) typeName(n syntax.Node) facts.ExprID {
	if n.Text() == "Self" {
		return x.selfType()
	}
	if isAssociated(n) {
		return x.Word(facts.OpSpecial, associated, x.typ(n.Field("path")), x.String(n.Field("name").Text(), 0))
	}
	return x.path(n, facts.Annotation, facts.Types)
}

// isAssociated reports whether a path to a type leads through a type, and not through a module.
func isAssociated(n syntax.Node) bool {
	owner := n.Field("path")
	return owner.Kind() == "bracketed_type" || isUpper(owner.Field("name").Or(owner).Text())
}

func (x *extractor) selfType() facts.ExprID {
	return x.Add(facts.Expr{Op: facts.OpSelf, Space: facts.Types})
}

// path lowers a name, or names joined by "::", as a value. A type in it stands for itself.
func (x *extractor) path(n syntax.Node, role facts.Role, space facts.Space) facts.ExprID {
	switch n.Kind() {
	case "":
		return x.externs()
	case "identifier", "type_identifier":
		if n.Text() == "Self" {
			return x.Of(facts.OpClass, x.selfType())
		}
		return x.Name(n, role, space)
	case "self", "super", "crate":
		return x.Word(facts.OpModule, n.Text(), 0)
	case "metavariable":
		if n.Text() == "$crate" {
			return x.Word(facts.OpModule, "crate", 0)
		}
		return 0
	case "scoped_identifier", "scoped_type_identifier":
		if space == facts.Types && role == facts.Annotation && isAssociated(n) {
			return x.Of(facts.OpClass, x.typ(n))
		}
		if space == facts.Values {
			space = facts.Methods // a path never leads to a field
		}
		return x.Member(x.path(n.Field("path"), facts.Annotation, facts.Types), n.Field("name"), role, space)
	}
	return x.Of(facts.OpClass, x.typ(n))
}

// applied gives a generic its arguments, lifetimes aside.
func (x *extractor) applied(generic facts.ExprID, list syntax.Node) facts.ExprID {
	var positional, named []facts.ExprID
	for n := range list.Children() {
		switch n.Kind() {
		case "lifetime":
		case "type_binding":
			named = append(named, x.Word(facts.OpNamed, n.Field("name").Text(), x.typ(n.Field("type"))))
		default:
			positional = append(positional, x.typ(n))
		}
	}
	if len(positional) > 0 {
		generic = x.Of(facts.OpApply, generic, positional...)
	}
	if len(named) > 0 {
		return x.Word(facts.OpSpecial, withBindings, generic, named...)
	}
	return generic
}

func (x *extractor) functionType(n syntax.Node) facts.ExprID {
	d := x.Define(facts.Function, syntax.Node{}, n)
	x.Inside(d, func() {
		for p := range n.Field("parameters").Children() {
			x.Define(facts.Param, syntax.Node{}, p).Type = x.typ(p.Field("type").Or(p))
		}
		d.Type = x.typ(n.Field("return_type"))
	})
	return x.Ref(d)
}

// bounds lowers a list of traits, without those that only mark a type.
func (x *extractor) bounds(list syntax.Node) (traits []facts.ExprID) {
	for n := range list.Children() {
		if lower.OneOf(n.Text(), " Send Sync Sized Copy Unpin ") {
			continue
		}
		if trait := x.typ(n); trait != 0 {
			traits = append(traits, trait)
		}
	}
	return traits
}

func (x *extractor) allOf(traits []facts.ExprID) facts.ExprID {
	switch traits = slices.DeleteFunc(traits, func(id facts.ExprID) bool { return id == 0 }); len(traits) {
	case 0:
		return 0
	case 1:
		return traits[0]
	}
	return x.Group(facts.OpBoth, traits...)
}

// generic runs inside within the declaration d, after declaring the type parameters of its node n.
func (x *extractor) generic(d *lower.Decl, n syntax.Node, inside func()) {
	outer := len(x.generics)
	x.Inside(d, func() {
		for p := range n.Field("type_parameters").Children() {
			x.typeParameter(p)
		}
		for predicate := range n.Child("where_clause").Children() {
			bounds := x.bounds(predicate.Field("bounds"))
			if p := x.genericNamed(predicate.Field("left").Text()); p != nil {
				p.Type = x.allOf(append(bounds, p.Type))
			}
		}
		inside()
	})
	x.generics = x.generics[:outer]
}

func (x *extractor) typeParameter(n syntax.Node) {
	head := n.Field("name").Or(n)
	name := head.Field("left").Or(head)
	if name.Kind() != "type_identifier" && name.Kind() != "identifier" {
		return
	}
	p := x.Declare(facts.TypeParam, name, n)
	p.Type, p.Value = x.allOf(x.bounds(head.Field("bounds"))), x.typ(n.Field("default_type"))
	x.generics = append(x.generics, p)
}

func (x *extractor) genericNamed(name string) *lower.Decl {
	for _, p := range slices.Backward(x.generics) {
		if x.Text(p.Name) == name {
			return p
		}
	}
	return nil
}

// parameterType lowers the type of a parameter. One that is only known to be callable stands for its
// signature, so that what a closure returns tells the other type arguments.
func (x *extractor) parameterType(n syntax.Node) facts.ExprID {
	if p := x.genericNamed(n.Text()); p != nil && p.Parent == x.In().ID && x.At(p.Type).Op == facts.OpDecl {
		return p.Type
	}
	return x.typ(n)
}
