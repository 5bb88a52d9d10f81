package check

import (
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/internal/data/change"
)

// servedAlone reports whether nothing can stand in for a deleted member, though its type has parts that cannot be read.
// Those parts were there before, so they hold a namesake only if the member overrode one, or if they answer to any name.
func (p *pass) servedAlone(s changed.Symbol) bool {
	was, rules := s.Before, s.Before.Language().Rules
	if rules.Macros || was.Kind() == facts.Alias || was.Is(facts.Override|facts.Constructor) || s.After.Ok() && s.After.Name() == was.Name() ||
		p.unparsed(s) || !p.goneFromHome(s) {
		return false
	}
	owner := p.base.Owner(was)
	if !owner.Ok() { // it may be a property of a function
		return was.Is(facts.Static) && was.Parent().Kind() == facts.Function && p.keptItsForm(was.Parent())
	}
	if !p.keptItsForm(owner) {
		return false
	}
	if rules.OverridesSaid {
		return true
	}
	lineage := p.base.Lineage(owner)
	unread := func(v *eval.Value) bool {
		return (v.Kind != eval.KindInstance || v.Def.IsStub()) && !v.Is(was.Language().Names.Object)
	}
	return was.Kind() == facts.Function && !slices.ContainsFunc(lineage, answersAnyName) && (seemsOwn(was) || unmarked(was, owner) || !slices.ContainsFunc(lineage, unread))
}

// unmarked reports whether a method with an unusual name lacks the mark that its class puts on overrides.
func unmarked(m, owner eval.Def) bool {
	return distinctive(m.Name()) && !extendsNamesake(m) && !m.Language().Rules.Dynamic &&
		slices.ContainsFunc(slices.Collect(owner.AllChildren()), func(other eval.Def) bool { return other.Is(facts.Override) })
}

// keptItsForm reports whether a type of the base is still there, with the same supertypes and decorators, and no more open.
func (p *pass) keptItsForm(t eval.Def) bool {
	if !t.Is(facts.Listed) { // the variable that holds an object literal stands for it
		t = t.Parent()
	}
	if !t.Is(facts.Listed) {
		return false
	}
	now := p.Pair(t, change.Old).After
	return now.Ok() && now.Decl().SigHash == t.Decl().SigHash && (t.Is(facts.Open) || !now.Is(facts.Open)) &&
		(t.Kind() == facts.Type || now.Decl().BodyHash == t.Decl().BodyHash)
}

func answersAnyName(v *eval.Value) bool {
	return v.Kind == eval.KindInstance && !v.Def.IsStub() && slices.ContainsFunc([]string{"__getattr__", "__getattribute__", v.Def.Language().Names.Any},
		func(hook string) bool { return hook != "" && len(v.Def.Children(hook)) > 0 })
}
