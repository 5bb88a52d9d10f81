package php

import (
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// The operations that only this language evaluates.
const (
	itemOp       = "item"       // what foreach takes from X
	indexOp      = "index"      // X[List[0]]
	nthOp        = "nth"        // X[1]: what X's offsetGet returns, or else the item List[0]
	storeOp      = "store"      // X, once List[0] has been put in it
	guessOp      = "guess"      // X, as a guess
	documentedOp = "documented" // the type X of a doc comment, for what is declared as List[0]
	inheritedOp  = "inherited"  // the type that an overridden method gives the parameter List[0], or its result; else X
)

func special(e *eval.Eval, at eval.Site) *eval.Value {
	switch at.Name() {
	case itemOp:
		return e.Value(at.X()).Each(func(v *eval.Value) *eval.Value { return item(e, at, v) })
	case nthOp:
		if got, ok := offsetGet(e, e.Value(at.X())); ok {
			return got
		}
		return e.Value(at.List()[0])
	case indexOp:
		return e.Value(at.X()).Each(func(v *eval.Value) *eval.Value { return index(e, at, v) })
	case storeOp:
		return e.Value(at.X()).Each(func(v *eval.Value) *eval.Value {
			if !v.Is(arrayType) || v.Arg(0).Known() && v.Arg(0).Kind != eval.KindNull {
				return v
			}
			return e.Builtin(at.Language(), arrayType, e.Value(at.List()[0]).Guess())
		})
	case documentedOp:
		if documented := e.Type(at.X()); documented.Known() && (documented.Kind != eval.KindExternal || len(documented.Args) > 0) {
			return documented
		}
		return e.Type(at.List()[0])
	case inheritedOp:
		return inherited(e, at)
	}
	return e.Value(at.X()).Guess()
}

func item(e *eval.Eval, at eval.Site, v *eval.Value) *eval.Value {
	if v.Kind == eval.KindNull || v.Kind == eval.KindNever {
		return v
	}
	if own := e.ValueOf(e.Member(at, v, itemMember, 0)); own.Known() && own.Kind != eval.KindExternal {
		return own
	}
	if iterator := resultOf(e, v, "getIterator"); iterator.Known() {
		return e.ValueOf(e.Member(at, iterator, itemMember, 0))
	}
	return resultOf(e, v, "current")
}

// resultOf returns what a method of a value returns, if it has one.
func resultOf(e *eval.Eval, v *eval.Value, method string) *eval.Value {
	if v = e.Static(v); v.Kind == eval.KindInstance {
		for _, ancestor := range e.Lineage(v.Def) {
			if ancestor.Kind == eval.KindInstance && len(ancestor.Def.Children(method)) > 0 {
				return e.Result(ancestor.Def.Children(method)[0])
			}
		}
	}
	return eval.Unknown
}

// offsetGet returns what indexing gives of an ArrayAccess, if its class names a type for that.
func offsetGet(e *eval.Eval, v *eval.Value) (*eval.Value, bool) {
	got := resultOf(e, v, "offsetGet")
	return got, got.Known() && got.Kind != eval.KindVar
}

func index(e *eval.Eval, at eval.Site, v *eval.Value) *eval.Value {
	key := at.List()[0]
	literal := key.Expr().Op == facts.OpString
	if v.Kind == eval.KindInstance && v.Def.Name() == "" && literal { // a shape
		return e.ValueOf(e.Member(at, v, key.Name(), 0))
	}
	if got, ok := offsetGet(e, v); ok {
		return got
	}
	if found := item(e, at, v); !literal || found.Kind != eval.KindUnion {
		return found
	}
	return eval.Unknown // a record, in which each key has a type of its own
}

func inherited(e *eval.Eval, at eval.Site) *eval.Value {
	method, own := at.In(), at.X()
	position := -1
	if params := at.List(); len(params) > 0 {
		own = params[0]
		position = slices.Index(method.Unit.DeclList(method.Decl().Params), facts.DeclID(own.Expr().N()))
	}
	for _, ancestor := range e.Lineage(method.Parent())[1:] {
		if ancestor.Kind != eval.KindInstance {
			continue
		}
		for _, base := range eval.InSpace(ancestor.Def.Children(method.Name()), facts.Methods) {
			if position >= len(base.Params()) {
				continue
			}
			if position >= 0 {
				base = base.Params()[position]
			}
			if v := e.Type(base.Site(base.Decl().Type)); v.Known() && v.Kind != eval.KindVar {
				return v
			}
		}
	}
	return e.Value(own)
}
