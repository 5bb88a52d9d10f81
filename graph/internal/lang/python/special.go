package python

import (
	"path"
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// The operations that only this language evaluates.
const (
	itemOp     = "item"     // what a loop over X yields
	indexOp    = "index"    // List[0] if X is a tuple, else List[1]
	assignedOp = "assigned" // X, which was assigned to a variable that is declared to be List[0]
	excludeOp  = "exclude"  // X, where it is not like List[0]
	superOp    = "super"    // X, seen as its supertypes
	fixtureOp  = "fixture"  // what the fixture X gives
)

func special(e *eval.Eval, at eval.Site) *eval.Value {
	v := e.Value(at.X())
	switch at.Name() {
	case itemOp:
		return v.Each(func(v *eval.Value) *eval.Value { return item(e, at, v) })
	case indexOp:
		if v.Kind == eval.KindTuple {
			return e.Value(at.List()[0])
		}
		return e.Value(at.List()[1])
	case assignedOp:
		// An empty container knows nothing of its items, and a guess is worth less than a declaration.
		if vague := len(v.Args) > 0 && v.Kind == eval.KindInstance || v.Kind <= eval.KindExternal || v.Def.Ok() && v.Def.IsStub(); vague || v.Likely {
			return e.Value(at.List()[0])
		}
		return v
	case superOp:
		above := *v
		above.Super, above.Self = v.Kind == eval.KindInstance, v
		return &above
	case excludeOp:
		classes := e.Value(at.List()[0]).Options()
		rest := slices.DeleteFunc(slices.Clone(v.Options()), func(option *eval.Value) bool {
			return slices.ContainsFunc(classes, func(class *eval.Value) bool { return e.Upcast(option, class.Def) != nil })
		})
		if len(rest) == 0 || len(rest) == len(v.Options()) {
			return v
		}
		return eval.Union(rest...)
	}
	given := e.ResultOf(at, v)
	if given.Is("Generator") || given.Is("Iterator") {
		return given.Arg(0)
	}
	return given
}

func item(e *eval.Eval, at eval.Site, v *eval.Value) *eval.Value {
	if class := e.Static(v); class.Kind == eval.KindType { // an enum, by its name or as cls
		return eval.Instance(class.Def)
	}
	for _, method := range []string{"__iter__", "__aiter__"} {
		if b := e.Member(at, v, method, 0); b.Status == eval.Found {
			v = e.ResultOf(at, e.ValueOf(b))
			break
		}
	}
	for _, method := range []string{"__next__", "__anext__"} {
		if b := e.Member(at, v, method, 0); b.Status == eval.Found {
			return e.ResultOf(at, e.ValueOf(b))
		}
	}
	return e.ValueOf(e.Member(at, v, itemMember, 0))
}

// fixture finds a pytest fixture: in the test's class, in its module, then in each conftest.py on the way up.
func fixture(e *eval.Eval, at eval.Site, name string) eval.Binding {
	asker := at.In()
	usable := func(b eval.Binding) eval.Binding {
		return b.Keep(func(t eval.Target) bool {
			return !t.Same(asker) && slices.ContainsFunc(t.Unit.ExprList(t.Decl().Decorators), func(id facts.ExprID) bool {
				return t.Site(id).Head().Name() == "fixture"
			})
		})
	}
	if class := asker.Around(facts.Type); class.Ok() {
		if b := usable(e.Member(at, eval.Instance(class), name, 0)); len(b.Targets) > 0 {
			return b
		}
	}
	f := at.Unit.Source
	for dir, last := f.Dir(), false; ; dir = path.Dir(dir) {
		if f != nil {
			if b := usable(topLevel(e, at, f, name)); len(b.Targets) > 0 {
				return b
			}
		}
		if last {
			return eval.Is(eval.Outside(name)) // a plugin's
		}
		f, last = e.File(path.Join(dir, "conftest.py")), dir == "."
	}
}

// conforms reports whether a class has all that a protocol asks for.
func conforms(e *eval.Eval, t, protocol eval.Def) bool {
	asked := 0
	for _, part := range e.Lineage(protocol) {
		if part.Kind != eval.KindInstance || part.Def.IsStub() {
			continue
		}
		for member := range part.Def.AllChildren() {
			if asked++; e.Member(t.Site(0), eval.Instance(t), member.Name(), 0).Status != eval.Found {
				return false
			}
		}
	}
	return asked > 0 && !t.Is(facts.Interface)
}
