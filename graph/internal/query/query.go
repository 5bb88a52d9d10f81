// Package query answers questions about one snapshot: who uses this, what does this use, what are its supertypes and subtypes.
//
// There is no index. To find the uses of a definition, it scans the files that could see it for the name,
// parses only those that hold it, and resolves only the references that spell it.
//
// Invariant: the whole graph is the same resolution applied to every reference, so the two always agree.
package query

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/link"
)

// Query asks questions of one world, and remembers the answers. It is safe for concurrent use.
type Query struct {
	*eval.World
	Links   *link.Index
	uses    sync.Map // eval.Key to []Hit
	members atomic.Pointer[memberIndex]
}

// New returns a Query of a world.
func New(w *eval.World, frameworks []*link.Framework) *Query {
	return &Query{World: w, Links: link.NewIndex(frameworks)}
}

// Each calls do for each number below n, on all cores, until ctx is cancelled.
func (q *Query) Each(ctx context.Context, n int, do func(e *eval.Eval, i int)) error {
	group, running := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(n, runtime.GOMAXPROCS(0)) {
		group.Go(func() (err error) {
			defer func() {
				if fault := recover(); fault != nil {
					err = fmt.Errorf("the graph failed on this code (%v); please report it", fault)
				}
			}()
			e := q.NewEval()
			for i := int(next.Add(1)) - 1; i < n && running.Err() == nil; i = int(next.Add(1)) - 1 {
				do(e, i)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
