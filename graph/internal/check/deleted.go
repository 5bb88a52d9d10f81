package check

import (
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/mention"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
)

// This file says what became of a symbol of the base, and whether anything can have taken its place.

// whatHappened says in words why a symbol can no longer be used as it was.
func whatHappened(s changed.Symbol) string {
	name := query.Name(s.Before)
	switch {
	case s.Before.Kind() == facts.Alias:
		return s.Before.Unit.Source.Path + " no longer exports " + name
	case !s.After.Ok():
		return name + " was deleted"
	case s.Before.ID == 0:
		return name + " was moved to " + query.Name(s.After)
	case name != query.Name(s.After):
		return name + " was renamed to " + query.Name(s.After)
	case s.Relocated():
		return name + " was moved to " + s.After.Unit.Source.Path
	case s.LostVisibility():
		return name + " was made private"
	}
	return name + " is no longer exported"
}

func befores(symbols []changed.Symbol) []eval.Def {
	defs := make([]eval.Def, len(symbols))
	for i, s := range symbols {
		defs[i] = s.Before
	}
	return defs
}

func distinctive(name string) bool { return mention.Distinctive(name) }

func isLocal(d eval.Def) bool { return d.Parent().Around(facts.Function).Ok() }

func isMember(d eval.Def) bool { return d.Decl().Receiver != 0 || d.Parent().Kind() == facts.Type }

// typeInHead returns, in the head, the type that a symbol is or belongs to.
func (p *pass) typeInHead(s changed.Symbol) eval.Def {
	if s.Def().Kind() == facts.Type {
		return s.After
	}
	if !s.Before.Ok() {
		return p.head.Owner(s.After)
	}
	if owner := p.base.Owner(s.Before); owner.Ok() {
		return p.Pair(owner, change.Old).After
	}
	return eval.Def{}
}

// isGoneFromScope reports whether a symbol's type or file has nothing of its name left, not even by inheritance.
func (p *pass) isGoneFromScope(s changed.Symbol) bool {
	if owner := p.typeInHead(s); owner.Ok() && s.Before.Kind() != facts.Type {
		return p.head.Member(owner.Site(0), eval.Instance(owner), s.Before.Name(), 0).Status != eval.Found
	}
	u := p.Head.Whole(s.Before.Unit.Source.Path)
	return u == nil || len(u.Top(s.Before.Name())) == 0
}

// hasNamesake reports whether the head declares anything else under the name that a symbol had.
func (p *pass) hasNamesake(s changed.Symbol) bool {
	defs, err := p.Head.Declarations(p.ctx, p.Head.All(s.Before.Language()), s.Before.Name())
	return err != nil || slices.ContainsFunc(defs, func(other eval.Def) bool { return other.Kind() != facts.Alias && !other.Same(s.After) })
}

// wasOnlyDefinition reports whether nothing can replace a deleted member, though its type has unread supertypes.
// They were there before, so they have a namesake only if the member overrode it, or if they answer to any name.
//
//	class Cart : LibraryBase {
//	    void Empty() {}  // deleted; had LibraryBase an Empty, this would have said "override"
//	}
func (p *pass) wasOnlyDefinition(s changed.Symbol) bool {
	was, rules := s.Before, s.Before.Language().Rules
	if rules.Macros || was.Kind() == facts.Alias || was.Is(facts.Override|facts.Constructor) {
		return false
	}
	if s.KeepsName() || p.gainedSyntaxErrors(was) || !p.isGoneFromScope(s) {
		return false
	}
	owner := p.base.Owner(was)
	switch {
	case !owner.Ok(): // a property of a function: parse.strict = …
		return was.Is(facts.Static) && was.Parent().Kind() == facts.Function && p.hasSameDeclaration(was.Parent())
	case !p.hasSameDeclaration(owner):
		return false
	case rules.OverridesSaid:
		return true
	}
	if was.Kind() != facts.Function || slices.ContainsFunc(p.base.Lineage(owner), answersAnyName) {
		return false
	}
	return isPrivateByConvention(was) || lacksOverrideMark(was, owner) || !hasUnreadBase(p.base, owner, libraryBase|unlistedBase)
}

