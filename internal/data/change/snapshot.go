package change

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
)

// MaxSize is the size in bytes above which the explorer and the graph only list a file.
const MaxSize = 4 << 20

// MaxRead is the size in bytes above which a file is never held in memory. Reading one gives [ErrTooLarge].
const MaxRead = 128 << 20

// ErrTooLarge is the error of reading a file that exceeds [MaxRead].
var ErrTooLarge = fmt.Errorf("it is larger than %d MB", MaxRead>>20)

// BlobID is git's id of a file's content, as raw bytes: 20 for SHA-1, 32 for SHA-256.
type BlobID string

// Mode is a file's mode as git records it.
type Mode uint32

// The modes that git gives to the entries of a tree. A side on which a file is absent has mode 0.
const (
	Regular    Mode = 0o100644
	Executable Mode = 0o100755
	Symlink    Mode = 0o120000
	Submodule  Mode = 0o160000
)

// IsFile reports whether the entry holds content of its own, unlike a link or a submodule.
func (m Mode) IsFile() bool { return m == Regular || m == Executable }

// Entry is one file of a snapshot. Path is relative to the repository's root, with slashes.
type Entry struct {
	Path string
	ID   BlobID
	Mode Mode
}

// Snapshot is one side of a change: a commit, the index, the working tree or a patched tree.
// It is safe for concurrent use.
type Snapshot interface {
	// Entries lists every file, sorted by path. The caller must not change the slice.
	Entries() ([]Entry, error)
	// Lookup finds one file, without listing the others.
	Lookup(path string) (Entry, bool)
	// Read returns an entry's content as git would store it. The result may reuse buf, which may be nil.
	Read(e Entry, buf []byte) ([]byte, error)
}

// ReadFile returns the content of the file at path.
func ReadFile(s Snapshot, path string) ([]byte, error) {
	e, ok := s.Lookup(path)
	if !ok {
		return nil, fmt.Errorf("no file %q in this snapshot", path)
	}
	return s.Read(e, nil)
}

// Memory is a snapshot of files held in memory, by path.
type Memory map[string]string

// Entries implements [Snapshot].
func (m Memory) Entries() ([]Entry, error) {
	entries := make([]Entry, 0, len(m))
	for _, path := range slices.Sorted(maps.Keys(m)) {
		e, _ := m.Lookup(path)
		entries = append(entries, e)
	}
	return entries, nil
}

// Lookup implements [Snapshot].
func (m Memory) Lookup(path string) (Entry, bool) {
	content, ok := m[path]
	if !ok {
		return Entry{}, false
	}
	id := sha256.Sum256(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))
	return Entry{Path: path, ID: BlobID(id[:]), Mode: Regular}, true
}

// Read implements [Snapshot].
func (m Memory) Read(e Entry, buf []byte) ([]byte, error) {
	return append(buf[:0], m[e.Path]...), nil
}

// WithFile returns a snapshot in which one of its files has other content.
func WithFile(s Snapshot, path, content string) Snapshot { return withFile{s, Memory{path: content}} }

type withFile struct {
	under Snapshot
	over  Memory
}

func (w withFile) holder(path string) Snapshot {
	if _, ok := w.over[path]; ok {
		return w.over
	}
	return w.under
}

func (w withFile) Entries() ([]Entry, error) {
	entries, err := w.under.Entries()
	entries = slices.Clone(entries)
	for i, e := range entries {
		if edited, ok := w.over.Lookup(e.Path); ok {
			entries[i] = edited
		}
	}
	return entries, err
}

func (w withFile) Lookup(path string) (Entry, bool)         { return w.holder(path).Lookup(path) }
func (w withFile) Read(e Entry, buf []byte) ([]byte, error) { return w.holder(e.Path).Read(e, buf) }
