package diff

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"ripple/diff/internal/linediff"
	"ripple/diff/internal/rename"
	"ripple/diff/internal/snapshot"
	"ripple/diff/internal/store"
	"ripple/internal/data/change"
	"ripple/internal/data/text"
)

// loaderFor returns a loader that can read whatever a loaded change can.
func (r *Repo) loaderFor(ctx context.Context, c *change.Change) (*loader, error) {
	l, err := r.newLoader(ctx)
	if err != nil {
		return nil, err
	}
	if l.source = snapshot.SourceOf(c.Head); l.source == nil {
		return nil, errors.New("this change was not loaded from a repository")
	}
	return l, nil
}

// MergeWithTrunk merges a change, in memory, with its trunk as that now stands, and returns the change from
// the trunk to the merged tree. A file in conflict stays as the trunk has it, and is named in conflicts.
// It returns no change if the trunk has not moved since the merge base.
func (r *Repo) MergeWithTrunk(ctx context.Context, c *change.Change) (merged *change.Change, conflicts []string, err error) {
	if c.TrunkCommit == "" || c.TrunkCommit == c.BaseCommit {
		return nil, nil, nil
	}
	l, err := r.loaderFor(ctx, c)
	if err != nil {
		return nil, nil, err
	}
	moved, err := l.between(store.ParseID(c.BaseCommit), store.ParseID(c.TrunkCommit))
	if err != nil {
		return nil, nil, err
	}
	return l.mergeMoved(ctx, c, c.Base, c.Head, moved)
}

// mergeOnto makes the edits that lead from base to head on another snapshot, and returns the change from that snapshot to the result.
func (l *loader) mergeOnto(ctx context.Context, of *change.Change, base, head, onto change.Snapshot) (*change.Change, []string, error) {
	moved := &comparison{head: store.ParseID(of.BaseCommit)}
	var err error
	if moved.pairs, err = differences(base, onto); err != nil {
		return nil, nil, err
	}
	moved.Head = onto
	return l.mergeMoved(ctx, of, base, head, moved)
}

// mergeMoved is like mergeOnto, given how the other snapshot differs from base. The result is filed under the change of.
func (l *loader) mergeMoved(ctx context.Context, of *change.Change, base, head change.Snapshot, moved *comparison) (*change.Change, []string, error) {
	m := merger{loader: l, trunk: moved.Head, entries: map[string]change.Entry{}}
	if err := m.merge(ctx, base, head, moved.pairs); err != nil {
		return nil, nil, err
	}
	result := &comparison{base: moved.head, pairs: overlaid(m.trunk, m.entries)}
	result.Base, result.Head = m.trunk, l.source.Overlay(m.trunk, result.pairs, change.New)
	result.Key, result.Lineage, result.Commits, result.Title = of.Key, of.Lineage, of.Commits, "a trial merge"
	merged, err := l.finish(ctx, result, Target{})
	return merged, m.conflicts, err
}

// merger replays a change's files on the trunk.
type merger struct {
	*loader
	trunk change.Snapshot
	// entries holds what the merge does to the trunk's paths; a removed file is zero.
	entries   map[string]change.Entry
	conflicts []string
}

func (m *merger) merge(ctx context.Context, base, head change.Snapshot, moved []store.Pair) error {
	ours, err := differences(base, head)
	if err != nil {
		return err
	}
	touched := map[string]bool{}
	for _, p := range ours {
		touched[p.Path()] = true
	}
	// Of the trunk's many files, only those that we touch matter, and where they may have gone.
	theirs := slices.DeleteFunc(moved, func(p store.Pair) bool { return !touched[p.Path()] && p.Old.Mode != 0 })
	if ours, err = m.withRenames(ctx, ours); err != nil {
		return err
	}
	if theirs, err = m.withRenames(ctx, theirs); err != nil {
		return err
	}
	became := map[change.Entry]change.Entry{}
	for _, p := range theirs {
		became[p.Old] = p.New
	}
	for _, p := range ours {
		their, changed := became[p.Old]
		if !changed || p.Old.Mode == 0 {
			their, _ = m.trunk.Lookup(cmp.Or(p.Old.Path, p.New.Path))
		}
		if err := m.mergeFile(p.Old, p.New, their); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) withRenames(ctx context.Context, pairs []store.Pair) ([]store.Pair, error) {
	if err := l.source.Prefetch(ctx, entriesOf(pairs)); err != nil {
		return nil, err
	}
	renames := rename.New(pairs)
	_, err := renames.PairSimilar(ctx, l.source)
	return renames.Pairs(), err
}

// pick returns the one value that differs from the base, and fails if both do, differently.
func pick[T comparable](base, ours, theirs T) (T, bool) {
	if ours == base {
		return theirs, true
	}
	return ours, theirs == base || theirs == ours
}

func (m *merger) mergeFile(base, ours, theirs change.Entry) (err error) {
	result, ok := pick(base, ours, theirs)
	if !ok && ours.Mode != 0 && theirs.Mode != 0 {
		if result, ok, err = m.mergeParts(base, ours, theirs); err != nil {
			return err
		}
	}
	_, taken := m.trunk.Lookup(result.Path)
	overwrites := taken && result.Path != theirs.Path // we renamed a.go to b.go, and the trunk added its own b.go
	if !ok || overwrites {
		m.conflicts = append(m.conflicts, store.Pair{Old: base, New: ours}.Path())
		return nil
	}
	if theirs.Mode != 0 {
		m.entries[theirs.Path] = change.Entry{}
	}
	if result.Mode != 0 {
		m.entries[result.Path] = result
	}
	return nil
}

// mergeParts merges the path, the mode and the content of a file that both sides changed.
func (m *merger) mergeParts(base, ours, theirs change.Entry) (result change.Entry, ok bool, err error) {
	var samePath, sameMode bool
	result.Path, samePath = pick(base.Path, ours.Path, theirs.Path)
	result.Mode, sameMode = pick(base.Mode, ours.Mode, theirs.Mode)
	if result.ID, ok = pick(base.ID, ours.ID, theirs.ID); ok || !samePath || !sameMode {
		return result, ok && samePath && sameMode, nil
	}
	var lines [3][]string
	for i, e := range []change.Entry{base, ours, theirs} {
		data, err := m.source.Read(e, nil)
		if len(data) > change.MaxSize || errors.Is(err, change.ErrTooLarge) { // the graph would not read the result
			return result, false, nil
		}
		if err != nil || !e.Mode.IsFile() || text.IsBinary(data) {
			return result, false, err
		}
		lines[i] = linediff.Split(string(data))
	}
	merged, ok := linediff.Merge(lines[0], lines[1], lines[2])
	result.ID = m.source.Add([]byte(strings.Join(merged, "")))
	return result, ok, nil
}

// overlaid lists, by path, how a snapshot changes when it is given some entries.
func overlaid(under change.Snapshot, entries map[string]change.Entry) (pairs []store.Pair) {
	for _, path := range slices.Sorted(maps.Keys(entries)) {
		if old, _ := under.Lookup(path); old != entries[path] {
			pairs = append(pairs, store.Pair{Old: old, New: entries[path]})
		}
	}
	return pairs
}
