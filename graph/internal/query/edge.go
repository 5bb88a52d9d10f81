package query

import (
	"cmp"
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/internal/data/symbol"
)

// Describer turns references into edges. It remembers symbols, since the same few recur. The zero value is ready.
type Describer struct{ symbols map[eval.Def]symbol.Symbol }

func (r *Describer) symbol(d eval.Def) symbol.Symbol {
	s, known := r.symbols[d]
	if !known {
		if r.symbols == nil {
			r.symbols = map[eval.Def]symbol.Symbol{}
		}
		s = Symbol(d)
		r.symbols[d] = s
	}
	return s
}

// Hit describes a use of the definition to.
func (r *Describer) Hit(hit Hit, to eval.Def) symbol.Edge {
	edge := r.from(hit.Site, hit.Role)
	edge.To, edge.Confidence = r.symbol(to), hit.Confidence
	if hit.Role == facts.Inherit {
		edge.Relation = relationOf(hit.Site.In(), to)
	}
	if hit.Link != nil {
		edge.Line, edge.Column = hit.Site.Unit.Position(hit.Pos())
		if edge.Name == "" || hit.Pos() != hit.Site.Expr().Pos {
			edge.Name = hit.Link.Label()
		}
	}
	if hit.Via.Ok() {
		edge.Via = Name(hit.Via)
	}
	return edge
}

func (r *Describer) from(at eval.Site, role facts.Role) symbol.Edge {
	edge := symbol.Edge{Relation: symbol.References, File: at.Unit.Source.Path, Name: at.Name(), Write: role == facts.Write}
	edge.Line, edge.Column = at.Unit.Position(at.Expr().Pos)
	edge.From = r.symbol(Around(at))
	switch role {
	case facts.Call:
		edge.Relation = symbol.Calls
	case facts.Import:
		edge.Relation = symbol.Imports
	}
	return edge
}

func relationOf(sub, super eval.Def) symbol.Relation {
	if super.Is(facts.Interface) && !sub.Is(facts.Interface) {
		return symbol.Implements
	}
	return symbol.Inherits
}

// References returns the references of a file that start in a range of bytes, in the order of the source.
func References(u *eval.Unit, start, end uint32) (sites []eval.Site) {
	for id := range facts.ExprID(len(u.Exprs)) {
		if e := &u.Exprs[id]; e.Role != 0 && start <= e.Pos && e.Pos < end {
			sites = append(sites, eval.Site{Unit: u, ID: id})
		}
	}
	slices.SortStableFunc(sites, func(a, b eval.Site) int { return cmp.Compare(a.Expr().Pos, b.Expr().Pos) })
	return sites
}

// Span returns the bytes of a range of lines, both included.
func Span(u *eval.Unit, first, last int) (start, end uint32) {
	offset := func(line int) uint32 {
		if line > len(u.Lines) {
			return u.Decls[0].End
		}
		return u.Lines[max(line, 1)-1]
	}
	return offset(first), offset(last + 1)
}

// Edges resolves references to what the repository declares. Parameters and locals count if locals is set.
func (q *Query) Edges(e *eval.Eval, sites []eval.Site, locals bool, emit func(symbol.Edge)) {
	var describe Describer
	for _, at := range sites {
		use := e.Use(at)
		for _, t := range use.Targets {
			local := t.Kind() == facts.Local || t.Kind() == facts.Param || t.Kind() == facts.TypeParam
			if !t.IsStub() && (locals || !local) {
				emit(describe.Hit(Hit{Site: at, Role: use.Role, Confidence: confidence(use)}, t.Def))
			}
		}
		if path := q.modulePath(use.Value); path != "" && use.Role == facts.Import {
			edge := describe.from(at, use.Role)
			edge.To, edge.Confidence = place(path), symbol.Exact
			emit(edge)
		}
		if use.Status == eval.Uncertain && use.Role == facts.Call {
			for _, d := range q.guesses(at) {
				emit(describe.Hit(Hit{Site: at, Role: use.Role, Confidence: symbol.Possible}, d))
			}
		}
	}
}

// modulePath returns the file or the folder that a module is, or "".
func (q *Query) modulePath(module *eval.Value) string {
	switch {
	case module == nil || module.Kind != eval.KindModule:
	case module.File != nil && !module.File.IsStub():
		return module.File.Path
	case module.File == nil && len(q.Below(module.Name)) > 0:
		return module.Name
	}
	return ""
}

// place returns the symbol of a file or a folder.
func place(path string) symbol.Symbol {
	return symbol.Symbol{Name: path, Kind: symbol.File, File: path, Line: 1, Start: 1, End: 1}
}
