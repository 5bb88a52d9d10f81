package linediff

import "slices"

// Merge joins two versions of base. Like git, it fails if they change the same or touching lines differently.
func Merge(base, ours, theirs []string) (merged []string, ok bool) {
	versions := [2][]string{ours, theirs}
	edits := [2][]Edit{Edits(base, ours), Edits(base, theirs)}
	done := 0
	for len(edits[0])+len(edits[1]) > 0 {
		start, end, taken := nextRegion(edits)
		var results [][]string
		for side, n := range taken {
			if n > 0 {
				first, last := edits[side][0], edits[side][n-1]
				results = append(results, versions[side][first.New-(first.Old-start):last.NewEnd+(end-last.OldEnd)])
				edits[side] = edits[side][n:]
			}
		}
		if len(results) == 2 && !slices.Equal(results[0], results[1]) {
			return nil, false
		}
		merged, done = append(append(merged, base[done:start]...), results[0]...), end
	}
	return append(merged, base[done:]...), true
}

// nextRegion returns the base lines under the first edit and all that touch it, and how many edits of each side those are.
func nextRegion(edits [2][]Edit) (start, end int, taken [2]int) {
	if len(edits[1]) == 0 || len(edits[0]) > 0 && edits[0][0].Old < edits[1][0].Old {
		start = edits[0][0].Old
	} else {
		start = edits[1][0].Old
	}
	end = start
	for grew := true; grew; {
		grew = false
		for side := range edits {
			for ; taken[side] < len(edits[side]) && edits[side][taken[side]].Old <= end; taken[side]++ {
				end, grew = max(end, edits[side][taken[side]].OldEnd), true
			}
		}
	}
	return start, end, taken
}

// Origin returns the old line that a new line stems from, both from 0. If the line is not kept, it
// returns the edit that made it.
func Origin(edits []Edit, line int) (old int, made *Edit) {
	old = line
	for i, e := range edits {
		if line < e.New {
			break
		}
		if line < e.NewEnd {
			return 0, &edits[i]
		}
		old = line - e.NewEnd + e.OldEnd
	}
	return old, nil
}
