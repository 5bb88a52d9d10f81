package graph

import (
	"context"

	"ripple/graph/internal/search"
	"ripple/internal/data/symbol"
)

// Search returns up to limit symbols that match plain words or a name, which may be misspelt, best first.
// The first search reads the outline of every file.
func (g *Graph) Search(ctx context.Context, text string, limit int) ([]symbol.Match, error) {
	defer g.store.Flush()
	index, err := search.Of(ctx, g.query)
	if err != nil {
		return nil, err
	}
	return index.Search(text, limit), nil
}
