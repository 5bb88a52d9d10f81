package query

import (
	"context"
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
	"ripple/graph/internal/source"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
)

// Uses returns every use of each node, sorted by place: the references to a definition, and the places that ask for
// a link or for one that runs the definition. Searching for several at once is cheaper than one by one.
// found, if not nil, is told of the hits as they turn up, one call at a time.
func (q *Query) Uses(ctx context.Context, nodes []eval.Def, found func(d eval.Def, hits []Hit)) ([][]Hit, error) {
	all, err := q.references(ctx, nodes, found)
	if err != nil {
		return nil, err
	}
	e := q.NewEval()
	for i, d := range nodes {
		var linked []Hit
		for _, l := range q.linksTo(e, d, all[i]) {
			hits, err := q.linkUses(ctx, l)
			if err != nil {
				return nil, err
			}
			for _, hit := range hits {
				if d.Kind() != facts.Link {
					hit.Via, hit.Confidence = l.Def, symbol.Likely
				}
				linked = append(linked, hit)
			}
		}
		if len(linked) == 0 {
			continue
		}
		if found != nil {
			found(d, linked)
		}
		all[i] = slices.Concat(all[i], linked)
		slices.SortStableFunc(all[i], func(a, b Hit) int { return CompareSites(a.Site, b.Site) })
	}
	return all, nil
}

// linksTo returns the link that a node is, or else those that run it, given its references. It leaves out what nothing can use.
func (q *Query) linksTo(e *eval.Eval, d eval.Def, references []Hit) (links []*link.Link) {
	if l := q.Links.Link(d); l != nil {
		links = append(links, l)
	} else if q.Links.MayServe(d.Unit.Source) {
		links = q.Links.Own(e, d)
		for _, hit := range references {
			if hit.Role == facts.Read && hit.Confidence != symbol.Possible {
				links = append(links, q.Links.Through(e, hit.Site, d)...)
			}
		}
	}
	seen := map[eval.Key]bool{}
	return slices.DeleteFunc(links, func(l *link.Link) bool {
		repeated := seen[l.Key()]
		seen[l.Key()] = true
		return repeated || !q.Links.IsUsed(l.Declares.Namespace)
	})
}

// linkUses finds the places that ask for a link.
func (q *Query) linkUses(ctx context.Context, l *link.Link) ([]Hit, error) {
	files, err := q.spelling(ctx, l.Declares)
	if err != nil {
		return nil, err
	}
	found := make([][]Hit, len(files))
	err = q.Each(ctx, len(files), func(e *eval.Eval, i int) {
		u := files[i].Whole()
		if u == nil {
			return
		}
		for _, use := range q.Links.Used(e, u) {
			if l.Serves(use.Name) {
				found[i] = append(found[i], linkHit(use.Site))
			}
		}
	})
	return slices.Concat(found...), err
}

// spelling lists the files that could use a name and may hold all its words, without parsing any.
func (q *Query) spelling(ctx context.Context, name link.Name) ([]*eval.File, error) {
	var words []source.Word
	for _, word := range name.Words() {
		words = append(words, source.NewWord(word))
	}
	files := slices.Clone(q.Files())
	err := q.Each(ctx, len(files), func(_ *eval.Eval, i int) {
		if !q.Links.MayAsk(files[i]) || len(files[i].MayHold(words)) < len(words) {
			files[i] = nil
		}
	})
	return slices.DeleteFunc(files, func(f *eval.File) bool { return f == nil }), err
}

func linkHit(at eval.Site) Hit { return Hit{Site: at, Role: facts.Read, Confidence: symbol.Exact} }

// linksNamed returns the links that a reference asks for.
func (q *Query) linksNamed(e *eval.Eval, at eval.Site) (links []*link.Link) {
	if q.Links.MayUse(at) {
		links, _ = q.Links.Resolve(e, at)
	}
	return links
}

// linkAt finds the link that a symbol describes.
func (q *Query) linkAt(u *eval.Unit, s symbol.Symbol) (eval.Def, bool) {
	for _, l := range q.Links.Declared(q.NewEval(), u) {
		if Symbol(l.Def) == s {
			return l.Def, true
		}
	}
	return eval.Def{}, false
}

// Entry describes a link as an entry point. It is named for its last handler, and placed where it is declared.
func Entry(l *link.Link) impact.Entry {
	last := l.Runs[len(l.Runs)-1]
	s := Symbol(eval.Def{Unit: last.Unit, ID: last.Unit.Listed(last.ID)})
	s.File, s.Line = l.Unit.Source.Path, l.Line()
	return impact.Entry{Symbol: s, EntryKind: l.Declares.Namespace.EntryKind, Label: l.Declares.Label()}
}
