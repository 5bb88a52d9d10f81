package changed

import (
	"strings"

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
	if file == nil || line == 0 {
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

// MatchLine returns the line of one version of a file that most likely is a line of another version, or 0.
// It must have the same text. Of several, such as a lone "}", the one with most equal neighbours wins.
func MatchLine(from, to *eval.File, line int) int {
	const reach = 8
	a, b := linesOf(from), linesOf(to)
	equal := func(i, j int) bool { return min(i, j) >= 0 && i < len(a) && j < len(b) && a[i] == b[j] }
	best, most := 0, 0
	for j := range b {
		if !equal(line-1, j) {
			continue
		}
		agree := 0
		for d := -reach; d <= reach; d++ {
			if equal(line-1+d, j+d) {
				agree++
			}
		}
		if agree > most {
			best, most = j+1, agree
		}
	}
	return best
}

func linesOf(f *eval.File) []string {
	content, _ := f.Read(nil) // a file that cannot be read has no line to match
	return strings.Split(string(content), "\n")
}
