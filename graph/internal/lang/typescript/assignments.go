package typescript

import (
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
	"ripple/graph/internal/syntax"
)

// prototypes returns the names X for which a file says X.prototype at the top level. They are its classes.
func prototypes(root syntax.Node) map[string]bool {
	names := map[string]bool{}
	for statement := range root.Children() {
		for n := statement.First().Field("left"); n.Kind() == "member_expression"; n = n.Field("object") {
			if n.Field("property").Text() == "prototype" {
				names[n.Field("object").Text()] = true
			}
		}
	}
	return names
}

// constructorFunction lowers a function that is used as a class.
func (x *extractor) constructorFunction(class *lower.Decl, n syntax.Node) {
	class.SetBody(n.Field("body"))
	class.Flags |= facts.Open
	x.Inside(class, func() {
		d := x.Define(facts.Function, syntax.Node{}, n)
		d.Name, d.Flags = x.Str("constructor"), facts.Constructor|facts.Implicit
		x.function(d, n)
	})
}

// declaringAssignment lowers an assignment that declares an export or a member, and reports whether n is one.
func (x *extractor) declaringAssignment(n, whole syntax.Node) bool {
	if n.Kind() != "assignment_expression" {
		return false
	}
	left, value := n.Field("left"), n.Field("right")
	object, name := left.Field("object"), left.Field("property")
	switch {
	case left.Text() == "exports" && value.Kind() == "assignment_expression":
		return x.declaringAssignment(value, whole)
	case left.Kind() != "member_expression":
		return false
	case left.Text() == "module.exports":
		x.exportValue(wholeExport, name, value, whole)
	case object.Text() == "exports", object.Text() == "module.exports":
		x.exportValue(name.Text(), name, value, whole)
	case object.Kind() == "this":
		return x.untyped && x.assignField(name, value, whole)
	case x.Scope() != 0:
		return false
	case name.Text() == "prototype":
		return x.assignPrototype(object.Text(), value)
	default:
		return x.assignMember(object, name, value, whole)
	}
	return true
}

// assignField lowers this.name = value, which declares the field unless something else does.
func (x *extractor) assignField(name, value, whole syntax.Node) bool {
	self := x.this.Make()
	if x.At(self).Op != facts.OpSelf {
		return false
	}
	class := x.Decl(x.Decl(x.At(self).In).Parent)
	x.Member(self, name, facts.Write, 0)
	d := x.AssignedField(class, name, whole)
	d.Flags |= facts.Exported | facts.Inferred
	d.SetBody(value)
	d.Value = x.expr(value, nil)
	return true
}

// assignPrototype lowers Class.prototype = value, whose members the class then has.
func (x *extractor) assignPrototype(name string, value syntax.Node) bool {
	class := x.holder(name)
	if class == nil || class.Kind != facts.Type {
		return false
	}
	x.Inside(class, func() {
		if value.Kind() != "object" {
			class.Extends = append(class.Extends, x.Of(facts.OpTypeOf, x.expr(value, nil)))
			return
		}
		for item := range value.Children() {
			if item.Field("key").Text() != "constructor" {
				x.objectItem(class, item)
			}
		}
	})
	return true
}

// assignMember lowers object.name = value and Class.prototype.name = value at the top level.
func (x *extractor) assignMember(object, name, value, whole syntax.Node) bool {
	onPrototype := object.Field("property").Text() == "prototype"
	if onPrototype {
		object = object.Field("object")
	}
	holder := x.holder(object.Text())
	if holder == nil || !x.untyped && holder.Kind != facts.Function {
		return false
	}
	x.Name(object, facts.Read, facts.Values)
	x.Inside(holder, func() {
		d := x.Define(kindFor(unwrapped(value), facts.Field), name, whole)
		d.Flags |= facts.Exported
		d.Mark(facts.Static, !onPrototype && holder.Name != 0)
		d.SetBody(value)
		x.NoteMember(holder, name.Text())
		x.define(d, value, nil)
	})
	return true
}

// holder returns the declaration that takes the members which are assigned to a top-level name, or nil.
// A variable gets a type of its own for them, which inherits from its first value.
func (x *extractor) holder(name string) *lower.Decl {
	if known := x.holders[name]; known != nil || len(x.top[name]) == 0 {
		return known
	}
	d := x.top[name][len(x.top[name])-1]
	switch {
	case d.Kind == facts.Function, d.Kind == facts.Type:
		x.holders[name] = d
	case x.untyped && (d.Kind == facts.Constant || d.Kind == facts.Variable):
		t := x.Anonymous(facts.Type, d)
		t.Flags, t.Extends = facts.Open|facts.Exported, []facts.ExprID{x.Of(facts.OpTypeOf, d.Value)}
		x.holders[name], d.Value = t, x.Ref(t)
	}
	return x.holders[name]
}

func (x *extractor) assignment(n syntax.Node) facts.ExprID {
	left, right := n.Field("left"), n.Field("right")
	// In var app = module.exports = {}, the variable is what the module exports.
	if variable := declaredBy(n); left.Text() == "module.exports" && variable.Ok() {
		x.exportAlias(wholeExport, left, x.NameAt(variable.Text(), variable.Start(), 0, 0))
		x.exported = append(x.exported, variable.Text())
		return x.expr(right, nil)
	}
	if object := left.Field("object").Text(); object == "exports" || left.Text() == "module.exports" || object == "module.exports" {
		x.Header().Open = 1
	}
	target := x.As(facts.Write, x.expr(left, nil))
	value := x.expr(right, func() facts.ExprID { return x.Of(facts.OpCast, x.Of(facts.OpTypeOf, target)) })
	x.Assign(target, value)
	return value
}

// declaredBy returns the name of the variable that a chain of assignments initialises.
func declaredBy(n syntax.Node) syntax.Node {
	for n.Kind() == "assignment_expression" {
		n = n.Parent()
	}
	if n.Kind() != "variable_declarator" {
		return syntax.Node{}
	}
	return n.Child("identifier")
}
