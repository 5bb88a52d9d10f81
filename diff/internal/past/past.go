// Package past follows files and lines back through history.
//
// Invariant: it reads only the trees on the way to the files asked about, and stops when its context ends.
package past

import (
	"context"
	"slices"
	"strings"

	"ripple/diff/internal/index"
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

// Churn lists, newest first, which of the last commits on the line of first parents changed each path.
func (r Reader) Churn(ctx context.Context, start store.ID, paths []string, commits int) (map[string][]store.ID, error) {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	var ids, roots []store.ID
	for id := start; id != "" && len(ids) <= commits; {
		c, err := r.History.Commit(id)
		if err != nil {
			return nil, err
		}
		ids, roots, id = append(ids, c.ID), append(roots, c.Tree), ""
		if len(c.Parents) > 0 {
			id = c.Parents[0]
		}
	}
	var err error
	if r.History.Partial() { // a clone without trees would otherwise fetch them one by one
		err = r.History.Prefetch(ctx, roots)
	}
	churn, trees := map[string][]store.ID{}, treeCache{objects: r.History.Store}
	for i := 1; i < len(roots) && err == nil; i++ {
		if err = ctx.Err(); err == nil {
			err = trees.changed(roots[i], roots[i-1], 0, paths, func(path string) { churn[path] = append(churn[path], ids[i-1]) })
		}
	}
	return churn, err
}

// treeCache keeps a tree from being one commit's old side to being the next one's new side.
type treeCache struct {
	objects *store.Store
	trees   map[store.ID][]change.Entry
}

// changed reports which of the sorted paths differ between two trees that lie depth bytes into each path.
func (t *treeCache) changed(before, after store.ID, depth int, paths []string, report func(string)) error {
	olds, err := t.objects.Tree(before)
	news, cached := t.trees[after]
	if !cached && err == nil {
		news, err = t.objects.Tree(after)
	}
	if delete(t.trees, after); t.trees == nil {
		t.trees = map[store.ID][]change.Entry{}
	}
	t.trees[before] = olds
	for len(paths) > 0 && err == nil {
		name, n := paths[0][depth:], 1
		if slash := strings.IndexByte(name, '/'); slash >= 0 {
			name = name[:slash+1]
			for n < len(paths) && strings.HasPrefix(paths[n][depth:], name) {
				n++
			}
		}
		switch old, current := idOf(olds, name), idOf(news, name); {
		case old == current:
		case strings.HasSuffix(name, "/"):
			err = t.changed(old, current, depth+len(name), paths[:n], report)
		default:
			report(paths[0])
		}
		paths = paths[n:]
	}
	return err
}

func idOf(entries []change.Entry, name string) store.ID {
	if i, ok := index.Search(entries, name); ok {
		return entries[i].ID
	}
	return ""
}
