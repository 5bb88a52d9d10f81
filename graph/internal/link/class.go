package link

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/source"
)

// This file serves the rows that name a class or its fields in a text, as "shop.Cart" or "paid_at".

type classKey struct{ name string }

// ClassNamed returns the one class with a name. What goes before its last dot chooses among namesakes, by their paths.
func (m Match) ClassNamed(name string) eval.Def {
	return eval.Memo(m.World, classKey{name}, func() eval.Def {
		bare := LastPart(name)
		words := []source.Word{source.NewWord(bare)}
		var classes []eval.Def
		for _, f := range m.Files() {
			if bare != "" && !f.Hosted() && !f.IsTest() && f.MayHoldAny(words) {
				classes = append(classes, f.Types(bare)...)
			}
		}
		if folder := strings.ReplaceAll(strings.TrimSuffix(name, bare), ".", "/"); len(classes) > 1 {
			classes = eval.Keep(classes, func(d eval.Def) bool { return strings.Contains(d.Unit.Source.Path, folder) })
		}
		if len(classes) > 1 { // a model often has a namesake among the serialisers
			classes = eval.Keep(classes, func(d eval.Def) bool { return strings.Contains(d.Unit.Source.Path, "model") })
		}
		if len(classes) != 1 {
			return eval.Def{}
		}
		return classes[0]
	})
}

// ClassOf returns the class of the repository that a value is, or is an instance of.
func (m Match) ClassOf(v *eval.Value) eval.Def {
	for _, option := range v.Options() {
		option = m.Static(option)
		if isClass := option.Kind == eval.KindType || option.Kind == eval.KindInstance; isClass && !option.Def.IsStub() {
			return option.Def
		}
	}
	return eval.Def{}
}

// Members returns what a class or its nearest supertype declares under the first of some names, private or not.
func (m Match) Members(class eval.Def, names ...string) []eval.Def {
	for _, ancestor := range slices.Concat([]*eval.Value{eval.Instance(class)}, m.Lineage(class)) {
		for _, name := range names {
			if !ancestor.Def.Ok() || ancestor.Def.IsStub() {
				break
			}
			if members := m.OwnMembers(ancestor.Def.Unit, ancestor.Def, name); len(members) > 0 {
				return members[:1]
			}
		}
	}
	return nil
}

// Property is [Match.Members] for a field that a getter may stand for.
func (m Match) Property(class eval.Def, name string) []eval.Def {
	return m.Members(class, name, "get"+Capitalise(name), "is"+Capitalise(name))
}
