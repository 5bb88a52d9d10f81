package rust

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

type implsKey struct {
	name string
	// local is the file of a type that is declared in a function, whose blocks no skim sees.
	local *eval.Unit
}

// impls returns the impl blocks of a type.
func impls(e *eval.Eval, t eval.Def) []eval.Def {
	key := implsKey{name: t.Name()}
	if t.IsStub() || !isModule(t.Parent()) {
		key.local = t.Unit
	}
	named := eval.Memo(e.World, key, func() (blocks []eval.Def) {
		if key.local != nil {
			if blocks = implsIn(t.Unit, key.name); !t.IsStub() {
				return blocks
			}
		}
		for _, f := range declaring(e.World, t.Language(), implKey(key.name)) {
			if u := f.Outline(); u != nil {
				blocks = append(blocks, eval.Keep(implsIn(u, key.name), isShared)...)
			}
		}
		return blocks
	})
	return eval.Keep(named, func(block eval.Def) bool {
		v := selfOf(e, block)
		return v.Kind == eval.KindInstance && v.Def.Same(t)
	})
}

// isShared reports whether a declaration lies in no function, so that every unit of its file has it.
func isShared(d eval.Def) bool { return !d.Parent().Around(facts.Function).Ok() }

func implsIn(u *eval.Unit, typ string) (blocks []eval.Def) {
	for id := range u.Decls {
		if d := (eval.Def{Unit: u, ID: facts.DeclID(id)}); isImpl(d.Decl()) && d.Site(d.Decl().Receiver).Head().Name() == typ {
			blocks = append(blocks, d)
		}
	}
	return blocks
}

// selfOf returns the type that an impl block, or a member of one, is for.
func selfOf(e *eval.Eval, d eval.Def) *eval.Value { return e.Type(d.Site(d.Decl().Receiver)) }

// traitOf returns the trait that a block implements, or nil.
func traitOf(e *eval.Eval, block eval.Def) *eval.Value {
	if supers := block.Unit.ExprList(block.Decl().Supers); len(supers) > 0 {
		return e.Type(block.Site(supers[0]))
	}
	return nil
}

// members returns what a type's impl blocks declare. Its own hide those of its traits.
func members(e *eval.Eval, _ *eval.Unit, t eval.Def, name string) []eval.Def {
	var own, ofTraits []eval.Def
	for _, block := range impls(e, t) {
		defs := block.Children(name)
		if name == "" {
			defs = slices.Collect(block.AllChildren())
		}
		if block.Decl().Supers == 0 {
			own = append(own, defs...)
		} else {
			ofTraits = append(ofTraits, defs...)
		}
	}
	return append(own, ofTraits...)
}

// traits returns the traits that a type implements. The standard library's are left out unless the stubs
// describe them: their methods are known by name, and would otherwise make every absent method a doubt.
func traits(e *eval.Eval, t eval.Def) (supers []*eval.Value) {
	for _, block := range impls(e, t) {
		trait := traitOf(e, block)
		if trait == nil || trait.Kind == eval.KindExternal && strings.HasPrefix(trait.Name, "std.") {
			continue
		}
		if t.IsStub() && trait.Kind != eval.KindInstance {
			continue
		}
		supers = append(supers, e.SeenThrough(e.Receive(block.Site(0), block, e.Generic(t)), withAssociated(e, block, trait)))
		if block.Is(facts.Open) && trait.Kind == eval.KindInstance && !trait.Def.IsStub() {
			supers = append(supers, eval.Unknown) // for what the macros in it make
		}
	}
	// The checks go by the first to tell whether the type has methods that cannot be read.
	rank := func(v *eval.Value) int {
		switch {
		case !v.Known():
			return 0
		case v.Kind == eval.KindInstance && !v.Def.IsStub():
			return 1
		}
		return 2
	}
	slices.SortStableFunc(supers, func(a, b *eval.Value) int { return rank(a) - rank(b) })
	return supers
}

// withAssociated returns a trait with the associated types that a block gives it.
func withAssociated(e *eval.Eval, block eval.Def, trait *eval.Value) *eval.Value {
	return withArguments(trait, func(name string) *eval.Value {
		for _, d := range eval.InSpace(block.Children(name), facts.Types) {
			return e.Type(d.Site(d.Decl().Type))
		}
		return nil
	})
}

// withArguments returns a trait with the arguments that given has for the names of its parameters.
func withArguments(trait *eval.Value, given func(name string) *eval.Value) *eval.Value {
	if trait.Kind != eval.KindInstance {
		return trait
	}
	var arguments []*eval.Value
	for i, p := range trait.Def.TypeParams() {
		v := given(p.Name())
		if v == nil {
			v = trait.Arg(i)
		}
		arguments = append(arguments, v)
	}
	return eval.Instance(trait.Def, arguments...)
}

type methodsKey string

// methodsNamed returns the functions of a name in all impl blocks and traits.
func methodsNamed(e *eval.Eval, language *eval.Language, name string) []eval.Def {
	return eval.Memo(e.World, methodsKey(name), func() (defs []eval.Def) {
		for _, f := range declaring(e.World, language, functionKey(name)) {
			defs = append(defs, eval.Keep(f.Declared(name), func(d eval.Def) bool { return d.Decl().Space == facts.Methods && isShared(d) })...)
		}
		return defs
	})
}

// agrees judges whether two types are the same. A type parameter, or what is unknown, may be anything.
func agrees(a, b *eval.Value) eval.Fit {
	vague := func(v *eval.Value) bool {
		return v.Kind == eval.KindInstance && v.Def.Is(facts.Interface) || v.Kind == eval.KindExternal && v.Name == "" ||
			v.Kind != eval.KindInstance && v.Kind != eval.KindTuple && v.Kind != eval.KindExternal
	}
	switch {
	case a.Kind == b.Kind && a.Def.Ok() && a.Def.Same(b.Def):
	case vague(a), vague(b):
		return eval.Maybe
	case a.Kind != b.Kind, a.Def.Ok(), a.Name != b.Name:
		return eval.No
	}
	for i := range min(len(a.Args), len(b.Args)) {
		if agrees(a.Args[i], b.Args[i]) == eval.No {
			return eval.No
		}
	}
	return eval.Yes
}
