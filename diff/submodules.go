package diff

import (
	"context"
	"path/filepath"
	"slices"

	"ripple/diff/internal/gitdir"
	"ripple/diff/internal/pathspec"
	"ripple/diff/internal/store"
	"ripple/internal/data/change"
)

// noteSubmodules names the submodules that hold edits. A snapshot has only the commit that each is at.
func (l *loader) noteSubmodules(ctx context.Context, c *comparison, wanted pathspec.Set) {
	var edited []string
	for path, layout := range l.submodules() {
		switch {
		case !wanted.Match(path):
		case l.quick:
			c.Provisional = true // a submodule may be as large as the repository
		case hasEdits(ctx, layout):
			edited = append(edited, path)
		}
	}
	if len(edited) > 0 {
		c.Notes = append(c.Notes, "Edits inside the submodule "+listed(edited)+" are left out; see them with `ripple -C "+edited[0]+"`.")
	}
}

// submodules yields the path and the repository of each submodule that is checked out.
func (l *loader) submodules() func(yield func(string, *gitdir.Layout) bool) {
	return func(yield func(string, *gitdir.Layout) bool) {
		work, _ := l.source.Work() // it has been scanned, so it is open
		for e := range slices.Values(work.Index.Entries) {
			if e.Mode != change.Submodule {
				continue
			}
			if layout := gitdir.Nested(filepath.Join(l.layout.Root, e.Path)); layout != nil && layout.GitDir != l.layout.GitDir && !yield(e.Path, layout) {
				return
			}
		}
	}
}

// hasEdits reports whether a repository, or a submodule of it, holds anything that is not committed.
// One that cannot be read may.
func hasEdits(ctx context.Context, layout *gitdir.Layout) bool {
	repo := &Repo{layout: layout, objects: store.Open(layout)}
	defer repo.Close() //nolint:errcheck // only read
	l, err := repo.newLoader(ctx)
	if err != nil {
		return true
	}
	c, err := l.since(ctx, fork{name: "HEAD", base: l.history.Refs.ID("HEAD")})
	if err != nil || len(c.pairs) > 0 {
		return true
	}
	for _, inner := range l.submodules() {
		if hasEdits(ctx, inner) {
			return true
		}
	}
	return false
}
