package diff

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ripple/diff/internal/store"
)

// Push is what a push adds to one reference of a remote.
type Push struct {
	// Whole compares the pushed commit with what the remote has. In a first push, that is with the first commit.
	Whole Target
	// Tails compare it with each commit on the way, the newest first. Code that one commit adds and a later
	// one breaks is simply new in Whole, and shows as a break only in one of these.
	Tails []Target
}

// Push returns what a remote gains when its reference moves from one commit to another, or nil if it gains none.
// The ids are those that git gives to a pre-push hook: all zeros for a reference that is new or deleted.
func (r *Repo) Push(ctx context.Context, remote, from, to string) (*Push, error) {
	l, err := r.newLoader(ctx)
	if err != nil || strings.Trim(to, "0") == "" {
		return nil, err
	}
	if id := store.ParseID(to); id == "" || !l.objects.Has(id) {
		return nil, fmt.Errorf("%q is not a commit in this repository; --pre-push reads what git gives to a pre-push hook", to)
	}
	head, err := l.history.Commit(store.ParseID(to))
	if err != nil {
		return nil, nil //nolint:nilerr // a tag may name a blob or a tree
	}
	base, err := l.pushBase(ctx, remote, store.ParseID(from), head.ID)
	if err != nil || base == head.ID {
		return nil, err
	}
	starts, err := l.descendants(ctx, base, head.ID)
	if err != nil {
		return nil, err
	}
	if base != "" {
		starts = slices.Insert(starts, 0, base)
	}
	if len(starts) == 0 {
		return &Push{Whole: Target{Revision: store.Hex(head.ID) + "^!"}}, nil
	}
	targets := make([]Target, len(starts))
	for i, start := range starts {
		targets[i].Revision = store.Hex(start) + ".." + store.Hex(head.ID)
	}
	slices.Reverse(targets[1:])
	return &Push{Whole: targets[0], Tails: targets[1:]}, nil
}

// pushBase returns the newest commit below head that a remote has, or "".
func (l *loader) pushBase(ctx context.Context, remote string, from, head store.ID) (store.ID, error) {
	refs := l.history.Refs
	names := refs.Names("refs/remotes/" + remote + "/")
	if len(names) == 0 {
		names = refs.Names("refs/remotes/") // a new fork: what came from upstream is not the user's work
	}
	var known []store.ID
	if from != "" && l.objects.Has(from) {
		known = append(known, from)
	}
	for _, name := range names {
		if id := refs.ID(name); id != "" {
			known = append(known, id)
		}
	}
	base, err := l.history.MergeBaseOfAny(ctx, known, head)
	trunk := l.parents().Trunk()
	if err != nil || base == "" || !slices.Contains(names, trunk) {
		return base, err
	}
	// A branch that merged the trunk since its last push is not to answer for the trunk's changes.
	shared, err := l.history.MergeBase(ctx, refs.ID(trunk), head)
	if err != nil || shared == "" {
		return base, err
	}
	if behind, err := l.history.IsAncestor(ctx, shared, base); err != nil || behind {
		return base, err
	}
	return shared, nil
}

// descendants lists the commits that come from base and lead to head, each after its parents. Both are left out.
func (l *loader) descendants(ctx context.Context, base, head store.ID) (found []store.ID, err error) {
	ids, err := l.history.Between(ctx, base, head)
	if err != nil {
		return nil, err
	}
	descends := map[store.ID]bool{base: true}
	for _, id := range ids {
		c, err := l.history.Commit(id)
		if err != nil {
			return nil, err
		}
		descends[id] = base == "" || slices.ContainsFunc(c.Parents, func(parent store.ID) bool { return descends[parent] })
		if descends[id] && id != head {
			found = append(found, id)
		}
	}
	return found, nil
}

// HooksDir returns the folder in which git looks for hooks.
func (r *Repo) HooksDir() string { return r.layout.Hooks() }
