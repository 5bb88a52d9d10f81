package query

import (
	"context"
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/internal/data/symbol"
)

// Relative is a type or a method that is related to another by inheritance.
type Relative struct {
	eval.Def
	Relation symbol.Relation
	// Depth is 1 for a direct supertype or subtype.
	Depth int
}

// Describe returns the symbols of some relatives.
func Describe(relatives []Relative) []symbol.Relative {
	described := make([]symbol.Relative, len(relatives))
	for i, k := range relatives {
		described[i] = symbol.Relative{Symbol: Symbol(k.Def), Relation: k.Relation, Depth: k.Depth}
	}
	return described
}

// Supers returns the supertypes of a type, or the methods that a method overrides, nearest first.
func (q *Query) Supers(ctx context.Context, d eval.Def) ([]Relative, error) {
	e := q.NewEval()
	t, methods := d, []eval.Def{d}
	if d.Kind() == facts.Type {
		methods = methodsOf(e, d)
	} else if t = e.Owner(d); !t.Ok() {
		return nil, nil
	}
	supers := declaredSupers(e, t)
	if t.Language().Conforms != nil {
		for _, m := range methods {
			namesakes, err := q.namesakes(ctx, m)
			if err != nil {
				return nil, err
			}
			for _, other := range namesakes {
				if iface := e.Owner(other); iface.Ok() && iface.Is(facts.Listed) && isNew(supers, t, iface) && e.IsSubtype(t, iface) {
					supers = append(supers, Relative{iface, symbol.Implements, 1})
				}
			}
		}
	}
	if d.Kind() == facts.Type {
		return supers, nil
	}
	return membersOf(e, supers, d, func(other eval.Def) bool { return e.Overrides(d, other) }), nil
}

func isNew(relatives []Relative, start, d eval.Def) bool {
	return !d.Same(start) && !slices.ContainsFunc(relatives, func(k Relative) bool { return k.Same(d) })
}

func declaredSupers(e *eval.Eval, t eval.Def) []Relative {
	relatives := []Relative{{Def: t}}
	for i := 0; i < len(relatives); i++ {
		for _, super := range e.Supers(relatives[i].Def) {
			if super.Kind == eval.KindInstance && !super.Def.IsStub() && super.Def.Is(facts.Listed) && isNew(relatives, t, super.Def) {
				relatives = append(relatives, Relative{super.Def, relationOf(t, super.Def), relatives[i].Depth + 1})
			}
		}
	}
	return relatives[1:]
}

// Subs returns the subtypes of a type, or the methods that override a method, nearest first.
func (q *Query) Subs(ctx context.Context, d eval.Def) ([]Relative, error) {
	e := q.NewEval()
	if d.Kind() == facts.Type {
		return q.subtypes(ctx, e, d)
	}
	owner := e.Owner(d)
	if !owner.Ok() || d.Is(facts.Constructor|facts.Static|facts.Private) || d.Language().Rules.Embedding && !owner.Is(facts.Interface) {
		return nil, nil
	}
	subs, err := q.subtypes(ctx, e, owner)
	return membersOf(e, subs, d, func(other eval.Def) bool { return e.Overrides(other, d) }), err
}

// membersOf returns the namesakes of m in some types that are related to it.
func membersOf(e *eval.Eval, types []Relative, m eval.Def, related func(eval.Def) bool) (relatives []Relative) {
	for _, t := range types {
		for _, other := range e.OwnMembers(t.Unit, t.Def, m.Name()) {
			if Principal(other) == other && related(other) {
				relatives = append(relatives, Relative{other, t.Relation, t.Depth})
			}
		}
	}
	return relatives
}

