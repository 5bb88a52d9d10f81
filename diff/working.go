package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"ripple/diff/internal/index"
	"ripple/diff/internal/snapshot"
	"ripple/diff/internal/store"
	"ripple/diff/internal/worktree"
	"ripple/internal/data/change"
	"ripple/internal/data/text"
)

var errBare = errors.New("a bare repository has no working tree or index; name a range such as main...topic, or use --commit")

func (l *loader) workingTree() (*worktree.Tree, error) {
	work, err := l.source.Work()
	if work == nil && err == nil {
		return nil, errBare
	}
	return work, err
}

// branch loads the default target.
func (l *loader) branch(ctx context.Context, t Target) (*comparison, error) {
	from, err := l.chooseBase(ctx, t.WholeBranch)
	if err != nil {
		return nil, err
	}
	c, err := l.since(ctx, from)
	if err != nil || c.head == "" {
		return c, err
	}
	c.ownBase = from.name == "HEAD" || from.name == store.Shorten(l.currentBranch())
	if from.name == "HEAD" {
		c.Notes = append(c.Notes, "No parent or default branch shares this history; name a base with `--base REV`.")
	}
	if from.note != "" {
		c.Notes = append(c.Notes, from.note)
	}
	// In a rebase the last commit may be the trunk's.
	if len(c.pairs) > 0 || t.KeepEmpty || l.underWay() != "" {
		return c, nil
	}
	last, err := l.commit(c.head)
	if err != nil {
		return nil, err
	}
	last.Key, last.Title, last.nothingPending, last.scanned = c.Key, "last "+last.Title, true, c.scanned
	last.ownBase = c.ownBase
	last.Notes = slices.Concat(c.Notes, []string{fmt.Sprintf("Nothing differs from %s, so the last commit is shown.", from.name+from.origin())})
	if from.base == c.head { // so the working tree holds just this commit
		last.Live, last.Folders = c.Live, c.Folders
	}
	return last, nil
}

func (l *loader) sinceRevision(ctx context.Context, rev string) (*comparison, error) {
	if store.IsEmptyTree(rev) {
		return l.since(ctx, fork{})
	}
	from, err := l.forkFrom(ctx, rev)
	if err != nil {
		return nil, err
	}
	return l.since(ctx, from)
}

// since compares the working tree, or a bare repository's HEAD, with a merge base.
func (l *loader) since(ctx context.Context, from fork) (c *comparison, err error) {
	name, base := from.name, from.base
	subject, head := "working tree", l.history.Refs.ID("HEAD")
	if l.layout.Root == "" {
		subject = store.Shorten(l.history.Refs.Follow("HEAD"))
		c, err = l.between(base, head)
	} else if c, err = l.againstIndex(base); err == nil {
		err = l.addEdits(ctx, c, true)
		c.Uncommitted = sync.OnceValues(func() (map[string]change.Tracking, error) { return l.uncommitted(c) })
	}
	if err != nil {
		return nil, err
	}
	c.Key = l.keyOf("HEAD", head)
	switch {
	case base == "":
		c.Title = subject + " vs the empty tree"
	case name == "HEAD":
		c.Title = subject + " vs " + labelled(name, base)
	default:
		c.Title = subject + " vs " + labelled("merge base with "+name, base) + from.origin()
		c.Trunk, c.TrunkCommit = name, store.Hex(from.tip)
	}
	return c, nil
}

// uncommitted lists the files of a comparison's working tree that are staged, edited or untracked.
func (l *loader) uncommitted(c *comparison) (map[string]change.Tracking, error) {
	staged, err := l.againstIndex(c.head)
	if err != nil {
		return nil, err
	}
	files := map[string]change.Tracking{}
	for _, p := range staged.pairs {
		files[p.Path()] = change.Edited
	}
	for path, untracked := range c.untracked {
		if files[path] = change.Edited; untracked {
			files[path] = change.Untracked
		}
	}
	return files, nil
}

