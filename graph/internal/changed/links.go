package changed

import (
	"cmp"
	"context"
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/link"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

// Links pairs the links that some changed files declare or bear on, by namespace and normalised name.
// One that both sides have is unchanged, even if it has moved to another of the files.
func (s *Set) Links(ctx context.Context, files []*File) (pairs []Symbol, err error) {
	mounted, err := s.mountedIn(ctx, files)
	if err != nil {
		return nil, err
	}
	before, err := s.linksIn(ctx, files, mounted, change.Old)
	if err != nil {
		return nil, err
	}
	after, err := s.linksIn(ctx, files, mounted, change.New)
	for _, l := range before {
		pairs = append(pairs, Symbol{Before: l.Def, How: impact.Deleted})
	}
	// Of two files that declare one name, the one that lost it is to blame.
	after = pairLinks(pairs, before, after, func(l *link.Link) string { return l.Unit.Source.Path + " " + l.Declares.Key() })
	for _, l := range pairLinks(pairs, before, after, func(l *link.Link) string { return l.Declares.Key() }) {
		pairs = append(pairs, Symbol{After: l.Def, How: impact.Added})
	}
	return pairs, err
}

// pairLinks completes each pair of a link from before with a later one of the same key, and returns those that are left.
func pairLinks(pairs []Symbol, before, after []*link.Link, keyOf func(*link.Link) string) (left []*link.Link) {
	unpaired := map[string][]int{} // indexes into pairs
	for i, l := range before {
		if key := keyOf(l); !pairs[i].After.Ok() {
			unpaired[key] = append(unpaired[key], i)
		}
	}
	for _, l := range after {
		if key := keyOf(l); len(unpaired[key]) > 0 {
			i := unpaired[key][0]
			pairs[i].After, pairs[i].How, unpaired[key] = l.Def, "", unpaired[key][1:]
		} else {
			left = append(left, l)
		}
	}
	return left
}

// Units returns each way in which links read a changed file on one side.
func (f *File) Units(side change.Side) []*eval.Unit {
	if side == change.Old && f.Status == change.Added || side == change.New && f.Status == change.Deleted {
		return nil
	}
	return f.set.Query(side).Links.Units(f.PathOn(side))
}

// mountedIn returns the namespaces in which some files may change the names that others declare.
func (s *Set) mountedIn(ctx context.Context, files []*File) (all []*link.Namespace, err error) {
	found := make([][]*link.Namespace, len(files))
	for _, side := range []change.Side{change.Old, change.New} {
		q := s.Query(side)
		err = cmp.Or(err, q.Each(ctx, len(files), func(e *eval.Eval, i int) {
			for _, u := range files[i].Units(side) {
				if u.Source.IsTest() {
					continue
				}
				if found[i] = append(found[i], q.Links.Mounted(e, u)...); altersPath(e, u, files[i].On(side)) {
					found[i] = append(found[i], link.Route)
				}
			}
		}))
	}
	for _, in := range slices.Concat(found...) {
		if !slices.Contains(all, in) {
			all = append(all, in)
		}
	}
	return all, err
}

// altersPath reports whether the change alters a constant that other files may build routes from, as API = "/api/v1".
func altersPath(e *eval.Eval, u *eval.Unit, text *Text) bool {
	return slices.ContainsFunc(link.Constants(u), func(d eval.Def) bool {
		if !text.Altered(u.Line(d.Decl().Start), u.Line(d.Decl().End-1)) {
			return false
		}
		value, _ := e.Text(d.Site(d.Decl().Value))
		return link.LooksLikePath(value)
	})
}

// linksIn returns the links that some files declare, and all those in some namespaces.
func (s *Set) linksIn(ctx context.Context, files []*File, whole []*link.Namespace, side change.Side) ([]*link.Link, error) {
	q, found := s.Query(side), make([][]*link.Link, len(files))
	err := q.Each(ctx, len(files), func(e *eval.Eval, i int) {
		for _, u := range files[i].Units(side) {
			e.Contain(u.Source.Path, func() { found[i] = append(found[i], q.Links.Declared(e, u)...) })
		}
	})
	links := slices.DeleteFunc(slices.Concat(found...), func(l *link.Link) bool { return slices.Contains(whole, l.Declares.Namespace) })
	for _, in := range whole {
		links = append(links, q.Links.All(in)...)
	}
	return links, err
}
