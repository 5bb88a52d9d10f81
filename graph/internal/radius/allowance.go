package radius

import (
	"cmp"
	"context"
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/query"
)

const (
	// largeRepository is the number of source files from which a search one level deep must be frugal.
	largeRepository = 1000
	// The units of work in each kind of allowance. A unit is one definition sought in one file that holds its name.
	frugalWork, ampleWork = 16, 6000
)

// Allowance is the work that may go into what was not asked for in so many words. It belongs to one goroutine.
type Allowance struct {
	// Frugal is true when the first test that is found must do.
	Frugal bool
	work   int
}

// Allow returns the allowance that goes with callers to a depth.
func Allow(q *query.Query, depth int) *Allowance {
	switch large := len(q.Files()) >= largeRepository; {
	case large && depth <= 1:
		return &Allowance{Frugal: true, work: frugalWork}
	case large:
		return &Allowance{work: ampleWork / 10}
	}
	return &Allowance{work: ampleWork}
}

// Afford returns the definitions whose uses it pays for, cheapest first.
func (a *Allowance) Afford(ctx context.Context, q *query.Query, defs []eval.Def) (afforded []eval.Def, err error) {
	if a.work == 0 || len(defs) == 0 {
		return nil, nil
	}
	defs = defs[:min(len(defs), a.work)] // each costs at least its own file
	costs, err := q.Costs(ctx, defs)
	if err != nil {
		return nil, err
	}
	order := make([]int, len(defs))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(costs[i], costs[j]) })
	for _, i := range order {
		if costs[i] <= a.work {
			a.work, afforded = a.work-costs[i], append(afforded, defs[i])
		}
	}
	return afforded, nil
}
