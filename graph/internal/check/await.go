package check

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/graph/internal/shape"
	"ripple/internal/data/symbol"
)

var missingAwait = check{
	name:     "missing-await",
	help:     "a function becomes async, and a caller does not await it",
	ofIntent: true,
	run:      findUnawaited,
}

// maxRelays is through how many functions that only return the result it is followed.
const maxRelays = 2

func findUnawaited(p *pass) (found []evidence, err error) {
	for _, s := range p.Symbols {
		if s.Paired() && isAsync(s.After) && !isAsync(s.Before) && !isWrapped(s.After) {
			calls, err := p.unawaitedCalls(s, s.After, maxRelays)
			if err != nil {
				return nil, err
			}
			found = append(found, fewest(calls)...)
		}
	}
	return found, nil
}

var (
	parameterList = regexp.MustCompile(`\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)`)
	identifier    = regexp.MustCompile(`[\w$]+`)
)

// hasModifier reports whether a word stands in a function's signature, outside its parameters.
func hasModifier(fn eval.Def, word string) bool {
	signature := fn.Unit.String(fn.Decl().Signature)
	return strings.Contains(signature, word) && slices.Contains(identifier.FindAllString(parameterList.ReplaceAllString(signature, " "), -1), word)
}

// isAsync reports whether a call of a function returns before its result is there.
func isAsync(fn eval.Def) bool {
	hooks := fn.Language().Checks
	switch {
	case fn.Kind() != facts.Function:
		return false
	case hooks.Suspends != "":
		return hasModifier(fn, hooks.Suspends)
	case hooks.Futures == "":
		return false
	}
	return hasModifier(fn, "async") || returnsFuture(fn)
}

// returnsFuture reports whether a function declares a result such as Promise<T>. A repository may have a Task of its own.
func returnsFuture(fn eval.Def) bool {
	result := fn.Site(fn.Decl().Type).Head()
	if !slices.Contains(strings.Fields(fn.Language().Checks.Futures), result.Name()) {
		return false
	}
	return !isRepositoryType(fn.World().NewEval().Type(result))
}

// unawaitedCalls reports the misuses of fn, which is the symbol or a function that returns its result.
func (p *pass) unawaitedCalls(s changed.Symbol, fn eval.Def, relays int) (found []evidence, err error) {
	uses, err := p.Head.Uses(p.ctx, []eval.Def{fn}, nil)
	if err != nil {
		return nil, err
	}
	for _, hit := range uses[0] {
		at := hit.Site
		if !isDirect(hit) || !needsValue(hit.Role) {
			continue
		}
		fault, isRelayed := p.awaitFault(s.After, at)
		if caller := at.In().Around(facts.Function); isRelayed && relays > 0 && !caller.Same(fn) {
			more, err := p.unawaitedCalls(s, caller, relays-1)
			if err != nil {
				return nil, err
			}
			found = append(found, more...)
		}
		if fault == "" {
			continue
		}
		cause := query.Name(s.After) + " is now async"
		if !fn.Same(s.After) {
			cause += ", and so is " + query.Name(fn) + ", which returns its result"
		}
		found = append(found, failingUse(at, s, because(hit.Confidence != symbol.Exact, doubtInferred), "%s, but %s %s", cause, query.Name(query.Around(at)), fault)...)
	}
	return found, nil
}

const (
	// waiters are the functions that take a future and wait for it, or see that it runs.
	waiters = "all allSettled race any resolve expect gather wait wait_for create_task ensure_future run run_until_complete shield " +
		"WhenAll WhenAny WaitAll Run block_on spawn timeout join allOf"
	// testers are the methods that take a function's result for true or false.
	testers = "filter find findIndex findLast some every sort Where Any All First FirstOrDefault"
)

