// Package query answers questions about one snapshot: who uses this, what does this use, what are its supertypes and subtypes.
//
// There is no index. To find the uses of a definition, it scans the files that could see it for the name,
// parses only those that hold it, and resolves only the references that spell it.
//
// Invariant: the whole graph is the same resolution applied to every reference, so the two always agree.
package query

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/link"
	"ripple/internal/data/parallel"
)

// Query asks questions of one world, and remembers the answers. It is safe for concurrent use.
type Query struct {
	*eval.World
	Links   *link.Index
	uses    sync.Map // eval.Key to []Hit
	gaps    sync.Map // eval.Key to []Gap
	members atomic.Pointer[memberIndex]
}

// New returns a Query of a world.
func New(w *eval.World, frameworks []*link.Framework) *Query {
	q := &Query{World: w}
	q.Links = link.NewIndex(w, q, frameworks)
	return q
}

// Each calls do for each number below n, on all cores, until ctx is cancelled.
// A panic in do makes the answers incomplete. Work on one file should contain its own, so that only that file is unread.
func (q *Query) Each(ctx context.Context, n int, do func(e *eval.Eval, i int)) error {
	err := parallel.EachWith(ctx, n, q.NewEval, func(e *eval.Eval, i int) error {
		e.Contain("", func() { do(e, i) })
		return nil
	})
	return cmp.Or(err, ctx.Err())
}

// Incomplete reports whether answers may lack something, at places that cannot be named.
func (q *Query) Incomplete() bool { return q.Err() != nil || q.HasFault("") }
