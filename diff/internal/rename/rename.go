// Package rename pairs deleted files with the added files that they became, as `git diff -M` does.
//
// Invariant: each file is in at most one pair, and the pairs are the same on every run.
package rename

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"ripple/diff/internal/store"
	"ripple/internal/data/change"
)

// Limit is the number of deleted times added files above which only files of the same name are compared.
const Limit = 1000 * 1000

// The least share of content, in percent, that two files must have in common.
const (
	similar = 50
	// clearlySimilar is enough to pair two files of one name without looking for a better match.
	clearlySimilar = 75
)

// Blobs gives the content of entries.
type Blobs interface {
	Read(e change.Entry, buf []byte) ([]byte, error)
	Size(e change.Entry) (int64, error)
}

// Finder holds the pairs of a change while renames are taken out of its deletions and additions.
type Finder struct {
	done           []store.Pair
	deleted, added []*file
}

// file is a deleted or added file.
type file struct {
	change.Entry
	paired bool
	size   int64
	chunks []chunk
}

// New starts from pairs that each have one path, and joins those whose content is the same.
func New(pairs []store.Pair) *Finder {
	f := &Finder{}
	for _, p := range pairs {
		switch {
		case p.New.Mode == 0:
			f.deleted = append(f.deleted, &file{Entry: p.Old})
		case p.Old.Mode == 0:
			f.added = append(f.added, &file{Entry: p.New})
		default:
			f.done = append(f.done, p)
		}
	}
	f.pairIdentical()
	return f
}

func (f *Finder) pairIdentical() {
	const mostTried = 100 // of the deleted files with one content
	byID := map[store.ID][]*file{}
	for _, old := range f.deleted {
		byID[old.ID] = append(byID[old.ID], old)
	}
	for _, added := range f.added {
		olds := byID[added.ID]
		for len(olds) > 0 && olds[0].paired {
			olds = olds[1:]
		}
		byID[added.ID] = olds
		var best *file
		for _, old := range olds[:min(len(olds), mostTried)] {
			sameKind := old.Mode == added.Mode || old.Mode.IsFile() && added.Mode.IsFile()
			if old.paired || !sameKind {
				continue
			}
			// Of several deleted copies of LICENSE, prefer the first that has the added file's name.
			if best == nil || sameName(old, added) && !sameName(best, added) {
				best = old
			}
		}
		if best != nil {
			f.pair(best, added)
		}
	}
}

func sameName(a, b *file) bool { return path.Base(a.Path) == path.Base(b.Path) }

func (f *Finder) pair(old, added *file) {
	old.paired, added.paired = true, true
	f.done = append(f.done, store.Pair{Old: old.Entry, New: added.Entry})
}

// open lists the files that may still be part of a rename with edits.
func open(files []*file) []*file {
	return slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.paired || !f.Mode.IsFile() })
}

// Candidates counts the files that [Finder.PairSimilar] may have to read.
func (f *Finder) Candidates() int {
	deleted, added := len(open(f.deleted)), len(open(f.added))
	if deleted == 0 || added == 0 {
		return 0
	}
	return deleted + added
}

// PairSimilar finds the renames with edits. It reports false if [Limit] kept it from trying every pair.
func (f *Finder) PairSimilar(ctx context.Context, blobs Blobs) (complete bool, err error) {
	if f.Candidates() == 0 {
		return true, nil
	}
	matches, err := scoreSameNames(ctx, blobs, open(f.deleted), open(f.added))
	if err != nil {
		return false, err
	}
	f.pairBest(matches, clearlySimilar)
	deleted, added := open(f.deleted), open(f.added)
	if complete = len(deleted)*len(added) <= Limit; complete {
		matches, err = scoreAll(ctx, blobs, deleted, added)
	}
	f.pairBest(matches, similar)
	return complete, err
}

func (f *Finder) pairBest(matches []match, least float64) {
	rank := func(m match) int {
		if sameName(m.old, m.added) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(cmp.Compare(b.score, a.score), rank(a)-rank(b)) })
	for _, m := range matches {
		if m.score >= least && !m.old.paired && !m.added.paired {
			f.pair(m.old, m.added)
		}
	}
}

// Pairs returns the change's pairs, sorted by path, with the renames found so far.
func (f *Finder) Pairs() []store.Pair {
	pairs := slices.Clone(f.done)
	for _, old := range f.deleted {
		if !old.paired {
			pairs = append(pairs, store.Pair{Old: old.Entry})
		}
	}
	for _, added := range f.added {
		if !added.paired {
			pairs = append(pairs, store.Pair{New: added.Entry})
		}
	}
	slices.SortFunc(pairs, func(a, b store.Pair) int { return strings.Compare(a.Path(), b.Path()) })
	return pairs
}
