package check

import (
	"fmt"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
)

var lostGuard = check{
	name:     "lost-guard",
	help:     "a route loses a guard, such as a login check, that the routes beside it still have. A guard can be a decorator, an annotation, middleware, a dependency or a call",
	ofIntent: true,
	run:      findLostGuards,
}

func findLostGuards(p *pass) (found []evidence, err error) {
	for _, f := range p.Edited {
		before, after := f.Old().Unit(), f.New().Unit()
		if before == nil || after == nil || after.Source.IsTest() || after.Errors > before.Errors || !p.mayLoseGuard(f) {
			continue
		}
		all, err := p.endpoints(f)
		if err != nil {
			return nil, err
		}
		var lost []evidence
		for _, e := range all {
			lost = append(lost, p.guardLostBy(f, e, all)...)
		}
		found = append(found, lost[:min(len(lost), maxPlaces)]...)
	}
	return found, nil
}

// mayLoseGuard reports whether a file spells less often than before something that may be a guard, or a handler that a filter lists.
func (p *pass) mayLoseGuard(f *changed.File) bool {
	balance, deleted := map[string]int{}, p.alteredSpellings(f.Old().Unit(), change.Old)
	for _, at := range deleted {
		balance[at.Name()]++
	}
	for _, at := range p.alteredSpellings(f.New().Unit(), change.New) {
		balance[at.Name()]--
	}
	return slices.ContainsFunc(deleted, func(at eval.Site) bool {
		if balance[at.Name()] <= 0 {
			return false
		}
		return isListedFilter(at) || p.mayBeGuard(at)
	}) || slices.ContainsFunc(p.alteredSpellings(f.New().Unit(), change.New), isListedFilter) // except: [:purge]
}

// mayBeGuard is [pass.isGuard] in the base. A name that says nothing counts only if the file has it again, as a sibling would.
func (p *pass) mayBeGuard(at eval.Site) bool {
	if !isGuardName(at.Name()) {
		u := p.File(at.Unit.Source.Path, change.Old).New().Unit()
		if at.Expr().IsText() || !answersRequests(p.Base, p.base, at.Unit) || len(named(u, at.Name())) == 0 {
			return false
		}
	}
	return p.isGuard(p.base, at)
}

// guardLostBy reports an endpoint that has lost a guard, unless it has gained another or the guard has only moved.
func (p *pass) guardLostBy(f *changed.File, e endpoint, all []endpoint) []evidence {
	if len(e.before) == 0 || slices.EqualFunc(e.before, e.after, func(a, b eval.Site) bool { return a.Name() == b.Name() }) {
		return nil
	}
	had, has := p.guardsIn(p.base, e.before), p.guardsIn(p.head, e.after)
	isHeld := func(guards []eval.Site, name string) bool {
		return slices.ContainsFunc(guards, func(at eval.Site) bool { return at.Name() == name })
	}
	if slices.ContainsFunc(has, func(at eval.Site) bool { return !isHeld(had, at.Name()) }) {
		return nil
	}
	for _, guard := range had {
		name := guard.Name()
		if isEndpoint := e.isRoute || isDeclarative(guard); isHeld(has, name) || !isEndpoint {
			continue
		}
		if isInBody(guard) && !p.isRegistering(guard) && p.checksAnew(e) {
			continue
		}
		keepers, siblings := p.keepersOf(name, e, all)
		if isHabit := len(keepers) > 1 || len(keepers) == max(siblings, 1); !isHabit || p.isReachedFrom(e, name) || p.isHoisted(f, name, all) {
			continue
		}
		cause := placeAt(guard)
		cause.Side = change.Old
		more := ""
		if len(keepers) > 1 {
			more = fmt.Sprintf(" and %d more", len(keepers)-1)
		}
		return []evidence{{at: e.at, causeAt: cause, subject: e.name, message: fmt.Sprintf("%s is no longer guarded by %s, unlike %s%s", e.name, name, keepers[0], more)}}
	}
	return nil
}

