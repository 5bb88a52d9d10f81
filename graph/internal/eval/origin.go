package eval

import "ripple/graph/internal/facts"

// maxOrigin bounds the steps from a value back to its library. A builder's chain of calls takes two for each.
const maxOrigin = 128

// Origin returns the qualified way by which a value came from a library, or "" if it did not or that cannot be told:
//
//	r := chi.NewRouter()
//	r.Get                  // github.com/go-chi/chi/v5.NewRouter().Get
//	func f(r chi.Router)
//	r.Get                  // github.com/go-chi/chi/v5.Router.Get
func (e *Eval) Origin(at Site) string { return e.origin(at, maxOrigin) }

func (e *Eval) origin(at Site, steps int) string {
	if steps == 0 {
		return ""
	}
	switch at.Expr().Op {
	case facts.OpCall, facts.OpNew:
		if fn := e.Value(at.X()); fn.Kind == KindFunc && !fn.Def.IsStub() {
			return e.heldOrigin(fn.Def, steps)
		}
		return suffixed(e.origin(at.X(), steps-1), "()")
	case facts.OpApply, facts.OpCast, facts.OpTypeOf, facts.OpUnwrap, facts.OpNarrow, facts.OpNamed:
		return e.origin(at.X(), steps-1)
	case facts.OpName, facts.OpMember, facts.OpModule:
		return e.namedOrigin(at, steps)
	}
	return outsideName(e.Value(at))
}

func (e *Eval) namedOrigin(at Site, steps int) string {
	b := e.Resolve(at)
	if len(b.Targets) > 0 {
		t := b.Targets[0]
		if t.IsStub() || t.Kind() == facts.Function || t.Kind() == facts.Type {
			return ""
		}
		return e.heldOrigin(t.Def, steps)
	}
	if name := outsideName(b.Value); name != "" || at.Expr().Op != facts.OpMember {
		return name
	}
	// class Cart(models.Model) gets Cart.objects from the library.
	if receiver := e.concrete(e.Value(at.X())); receiver.Kind == KindInstance || receiver.Kind == KindType {
		for _, ancestor := range e.Lineage(receiver.Def) {
			if name := outsideName(ancestor); name != "" {
				return name + "." + at.Name()
			}
		}
		return ""
	}
	return suffixed(e.origin(at.X(), steps-1), "."+at.Name())
}

// heldOrigin returns the origin of what a variable holds or a function returns.
func (e *Eval) heldOrigin(d Def, steps int) string {
	if d.Decl().Type != 0 {
		return e.origin(d.Site(d.Decl().Type), steps-1)
	}
	d = d.withBody()
	return e.origin(d.Site(d.Decl().Value), steps-1)
}

func outsideName(v *Value) string {
	if v == nil || v.Kind != KindExternal {
		return ""
	}
	return v.Name
}

func suffixed(origin, suffix string) string {
	if origin == "" {
		return ""
	}
	return origin + suffix
}
