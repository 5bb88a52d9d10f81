package check

import (
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

// findUntested reports changed logic that no test reaches. It stays quiet unless every chain of calls was followed
// to an end that nothing runs unseen, and in a repository that has no tests in that language.
func findUntested(p *pass) error {
	hasTests := map[*eval.Language]bool{}
	for _, r := range p.Reach {
		d := r.After
		if !d.Ok() || r.Tested || !r.Complete || !isLogic(d) || r.How != impact.Added && !r.Rewritten() || p.generated(d) {
			continue
		}
		if _, known := hasTests[d.Language()]; !known {
			hasTests[d.Language()] = slices.ContainsFunc(p.Head.All(d.Language()), (*eval.File).IsTest)
		}
		if hasTests[d.Language()] && !slices.ContainsFunc(r.Passed, p.runsUnseen) {
			p.report(false, placeOf(d, change.New), r.Symbol, "no test reaches %s", query.Name(d))
		}
	}
	return nil
}

// isLogic reports whether a definition is a function of the product with a body, and lies in no other.
func isLogic(d eval.Def) bool {
	return d.Kind() == facts.Function && !d.Is(facts.Abstract|facts.Overload) && d.Decl().Body < d.Decl().End &&
		!query.IsTest(d) && !d.Parent().Around(facts.Function).Ok()
}

func (p *pass) generated(d eval.Def) bool {
	f := p.File(d.Unit.Source.Path, change.New)
	if f == nil {
		return false
	}
	diff, err := f.Diff()
	return err != nil || diff.Folded != ""
}

// runsUnseen reports whether the language, a library or a framework may run a definition with no call that the graph can see.
func (p *pass) runsUnseen(d eval.Def) bool {
	name := d.Name()
	switch {
	case d.ID == 0, d.Kind() == facts.Variable, d.Kind() == facts.Constant: // loading the module runs it
		return d.ID != 0 || !strings.Contains(p.excerpt(d.Unit.Source, 1, len(d.Unit.Lines)), "__main__")
	case d.Kind() != facts.Function, wrapped(d), d.Decl().Decorators != 0 && compiled(d.Unit.Source) && !d.Is(facts.Override):
		return true
	case d.Decl().Receiver == 0 && d.Parent().Kind() != facts.Type:
		return name == "init" || strings.HasSuffix(name, "__")
	case d.Is(facts.Constructor):
		return false
	}
	owner := p.head.Owner(d)
	return !owner.Ok() || owner.Name() == "" || strings.HasSuffix(name, "__") || isHook(name) ||
		!d.Language().Rules.Embedding && !d.Is(facts.Private|facts.Static) && opaque(p.head, owner)
}

// isHook knows the methods that standard libraries call on whatever has them.
func isHook(name string) bool {
	return slices.Contains(strings.Fields(`String GoString Error Format Unwrap Is As ServeHTTP RoundTrip Read Write Close Flush Seek ReadAt WriteTo ReadFrom
		Len Less Swap Push Pop Scan Value Set Open Stat Init Update View toString toJSON valueOf then next equals hashCode compareTo clone finalize
		readObject writeObject readResolve writeReplace ToString Equals GetHashCode Dispose to_s inspect each`), name) ||
		strings.HasPrefix(name, "Marshal") || strings.HasPrefix(name, "Unmarshal") || strings.HasPrefix(name, "[")
}
