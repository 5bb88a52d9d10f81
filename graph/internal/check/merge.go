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

// OnMerge returns the breaks that show only once a change is merged with its trunk. own is the change as it
// stands, known its checks, and merged leads from the trunk to the merged tree. The files in conflict
// lack the change's half, so whatever lies in them or depends on them only seems to break.
//
// What the change does to the trunk's new code is found by the usual rules. What the trunk does to the change's new
// code is found from that code, so that the cost does not grow with the distance that the trunk has moved.
func OnMerge(ctx context.Context, own *changed.Set, known []impact.Check, merged Scope, conflicts []string) ([]impact.Check, error) {
	breaks, err := Breaks(ctx, merged)
	if err != nil {
		return nil, err
	}
	m := merging{pass: newPass(ctx, merged), own: own, conflicts: conflicts}
	breaks = append(breaks, m.undermined()...)
	var found []impact.Check
	for _, c := range breaks {
		at, inOwn := m.inOwn(c.Place)
		if slices.Contains(conflicts, at.File) || inOwn && slices.ContainsFunc(known, func(k impact.Check) bool { return k.Place == at && k.Rule == c.Rule }) {
			continue
		}
		c.Rule, c.Level, c.OnTrunk = impact.BreaksOnMerge, impact.Warning, !inOwn
		c.Message = "once merged with " + own.Change.Trunk + ": " + c.Message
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

// undermined returns the uses that the change adds, that its own head serves, and that the merged tree does not.
func (m merging) undermined() (found []impact.Check) {
	alone, budget := m.own.Head.NewEval(), maxMergedUses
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
				if name, served := m.servedAlone(alone, at); served {
					found = append(found, impact.Check{Rule: rule, Place: place, Cause: place, Symbol: name, Message: name + " " + fault})
				}
			}
		}
	}
	return found
}

// fault says how a reference of the merged tree is surely broken, in words that follow the name of what it seeks.
func (m merging) fault(at eval.Site) (rule, fault string) {
	subject := query.Name(query.Around(at))
	switch a := absent(m.head, at); {
	case a.missing && a.sure && at.Expr().Role != facts.Write && !m.excused(at) && !m.mayAppear(at):
		return danglingReference, "is no longer there, but " + subject + " uses it"
	case a.missing:
		return "", ""
	}
	if why, sure := misfit(m.head, at); why != "" && sure && !damaged(m.head, at) && !guessed(m.head, at) && !m.excused(at) {
		return callMismatch, "has changed there, and the call in " + subject + " " + why
	}
	return "", ""
}

// servedAlone reports whether the change's own head serves a reference of the merged tree, and with what.
func (m merging) servedAlone(alone *eval.Eval, at eval.Site) (name string, served bool) {
	place, inOwn := m.inOwn(placeAt(at))
	u := m.own.Head.Whole(place.File)
	if !inOwn || u == nil {
		return "", false
	}
	start, end := query.Span(u, place.Line, place.Line)
	_, column := at.Unit.Position(at.Expr().Pos)
	for _, twin := range query.References(u, start, end) {
		if _, c := u.Position(twin.Expr().Pos); c != column || twin.Expr().Role != at.Expr().Role {
			continue
		}
		use := alone.Use(twin)
		if why, _ := misfit(alone, twin); why != "" || use.Status != eval.Found || use.Likely {
			return "", false
		}
		if len(use.Targets) > 0 {
			return query.Name(use.Targets[0].Def), !slices.Contains(m.conflicts, use.Targets[0].Unit.Source.Path)
		}
		return twin.Name(), len(m.conflicts) == 0
	}
	return "", false
}

// inOwn returns a line of the merged tree as the change's own head numbers it. A line that only the trunk has
// stays as it is. Lines are told by their text, and equal ones by how many of their neighbours agree.
func (m merging) inOwn(at impact.Place) (impact.Place, bool) {
	there, here := m.Head.File(at.File), m.own.Head.File(at.File)
	if there == nil || here == nil || there.ID == here.ID {
		return at, there != nil && here != nil
	}
	merged, own := m.lines(there), m.lines(here)
	best := bestTwin(merged, own, at.Line-1)
	if best < 0 || bestTwin(own, merged, best) != at.Line-1 {
		return at, false
	}
	at.Line = best + 1
	return at, true
}

// bestTwin returns the index of the line of to that most likely is one of from, or -1.
func bestTwin(from, to []string, index int) int {
	const reach = 8
	best, most := -1, -1
	for i := range to {
		if index >= len(from) || to[i] != from[index] {
			continue
		}
		agree := 0
		for d := -reach; d <= reach; d++ {
			if i+d >= 0 && i+d < len(to) && index+d >= 0 && index+d < len(from) && to[i+d] == from[index+d] {
				agree++
			}
		}
		if agree > most {
			best, most = i, agree
		}
	}
	return best
}

// cause returns the place in the change itself that a cause in the merged change stands for.
func (m merging) cause(at impact.Place) impact.Place {
	if at.Side == change.New {
		at, _ = m.inOwn(at)
		return at
	}
	trunk, base := m.Base.File(at.File), m.own.Base.File(at.File)
	if trunk != nil && base != nil {
		at.Line = max(bestTwin(m.lines(trunk), m.lines(base), at.Line-1)+1, 1)
	}
	return at
}
