package graph

import (
	"cmp"
	"slices"

	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
)

// readingOrder lists the changed paths with definitions before their users. Where that leaves a choice, or files
// use each other, product code comes first, then tests, then what the graph cannot read, each by path.
func (a *Analysis) readingOrder(report *impact.Report) (order []string) {
	uses := map[string][]string{}
	for _, s := range report.Symbols {
		for _, c := range s.Callers {
			if c.Depth == 1 && c.Confidence != symbol.Possible && c.File != s.File && !slices.Contains(uses[c.File], s.File) {
				uses[c.File] = append(uses[c.File], s.File)
			}
		}
	}
	var paths []string
	waiting := map[string]int{} // each path that is not yet listed, with its rank
	for _, f := range report.Files {
		paths, waiting[f.Path] = append(paths, f.Path), 2
		if source := cmp.Or(a.Head.query.File(f.Path), a.Base.query.File(f.Path)); source != nil && source.IsTest() {
			waiting[f.Path] = 1
		} else if f.Analysed {
			waiting[f.Path] = 0
		}
	}
	slices.SortStableFunc(paths, func(x, y string) int { return waiting[x] - waiting[y] })
	var visit func(path string)
	visit = func(path string) {
		if _, open := waiting[path]; open {
			delete(waiting, path)
			for _, used := range uses[path] {
				visit(used)
			}
			order = append(order, path)
		}
	}
	for _, path := range paths {
		visit(path)
	}
	return order
}
