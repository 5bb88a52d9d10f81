package diff

import (
	"context"

	"ripple/diff/internal/linediff"
	"ripple/diff/internal/past"
	"ripple/diff/internal/store"
	"ripple/internal/data/change"
)

// baseFile is a file of a change's base, tied to the base's commit.
type baseFile struct {
	past.Reader
	committed past.Version
	// uncommitted turns the commit's version into the base's, where the base is the index or a patched tree.
	uncommitted []linediff.Edit
	lines       int
}

// openBaseFile returns nil for a file that has no history.
func (r *Repo) openBaseFile(ctx context.Context, c *change.Change, path string) (*baseFile, error) {
	e, ok := c.Base.Lookup(path)
	if !ok || c.BaseCommit == "" {
		return nil, nil
	}
	l, err := r.loaderFor(ctx, c)
	if err != nil {
		return nil, err
	}
	data, err := c.Base.Read(e, nil)
	if err != nil {
		return nil, err
	}
	f := &baseFile{Reader: past.Reader{History: l.history, Source: l.source}, lines: len(linediff.Split(string(data)))}
	if f.committed, err = f.At(store.ParseID(c.BaseCommit), path); err != nil || f.committed.Mode == 0 {
		return nil, err
	}
	f.uncommitted, err = f.Edits(f.committed.Entry, e)
	return f, err
}

// Blame returns the commit that last changed each of the lines first to last of a file in the change's base.
// It follows renames. A line that no commit holds gets the zero Commit.
func (r *Repo) Blame(ctx context.Context, c *change.Change, path string, first, last int) ([]change.Commit, error) {
	commits := make([]change.Commit, max(last-first+1, 0))
	f, err := r.openBaseFile(ctx, c, path)
	if f == nil || err != nil {
		return commits, err
	}
	var lines []past.Line
	for n := max(first, 1); n <= min(last, f.lines); n++ {
		lines = append(lines, past.Line{Slot: n - first, Number: n - 1})
	}
	lines, _ = past.Trace(lines, f.uncommitted)
	blamed, err := f.Blame(ctx, f.committed, lines)
	for slot, id := range blamed {
		if commits[slot], err = f.History.Describe(id); err != nil {
			return nil, err
		}
	}
	return commits, err
}

// LineHistory lists, newest first, up to limit commits that changed the lines first to last of a file in the change's base.
func (r *Repo) LineHistory(ctx context.Context, c *change.Change, path string, first, last, limit int) ([]change.Commit, error) {
	f, err := r.openBaseFile(ctx, c, path)
	if f == nil || err != nil {
		return nil, err
	}
	span, _ := past.Span{First: max(first, 1) - 1, End: min(last, f.lines)}.Before(f.uncommitted)
	ids, err := f.Log(ctx, f.committed, span, limit)
	if err != nil {
		return nil, err
	}
	return f.History.DescribeAll(ids)
}
