package check

import (
	"slices"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/graph/internal/radius"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

var untestedChange = check{
	name: "untested-change",
	help: "no test reaches changed logic; never in a repository without tests",
	run:  findUntested,
}

// findUntested stays quiet unless every chain of calls was followed to its end, and the language has tests in the repository.
func findUntested(p *pass) (found []evidence, err error) {
	hasTests := map[*eval.Language]bool{}
	mayBeRun := radius.Passing(p.mayRunImplicitly)
	for _, r := range p.Reach {
		d := r.After
		isNewCode := r.How == impact.Added || r.BodyChanged()
		if !isNewCode || r.Tested || !r.Complete || !isLogic(d) || p.isGenerated(d) {
			continue
		}
		if _, known := hasTests[d.Language()]; !known {
			hasTests[d.Language()] = slices.ContainsFunc(p.Head.All(d.Language()), (*eval.File).IsTest)
		}
		if hasTests[d.Language()] && !mayBeRun(r) {
			found = append(found, newEvidence(placeOf(d, change.New), r.Symbol, nil, "no test reaches %s", query.Name(d))...)
		}
	}
	return found, nil
}

// isLogic reports whether a definition is a function of the product with a body, and lies in no other.
func isLogic(d eval.Def) bool {
	hasBody := !d.Is(facts.Abstract|facts.Overload) && d.Decl().Body < d.Decl().End
	return d.Kind() == facts.Function && hasBody && !query.IsTest(d) && !isLocal(d)
}

func (p *pass) isGenerated(d eval.Def) bool {
	diff, err := p.File(d.Unit.Source.Path, change.New).Diff()
	return err != nil || diff.Folded != ""
}

// mayRunImplicitly reports whether the language, a library or a framework may run a definition with no call in the graph.
func (p *pass) mayRunImplicitly(d eval.Def) bool {
	hook := d.Language().Checks.CalledImplicitly
	switch {
	case d.Unit.Source.Hosted(): // <button @click="save">
		return true
	case d.ID == 0: // importing a file runs its code, unless it is a script with a main block
		return !slices.ContainsFunc(d.Unit.Regions, func(r facts.Region) bool { return r.Kind&facts.MainBlock != 0 })
	case d.Kind() != facts.Function: // an initialiser runs when its file is loaded
		return true
	case isWrapped(d), isAnnotated(d): // @app.route("/"), @Scheduled
		return true
	case d.Is(facts.Constructor):
		return false
	case hook != nil && hook(d): // String(), __len__
		return true
	case !isMember(d):
		return false
	}
	owner := p.head.Owner(d)
	if !owner.Ok() || owner.Name() == "" { // whoever is handed {onDone() {…}} calls it
		return true
	}
	// A library's base class may call what overrides its methods, as Thread calls run().
	return owner.Overridable() && !d.Is(facts.Private|facts.Static) && hasUnreadBase(p.head, owner, anyUnread)
}

func isAnnotated(d eval.Def) bool {
	return d.Decl().Decorators != 0 && d.Unit.Compiled() && !d.Is(facts.Override)
}
