package query

import (
	"context"
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/internal/data/symbol"
)

// DefaultBudget is enough for all but the hubs of a very large repository, followed several levels deep.
const DefaultBudget = 300_000

// Walk says how far to follow uses.
type Walk struct {
	Depth int
	// Users makes every use of a type count, and not only those that construct it.
	Users bool
	// Budget bounds the work past the first level: a unit is one definition sought in one file that holds its name.
	Budget int
	// Found, if not nil, is told of the direct uses as they turn up, in no fixed order.
	Found func(d eval.Def, hits []Hit)
}

// Step is a use on the way from some code to a root.
type Step struct {
	Hit
	// Of is the definition that is used.
	Of eval.Def
	// Depth is 1 for a use of the root. Parent is the index of the step that lies in Of, or -1.
	Depth, Parent int
}

// Trail is all the steps that lead to one root, nearest first.
type Trail struct {
	Steps   []Step
	Partial bool

	frontier []stop
	seen     map[eval.Key]bool
	sites    map[siteKey]bool
}

// stop is a definition that a step lies in.
type stop struct {
	def    eval.Def
	parent int
}

type siteKey struct {
	file *eval.File
	pos  uint32
}

// Reach follows the uses of each root, breadth first. All roots share each level's search.
func (q *Query) Reach(ctx context.Context, roots []eval.Def, walk Walk) ([]*Trail, error) {
	trails := make([]*Trail, len(roots))
	for i, root := range roots {
		trails[i] = &Trail{frontier: []stop{{root, -1}}, seen: map[eval.Key]bool{root.Key(): true}, sites: map[siteKey]bool{}}
	}
	for depth := 1; depth <= walk.Depth; depth++ {
		level := frontierOf(trails)
		if len(level) == 0 {
			break
		}
		uses, err := q.level(ctx, level, depth, &walk)
		if err != nil {
			return nil, err
		}
		for _, trail := range trails {
			trail.advance(uses, depth, walk.Users)
		}
	}
	for i, trail := range trails {
		trails[i] = &Trail{Steps: slices.Clone(trail.Steps), Partial: trail.Partial || q.Incomplete()} // which frees the rest
	}
	return trails, nil
}

func frontierOf(trails []*Trail) (level []eval.Def) {
	seen := map[eval.Key]bool{}
	for _, trail := range trails {
		for _, s := range trail.frontier {
			if !seen[s.def.Key()] {
				seen[s.def.Key()], level = true, append(level, s.def)
			}
		}
	}
	return level
}

// level finds the uses of as many definitions as the budget allows.
func (q *Query) level(ctx context.Context, defs []eval.Def, depth int, walk *Walk) (map[eval.Key][]Hit, error) {
	found := walk.Found
	if depth > 1 {
		costs, err := q.Costs(ctx, defs)
		if err != nil {
			return nil, err
		}
		var afforded []eval.Def
		for i, d := range defs {
			if costs[i] <= walk.Budget {
				walk.Budget -= costs[i]
				afforded = append(afforded, d)
			}
		}
		defs, found = afforded, nil
	}
	hits, err := q.Uses(ctx, defs, found)
	if err != nil {
		return nil, err
	}
	uses := make(map[eval.Key][]Hit, len(defs))
	for i, d := range defs {
		uses[d.Key()] = hits[i]
	}
	return uses, nil
}

// Costs returns, for each definition, the number of files that a search for its uses would have to parse.
func (q *Query) Costs(ctx context.Context, defs []eval.Def) ([]int, error) {
	lookups, index := make([]*lookup, len(defs)), map[*target]int{}
	for i, d := range defs {
		lookups[i] = &lookup{target: &target{def: d}, name: d.Name(), files: q.Visible(d)}
		index[lookups[i].target] = i
	}
	candidates, err := q.candidates(ctx, lookups)
	costs := make([]int, len(defs))
	for _, c := range candidates {
		for _, p := range c.lookups {
			costs[index[p.target]]++
		}
	}
	for i, d := range defs {
		if l := q.Links.Link(d); l != nil {
			costs[i] = len(q.Links.Spelling(l.Declares))
		}
	}
	return costs, err
}

func (t *Trail) advance(uses map[eval.Key][]Hit, depth int, users bool) {
	frontier := t.frontier
	t.frontier = nil
	for _, s := range frontier {
		hits, searched := uses[s.def.Key()]
		t.Partial = t.Partial || !searched
		for _, hit := range hits {
			site := siteKey{hit.Site.Unit.Source, hit.Pos()}
			// A guess by name would multiply at each level, so only the first has any.
			distantGuess := hit.Confidence == symbol.Possible && depth > 1
			if distantGuess || t.sites[site] || !Counts(hit, s.def, users && depth == 1) {
				continue
			}
			if s.parent >= 0 && t.Steps[s.parent].Confidence == symbol.Likely {
				hit.Confidence = symbol.Likely
			}
			t.sites[site] = true
			t.Steps = append(t.Steps, Step{Hit: hit, Of: s.def, Depth: depth, Parent: s.parent})
			if hit.Confidence != symbol.Possible && !hit.IsInert() {
				t.visit(Around(hit.Site), len(t.Steps)-1)
			}
		}
	}
}

// visit plans to follow the uses of a definition. What a function makes, such as an object literal or an
// anonymous class, is handed on by that function, so its callers are followed too.
func (t *Trail) visit(d eval.Def, parent int) {
	if d.ID == 0 || d.Kind() == facts.Test || t.seen[d.Key()] {
		return
	}
	t.seen[d.Key()] = true
	t.frontier = append(t.frontier, stop{d, parent})
	if maker := d.Parent(); maker.Kind() == facts.Type && maker.Name() == "" && maker.Around(facts.Function).Ok() {
		t.visit(eval.Def{Unit: d.Unit, ID: d.Unit.Listed(maker.ID)}, parent)
	}
}

// Counts reports whether a use makes its place a caller of d. A function that is passed as a value
// will be called by whoever gets it, and a type is called where it is constructed, unless users is set.
func Counts(hit Hit, d eval.Def, users bool) bool {
	if d.Kind() == facts.Type && !users {
		return hit.Role == facts.Call || hit.Role == facts.Construct
	}
	return hit.Role != facts.Import
}

// Callers describes the steps of a trail.
func (t *Trail) Callers() []symbol.Caller {
	callers := make([]symbol.Caller, len(t.Steps))
	var describe Describer
	for i, step := range t.Steps {
		callers[i] = symbol.Caller{Edge: describe.Hit(step.Hit, step.Of), Depth: step.Depth, Parent: step.Parent}
	}
	return callers
}
