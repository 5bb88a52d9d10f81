package c

import (
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
)

// The special operations, each with the source that it stands for. Any other is an operator, named as its method is.
const (
	pointedAt = "pointed" // X->
	iterated  = "item"    // for (… : X)
	either    = "either"  // … ? X : y
)

// maxArrows bounds the chain of operator-> that one arrow follows.
const maxArrows = 4

func special(e *eval.Eval, at eval.Site) *eval.Value {
	v := e.Value(at.X())
	switch name := at.Name(); name {
	case pointedAt:
		for range maxArrows {
			if v.Is(pointer) {
				return v.Arg(0)
			}
			v = resultOf(e, at, v, "operator->")
		}
		return eval.Unknown
	case iterated:
		if v.Is(pointer) {
			return v.Arg(0)
		}
		return resultOf(e, at, resultOf(e, at, v, "begin"), "operator*")
	case either:
		if other := e.Value(at.List()[0]); !v.Known() || v.Kind == eval.KindNull || v.Is("_literal") && other.Known() {
			return other
		}
		return v
	case "operator*", "operator[]":
		if len(at.List()) == 0 {
			return resultOf(e, at, v, name)
		}
	}
	return operated(e, at, v, e.Value(at.List()[0]))
}

// operated returns the result of an arithmetic operator.
func operated(e *eval.Eval, at eval.Site, left, right *eval.Value) *eval.Value {
	switch {
	case left.Is(pointer) && right.Is(pointer):
		return eval.Outside("long")
	case left.Is("_literal") && right.Is("string"), isNumber(e, left) && (right.Is(pointer) || lower.OneOf(right.Name, " double float ")):
		return right
	case left.Kind == eval.KindInstance && !left.Def.IsStub() && !isNumber(e, left):
		return resultOf(e, at, left, at.Name())
	case lower.OneOf(left.Name, " char bool short "):
		return eval.Outside("int")
	}
	return left
}

// resultOf returns what a method gives, whatever its arguments.
func resultOf(e *eval.Eval, at eval.Site, v *eval.Value, method string) *eval.Value {
	if v.Kind == eval.KindFunc {
		return v
	}
	b := e.Member(at, v, method, facts.Values)
	if len(b.Targets) == 0 || b.Targets[0].Kind() != facts.Function {
		return eval.Unknown
	}
	return e.SeenThrough(b.Targets[0], e.Result(b.Targets[0].Def))
}

// isNumber reports whether a value is of an arithmetic type or of an enum.
func isNumber(e *eval.Eval, v *eval.Value) bool {
	if v.Kind == eval.KindInstance {
		return e.Upcast(v, e.Builtin(v.Def.Language(), "_enum").Def) != nil
	}
	first, _, _ := strings.Cut(v.Name, " ")
	sized := strings.HasSuffix(first, "_t") && (strings.HasPrefix(first, "int") || strings.HasPrefix(first, "uint") || strings.HasPrefix(first, "char"))
	named := lower.OneOf(first, " bool char short int long unsigned float double size_t ssize_t ptrdiff_t off_t time_t wchar_t ")
	return v.Kind == eval.KindExternal && (sized || named)
}

// enumerators returns the constants that the plain enums of a class add to it.
func enumerators(_ *eval.Eval, _ *eval.Unit, class eval.Def, name string) (defs []eval.Def) {
	for _, id := range class.Unit.Named(name) {
		if d := (eval.Def{Unit: class.Unit, ID: id}); isUnscoped(d.Parent()) && d.Parent().Parent() == class {
			defs = append(defs, d)
		}
	}
	return defs
}

func isUnscoped(d eval.Def) bool { return d.Kind() == facts.Type && d.Is(unscoped) }

// nestedClass binds a class that another announces and that is defined outside it, as class Outer::Inner {…} is.
func nestedClass(e *eval.Eval, at eval.Site, name string) eval.Binding {
	outer := at.In()
	inside := eval.Keep(outer.Children(name), func(d eval.Def) bool { return d.Kind() == facts.Type })
	if len(inside) > 0 {
		return e.Bind(inside, 0)
	}
	defs := eval.Keep(declared(e.World, at.Language(), definitionKey(qualify(outer.Name(), name)), name), func(d eval.Def) bool {
		return d.Kind() == facts.Type && e.Type(d.Site(d.Decl().Value)).Def.Same(outer)
	})
	if len(defs) == 0 {
		return eval.Unsure()
	}
	return e.Bind(ranked(at, defs)[:1], 0)
}
