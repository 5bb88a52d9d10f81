package check

import (
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
)

var changedKind = check{
	name:     "changed-kind",
	help:     "a property becomes a method or the reverse, or an enum variant changes form, and a use is not updated",
	ofIntent: true,
	run:      findChangedKinds,
}

const method, property = "a method", "a property"

// kindInWords says how the uses of a member must be written, or returns "".
func kindInWords(d eval.Def) string {
	switch form := formOf(d); {
	case form != "":
		return form
	case !isMember(d), d.Is(facts.Setter | facts.Constructor), isWrapped(d), d.Language().Rules.SeparateStatics: // Ruby calls both alike
		return ""
	case d.Is(facts.Getter), d.Kind() == facts.Field && d.Language().Rules.Dynamic:
		return property
	case d.Kind() == facts.Function:
		return method
	}
	return ""
}

func findChangedKinds(p *pass) (found []evidence, err error) {
	altered := p.symbols(func(s changed.Symbol) bool {
		isSameForm := s.Paired() && !s.SignatureChanged() && s.Before.Kind() == s.After.Kind()
		if !s.KeepsName() || isSameForm {
			return false
		}
		was, now := kindInWords(s.Before), kindInWords(s.After)
		return was != "" && now != "" && was != now
	})
	uses, err := p.Base.Uses(p.ctx, befores(altered), nil)
	for i, hits := range uses {
		s := altered[i]
		var all []evidence
		for _, hit := range hits {
			at, kept := p.Across(hit.Site, change.Old)
			if kept && isDirect(hit) && p.head.Resolve(at.Head()).Status != eval.Foreign && p.needsOldKind(s, at) {
				all = append(all, failingUse(at, s, because(hit.Confidence != symbol.Exact, doubtInferred), "%s is now %s, but %s still uses it as %s",
					query.Name(s.After), kindInWords(s.After), query.Name(query.Around(at)), kindInWords(s.Before))...)
			}
		}
		found = append(found, fewest(all)...)
	}
	return found, err
}

// needsOldKind reports whether a use is written in a way that only suits what a symbol was.
func (p *pass) needsOldKind(s changed.Symbol, at eval.Site) bool {
	x := at.Expr()
	switch kindInWords(s.Before) {
	case method: // onClick = () => {…} is called like the method that it replaces
		held := p.head.Value(at.Head())
		isKnown := s.After.Is(facts.Getter) || held.Known()
		return x.IsCall() && isKnown && held.Kind != eval.KindFunc && len(p.head.Signatures(at)) == 0
	case property: // if user.is_admin: is now always true
		was, _ := p.Across(at, change.New)
		mayBeHandler := at.Unit.Source.Hosted() && !s.Before.Is(facts.Getter) // @click="save"
		return x.Role == facts.Read && p.base.Value(was).Kind != eval.KindFunc && !mayBeHandler
	}
	// Moved { .. } matches a variant of any kind.
	const reach = 24
	var next []string
	for _, token := range p.shapes(at.Unit).Tokens(x.Pos+uint32(len(at.Name())), x.Pos+uint32(len(at.Name()))+reach) {
		next = append(next, token.Text)
	}
	return x.Role != facts.Import && !slices.Equal(next[:min(len(next), 3)], []string{"{", "..", "}"})
}
