package query

import (
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// Gap is something that the search for a definition met and could not settle. Package mention judges whether it may be a use.
type Gap struct {
	File *eval.File
	// Unit is nil if the file has no facts.
	Unit *eval.Unit
	// Site, if it has a Unit, is a reference that leads to nothing in the repository, and Status says why.
	Site   eval.Site
	Status eval.Status
	// Dropped, if it has a Name, is a word that the facts leave out.
	Dropped facts.Word
	// Name, if set, must be sought in the file's text, since the facts do not cover all of that.
	Name string
}

// Gaps returns what [Query.Uses] could not settle for a definition, in no fixed order.
func (q *Query) Gaps(d eval.Def) []Gap {
	gaps, _ := q.gaps.Load(d.Key())
	list, _ := gaps.([]Gap)
	return list
}

// mayBeUnbound reports whether a reference that does not lead to d might, were more known.
func mayBeUnbound(at eval.Site, use eval.Use, d eval.Def) bool {
	if use.Status == eval.Found || at.Expr().Op == facts.OpModule || at.ConstructsUnnamed() {
		return false
	}
	// row.id, where row is unknown, is a key in every piece of data. Only damage to the file could make it worth showing.
	isField := d.Kind() == facts.Field && at.Head().Expr().Op == facts.OpMember
	if isField && use.Status != eval.Foreign && at.Unit.Errors == 0 && !d.World().HasFault(at.Unit.Source.Path) {
		return false
	}
	return use.Status != eval.Foreign || len(d.Language().Manifests) > 0
}

// dropped returns the words that the facts leave out and that may name a target.
func (x *fileScan) dropped() map[*target][]Gap {
	gaps := map[*target][]Gap{}
	for _, word := range x.unit.Dropped {
		for _, t := range x.named[word.Name] {
			gaps[t] = append(gaps[t], Gap{File: x.unit.Source, Unit: x.unit, Dropped: word})
		}
	}
	return gaps
}

// noteTextGaps has the text of a candidate searched later, unless its facts, which may be nil, cover all of it.
func (s *search) noteTextGaps(c *candidate, u *eval.Unit) {
	if u != nil && u.Errors == 0 && !c.file.Hosted() {
		return
	}
	// The word filter may wrongly have offered a sound file, which then has no facts either. Its text lacks the name,
	// unless the words that were sought are a module's.
	isModule := func(p *lookup) bool { return len(p.mentions) > 0 }
	if u == nil && slices.ContainsFunc(c.lookups, isModule) && c.file.Outline() != nil && !s.HasFault(c.file.Path) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range c.lookups {
		if p.name != "" { // no text spells an anonymous class
			p.target.gaps = append(p.target.gaps, Gap{File: c.file, Unit: u, Name: p.name})
		}
	}
}
