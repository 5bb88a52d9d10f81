package check

import (
	"context"
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

// maxMergedUses bounds the references on a change's own lines that are resolved again in the merged tree.
const maxMergedUses = 5000

// OnMerge returns the breaks that show only once a change is merged with a trunk, or with any other branch. own is the change as it
// stands, known its checks, and merged leads from the trunk to the merged tree. The files in conflict
// lack the change's half, so whatever lies in them or depends on them only seems to break.
//
// What the change does to the trunk's new code is found by the usual checks. What the trunk does to the change's new
// code is found from that code, so that the cost does not grow with the distance that the trunk has moved.
func OnMerge(ctx context.Context, own *changed.Set, trunk string, known []impact.Check, merged Scope, conflicts []string) ([]impact.Check, error) {
	breaks, err := Breaks(ctx, merged)
	if err != nil {
		return nil, err
	}
	m := merging{pass: newPass(ctx, merged), own: own, conflicts: conflicts}
	breaks = append(breaks, m.brokenByTrunk()...)
	var found []impact.Check
	for _, c := range breaks {
		at, inOwn := m.inOwn(c.Place)
		isKnown := inOwn && slices.ContainsFunc(known, func(k impact.Check) bool { return k.Place == at && k.Rule == c.Rule })
		if isKnown || slices.Contains(conflicts, at.File) {
			continue
		}
		c.Rule, c.Level, c.OnTrunk = impact.BreaksOnMerge, impact.Warning, !inOwn
		c.Message = impact.OnceMerged(trunk, c.Message)
		c.Place, c.Cause = at, m.cause(c.Cause)
		found = append(found, c)
	}
	return Sort(found), ctx.Err()
}

// merging is a pass over the merged tree.
type merging struct {
	*pass
	own       *changed.Set
	conflicts []string
}

// brokenByTrunk returns the uses that the change adds, that resolve in its own head, and that fail in the merged tree.
func (m merging) brokenByTrunk() (found []impact.Check) {
	unmerged, budget := m.own.Head.NewEval(), maxMergedUses
	for _, f := range m.Edited {
		u := f.New().Unit()
		if u == nil || u.Errors > 0 {
			continue
		}
		for _, at := range query.References(u, 0, u.Decls[0].End) {
			place := placeAt(at)
			if f.New().Across(place.Line) != 0 {
				continue
			}
			if budget--; budget < 0 || m.ctx.Err() != nil {
				return found
			}
			if rule, fault := m.fault(at); fault != "" {
				if name, resolves := m.resolvesUnmerged(unmerged, at); resolves {
					found = append(found, impact.Check{Rule: rule, Place: place, Cause: place, Symbol: name, Message: name + " " + fault})
				}
			}
		}
	}
	return found
}

// fault says how a reference of the merged tree is broken beyond doubt, in words that follow the name that it uses.
func (m merging) fault(at eval.Site) (rule, fault string) {
	user := query.Name(query.Around(at))
	if a := findAbsence(m.head, at); a.missing {
		if a.inferred || at.Expr().Role == facts.Write || m.isGuarded(at) || m.mayExistAtRunTime(at) {
			return "", ""
		}
		return danglingReference.name, "is no longer there, but " + user + " uses it"
	}
	why, d := callFault(m.head, at)
	if why == "" || len(d) > 0 || hasSyntaxErrors(m.head, at) || isCalleeInferred(m.head, at) || m.isCallGuarded(at) {
		return "", ""
	}
	return callMismatch.name, "has changed there, and the call in " + user + " " + why
}

// resolvesUnmerged reports whether a reference of the merged tree resolves in the change's own head, and to what.
func (m merging) resolvesUnmerged(unmerged *eval.Eval, at eval.Site) (name string, resolves bool) {
	place, inOwn := m.inOwn(placeAt(at))
	u := m.own.Head.Whole(place.File)
	if !inOwn || u == nil {
		return "", false
	}
	start, end := query.Span(u, place.Line, place.Line)
	_, column := at.Unit.Position(at.Expr().Pos)
	for _, same := range query.References(u, start, end) {
		if _, c := u.Position(same.Expr().Pos); c != column || same.Expr().Role != at.Expr().Role {
			continue
		}
		use := unmerged.Use(same)
		if why, _ := callFault(unmerged, same); why != "" || use.Status != eval.Found || use.Likely {
			return "", false
		}
		if len(use.Targets) > 0 {
			return query.Name(use.Targets[0].Def), !slices.Contains(m.conflicts, use.Targets[0].Unit.Source.Path)
		}
		return same.Name(), len(m.conflicts) == 0
	}
	return "", false
}

// inOwn returns a line of the merged tree as the change's own head numbers it. A line that only the trunk has
// stays as it is.
func (m merging) inOwn(at impact.Place) (impact.Place, bool) {
	there, here := m.Head.File(at.File), m.own.Head.File(at.File)
	if there == nil || here == nil || there.ID == here.ID {
		return at, there != nil && here != nil
	}
	line := changed.MatchLine(there, here, at.Line)
	if line == 0 || changed.MatchLine(here, there, line) != at.Line {
		return at, false
	}
	at.Line = line
	return at, true
}

// cause returns the place in the change itself that a cause in the merged change stands for.
func (m merging) cause(at impact.Place) impact.Place {
	if at.Side == change.New {
		at, _ = m.inOwn(at)
		return at
	}
	trunk, base := m.Base.File(at.File), m.own.Base.File(at.File)
	if trunk != nil && base != nil {
		at.Line = max(changed.MatchLine(trunk, base, at.Line), 1)
	}
	return at
}
