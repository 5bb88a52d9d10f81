package graph

import (
	"context"
	"sync"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
)

// Analysis is the graph of both sides of a change. It is safe for concurrent use.
type Analysis struct {
	Base, Head *Graph
	// History may be set before the first question. Without it, no merge is tried.
	History History
	// Muting may be set then too.
	Muting Muting
	set    func() *changed.Set
	others []other
}

// History is what the repository of a change knows beyond its two sides.
type History interface {
	// MergeWithTrunk returns the change from the trunk to its merge with c, or nil if the trunk has not moved.
	MergeWithTrunk(ctx context.Context, c *change.Change) (merged *change.Change, conflicts []string, err error)
}

// Analyse returns the analysis of a change. It reads nothing yet.
func Analyse(c *change.Change, cache Cache) *Analysis {
	return analyse(c, source.NewStore(cache.Dir, cache.Repository))
}

// Another returns the analysis of another change to the same code. The two share all that either parses.
func (a *Analysis) Another(c *change.Change) *Analysis {
	other := analyse(c, a.Head.store)
	other.Muting = a.Muting
	return other
}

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