// awaitFault says how a reference misuses an async function, or else whether the function around it hands the future on.
func (p *pass) awaitFault(async eval.Def, at eval.Site) (fault string, isRelayed bool) {
	x, hooks, caller := at.Expr(), at.Language().Checks, at.In().Around(facts.Function)
	if suspends := async.Language().Checks.Suspends; suspends != "" { // a lambda may be a coroutine's
		if x.IsCall() && caller.Ok() && caller.Is(facts.Listed) && !hasModifier(caller, suspends) {
			return "calls it and is not a " + suspends + " function", false
		}
		return "", false
	}
	if !x.IsCall() || x.End == 0 {
		if r := p.shapes(at.Unit).ResultOf(x.Pos, x.Pos+1); r.Fate == shape.Passed && isOneOf(r.Name, testers) {
			return "hands it to " + r.Name + ", which does not await it", false
		}
		return "", false
	}
	_, isOld := p.untouched(at)
	switch r := p.shapes(at.Unit).ResultOf(x.Pos, x.End); r.Fate {
	case shape.Dropped:
		if hooks.LazyFutures {
			return "does not await it, so it never runs", false
		}
		if isOld && p.throws(async) {
			return "does not await it, so what it throws no longer stops the caller", false
		}
		if isOld && !hooks.DropsFutures {
			return "does not await it, so it continues before the call is done", false
		}
		return "", false
	case shape.Returned, shape.Yielded:
		if r.Fate == shape.Yielded && isOneOf(r.Name, testers) {
			return "gives its result to " + r.Name + " without awaiting it", false
		}
		fault, isRelayed = returnFault(caller)
		if isRelayed && isOld && hooks.LazyFutures { // whoever calls it must now await it too
			return "returns its result without awaiting it", false
		}
		return fault, isRelayed
	case shape.Stored:
		isMisused := isOld // in a field or a pattern, it cannot be followed
		if r.Name != "" {
			isMisused = p.misusesVariable(at, r.Name, isOld)
		}
		if isMisused {
			return "uses its result without awaiting it", false
		}
		return "", false
	default:
		if isMisuse(r, hooks, isOld) {
			return "uses its result without awaiting it", false
		}
		return "", false
	}
}

func isOneOf(word, patterns string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		fits, _ := path.Match(pattern, word) // the patterns are well formed
		return fits
	})
}

// isMisuse reports whether a future is taken for its value. Code that is new may pass it on as a future, but old code cannot mean to.
func isMisuse(r shape.Result, hooks eval.Checks, isOld bool) bool {
	switch r.Fate {
	case shape.Selected:
		return !isOneOf(r.Name, hooks.Settlers)
	case shape.Passed:
		return isOld && !isOneOf(r.Name, waiters)
	}
	return r.Fate == shape.Consumed
}

// returnFault judges a function that returns a future as it is.
func returnFault(caller eval.Def) (fault string, isRelayed bool) {
	if !caller.Ok() || !caller.Is(facts.Listed) {
		return "", false
	}
	// A promise that is resolved with a promise takes on its value. A coroutine or a Task does not.
	flattens := caller.Language().Checks.FlattensFutures
	switch {
	case hasModifier(caller, "async") && !flattens, caller.Decl().Type != 0 && !isAsync(caller):
		return "returns its result without awaiting it", false
	case isAsync(caller):
		return "", false
	}
	return "", true
}

// misusesVariable reports whether the variable that holds a call's future is taken for the value, and never awaited.
func (p *pass) misusesVariable(call eval.Site, name string, isOld bool) (isMisused bool) {
	scope, shapes := cmp.Or(call.In().Around(facts.Function), eval.Def{Unit: call.Unit}), p.shapes(call.Unit)
	tokens := shapes.Tokens(call.Expr().End, scope.Decl().End)
	for i, token := range tokens {
		isMember := i > 0 && tokens[i-1].Text == "."
		if token.Text != name || token.Quoted || isMember {
			continue
		}
		r := shapes.ResultOf(token.Pos, token.Pos+1)
		isSettled := slices.Contains([]shape.Fate{shape.Selected, shape.Passed}, r.Fate) && !isMisuse(r, call.Language().Checks, true)
		if r.Fate == shape.Awaited || isSettled {
			return false
		}
		if r.Fate == shape.Returned {
			fault, _ := returnFault(scope)
			isMisused = isMisused || fault != ""
		}
		isMisused = isMisused || isMisuse(r, call.Language().Checks, isOld)
	}
	return isMisused
}

// throws reports whether a function's own body has a statement that throws.
func (p *pass) throws(fn eval.Def) bool {
	return slices.ContainsFunc(p.shapes(fn.Unit).Tokens(fn.Decl().Body, fn.Decl().End), func(token shape.Token) bool {
		return !token.Quoted && isOneOf(token.Text, "throw raise panic abort")
	})
}