func (q *Query) subtypes(ctx context.Context, e *eval.Eval, t eval.Def) ([]Relative, error) {
	var relatives []Relative
	for level, depth := []eval.Def{t}, 1; len(level) > 0; depth++ {
		uses, err := q.Uses(ctx, level, nil)
		if err != nil {
			return nil, err
		}
		level = nil
		for _, hit := range slices.Concat(uses...) {
			if sub := subtypeAt(e, hit); sub.Ok() && isNew(relatives, t, sub) {
				relatives, level = append(relatives, Relative{sub, relationOf(sub, t), depth}), append(level, sub)
			}
		}
	}
	conformers, err := q.conformers(ctx, e, t)
	for _, sub := range conformers {
		if isNew(relatives, t, sub) {
			relatives = append(relatives, Relative{sub, symbol.Implements, 1})
		}
	}
	slices.SortStableFunc(relatives, func(a, b Relative) int { return a.Depth - b.Depth })
	return relatives, err
}

// subtypeAt returns the type that a reference names a supertype of, if it does.
func subtypeAt(e *eval.Eval, hit Hit) eval.Def {
	in := hit.Site.In()
	switch {
	case hit.Role != facts.Inherit || hit.Confidence == symbol.Possible:
		return eval.Def{}
	case in.Decl().Receiver != 0: // a block that adds to a type that is declared elsewhere
		return e.Owner(in)
	}
	return in.Around(facts.Type)
}

// conformers returns the types that implement an interface without saying so.
func (q *Query) conformers(ctx context.Context, e *eval.Eval, iface eval.Def) (types []eval.Def, err error) {
	if iface.Kind() != facts.Type || !iface.Is(facts.Interface) || iface.Language().Conforms == nil {
		return nil, nil
	}
	// A type may get any one method from a part that it embeds, so try two: the likeliest to be rare.
	methods := methodsOf(e, iface)
	slices.SortStableFunc(methods, func(a, b eval.Def) int { return len(b.Name()) - len(a.Name()) })
	tried := map[eval.Key]bool{}
	for _, m := range methods[:min(len(methods), 2)] {
		owners, err := q.concreteOwners(ctx, e, m)
		if err != nil {
			return nil, err
		}
		for _, t := range owners {
			if !tried[t.Key()] && t.Language().Conforms(e, t, iface) {
				types = append(types, t)
			}
			tried[t.Key()] = true
		}
	}
	return types, nil
}

type ownersKey namesakesKey

// concreteOwners returns the types that have a namesake of a method and are no interfaces.
func (q *Query) concreteOwners(ctx context.Context, e *eval.Eval, m eval.Def) ([]eval.Def, error) {
	namesakes, err := q.namesakes(ctx, m)
	if err != nil {
		return nil, err
	}
	return eval.Memo(q.World, ownersKey{m.Language(), m.Name(), keyOf(q.Visible(m))}, func() (owners []eval.Def) {
		for _, other := range namesakes {
			if t := e.Owner(other); t.Ok() && !t.Is(facts.Interface) && t.Is(facts.Listed) {
				owners = append(owners, t)
			}
		}
		return owners
	}), nil
}

// methodsOf returns the methods of a type that the repository declares, inherited ones included.
func methodsOf(e *eval.Eval, t eval.Def) (methods []eval.Def) {
	for _, ancestor := range e.Lineage(t) {
		if ancestor.Kind == eval.KindInstance && (!ancestor.Def.IsStub() || ancestor.Def.Is(facts.Interface)) {
			methods = append(methods, eval.Keep(e.AllMembers(ancestor.Def), func(m eval.Def) bool { return m.Kind() == facts.Function })...)
		}
	}
	return methods
}

// namesakes returns the methods of m's language that have its name, and that could be built with it.
func (q *Query) namesakes(ctx context.Context, m eval.Def) (defs []eval.Def, err error) {
	files := q.Visible(m)
	isMethod := func(d eval.Def) bool {
		return d.Kind() == facts.Function && IsMember(d) && d.Language() == m.Language()
	}
	if index := q.members.Load(); index != nil {
		return eval.Memo(q.World, namesakesKey{m.Language(), m.Name(), keyOf(files)}, func() []eval.Def {
			return slices.Clone(eval.Keep((*index)[m.Name()], func(d eval.Def) bool { return isMethod(d) && q.among(files, d.Unit.Source) }))
		}), nil
	}
	defs, err = q.Declarations(ctx, files, m.Name())
	return eval.Keep(defs, isMethod), err
}

type namesakesKey struct {
	language *eval.Language
	name     string
	scope    scopeKey
}
