package check

import (
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/graph/internal/source"
)

// The most functions, files beside them and test files that are read to tell a habit.
const maxNeighbours, maxNearFiles, maxTestFiles = 16, 6, 24

// testedByHabit returns the other functions in a file that tests call, if those are at least half. If it has no others, its folder counts.
// tested says of each changed function whether a test reaches it.
func (p *pass) testedByHabit(u *eval.Unit, tested map[eval.Key]bool) (with []eval.Def) {
	others := func(u *eval.Unit) []eval.Def {
		return eval.Keep(query.Listed(u), func(d eval.Def) bool {
			isTested, isChanged := tested[d.Key()]
			return isLogic(d) && !d.Is(facts.Constructor|facts.Private) && (isTested || !isChanged)
		})
	}
	neighbours := others(u)
	if len(neighbours) == 0 {
		near := slices.DeleteFunc(slices.Clone(p.Head.In(u.Source.Dir(), u.Source.Language)), (*eval.File).IsTest)
		for _, f := range near[:min(len(near), maxNearFiles)] {
			if other := f.Outline(); other != nil {
				neighbours = append(neighbours, others(other)...)
			}
		}
	}
	neighbours = neighbours[:min(len(neighbours), maxNeighbours)]
	called := p.calledByTests(u.Source.Language, neighbours)
	without := 0
	for _, d := range neighbours {
		if tested[d.Key()] || called[d.Key()] {
			with = append(with, d)
		} else if d.Is(facts.Exported) { // a helper is tested through its callers
			without++
		}
	}
	isTie := len(with) == without && without > 1
	if len(with) > without || isTie {
		return with
	}
	return nil
}

// calledByTests resolves the references to some names in the test files that spell the most of them.
func (p *pass) calledByTests(language *eval.Language, defs []eval.Def) map[eval.Key]bool {
	called, names, held := map[eval.Key]bool{}, map[string]bool{}, map[*eval.File]int{}
	var words []source.Word
	for _, d := range defs {
		names[d.Name()], words = true, append(words, source.NewWord(d.Name()))
	}
	var files []*eval.File
	for _, f := range p.Head.All(language) {
		if len(words) > 0 && f.IsTest() {
			if held[f] = len(f.MayHold(words)); held[f] > 0 {
				files = append(files, f)
			}
		}
	}
	slices.SortStableFunc(files, func(a, b *eval.File) int { return held[b] - held[a] })
	for _, f := range files[:min(len(files), maxTestFiles)] {
		u := f.Holding(words)
		if u == nil {
			continue
		}
		for _, at := range query.References(u, 0, u.Decls[0].End) {
			if names[at.Name()] {
				for _, target := range p.head.Use(at).Targets {
					called[target.Key()] = true
				}
			}
		}
	}
	return called
}
