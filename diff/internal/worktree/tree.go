// Package worktree compares the working tree with the index, and reads blobs from working files,
// which is several times cheaper than inflating them.
//
// Invariant: nothing is written, no link is followed and no filter program is run. Content is returned
// for an id only if the file's stat is as recorded or its hash is that id, so an edit made after
// loading can never pass for the old content.
package worktree

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"ripple/diff/internal/index"
	"ripple/diff/internal/rules"
	"ripple/diff/internal/store"
	"ripple/internal/data/change"
)

// keepBytes bounds the edited content that is held in memory, where a later edit cannot take it away.
const keepBytes = 16 << 20

// status describes a working file. Its mode is Submodule for any folder, and 0 for what git cannot track.
type status struct {
	index.Stat
	mode change.Mode
	size int64
}

// Tree is a working tree with its index. It is safe for concurrent use.
type Tree struct {
	Index *index.Index

	root       string
	objects    *store.Store
	attributes func() *rules.Attributes
	autoCRLF   bool
	edited     sync.Map // store.ID to edit
	kept       atomic.Int64
	unfiltered sync.Map // the names of filters that were not run
}

// edit is a working file whose content the index does not hold.
type edit struct {
	entry change.Entry
	size  int64
	data  []byte // nil if not kept
	// unhashed is the file's stat, if its id is only a placeholder.
	unhashed *index.Stat
}

// Open reads the index of a repository that has a working tree.
func Open(objects *store.Store) (*Tree, error) {
	x, err := index.Read(objects)
	if err != nil {
		return nil, err
	}
	layout := objects.Layout
	t := &Tree{Index: x, root: layout.Root, objects: objects, autoCRLF: layout.Config.Bool("core.autocrlf", false)}
	t.attributes = sync.OnceValue(func() *rules.Attributes { return rules.NewAttributes(layout, t.readRules) })
	return t, nil
}

func (t *Tree) abs(path string) string {
	return t.root + string(filepath.Separator) + filepath.FromSlash(path)
}

// readRules reads an ignore or attributes file, from the index if it lies outside a sparse checkout.
func (t *Tree) readRules(path string) []byte {
	data, _, err := readFile(t.abs(path), nil, 0)
	if i, tracked := t.Index.Find(path); err != nil && tracked && t.Index.Details[i].Flags&index.Skipped != 0 {
		data, _ = t.objects.Blob(t.Index.Entries[i].ID, nil)
	}
	return data
}

// Attributes returns the attributes that the working tree gives to a path.
func (t *Tree) Attributes(path string) rules.Values { return t.attributes().Of(path) }

// Read returns an entry's content if the working tree has it. The result may reuse buf.
func (t *Tree) Read(e change.Entry, buf []byte) (data []byte, ok bool) {
	if found, ok := t.edited.Load(e.ID); ok {
		return t.readEdit(e.ID, found.(edit), buf)
	}
	i, ok := t.position(e)
	if !ok {
		return nil, false
	}
	attributes := t.Attributes(e.Path)
	if rules.IsNamed(attributes.Filter) {
		return nil, false
	}
	raw, now, err := readFile(t.abs(e.Path), buf, int(t.Index.Details[i].Stat.Size))
	if err != nil {
		return nil, false
	}
	data = t.clean(e.Path, attributes, raw)
	untouched := len(data) == len(raw) && !rules.IsNamed(attributes.Encoding) && !t.mayHaveGainedCR(data, attributes)
	if untouched && t.Index.IsUpToDate(i, now.Stat) {
		return data, true
	}
	return data, t.objects.BlobID(data) == e.ID
}

func (t *Tree) readEdit(id store.ID, ed edit, buf []byte) (data []byte, ok bool) {
	switch path := ed.entry.Path; {
	case ed.data != nil:
		return append(buf[:0], ed.data...), true
	case ed.unhashed != nil:
		raw, now, err := readFile(t.abs(path), buf, int(ed.size))
		return t.clean(path, t.Attributes(path), raw), err == nil && now.Stat == *ed.unhashed
	}
	data, err := t.content(ed.entry, ed.size, buf)
	return data, err == nil && t.objects.BlobID(data) == id
}

// position finds the entry in the index, if a working file should hold it.
func (t *Tree) position(e change.Entry) (int, bool) {
	i, ok := t.Index.Find(e.Path)
	return i, ok && e.Mode.IsFile() && t.Index.Entries[i].ID == e.ID && t.Index.Details[i].Flags&index.Skipped == 0
}

// Size returns the length of content that only the working tree has.
func (t *Tree) Size(id store.ID) (size int64, edited bool) {
	found, ok := t.edited.Load(id)
	if !ok {
		return 0, false
	}
	return found.(edit).size, true
}

// Start returns the first n bytes, unconverted, of content that only the working tree has.
func (t *Tree) Start(id store.ID, n int) (start []byte, ok bool) {
	found, ok := t.edited.Load(id)
	if !ok {
		return nil, false
	}
	err := t.stream(found.(edit).entry.Path, func(r io.Reader) (err error) {
		start, err = io.ReadAll(io.LimitReader(r, int64(n)))
		return err
	})
	return start, err == nil
}

// content reads a working file or link as git would store it.
func (t *Tree) content(e change.Entry, size int64, buf []byte) ([]byte, error) {
	if e.Mode == change.Symlink {
		if target, err := os.Readlink(t.abs(e.Path)); err == nil { // else core.symlinks is off, and it is a file
			return []byte(filepath.ToSlash(target)), nil
		}
	}
	raw, _, err := readFile(t.abs(e.Path), buf, int(size))
	if err != nil || e.Mode == change.Symlink {
		return raw, err
	}
	return t.clean(e.Path, t.Attributes(e.Path), raw), nil
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// identify returns the id of a working file, and notes where to find it unless that is the staged id.
func (t *Tree) identify(e change.Entry, size int64, staged store.ID) (store.ID, error) {
	buf := buffers.Get().(*[]byte)
	defer buffers.Put(buf)
	id, data, size, err := t.hash(e, size, *buf)
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w; make it readable, or have git ignore it", e.Path, err)
	}
	if data != nil {
		*buf = data
	}
	if id != staged {
		ed := edit{entry: e, size: size}
		if data != nil && size <= change.MaxSize && (size < lfsPointerMax || t.kept.Add(size) <= keepBytes) {
			ed.data = append([]byte{}, data...)
		}
		t.edited.Store(id, ed)
	}
	return id, nil
}

// hash returns a working file's id and length as a blob. It streams a large file, and then returns no data.
func (t *Tree) hash(e change.Entry, size int64, buf []byte) (id store.ID, data []byte, length int64, err error) {
	switch attributes := t.Attributes(e.Path); {
	case size <= change.MaxSize:
		data, err = t.content(e, size, buf)
	case t.usesLFS(attributes):
		err = t.stream(e.Path, func(r io.Reader) (err error) {
			data, err = lfsPointer(r)
			return err
		})
	case rewrites(attributes) && size <= change.MaxRead:
		data, err = t.content(e, size, nil)
		return t.objects.BlobID(data), nil, int64(len(data)), err
	default:
		id, length, err = t.hashStreaming(e.Path, attributes, size)
		return id, nil, length, err
	}
	return t.objects.BlobID(data), data, int64(len(data)), err
}

func (t *Tree) stream(path string, use func(io.Reader) error) error {
	file, err := os.Open(t.abs(path))
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // only read
	return use(file)
}
