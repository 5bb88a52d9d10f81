package changed

import (
	"ripple/graph/internal/eval"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
)

// maxFilterTests is how many times a file's word filter is asked before all changed files are parsed and indexed.
// Asking spares the explorer that wait, but deleting 2,000 files would ask each of them about 20,000 names.
const maxFilterTests = 50_000

// leftover is a name on one side of the change.
type leftover struct {
	name string
	side change.Side
}

// unpaired returns the definitions of a name that their own files have on one side only.
func (s *Set) unpaired(name string, side change.Side) (defs []eval.Def) {
	if s.filterTests.Add(int64(len(s.all))) > maxFilterTests {
		return s.leftovers()[leftover{name, side}]
	}
	words := []source.Word{source.NewWord(name)}
	for _, f := range s.all {
		held := s.Query(side).File(f.PathOn(side))
		if held != nil && s.File(held.Path, side) == f && held.MayHoldAny(words) {
			defs = append(defs, eval.Keep(f.unpaired(side), func(d eval.Def) bool { return d.Name() == name })...)
		}
	}
	return defs
}

func (f *File) unpaired(side change.Side) []eval.Def {
	if side == change.Old {
		return f.local().before
	}
	return f.local().after
}

func (s *Set) indexLeftovers() map[leftover][]eval.Def {
	index := map[leftover][]eval.Def{}
	for _, f := range s.all {
		for _, side := range []change.Side{change.Old, change.New} {
			for _, d := range f.unpaired(side) {
				key := leftover{d.Name(), side}
				index[key] = append(index[key], d)
			}
		}
	}
	return index
}
