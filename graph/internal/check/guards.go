package check

import (
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
)

// This file knows what can save a use that the declarations alone would call broken.

// isGuarded reports whether the code around a use expects its name to be missing.
// A guard covers only the failure that it names:
//
//	try:
//	    from shop import tax  # guarded
//	    cart.total()          # not guarded: this would be an AttributeError
//	except ImportError: ...
func (p *pass) isGuarded(at eval.Site) bool {
	switch {
	case at.InRegion(facts.ImportGuard) && (isImport(at) || isImport(findAbsence(p.head, at).root)):
		return true
	case isImport(at):
		return p.isSuppressed(at)
	case at.Head().Expr().Op == facts.OpMember:
		return at.InRegion(facts.MemberGuard) || p.isSuppressed(at)
	}
	return at.InRegion(facts.NameGuard) || p.isSuppressed(at)
}

func isImport(at eval.Site) bool {
	return at.Unit != nil && (at.Expr().Role == facts.Import || at.Expr().Op == facts.OpModule)
}

// isCallGuarded reports whether the code around a call expects it to be refused, as pytest.raises(TypeError) does.
func (p *pass) isCallGuarded(at eval.Site) bool {
	return at.InRegion(facts.CallGuard) || p.isSuppressed(at)
}

// isSuppressed reports whether the change itself writes "# type: ignore" on a use. An older one was about something else.
func (p *pass) isSuppressed(at eval.Site) bool {
	return at.InRegion(facts.LintSuppressed) && p.Updated(at, change.New)
}

// withLanguageDoubts adds a doubt if a use's language knows of unread code, such as a macro, that could stand in for was.
func (p *pass) withLanguageDoubts(d doubts, at eval.Site, was eval.Def) doubts {
	mayBeSupplied := at.Language().Doubts
	if mayBeSupplied == nil {
		return d
	}
	isBaseSymbol := was.ID != 0 && was.World() != p.head.World
	return d.when(mayBeSupplied(p.head, at, was), doubtUnreadCode).when(isBaseSymbol && p.gainedSyntaxErrors(was), doubtSyntaxError)
}

// gainedSyntaxErrors reports whether the change leaves more errors in the file of a definition of the base.
// What could not be parsed only seems to be deleted.
func (p *pass) gainedSyntaxErrors(was eval.Def) bool {
	f := p.File(was.Unit.Source.Path, change.Old)
	return f != nil && f.New().Unit() != nil && f.New().Unit().Errors > was.Unit.Errors
}

// mayExistAtRunTime reports whether a member that is provably not declared may be there when the code runs.
func (p *pass) mayExistAtRunTime(at eval.Site) bool {
	receivers := p.receivers(at)
	if at.Unit.Compiled() || len(receivers) == 0 {
		return false
	}
	return p.isSuppliedElsewhere(at, receivers) || slices.ContainsFunc(p.newReflection(), at.Language().Sees)
}

// maxNamesakeFiles is how many files are parsed to learn whether something supplies a member at run time.
const maxNamesakeFiles = 300

// isSuppliedElsewhere reports whether other code may give a receiver the member that its type lacks.
func (p *pass) isSuppliedElsewhere(at eval.Site, receivers []eval.Def) bool {
	name, words := at.Name(), []source.Word{source.NewWord(at.Name())}
	isReceiver := func(t eval.Def) bool {
		return t.Ok() && slices.ContainsFunc(receivers, func(r eval.Def) bool { return p.head.IsSubtype(t, r) })
	}
	supplies := func(other eval.Site) bool {
		x := other.Expr()
		if x.Op == facts.OpString { // the file may test for it: if "close" in dir(x)
			return other.Unit.Source == at.Unit.Source
		}
		if x.Op != facts.OpMember || x.Role != facts.Write || p.head.Use(other).Ok() {
			return false
		}
		// job.on_done = callback counts if job is a receiver, or if chance is unlikely to have put the name there.
		return slices.ContainsFunc(p.receivers(other), isReceiver) || distinctive(name) || p.Updated(other, change.New)
	}
	files := slices.DeleteFunc(slices.Clone(p.Head.All(at.Language())), func(f *eval.File) bool { return len(f.MayHold(words)) == 0 })
	return slices.ContainsFunc(files[:min(len(files), maxNamesakeFiles)], func(f *eval.File) bool {
		u := f.Holding(words)
		inSubtype := func(id facts.DeclID) bool { return isReceiver(p.head.Owner(eval.Def{Unit: u, ID: id})) }
		return u != nil && (slices.ContainsFunc(u.Named(name), inSubtype) || slices.ContainsFunc(named(u, name), supplies))
	})
}

// findNewReflection returns the languages in which the change adds reflection outside tests. It may replace written methods:
//
//	for verb in ("get", "post"):
//	    setattr(Client, verb, request(verb))
func (p *pass) findNewReflection() (languages []*eval.Language) {
	for _, f := range p.Files() {
		if u := f.New().Unit(); u != nil && !u.Source.IsTest() && addsReflection(f.New()) {
			languages = append(languages, u.Source.Language)
		}
	}
	return languages
}

func addsReflection(t *changed.Text) bool {
	return slices.ContainsFunc(t.Unit().Regions, func(r facts.Region) bool {
		return r.Kind&facts.Reflection != 0 && t.Across(t.Unit().Line(r.Start)) == 0
	})
}
