package rust

import (
	"slices"
	"strconv"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// The special operations, each with the source that it stands for.
const (
	associated   = "associated" // X::Name
	withBindings = "bindings"   // X<Name = T>
	asTrait      = "as"         // <X as Trait>
	annotated    = "annotated"  // let _: X = value
	instance     = "instance"   // X { … }
	matched      = "matched"    // let Shape(field) = X
	iterated     = "iterated"   // for _ in X
	indexed      = "indexed"    // X[i]
	sliced       = "sliced"     // X[i..j]
	operated     = "operated"   // X + y
)

func special(e *eval.Eval, at eval.Site) *eval.Value {
	operands := at.List()
	switch at.Name() {
	case associated:
		return associatedType(e, at, e.Type(at.X()), operands[0].Name())
	case withBindings:
		return withArguments(e.Type(at.X()), func(name string) *eval.Value {
			if i := slices.IndexFunc(operands, func(s eval.Site) bool { return s.Name() == name }); i >= 0 {
				return e.Type(operands[i].X())
			}
			return nil
		})
	case asTrait:
		if v := e.Type(at.X()); e.Static(v).Kind == eval.KindInstance {
			return v
		}
		return e.Type(operands[0])
	case annotated:
		return filled(e, e.Type(at.X()), operands[0])
	case instance:
		return madeBy(e, e.Value(at.X()))
	}
	v := mostSpecific(e.Value(at.X()).Options())
	switch at.Name() {
	case matched:
		return matchedPart(e, at, v, e.Value(operands[0]), operands[1].Name())
	case iterated:
		return itemOf(e, at, v)
	case indexed:
		if e.Value(operands[0]).Is("Range") {
			return resultOf(e, at, v, "_slice")
		}
		return resultOf(e, at, v, "index")
	case sliced:
		return resultOf(e, at, v, "_slice")
	}
	if v.Kind == eval.KindInstance && v.Def.IsStub() {
		return v
	}
	return resultOf(e, at, v, operands[0].Name())
}

// filled returns a declared type, with the item that Vec<_> leaves out taken from the iterator that fills it.
func filled(e *eval.Eval, declared *eval.Value, value eval.Site) *eval.Value {
	if declared.Kind != eval.KindInstance || len(declared.Args) != 1 || declared.Args[0].Known() {
		return declared
	}
	if callee := value.Head(); value.Expr().IsCall() && callee.Name() == "collect" && !declared.Is("Option") && !declared.Is("Result") {
		return eval.Instance(declared.Def, itemOf(e, value, e.Value(callee.X())))
	}
	return declared
}

// madeBy returns the value that a struct or a variant makes.
func madeBy(e *eval.Eval, shape *eval.Value) *eval.Value {
	switch {
	case shape.Kind == eval.KindFunc:
		return eval.Instance(shape.Def.Parent())
	case shape.Kind == eval.KindType && !shape.Def.Ok():
		return shape.Args[0]
	}
	v, _ := instanceOf(e, shape)
	return v
}

// matchedPart returns a field of a value that matches a struct or a variant.
func matchedPart(e *eval.Eval, at eval.Site, v, shape *eval.Value, field string) *eval.Value {
	made := e.Static(madeBy(e, shape))
	if made.Kind != eval.KindInstance || field == "" {
		return eval.Unknown
	}
	for range maxDerefs {
		if v = e.Static(v); v.Def.Same(made.Def) {
			made = v
		} else if v.Is("Guard") && made.Is("Result") {
			return v
		}
		if v = pointee(e, v); v == nil {
			break
		}
	}
	if shape.Kind != eval.KindFunc {
		return e.ValueOf(e.Member(at, made, field, facts.Values))
	}
	for i, p := range shape.Def.Params() {
		if p.Name() == field || strconv.Itoa(i) == field {
			return e.SeenFrom(made, e.ParamType(p))
		}
	}
	return eval.Unknown
}

// maxDerefs bounds the pointers that a pattern is matched through.
const maxDerefs = 3

// associatedType returns the type that an impl of v, or a bound on it, gives a name.
func associatedType(e *eval.Eval, at eval.Site, v *eval.Value, name string) *eval.Value {
	if block := at.In().Around(facts.Namespace); block.Ok() && at.X().Expr().Op == facts.OpSelf && isImpl(block.Decl()) {
		for _, own := range eval.InSpace(block.Children(name), facts.Types) {
			return e.Type(own.Site(own.Decl().Type))
		}
	}
	for _, part := range parts(e.Static(v)) {
		if part.Kind != eval.KindInstance {
			continue
		}
		for _, ancestor := range e.Lineage(part.Def) {
			if ancestor.Kind != eval.KindInstance || !ancestor.Def.Is(facts.Interface) {
				continue
			}
			for i, p := range ancestor.Def.TypeParams() {
				if p.Name() != name {
					continue
				}
				if given := e.SeenFrom(part, ancestor.Arg(i)); given.Known() {
					return given
				}
				return e.Type(p.Site(p.Decl().Type))
			}
		}
		if b := e.Member(at, part, name, facts.Types); b.Status == eval.Found {
			return e.TypeOf(b, nil)
		}
	}
	return eval.Unknown
}

// resultOf returns what a method gives, whatever its arguments.
func resultOf(e *eval.Eval, at eval.Site, v *eval.Value, method string) *eval.Value {
	b := e.Member(at, v, method, facts.Methods)
	if len(b.Targets) == 0 || b.Targets[0].Kind() != facts.Function {
		return eval.Unknown
	}
	return e.SeenThrough(b.Targets[0], e.Result(b.Targets[0].Def))
}

// itemOf returns what a loop over a value yields.
func itemOf(e *eval.Eval, at eval.Site, v *eval.Value) *eval.Value {
	iterator := resultOf(e, at, v, "into_iter")
	return resultOf(e, at, iterator, "next").Arg(0)
}
