package c

import (
	"cmp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// lookup is one search for a name among the declarations of files and namespaces.
type lookup struct {
	*eval.Eval
	at    eval.Site
	name  string
	space facts.Space
	// seen holds the declarations of the name that the site's file includes.
	seen []eval.Def
	// friends holds the hidden friends of that name in the files that are included.
	friends []eval.Def
}

func isHiddenFriend(d eval.Def) bool { return d.Kind() == facts.Function && d.Is(hiddenFriend) }

func newLookup(e *eval.Eval, at eval.Site, name string, space facts.Space) *lookup {
	l := &lookup{Eval: e, at: at, name: name, space: space}
	for _, f := range declaring(e.World, at.Language(), name) {
		if includes(e.World, at.Unit.Source, f) {
			declared := f.Declared(name)
			l.seen = append(l.seen, eval.Keep(declared, l.suits)...)
			l.friends = append(l.friends, eval.Keep(declared, isHiddenFriend)...)
		}
	}
	return l
}

// suits reports whether a declaration is one of a namespace, and of a kind that the name can stand for.
func (l *lookup) suits(d eval.Def) bool {
	if isMacro(d) && d.Kind() == facts.Function && l.at.Expr().Role != 0 && l.at.Expr().Role != facts.Call {
		return false // with no arguments after it, it is left as it is
	}
	return d.Decl().Space.Meets(l.space) && d.Kind() != facts.Namespace && isTopLevel(d)
}

func isMacro(d eval.Def) bool { return d.Decl().Space&macros != 0 }

// isTopLevel reports whether a declaration gives its name to the namespace around it.
func isTopLevel(d eval.Def) bool {
	parent := d.Parent()
	if isUnscoped(parent) {
		parent = parent.Parent()
	}
	qualified := d.Decl().Receiver != 0 || d.Kind() == facts.Type && d.Decl().Value != 0
	return (parent.ID == 0 || parent.Kind() == facts.Namespace) && !qualified && d.Kind() != facts.TypeParam
}

func global(e *eval.Eval, at eval.Site, name string, space facts.Space) eval.Binding {
	if at.Unit.Source.IsStub() {
		return standard(e, at, name, space)
	}
	l := newLookup(e, at, name, space)
	if b := l.macro(); b.Ok() {
		return b
	}
	inherited, scope := l.inClasses()
	if inherited.Status == eval.Found {
		return inherited
	}
	scopes, used := enclosing(scope), usings(e.World, at)
	for _, scope := range scopes {
		if b := l.in(scope, used); b.Ok() {
			return l.withAssociated(b)
		}
	}
	if b := l.withAssociated(eval.Binding{}); b.Ok() {
		return b
	}
	if name == "std" {
		return namespace(at, name)
	}
	if b := l.unseen(scopes); b.Ok() {
		return b
	}
	return l.absent().Merge(inherited)
}

// macro binds a name that the preprocessor replaces, unless only another build's does and it has another meaning.
func (l *lookup) macro() eval.Binding {
	found := eval.Keep(slices.Clone(l.seen), func(d eval.Def) bool {
		return isMacro(d) && !l.at.In().Within(d) && (d.Unit.Source != l.at.Unit.Source || d.Decl().Pos < l.at.Expr().Pos || inMacro(l.at))
	})
	l.seen = eval.Keep(l.seen, func(d eval.Def) bool { return !isMacro(d) })
	if len(found) == 0 {
		return eval.Binding{}
	}
	slices.Reverse(found) // one that is defined again replaces the first
	best := ranked(l.at, found)[0]
	if !isUsual(l.at, best) && (len(l.seen) > 0 || isStandard(l.name)) {
		return eval.Binding{}
	}
	b := l.Bind([]eval.Def{best}, 0)
	b.Likely = hasRival(l.at, best, found)
	return b
}

// hasRival reports whether only the options of a build decide between a declaration and one of some others.
func hasRival(at eval.Site, d eval.Def, others []eval.Def) bool {
	return slices.ContainsFunc(others, func(other eval.Def) bool {
		return other != d && (compareDefs(at, d, other) == 0 || other.Unit.Source == d.Unit.Source)
	})
}

// isUsual reports whether a declaration is likely to be in the build that has the site.
func isUsual(at eval.Site, d eval.Def) bool {
	if d.Is(unusual) {
		return d.Unit.Source == at.Unit.Source && (eval.Def{Unit: at.Unit, ID: at.Unit.Listed(at.Expr().In)}).Is(unusual)
	}
	return foreignness(at.Unit.Source, d.Unit.Source) < 2
}

func inMacro(at eval.Site) bool {
	d := at.In()
	for d.ID != 0 && !isMacro(d) {
		d = d.Parent()
	}
	return d.ID != 0
}

// inClasses looks in the classes that a qualified definition belongs to, and returns the namespace that the site is in.
func (l *lookup) inClasses() (b eval.Binding, scope string) {
	scope = scopeOf(l.at.In())
	for d, steps := l.at.In(), 0; d.ID != 0 && steps < maxNesting; steps++ {
		qualifier, outer := d.Decl().Receiver, d.Parent()
		if d.Kind() == facts.Type {
			qualifier = d.Decl().Value
		}
		inside := d.Unit != l.at.Unit || l.at.Expr().Pos > d.Decl().Pos || !l.at.In().Within(d)
		if steps > 0 && d.Kind() == facts.Type && !d.Is(facts.Synonym) && !l.at.In().Within(d) {
			if b = b.Merge(l.Member(l.at, l.Generic(d), l.name, l.space)); b.Status == eval.Found {
				return b, scope
			}
		}
		if qualifier != 0 && inside {
			if v := l.Value(d.Site(qualifier)); v.Kind == eval.KindModule {
				scope = v.Name
			} else if v.Kind == eval.KindType && v.Def.Ok() {
				outer, scope = v.Def, scopeOf(v.Def)
			}
		}
		d = outer
	}
	return b, scope
}

// in looks in one namespace, and in those that its using directives name.
func (l *lookup) in(scope string, used []using) eval.Binding {
	scopes := []string{scope}
	for _, u := range used {
		if slices.Contains(scopes, u.scope) && !slices.Contains(scopes, u.target) {
			scopes = append(scopes, u.target)
		}
	}
	if b := l.bind(eval.Keep(l.seen, func(d eval.Def) bool { return slices.Contains(scopes, scopeOf(d)) })); b.Ok() {
		return b
	}
	for _, scope := range scopes {
		if inner := qualify(scope, l.name); l.space == facts.Types && isNamespace(l.World, l.at.Language(), inner) {
			return namespace(l.at, inner)
		}
	}
	if slices.Contains(scopes[1:], "std") {
		if b := standard(l.Eval, l.at, l.name, l.space); b.Status == eval.Found {
			return b
		}
	}
	return eval.Binding{}
}

// bind settles which of some declarations in one scope count: each overload once, or else the best one.
func (l *lookup) bind(defs []eval.Def) eval.Binding {
	if len(defs) == 0 {
		return eval.Binding{}
	}
	if isStandard(l.name) && scopeOf(defs[0]) == "" && !slices.ContainsFunc(defs, func(d eval.Def) bool { return isUsual(l.at, d) }) { // it stands in where a system lacks it
		return eval.Binding{Status: eval.Foreign, Through: defs}
	}
	defs = ranked(l.at, defs)
	callable := eval.Keep(defs, func(d eval.Def) bool { return d.Kind() == facts.Function || d.Kind() == facts.Alias })
	if len(callable) > 0 {
		// The prototype has the default arguments.
		callable = slices.Clone(callable)
		slices.SortStableFunc(callable, func(a, b eval.Def) int { return defaults(b) - defaults(a) })
		var distinct []eval.Def
		for _, d := range callable {
			if !slices.ContainsFunc(distinct, func(other eval.Def) bool { return kindOf(l.at.Unit.Source) == cSource || redeclares(d, other) }) {
				distinct = append(distinct, d)
			}
		}
		return l.Bind(distinct, l.space)
	}
	best := slices.MinFunc(defs, func(a, b eval.Def) int { return vagueness(a) - vagueness(b) })
	if best.Kind() == facts.Type && best.Is(facts.Forward) {
		return l.announced(best)
	}
	b := l.Bind([]eval.Def{best}, 0)
	b.Likely = slices.ContainsFunc(defs, func(d eval.Def) bool { return d.Kind() == facts.Type && d.Is(specialised) })
	return b
}

func defaults(fn eval.Def) int {
	return len(eval.Keep(fn.Params(), func(p eval.Def) bool { return p.Is(facts.Optional) }))
}

// vagueness orders the namesakes of a type by how little they say of it.
func vagueness(d eval.Def) int {
	if d.Kind() != facts.Type {
		return 0
	}
	return 4*count(d.Is(facts.Forward)) + 2*count(d.Is(specialised)) + count(d.Is(facts.Synonym))
}

// announced binds a class of which the site's file sees only the name.
func (l *lookup) announced(forward eval.Def) eval.Binding {
	defs := eval.Keep(declared(l.World, l.at.Language(), definitionKey(l.name), l.name), func(d eval.Def) bool {
		return d.Kind() == facts.Type && !d.Is(facts.Forward|facts.Synonym) && isTopLevel(d) && scopeOf(d) == scopeOf(forward)
	})
	if len(defs) == 0 {
		return eval.Is(eval.Outside(l.name))
	}
	best := slices.MinFunc(ranked(l.at, defs), func(a, b eval.Def) int { return vagueness(a) - vagueness(b) })
	b := l.Bind([]eval.Def{best}, 0)
	b.Likely = len(defs) > 1
	return b
}

// unseen guesses at a declaration that the site's file does not include. A macro or a header may count on
// what its user includes, and a build may force a header on every file.
func (l *lookup) unseen(scopes []string) eval.Binding {
	if isStandard(l.name) {
		return eval.Binding{}
	}
	from := l.at.Unit.Source
	defs := eval.Keep(declared(l.World, l.at.Language(), l.name, l.name), func(d eval.Def) bool {
		shared := kindOf(d.Unit.Source) == header || l.space == tags || d.Kind() == facts.Function && !d.Is(facts.Private) && kindOf(from) == header
		return shared && l.suits(d) && slices.Contains(scopes, scopeOf(d)) && !l.at.In().Within(d) &&
			(!d.Unit.Source.IsTest() || from.IsTest()) && foreignness(from, d.Unit.Source) < 2
	})
	if len(defs) == 0 || inMacro(l.at) && l.at.Expr().Role != 0 && !looksLikeMacro(l.name) && defs[0].Kind() == facts.Variable {
		return eval.Binding{}
	}
	best := ranked(l.at, defs)[0]
	b := l.bind(eval.Keep(defs, func(d eval.Def) bool { return d.Unit.Source == best.Unit.Source }))
	b.Likely = b.Likely || l.space != tags || len(defs) > 1 // struct name announces it
	return b
}

// absent returns the binding of a name that the repository lacks. Nothing says whether a system's header has it:
// if the repository had it before, it is missing now.
func (l *lookup) absent() eval.Binding {
	b := eval.Binding{Status: eval.Missing, Value: eval.External}
	if l.space&facts.Values == 0 {
		b.Value = eval.Outside(l.name)
	}
	if l.space == facts.Types && l.isQualifier() && len(declaring(l.World, l.at.Language(), macroNamespaceKey)) > 0 {
		return namespace(l.at, "").Guess() // a macro opens it, so what is in it seems to be in none
	}
	if isStandard(l.name) {
		b.Status = eval.Foreign
	}
	return b
}

// isQualifier reports whether "::" follows the site.
func (l *lookup) isQualifier() bool {
	next := eval.Site{Unit: l.at.Unit, ID: l.at.ID + 1}
	return int(next.ID) < len(l.at.Unit.Exprs) && next.Expr().Op == facts.OpMember && next.X() == l.at && strings.ToLower(l.name[:1]) == l.name[:1]
}

// ranked returns declarations in the order of how likely the build that has a site is to take them.
func ranked(at eval.Site, defs []eval.Def) []eval.Def {
	if len(defs) > 1 {
		defs = slices.Clone(defs)
		slices.SortStableFunc(defs, func(a, b eval.Def) int { return compareDefs(at, a, b) })
	}
	return defs
}

func compareDefs(at eval.Site, a, b eval.Def) int {
	from := at.Unit.Source
	alien := func(d eval.Def) int { return count(foreignness(from, d.Unit.Source) == 2) }
	return cmp.Or(alien(a)-alien(b), count(a.Is(unusual))-count(b.Is(unusual)), compareFiles(from, a.Unit.Source, b.Unit.Source))
}
