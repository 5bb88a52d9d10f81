package query

import (
	"context"
	"iter"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/internal/data/symbol"
)

const (
	// maxGuesses is the number of namesakes above which an unresolved call gets no possible edges.
	maxGuesses = 8
	// pieceSites is how many references of a file one worker resolves at a time,
	// and batchPieces how many such pieces are resolved before their edges are handed out.
	pieceSites, batchPieces = 1024, 48
)

// memberIndex lists every method of the snapshot by its name. Only the whole graph builds it.
type memberIndex map[string][]eval.Def

// guesses returns the methods that a call on a receiver of unknown type may be of, once all are known.
func (q *Query) guesses(at eval.Site) []eval.Def {
	index := q.members.Load()
	if index == nil || len((*index)[at.Name()]) > maxGuesses {
		return nil
	}
	return eval.Keep((*index)[at.Name()], func(d eval.Def) bool {
		return d.Language().Sees(at.Language()) && mayName(at, d) && q.among(q.Visible(d), at.Unit.Source)
	})
}

// among reports whether a file is one of some, which are sorted by path.
func (q *Query) among(files []*eval.File, f *eval.File) bool {
	if len(files) == len(q.All(f.Language)) {
		return true
	}
	_, found := slices.BinarySearchFunc(files, f, func(a, b *eval.File) int { return strings.Compare(a.Path, b.Path) })
	return found
}

// Load parses every file. progress, if not nil, is called from any goroutine as each one is done.
func (q *Query) Load(ctx context.Context, progress func()) ([]*eval.Unit, error) {
	files := q.Files()
	units := make([]*eval.Unit, len(files))
	err := q.Each(ctx, len(files), func(_ *eval.Eval, i int) {
		if units[i] = files[i].Whole(); progress != nil {
			progress()
		}
	})
	if err == nil {
		q.SetLoaded()
	}
	return slices.DeleteFunc(units, func(u *eval.Unit) bool { return u == nil }), err
}

// piece is a part of one file's edges: those of some references, or with none, those of its structure.
type piece struct {
	unit  *eval.Unit
	sites []eval.Site
	last  bool
	edges []symbol.Edge
}

// Graph hands out every edge of some loaded files, file by file. One batch is resolved while the last is handed out.
func (q *Query) Graph(outer context.Context, units []*eval.Unit, emit func(symbol.Edge) error) error {
	q.indexMembers(units)
	group, ctx := errgroup.WithContext(outer)
	resolved := make(chan []piece)
	group.Go(func() error {
		defer close(resolved)
		for batch := range batches(units) {
			if err := q.resolve(ctx, batch); err != nil {
				return err
			}
			select {
			case resolved <- batch:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	for batch := range resolved {
		if err := handOut(batch, emit); err != nil {
			group.Go(func() error { return err })
			break
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return q.textEdges(outer, emit)
}

// textEdges hands out the edges from the files that frameworks read as text.
func (q *Query) textEdges(ctx context.Context, emit func(symbol.Edge) error) error {
	units := q.Links.Texts()
	pieces := make([]piece, len(units))
	err := q.Each(ctx, len(units), func(e *eval.Eval, i int) {
		p := &pieces[i]
		q.LinkEdges(e, units[i], 0, units[i].Decls[0].End, func(edge symbol.Edge) { p.edges = append(p.edges, edge) })
	})
	if err != nil {
		return err
	}
	return handOut(pieces, emit)
}

// batches cuts files into pieces. Two batches take turns, so one may still be in use when the next is yielded.
func batches(units []*eval.Unit) iter.Seq[[]piece] {
	return func(yield func([]piece) bool) {
		folders := map[string]bool{".": true}
		batch, spare := make([]piece, 0, batchPieces), make([]piece, 0, batchPieces)
		for _, u := range units {
			parts := slices.AppendSeq([][]eval.Site{nil}, slices.Chunk(References(u, 0, u.Decls[0].End), pieceSites))
			for i, sites := range parts {
				batch = batch[:len(batch)+1]
				p := &batch[len(batch)-1]
				if *p = (piece{u, sites, i == len(parts)-1, p.edges[:0]}); i == 0 {
					p.edges = appendFolders(p.edges, u.Source.Path, folders)
				}
				if len(batch) == batchPieces {
					if !yield(batch) {
						return
					}
					batch, spare = spare[:0], batch
				}
			}
		}
		yield(batch)
	}
}

func (q *Query) resolve(ctx context.Context, batch []piece) error {
	return q.Each(ctx, len(batch), func(e *eval.Eval, i int) {
		p := &batch[i]
		e.Contain(p.unit.Source.Path, func() {
			if p.sites == nil {
				p.edges = q.appendStructure(ctx, p.edges, e, p.unit)
				q.LinkEdges(e, p.unit, 0, p.unit.Decls[0].End, func(edge symbol.Edge) { p.edges = append(p.edges, edge) })
			} else {
				q.Edges(e, p.sites, false, func(edge symbol.Edge) { p.edges = append(p.edges, edge) })
			}
		})
	})
}

func handOut(batch []piece, emit func(symbol.Edge) error) error {
	for i := range batch {
		p := &batch[i]
		for _, edge := range p.edges {
			if err := emit(edge); err != nil {
				return err
			}
		}
		if p.last {
			p.unit.Forget()
		}
		if cap(p.edges) > 2*pieceSites {
			p.edges = nil
		}
	}
	return nil
}

func (q *Query) indexMembers(units []*eval.Unit) {
	index := memberIndex{}
	for _, u := range units {
		for _, id := range u.ByName {
			if d := (eval.Def{Unit: u, ID: id}); d.Kind() == facts.Function && IsMember(d) && !d.Is(facts.Overload|facts.Forward) {
				index[d.Name()] = append(index[d.Name()], d)
			}
		}
	}
	q.members.Store(&index)
}

// appendFolders adds the edge from a path's folder to it, after those of the folders that are new.
func appendFolders(edges []symbol.Edge, inner string, known map[string]bool) []symbol.Edge {
	folder := path.Dir(inner)
	if !known[folder] {
		known[folder] = true
		edges = appendFolders(edges, folder, known)
	}
	return append(edges, structural(symbol.Contains, place(folder), place(inner), path.Base(inner)))
}

// structural returns an edge that no reference spells.
func structural(relation symbol.Relation, from, to symbol.Symbol, name string) symbol.Edge {
	return symbol.Edge{Relation: relation, File: from.File, Line: from.Line, Column: 1, Name: name, From: from, To: to, Confidence: symbol.Exact}
}

func (q *Query) appendStructure(ctx context.Context, edges []symbol.Edge, e *eval.Eval, u *eval.Unit) []symbol.Edge {
	var describe Describer
	for _, d := range Listed(u) {
		holder := e.Owner(d)
		if !holder.Ok() || !holder.Is(facts.Listed) || holder.IsStub() {
			holder = eval.Def{Unit: u, ID: u.Listed(d.Decl().Parent)}
		}
		edges = append(edges, structural(symbol.Contains, describe.symbol(holder), Symbol(d), d.Name()))
		implementers, _ := q.conformers(ctx, e, d) // it fails only when ctx does, which the caller sees
		for _, t := range implementers {
			edges = append(edges, structural(symbol.Implements, Symbol(t), describe.symbol(d), d.Name()))
		}
	}
	return edges
}
