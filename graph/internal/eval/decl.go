package eval

import (
	"slices"

	"ripple/graph/internal/facts"
)

func (d Def) valueSlot() *slot { return d.Unit.decls.slot(int(d.ID), len(d.Unit.Decls)) }
func (d Def) typeSlot() *slot  { return d.Unit.types.slot(int(d.ID), len(d.Unit.Decls)) }

// DeclValue returns the value of a declaration, in terms of the type parameters around it.
func (e *Eval) DeclValue(d Def) *Value {
	decl := d.Decl()
	switch decl.Kind {
	case 0:
		return &Value{Kind: KindModule, File: d.Unit.Source, Language: d.Language()}
	case facts.Function:
		if decl.Is(facts.Getter) {
			return e.Result(d)
		}
		return function(d)
	case facts.Type, facts.TypeParam:
		if decl.Kind == facts.Type && !decl.Is(facts.Synonym) {
			return (&Value{Kind: KindType, Def: d}).with(nil)
		}
		return classOf(e.typeNamed(d, nil))
	case facts.Namespace:
		return &Value{Kind: KindModule, Def: d, Language: d.Language()}
	case facts.Alias:
		return e.ValueOf(e.behind(d))
	}
	return e.memo(d.valueSlot(), func() *Value {
		if decl.Kind == facts.Param {
			return e.param(d)
		}
		return e.declared(d)
	})
}

// Result returns what a function returns, in terms of its own type parameters.
func (e *Eval) Result(fn Def) *Value {
	return e.memo(fn.valueSlot(), func() *Value { return e.declared(fn) })
}

func (e *Eval) declared(d Def) *Value {
	decl := d.Decl()
	if decl.Type != 0 {
		return e.Type(d.Site(decl.Type))
	}
	if whole := d.withBody(); whole != d {
		return e.Result(whole)
	}
	if d.annotated() {
		if v := e.ResultOf(d.Site(decl.Context), e.Value(d.Site(decl.Context))); v.Known() && !v.open {
			return v
		}
	}
	return e.Value(d.Site(decl.Value)).guessIf(decl.Is(facts.Inferred))
}

// annotated reports whether a function is the value of a variable that has a type, which then speaks for it.
func (d Def) annotated() bool {
	return d.Kind() == facts.Function && d.Decl().Name != 0 && d.Site(d.Decl().Context).Expr().Op == facts.OpCast
}

// param returns the value that a parameter has inside its function.
func (e *Eval) param(p Def) *Value {
	decl, fn, language := p.Decl(), p.Parent(), p.Language()
	var v *Value
	switch {
	case decl.Is(facts.Keywords) && decl.Type != 0: // **inks: Ink is a dict[str, Ink]
		return e.Builtin(language, language.Names.Mapping, e.Builtin(language, language.Names.String), e.Type(p.Site(decl.Type)))
	case decl.Is(facts.Keywords):
		return External
	case decl.Type != 0:
		v = e.Type(p.Site(decl.Type))
	case decl.Is(facts.SelfParam):
		return e.Value(p.Site(decl.Value))
	case fn.Decl().Context != 0:
		index := slices.Index(fn.Unit.DeclList(fn.Decl().Params), p.ID)
		v = e.ParamOf(fn.Site(fn.Decl().Context), e.Value(fn.Site(fn.Decl().Context)), index)
	default:
		v = Unknown
	}
	if decl.Is(facts.Variadic) {
		return e.Builtin(language, language.Names.Sequence, v)
	}
	if v.Known() || decl.Type != 0 {
		return v
	}
	if fallback := e.Value(p.Site(decl.Value)); fallback.Kind != KindNull {
		return fallback.Guess()
	}
	return Unknown
}

// ParamType returns the type that a parameter asks for; for a variadic one, that of one argument.
func (e *Eval) ParamType(p Def) *Value {
	if p.Decl().Type == 0 && (!p.Parent().annotated() || p.Is(facts.Variadic)) {
		return Unknown
	}
	if !p.Is(facts.Variadic | facts.Keywords) {
		return e.DeclValue(p)
	}
	return e.memo(p.typeSlot(), func() *Value { return e.Type(p.Site(p.Decl().Type)) })
}

// Owner returns the type that a declaration is a member of, if any.
func (e *Eval) Owner(d Def) Def {
	if receiver := d.Decl().Receiver; receiver != 0 {
		v := e.Type(d.Site(receiver))
		if v.Kind == KindBoth { // the type has a variant for each platform
			v = v.Args[0]
		}
		if v.Kind == KindInstance {
			return v.Def
		}
	}
	if d.ID != 0 && d.Parent().Kind() == facts.Type {
		return d.Parent()
	}
	return Def{}
}

// concrete replaces a type variable by what is known of it: its bound, or for a receiver, its type.
func (e *Eval) concrete(v *Value) *Value {
	for range maxLevels {
		switch {
		case v.Kind == KindType && !v.Def.Ok():
			return classOf(e.concrete(v.Args[0])).guessIf(v.Likely)
		case v.Kind != KindVar:
			return v
		case v.Def.Kind() == facts.Type:
			return e.ownInstance(v.Def).guessIf(v.Likely)
		}
		v = e.bound(v.Def).guessIf(v.Likely)
	}
	return Unknown
}

func (e *Eval) bound(param Def) *Value {
	if param.Decl().Type != 0 {
		return e.memo(param.typeSlot(), func() *Value { return e.Type(param.Site(param.Decl().Type)) })
	}
	if l := param.Language(); l.Rules.Nominal && l.Names.Object != "" {
		return e.Builtin(l, l.Names.Object)
	}
	return Unknown
}

// ownInstance returns an instance of a type as its own methods see it.
func (e *Eval) ownInstance(t Def) *Value { return Instance(t, mapped(e.typeParams(t), variable)...) }
