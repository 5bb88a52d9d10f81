package graph

import (
	"ripple/graph/internal/source"
	"ripple/internal/change"
)

// Analysis is the graph of both sides of a change. It is safe for concurrent use.
type Analysis struct {
	Base, Head *Graph
	change     *change.Change
}

// Analyse returns the analysis of a change. It reads nothing yet.
func Analyse(c *change.Change, cache Cache) *Analysis {
	store := source.NewStore(cache.Dir, cache.Repository)
	return &Analysis{Base: newGraph(c.Base, store), Head: newGraph(c.Head, store), change: c}
}

// Side returns the graph of the base for [change.Old], and else that of the head.
func (a *Analysis) Side(side change.Side) *Graph {
	if side == change.Old {
		return a.Base
	}
	return a.Head
}
