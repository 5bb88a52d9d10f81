package change

import (
	"slices"
	"strings"
)

// Overlay is a snapshot with some files replaced, added or removed.
type Overlay struct {
	Snapshot
	Files   Memory
	Removed []string
}

// Entries implements [Snapshot].
func (o Overlay) Entries() ([]Entry, error) {
	entries, err := o.Snapshot.Entries()
	entries = slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool {
		_, replaced := o.Files[e.Path]
		return replaced || slices.Contains(o.Removed, e.Path)
	})
	own, _ := o.Files.Entries() // memory cannot fail
	entries = append(entries, own...)
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return entries, err
}

// Lookup implements [Snapshot].
func (o Overlay) Lookup(path string) (Entry, bool) {
	if e, ok := o.Files.Lookup(path); ok || slices.Contains(o.Removed, path) {
		return e, ok
	}
	return o.Snapshot.Lookup(path)
}

// Read implements [Snapshot].
func (o Overlay) Read(e Entry, buf []byte) ([]byte, error) {
	if _, ok := o.Files[e.Path]; ok {
		return o.Files.Read(e, buf)
	}
	return o.Snapshot.Read(e, buf)
}