// checksAnew reports whether the change gives an endpoint a new decision, or a new name that is about access. The check may be rewritten:
//
//	if not has_permission(user, doc):   # deleted
//	if doc.pk not in permitted_ids:     # added
func (p *pass) checksAnew(e endpoint) bool {
	return slices.ContainsFunc(e.after, func(at eval.Site) bool {
		isOld := func(old eval.Site) bool { return old.Name() == at.Name() }
		if !p.isAdded(at.Unit, at.Expr().Pos) || slices.ContainsFunc(e.before, isOld) {
			return false
		}
		return aboutAccess.MatchString(inWords(at.Name())) || p.isOnTest(at)
	})
}

// isDeclarative reports whether a guard is a decorator or a supertype, which marks an endpoint even of a framework that ripple does not know.
func isDeclarative(guard eval.Site) bool {
	u, pos := guard.Unit, guard.Expr().Pos
	return isGuardName(guard.Name()) && slices.ContainsFunc(u.Decls, func(d facts.Decl) bool {
		isGuard := func(id facts.ExprID) bool { return eval.Site{Unit: u, ID: id}.Head().Expr().Pos == pos }
		return slices.ContainsFunc(u.ExprList(d.Decorators), isGuard) || slices.ContainsFunc(u.ExprList(d.Supers), isGuard)
	})
}

// guardsIn returns those of some references and strings that are guards, in the order of the source.
func (p *pass) guardsIn(e *eval.Eval, sites []eval.Site) []eval.Site {
	guards := slices.DeleteFunc(slices.Clone(sites), func(at eval.Site) bool { return !p.isGuard(e, at) })
	slices.SortStableFunc(guards, query.CompareSites)
	return guards
}

// keepersOf names the other endpoints that have a guard in the head, and counts all others of the same kind.
func (p *pass) keepersOf(guard string, of endpoint, all []endpoint) (keepers []string, siblings int) {
	for _, other := range all {
		keeps := slices.ContainsFunc(other.after, func(at eval.Site) bool { return at.Name() == guard })
		isAlike := other.isRoute == of.isRoute && other.isGroup == of.isGroup
		isUnrelated := !isAlike && !keeps
		if other.at == of.at || isUnrelated || strings.HasPrefix(other.name, "_") {
			continue
		}
		if siblings++; keeps && !slices.Contains(keepers, other.name) {
			keepers = append(keepers, other.name)
		}
	}
	if siblings > 0 {
		return keepers, siblings
	}
	return p.keepersBeside(guard, of)
}

// isReachedFrom reports whether an endpoint still gets to a guard, through a function that it calls.
func (p *pass) isReachedFrom(e endpoint, guard string) bool {
	return slices.ContainsFunc(e.after, func(at eval.Site) bool {
		if at.Expr().Role == 0 {
			return false
		}
		return slices.ContainsFunc(p.head.Resolve(at.Head()).Targets, func(t eval.Target) bool {
			u := t.Unit.Source.Whole()
			return !t.IsStub() && t.Is(facts.Listed) && t.Kind() != facts.Type && u != nil && slices.ContainsFunc(named(u, guard), func(use eval.Site) bool {
				return t.Decl().Start <= use.Expr().Pos && use.Expr().Pos < t.Decl().End
			})
		})
	})
}

// isHoisted reports whether the change puts a guard where it may cover many routes: on a class, a router or the application.
func (p *pass) isHoisted(own *changed.File, guard string, all []endpoint) bool {
	inEndpoint := map[eval.Site]bool{}
	for _, e := range all {
		for _, at := range e.after {
			inEndpoint[at] = !e.isGroup || inEndpoint[at]
		}
	}
	return slices.ContainsFunc(p.Edited, func(f *changed.File) bool {
		u := f.New().Unit()
		if u == nil || u.Source.IsTest() {
			return false
		}
		return slices.ContainsFunc(p.alteredSpellings(u, change.New), func(at eval.Site) bool {
			isOtherGuard := f == own && isGuardName(at.Name())
			isGuard := at.Name() == guard || isOtherGuard
			return isGuard && !isImport(at) && !inEndpoint[at] && !isListedFilter(at)
		})
	})
}
