// Package index reads git's index: versions 2 to 4, split or sparse, with ids of any length.
// go-git reads neither split nor sparse indexes, and takes five times as long over the rest.
//
// Invariant: the file is only read, and an Index never changes. See gitformat-index(5) for the format.
package index

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"time"

	"ripple/diff/internal/store"
	"ripple/internal/data/change"
)

// Stat is what git noted of a working file when it last found it to hold the entry's content.
type Stat struct {
	Modified, Changed Time
	Inode, Size       uint32
}

// Time is a file's time as the index stores it.
type Time struct{ Seconds, Nanos uint32 }

// TimeOf converts a time.
func TimeOf(t time.Time) Time { return Time{uint32(t.Unix()), uint32(t.Nanosecond())} }

func (t Time) before(u Time) bool {
	if t.Seconds != u.Seconds {
		return t.Seconds < u.Seconds
	}
	return t.Nanos < u.Nanos
}

// Flags qualifies an entry.
type Flags uint8

// The flags of an entry.
const (
	// Assumed entries are taken as unchanged, whatever the working tree holds.
	Assumed Flags = 1 << iota
	// Skipped entries lie outside a sparse checkout.
	Skipped
	// Intended entries were added with `git add -N`, and have no content yet.
	Intended
	// Conflicted entries stand for an unmerged path. They hold our side, if there is one.
	Conflicted
)

// Detail is what the index holds of a file besides its path, id and mode.
type Detail struct {
	Stat  Stat
	Flags Flags
	stage uint8
}

// Index is the staging area, with one entry a path.
type Index struct {
	// Entries is sorted by path; Details runs beside it.
	Entries []change.Entry
	Details []Detail
	written Time
	// trees holds the tree id of each folder ("" or "a/b/") whose entries are known to make that tree.
	trees map[string]store.ID
}

// Read loads a repository's index. A repository without one has an empty index.
func Read(objects *store.Store) (*Index, error) {
	if !objects.Layout.HasGitCheckout() {
		return ofWorkspace(objects)
	}
	path := objects.Layout.Index
	f, err := readFile(path, objects.IDSize)
	if errors.Is(err, fs.ErrNotExist) {
		return &Index{}, nil
	}
	if err == nil && strings.Trim(string(f.shared), "\x00") != "" {
		var shared *file
		if shared, err = readFile(filepath.Join(objects.Layout.GitDir, "sharedindex."+store.Hex(f.shared)), objects.IDSize); err == nil {
			err = f.join(shared)
		}
	}
	if err == nil && !slices.IsSortedFunc(f.Entries, func(a, b change.Entry) int { return strings.Compare(a.Path, b.Path) }) {
		err = errDamaged // the checksum is not verified, and every search relies on the order
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the index %s: %w; see what `git status` says", path, err)
	}
	f.mergeStages()
	if f.sparse {
		err = f.expand(objects)
	}
	return &f.Index, err
}

// ofWorkspace returns the index that a Jujutsu workspace would have if it were colocated: the files of HEAD.
// It knows no file's stat, so each is hashed.
func ofWorkspace(objects *store.Store) (*Index, error) {
	history, err := objects.History(context.Background())
	if err != nil {
		return nil, err
	}
	tree, err := history.TreeOf(history.Refs.ID("HEAD"))
	if err != nil {
		return nil, err
	}
	x, leftOut := &Index{trees: map[string]store.ID{"": tree}}, objects.Layout.Jujutsu.Sparse()
	err = objects.Walk(tree, "", func(e change.Entry) {
		if leftOut(e.Path) {
			x.add(e, Detail{Flags: Skipped})
		} else {
			x.add(e, Detail{})
		}
	})
	return x, err
}

func readFile(path string, idSize int) (*file, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close() //nolint:errcheck // only read
	info, err := in.Stat()
	if err != nil {
		return nil, err
	}
	var data strings.Builder // paths and ids are slices of this one string
	data.Grow(int(info.Size()))
	if _, err := io.Copy(&data, in); err != nil {
		return nil, err
	}
	f := &file{Index: Index{written: TimeOf(info.ModTime())}, idSize: idSize}
	return f, f.parse(data.String())
}

