package diff

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"ripple/diff/internal/parent"
	"ripple/diff/internal/store"
)

func (l *loader) parents() parent.Finder {
	return parent.Finder{Refs: l.history.Refs, Config: l.layout.Config}
}

// chooseBase returns what the current branch is compared with, and its merge base with HEAD.
func (l *loader) chooseBase(ctx context.Context) (name string, base store.ID, err error) {
	head, branch := l.history.Refs.ID("HEAD"), l.currentBranch()
	if head == "" {
		return "HEAD", "", nil
	}
	if picked := parent.Picked(l.CommonDir(), store.Shorten(branch)); picked != "" {
		if id, err := l.history.Resolve(ctx, picked); err == nil { // else it has since been deleted
			base, err = l.mergeBase(ctx, store.Shorten(picked), id, head)
			return store.Shorten(picked), base, err
		}
	}
	candidates := l.parents().Candidates(ctx, branch)
	name, base, err = l.nearest(ctx, candidates, head)
	switch {
	case err != nil || base != "":
		return name, base, err
	case len(candidates) > 0 && l.history.Shallow():
		return "", "", store.TooShallow("the merge base with " + store.Shorten(candidates[0]))
	}
	return "HEAD", head, nil
}

// nearest returns the first of the branches, unless head has more in common with a later one. That is
// so once a parent has been merged into the trunk and the branch has caught up with it.
func (l *loader) nearest(ctx context.Context, refs []string, head store.ID) (name string, best store.ID, err error) {
	for _, ref := range refs {
		base, err := l.history.MergeBase(ctx, l.history.Refs.ID(ref), head)
		if err != nil {
			return "", "", err
		}
		nearer := base != "" && base != best
		if nearer && best != "" {
			if nearer, err = l.history.IsAncestor(ctx, best, base); err != nil {
				return "", "", err
			}
		}
		if nearer {
			name, best = store.Shorten(ref), base
		}
	}
	return name, best, nil
}

// Bases lists the branches that the current one could be compared with: its likely parents, the default
// branch, then the other local and remote branches, the newest first.
func (r *Repo) Bases(ctx context.Context) ([]string, error) {
	l, err := r.newLoader(ctx)
	if err != nil {
		return nil, err
	}
	refs, branch := l.history.Refs, l.currentBranch()
	committed := func(ref string) int64 {
		if c, err := l.history.Commit(refs.ID(ref)); err == nil {
			return c.Time
		}
		return 0
	}
	newest := func(prefix string) []string {
		return slices.SortedStableFunc(slices.Values(refs.Names(prefix)), func(a, b string) int { return cmp.Compare(committed(b), committed(a)) })
	}
	var names []string
	seen := map[string]bool{branch: true}
	for _, ref := range slices.Concat(l.parents().Candidates(ctx, branch), newest("refs/heads/"), newest("refs/remotes/")) {
		if !seen[ref] {
			seen[ref] = true
			names = append(names, store.Shorten(ref))
		}
	}
	return names, nil
}

// RememberBase makes the zero [Target] compare the current branch with rev from now on. "" forgets the choice.
func (r *Repo) RememberBase(ctx context.Context, rev string) error {
	l, err := r.newLoader(ctx)
	if err != nil {
		return err
	}
	branch := l.currentBranch()
	if branch == "" {
		return errors.New("a base is remembered for a branch, and HEAD is detached; name the base as the target instead")
	}
	if rev != "" {
		id, err := l.history.Resolve(ctx, rev)
		if err != nil {
			return err
		}
		if head := l.history.Refs.ID("HEAD"); head != "" {
			if _, err := l.mergeBase(ctx, rev, id, head); err != nil {
				return err
			}
		}
		if rev = l.history.Refs.Expand(rev); rev == "" || rev == "HEAD" {
			rev = store.Hex(id) // "HEAD~3" would mean another commit tomorrow
		}
	}
	return parent.Pick(r.CommonDir(), store.Shorten(branch), rev)
}
