package check

import (
	"cmp"
	"fmt"
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
)

var callMismatch = check{
	name:     "call-mismatch",
	help:     "a call has the wrong number of arguments, an unknown keyword or, in Go, the wrong number of results. In plain JavaScript it is a warning",
	canBreak: true,
	run:      findMismatches,
}

func findMismatches(p *pass) (found []evidence, err error) {
	// A call that fits no overload is a use of none of them in the head, so the uses in the base are checked too.
	lost := p.symbols(mayLoseCalls)
	usesBefore, err := p.Base.Uses(p.ctx, befores(lost), nil)
	if err != nil {
		return nil, err
	}
	for i, s := range lost {
		for _, hit := range usesBefore[i] {
			if at, kept := p.Across(hit.Site, change.Old); kept && isDirect(hit) {
				found = append(found, p.mismatch(s, at)...)
				if s.KeepsName() {
					found = append(found, p.linkError(s, hit, at)...)
				}
			}
		}
	}
	var causes []changed.Symbol
	var callees []eval.Def
	for _, s := range p.Symbols {
		for _, d := range p.affectedCallees(s) {
			causes, callees = append(causes, s), append(callees, d)
		}
	}
	usesNow, err := p.Head.Uses(p.ctx, callees, nil)
	for i, hits := range usesNow {
		for _, hit := range hits {
			if isDirect(hit) {
				found = append(found, p.mismatch(causes[i], hit.Site)...)
			}
		}
	}
	return found, err
}

// mayLoseCalls reports whether the calls of a function may now go to a namesake: it was deleted, or is an overload that changed.
func mayLoseCalls(s changed.Symbol) bool {
	if !s.Before.Ok() || s.Before.Kind() != facts.Function {
		return false
	}
	return !s.After.Ok() || (s.Before.Language().Rules.Overloading && (s.SignatureChanged() || s.Relocated()))
}

func isDirect(hit query.Hit) bool {
	return !hit.Via.Ok() && hit.Link == nil && hit.Confidence != symbol.Possible
}

// affectedCallees returns the definitions of the head whose parameters a symbol's change may alter.
func (p *pass) affectedCallees(s changed.Symbol) (defs []eval.Def) {
	d := s.Def()
	switch {
	case altersFields(s):
		// A @dataclass or a record makes its constructor out of its fields.
		t := d.Around(facts.Type)
		if t.Ok() && s.Side() == change.Old {
			t = p.Pair(t, change.Old).After
		}
		if t.Ok() && slices.ContainsFunc(slices.Collect(t.AllChildren()), isImplicitConstructor) {
			defs = append(defs, t)
		}
	case !s.Before.Ok() && d.Is(facts.Constructor): // it replaces the default or inherited one
		return []eval.Def{d}
	}
	if s.SignatureChanged() && d.Kind() != facts.Type && d.Kind() != facts.Test {
		defs = append(defs, query.Principal(d))
	}
	return defs
}

func altersFields(s changed.Symbol) bool {
	if s.Def().Kind() == facts.Field {
		return !s.Paired() || s.SignatureChanged() || s.Relocated() || s.BodyChanged()
	}
	return s.Def().Kind() == facts.Type && s.SignatureChanged()
}

func isImplicitConstructor(m eval.Def) bool { return m.Is(facts.Constructor) && m.Is(facts.Implicit) }