func (x *Index) add(e change.Entry, d Detail) {
	x.Entries, x.Details = append(x.Entries, e), append(x.Details, d)
}

// mergeStages leaves one entry for each unmerged path.
func (x *Index) mergeStages() {
	if !slices.ContainsFunc(x.Details, func(d Detail) bool { return d.stage != 0 }) {
		return
	}
	const ours = 2
	entries, details := x.Entries, x.Details
	x.Entries, x.Details = nil, nil
	for i, e := range entries {
		switch last := len(x.Entries) - 1; {
		case details[i].stage == 0:
			x.add(e, details[i])
		case last < 0 || x.Entries[last].Path != e.Path:
			x.add(e, Detail{Flags: Conflicted})
		case details[i].stage == ours:
			x.Entries[last] = e
		}
	}
}

// expand replaces each folder that a sparse index holds as one entry by its files.
func (x *Index) expand(objects *store.Store) error {
	entries, details := x.Entries, x.Details
	x.Entries, x.Details = nil, nil
	for i, e := range entries {
		if e.Mode != store.Folder {
			x.add(e, details[i])
		} else if err := objects.Walk(e.ID, e.Path, func(e change.Entry) { x.add(e, Detail{Flags: Skipped}) }); err != nil {
			return err
		}
	}
	return nil
}

// Find returns the position of a path.
func (x *Index) Find(path string) (int, bool) { return Search(x.Entries, path) }

// Search finds a path, or the place where it would be, in entries sorted by path.
func Search(entries []change.Entry, path string) (int, bool) {
	i := sort.Search(len(entries), func(i int) bool { return entries[i].Path >= path })
	return i, i < len(entries) && entries[i].Path == path
}

// CountUnder counts the leading entries whose paths start with prefix.
func CountUnder(entries []change.Entry, prefix string) int {
	return sort.Search(len(entries), func(i int) bool { return !strings.HasPrefix(entries[i].Path, prefix) })
}

// IsUpToDate reports whether a working file with this stat is sure to hold the content of entry i.
func (x *Index) IsUpToDate(i int, now Stat) bool {
	d := x.Details[i]
	if d.Stat.Modified.Nanos == 0 && d.Stat.Changed.Nanos == 0 { // some builds of git keep whole seconds
		now.Modified.Nanos, now.Changed.Nanos = 0, 0
	}
	if now.Inode == 0 { // the system gives only size and time of modification
		now.Inode, now.Changed = d.Stat.Inode, d.Stat.Changed
	}
	// A file written in the same tick as the index may have changed again unseen. Git marks such an
	// entry by a size of 0 once the index is rewritten.
	racy := now.Size == 0 || !now.Modified.before(x.written)
	return d.Stat == now && !racy && d.Flags&(Intended|Conflicted) == 0
}

// Against lists, by path, how the entries (New) differ from a tree (Old).
// It reads only the folders whose tree the index does not know to be the same.
func (x *Index) Against(objects *store.Store, tree store.ID) (pairs []store.Pair, err error) {
	err = x.compare(objects, tree, "", x.Entries, &pairs)
	return pairs, err
}

func (x *Index) compare(objects *store.Store, tree store.ID, folder string, entries []change.Entry, pairs *[]store.Pair) error {
	if tree != "" && x.trees[folder] == tree {
		return nil
	}
	olds, err := objects.Tree(tree)
	if err != nil {
		return err
	}
	for _, old := range olds {
		old.Path = folder + old.Path
		for ; len(entries) > 0 && entries[0].Path < old.Path; entries = entries[1:] {
			*pairs = append(*pairs, store.Pair{New: entries[0]})
		}
		switch {
		case old.Mode == store.Folder:
			n := CountUnder(entries, old.Path)
			if err := x.compare(objects, old.ID, old.Path, entries[:n], pairs); err != nil {
				return err
			}
			entries = entries[n:]
		case len(entries) == 0 || entries[0].Path != old.Path:
			*pairs = append(*pairs, store.Pair{Old: old})
		default:
			if entries[0] != old {
				*pairs = append(*pairs, store.Pair{Old: old, New: entries[0]})
			}
			entries = entries[1:]
		}
	}
	for _, e := range entries {
		*pairs = append(*pairs, store.Pair{New: e})
	}
	return nil
}
