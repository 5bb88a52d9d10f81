package graph

import (
	"sync"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/source"
	"ripple/internal/change"
)

// Analysis is the graph of both sides of a change. It is safe for concurrent use.
type Analysis struct {
	Base, Head *Graph
	set        func() *changed.Set
}

// Analyse returns the analysis of a change. It reads nothing yet.
func Analyse(c *change.Change, cache Cache) *Analysis {
	return analyse(c, source.NewStore(cache.Dir, cache.Repository))
}

// Another returns the analysis of another change to the same code. The two share all that either parses.
func (a *Analysis) Another(c *change.Change) *Analysis { return analyse(c, a.Head.store) }

func analyse(c *change.Change, store *source.Store) *Analysis {
	a := &Analysis{Base: newGraph(c.Base, store), Head: newGraph(c.Head, store)}
	a.set = sync.OnceValue(func() *changed.Set { return changed.New(c, a.Base.query, a.Head.query) })
	return a
}

// Side returns the graph of the base for [change.Old], and else that of the head.
func (a *Analysis) Side(side change.Side) *Graph {
	if side == change.Old {
		return a.Base
	}
	return a.Head
}
