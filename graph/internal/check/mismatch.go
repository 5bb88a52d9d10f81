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

// findMismatches reports the calls that no longer fit what they call.
func findMismatches(p *pass) error {
	var causes, lost []changed.Symbol
	var callees []eval.Def
	for _, s := range p.Symbols {
		for _, d := range p.reshaped(s) {
			causes, callees = append(causes, s), append(callees, d)
		}
		// The head's own answer will not do here: a call that fits no overload is not a use of any one of them.
		if was := s.Before; was.Ok() && was.Kind() == facts.Function && (s.Resigned() || s.Relocated()) && (was.Language().Rules.Overloading || !s.After.Ok()) {
			lost = append(lost, s)
		}
	}
	now, err := p.Head.Uses(p.ctx, callees, nil)
	if err != nil {
		return err
	}
	before, err := p.Base.Uses(p.ctx, befores(lost), nil)
	if err != nil {
		return err
	}
	for i, s := range lost {
		for _, hit := range before[i] {
			if at, kept := p.Across(hit.Site, change.Old); kept && direct(hit) {
				p.checkCall(s, at)
				p.checkLink(s, hit, at)
			}
		}
	}
	for i, s := range causes {
		for _, hit := range now[i] {
			if direct(hit) {
				p.checkCall(s, hit.Site)
			}
		}
	}
	return nil
}

func direct(hit query.Hit) bool { return !hit.Via.Ok() && hit.Confidence != symbol.Possible }

// reshaped returns the definitions of the head whose calls a symbol's change may ask more or less of.
func (p *pass) reshaped(s changed.Symbol) (defs []eval.Def) {
	d := s.Def()
	switch {
	case d.Kind() == facts.Test:
	case d.Kind() == facts.Field && (!s.Paired() || s.Resigned() || s.Relocated() || s.Rewritten()), d.Kind() == facts.Type && s.Resigned():
		// The language may make a type's constructor out of its fields.
		t := d.Around(facts.Type)
		if t.Ok() && s.Side() == change.Old {
			t = p.Pair(t, change.Old).After
		}
		if t.Ok() && makesConstructor(t) {
			defs = append(defs, t)
		}
	case !s.Before.Ok() && d.Is(facts.Constructor):
		return []eval.Def{d}
	}
	if s.Resigned() && d.Kind() != facts.Type && d.Kind() != facts.Test {
		defs = append(defs, query.Principal(d))
	}
	return defs
}

func makesConstructor(t eval.Def) bool {
	return slices.ContainsFunc(slices.Collect(t.AllChildren()), func(m eval.Def) bool { return m.Is(facts.Constructor) && m.Is(facts.Implicit) })
}

// checkCall reports a call in the head that fits nothing, unless it seemed not to fit in the base either.
func (p *pass) checkCall(s changed.Symbol, at eval.Site) {
	was, kept := p.Across(at, change.New)
	fault, sure := misfit(p.head, at)
	if fault == "" && kept && s.Resigned() {
		fault, sure = p.misfitSince(s, at)
	}
	if fault == "" || p.excused(at) {
		return
	}
	exact := !guessed(p.head, at)
	// Where the grammar fails, a call or a signature may be misread; but not if it fitted with the same failures.
	if damaged(p.head, at) && (!kept || at.Unit.Errors > was.Unit.Errors || !s.Before.Ok() || p.unparsed(s)) {
		sure = false
	}
	if kept {
		if before, _ := misfit(p.base, was); before != "" || !p.base.Resolve(was.Head()).Ok() {
			return
		}
		exact = exact && !p.base.Resolve(was.Head()).Likely
	} else if (!sure || !exact) && !fitsFormer(p.head, at, s) {
		return
	}
	subject, report := query.Name(query.Around(at)), p.prove
	if !sure || p.doubted(at, cmp.Or(s.Before, s.After)) {
		report, exact = p.report, false
	}
	switch {
	case !s.After.Ok() && s.Before.Kind() == facts.Function:
		report(exact, placeAt(at), s, "%s, and for what is left of that name, the call in %s %s", fate(s), subject, fault)
	case s.Def().Kind() == facts.Function:
		report(exact, placeAt(at), s, "the call of %s in %s %s; it is now `%s`", query.Name(s.After), subject, fault, query.Symbol(s.After).Signature)
	default:
		report(exact, placeAt(at), s, "%s has changed, and the call in %s %s", query.Name(s.Def()), subject, fault)
	}
}

// checkLink reports a use whose declaration is still there, though its definition is gone or no longer agrees with it.
func (p *pass) checkLink(s changed.Symbol, was query.Hit, at eval.Site) {
	if at.Language().Link == nil || s.Before.Is(facts.Forward) || !p.base.Use(was.Site).Has(s.Before) {
		return
	}
	use := p.head.Use(at)
	if !use.Undefined {
		return
	}
	sure := was.Confidence == symbol.Exact && !use.Likely && !p.doubted(at, s.Before)
	subject, declared := query.Name(query.Around(at)), spell(placeOf(use.Targets[0].Def, change.New))
	if s.After.Ok() && s.After.Name() == s.Before.Name() {
		p.report(sure, placeAt(at), s, "%s uses %s as %s declares it, but it is now defined as `%s`", subject, query.Name(s.After), declared, query.Symbol(s.After).Signature)
		return
	}
	p.report(sure, placeAt(at), s, "%s, but %s still uses it, and %s only declares it", fate(s), subject, declared)
	p.found[len(p.found)-1].Rule = danglingReference
}

