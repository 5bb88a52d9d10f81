package graph

import (
	"context"
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
)

// Undeclared returns the names that a file would use without importing or declaring them, if it had other content.
// It leaves out those that the file uses so already, and any of which it cannot be sure.
func (g *Graph) Undeclared(ctx context.Context, path, content string) (names []string, err error) {
	edited := newGraph(change.WithFile(g.snapshot, path, content), g.store).query
	before, after := g.query.Whole(path), edited.Whole(path)
	if before == nil || after == nil || after.Errors > 0 || after.Open != 0 || after.Source.Hosted() {
		return nil, nil
	}
	seen := map[string]bool{}
	for _, at := range freeNames(before) {
		seen[at.Name()] = true
	}
	err = edited.Each(ctx, 1, func(e *eval.Eval, _ int) {
		for _, at := range freeNames(after) {
			if seen[at.Name()] {
				continue
			}
			seen[at.Name()] = true
			if status := e.Resolve(at).Status; status == eval.Missing || status != eval.Found && isImportedElsewhere(edited, at) {
				names = append(names, at.Name())
			}
		}
	})
	return names, err
}

// freeNames returns the uses of names that their file neither declares nor imports by name.
func freeNames(u *eval.Unit) (sites []eval.Site) {
	for id := range facts.ExprID(len(u.Exprs)) {
		if x := &u.Exprs[id]; x.Op == facts.OpName && x.List == 0 && x.Pos != 0 && x.Role != facts.Write && x.Role != facts.Import {
			sites = append(sites, eval.Site{Unit: u, ID: id})
		}
	}
	return sites
}

// isImportedElsewhere reports whether a name that could be a global is one that other files have to import, as `fs` is.
func isImportedElsewhere(q *query.Query, at eval.Site) bool {
	const mostParsed = 10
	if imports(at.Unit, "*") { // an import of everything may bring it
		return false
	}
	words, parsed := []source.Word{source.NewWord(at.Name())}, 0
	for _, f := range q.All(at.Language()) {
		if len(f.MayHold(words)) == 0 {
			continue
		}
		if imports(f.Outline(), at.Name()) {
			return true
		}
		if parsed++; parsed == mostParsed {
			break
		}
	}
	return false
}

func imports(u *eval.Unit, name string) bool {
	return u != nil && slices.ContainsFunc(u.Decls, func(d facts.Decl) bool { return d.Kind == facts.Alias && u.String(d.Name) == name })
}
