package graph

import (
	"context"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/query"
	"ripple/graph/internal/source"
	"ripple/internal/data/symbol"
)

// Uses returns the uses of several symbols, in one search. It leaves out each symbol whose name more than
// mostFiles files hold, since all of those would have to be parsed.
func (g *Graph) Uses(ctx context.Context, symbols []symbol.Symbol, mostFiles int) (map[symbol.Symbol][]symbol.Edge, error) {
	defer g.store.Flush()
	var defs, affordable []eval.Def
	var known, sought []symbol.Symbol
	for _, s := range symbols {
		if d, ok := g.query.Def(s); ok {
			defs, known = append(defs, d), append(known, s)
		}
	}
	costs, err := g.query.Costs(ctx, defs)
	if err != nil {
		return nil, err
	}
	for i, d := range defs {
		if costs[i] <= mostFiles {
			affordable, sought = append(affordable, d), append(sought, known[i])
		}
	}
	hits, err := g.query.Uses(ctx, affordable, nil)
	if err != nil {
		return nil, err
	}
	uses := map[symbol.Symbol][]symbol.Edge{}
	var describer query.Describer
	for i, s := range sought {
		uses[s] = make([]symbol.Edge, len(hits[i]))
		for j, hit := range hits[i] {
			uses[s][j] = describer.Hit(hit, affordable[i])
		}
	}
	return uses, nil
}

// FilesWith returns, for each word, the source files that may hold it, without parsing any. About one file in a
// hundred is listed wrongly.
func (g *Graph) FilesWith(ctx context.Context, words []string) (map[string][]string, error) {
	if len(words) == 0 {
		return nil, nil
	}
	defer g.store.Flush()
	sought := make([]source.Word, len(words))
	for i, word := range words {
		sought[i] = source.NewWord(word)
	}
	files := g.query.Files()
	held := make([][]source.Word, len(files))
	err := g.query.Each(ctx, len(files), func(_ *eval.Eval, i int) { held[i] = files[i].MayHold(sought) })
	paths := map[string][]string{}
	for i, words := range held {
		for _, word := range words {
			paths[word.Name] = append(paths[word.Name], files[i].Path)
		}
	}
	return paths, err
}

// IsTest reports whether a file is test code, by its path.
func (g *Graph) IsTest(path string) bool {
	f := g.query.File(path)
	return f != nil && f.IsTest()
}
