package diff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ripple/diff/internal/linediff"
	"ripple/diff/internal/store"
	"ripple/internal/data/change"
	"ripple/internal/data/text"
)

// replayer moves a round onto today's base, as a rebase would.
type replayer struct {
	*loader
	base, head change.Snapshot
	// entries holds what the round does to the base's paths; a removed file is zero.
	entries map[string]change.Entry
	// conflicts lists the files in which the base changed the same lines, and lost those whose content is gone.
	conflicts, lost []string
}

// run returns the base with the round's edits.
func (r *replayer) run(ctx context.Context, round *change.Round) (change.Snapshot, error) {
	for _, content := range round.Content {
		r.source.Add(content)
	}
	var pairs []store.Pair
	for _, f := range round.Files {
		pairs = append(pairs, store.Pair{Old: f.Old, New: f.New})
	}
	pairs = r.pairRenames(ctx, pairs)
	renamed, err := r.renamedInBase(ctx, pairs, store.ParseID(round.BaseCommit))
	if err != nil {
		return nil, err
	}
	for _, p := range pairs {
		theirs, ok := r.base.Lookup(cmp.Or(p.Old.Path, p.New.Path))
		if !ok {
			theirs = renamed[p.Old]
		}
		r.replayFile(p.Old, p.New, theirs)
	}
	return r.source.Overlay(r.base, overlaid(r.base, r.entries), change.New), ctx.Err()
}

// pairRenames is like withRenames, but leaves alone the files whose content is gone.
func (r *replayer) pairRenames(ctx context.Context, pairs []store.Pair) []store.Pair {
	var readable, gone []store.Pair
	for _, p := range pairs {
		if r.readable(p.Old) && r.readable(p.New) {
			readable = append(readable, p)
		} else {
			gone = append(gone, p)
		}
	}
	if paired, err := r.withRenames(ctx, readable); err == nil {
		return append(paired, gone...)
	}
	return pairs
}

func (r *replayer) readable(e change.Entry) bool {
	_, err := r.source.Size(e)
	return err == nil
}

// renamedInBase maps those of the round's old files that the base has since renamed to what they now are.
func (r *replayer) renamedInBase(ctx context.Context, pairs []store.Pair, then store.ID) (map[change.Entry]change.Entry, error) {
	var moves []store.Pair
	for _, p := range pairs {
		if _, stayed := r.base.Lookup(p.Old.Path); p.Old.Mode != 0 && !stayed {
			moves = append(moves, store.Pair{Old: p.Old})
		}
	}
	if len(moves) == 0 {
		return nil, nil
	}
	// The new name is one that the base has gained. If git has forgotten the old base, it is one that the change edits.
	other := r.head
	if then != "" && r.objects.Has(then) {
		tree, err := r.history.TreeOf(then)
		if err != nil {
			return nil, err
		}
		other = r.source.Tree(tree)
	}
	candidates, err := differences(other, r.base)
	for _, p := range candidates {
		if p.New.Mode != 0 && (p.Old.Mode == 0 || other == r.head) {
			moves = append(moves, store.Pair{New: p.New})
		}
	}
	slices.SortFunc(moves, func(a, b store.Pair) int { return strings.Compare(a.Path(), b.Path()) })
	renamed := map[change.Entry]change.Entry{}
	for _, p := range r.pairRenames(ctx, moves) {
		if p.Old.Mode != 0 {
			renamed[p.Old] = p.New
		}
	}
	return renamed, err
}

// replayFile makes the round's edit, from old to ours, on the base's file.
func (r *replayer) replayFile(old, ours, theirs change.Entry) {
	result, clean := pick(old, ours, theirs)
	if !clean && ours.Mode != 0 && theirs.Mode != 0 {
		result.Path, _ = pick(old.Path, ours.Path, theirs.Path)
		result.Mode, _ = pick(old.Mode, ours.Mode, theirs.Mode)
		result.ID, clean = pick(old.ID, ours.ID, theirs.ID)
	}
	path := cmp.Or(result.Path, theirs.Path, old.Path)
	final, _ := r.head.Lookup(path)
	if !clean {
		if lines, isText := r.lines(old, ours, theirs, final); isText && ours.Mode != 0 && theirs.Mode != 0 {
			merged, conflict := linediff.Replay(lines[0], lines[1], lines[2], strings.Join(lines[3], ""))
			result.ID, clean = r.source.Add([]byte(strings.Join(merged, ""))), !conflict
		} else if final == result { // as in [linediff.Replay]: the base's edit was overwritten
			result = theirs
		}
	}
	if result != final && !r.readable(result) {
		r.lost = append(r.lost, path)
		return
	}
	if !clean {
		r.conflicts = append(r.conflicts, path)
	}
	if _, taken := r.entries[theirs.Path]; theirs.Mode != 0 && !taken {
		r.entries[theirs.Path] = change.Entry{}
	}
	if result.Mode != 0 {
		r.entries[result.Path] = result
	}
}

// lines reads some files, and fails unless all are text that can be merged.
func (r *replayer) lines(entries ...change.Entry) (lines [][]string, ok bool) {
	for _, e := range entries {
		if size, err := r.source.Size(e); err != nil || size > change.MaxSize || e.Mode != 0 && !e.Mode.IsFile() {
			return nil, false
		}
		data, err := r.source.Read(e, nil)
		if err != nil || text.IsBinary(data) {
			return nil, false
		}
		lines = append(lines, linediff.Split(string(data)))
	}
	return lines, true
}
