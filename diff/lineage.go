package diff

import (
	"context"
	"slices"
	"strings"
	"sync"

	"ripple/diff/internal/parent"
	"ripple/diff/internal/store"
	"ripple/internal/data/change"
)

// maxVersions bounds how many of a change's commits are searched, at each end, for the work that a finding is on.
const maxVersions = 16

// lineage works out where a comparison's work comes from. What cannot be read counts as unknown.
func (l *loader) lineage(ctx context.Context, c *comparison, t Target) *change.Lineage {
	commits := sync.OnceValue(func() []store.ID {
		if c.head == "" {
			return nil
		}
		ids, _ := l.history.Between(ctx, c.base, c.head)
		if len(ids) > 2*maxVersions {
			ids = slices.Delete(ids, maxVersions, len(ids)-maxVersions)
		}
		return ids
	})
	changes := sync.OnceValue(func() map[string]store.ID { return l.openChanges(ctx) })
	lineage := &change.Lineage{
		Match: func(change.Saved) change.Match { return change.Own },
		Base:  c.Base,
		Versions: sync.OnceValue(func() []change.Snapshot {
			ids := commits()
			if len(ids) > 0 && strings.HasPrefix(c.Key, "commit/") {
				ids = slices.Concat(ids, l.parents().Amended(ctx, c.head))
			}
			return append([]change.Snapshot{c.Head}, l.snapshots(ids)...)
		}),
		Committed: func(key string) []change.Snapshot { return l.committed(ctx, key, commits(), changes()) },
		Apart:     func(key string) bool { return l.isApart(ctx, c, changes()[key]) },
	}
	switch kind, name, _ := strings.Cut(c.Key, "/"); kind {
	case "request":
		lineage.Stamp = t.Request.Project
		lineage.Match = func(saved change.Saved) change.Match { return l.matchRequest(ctx, c, t.Request, saved) }
	case "branch":
		reflog := l.parents().Reflog(ctx, l.branchNamed(name))
		lineage.Stamp = reflog.Stamp()
		lineage.Match = func(saved change.Saved) change.Match { return l.matchBranch(ctx, c, reflog, saved) }
		for _, former := range reflog.FormerNames() {
			lineage.FormerKeys = append(lineage.FormerKeys, "branch/"+former)
		}
		l.relate(ctx, lineage, name, reflog)
		lineage.FromCommits = lineage.FromCommits || l.layout.Jujutsu != nil // a bookmark names work that had only a change id
	case "change", "stack":
		lineage.FromCommits = true
		l.relateBookmarks(lineage, append([]store.ID{c.base}, commits()...))
	case "commit":
		lineage.FromCommits = true
		if detached := l.currentBranch() == "" && c.head == l.history.Refs.ID("HEAD"); detached && t.Commit == "" {
			l.relate(ctx, lineage, "", parent.Reflog{})
		}
	}
	return lineage
}

// branchNamed returns the full name of the local or remote branch in a key.
func (l *loader) branchNamed(name string) string {
	if remote := "refs/remotes/" + name; l.history.Refs.ID("refs/heads/"+name) == "" && l.history.Refs.ID(remote) != "" {
		return remote
	}
	return "refs/heads/" + name
}

func (l *loader) relate(ctx context.Context, lineage *change.Lineage, branch string, reflog parent.Reflog) {
	for _, source := range l.parents().Sources(ctx, branch, store.Shorten(l.currentBranch()), reflog) {
		if store.ParseID(source) != "" {
			lineage.FromCommits = true
		} else {
			lineage.RelatedKeys = append(lineage.RelatedKeys, "branch/"+source)
		}
	}
}

func (l *loader) matchBranch(ctx context.Context, c *comparison, reflog parent.Reflog, saved change.Saved) change.Match {
	name, head := strings.TrimPrefix(saved.Key, "branch/"), store.ParseID(saved.Head)
	owns := func(reflog parent.Reflog) bool {
		if saved.Stamp == "" {
			return reflog.MatchesTime(saved.Written, head, name)
		}
		return reflog.MatchesStamp(saved.Stamp, name)
	}
	if renamed := saved.Key != c.Key; renamed {
		other := "refs/heads/" + name // another branch may have the former name by now
		otherOwns := l.history.Refs.ID(other) != "" && owns(l.parents().Reflog(ctx, other))
		if !owns(reflog) || otherOwns {
			return change.Foreign
		}
	}
	if owns(reflog) {
		return change.Own
	}
	start, _ := reflog.Start()
	// The branch was deleted and created again. If it starts with unmerged commits, as `git checkout topic` does after
	// `git branch -D topic`, it may be the same work. If it starts on the trunk, only uncommitted work can be.
	merged := false
	if trunk := l.history.Refs.ID(l.parents().Trunk()); trunk != "" {
		merged, _ = l.history.IsAncestor(ctx, start.To, trunk)
	}
	switch {
	case !merged && head == start.To:
		return change.Resumed
	case !merged, head == start.To && !c.nothingPending:
		return change.Possible
	}
	return change.Foreign
}

func (l *loader) matchRequest(ctx context.Context, c *comparison, r *Request, saved change.Saved) change.Match {
	if saved.Stamp != "" {
		if saved.Stamp == r.Project {
			return change.Own
		}
		return change.Foreign
	}
	// Version 1 did not save the project. Where there are several, a review of other files is another's.
	remotes := l.Remotes()
	if len(remotes) == 1 && remotes[0].Name == r.Remote {
		return change.Own
	}
	head := store.ParseID(saved.Head)
	if head == "" || !l.objects.Has(head) {
		return change.Own
	}
	base, err := l.history.MergeBase(ctx, c.base, head)
	if err != nil {
		return change.Own
	}
	reviewed, err := l.between(base, head)
	if err != nil {
		return change.Own
	}
	paths := pathsOf(c.pairs)
	slices.Sort(paths)
	for _, path := range pathsOf(reviewed.pairs) {
		if _, shared := slices.BinarySearch(paths, path); shared {
			return change.Own
		}
	}
	return change.Possible
}

func (l *loader) committed(ctx context.Context, key string, commits []store.ID, changes map[string]store.ID) []change.Snapshot {
	kind, name, _ := strings.Cut(key, "/")
	tip := store.ParseID(name)
	if kind == "branch" {
		tip = l.history.Refs.ID(l.branchNamed(name))
	}
	if kind == "change" {
		tip = changes[key]
	}
	if first := changes[key]; kind == "stack" && first != "" { // while its first change is there, the review stays
		return l.snapshots(append([]store.ID{first}, l.stackedOn(ctx, first, commits)...))
	}
	if tip == "" || !l.objects.Has(tip) {
		return nil
	}
	held := []store.ID{tip}
	for _, id := range commits {
		if reached, _ := l.history.IsAncestor(ctx, id, tip); reached {
			held = append(held, id)
		}
	}
	return l.snapshots(held)
}

// stackedOn returns those of the commits that are, or come from, another.
func (l *loader) stackedOn(ctx context.Context, of store.ID, commits []store.ID) []store.ID {
	return slices.DeleteFunc(slices.Clone(commits), func(id store.ID) bool {
		descends, _ := l.history.IsAncestor(ctx, of, id)
		return !descends
	})
}

func (l *loader) snapshots(commits []store.ID) (snapshots []change.Snapshot) {
	for _, id := range commits {
		if tree, err := l.history.TreeOf(id); err == nil {
			snapshots = append(snapshots, l.source.Tree(tree))
		}
	}
	return snapshots
}
