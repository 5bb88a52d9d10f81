package check

import (
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
	"ripple/graph/internal/query"
	"ripple/graph/internal/radius"
	"ripple/graph/internal/shape"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

var untestedChange = check{
	name: impact.UntestedChange,
	help: "no test reaches changed logic, although most functions near it are tested. Reported once for each chapter",
	run:  findUntested,
}

// findUntested stays quiet unless every chain of calls was followed to its end, and testing is the habit of the code around.
func findUntested(p *pass) (found []evidence, err error) {
	tested, habits := map[eval.Key]bool{}, map[*eval.File][]eval.Def{}
	for _, r := range p.Reach {
		tested[r.Def().Key()] = r.Tested
	}
	mayBeRun := radius.Passing(p.mayRunImplicitly)
	for _, r := range p.Reach {
		d := r.After
		isNewCode := r.How == impact.Added || r.BodyChanged()
		if !isNewCode || r.Tested || !r.Complete || !isLogic(d) || mayBeRun(r) {
			continue
		}
		if _, known := habits[d.Unit.Source]; !known {
			habits[d.Unit.Source] = p.testedByHabit(d.Unit, tested)
		}
		if p.deservesTest(r.Symbol, habits[d.Unit.Source]) {
			found = append(found, newEvidence(placeOf(d, change.New), r.Symbol, nil, "no test reaches %s, unlike the code beside it", query.Name(d))...)
		}
	}
	return found, nil
}

// deservesTest reports whether a change to a function is the kind that gets a test, given the tested functions beside it.
// A new decision is, and so is an altered comparison. A getter or a changed message is only where all that is tested is as plain.
func (p *pass) deservesTest(s changed.Symbol, tested []eval.Def) bool {
	fn := s.After
	// That a helper beside a route has a test does not make it the habit to test routes.
	isEntry := func(d eval.Def) bool { return slices.ContainsFunc(p.Head.Links.Own(p.head, d), (*link.Link).IsEntry) }
	isFirstOfItsKind := isEntry(fn) && !slices.ContainsFunc(tested, isEntry)
	if len(tested) == 0 || isFirstOfItsKind || fn.Is(facts.Constructor) {
		return false
	}
	if slices.ContainsFunc(p.decisions(fn), func(at shape.Token) bool { return p.isAdded(fn.Unit, at.Pos) }) {
		return true
	}
	if s.Paired() && p.altersComparison(s) {
		return true
	}
	return !slices.ContainsFunc(tested, func(other eval.Def) bool { return len(p.decisions(other)) > 0 })
}

var comparison = regexp.MustCompile(` (?:[=!]==?|[<>]=?) `)

// altersComparison reports whether a function compares in as many places as before, but in another way: n == 0 becomes n < 1.
func (p *pass) altersComparison(s changed.Symbol) bool {
	operators := func(fn eval.Def, side change.Side) []string {
		lines := p.File(fn.Unit.Source.Path, side).On(side).Lines
		last := min(fn.Unit.Line(fn.Decl().End-1), len(lines))
		body := lines[min(fn.Unit.Line(fn.Decl().Body)-1, last):last]
		return comparison.FindAllString(strings.Join(body, "\n"), -1)
	}
	was, now := operators(s.Before, change.Old), operators(s.After, change.New)
	return len(was) == len(now) && !slices.Equal(was, now)
}

// decisions returns the keywords by which a function branches or loops.
func (p *pass) decisions(fn eval.Def) []shape.Token {
	return slices.DeleteFunc(p.shapes(fn.Unit).Tokens(fn.Decl().Body, fn.Decl().End), func(token shape.Token) bool {
		return !token.IsKeyword || !isOneOf(token.Text, "if elif elsif elseif unless switch match when case for foreach while catch except rescue")
	})
}

// isLogic reports whether a definition is a function of the product with a body, and lies in no other.
func isLogic(d eval.Def) bool {
	hasBody := !d.Is(facts.Abstract|facts.Overload) && d.Decl().Body < d.Decl().End
	return d.Kind() == facts.Function && hasBody && !query.IsTest(d) && !isLocal(d)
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
	case d.Parent().Kind() == facts.Namespace && d.Parent().Decl().Supers != 0: // impl Display for Cart
		return !isRepositoryType(p.head.Type(firstSuper(d.Parent())))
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