// mismatch reports a call in the head that fits nothing, unless it seemed not to fit in the base either.
func (p *pass) mismatch(s changed.Symbol, at eval.Site) []evidence {
	was, kept := p.Across(at, change.New)
	fault, d := callFault(p.head, at)
	if fault == "" && kept && s.SignatureChanged() {
		fault, d = p.faultSinceBase(s, at)
	}
	if fault == "" || p.isCallGuarded(at) {
		return nil
	}
	// A syntax error may make the graph misread a call or a signature, but not if the call fitted with the same errors.
	sameErrors := kept && s.Before.Ok() && at.Unit.Errors <= was.Unit.Errors && !p.gainedSyntaxErrors(s.Before)
	d = d.when(!sameErrors && hasSyntaxErrors(p.head, at), doubtSyntaxError).when(isCalleeInferred(p.head, at), doubtInferred)
	if kept {
		before := p.base.Resolve(was.Head())
		if oldFault, _ := callFault(p.base, was); oldFault != "" || !before.Ok() {
			return nil
		}
		d = d.when(before.Likely, doubtInferred)
	} else if len(d) > 0 && !fitsOldSignature(p.head, at, s) { // nothing shows that the graph reads this new call rightly
		return nil
	}
	d = p.withLanguageDoubts(d.when(p.mayBeInherited(s, at), doubtUnreadBase), at, cmp.Or(s.Before, s.After))
	caller := query.Name(query.Around(at))
	switch {
	case s.Def().Kind() != facts.Function:
		return failingUse(at, s, d, "%s has changed, and the call in %s %s", query.Name(s.Def()), caller, fault)
	case !s.After.Ok():
		return failingUse(at, s, d, "%s, and against the remaining definition of that name, the call in %s %s", whatHappened(s), caller, fault)
	}
	return failingUse(at, s, d, "the call of %s in %s %s; it is now `%s`", query.Name(s.After), caller, fault, query.Symbol(s.After).Signature)
}

// fitsOldSignature reports whether a new call is written for the parameters that the symbol had in the base.
func fitsOldSignature(e *eval.Eval, at eval.Site, s changed.Symbol) bool {
	signatures := e.Signatures(at)
	if !s.Paired() || len(signatures) != 1 {
		return false
	}
	params, receivers := s.Before.Params(), len(signatures[0].Def.Params())-len(signatures[0].Params)
	return eval.Misfit(at, params[min(receivers, len(params)):]) == ""
}

// callFault says why a call fits none of the functions that it could run, or returns "".
func callFault(e *eval.Eval, at eval.Site) (fault string, d doubts) {
	if !at.Expr().IsCall() || e.Use(at).Role != facts.Call {
		return "", nil
	}
	for _, fn := range e.Signatures(at) {
		why := signatureFault(e, at, fn)
		readsAnyArgument := fn.Is(facts.Open) && !isWrapped(fn.Def) // function sum() { return arguments[0] }
		if why == "" || fn.IsStub() || readsAnyArgument {
			return "", nil
		}
		if fault != "" {
			why = "fits no overload"
		}
		fault = why
		// A decorator on a class, such as @inject, may wrap the constructor that is written in it.
		owner := e.Owner(fn.Def)
		inWrappedClass := owner.Ok() && fn.Is(facts.Constructor) && !fn.Is(facts.Implicit) && isWrapped(owner)
		d = d.when(fn.Is(facts.Lenient), doubtLenient).
			when(inWrappedClass || mayChangeSignature(e, fn.Def), doubtDecorator).
			when(fn.Unit.Compiled() && !at.Unit.Compiled(), doubtNotCompiled) // JavaScript that calls TypeScript
	}
	return fault, d
}

// hasSyntaxErrors reports whether the grammar fails in the file of a call, or of what it runs.
func hasSyntaxErrors(e *eval.Eval, at eval.Site) bool {
	return at.Unit.Errors > 0 || slices.ContainsFunc(e.Signatures(at), func(fn eval.Signature) bool { return fn.Unit.Errors > 0 })
}

func isCalleeInferred(e *eval.Eval, at eval.Site) bool {
	return e.Resolve(at.Head()).Likely || e.Value(at.X()).Likely
}

