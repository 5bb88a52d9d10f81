package snapshot

import (
	"strings"
	"sync"

	"ripple/diff/internal/index"
	"ripple/diff/internal/store"
	"ripple/internal/data/change"
)

// view is a snapshot made of a listing and a look-up.
type view struct {
	source  *Source
	entries func() ([]change.Entry, error)
	lookup  func(path string) (change.Entry, bool)
}

func (v *view) Entries() ([]change.Entry, error)        { return v.entries() }
func (v *view) Lookup(path string) (change.Entry, bool) { return v.lookup(path) }
func (v *view) Read(e change.Entry, buf []byte) ([]byte, error) {
	return v.source.readIn(v, e, buf)
}

// SourceOf returns the source of a snapshot that this package made, or nil.
func SourceOf(s change.Snapshot) *Source {
	if v, ok := s.(*view); ok {
		return v.source
	}
	return nil
}

// List returns the snapshot of entries that are sorted by path.
func (s *Source) List(entries []change.Entry) change.Snapshot {
	return &view{s, func() ([]change.Entry, error) { return entries, nil }, func(path string) (change.Entry, bool) {
		return find(entries, path)
	}}
}

func find(entries []change.Entry, path string) (change.Entry, bool) {
	if i, ok := index.Search(entries, path); ok {
		return entries[i], true
	}
	return change.Entry{}, false
}

// Overlay returns under with one side of each pair put in. The pairs are sorted by path.
func (s *Source) Overlay(under change.Snapshot, pairs []store.Pair, side change.Side) change.Snapshot {
	if len(pairs) == 0 {
		return under
	}
	over := sideOf(pairs, side)
	return &view{s, sync.OnceValues(func() ([]change.Entry, error) {
		entries, err := under.Entries()
		return overlay(entries, over), err
	}), func(path string) (change.Entry, bool) {
		switch e, ok := find(over, path); {
		case !ok:
			return under.Lookup(path)
		case e.Mode != 0:
			return e, true
		}
		return change.Entry{}, false
	}}
}

// sideOf lists one side of each pair. An absent file has its path and no mode.
func sideOf(pairs []store.Pair, side change.Side) []change.Entry {
	entries := make([]change.Entry, len(pairs))
	for i, p := range pairs {
		if entries[i] = p.New; side == change.Old {
			entries[i] = p.Old
		}
		entries[i].Path = p.Path()
	}
	return entries
}

func overlay(under, over []change.Entry) []change.Entry {
	merged := make([]change.Entry, 0, len(under)+len(over))
	for _, e := range over {
		i, replaces := index.Search(under, e.Path)
		if merged = append(merged, under[:i]...); e.Mode != 0 {
			merged = append(merged, e)
		}
		if under = under[i:]; replaces {
			under = under[1:]
		}
	}
	return append(merged, under...)
}

// Tree returns the snapshot of a tree; "" is the empty tree.
func (s *Source) Tree(id store.ID) change.Snapshot {
	var folders sync.Map // a tree's id to its entries
	list := func(id store.ID) []change.Entry {
		entries, ok := folders.Load(id)
		if !ok {
			entries, _ = s.Objects.Tree(id) // Entries reports a tree that cannot be read
			folders.Store(id, entries)
		}
		return entries.([]change.Entry)
	}
	return &view{s, sync.OnceValues(func() ([]change.Entry, error) { return s.listTree(id) }), func(path string) (change.Entry, bool) {
		e := change.Entry{ID: id}
		for name := range strings.SplitAfterSeq(path, "/") {
			var ok bool
			if e, ok = find(list(e.ID), name); !ok {
				return e, false
			}
		}
		e.Path = path
		return e, true
	}}
}

// listTree starts from the index, which usually holds most of the tree and is far quicker to read.
func (s *Source) listTree(id store.ID) (entries []change.Entry, err error) {
	if work, _ := s.Work(); work != nil && id != "" {
		pairs, err := work.Index.Against(s.Objects, id)
		return overlay(work.Index.Entries, sideOf(pairs, change.Old)), err
	}
	err = s.Objects.Walk(id, "", func(e change.Entry) { entries = append(entries, e) })
	return entries, err
}

// Compose joins the differences from A to B and from B to C into those from A to C. All are sorted by path.
func Compose(first, second []store.Pair) (pairs []store.Pair) {
	for len(first) > 0 || len(second) > 0 {
		var p store.Pair
		switch {
		case len(second) == 0 || len(first) > 0 && first[0].Path() < second[0].Path():
			p, first = first[0], first[1:]
		case len(first) == 0 || second[0].Path() < first[0].Path():
			p, second = second[0], second[1:]
		default:
			p, first, second = store.Pair{Old: first[0].Old, New: second[0].New}, first[1:], second[1:]
		}
		if p.Old != p.New {
			pairs = append(pairs, p)
		}
	}
	return pairs
}
