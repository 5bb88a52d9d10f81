package check

import (
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/mention"
	"ripple/graph/internal/query"
)

var stringMention = check{
	name: "string-mention",
	help: "a deleted name still appears in a string, a template or a config file",
	run:  findMentions,
}

// maxMentions is how many mentions of one name are reported.
const maxMentions = 5

func findMentions(p *pass) (found []evidence, err error) {
	gone := p.symbols(lostItsName)
	mentions, err := mention.Find(p.ctx, p.Head, befores(gone))
	for i, all := range mentions {
		s := gone[i]
		// "save" may mean another save, but "Cart.save" cannot. What is spelled all over, as "time_entries" is, has some other meaning too.
		hasNamesake := len(all) > 0 && p.hasNamesake(s)
		if hasNamesake || len(all) > maxMentions {
			all = slices.DeleteFunc(all, func(m mention.Mention) bool { return !m.Qualified || !p.isGoneFromScope(s) })
		}
		for _, m := range all[:min(len(all), maxMentions)] {
			found = append(found, newEvidence(m.Place, s, nil, "%s, but its name still appears here, so it may be used dynamically", whatHappened(s))...)
		}
	}
	if err != nil {
		return nil, err
	}
	literals, err := p.vanishedNames()
	return append(found, literals...), err
}

// lostItsName reports whether a symbol that a string could name was deleted or renamed.
func lostItsName(s changed.Symbol) bool {
	was := s.Before
	if !was.Ok() || s.KeepsName() || query.IsTest(was) || was.Is(facts.Constructor|facts.Override) || isLocal(was) {
		return false
	}
	return was.Kind() == facts.Function || was.Kind() == facts.Type || was.Kind() == facts.Field
}
