// Package parallel spreads a loop over the processor's cores.
//
// Invariant: when Each returns, none of its work is still running.
package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls do for 0 to n-1, and stops at the first error or when ctx ends.
func Each(ctx context.Context, n int, do func(i int) error) error {
	return EachWith(ctx, n, func() struct{} { return struct{}{} }, func(_ struct{}, i int) error { return do(i) })
}

// EachWith is like [Each], but gives each goroutine a state of its own, such as a parser.
func EachWith[State any](ctx context.Context, n int, newState func() State, do func(state State, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(n, runtime.GOMAXPROCS(0)) {
		group.Go(func() error {
			state := newState()
			for ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= n {
					return nil
				}
				if err := do(state, i); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}
