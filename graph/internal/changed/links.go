package changed

import (
	"context"
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/link"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

// Links pairs the links that some changed files declare, by namespace and normalised name.
// One that both sides have is unchanged, even if it has moved to another of the files.
func (s *Set) Links(ctx context.Context, files []*File) (pairs []Symbol, err error) {
	before, err := s.linksIn(ctx, files, change.Old)
	if err != nil {
		return nil, err
	}
	after, err := s.linksIn(ctx, files, change.New)
	unpaired := map[string][]int{} // indexes into pairs
	for i, l := range before {
		key := l.Declares.Key()
		pairs, unpaired[key] = append(pairs, Symbol{Before: l.Def, How: impact.Deleted}), append(unpaired[key], i)
	}
	for _, l := range after {
		key := l.Declares.Key()
		if waiting := unpaired[key]; len(waiting) > 0 {
			pairs[waiting[0]].After, pairs[waiting[0]].How, unpaired[key] = l.Def, "", waiting[1:]
		} else {
			pairs = append(pairs, Symbol{After: l.Def, How: impact.Added})
		}
	}
	return pairs, err
}

func (s *Set) linksIn(ctx context.Context, files []*File, side change.Side) ([]*link.Link, error) {
	q, found := s.Query(side), make([][]*link.Link, len(files))
	err := q.Each(ctx, len(files), func(e *eval.Eval, i int) {
		if u := files[i].On(side).Unit(); u != nil {
			found[i] = q.Links.Declared(e, u)
		}
	})
	return slices.Concat(found...), err
}
