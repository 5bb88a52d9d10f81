package golang

import (
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/source"
)

// methods returns the methods of a type, which any file of its package may declare.
func methods(e *eval.Eval, from *eval.Unit, t eval.Def, name string) []eval.Def {
	if t.Decl().Parent != 0 || t.Is(facts.Interface) {
		return nil
	}
	var defs []eval.Def
	switch {
	case t.IsStub():
		defs = methodsIn(t.Unit, t, name)
	case name == "":
		words := []source.Word{source.NewWord(t.Name())}
		for _, f := range e.In(t.Unit.Source.Dir(), t.Language()) {
			if f.MayHoldAny(words) && f.Outline() != nil {
				defs = append(defs, methodsIn(f.Outline(), t, "")...)
			}
		}
	default:
		defs = declared(e.World, t.Language(), t.Unit.Source.Dir(), member{t.Name(), name})
	}
	defs = eval.Keep(defs, func(m eval.Def) bool {
		return packageName(m.Unit) == packageName(t.Unit) && (len(defs) == 1 || buildsOf(e.World, m.Unit).meets(buildsOf(e.World, t.Unit), false))
	})
	if name == "" || len(defs) < 2 {
		return defs
	}
	return seenFrom(e.World, from, defs)
}

func methodsIn(u *eval.Unit, t eval.Def, name string) (defs []eval.Def) {
	for m := range (eval.Def{Unit: u}).AllChildren() {
		if m.Decl().Receiver != 0 && (name == "" || m.Name() == name) && m.Site(m.Decl().Receiver).Head().Name() == t.Name() {
			defs = append(defs, m)
		}
	}
	return defs
}

// conforms reports whether a type has all the methods of an interface that has any.
func conforms(e *eval.Eval, t, iface eval.Def) (matched bool) {
	for _, part := range e.Lineage(iface) {
		if part.Kind != eval.KindInstance {
			continue
		}
		for wanted := range part.Def.AllChildren() {
			if !hasMethod(e, t, wanted) {
				return false
			}
			matched = true
		}
	}
	return matched
}

func hasMethod(e *eval.Eval, t, wanted eval.Def) bool {
	found := e.Member(t.Site(0), eval.Instance(t), wanted.Name(), 0)
	if found.Status != eval.Found { // it may come with an embedded type from outside
		return found.Status == eval.Foreign && t.Decl().Supers != 0 && wanted.Is(facts.Exported) && embedsOutside(e, t)
	}
	return slices.ContainsFunc(found.Targets, func(m eval.Target) bool {
		if m.Kind() != facts.Function || !m.Is(facts.Exported) && m.Unit.Source.Dir() != wanted.Unit.Source.Dir() {
			return false
		}
		// A defined type does not get the methods of the type that it is defined as.
		if owner := e.Owner(m.Def); t.Decl().Type != 0 && m.Decl().Receiver != 0 && e.Type(t.Site(t.Decl().Type)).Def.Same(owner) {
			return false
		}
		return sameSignature(e, m.Def, wanted, 0)
	})
}

func embedsOutside(e *eval.Eval, t eval.Def) bool {
	return slices.ContainsFunc(e.Lineage(t), func(part *eval.Value) bool { return part.Kind == eval.KindExternal })
}

func sameSignature(e *eval.Eval, a, b eval.Def, depth int) bool {
	params := func(fn eval.Def) []eval.Def {
		return eval.Keep(fn.Params(), func(p eval.Def) bool { return !p.Is(facts.SelfParam) })
	}
	return (a.Decl().Type == 0) == (b.Decl().Type == 0) && sameType(e, e.Result(a), e.Result(b), depth) &&
		slices.EqualFunc(params(a), params(b), func(p, q eval.Def) bool {
			return p.Is(facts.Variadic) == q.Is(facts.Variadic) && sameType(e, e.ParamType(p), e.ParamType(q), depth)
		})
}

// sameType reports whether two types may be identical. What cannot be told counts as so.
func sameType(e *eval.Eval, a, b *eval.Value, depth int) bool {
	same := func(a, b *eval.Value) bool { return sameType(e, a, b, depth+1) }
	vague := func(v *eval.Value) bool {
		return !v.Known() || v.Kind == eval.KindVar || v.Kind == eval.KindBoth || v.Kind == eval.KindInstance && v.Def.Name() == ""
	}
	switch {
	case (a.Kind == eval.KindTuple) != (b.Kind == eval.KindTuple):
		return false
	case vague(a), vague(b), depth > 4:
		return true
	case a.Kind == eval.KindExternal && b.Kind == eval.KindExternal:
		return a.Name == b.Name || mayBeAlias(a.Name) && mayBeAlias(b.Name)
	case a.Kind != b.Kind:
		return false
	case a.Kind == eval.KindFunc:
		return sameSignature(e, a.Def, b.Def, depth+1)
	}
	return a.Def.Same(b.Def) && slices.EqualFunc(a.Args, b.Args, same)
}

// mayBeAlias reports whether a type from outside the repository is known to have a second name.
func mayBeAlias(name string) bool {
	switch name {
	case "byte", "uint8", "rune", "int32", "os.FileInfo", "io/fs.FileInfo", "os.FileMode", "io/fs.FileMode", "os.DirEntry", "io/fs.DirEntry":
		return true
	}
	return false
}

// ranged evaluates a variable of a range loop: what a container holds, or what an iterator yields.
func ranged(e *eval.Eval, at eval.Site) *eval.Value {
	over := e.Value(at.X())
	if b := e.Member(at, over, at.Name(), 0); b.Status == eval.Found {
		return e.ValueOf(b)
	}
	if yield := e.ParamOf(at, over, 0); yield.Known() {
		if at.Name() == keyMember {
			return e.ParamOf(at, yield, 0)
		}
		return e.ParamOf(at, yield, 1)
	}
	if over.Kind == eval.KindInstance && at.Name() == keyMember {
		return over // an integer type
	}
	return e.ValueOf(e.Member(at, over, at.Name(), 0))
}
