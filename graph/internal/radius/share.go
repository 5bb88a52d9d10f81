package radius

import (
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/internal/data/impact"
)

// maxRetraced is how many other changed symbols a search passes before it stops at them and takes their results.
// If 2,000 changed functions call one another, each search would otherwise visit all of them.
const maxRetraced = 8

// group is some searches that each lead to all the others, so that the same code lies above them.
type group struct {
	members []*upwardSearch
	above   []*group
	// Above is what they and the groups above them found, but for the definitions on the way.
	Above
}

// borrows reports whether the search leaves what lies above a definition to that definition's own search.
func (a *upwardSearch) borrows(d eval.Def) bool {
	// The search from a type follows all its users, while one that passes it follows only what constructs it.
	other := a.peers[d.Key()]
	if other == nil || other == a || d.Kind() == facts.Type {
		return false
	}
	if a.retraced++; a.retraced <= maxRetraced {
		return false
	}
	a.lenders = append(a.lenders, other)
	return true
}

// share gives each search what its lenders found, by Tarjan's algorithm for strongly connected components.
func share(searches []*upwardSearch) {
	var stack []*upwardSearch
	depth := map[*upwardSearch]int{} // in the stack
	var visit func(a *upwardSearch) int
	visit = func(a *upwardSearch) (lowest int) {
		if a.group != nil {
			return len(stack)
		}
		if at, waiting := depth[a]; waiting {
			return at
		}
		own := len(stack)
		lowest, depth[a], stack = own, own, append(stack, a)
		for _, lender := range a.lenders {
			lowest = min(lowest, visit(lender))
		}
		if lowest == own {
			newGroup(slices.Clone(stack[own:]))
			stack = stack[:own]
		}
		return lowest
	}
	for _, a := range searches {
		if len(a.lenders) > 0 {
			visit(a)
		}
	}
}

// newGroup pools what some searches found. Each of their lenders is one of them, or in a group already.
func newGroup(members []*upwardSearch) {
	g := &group{members: members, Above: Above{Complete: true}}
	var found []Above
	listed := map[*group]bool{nil: true}
	for _, a := range members {
		found = append(found, a.Above)
		for _, lender := range a.lenders {
			if !listed[lender.group] {
				listed[lender.group], g.above, found = true, append(g.above, lender.group), append(found, lender.group.Above)
			}
		}
	}
	g.absorb(found...)
	for _, a := range members {
		a.absorb(g.Above)
		a.group = g
	}
}

// absorb adds what other searches found, after what is there.
func (a *Above) absorb(others ...Above) {
	tests, entries := [][]eval.Def{a.Tests}, [][]impact.Entry{a.Entries}
	for _, other := range others {
		tests, entries = append(tests, other.Tests), append(entries, other.Entries)
		a.Tested, a.Complete = a.Tested || other.Tested, a.Complete && other.Complete
	}
	a.Tests = union(tests, eval.Def.Key)
	a.Entries = union(entries, func(e impact.Entry) impact.Entry { return e })
}

// union returns the items of some lists, each once. Most lists repeat each other, so they are never laid end to end.
func union[T any, K comparable](lists [][]T, key func(T) K) (all []T) {
	seen := map[K]bool{}
	for _, list := range lists {
		for _, item := range list {
			if k := key(item); !seen[k] {
				seen[k], all = true, append(all, item)
			}
		}
	}
	return all
}

// Passing returns a function that reports whether any definition on the way up from a symbol, itself included, fits a test.
func Passing(test func(eval.Def) bool) func(*Reach) bool {
	known := map[*group]bool{}
	ownFits := func(a *upwardSearch) bool { return slices.ContainsFunc(a.passed, test) }
	var groupFits func(g *group) bool
	groupFits = func(g *group) bool {
		if _, ok := known[g]; !ok {
			known[g] = slices.ContainsFunc(g.members, ownFits) || slices.ContainsFunc(g.above, groupFits)
		}
		return known[g]
	}
	return func(r *Reach) bool {
		if r.group != nil {
			return groupFits(r.group)
		}
		return slices.ContainsFunc(r.passed, test)
	}
}
