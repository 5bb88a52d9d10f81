package php

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// declaredAs reports whether a type was declared with a keyword, such as trait.
func declaredAs(t eval.Def, keyword string) bool {
	return strings.HasPrefix(t.Unit.String(t.Decl().Signature), keyword+" ")
}

// undeclared settles what the declarations of a class and its supertypes leave open.
func undeclared(e *eval.Eval, at eval.Site, receiver *eval.Value, name string, found eval.Binding) eval.Binding {
	class := e.Static(receiver)
	switch {
	case found.Status == eval.Found && class.Super:
		return pastTraits(e, at, class.Def, name, found)
	case found.Status == eval.Found, name == itemMember:
		return found
	case class.Kind != eval.KindInstance && class.Kind != eval.KindType:
		if found.Status == eval.Missing {
			return eval.Unsure()
		}
		return found
	case declaredAs(class.Def, "enum") && slices.Contains([]string{"from", "tryFrom", "cases", "name", "value"}, name):
		return e.Member(at, e.Builtin(at.Language(), "EnumOf", eval.Instance(class.Def)), name, 0)
	case found.Status == eval.Uncertain, !isClosed(e, class.Def, 0):
		if found.Status == eval.Missing {
			return eval.Unsure()
		}
		return found
	}
	return absent(e, at, class, name)
}

// pastTraits makes parent::m() pass over the traits of the class itself.
func pastTraits(e *eval.Eval, at eval.Site, class eval.Def, name string, found eval.Binding) eval.Binding {
	supers := e.Supers(class)
	parent := slices.IndexFunc(supers, func(v *eval.Value) bool { return !v.Def.Ok() || !declaredAs(v.Def, "trait") })
	if parent <= 0 || len(found.Targets) == 0 || !declaredAs(found.Targets[0].Parent(), "trait") {
		return found
	}
	return e.Member(at, supers[parent], name, at.Expr().Space)
}

// maxAncestors bounds the walk up a hierarchy, which may have a cycle.
const maxAncestors = 12

// isClosed reports whether the repository holds all the code that a type inherits.
func isClosed(e *eval.Eval, t eval.Def, depth int) bool {
	if t.IsStub() || t.Unit.Errors > 0 || t.Is(facts.Open) || depth > maxAncestors {
		return false
	}
	for _, id := range t.Unit.ExprList(t.Decl().Supers) {
		if t.Site(id).Head().Expr().Space&implemented != 0 && !t.Is(facts.Abstract) {
			continue
		}
		if super := e.Type(t.Site(id)); super.Kind != eval.KindInstance || !isClosed(e, super.Def, depth+1) {
			return false
		}
	}
	return true
}

// absent binds a member that a class and all that it inherits lack.
func absent(e *eval.Eval, at eval.Site, class *eval.Value, name string) eval.Binding {
	magic := []string{"__get", "__set"}
	if at.Expr().Space == facts.Methods {
		magic = []string{"__call", "__callStatic"}
	}
	for _, ancestor := range e.Lineage(class.Def) {
		if ancestor.Kind != eval.KindInstance {
			continue
		}
		for m := range ancestor.Def.AllChildren() {
			if at.Expr().Space == facts.Methods && m.Kind() == facts.Function && m.Name() != name && strings.EqualFold(m.Name(), name) {
				return e.Member(at, class, m.Name(), facts.Methods)
			}
			if slices.Contains(magic, m.Name()) {
				return eval.Unsure()
			}
		}
	}
	dynamic := class.Kind == eval.KindInstance && at.Expr().Space == facts.Values && (writes(at.Unit, name) || writes(class.Def.Unit, name))
	if dynamic || declaredAs(class.Def, "trait") || !isExact(at.X()) && hasHeirWith(e, class.Def, name) {
		return eval.Unsure()
	}
	return eval.Binding{}
}

// isExact reports whether a receiver is of its class itself, and of no subclass.
func isExact(receiver eval.Site) bool {
	x := receiver.Expr()
	return x.Op == facts.OpNew || x.Op == facts.OpSuper || x.Space == facts.Types && x.Role != 0
}

// writes reports whether a file assigns to a property, which makes it if it is not declared.
func writes(u *eval.Unit, name string) bool {
	return slices.ContainsFunc(u.Exprs, func(x facts.Expr) bool { return x.Role == facts.Write && u.String(x.Name) == name })
}

// hasHeirWith reports whether a subtype or a trait declares a member. A call runs on the object, whatever type it is declared with.
func hasHeirWith(e *eval.Eval, t eval.Def, name string) bool {
	for _, f := range e.Skimmed(t.Language(), name) {
		for _, d := range f.Declared(name) {
			if owner := d.Parent(); owner.Kind() == facts.Type && (declaredAs(owner, "trait") && t.Is(facts.Abstract|facts.Interface) || e.IsSubtype(owner, t)) {
				return true
			}
		}
	}
	return false
}
