package eval

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
	"ripple/internal/data/text"
)

// File is a source file of a world, whether or not it has been read.
type File struct {
	change.Entry
	Language *Language
	world    *World
	dialect  *source.Dialect
	stub     []byte

	classify sync.Once
	isTest   bool

	text    atomic.Pointer[[]byte]
	blob    atomic.Pointer[source.Blob]
	outline atomic.Pointer[Unit]
	focus   atomic.Pointer[[]source.Word]
	mu      sync.Mutex
	units   []*Unit
}

// Dir returns the file's folder. The root is ".".
func (f *File) Dir() string {
	if slash := strings.LastIndexByte(f.Path, '/'); slash >= 0 {
		return f.Path[:slash]
	}
	return "."
}

// IsStub reports whether the file describes part of the language itself, and is no part of the repository.
func (f *File) IsStub() bool { return f.stub != nil }

// Hosted reports whether the file's code lies among other text, such as markup, that may use it unseen.
func (f *File) Hosted() bool { return f.dialect.Hosted }

// FoldsCase reports whether the file may spell a name in any case of letters.
func (f *File) FoldsCase() bool { return f.dialect.FoldsCase }

// IsTest reports whether the file is test code.
func (f *File) IsTest() bool {
	f.classify.Do(func() { f.isTest = f.Language.IsTest(f.Path) })
	return f.isTest
}

// Read implements [source.Reader].
func (f *File) Read(buf []byte) ([]byte, bool) {
	if f.IsStub() {
		return append(buf[:0], f.stub...), true
	}
	content, err := f.world.Snapshot.Read(f.Entry, buf)
	f.world.Fail(err)
	if text.MayHaveMark(content) {
		content = text.Decode(content)
	}
	return content, err == nil
}

// maxKept bounds the bytes of text that a world keeps.
const maxKept = 32 << 20

// Text returns the content, for a caller that may ask many times and does not change it. It is nil if that cannot be read.
func (f *File) Text() []byte {
	if kept := f.text.Load(); kept != nil {
		return *kept
	}
	content, _ := f.Read(nil) // the world notes a failure
	if f.world.kept.Add(int64(len(content))) <= maxKept {
		f.text.Store(&content)
	}
	return content
}

func (f *File) content() *source.Blob {
	b := f.blob.Load()
	if b == nil {
		b = f.world.store.Blob(f.ID, f.dialect)
		f.blob.Store(b)
	}
	return b
}

// MayHold returns those of the words that the file may hold, without parsing it.
func (f *File) MayHold(words []source.Word) []source.Word { return f.content().MayHold(f, words) }

// MayHoldOf is like [File.MayHold], for words that may be very many.
func (f *File) MayHoldOf(words *source.WordSet) []source.Word { return f.content().MayHoldOf(f, words) }

// MayHoldAny reports whether the file may hold one of the words, without parsing it.
func (f *File) MayHoldAny(words []source.Word) bool { return f.content().MayHoldAny(f, words) }

// HoldsAny is like [File.MayHoldAny], but reads the file and is never wrong.
func (f *File) HoldsAny(words []source.Word) bool { return f.dialect.HoldsAny(f.Text(), words) }

// Focus announces a call of [File.Holding], so that whoever needs the file before that parses it for both.
func (f *File) Focus(words []source.Word) { f.focus.Store(&words) }

// Whole returns all of the file, or nil if it cannot be read.
func (f *File) Whole() *Unit { return f.unit(f.content().Whole(f)) }

// Holding returns the file with at least the bodies that hold the words. It may return nil if none does.
func (f *File) Holding(words []source.Word) *Unit { return f.unit(f.content().Holding(f, words)) }

// Outline returns the file with at least all that it declares for other code, or nil if it cannot be read.
func (f *File) Outline() *Unit {
	u := f.outline.Load()
	if words := f.focus.Load(); u == nil && words != nil {
		u = f.Holding(*words)
	}
	if u == nil {
		u = f.Holding(nil)
	}
	return u
}

// MayDeclare reports whether the file may declare a name, or has a key that its dialect's Skim lists.
func (f *File) MayDeclare(key string) bool { return f.content().MayDeclare(f, key) }

// Declared returns the file's declarations of a name, members included, parsing it only if it may have one.
func (f *File) Declared(name string) []Def { return f.DeclaredAs(name, name) }

// Types is like [File.Declared], for types alone. It spares the parse of a Python file that only imports the name.
func (f *File) Types(name string) []Def {
	return Keep(f.DeclaredAs(f.dialect.TypeKey+name, name), func(d Def) bool { return d.Kind() == facts.Type })
}

// DeclaredAs is like [File.Declared], for a key other than the name, which the dialect's Skim lists.
func (f *File) DeclaredAs(key, name string) (defs []Def) {
	if !f.MayDeclare(key) {
		return nil
	}
	if u := f.Outline(); u != nil {
		for _, id := range u.Named(name) {
			defs = append(defs, Def{u, id})
		}
	}
	return defs
}

func (f *File) unit(of *facts.File) *Unit {
	if of == nil {
		if err := f.content().Fault(); err != nil {
			f.world.NoteFault(f.Path, err)
		}
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, u := range f.units {
		if u.File == of {
			return u
		}
	}
	u := &Unit{File: of, Source: f}
	f.units = append(f.units, u)
	f.outline.CompareAndSwap(nil, u)
	return u
}

// Unit is the facts of a file in a world, with what has been worked out about them.
// One file can have several units, which differ in the bodies that they leave out.
type Unit struct {
	*facts.File
	Source *File

	decls, types, exprs table
}

// Top returns the declarations of a name at the top level of the file.
func (u *Unit) Top(name string) []Def { return Def{Unit: u}.Children(name) }

// Forget drops what is known of the file's expressions, to save memory. It changes no answer.
func (u *Unit) Forget() {
	u.exprs.slots.Store(nil)
	if slots := u.decls.slots.Load(); slots != nil {
		for id := range u.Decls {
			if u.Decls[id].Kind == facts.Local {
				(*slots)[id].Store(nil)
			}
		}
	}
}

type slot = atomic.Pointer[Value]

// table holds a slot for each declaration or expression, from the moment that one is needed.
type table struct{ slots atomic.Pointer[[]slot] }

func (t *table) slot(index, size int) *slot {
	for {
		if slots := t.slots.Load(); slots != nil {
			return &(*slots)[index]
		}
		fresh := make([]slot, size)
		t.slots.CompareAndSwap(nil, &fresh)
	}
}

// Nearness returns the length of what the paths of two files start with alike.
func Nearness(a, b *File) (n int) {
	for n < len(a.Path) && n < len(b.Path) && a.Path[n] == b.Path[n] {
		n++
	}
	return n
}

// Nearest drops each declaration that has a copy in a file nearer to from, as the modules of one repository may.
func Nearest(defs []Def, from *File) []Def {
	return Keep(defs, func(d Def) bool {
		return !slices.ContainsFunc(defs, func(other Def) bool {
			return other.Kind() == d.Kind() && Nearness(other.Unit.Source, from) > Nearness(d.Unit.Source, from) &&
				(d.Kind() == facts.Type || other.Decl().SigHash == d.Decl().SigHash && d.Is(facts.Listed))
		})
	})
}
