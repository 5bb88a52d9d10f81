package linediff

import (
	"cmp"
	"slices"
	"strings"
)

// Replay makes the edits from base to ours again on theirs, so that the result can be compared with final,
// which is somebody's own merge of the two. Unlike [Merge] it never fails, and it joins edits that only touch.
//
// Where both changed the same lines it keeps ours, so the comparison shows how the conflict was resolved. If final has
// just ours there, the other side's edit was overwritten; it then keeps theirs, so that this shows.
func Replay(base, ours, theirs []string, final string) (merged []string, conflict bool) {
	versions := [2][]string{ours, theirs}
	edits := [2][]Edit{Edits(base, ours), Edits(base, theirs)}
	done := 0
	for len(edits[0])+len(edits[1]) > 0 {
		start, end, taken := nextRegion(edits)
		r := region{base: base, start: start, end: end, final: final}
		for side, n := range taken {
			for _, e := range edits[side][:n] {
				r.edits[side] = append(r.edits[side], replacement{e.Old, e.OldEnd, versions[side][e.New:e.NewEnd]})
			}
			edits[side] = edits[side][n:]
		}
		lines, clean := r.resolve()
		merged, done, conflict = append(append(merged, base[done:start]...), lines...), end, conflict || !clean
	}
	return append(merged, base[done:]...), conflict
}

// replacement puts lines in place of the base's lines [start, end).
type replacement struct {
	start, end int
	lines      []string
}

// region is a run of the base's lines, with our edits and their edits to it.
type region struct {
	base       []string
	start, end int
	edits      [2][]replacement
	final      string
}

func (r region) resolve() (lines []string, clean bool) {
	ours, _ := r.apply(r.edits[0])
	theirs, _ := r.apply(r.edits[1])
	switch {
	case len(r.edits[1]) == 0, slices.Equal(ours, theirs):
		return ours, true
	case len(r.edits[0]) == 0:
		return theirs, true
	}
	before := r.base[max(r.start-1, 0):r.start]
	after := r.base[r.end:min(r.end+1, len(r.base))]
	// Both sides may add lines at one place, as to a list of imports. Those come in the order that final has.
	both := slices.Concat(r.edits[0], r.edits[1])
	if r.finalHas(before, theirs) && !r.finalHas(before, ours, theirs) {
		both = slices.Concat(r.edits[1], r.edits[0])
	}
	// If one side's lines include the other's, they are two drafts of one edit, and joining them would repeat it.
	twoDrafts := r.start == r.end && (contains(ours, theirs) || contains(theirs, ours))
	if joined, ok := r.apply(both); ok && !twoDrafts && len(r.base) > 0 {
		return joined, true
	}
	if r.finalHas(before, ours, after) && !contains(ours, theirs) {
		return theirs, false
	}
	return ours, false
}

// apply returns the region's lines after some edits. It fails if two of them overlap.
func (r region) apply(edits []replacement) (lines []string, ok bool) {
	at := r.start
	for _, e := range slices.SortedStableFunc(slices.Values(edits), func(a, b replacement) int { return cmp.Or(a.start-b.start, a.end-b.end) }) {
		if e.start < at {
			return nil, false
		}
		lines, at = append(append(lines, r.base[at:e.start]...), e.lines...), e.end
	}
	return append(lines, r.base[at:r.end]...), true
}

func (r region) finalHas(runs ...[]string) bool {
	return strings.Contains(r.final, strings.Join(slices.Concat(runs...), ""))
}

func contains(lines, part []string) bool {
	return len(part) > 0 && strings.Contains("\n"+strings.Join(lines, ""), "\n"+strings.Join(part, ""))
}
