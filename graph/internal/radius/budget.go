package radius

import (
	"cmp"
	"context"
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/query"
)

const (
	// largeRepository is the number of source files from which a search one level deep must be tight.
	largeRepository = 1000
	// The units of work in each kind of budget. A unit is one definition sought in one file that holds its name.
	tightWork, ampleWork = 16, 6000
)

// Budget is the work that may go into what the user did not ask for by name, such as tests. It belongs to one goroutine.
type Budget struct {
	// Tight is true when the first test that is found must do.
	Tight bool
	work  int
}

// NewBudget returns the budget that goes with callers to a depth.
func NewBudget(q *query.Query, depth int) *Budget {
	switch large := len(q.Files()) >= largeRepository; {
	case large && depth <= 1:
		return &Budget{Tight: true, work: tightWork}
	case large:
		return &Budget{work: ampleWork / 10}
	}
	return &Budget{work: ampleWork}
}

// Spend returns the definitions whose uses it pays for, cheapest first.
func (b *Budget) Spend(ctx context.Context, q *query.Query, defs []eval.Def) (paid []eval.Def, err error) {
	if b.work == 0 || len(defs) == 0 {
		return nil, nil
	}
	defs = defs[:min(len(defs), b.work)] // each costs at least its own file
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
		if costs[i] <= b.work {
			b.work, paid = b.work-costs[i], append(paid, defs[i])
		}
	}
	return paid, nil
}
