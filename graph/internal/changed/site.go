package changed

import (
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
)

// maxCallLines is how far the arguments of a call count. An edit deep in a long callback does not update the call.
const maxCallLines = 20

// Across returns a reference of one side as the other side has it, unless the change altered its line.
func (s *Set) Across(at eval.Site, side change.Side) (eval.Site, bool) {
	path, there := at.Unit.Source.Path, other(side)
	line, column := at.Unit.Position(at.Expr().Pos)
	f := s.File(path, side)
	if f != nil {
		path, line = f.PathOn(there), f.On(side).Across(line)
	}
	file := s.Query(there).File(path)
	// A file that differs, yet is not listed, lies outside the paths that narrow the change.
	if file == nil || line == 0 || f == nil && file.ID != at.Unit.Source.ID {
		return eval.Site{}, false
	}
	u := file.Outline() // most often the very facts that the reference was found in
	if u != nil && u.File == at.Unit.File {
		return eval.Site{Unit: u, ID: at.ID}, true
	}
	if u = file.Holding([]source.Word{source.NewWord(at.Name())}); u != nil && u.File == at.Unit.File {
		return eval.Site{Unit: u, ID: at.ID}, true
	}
	if u == nil || line > len(u.Lines) {
		return eval.Site{}, false
	}
	pos := u.Lines[line-1] + uint32(column-1)
	for id := range facts.ExprID(len(u.Exprs)) {
		if e := &u.Exprs[id]; e.Pos == pos && e.Role == at.Expr().Role && u.String(e.Name) == at.Name() {
			return eval.Site{Unit: u, ID: id}, true
		}
	}
	return eval.Site{}, false
}

// Updated reports whether the change altered a reference, or the arguments that follow it.
func (s *Set) Updated(at eval.Site, side change.Side) bool {
	f := s.File(at.Unit.Source.Path, side)
	if f == nil {
		return false
	}
	line := at.Unit.Line(at.Expr().Pos)
	last := at.Unit.Line(max(at.Expr().End, at.Expr().Pos+1) - 1)
	return f.On(side).Altered(line, min(last, line+maxCallLines))
}