// fitsFormer reports whether a new call is written in the form that the symbol had in the base.
func fitsFormer(e *eval.Eval, at eval.Site, s changed.Symbol) bool {
	signatures := e.Signatures(at)
	if !s.Paired() || len(signatures) != 1 {
		return false
	}
	params, receivers := s.Before.Params(), len(signatures[0].Def.Params())-len(signatures[0].Params)
	return eval.Misfit(at, params[min(receivers, len(params)):]) == ""
}

// misfit says why a call fits none of the functions that it could run, or returns "". sure is true if that is an error.
func misfit(e *eval.Eval, at eval.Site) (fault string, sure bool) {
	if !at.Expr().IsCall() || e.Use(at).Role != facts.Call {
		return "", false
	}
	sure = true
	for _, fn := range e.Signatures(at) {
		why := faultOf(e, at, fn)
		if why == "" || fn.IsStub() || fn.Is(facts.Open) && !wrapped(fn.Def) {
			return "", false
		}
		if fault != "" {
			why = "fits no overload"
		}
		fault = why
		sure = sure && !fn.Is(facts.Lenient) && !reshapes(e, fn.Def) && (compiled(at.Unit.Source) || !compiled(fn.Unit.Source))
		if owner := e.Owner(fn.Def); owner.Ok() && fn.Is(facts.Constructor) && !fn.Is(facts.Implicit) {
			sure = sure && !wrapped(owner)
		}
	}
	return fault, sure
}

// damaged reports whether the grammar fails in the file of a call, or of what it runs.
func damaged(e *eval.Eval, at eval.Site) bool {
	return at.Unit.Errors > 0 || slices.ContainsFunc(e.Signatures(at), func(fn eval.Signature) bool { return fn.Unit.Errors > 0 })
}

// guessed reports whether what a call runs was inferred.
func guessed(e *eval.Eval, at eval.Site) bool {
	return e.Resolve(at.Head()).Likely || e.Value(at.X()).Likely
}

// misfitSince judges an unaltered call that fitted a function's former signature, where the head alone does not tell:
// the call may also run another function, or its arguments are the results of one from outside.
func (p *pass) misfitSince(s changed.Symbol, at eval.Site) (fault string, sure bool) {
	if !at.Expr().IsCall() {
		return "", false
	}
	signatures := p.head.Signatures(at)
	i := slices.IndexFunc(signatures, func(fn eval.Signature) bool { return fn.Same(s.After) })
	if i < 0 || s.After.Is(facts.Overload|facts.Open) || s.After.Language().Rules.Overloading {
		return "", false
	}
	variadic := func(param eval.Def) bool { return param.Is(facts.Variadic) }
	if args := at.List(); len(args) == 1 && args[0].Expr().Takes == facts.TakesAll && len(p.head.Signatures(args[0])) == 0 {
		had, has := ownParams(s.Before), ownParams(s.After)
		if len(had) != len(has) && !slices.ContainsFunc(slices.Concat(had, has), variadic) && !p.Updated(at, change.New) {
			return fmt.Sprintf("passes %d arguments for %d parameters", len(had), len(has)), p.head.Value(args[0].X()).Kind == eval.KindExternal
		}
	}
	// Twins for different builds must each fit. One of several types may have been ruled out in ways that the graph cannot see.
	twins := s.After.Language().Rules.Embedding
	if twins || p.head.Value(at.X()).Kind == eval.KindUnion && len(s.After.Parent().Children(s.After.Name())) == 1 {
		return faultOf(p.head, at, signatures[i]), twins && s.After.Unit.Errors == 0 && at.Unit.Errors == 0
	}
	return "", false
}

// faultOf says why a call does not fit one signature: by its arguments, or by the number of results that it takes.
func faultOf(e *eval.Eval, at eval.Site, fn eval.Signature) string {
	if args := at.List(); len(args) == 1 && args[0].Expr().Takes == facts.TakesAll {
		if why := spreadFault(e, args[0], fn.Params); why != "" {
			return why
		}
	} else if why := eval.Misfit(at, fn.Params); why != "" {
		return why
	}
	if takes, gives := int(at.Expr().Takes), results(fn.Def); takes != 0 && takes != facts.TakesAll && takes != gives {
		return fmt.Sprintf("takes %d of its results, which number %d", takes, gives)
	}
	return ""
}

// spreadFault judges g(f()), where all results of f become the arguments of g.
func spreadFault(e *eval.Eval, inner eval.Site, params []eval.Def) string {
	signatures := e.Signatures(inner)
	if len(signatures) == 0 {
		return ""
	}
	count, least := results(signatures[0].Def), len(params)
	if least > 0 && params[least-1].Is(facts.Variadic) {
		least--
		count = min(count, least)
	}
	if count != least {
		return fmt.Sprintf("passes %d arguments for %d parameters", count, least)
	}
	return ""
}

// results counts what a function declares that it returns.
func results(fn eval.Def) int {
	switch t := fn.Site(fn.Decl().Type); {
	case t.ID == 0:
		return 0
	case t.Expr().Op == facts.OpTuple:
		return len(t.List())
	}
	return 1
}
