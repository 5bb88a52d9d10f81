// Package past follows files and lines back through history.
//
// Invariant: it reads only the trees on the way to the files asked about, and stops when its context ends.
package past

import (
	"context"
	"slices"

	"ripple/diff/internal/linediff"
	"ripple/diff/internal/rename"
	"ripple/diff/internal/snapshot"
	"ripple/diff/internal/store"
	"ripple/internal/data/change"
)

// Reader reads one repository's history.
type Reader struct {
	History *store.History
	Source  *snapshot.Source
}

// Version is a file as one commit has it.
type Version struct {
	Commit *store.Commit
	change.Entry
}

// At returns the file at a path in a commit. Its entry is zero if there is none.
func (r Reader) At(commit store.ID, path string) (Version, error) {
	c, err := r.History.Commit(commit)
	if err != nil {
		return Version{}, err
	}
	e, _ := r.Source.Tree(c.Tree).Lookup(path)
	return Version{c, e}, nil
}

// Edits compares two versions of a file.
func (r Reader) Edits(before, after change.Entry) ([]linediff.Edit, error) {
	if before.ID == after.ID {
		return nil, nil
	}
	old, err := r.Source.Read(before, nil)
	if err != nil {
		return nil, err
	}
	current, err := r.Source.Read(after, nil)
	return linediff.Edits(linediff.Split(string(old)), linediff.Split(string(current))), err
}

// earlier returns the file in each parent that has it, under any name; or only in one that has it unchanged.
func (r Reader) earlier(ctx context.Context, v Version) (versions []Version, err error) {
	for _, parent := range v.Commit.Parents {
		old, err := r.At(parent, v.Path)
		if err == nil && old.Mode == 0 {
			old.Entry, err = r.renamedFrom(ctx, old.Commit, v)
		}
		switch {
		case err != nil:
			return nil, err
		case old.ID == v.ID:
			return []Version{old}, ctx.Err()
		case old.Mode != 0:
			versions = append(versions, old)
		}
	}
	return versions, ctx.Err()
}

func (r Reader) renamedFrom(ctx context.Context, parent *store.Commit, v Version) (change.Entry, error) {
	pairs, err := r.History.DiffTrees(parent.Tree, v.Commit.Tree)
	if err != nil {
		return change.Entry{}, err
	}
	renames := rename.New(slices.DeleteFunc(pairs, func(p store.Pair) bool { return p.New.Mode != 0 && p.New.Path != v.Path }))
	_, err = renames.PairSimilar(ctx, r.Source)
	for _, p := range renames.Pairs() {
		if p.New.Path == v.Path {
			return p.Old, err
		}
	}
	return change.Entry{}, err
}

// Line is a line being traced: its place in the answer, and its number, from 0, in some version.
type Line struct{ Slot, Number int }

// Trace splits lines into those that edits kept, with their old numbers, and those that they made.
func Trace(lines []Line, edits []linediff.Edit) (kept, made []Line) {
	for _, line := range lines {
		if old, edit := linediff.Origin(edits, line.Number); edit == nil {
			kept = append(kept, Line{line.Slot, old})
		} else {
			made = append(made, line)
		}
	}
	return kept, made
}

// Blame returns, by slot, the commit that last changed each line.
func (r Reader) Blame(ctx context.Context, start Version, lines []Line) (map[int]store.ID, error) {
	blamed := map[int]store.ID{}
	pending := map[Version][]Line{start: lines}
	for len(pending) > 0 {
		var v Version // the newest, so that branches that meet again are walked once
		for other := range pending {
			if v.Commit == nil || other.Commit.Time > v.Commit.Time {
				v = other
			}
		}
		lines := pending[v]
		delete(pending, v)
		olds, err := r.earlier(ctx, v)
		if err != nil {
			return nil, err
		}
		for _, old := range olds {
			edits, err := r.Edits(old.Entry, v.Entry)
			if err != nil {
				return nil, err
			}
			var kept []Line
			if kept, lines = Trace(lines, edits); len(kept) > 0 {
				pending[old] = append(pending[old], kept...)
			}
		}
		for _, line := range lines {
			blamed[line.Slot] = v.Commit.ID
		}
	}
	return blamed, nil
}

// Span is the lines [First, End) of some version, from 0.
type Span struct{ First, End int }

// Before returns the lines that a span stems from, and whether the edits touched it.
func (s Span) Before(edits []linediff.Edit) (old Span, touched bool) {
	first, made := linediff.Origin(edits, s.First)
	if made != nil {
		first = made.Old
	}
	last, made := linediff.Origin(edits, s.End-1)
	if made != nil {
		last = made.OldEnd - 1
	}
	return Span{first, last + 1}, slices.ContainsFunc(edits, func(e linediff.Edit) bool { return e.New < s.End && e.NewEnd > s.First })
}

// Log lists, newest first, up to limit commits that changed a span. At a merge it follows the parent that the lines came from.
func (r Reader) Log(ctx context.Context, v Version, span Span, limit int) (commits []store.ID, err error) {
	for span.First < span.End && len(commits) < limit {
		olds, err := r.earlier(ctx, v)
		if err != nil {
			return nil, err
		}
		next, nextSpan, changed := Version{}, Span{}, true
		for i, old := range olds {
			edits, err := r.Edits(old.Entry, v.Entry)
			if err != nil {
				return nil, err
			}
			if before, touched := span.Before(edits); i == 0 || changed && !touched {
				next, nextSpan, changed = old, before, touched
			}
		}
		if changed {
			commits = append(commits, v.Commit.ID)
		}
		v, span = next, nextSpan
	}
	return commits, nil
}
