package check

import (
	"slices"

	"ripple/graph/internal/changed"
	"ripple/internal/data/change"
)

// danglingLinks finds the uses that a link served in the base, and that none serves in the head:
//
//	path("carts/", views.cart, name="cart")   # renamed
//	reverse("cart")
func (p *pass) danglingLinks() (found []evidence, err error) {
	files := slices.DeleteFunc(slices.Clone(p.Edited), func(f *changed.File) bool {
		before, after := f.Old().Unit(), f.New().Unit()
		unparsed := !f.Analysed() || after != nil && after.Errors > 0
		return before == nil || unparsed || !p.Base.Links.MayServe(before.Source)
	})
	links, err := p.Links(p.ctx, files)
	if err != nil {
		return nil, err
	}
	gone := slices.DeleteFunc(links, func(s changed.Symbol) bool { return s.After.Ok() })
	uses, err := p.Base.Uses(p.ctx, befores(gone), nil)
	for i, hits := range uses {
		name := p.Base.Links.Link(gone[i].Before).Declares
		for _, hit := range hits {
			at, kept := p.Across(hit.Site, change.Old)
			if !kept || p.Updated(at, change.New) {
				continue
			}
			if served, open := p.Head.Links.Resolve(p.head, at); len(served) == 0 {
				found = append(found, newEvidence(placeAt(at), gone[i], because(open, doubtDynamic),
					"the %s %q is no longer declared, but is still used here", name.Namespace.Name, name.Label())...)
			}
		}
	}
	return found, err
}
