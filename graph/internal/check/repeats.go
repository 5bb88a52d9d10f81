package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/internal/data/impact"
)

// withoutRepeats keeps one piece of evidence for each fault: the one with the fewest doubts, and then the nearest cause.
//
//	Spot(1)        # Spot gains two fields, but it is one call to fix
//	Cart.empty()   # Cart is deleted, and empty with it
func withoutRepeats(found []evidence) (kept []evidence) {
	onLine := map[impact.Place][]evidence{}
	slices.SortStableFunc(found, func(a, b evidence) int {
		return cmp.Or(len(a.doubts)-len(b.doubts), remoteness(a.cause)-remoteness(b.cause))
	})
	for _, e := range found {
		if !slices.ContainsFunc(onLine[e.at], e.repeats) {
			onLine[e.at], kept = append(onLine[e.at], e), append(kept, e)
		}
	}
	return kept
}

// repeats reports whether evidence about the same line is about the same reference, or about a member of a lost type.
func (e evidence) repeats(earlier evidence) bool {
	if e.use.Unit == nil || earlier.use.Unit == nil {
		return false
	}
	member, owner := e.cause.Before, earlier.cause.Before
	return e.use.Expr().Pos == earlier.use.Expr().Pos || member.Ok() && owner.Ok() && member.Within(owner)
}

// remoteness ranks causes: a type before its members, and then what is added or deleted before what is only edited.
func remoteness(cause changed.Symbol) (rank int) {
	for d := cause.Def(); d.Ok() && d.ID != 0; d = d.Parent() {
		rank += 2
	}
	if cause.Paired() {
		rank++
	}
	return rank
}

// onceAFile folds the evidence in one file into the first piece, whose message then names the others. They are one thing to tidy.
func onceAFile(all []evidence, conjunction string) (kept []evidence) {
	first, others := map[string]int{}, map[string][]string{}
	for _, e := range all {
		i, isWarned := first[e.at.File]
		switch name := e.cause.Def().Name(); {
		case !isWarned:
			first[e.at.File], kept = len(kept), append(kept, e)
		case name != kept[i].cause.Def().Name() && !slices.Contains(others[e.at.File], name):
			others[e.at.File] = append(others[e.at.File], name)
		}
	}
	for file, names := range others {
		kept[first[file]].message += conjunction + strings.Join(names, ", ")
	}
	return kept
}

// maxAlike is the number of warnings with one doubt about one changed file above which they are a flood.
const maxAlike = 5

// withoutFloods keeps one piece of each flood, which counts the rest. They stand or fall together, as when
// a loop takes the place of forty routes.
func (p *pass) withoutFloods(all []evidence) (kept []evidence) {
	kindOf := func(e evidence) string { return e.causeAt.File + " " + e.doubts.String() }
	counts := map[string]int{}
	for _, e := range all {
		if p.isDoubted(e) {
			counts[kindOf(e)]++
		}
	}
	isShown := map[string]bool{}
	for _, e := range all {
		switch kind := kindOf(e); {
		case !p.isDoubted(e) || counts[kind] <= maxAlike:
			kept = append(kept, e)
		case !isShown[kind]:
			e.message += fmt.Sprintf(", and %d more places are like this one", counts[kind]-1)
			kept, isShown[kind] = append(kept, e), true
		}
	}
	return kept
}
