package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
)

// Uses returns every use of each node, sorted by place: the references to a definition, the strings that name it, and the
// places that ask for a link or for one that runs the definition. Searching for several at once is cheaper than one by one.
// found, if not nil, is told of the hits as they turn up, one call at a time.
func (q *Query) Uses(ctx context.Context, nodes []eval.Def, found func(d eval.Def, hits []Hit)) ([][]Hit, error) {
	all, err := q.references(ctx, nodes, found)
	if err != nil {
		return nil, err
	}
	linked := make([][]Hit, len(nodes))
	if err := q.Each(ctx, len(nodes), func(e *eval.Eval, i int) {
		e.Contain(nodes[i].Unit.Source.Path, func() { linked[i] = q.linkedUses(e, nodes[i], all[i]) })
	}); err != nil {
		return nil, err
	}
	for i, hits := range linked {
		if len(hits) == 0 {
			continue
		}
		if found != nil {
			found(nodes[i], hits)
		}
		all[i] = slices.Concat(all[i], hits)
		slices.SortStableFunc(all[i], func(a, b Hit) int {
			return cmp.Or(strings.Compare(a.Site.Unit.Source.Path, b.Site.Unit.Source.Path), cmp.Compare(a.Pos(), b.Pos()))
		})
	}
	return all, nil
}

// linkedUses returns the uses of a node that frameworks make, given its references.
func (q *Query) linkedUses(e *eval.Eval, d eval.Def, references []Hit) (hits []Hit) {
	if l := q.Links.Link(d); l != nil {
		for _, use := range q.Links.UsesOf(l) {
			hits = append(hits, linkHit(use))
		}
		return hits
	}
	for _, use := range q.Links.UsesNaming(d) {
		hits = append(hits, linkHit(use))
	}
	seen := map[*link.Use]bool{}
	for _, l := range q.running(e, d, slices.Concat(references, hits)) {
		for _, use := range q.Links.UsesOf(l) {
			if !seen[use] {
				seen[use], hits = true, append(hits, Hit{Site: use.Site, Role: facts.Read, Confidence: symbol.Likely, Via: l.Def, Link: use})
			}
		}
	}
	return hits
}

// Running returns the links that run a definition.
func (q *Query) Running(ctx context.Context, e *eval.Eval, d eval.Def) ([]*link.Link, error) {
	uses, err := q.Uses(ctx, []eval.Def{d}, nil)
	if err != nil {
		return nil, err
	}
	return q.running(e, d, uses[0]), nil
}

// running returns the links that run a definition, given the places that name it.
func (q *Query) running(e *eval.Eval, d eval.Def, naming []Hit) []*link.Link {
	links := q.Links.Own(e, d)
	for _, hit := range naming {
		if hit.Role == facts.Read && hit.Confidence != symbol.Possible {
			links = append(links, q.Links.Through(e, hit.Site, d)...)
		}
	}
	return links
}

// Naming implements [link.Searcher].
func (q *Query) Naming(d eval.Def) (sites []eval.Site) {
	all, _ := q.references(context.Background(), []eval.Def{d}, nil) // a failure leaves none
	for _, hit := range slices.Concat(all...) {
		if hit.Confidence != symbol.Possible {
			sites = append(sites, hit.Site)
		}
	}
	return sites
}

func linkHit(use *link.Use) Hit {
	hit := Hit{Site: use.Site, Role: facts.Read, Confidence: symbol.Exact, Link: use}
	if use.Unsure {
		hit.Confidence = symbol.Likely
	}
	return hit
}

// LinkEdges resolves the uses of names that start in a range of a file's bytes.
func (q *Query) LinkEdges(e *eval.Eval, u *eval.Unit, start, end uint32, emit func(symbol.Edge)) {
	var describe Describer
	for _, use := range q.Links.Used(e, u) {
		if use.Pos < start || end <= use.Pos {
			continue
		}
		for _, d := range use.Names {
			emit(describe.Hit(linkHit(use), d))
		}
		for _, l := range q.Links.Resolve(use.Name) {
			emit(describe.Hit(linkHit(use), l.Def))
		}
	}
}

// linkAt finds the link that a symbol describes.
func (q *Query) linkAt(s symbol.Symbol) (eval.Def, bool) {
	for _, u := range q.Links.Units(s.File) {
		for _, l := range q.Links.Declared(q.NewEval(), u) {
			if Symbol(l.Def) == s {
				return l.Def, true
			}
		}
	}
	return eval.Def{}, false
}

// Callback says how a framework reaches a function, if none of its uses is a sure one in the product and no link runs it.
func (q *Query) Callback(e *eval.Eval, d eval.Def, uses []Hit) string {
	isCaller := func(hit Hit) bool {
		in := hit.Site.In()
		return hit.Role != facts.Import && hit.Confidence != symbol.Possible && !in.IsTest() && !in.Within(d)
	}
	if d.Kind() != facts.Function || slices.ContainsFunc(uses, isCaller) || slices.ContainsFunc(q.Links.Own(e, d), (*link.Link).IsEntry) {
		return ""
	}
	return q.Links.Callback(e, d)
}

// Entry describes a link as an entry point. It is named for its last handler, and placed where it is declared.
func Entry(l *link.Link) impact.Entry {
	last := l.Runs[len(l.Runs)-1]
	s := Symbol(eval.Def{Unit: last.Unit, ID: last.Unit.Listed(last.ID)})
	s.File, s.Line = l.Unit.Source.Path, l.Line()
	return impact.Entry{Symbol: s, EntryKind: l.Declares.Namespace.EntryKind, Label: l.Declares.Label()}
}
