// Package changed pairs the definitions of a change's base with those of its head, and says how each differs.
//
// Invariant: a file's pairs depend on the change alone, never on which file was asked about first.
// Other changed files are parsed only to follow a definition that left this one or entered it.
package changed

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

// Symbol is one definition on both sides. Before is absent if it was added, and After if it was deleted.
type Symbol struct {
	Before, After eval.Def
	// How is "" for a definition that the change leaves as it was.
	How impact.Change
}

// Def returns the definition in the head, or in the base if it was deleted.
func (s Symbol) Def() eval.Def {
	if s.After.Ok() {
		return s.After
	}
	return s.Before
}

// Side returns the side of [Symbol.Def].
func (s Symbol) Side() change.Side {
	if s.After.Ok() {
		return change.New
	}
	return change.Old
}

func (s Symbol) on(side change.Side) eval.Def {
	if side == change.Old {
		return s.Before
	}
	return s.After
}

// Paired reports whether both sides have the definition.
func (s Symbol) Paired() bool { return s.Before.Ok() && s.After.Ok() }

// SignatureChanged reports whether its signature differs, whatever else does.
func (s Symbol) SignatureChanged() bool {
	return s.Paired() && s.Before.Decl().SigHash != s.After.Decl().SigHash
}

// BodyChanged reports whether its body differs, whatever else does.
func (s Symbol) BodyChanged() bool {
	return s.Paired() && s.Before.Decl().BodyHash != s.After.Decl().BodyHash
}

// Relocated reports whether the head lacks it under its old name in its old file.
func (s Symbol) Relocated() bool {
	return s.Before.Ok() && (!s.After.Ok() || s.How == impact.Renamed || s.Before.Unit.Source.Path != s.After.Unit.Source.Path)
}

// KeepsName reports whether the head has it under the same name, wherever that is.
func (s Symbol) KeepsName() bool { return s.Paired() && s.Before.Name() == s.After.Name() }

// LostVisibility reports whether less code may use it than before.
func (s Symbol) LostVisibility() bool {
	was, now := s.Before, s.After
	switch {
	case !s.Paired() || (was.Is(facts.Private) && !now.Is(facts.Private)):
		return false
	case now.Is(facts.Private) && !was.Is(facts.Private), was.Is(facts.Exported) && !now.Is(facts.Exported):
		return true
	case now.Is(facts.Protected) && !was.Is(facts.Protected):
		return was.Is(facts.Exported)
	}
	// From protected to Java's default, which only the package may use.
	return was.Is(facts.Protected) && !now.Is(facts.Protected|facts.Exported)
}

// Describe returns the symbol as plain data.
func (s Symbol) Describe() impact.Changed {
	c := impact.Changed{Symbol: query.Symbol(s.Def()), Side: s.Side(), Change: s.How}
	c.Compatible, c.BodyChanged, c.Published = s.Compatible(), s.BodyChanged(), IsPublished(s.Before)
	if s.Before.Ok() {
		c.Before = query.Symbol(s.Before)
	}
	return c
}

// Set is the changed files of one change. It reads each when it is first needed, and is safe for concurrent use.
type Set struct {
	Base, Head *query.Query
	Change     *change.Change

	// all holds files, and then those that the target's paths exclude. These bear on callers, but are not reported.
	files, all   []*File
	byOld, byNew map[string]*File
	moves        sync.Map // a name to the []Symbol that it is paired as across files
	filterTests  atomic.Int64
	leftovers    func() map[leftover][]eval.Def
}

// New returns the set of a change between two graphs.
func New(c *change.Change, base, head *query.Query) *Set {
	s := &Set{Base: base, Head: head, Change: c, byOld: map[string]*File{}, byNew: map[string]*File{}}
	for i, source := range c.AllFiles() {
		f := newFile(s, source)
		f.Excluded, s.all = i >= len(c.Files), append(s.all, f)
		if source.Status != change.Added {
			s.byOld[source.PathOn(change.Old)] = f
		}
		if source.Status != change.Deleted {
			s.byNew[source.Path] = f
		}
	}
	s.files, s.leftovers = slices.Clip(s.all[:len(c.Files)]), sync.OnceValue(s.indexLeftovers)
	return s
}

// Query returns the graph of one side.
func (s *Set) Query(side change.Side) *query.Query {
	if side == change.Old {
		return s.Base
	}
	return s.Head
}

// Files lists the changed files, in the change's order.
func (s *Set) Files() []*File { return s.files }

// File returns the changed file that has a path on one side, or nil. It may be [File.Excluded].
func (s *Set) File(path string, side change.Side) *File {
	if side == change.Old {
		return s.byOld[path]
	}
	return s.byNew[path]
}

// Symbols returns all that the change alters, file by file.
func (s *Set) Symbols(ctx context.Context) ([]Symbol, error) {
	if err := s.Head.Each(ctx, len(s.files), func(_ *eval.Eval, i int) { s.files[i].local() }); err != nil { // parses on every core
		return nil, err
	}
	found := make([][]Symbol, len(s.files))
	err := s.Head.Each(ctx, len(s.files), func(_ *eval.Eval, i int) {
		f := s.files[i]
		for _, sym := range f.Pairs() {
			// A move counts where it arrives, unless the paths exclude that file.
			if home := s.File(sym.Def().Unit.Source.Path, sym.Side()); sym.How != "" && (home == f || home.Excluded) {
				found[i] = append(found[i], sym)
			}
		}
	})
	return slices.Concat(found...), err
}

// Pair returns a definition of one side together with its counterpart on the other.
func (s *Set) Pair(d eval.Def, side change.Side) Symbol {
	path := d.Unit.Source.Path
	if f := s.File(path, side); f != nil {
		if sym, ok := f.pairOf(d, side); ok {
			return sym
		}
	}
	twin, _ := s.Query(other(side)).Def(query.Symbol(d))
	if side == change.Old {
		return Symbol{Before: d, After: twin}
	}
	return Symbol{Before: twin, After: d}
}

func other(side change.Side) change.Side {
	if side == change.Old {
		return change.New
	}
	return change.Old
}