// againstIndex compares the index with a commit.
func (l *loader) againstIndex(base store.ID) (*comparison, error) {
	c, err := l.indexAlone()
	if err != nil {
		return nil, err
	}
	tree, err := l.history.TreeOf(base)
	if err != nil {
		return nil, err
	}
	work, _ := l.source.Work()
	if c.pairs, err = work.Index.Against(l.objects, tree); err != nil {
		return nil, err
	}
	c.base, c.Base = base, l.source.Overlay(c.Head, c.pairs, change.Old)
	l.noteUnderWay(c)
	return c, nil
}

// indexAlone returns the empty change that has the index on both sides.
func (l *loader) indexAlone() (*comparison, error) {
	work, err := l.workingTree()
	if err != nil {
		return nil, err
	}
	head := l.history.Refs.ID("HEAD")
	c := &comparison{base: head, head: head}
	c.Key, c.Head = l.keyOf("HEAD", head), l.source.List(work.Index.Entries)
	c.Base = c.Head
	if conflicts := flagged(work.Index, index.Conflicted); len(conflicts) > 0 {
		c.Notes = append(c.Notes, "Unresolved conflicts remain in "+listed(pathsOf(conflicts))+".")
	}
	return c, nil
}

// addEdits moves a comparison's head from the index on to the working tree.
func (l *loader) addEdits(ctx context.Context, c *comparison, untracked bool) error {
	work, _ := l.source.Work()
	status, err := work.Scan(ctx, worktree.Options{Untracked: untracked, Quick: l.quick})
	if err != nil {
		return err
	}
	c.pairs, c.Provisional = snapshot.Compose(c.pairs, status.Pairs), status.Provisional
	c.Head, c.Live, c.Folders = l.source.Overlay(c.Head, status.Pairs, change.New), true, status.Folders
	c.scanned, c.untracked = true, map[string]bool{}
	for _, p := range status.Pairs {
		c.untracked[p.Path()] = p.Old.Mode == 0
	}
	if len(status.Unreadable) > 0 {
		c.Notes = append(c.Notes, "Left out as unreadable: "+listed(status.Unreadable)+".")
	}
	if filters := work.SkippedFilters(); len(filters) > 0 {
		c.Notes = append(c.Notes, "Filter programs are never run, so files under the filter "+listed(filters)+" show as they are on disk.")
	}
	return nil
}

func (l *loader) staged(ctx context.Context, rev string) (c *comparison, err error) {
	base := l.history.Refs.ID("HEAD")
	if rev != "" {
		if base, err = l.history.ResolveTree(ctx, rev); err != nil {
			return nil, err
		}
	}
	if c, err = l.againstIndex(base); err != nil {
		return nil, err
	}
	work, _ := l.source.Work()
	unstaged := flagged(work.Index, index.Intended|index.Conflicted) // these stay as the base has them
	for i, p := range unstaged {
		unstaged[i].Old = p.New
		unstaged[i].New, _ = c.Base.Lookup(p.New.Path)
	}
	c.pairs, c.Head = snapshot.Compose(c.pairs, unstaged), l.source.Overlay(c.Head, unstaged, change.New)
	c.Title = "staged changes vs " + labelled(cmp.Or(rev, "HEAD"), base)
	return c, nil
}

func (l *loader) unstaged(ctx context.Context) (*comparison, error) {
	c, err := l.indexAlone()
	if err != nil {
		return nil, err
	}
	work, _ := l.source.Work()
	c.pairs = flagged(work.Index, index.Intended)
	c.Base, c.Title = l.source.Overlay(c.Head, c.pairs, change.Old), "working tree vs the index"
	return c, l.addEdits(ctx, c, false)
}

// flagged lists the entries that have any of the flags, each as an addition.
func flagged(x *index.Index, flags index.Flags) (pairs []store.Pair) {
	for i := range x.Details {
		if x.Details[i].Flags&flags != 0 {
			pairs = append(pairs, store.Pair{New: x.Entries[i]})
		}
	}
	return pairs
}

func pathsOf(pairs []store.Pair) (paths []string) {
	for _, p := range pairs {
		paths = append(paths, p.Path())
	}
	return paths
}

// listed names the first few of some things.
func listed(names []string) string { return text.Some(names, 3) }
