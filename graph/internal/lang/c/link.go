package c

import (
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// link returns the definition of what a use names. Its other declarations, and its variants for other builds, are passed on the way.
func link(e *eval.Eval, at eval.Site, t eval.Target) eval.Binding {
	member := t.Parent().Kind() == facts.Type
	if member && t.Kind() == facts.Function && t.Receiver != nil && (t.Receiver.Kind == eval.KindType || !isVirtual(e, t.Def)) {
		t.Receiver = nil // no override can run in its place
	}
	b := eval.Binding{Status: eval.Found, Targets: []eval.Target{t}}
	if t.IsStub() || t.Kind() == facts.Type || !member && !isTopLevel(t.Def) && !t.Is(facts.Forward) || t.Kind() == facts.Local || t.Kind() == facts.Param {
		return b
	}
	if !member {
		b.Through = eval.Keep(newLookup(e, at, t.Name(), facts.Values).seen, func(d eval.Def) bool {
			return isMacro(d) || isMacro(t.Def) || scopeOf(d) == scopeOf(t.Def) && (kindOf(at.Unit.Source) == cSource || redeclares(d, t.Def))
		})
	}
	if !t.Is(facts.Forward) {
		return b
	}
	defs := ranked(at, definitions(e, at, t.Def))
	if len(defs) == 0 {
		if !t.Is(facts.Abstract) {
			b.Status = eval.Missing
		}
		return b
	}
	b.Through = append(slices.Concat(b.Through, defs[1:]), t.Def)
	if isStandard(t.Name()) && !member && !isUsual(at, defs[0]) { // it stands in where a system lacks it
		return eval.Binding{Status: eval.Foreign, Through: append(b.Through, defs[0])}
	}
	b.Targets[0].Def = defs[0]
	b.Likely = hasRival(at, defs[0], defs)
	return b
}

// definitions returns what defines a declaration, in any build.
func definitions(e *eval.Eval, at eval.Site, d eval.Def) []eval.Def {
	key, owner := d.Name(), e.Owner(d)
	if owner.Ok() {
		key = qualify(owner.Name(), key)
	}
	defs := eval.Keep(declared(e.World, d.Language(), definitionKey(key), d.Name()), func(other eval.Def) bool {
		own := other.Unit.Source == d.Unit.Source || includes(e.World, at.Unit.Source, other.Unit.Source)
		switch {
		case other.Is(facts.Forward), isMacro(other), other.Kind() == facts.Type, (other.Kind() == facts.Function) != (d.Kind() == facts.Function):
			return false
		case owner.Ok():
			return other.Decl().Receiver != 0 && e.Owner(other).Same(owner)
		case (other.Is(facts.Private) || d.Is(facts.Private)) && !own:
			return false
		case other.Decl().Receiver != 0:
			v := e.Value(other.Site(other.Decl().Receiver))
			return v.Kind == eval.KindModule && v.Name == scopeOf(d)
		}
		return isTopLevel(other) && (scopeOf(other) == scopeOf(d) || kindOf(other.Unit.Source) == cSource)
	})
	if same := eval.Keep(defs, func(other eval.Def) bool { return redeclares(d, other) }); len(same) > 0 && kindOf(same[0].Unit.Source) != cSource {
		return same
	}
	return eval.Keep(defs, func(other eval.Def) bool { return mayRedeclare(e, d, other) })
}

// redeclares reports whether two declarations of a name spell the same parameters.
func redeclares(a, b eval.Def) bool {
	return a.Kind() == b.Kind() && a.Kind() != facts.Alias && a.Is(constMethod) == b.Is(constMethod) && slices.EqualFunc(a.Params(), b.Params(), func(p, q eval.Def) bool {
		return spellingOf(p) == spellingOf(q)
	})
}

func spellingOf(param eval.Def) string { return param.Unit.String(param.Decl().Signature) }

// mayRedeclare reports whether a definition can be that of a prototype which spells its types in other words.
func mayRedeclare(e *eval.Eval, prototype, definition eval.Def) bool {
	inC := kindOf(definition.Unit.Source) == cSource
	if prototype.Is(facts.Open) || definition.Is(facts.Open) || inC && len(prototype.Params()) == 0 && prototype.Is(facts.Lenient) {
		return true
	}
	return prototype.Is(constMethod) == definition.Is(constMethod) && slices.EqualFunc(prototype.Params(), definition.Params(), func(p, q eval.Def) bool {
		return inC || !differ(e.ParamType(p), e.ParamType(q))
	})
}

// isVirtual reports whether a method says that it is virtual, or overrides one that does.
func isVirtual(e *eval.Eval, m eval.Def) bool {
	return slices.ContainsFunc(e.Lineage(m.Parent()), func(class *eval.Value) bool {
		return class.Kind != eval.KindInstance || slices.ContainsFunc(class.Def.Children(m.Name()), func(d eval.Def) bool { return d.Is(virtual) })
	})
}
