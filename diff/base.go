package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ripple/diff/internal/parent"
	"ripple/diff/internal/store"
)

func (l *loader) parents() parent.Finder {
	return parent.Finder{Refs: l.history.Refs, Config: l.layout.Config, Rebasing: l.underWay() == "rebase"}
}

// fork is where HEAD parted from a revision: the revision's name and commit, and their merge base.
// The base is "" on an unborn branch.
type fork struct {
	name      string
	tip, base store.ID
	// remembered is true if the user picked the revision, now or earlier.
	remembered bool
	// note is what the user should know of the choice, or "".
	note string
}

// origin returns the words that follow the revision's name in a header.
func (f fork) origin() string {
	if f.remembered {
		return ", a remembered base"
	}
	return ""
}

func (l *loader) forkFrom(ctx context.Context, rev string) (f fork, err error) {
	f.name = store.Shorten(rev)
	head := l.history.Refs.ID("HEAD")
	if head == "" && rev == "HEAD" {
		return f, nil
	}
	if f.tip, err = l.history.Resolve(ctx, rev); err == nil && head != "" {
		f.base, err = l.mergeBase(ctx, f.name, f.tip, head)
	}
	if err == nil {
		f.base, err = l.afterMerge(ctx, f.tip, f.base)
	}
	return f, err
}

// chooseBase returns what the current branch is compared with.
func (l *loader) chooseBase(ctx context.Context, wholeBranch bool) (fork, error) {
	if l.history.Refs.ID("HEAD") == "" {
		return l.forkFrom(ctx, "HEAD")
	}
	name := parent.Picked(l.CommonDir(), store.Shorten(l.currentBranch()))
	if name == "" {
		return l.recordedBase(ctx)
	}
	picked, err := l.forkFrom(ctx, name)
	if picked.tip == "" { // it has since been deleted
		return l.recordedBase(ctx)
	}
	if picked.remembered = true; err != nil || !wholeBranch {
		return picked, err
	}
	recorded, err := l.recordedBase(ctx)
	if err != nil { // a shallow clone may have no other base than the one that was picked
		return picked, ctx.Err()
	}
	if covers, err := l.history.IsAncestor(ctx, picked.base, recorded.base); err != nil || covers {
		return picked, err
	}
	recorded.note = fmt.Sprintf("The remembered base %s would leave out commits, so --fail-on ignores it; give --base again to use it.", labelled(picked.name, picked.tip))
	return recorded, nil
}

// recordedBase returns the base that git's own records give to the current branch.
func (l *loader) recordedBase(ctx context.Context) (fork, error) {
	head, branch := l.history.Refs.ID("HEAD"), l.currentBranch()
	candidates := l.parents().Candidates(ctx, branch)
	switch f, err := l.nearest(ctx, candidates, head); {
	case err != nil || f.base != "":
		return f, err
	case len(candidates) > 0 && l.history.Shallow():
		return f, store.TooShallow("the merge base with " + store.Shorten(candidates[0]))
	case l.history.Shallow():
		return f, fmt.Errorf("this shallow clone holds no default branch to find a merge base with; run `%s`, or name a target such as HEAD", l.history.FetchAllCommand())
	}
	return l.forkFrom(ctx, "HEAD")
}

// nearest returns the first of the branches, unless head has more in common with a later one. That is
// so once a parent has been merged into the trunk and the branch has caught up with it.
func (l *loader) nearest(ctx context.Context, refs []string, head store.ID) (best fork, err error) {
	for _, ref := range refs {
		f := fork{name: store.Shorten(ref), tip: l.history.Refs.ID(ref)}
		if f.base, err = l.history.MergeBase(ctx, f.tip, head); err != nil {
			return best, err
		}
		if f.base, err = l.afterMerge(ctx, f.tip, f.base); err != nil {
			return best, err
		}
		better := false
		switch {
		case f.base == "", f.tip == best.tip:
		case best.base == "":
			better = true
		case f.base != best.base:
			better, err = l.history.IsAncestor(ctx, best.base, f.base)
		case strings.HasSuffix(f.name, "/"+best.name): // the remote's copy may be fresher
			better, err = l.history.IsAncestor(ctx, best.tip, f.tip)
		}
		if err != nil {
			return best, err
		}
		if better {
			best = f
		}
	}
	return best, nil
}

// Branch returns the name of the branch that is checked out or being rebased, or "".
func (r *Repo) Branch(ctx context.Context) (string, error) {
	l, err := r.newLoader(ctx)
	if err != nil {
		return "", err
	}
	return store.Shorten(l.currentBranch()), nil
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
		return errors.New("--base needs a branch, but HEAD is detached; give the base as the target instead")
	}
	if rev != "" {
		f, err := l.forkFrom(ctx, rev)
		if err != nil {
			return err
		}
		if rev = l.history.Refs.Expand(rev); rev == "" || rev == "HEAD" {
			rev = store.Hex(f.tip) // "HEAD~3" would mean another commit tomorrow
		}
	}
	return parent.Pick(r.CommonDir(), store.Shorten(branch), rev)
}
