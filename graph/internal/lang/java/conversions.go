package java

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// superOf is the operation for X.super: the interface X itself, or the superclass of the enclosing class X.
const superOf = "super"

// The primitive types and their boxes. The numeric ones are in the order in which they widen.
var (
	primitives = [...]string{"boolean", "byte", "short", "char", "int", "long", "float", "double"}
	boxes      = [...]string{"Boolean", "Byte", "Short", "Character", "Integer", "Long", "Float", "Double"}
)

const (
	none      = -1
	booleanAt = 0
	charAt    = 3
	intAt     = 4
)

func primitive(v *eval.Value) int {
	if v.Kind != eval.KindExternal {
		return none
	}
	return slices.Index(primitives[:], v.Name)
}

func unboxed(v *eval.Value) int { return slices.IndexFunc(boxes[:], v.Is) }

func widens(from, to int) bool {
	return from == to || from > booleanAt && to > from && to != charAt
}

// convert judges the conversions that no supertype explains: widening, boxing and unboxing.
func convert(e *eval.Eval, arg, param *eval.Value) (eval.Fit, bool) {
	from, to := primitive(arg), primitive(param)
	switch {
	case arg.Kind == eval.KindUnion, param.Vague():
		return 0, false
	case arg.Vague(), arg.Kind == eval.KindExternal && from == none && isMember(arg.Name):
		return eval.Maybe, !param.Is("Object")
	case from != none && to != none:
		return verdict(widens(from, to), eval.Yes), true
	case to != none:
		return verdict(unboxed(arg) != none && widens(unboxed(arg), to), eval.Converted), true
	case from != none:
		if param.Kind != eval.KindInstance {
			return eval.No, true
		}
		return verdict(e.Upcast(e.Builtin(param.Def.Language(), boxes[from]), param.Def) != nil, eval.Converted), true
	case arg.Kind == eval.KindFunc, arg.Kind == eval.KindType: // a lambda or a method reference needs an interface
		isClass := param.Kind == eval.KindInstance && !param.Def.Is(facts.Interface)
		return eval.No, isClass
	case arg.Kind == eval.KindExternal && param.Kind == eval.KindInstance && isFinal(param):
		return eval.No, true
	case param.Kind == eval.KindExternal && arg.Kind == eval.KindInstance && isFinal(arg):
		return eval.No, true
	case arg.Kind == eval.KindExternal && param.Kind == eval.KindExternal && simpleName(arg.Name) == simpleName(param.Name):
		return eval.Yes, true
	}
	return 0, false
}

func verdict(fits bool, fit eval.Fit) eval.Fit {
	if fits {
		return fit
	}
	return eval.No
}

func simpleName(qualified string) string { return qualified[strings.LastIndexByte(qualified, '.')+1:] }

// isMember reports whether an external name is that of a field, whose type is not known, and not that of a class.
func isMember(qualified string) bool {
	name := simpleName(qualified)
	return !isTypeName(name) || len(name) > 4 && name == strings.ToUpper(name)
}

// isFinal reports whether a value's class is one that the stubs describe in full, and that has no subclasses.
func isFinal(v *eval.Value) bool {
	return unboxed(v) != none || v.Is("String") || v.Is("Class") || v.Is(arrayType) || v.Is("StringBuilder")
}

func special(e *eval.Eval, at eval.Site) *eval.Value {
	if at.Name() != superOf {
		return arithmetic(e, at)
	}
	owner := *e.Type(at.X())
	owner.NonVirtual = true
	if owner.Kind == eval.KindInstance && !owner.Def.Is(facts.Interface) {
		owner.Super, owner.Self = true, e.Type(at.X())
	}
	return &owner
}

// arithmetic evaluates an operator: to a string if it joins any, else to the widest of its numbers.
func arithmetic(e *eval.Eval, at eval.Site) *eval.Value {
	widest, sure := booleanAt, true
	for _, operand := range at.List() {
		v := e.Value(operand)
		if v.Is("String") {
			return v
		}
		rank := max(primitive(v), unboxed(v))
		widest, sure = max(widest, rank), sure && rank != none
	}
	switch {
	case !sure && (widest <= booleanAt || at.Name() == "+" && widest == charAt):
		return eval.Unknown
	case widest != booleanAt:
		widest = max(widest, intAt)
	}
	return e.Builtin(at.Language(), primitives[widest])
}
