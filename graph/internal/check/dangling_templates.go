package check

import (
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
)

// danglingInTemplate warns of a use in a template that lost its symbol, where nothing proves that it fails.
// In code, a compiler or a test would tell. A template mostly renders nothing and goes on:
//
//	class Cart(models.Model):
//	    gift_wrap = BooleanField()   # renamed
//	{% if cart.gift_wrap %}
func (p *pass) danglingInTemplate(s changed.Symbol, at eval.Site, confidence symbol.Confidence) []evidence {
	isModule := s.Before.Name() == "default" || at.Expr().Role == facts.Import // a component's compiler supplies its export
	if !at.Unit.Source.Hosted() || confidence == symbol.Possible || isModule {
		return nil
	}
	if s.KeepsName() || p.gainedSyntaxErrors(s.Before) || !p.isGoneFromScope(s) {
		return nil
	}
	// With the symbol gone, a guess by name falls to a namesake that was there all along.
	b := p.head.Resolve(at.Head())
	isNew := func(t eval.Target) bool { return !p.Pair(t.Def, change.New).Before.Ok() }
	if b.Status == eval.Found && (!b.Likely || !isMember(s.Before) || slices.ContainsFunc(b.Targets, isNew)) {
		return nil
	}
	d := because(confidence == symbol.Likely, doubtGuessed).when(confidence == symbol.Exact, doubtNotCompiled)
	return newEvidence(placeAt(at), s, d, "%s, but %s still uses it", whatHappened(s), query.Name(query.Around(at)))
}

const doubtIgnoredProp doubt = "a component ignores a prop that it does not declare"

// isPassedProp reports whether a use is a tag's attribute for a prop of another file's component.
func isPassedProp(s changed.Symbol, at eval.Site) bool {
	home, from := s.Before.Unit.Source, at.Unit.Source
	return home.Hosted() && from.Hosted() && home.Path != from.Path && at.Expr().Op == facts.OpMember && at.Expr().Role != facts.Import
}

// withoutResolvedMentions drops each string-mention on a line where a use was resolved, and is reported.
func withoutResolvedMentions(all []impact.Check) []impact.Check {
	resolved := map[impact.Place]bool{}
	for _, c := range all {
		if c.Rule == danglingReference.name {
			resolved[c.Place] = true
		}
	}
	return slices.DeleteFunc(all, func(c impact.Check) bool {
		return c.Rule == stringMention.name && resolved[c.Place]
	})
}