// hasSameDeclaration reports whether a type of the base is still there, with the same supertypes and decorators, and no more open.
func (p *pass) hasSameDeclaration(t eval.Def) bool {
	if !t.Is(facts.Listed) { // the variable stands for its literal: const api = {…}
		t = t.Parent()
	}
	if !t.Is(facts.Listed) {
		return false
	}
	s := p.Pair(t, change.Old)
	if !s.Paired() || s.SignatureChanged() {
		return false
	}
	becameOpen := s.After.Is(facts.Open) && !t.Is(facts.Open)
	return !becameOpen && (t.Kind() == facts.Type || !s.BodyChanged())
}

// keepsSupertypes reports whether the type of a member of the base has gained no supertype, which could now supply the member.
func (p *pass) keepsSupertypes(member eval.Def) bool {
	was := p.base.Owner(member)
	if !was.Ok() || !p.Pair(was, change.Old).After.Ok() {
		return true
	}
	had := p.base.Lineage(was)
	return !slices.ContainsFunc(p.head.Lineage(p.Pair(was, change.Old).After), func(now *eval.Value) bool {
		return !isRepositoryType(now) && !slices.ContainsFunc(had, func(v *eval.Value) bool { return typeName(v) == typeName(now) })
	})
}

// mayBeInherited reports whether a library's class may have a method like one that a type lost, beside the overloads that are left.
//
//	class Store : LibraryStore, IStore {
//	    override int Save(int tries = 1) {…}  // deleted: store.Save() need not fit IStore.Save(int)
//	}
func (p *pass) mayBeInherited(s changed.Symbol, at eval.Site) bool {
	was := s.Before
	if !was.Ok() || was.Kind() != facts.Function || was.Is(facts.Constructor) || !was.Language().Rules.Overloading {
		return false
	}
	owner := p.base.Owner(was)
	mayHaveOverridden := owner.Ok() && !was.Language().Rules.OverridesSaid && !s.After.Ok() && !cannotOverride(was) && !lacksOverrideMark(was, owner)
	if !was.Is(facts.Override) && !mayHaveOverridden && p.keepsSupertypes(was) {
		return false
	}
	t := p.typeInHead(s)
	return t.Ok() && outsideMayHave(p.head, t, at.Name())
}

// cannotOverride reports whether a compiler would have rejected a member if a supertype had one of its name.
func cannotOverride(m eval.Def) bool {
	hooks := m.Language().Checks
	mayHide := hooks.FieldsHide && m.Kind() != facts.Function // private Log logger, over a library's protected one
	return m.Is(facts.Private) && m.Unit.Compiled() && hooks.PrivateNeverOverrides && !mayHide
}

// isPrivateByConvention knows a method such as _round_total, which is unlikely to override one of a library.
func isPrivateByConvention(m eval.Def) bool {
	return m.Kind() == facts.Function && strings.HasPrefix(m.Name(), "_") && seemsNoOverride(m)
}

// lacksOverrideMark knows a method with no @Override in a class that puts it on others.
func lacksOverrideMark(m, owner eval.Def) bool {
	isMarked := func(other eval.Def) bool { return other.Is(facts.Override) }
	return m.Language().Checks.MarksOverrides && seemsNoOverride(m) && slices.ContainsFunc(slices.Collect(owner.AllChildren()), isMarked)
}

// seemsNoOverride reports whether a member has an unusual name, is not marked as an override, and does not use
// a member of its own name, as super().save() inside save does.
func seemsNoOverride(m eval.Def) bool {
	usesNamesake := func(at eval.Site) bool { return at.Name() == m.Name() && at.Head().Expr().Op == facts.OpMember }
	return distinctive(m.Name()) && !m.Is(facts.Override) && !slices.ContainsFunc(query.References(m.Unit, m.Decl().Body, m.Decl().End), usesNamesake)
}
