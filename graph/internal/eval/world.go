// Package eval resolves the names in a snapshot's facts, as a compiler would, but only on demand.
//
// One evaluator serves every language. It turns an expression into a [Value] and a name into a [Binding],
// loading just the files that it must look into. A [Language] supplies what differs.
//
// Invariants: an answer depends on the snapshot alone, never on what was asked before or on which
// goroutine was first; and a receiver whose type is known is never matched by name alone.
package eval

import (
	"crypto/sha256"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"ripple/graph/internal/source"
	"ripple/internal/data/change"
	"ripple/internal/data/text"
)

// World is one snapshot, seen as source files. It is safe for concurrent use.
type World struct {
	Snapshot  change.Snapshot
	store     *source.Store
	languages []*Language
	listing   func() *listing
	memos     sync.Map
	faults    sync.Map // a path to the cause
	failure   atomic.Pointer[error]
	loaded    atomic.Bool
	kept      atomic.Int64 // see [File.Text]
}

type listing struct {
	entries []change.Entry
	files   []*File
}

// NewWorld returns the world of a snapshot. It reads nothing yet.
func NewWorld(snapshot change.Snapshot, store *source.Store, languages []*Language) *World {
	w := &World{Snapshot: snapshot, store: store, languages: languages}
	w.listing = sync.OnceValue(w.list)
	return w
}

func (w *World) list() *listing {
	entries, err := w.Snapshot.Entries()
	w.Fail(err)
	l := &listing{entries: entries}
	var block []File
	r := newRecogniser(w, entries)
	for _, entry := range entries {
		language, dialect := r.recognise(entry)
		if language == nil {
			continue
		}
		if len(block) == 0 {
			block = make([]File, 256)
		}
		f := &block[0]
		block = block[1:]
		f.Entry, f.Language, f.world, f.dialect = entry, language, w, dialect
		l.files = append(l.files, f)
	}
	return l
}

// Fail records a failure, unless it is nil or one is known already.
func (w *World) Fail(err error) {
	if err != nil {
		w.failure.CompareAndSwap(nil, &err)
	}
}

// Err returns the first failure to read the snapshot. After one, answers may lack what the file held.
func (w *World) Err() error {
	if err := w.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// SetLoaded records that every file has been parsed.
func (w *World) SetLoaded() { w.loaded.Store(true) }

// Loaded reports whether every file has been parsed, so that nothing is saved by passing one over.
func (w *World) Loaded() bool { return w.loaded.Load() }

// Entries lists all files of the snapshot, source or not, sorted by path.
func (w *World) Entries() []change.Entry { return w.listing().entries }

// Files lists the source files, sorted by path.
func (w *World) Files() []*File { return w.listing().files }

func (w *World) search(path string) (int, bool) {
	return slices.BinarySearchFunc(w.Files(), path, func(f *File, path string) int { return strings.Compare(f.Path, path) })
}

// File returns the source file at a path, or nil.
func (w *World) File(path string) *File {
	if i, found := w.search(path); found {
		return w.Files()[i]
	}
	return nil
}

// Below lists the source files in a folder and its subfolders. The root is ".".
func (w *World) Below(dir string) []*File {
	if dir == "." {
		return w.Files()
	}
	from, _ := w.search(dir + "/")
	to, _ := w.search(dir + "0") // "0" follows "/"
	return w.Files()[from:to]
}

type folderKey struct {
	dir    string
	family string
}

// In lists the files of a language's family that lie directly in a folder.
func (w *World) In(dir string, language *Language) []*File {
	return Memo(w, folderKey{dir, language.family()}, func() (files []*File) {
		for _, f := range w.Below(dir) {
			if f.Dir() == dir && f.Language.Sees(language) {
				files = append(files, f)
			}
		}
		return files
	})
}

type familyKey string

// All lists the files of a language's family.
func (w *World) All(language *Language) []*File {
	return Memo(w, familyKey(language.family()), func() []*File {
		return slices.DeleteFunc(slices.Clone(w.Files()), func(f *File) bool { return !f.Language.Sees(language) })
	})
}

type spokenKey string

// Spoken lists the languages of a family that some file is written in.
func (w *World) Spoken(language *Language) []*Language {
	return Memo(w, spokenKey(language.family()), func() (spoken []*Language) {
		for _, f := range w.All(language) {
			if !slices.Contains(spoken, f.Language) {
				spoken = append(spoken, f.Language)
			}
		}
		return spoken
	})
}

type skimKey struct{ family, key string }

// Skimmed lists the files of a language's family in which a Skim finds a key. It parses none of them.
func (w *World) Skimmed(language *Language, key string) []*File {
	return Memo(w, skimKey{language.family(), key}, func() []*File {
		return slices.DeleteFunc(slices.Clone(w.All(language)), func(f *File) bool { return !f.MayDeclare(key) })
	})
}

// Manifest returns the content of a file that is no source, such as go.mod, or nil if there is none.
func (w *World) Manifest(path string) []byte {
	entries := w.Entries()
	i, found := slices.BinarySearchFunc(entries, path, func(e change.Entry, path string) int { return strings.Compare(e.Path, path) })
	if !found || !entries[i].Mode.IsFile() {
		return nil
	}
	content, err := w.Snapshot.Read(entries[i], nil)
	w.Fail(err)
	return source.WithLineFeeds(text.Decode(content))
}

// Manifests lists the paths of all files with this base name.
func (w *World) Manifests(name string) (paths []string) {
	for _, e := range w.Entries() {
		if strings.HasSuffix(e.Path, name) && path.Base(e.Path) == name && !strings.Contains(e.Path, "node_modules/") {
			paths = append(paths, e.Path)
		}
	}
	return paths
}

type stubKey struct {
	language *Language
	name     string
}

// Stub returns the language's description of one of its own modules, kept as stubs/NAME.txt, or nil.
func (w *World) Stub(language *Language, name string) *File {
	return Memo(w, stubKey{language, name}, func() *File {
		if language.Stubs == nil {
			return nil
		}
		content, err := fs.ReadFile(language.Stubs, "stubs/"+name+".txt")
		if err != nil {
			return nil
		}
		id := sha256.Sum256(content)
		entry := change.Entry{Path: name, ID: change.BlobID(id[:])}
		return &File{Entry: entry, Language: language, world: w, dialect: language.Dialects[0], stub: content}
	})
}

// Memo returns what compute gave for this key in this world. Give each kind of key a type of its own.
// compute may run twice. It is not guarded against cycles, so it must not evaluate expressions if evaluation can call it.
func Memo[K comparable, V any](w *World, key K, compute func() V) V {
	known, ok := w.memos.Load(key)
	if !ok {
		known, _ = w.memos.LoadOrStore(key, compute())
	}
	return known.(V)
}

// Once is like [Memo], for work that is too large to do twice: others who ask meanwhile wait. compute must not ask for its own key.
func Once[K comparable, V any](w *World, key K, compute func() V) V {
	return Memo(w, key, func() func() V { return sync.OnceValue(compute) })()
}