// faultSinceBase judges an unchanged call that fitted a function's old signature, where the head alone does not tell.
func (p *pass) faultSinceBase(s changed.Symbol, at eval.Site) (string, doubts) {
	if !at.Expr().IsCall() || s.After.Is(facts.Overload|facts.Open) {
		return "", nil
	}
	if s.After.Language().Rules.Overloading {
		return p.lostExtension(s, at)
	}
	signatures := p.head.Signatures(at)
	i := slices.IndexFunc(signatures, func(fn eval.Signature) bool { return fn.Same(s.After) })
	if i < 0 {
		return "", nil
	}
	// In must(os.Open(name)), the library's results numbered as many as the old parameters.
	if inner, ok := spreadCall(at); ok && len(p.head.Signatures(inner)) == 0 {
		had, has := ownParams(s.Before), ownParams(s.After)
		if len(had) != len(has) && !slices.ContainsFunc(slices.Concat(had, has), isVariadic) && !p.Updated(at, change.New) {
			return countFault(len(had), len(has)), because(p.head.Value(inner.X()).Kind != eval.KindExternal, doubtGuessed)
		}
	}
	switch {
	case hasBuildVariants(s.After): // the call must fit both open_linux.go and open_windows.go
		return signatureFault(p.head, at, signatures[i]), because(s.After.Unit.Errors > 0 || at.Unit.Errors > 0, doubtSyntaxError)
	case p.head.Value(at.X()).Kind == eval.KindUnion && len(s.After.Parent().Children(s.After.Name())) == 1:
		// pet.feed(), where pet is a Cat | Dog, and only Cat.feed changed
		return signatureFault(p.head, at, signatures[i]), doubts{doubtNarrowed}
	}
	return "", nil
}

// lostExtension judges box.Area(2), which finds no extension at all once the only one of that name takes other arguments.
func (p *pass) lostExtension(s changed.Symbol, at eval.Site) (string, doubts) {
	b := p.head.Resolve(at.Head())
	if _, isExtension := s.After.Extends(); !isExtension || b.Status == eval.Found || at.Head().Expr().Op != facts.OpMember {
		return "", nil
	}
	return eval.Misfit(at, ownParams(s.After)), because(b.Status != eval.Missing, doubtUnreadCode)
}

// spreadCall returns f() of g(f()), if all results of f become the arguments of g.
func spreadCall(at eval.Site) (eval.Site, bool) {
	if args := at.List(); len(args) == 1 && args[0].Expr().Takes == facts.TakesAll {
		return args[0], true
	}
	return eval.Site{}, false
}

// signatureFault says why a call does not fit one signature: by its arguments, or by the number of results that it takes.
func signatureFault(e *eval.Eval, at eval.Site, fn eval.Signature) string {
	if why := argumentFault(e, at, fn.Params); why != "" {
		return why
	}
	if takes, gives := int(at.Expr().Takes), resultCount(fn.Def); takes != 0 && takes != facts.TakesAll && takes != gives {
		return fmt.Sprintf("takes %d of its results, but it returns %d", takes, gives)
	}
	return ""
}

func argumentFault(e *eval.Eval, at eval.Site, params []eval.Def) string {
	inner, ok := spreadCall(at)
	if !ok {
		return eval.Misfit(at, params)
	}
	signatures := e.Signatures(inner)
	if len(signatures) == 0 {
		return ""
	}
	count, required := resultCount(signatures[0].Def), len(params)
	if required > 0 && isVariadic(params[required-1]) {
		required--
		count = min(count, required)
	}
	if count != required {
		return countFault(count, required)
	}
	return ""
}

func countFault(arguments, params int) string {
	return fmt.Sprintf("passes %d arguments for %d parameters", arguments, params)
}

func resultCount(fn eval.Def) int {
	switch t := fn.Site(fn.Decl().Type); {
	case t.ID == 0:
		return 0
	case t.Expr().Op == facts.OpTuple:
		return len(t.List())
	}
	return 1
}

func isVariadic(param eval.Def) bool { return param.Is(facts.Variadic | facts.Keywords) }

// ownParams returns the parameters of a function, less its receiver.
func ownParams(fn eval.Def) []eval.Def {
	return eval.Keep(fn.Params(), func(p eval.Def) bool { return !p.Is(facts.SelfParam) })
}
