package diff

import (
	"context"
	"slices"

	"ripple/diff/internal/store"
	"ripple/internal/data/change"
)

// In a Jujutsu workspace HEAD is detached and commits are rewritten all the time, so reviews are kept by change id.
// One commit has the key "change/ID". A run of commits, with or without the working copy, has "stack/ID" of the first,
// which stays through `jj new`, `jj commit`, `jj squash` and `jj rebase`.

// keyByChange gives a comparison on no branch the key of its change id.
func (l *loader) keyByChange(ctx context.Context, c *comparison, t Target) {
	view := l.history.Refs.Jujutsu
	unborn := c.head == "" && t.Patch == nil
	if view == nil || c.Key != commitKey(c.head) && !unborn {
		return
	}
	kind, first := "change/", c.head
	if !t.isCommit() {
		kind, first = "stack/", store.ID(view.WorkingCopy)
		if c.nothingPending || t.isRange() {
			first = c.head
		}
		// The stack starts at the trunk whatever the base, so that `ripple` and `ripple HEAD` share their review.
		if trunk := l.history.Refs.ID(l.parents().Trunk()); trunk != "" && c.head != "" {
			stack, _ := l.history.Between(ctx, trunk, c.head) // history that cannot be read leaves the last change
			first = append(stack, first)[0]
		}
	}
	if commit, err := l.history.Commit(first); err == nil {
		c.Key = kind + commit.ChangeID
	}
}

// openChanges maps the keys of the visible changes that are not on the trunk to their commits.
func (l *loader) openChanges(ctx context.Context) map[string]store.ID {
	view := l.history.Refs.Jujutsu
	if view == nil {
		return nil
	}
	changes, trunk := map[string]store.ID{}, l.history.Refs.ID(l.parents().Trunk())
	for _, head := range view.Heads {
		ids, _ := l.history.Between(ctx, trunk, store.ID(head)) // what cannot be read counts as gone
		for _, id := range ids {
			if commit, err := l.history.Commit(id); err == nil {
				changes["change/"+commit.ChangeID], changes["stack/"+commit.ChangeID] = id, id
			}
		}
	}
	return changes
}

// isApart reports whether the commit of an open change lies on another line of work than a comparison.
func (l *loader) isApart(ctx context.Context, c *comparison, id store.ID) bool {
	if id == "" || c.scanned && id == store.ID(l.history.Refs.Jujutsu.WorkingCopy) {
		return false
	}
	if c.head == "" {
		return true
	}
	below, _ := l.history.IsAncestor(ctx, id, c.head)
	return !below
}

// noteConflicts says if a side of a comparison is a commit that jj holds in conflict.
func (l *loader) noteConflicts(c *comparison) {
	if l.layout.Jujutsu == nil {
		return
	}
	for _, id := range slices.Compact([]store.ID{c.base, c.head}) {
		if id == "" {
			continue
		}
		if commit, err := l.history.Commit(id); err == nil && commit.Conflicted {
			c.Notes = append(c.Notes, "Commit "+store.Short(id)+" has unresolved conflicts, and is read as its first side; see `jj resolve --list`.")
		}
	}
}

// relateBookmarks lets work come from the branches that point into a comparison, as when jj has just detached HEAD from one.
func (l *loader) relateBookmarks(lineage *change.Lineage, commits []store.ID) {
	for _, name := range l.history.Refs.Names("refs/heads/") {
		if slices.Contains(commits, l.history.Refs.ID(name)) {
			lineage.RelatedKeys = append(lineage.RelatedKeys, "branch/"+store.Shorten(name))
		}
	}
}
